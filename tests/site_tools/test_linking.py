"""Joining a script to the modules that it imports."""

import subprocess

import pytest
from deno import find_deno_bin

from rollbook_site.browser.archive import read_folder, write_folder
from rollbook_site.browser.assets import SOURCE
from rollbook_site.browser.linking import linked

MODULES = {
    "app/main.js": b"""import "./first.js";
import * as shared from "../lib/shared.js";
import {
  Box,
  next,
} from "../lib/shared.js";
/**
 * gone
 */
const count = /** @type {string} */ ("mine // /* */");
  // gone
  /* gone */ console.log(`${
  count
}`);
console.log(count, shared.next(), next(), new Box().url, Object.keys(shared).sort());
""",
    "app/first.js": b'import { next } from "../lib/shared.js";\r\nconsole.log("first", next());\r\n',
    "lib/shared.js": b"""let count = 0;
export const next = () => ++count;
export async function later() {}
export class Box { url = import.meta.url; }
""",
}


def test_a_linked_script_does_what_its_modules_do(tmp_path):
    def printed(files):
        write_folder(tmp_path, files)
        return subprocess.check_output([find_deno_bin(), "run", "app/main.js"], cwd=tmp_path)

    apart = printed(MODULES)
    assert b"gone" not in linked("app/main.js", MODULES)
    assert printed(dict.fromkeys(MODULES, b"") | {"app/main.js": linked("app/main.js", MODULES)}) == apart


@pytest.mark.parametrize(
    "line",
    ["export let count = 0;", "export default 1;", 'import { a as b } from "./b.js";', 'import "./a.js";'],
)
def test_what_linking_would_change_is_refused(line):
    with pytest.raises(ValueError, match=r"a\.js"):
        linked("a.js", {"a.js": line.encode(), "b.js": b"export const a = 1;"})


def test_no_text_in_our_scripts_spans_lines_since_linking_would_take_its_indentation():
    for name, source in read_folder(SOURCE, "*.js").items():
        for line in source.decode().splitlines():
            is_between_texts = line.endswith("${") or line.strip().startswith(("}", "*", "/"))
            assert not line.endswith("\\"), f"{name}: {line}"
            assert line.count("`") % 2 == 0 or is_between_texts, f"{name}: {line}"
