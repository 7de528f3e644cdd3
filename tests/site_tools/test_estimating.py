"""Asking for an estimate, and being told why there is one."""

import json

import pytest

from rollbook import rule
from rollbook.book.best_odds import best_odds
from rollbook.core.errors import RollbookError, TooBig


@pytest.mark.parametrize(
    "fence",
    [
        "odds\nrule: 2d6\nrows: {rule: [2d6, 3d6]}\nmean: result",
        "claim\nsays: Often.\nrule: 2d6\nchance: result > 6\nover: 50%",
        "roller\nrule: 2d6",
        "dice-calculator\ndice: 2d6",
        "comparison\nsliders: {pool: 1..3}\ncharts:\n- rule: swing\n  mean: damage",
    ],
)
def test_every_fence_that_takes_exact_takes_estimate(convert, fence):
    indent = "  " * fence.startswith("comparison")
    html, errors = convert(f"```{fence}\n{indent}estimate: yes\n```")
    assert ("Estimated from 10,000 rolls" in html, errors) == (True, "")
    assert "Estimated" not in convert(f"```{fence}\n```")[0]
    assert "not both" in convert(f"```{fence}\n{indent}estimate: yes\n{indent}exact: yes\n```")[1]


def test_a_command_says_why_only_if_it_tried_and_keeps_that_out_of_its_data(rollbook):
    asked = rollbook("odds", "2d6", "--chance", "result == 7", "--estimate").stdout
    assert ("Estimated from" in asked, "Why" in asked) == (True, False)
    assert "Why this is an estimate: " in rollbook("odds", "30d10000", "--mean").stdout
    done = rollbook("odds", "30d10000", "--mean", "--json")
    assert json.loads(done.stdout)[0]["mean"] == pytest.approx(150_015, abs=800)
    assert "Why this is an estimate: " in done.stderr


def test_best_play_is_never_estimated():
    @rule(aim="high")
    def huge(dice):
        return dice.roll(1000, 100).total()

    with pytest.raises(TooBig):
        best_odds(huge, {})
    with pytest.raises(RollbookError, match="best play cannot be estimated"):
        best_odds(huge, {}, "estimate")
