import os

import pytest

# Hundreds of tests start a Python, which would otherwise compile all of Rollbook each time.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# As in pyproject.toml, odds that fail their check are an error, in those Pythons too.
os.environ["PYTHONWARNINGS"] = "error:Rollbook's check found"
# Deno would spend a third of a small book's build on optimising Python's wasm, too late to be of use.
os.environ["DENO_V8_FLAGS"] = "--liftoff-only"


@pytest.fixture
def optimised_deno(monkeypatch):
    """For long work in the browser's Python."""
    monkeypatch.delenv("DENO_V8_FLAGS")


@pytest.fixture
def fuzz_rounds():
    """A short run by default. ROLLBOOK_FUZZ=100 makes it a hundred times as long."""
    return 300 * int(os.environ.get("ROLLBOOK_FUZZ", "1"))
