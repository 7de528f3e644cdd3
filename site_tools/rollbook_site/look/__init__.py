"""A rulebook's look for Material, which a book takes by setting `theme.colour`."""

from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.theme import Theme

from rollbook.core.language import say
from rollbook_site.browser.archive import Files, fingerprint
from rollbook_site.browser.assets import ASSETS
from rollbook_site.project import ProjectError

HERE = Path(__file__).parent
_MATERIALS_FAVICON = "assets/images/favicon.png"


def dress(config: MkDocsConfig) -> Files:
    """Put the look under the book's own settings and styles, and give the files that it needs."""
    theme = config.theme
    key = next((key for key in ("colour", "color") if key in theme), None)
    is_material = any((Path(folder) / "partials/palette.html").is_file() for folder in theme.dirs)
    if key is None or (key == "color" and not is_material):  # Another theme may have a `color` of its own.
        return {}
    if not isinstance(theme[key], str):
        raise ProjectError(f'theme.{key} needs quotes, as in {key}: "#7a2230". A bare # starts a comment.')
    from rollbook_site.look import colours

    shades = colours.shades(colours.read(theme[key]))
    variables = "".join(f"--book-{name}: {shade}; " for name, shade in shades.items())
    styles = f":root {{ {variables}}}\n".encode() + (HERE / "book.css").read_bytes()
    die = (HERE / "die.svg").read_bytes().replace(b"currentColor", shades["day"].encode())
    folder = f"{ASSETS}/look.{fingerprint(styles, die)}"
    config.extra_css.insert(0, f"{folder}/book.css")
    if theme.get("favicon") == _MATERIALS_FAVICON:
        theme["favicon"] = f"{folder}/die.svg"
    _furnish(theme)
    return {f"{folder}/book.css": styles, f"{folder}/die.svg": die}


def _furnish(theme: Theme) -> None:
    theme["icon"] = {"logo": "material/dice-d20-outline"} | (theme.get("icon") or {})
    theme["palette"] = theme.get("palette") or [
        {
            "media": f"(prefers-color-scheme: {preference})",
            "scheme": scheme,
            "primary": "custom",
            "accent": "custom",
            "toggle": {"icon": f"material/weather-{icon}", "name": name},
        }
        for preference, scheme, icon, name in (
            ("light", "default", "night", say("Switch to dark")),
            ("dark", "slate", "sunny", say("Switch to light")),
        )
    ]
