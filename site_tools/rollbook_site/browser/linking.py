"""Joins a script to the modules that it imports, since a browser takes a while over each request.

It knows only the plain forms of `import` and `export` that our scripts use, as `deno fmt` lays them out.
"""

import posixpath
import re

from rollbook_site.browser.archive import Files

_IMPORT = re.compile(r'(?m)^import (?:(?:\* as (\w+)|(\{[\w,\s]*\})) from )?"(\.[^"]*)";$')
_EXPORT = re.compile(r"(?m)^export (?=(?:async function|function|class|const) (\w+))")
_UNLINKED = re.compile(r"(?m)^(?:import|export)\b.*|^const \{[^}]* as [^}]*\} = modules.*")
_LAYOUT = re.compile(r"(?m)^(?:\s+|/\*(?s:.*?)\*/|//.*)+")
"""Indentation, and comments that start a line: a third of the download. No text of ours spans lines."""


def linked(entry: str, sources: Files) -> bytes:
    """One module, to stand at `entry`. It exports `modules`, which has each one's exports under its path."""
    parts: dict[str, str] = {}

    def add(path: str, importers: tuple[str, ...]) -> None:
        if path in importers:
            raise ValueError(f"{path} imports itself, through {importers[-1]}.")
        if path in parts:
            return

        def imported(found: re.Match[str]) -> str:
            other = posixpath.normpath(posixpath.join(posixpath.dirname(path), found[3]))
            add(other, (*importers, path))
            names = found[1] or found[2]
            return f'const {names} = modules["{other}"];' if names else ""

        text = _IMPORT.sub(imported, sources[path].decode().replace("\r\n", "\n"))
        exports, text = ", ".join(_EXPORT.findall(text)), _EXPORT.sub("", text)
        if unlinked := _UNLINKED.search(text):
            raise ValueError(f"{path} cannot be linked: {unlinked[0]}")
        place = posixpath.relpath(f"/{path}", posixpath.dirname(f"/{entry}"))
        text = text.replace("import.meta.url", f'new URL("{place}", import.meta.url).href')
        parts[path] = f'modules["{path}"] = (() => {{\n{text}\nreturn {{ {exports} }};\n}})();\n'

    add(entry, ())
    return _LAYOUT.sub("", "\n".join(["export const modules = {};", *parts.values()])).encode()
