"""What only a book with a playground publishes: the sandbox's scripts, and the editor."""

from rollbook_site.browser import pyodide
from rollbook_site.browser.archive import Files, fingerprint, read_folder
from rollbook_site.browser.assets import SOURCE
from rollbook_site.browser.linking import linked

PACKAGE = "npm:prism-code-editor@5.4.0"
SHA256 = {
    "LICENSE": "47f16b6748d8225d2b1862878a2bff8a9baeda036b44b51593251ed0b6df0b3e",
    "dist/index.js": "230686f7157012cecac0f0f0768bcdfd17850dbe612443b03f94bdcbee799f46",
    "dist/layout.css": "eec617f4cccd660d53f9134681b8caa3f802c5c0fc145ea5614d3afff6efc7b4",
    "dist/core-BIWFpCIO.js": "dffe00324982f8940eba47a5632b79fa400506e4787bba9fc4e54c7b2c4b4aff",
    "dist/core-Dr0o9A-8.js": "212bd8d5c8b9d26cfe659166ecc10e348c5adefe4c2f404334d786f4e78920e0",
    "dist/patterns-DSInPV_c.js": "bc086ee680a727f98ddc850059f00ce94ecf36d75c10a37073545efffa0b1515",
    "dist/commands-jZ0uQlAY.js": "f282d80a56d8a7db79610750b484f68187d0a4097ee864078e2b6efb48189a6d",
    "dist/utils--SPWoSa0.js": "4ea6bdb2294c4d78c4c122730ba3874fede360073eec57410dac841f716828a3",
    "dist/utils-CCBdbU1o.js": "08f6aa6319a2e0ecb5e7222c668d18aa56b83ac0651dcbbe8c6e08a50d706f73",
    "dist/extensions/commands/index.js": "ba0ee35e922772e339b7e2d3c30d31cd9278d35ca88d3e8109c05d517649f668",
    "dist/prism/languages/python.js": "8c09aca9d3dac8c90a0ba3f255dd30c302f7a82a22e62ef6dd628cccc8aec2b6",
}
"""The files that we take from that package. Every reader of a page with a playground runs them."""


def files() -> tuple[str, Files]:
    """Their folder, and each by its path among Rollbook's assets."""
    sources = read_folder(SOURCE, "*.js")
    stock = pyodide.pinned("the playground's editor", [PACKAGE], SHA256)
    own = {f"editor/{path.removeprefix('dist/')}": stock[path] for path in stock if path != "LICENSE"}
    own |= {path: sources[path] for path in ("playground/editor.js", "playground/sandbox.js")}
    own["playground/keeper.js"] = linked("playground/keeper.js", sources)
    own["playground/inmate.js"] = linked("playground/inmate.js", sources).removeprefix(b"export ")
    folder = f"playground.{fingerprint(own)}"
    placed = {f"{folder}/{path}": content for path, content in own.items()}
    return folder, placed | {"licences/prism-code-editor.txt": stock["LICENSE"]}
