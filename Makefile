PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready
QUICK := tests/engine tests/test_layout.py $(patsubst %,tests/site_tools/test_%.py,entries fences language prose table_reading)
export NO_MKDOCS_2_WARNING := 1

.PHONY: serve build test browsers quick lint bench firefox webkit fuzz words

serve: $(READY)
	$(BIN)/mkdocs serve

build: $(READY)
	$(BIN)/mkdocs build --strict

# A browser test often waits, so three workers keep two cores busy.
test: $(READY)
	$(MAKE) -j2 lint browsers
	$(BIN)/pytest -n 3 --dist loadgroup

# Otherwise each worker would pack the browser's Python for itself.
browsers: $(READY)
	$(BIN)/python tests/browser/chromium.py
	$(BIN)/python -c "from rollbook_site.browser.runtime import runtime; runtime()"

quick: lint
	$(BIN)/pytest -n 2 --dist worksteal $(QUICK) --ignore tests/engine/compiler -k "not (hobby or fights or conform or endless or runs)"

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/deno lint
	$(BIN)/deno fmt --check
	$(BIN)/deno check --no-lock site_tools

bench: browsers
	$(BIN)/python tests/benchmarks/run.py

firefox webkit: $(READY)
	PYTHONPATH=tests $(BIN)/python -m browser.other_browsers $@

fuzz: $(READY)
	ROLLBOOK_FUZZ=50 $(BIN)/pytest -n 2 tests/engine tests/site_tools/test_fences.py tests/browser/sheet/test_random_play.py

words: $(READY)
	$(BIN)/python -m rollbook_site.language

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
