"""`make bench`: Rollbook beside what a designer would use today. Name sections to run only those."""

import runpy
import sys
from pathlib import Path

HERE = Path(__file__).parent
SECTIONS = {
    **dict.fromkeys(
        ["tables", "shortcuts", "duels", "mechanics", "plain", "pools", "cards", "widgets"], "odds"
    ),
    **{name: name for name in ["growth", "browser", "latency", "site"]},
}


def main(names: list[str]) -> None:
    if not SECTIONS.keys() >= set(names):
        sys.exit(f"Choose from: {', '.join(SECTIONS)}.")
    for name in names or SECTIONS:
        print(f"\n== {name}", flush=True)
        # By path, because `site` is also the name of a standard module.
        section = runpy.run_path(str(HERE / f"{SECTIONS[name]}.py"), run_name=f"benchmark_{name}")["main"]
        section(name) if SECTIONS[name] == "odds" else section()


if __name__ == "__main__":
    main(sys.argv[1:])
