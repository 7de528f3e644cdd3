"""Downloads Pyodide, and runs the scripts of `guest/` in it. Deno does both."""

import hashlib
import json
import logging
import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from deno import find_deno_bin  # type: ignore[import-untyped]

from rollbook.core.errors import RollbookError
from rollbook_site.browser import trimming
from rollbook_site.browser.archive import Files, fingerprint, read_folder, write_folder
from rollbook_site.browser.cache import cached

GUEST = Path(__file__).with_name("guest")
PACKAGES = ("npm:pyodide@314.0.8", "npm:xz-decompress@0.2.3")
SHA256 = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "pyodide-lock.json": "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
    "xz-decompress.min.js": "d83649874b6198df07340a88377613ccd2267aebb9f18b3be26c6904a81bac52",
}
"""The files that we take from those packages. Every reader of a book runs them."""
VERSIONS = fingerprint(repr(SHA256))
PATIENCE_SECONDS = 600


def distribution() -> Files:
    """The files named in `SHA256`, as the build runs them and as the reader gets them."""
    method = (
        Path(__file__).with_name(name).read_bytes() for name in ("trimming.py", "encodings.py", "wasm.py")
    )
    return cached(f"pyodide-{fingerprint(VERSIONS, *method)}", trimmed)


def trimmed() -> Files:
    files = stock()
    wasm, glue = trimming.trimmed(
        files["pyodide.asm.wasm"], files["pyodide.asm.mjs"].decode(), files["pyodide.mjs"].decode()
    )
    return files | {"pyodide.asm.wasm": wasm, "pyodide.asm.mjs": glue.encode()}


def stock() -> Files:
    return pinned("Pyodide, the Python that runs in the reader's browser", PACKAGES, SHA256)


def pinned(title: str, packages: Sequence[str], sums: Mapping[str, str]) -> Files:
    """The files named in `sums`, from some npm packages."""
    return cached(f"download-{fingerprint(repr(sums))}", lambda: download(title, packages, sums))


def download(title: str, packages: Sequence[str], sums: Mapping[str, str]) -> Files:
    """The only step of a build that uses the network."""
    logging.getLogger("mkdocs.plugins.rollbook").info(f"Fetching {title}. Only this build waits for it.")
    with TemporaryDirectory() as name:
        folder = Path(name)
        done = deno(folder, "cache", *packages)
        if done.returncode:
            raise RollbookError(
                f"Could not download {title}. The first build "
                f"needs a network connection; later ones do not. Deno said: {cause(done)}"
            )
        files = {name: b"".join(path.read_bytes() for path in folder.rglob(name)) for name in sums}
    found = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    if wrong := {name: digest for name, digest in found.items() if digest != sums[name]}:
        raise RollbookError(
            f"The download of {next(iter(wrong))} is not the file that its makers released, so it was not "
            "used. Build again. If that does not help, check any proxy or npm mirror that this machine uses. "
            f"These are the hashes that differ: {json.dumps(wrong)}"
        )
    return files


def run(script: str, files: Files, env: Mapping[str, str] = {}, packages: Sequence[Path] = ()) -> Files:
    """Run a guest script in a folder that holds `files`, and return what it writes to `out/` there.

    A `python_stdlib.zip` among the files replaces Pyodide's own. The script can import from the host's
    folders in `packages`.
    """
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_folder(folder, distribution() | read_folder(GUEST) | files)
        (folder / "out").mkdir()
        job = {"script": script, "env": dict(env), "packages": [str(path) for path in packages]}
        done = deno(
            folder, "run", "--allow-read", "--allow-write=.", "--allow-env", "run.js", json.dumps(job)
        )
        if done.returncode:
            raise RollbookError(f"Could not prepare Python for the browser ({script}): {cause(done)}")
        return read_folder(folder / "out")


def deno(folder: Path, command: str, *arguments: str) -> subprocess.CompletedProcess[str]:
    # An office's or a school's network may need a certificate that only the system has.
    env = {"DENO_TLS_CA_STORE": "system,mozilla", **os.environ}
    env |= {"DENO_DIR": str(folder / "deno"), "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
    try:
        return subprocess.run(
            [find_deno_bin(), command, "--quiet", "--no-config", "--no-lock", *arguments],
            cwd=folder,
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=PATIENCE_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise RollbookError(f"Preparing Python for the browser took over {error.timeout:.0f} s.") from error
    except OSError as error:
        raise RollbookError(
            f"Deno, which prepares Python for the browser, does not run here ({error.strerror or error}). "
            "Install it again with: python -m pip install --force-reinstall deno"
        ) from error


def cause(done: subprocess.CompletedProcess[str]) -> str:
    """Both Deno and Python end with the root of the trouble, though Deno may add a stack."""
    lines = [line.strip() for line in done.stderr.splitlines() if line.strip()]
    said = [re.sub(r"^(\d+|error): ", "", line) for line in lines if not line.startswith("at ")]
    return said[-1] if said else f"It ended with status {done.returncode}."
