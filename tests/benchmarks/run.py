"""`make bench`: what people wait for, beside what they would use today. Name groups to run only those."""

import importlib
import sys
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))
GROUPS = {
    **dict.fromkeys(["rolls", "answers", "cells"], "hobby"),
    **dict.fromkeys(["fresh", "tuned"], "odds"),
    "play": "best_play",
    "builds": "builds",
    **dict.fromkeys(["figures", "widgets"], "latency"),
    "loading": "loading",
}


def main(names: list[str]) -> None:
    if not GROUPS.keys() >= set(names):
        sys.exit(f"Choose from: {', '.join(GROUPS)}.")
    for name in names or GROUPS:
        print(f"\n== {name}", flush=True)
        start = time.monotonic()
        getattr(importlib.import_module(GROUPS[name]), name)()
        print(f"({time.monotonic() - start:.0f} s)")


if __name__ == "__main__":
    main(sys.argv[1:])
