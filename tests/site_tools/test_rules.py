"""Loading a book's rules, and the child process that they run in."""

import errno
import io
import subprocess
import sys

import pytest

from rollbook_site import rules as rules_module
from rollbook_site.rules import Rules

POOL = """
from dataclasses import dataclass
from rollbook import Dice, rule

@dataclass(frozen=True)
class Hit:
    damage: int

@rule
def hit(dice: Dice, pool: int) -> Hit:
    return Hit(dice.roll(pool, 1).total())
"""


@pytest.fixture
def load(tmp_path):
    started = []

    def start(**files):
        for name, content in files.items():
            path = tmp_path / "rules" / f"{name.replace('__', '/')}.py"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        started.append(Rules(tmp_path / "rules"))
        return started[-1]

    yield start
    for rules in started:
        rules.close()


def roll(rules, name, **inputs):
    reply = rules.ask({"ask": "roll", "rule": name, "inputs": inputs})
    return reply.get("error") or reply["data"]


@pytest.mark.parametrize(
    "source",
    [
        POOL,
        "from __future__ import annotations\n" + POOL,
        "\ufeff" + POOL.replace("\n", "\r\n"),
        POOL.replace("    ", "\t"),
    ],
)
def test_a_rule_file_as_people_save_it_has_a_whole_number_input(load, source):
    rules = load(game=source)
    assert roll(rules, "hit", pool="3") == {"damage": 3}
    assert "pool must be a whole number" in roll(rules, "hit", pool="2.5")


@pytest.mark.parametrize("way", ["import helpers", "from . import helpers", "from rules import helpers"])
def test_a_helper_module_is_one_module_however_it_is_imported(load, way):
    game = f"{way}\nimport rules.helpers\nfrom rollbook import rule\n@rule\ndef same(dice):\n    return helpers is rules.helpers"
    assert roll(load(game=game, helpers="X = 1"), "same") == {"result": True}


def test_rules_in_a_subfolder_and_notation_in_a_variable_are_offered(load):
    rules = load(deep__game=POOL, math="from rollbook import notation\nflat_five = notation('5d1')")
    assert (roll(rules, "hit", pool=1), roll(rules, "flat-five")) == ({"damage": 1}, {"result": 5})


@pytest.mark.parametrize(
    ("source", "says"),
    [
        ("\n\ndef broken(:", "rules/game.py, line 3"),
        ("\nimport random", "rules/game.py, line 2: this file imports random"),
        ("X = 1\nY = X / 0", "rules/game.py, line 2: ZeroDivisionError"),
        ("import nowhere_at_all", "rules/game.py, line 1: ModuleNotFoundError"),
        ("def f(dice):\n    return dice.roll(1, 20).total == 20", "line 2: .total needs its brackets"),
        ("raise SystemExit", "rules/game.py, line 1"),
        ("X = 'café'".encode("cp1252"), "rules/game.py"),
        ("X = 1".encode("utf-16"), "UTF-8"),
        ("#" * 1_000_001, "over 1,000,000 bytes"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_cannot_be_loaded_names_the_place(load, source, says):
    assert says in load(game=source).load()


def test_two_rules_of_one_name_are_refused(load):
    assert "hit is defined in both rules.a and rules.b" in load(a=POOL, b=POOL).load()


def test_a_rule_that_never_returns_is_stopped_and_the_next_request_works(load):
    rules = load(game=POOL + "\n@rule\ndef spin(dice):\n    while True: pass\n")
    assert "rules/game.py, line 15: The rule ran for" in roll(rules, "spin")
    assert roll(rules, "hit", pool=2) == {"damage": 2}


def test_a_rule_stuck_in_one_operation_is_stopped(load, monkeypatch):
    rules = load(game=POOL + "\n@rule\ndef huge(dice, n=9):\n    return n ** n ** n\n")
    rules.load()
    monkeypatch.setattr(rules_module, "_PATIENCE_SECONDS", 1)
    assert "no answer in 1 seconds" in roll(rules, "huge")


def test_foreseen_requests_are_answered_once_in_any_order_and_one_never_asked_has_no_effect(
    load, capfd, monkeypatch
):
    monkeypatch.setenv("ROLLBOOK_CORES", "1")
    crash = "\n@rule\ndef crash(dice):\n    import signal\n    signal.raise_signal(signal.SIGTERM)\n"
    rules = load(game=POOL.replace("    return", "    print(pool)\n    return") + crash)
    asked = [("hit", {"pool": 1}), ("hit", {"pool": 2}), ("crash", {}), ("hit", {"pool": 3})]
    rules.start()
    rules.foresee({"ask": "roll", "rule": name, "inputs": inputs} for name, inputs in asked)
    assert [roll(rules, "hit", pool=pool) for pool in (2, 4, 1, 3)] == [{"damage": n} for n in (2, 4, 1, 3)]
    assert capfd.readouterr().err.split() == ["1", "2", "4", "3"]
    assert "crashed" in roll(rules, "crash")


def test_a_rule_that_eats_memory_is_stopped(load):
    rules = load(game=POOL + "\n@rule\ndef greedy(dice):\n    return len('x' * 2_000_000_000)\n")
    assert "line 15: MemoryError" in roll(rules, "greedy")


def test_a_rule_may_print_what_the_terminal_cannot_encode(load, monkeypatch, capfd):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")  # As when output is piped on Windows.
    rules = load(game=POOL.replace("    return", '    print("→")\n    return'))
    assert roll(rules, "hit", pool="2") == {"damage": 2}
    assert "\\u2192" in capfd.readouterr().err


def test_a_dead_child_is_reported_where_writing_to_it_is_an_invalid_argument(load):
    class AsOnWindows(io.StringIO):
        def flush(self):
            raise OSError(errno.EINVAL, "Invalid argument")

    rules = load(game=POOL)
    rules.load()
    rules._child.stdin.close()
    rules._child.stdin = AsOnWindows()
    assert "crashed" in roll(rules, "hit", pool="2")
    assert roll(rules, "hit", pool="2") == {"damage": 2}


@pytest.mark.parametrize("body", ["while True: pass", "9**9**99"])
def test_a_child_whose_parent_is_killed_ends_whatever_its_rule_is_doing(tmp_path, body):
    rule = f"import __main__\nfrom rollbook import rule\n__main__.STUCK_SECONDS = 2\n@rule\ndef spin(dice):\n    print('spinning')\n    {body}"
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/game.py").write_text(rule)
    command = [sys.executable, "-m", "rollbook_site", "roll", "spin"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as parent:
        assert parent.stderr.readline() == "spinning\n"
        parent.kill()
        # The pipe closes only when the child, which shares it, has ended too.
        assert parent.communicate(timeout=60) == (None, "")
