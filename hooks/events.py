"""The same events as a `hooks:` file. Its settings go under `extra: rollbook:`."""

from importlib import import_module

# MkDocs loads this file by its path, outside any package, so it cannot import its neighbour relatively.
_plugin = import_module("rollbook_mkdocs.plugin").RollbookPlugin()
globals().update({name: getattr(_plugin, name) for name in vars(type(_plugin)) if name.startswith("on_")})
