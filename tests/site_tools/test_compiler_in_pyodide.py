"""The compiler's checks, run in the very bundle that a reader gets. Its Python is not the host's."""

import json
import lzma
from pathlib import Path

from rollbook_site.browser import publish, pyodide
from rollbook_site.browser.archive import read_folder

TESTS = Path(__file__).parents[1]
SCRIPT = b"""
import json, sys, time, traceback
import rollbook_worker

rollbook_worker.start("book", "engine")
sys.path.append("/job/tests")
from engine.compiler.checks import checks

seconds, failures = {}, {}
for name, check in checks(programs=25).items():
    if name in ("mean of sorted-and-kept", "mean of volley", "stats-from-a-helper"):
        continue  # Only their size sets them apart, and the host has them.
    start = time.perf_counter()
    try:
        check()
    except Exception:
        failures[name] = traceback.format_exc()
    seconds[name] = time.perf_counter() - start
with open("out/outcome.json", "w") as outcome:
    json.dump([seconds, failures], outcome)
"""


def test_the_checks_of_the_compiler_pass_in_the_browsers_python(optimised_deno):
    published = publish(None, [], uses=[])
    parts = {
        role: published.files[f"assets/rollbook/{path}"] for role, path in published.config["files"].items()
    }
    files = {f"tests/engine/{name}": text for name, text in read_folder(TESTS / "engine", "*.py").items()}
    files |= {f"{role}.bin": parts[role] for role in ("later", "extras")}
    files |= {role: lzma.decompress(parts[role]) for role in ("book", "engine")}
    files |= {"python_stdlib.zip": lzma.decompress(parts["stdlib"]), "checks.py": SCRIPT}

    seconds, failures = json.loads(pyodide.run("checks.py", files)["outcome.json"])
    print(*(f"{seconds[name]:.1f} s  {name}" for name in sorted(seconds, key=seconds.get)[-5:]), sep="\n")
    assert len(seconds) > 40
    assert not failures, "\n".join(f"{name}\n{trace}" for name, trace in failures.items())
