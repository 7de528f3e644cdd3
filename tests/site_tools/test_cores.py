"""A table's cells and a book's fences, shared among cores."""

import os
import time
from functools import partial

import pytest

from rollbook.book.jobs import Job
from rollbook.core.values import Token
from rollbook_site.cores import Cores
from rollbook_site.rules import Rules

RULES = """
from dataclasses import dataclass
from enum import Enum
from rollbook import rule

TARGET = 4

class Grade(Enum):
    MISS = "miss"
    HIT = "hit"

@dataclass(frozen=True)
class Shot:
    grade: Grade
    damage: int

@rule
def shot(dice, pool: int = 1):
    damage = 0
    while dice.roll(pool, 6).highest() >= TARGET and dice.roll(1, 2).total() == 1:
        damage += 1
    return Shot(Grade.HIT if damage else Grade.MISS, damage)

@rule
def share(dice, heads: int = 1):
    return dice.roll(3, 6).total() // (heads - 5) // (heads - 7)
"""
FENCES = [
    {"rule": "shot", "rows": {"pool": "1..4"}, "columns": {"TARGET": "4..5"}, "mean": "damage"},
    {"rule": "shot", "rows": {"pool": "1..3"}, "of": "grade", "estimate": "yes"},
    {"rule": "share", "rows": {"heads": "1..8"}, "mean": ""},
    {"rule": "shot", "rows": {"pool": "1..8"}, "chance": "grade == hit"},
]


def test_replies_and_errors_are_the_same_on_any_number_of_cores(tmp_path, monkeypatch):
    (tmp_path / "game.py").write_text(
        "import rollbook_site.cores\nrollbook_site.cores.NAP_SECONDS = 0" + RULES
    )
    requests, found = [{"ask": "fence.odds", "spec": spec} for spec in FENCES], []
    for cores, are_foreseen in [(1, False), (3, False), (3, True)]:
        monkeypatch.setenv("ROLLBOOK_CORES", str(cores))
        with Rules(tmp_path) as rules:
            rules.foresee(requests * are_foreseen)
            found.append(list(map(rules.ask, requests)))
    assert found[0] == found[1] == found[2]
    assert ["error" in reply for reply in found[0]] == [False, False, True, False]
    assert "heads=5" in found[0][2]["error"]
    assert f"{100 * (1 - 0.5**8) / 2:.1f}%" in found[0][3]["html"]


def once_helped(folder, result):
    """The first process cannot finish a job until a helper has begun one."""
    first = os.getpid()

    def work():
        (folder / str(os.getpid())).touch()
        while os.getpid() == first and len(list(folder.iterdir())) < 2:
            time.sleep(0.01)
        return result(os.getpid() != first)

    return work


def test_no_more_processes_work_than_there_are_cores_and_all_are_ended(tmp_path):
    found = list(Cores(2, dict).spread([Job(once_helped(tmp_path, lambda _: os.getpid()))] * 20))
    (helper,) = set(found) - {os.getpid()}
    with pytest.raises(ProcessLookupError):
        os.kill(helper, 0)


TOKEN = Token()


@pytest.mark.parametrize("slip", [partial(os._exit, 1), lambda: 1 / 0, lambda: lambda: 0, lambda: [TOKEN]])
def test_what_a_helper_cannot_hand_back_is_done_again(tmp_path, slip):
    job = Job(once_helped(tmp_path, lambda is_helper: slip() if is_helper else "own"))
    assert list(Cores(2, dict).spread([job] * 3)) == ["own"] * 3
