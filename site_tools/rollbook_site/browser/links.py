"""Which of a built site's files a reader can come to, by following links."""

import html
import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from urllib.parse import unquote, urljoin, urlsplit

from rollbook_site.browser.archive import Files

_COMMENT = re.compile(r"(?s)<!--.*?-->")
_LINK = re.compile(
    r"""<[a-zA-Z][^<>]*?\s(?:href|src|srcset|poster|data|style|data-src|xlink:href)=(?:"[^"]*"|'[^']*'|[^>"'])*"""
)
_ATTRIBUTE = re.compile(r"""\s([\w:-]+)=(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_ADDRESSES = ("href", "src", "poster", "data", "data-src", "xlink:href")
_CODE = re.compile(r"(?s)<(style|script)\b[^>]*>(.*?)</\1>")
_QUOTED = re.compile(r"""(?<=["'`(])[^"'`()<>\n]{1,300}\.\w{2,5}(?=[?#"'`)])""")
"""What may be a file's name, in a script or a style."""


def reached(site: Files, starts: Iterable[str], url: str) -> Files:
    """`url` is the site's own address, by which some links may lead back into it."""
    root = f"{(url or 'http://localhost').rstrip('/')}/"
    found = list(starts)
    seen = set(found)
    for path in found:
        folder = path[: path.rfind("/") + 1]
        for base, link in set(_links(path, site[path], folder)):
            target = _within(root, base, link)
            names = () if target is None else (target, f"{target}index.html", f"{target}/index.html")
            if (file := next((name for name in names if name in site), None)) and file not in seen:
                seen.add(file)
                found.append(file)
    return {path: content for path, content in site.items() if path in seen}


@lru_cache(maxsize=10_000)
def _within(root: str, folder: str, link: str) -> str | None:
    try:
        target, home = urlsplit(urljoin(root + folder, link.strip())), urlsplit(root)
    except ValueError:  # It is no address.
        return None
    path, top = unquote(target.path), unquote(home.path)
    return path.removeprefix(top) if target.netloc == home.netloc and path.startswith(top) else None


def _links(path: str, content: bytes, folder: str) -> Iterator[tuple[str, str]]:
    """Each link in a file, after the folder from which it leads."""
    if path.endswith("search_index.json"):
        yield from (("", each["location"].partition("#")[0]) for each in json.loads(content).get("docs", ()))
    elif path.endswith((".css", ".js", ".mjs")):
        names = _QUOTED.findall(content.decode(errors="replace"))
        yield from ((base, name) for name in names for base in (folder, folder * path.endswith(".css")))
    elif path.endswith((".html", ".htm", ".svg")):
        yield from ((folder, link) for link in _in_page(_COMMENT.sub("", content.decode(errors="replace"))))


def _in_page(page: str) -> Iterator[str]:
    for _, code in _CODE.findall(page):
        yield from _QUOTED.findall(code)
    for name, *forms in _ATTRIBUTE.findall(" ".join(_LINK.findall(page))):
        value = html.unescape("".join(forms))
        if name in _ADDRESSES:
            yield value.partition("#")[0]
        elif name == "srcset":
            yield from (each.strip().partition(" ")[0] for each in value.split(","))
        elif name == "style":
            yield from _QUOTED.findall(value)
