"""A designer's first five minutes, from a wheel, outside this checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
RULE = "from rollbook import rule\n\n\n@rule\ndef best_of(dice, pool: int = 2):\n    return dice.roll(pool, 8).highest()\n"


def test_a_wheel_in_a_clean_environment_makes_a_book_that_rolls(page, serve, tmp_path):
    def run(*command, cwd=tmp_path):
        env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    source, book = tmp_path / "source", tmp_path / "my-game"
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".*", "site", "build", "*.egg-info", "__pycache__")
    )
    run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "./source")
    shutil.rmtree(source)
    run(sys.executable, "-m", "venv", "--without-pip", "env")
    scripts = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    python = shutil.which("python", path=scripts)
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--quiet",
        "--no-compile",
        *tmp_path.glob("*.whl"),
    )

    run(scripts / "rollbook", "new", "my-game")
    (book / "rules/mine.py").write_text(RULE)
    (book / "docs/mine.md").write_text("# Mine\n\n```roller\nrule: best-of\n```\n")
    run(scripts / "mkdocs", "build", "--strict", cwd=book)
    assert "deploy-pages" in (book / ".github/workflows/pages.yml").read_text()

    page.goto(serve(book / "site", "/my-game/") + "mine/")
    page.locator("[name=pool]").fill("3")
    page.get_by_label("Or your own dice").fill("2 7 4")
    page.get_by_role("button", name="Roll").click()
    expect(page.locator(".rb-result")).to_have_text("7")
    expect(page.locator("tr[data-value='8']")).to_contain_text("33.01%")  # 1 − (7/8)³
