"""The cookbook's rules, and their odds as worked out in icepool and checked by simulation."""

import json
import runpy
from pathlib import Path

_HERE = Path(__file__).parent
CASES = json.loads((_HERE / "mechanics.json").read_text())


def cookbook_rule(name):
    function = name.replace("-", "_")
    return runpy.run_path(str(_HERE.parents[1] / "docs/cookbook/rules" / f"{function}.py"))[function]
