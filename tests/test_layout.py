"""The engine's folders import only from those below them, and no files import each other in a circle."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import rollbook
import rollbook_site

ENGINE = Path(rollbook.__file__).parent
SITE_TOOLS = Path(rollbook_site.__file__).parent
ROWS = [{"core"}, {"rolling"}, {"exact"}, {"notation", "tables", "entries"}, {"book"}, {"games"}]
LEVELS = {folder: level for level, row in enumerate(ROWS) for folder in row}
ASKS_FOR_ODDS = {("core/rule.py", "exact"), ("core/rule.py", "rolling")}
FOLDERS = sorted(path.name for path in ENGINE.iterdir() if (path / "__init__.py").exists())


def folders_imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            home = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for package, folder, *_ in (f"{home}{each.name}.".split(".") for each in node.names):
                assert not package.startswith(("rollbook_", "mkdocs", "icepool")), path
                if package == "rollbook" and folder in FOLDERS:
                    yield folder


@pytest.mark.parametrize("folder", FOLDERS)
def test_a_folder_imports_nothing_above_it(folder):
    found = {
        (path.relative_to(ENGINE).as_posix(), other)
        for path in (ENGINE / folder).rglob("*.py")
        for other in folders_imported(path)
        if LEVELS[other] > LEVELS[folder]
    }
    assert found <= ASKS_FOR_ODDS


def imports_by_module():
    """An import in a function ties two files as well. One that is only for annotations does not."""
    paths = {
        ".".join(path.relative_to(root.parent).with_suffix("").parts).removesuffix(".__init__"): path
        for root in (ENGINE, SITE_TOOLS)
        for path in root.rglob("*.py")
    }
    found = {name: set() for name in paths}
    for name, path in paths.items():
        statements = ast.parse(path.read_text(encoding="utf-8")).body
        run = (each for each in statements if getattr(getattr(each, "test", 0), "id", "") != "TYPE_CHECKING")
        for node in (node for statement in run for node in ast.walk(statement)):
            if isinstance(node, ast.ImportFrom):
                wholes = (f"{node.module}.{each.name}" for each in node.names)
                found[name] |= {whole if whole in paths else node.module for whole in wholes}
            elif isinstance(node, ast.Import):
                found[name] |= {each.name for each in node.names}
    return found


def test_no_files_import_each_other_in_a_circle():
    imports = imports_by_module()
    assert "rollbook.tables.table" in imports["rollbook.tables.index"]
    # A rule's methods ask for odds.
    imports["rollbook.core.rule"] = {name for name in imports["rollbook.core.rule"] if ".core." in name}
    TopologicalSorter(imports).prepare()


def test_the_engine_does_not_name_the_site_tools_even_in_a_string():
    named = (path for path in ENGINE.rglob("*.py") if "rollbook_site." in path.read_text(encoding="utf-8"))
    assert not list(named)
