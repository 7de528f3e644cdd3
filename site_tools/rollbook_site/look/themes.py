"""What a theme other than Material may leave out of a page."""

import re
from html import escape


def with_assets(page: str, script: str, styles: str) -> str:
    """A page that has widgets, with the script and styles at these addresses.

    A theme may list no `extra_javascript` or `extra_css`, or may load a module as a classic script.
    """
    if "<rollbook-" not in page and 'class="rb' not in page:
        return page
    page = _with_head(page)
    name, sheet = (re.escape("/".join(path.split("/")[-2:])) for path in (script, styles))
    tags = (
        "" if re.search(rf"<link\b[^>]*{sheet}", page) else f'<link rel="stylesheet" href="{escape(styles)}">'
    )
    if not re.search(rf"<script\b(?=[^>]*\btype=.?module)[^>]*{name}", page):
        page = re.sub(rf"<script\b[^>]*{name}[^>]*>\s*</script>", "", page)
        tags += f'<script type="module" src="{escape(script)}"></script>'
    return re.sub(r"(?i)(?=</head>)", lambda _: tags, page, count=1) if tags else page


def _with_head(page: str) -> str:
    """HTML lets a page go without the tags of its head."""
    if re.search(r"(?i)<head\b", page):
        return (
            page
            if re.search(r"(?i)</head>", page)
            else re.sub(r"(?i)<head\b[^>]*>", r"\g<0></head>", page, count=1)
        )
    return re.sub(r"(?i)\A\s*(?:<!doctype[^>]*>\s*)?(?:<html\b[^>]*>)?", r"\g<0><head></head>", page, count=1)
