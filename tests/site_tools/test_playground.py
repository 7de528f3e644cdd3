"""The `playground` fence, and what its drafts are answered. The browser's tests have the sandbox."""

import html
import re

import pytest

from rollbook.book.excerpts import needed_for

START = "from rollbook import rule\n\n@rule\ndef mine(dice, sides: int = 4):\n"
PLUG_IN = """\
from rollbook import rule
from rollbook.games.starcluster import RESOLUTION, Grade, Outcome, Resolution

@rule
def coin(dice, attribute: int = 7, rank: int = 0, modifier: int = 0, shift: int = 0):
    return Outcome(Grade.SUCCESS, 1) if dice.roll(1, {sides}).total() == 1 else Outcome(Grade.FAILURE)

RESOLUTION.add("coin", Resolution(coin, 5))
"""


@pytest.fixture
def ask(small_rules):
    def run(code, want="view", spec=None, **more):
        return small_rules.ask({"ask": "playground", "spec": spec or {}, "code": code, "want": want, **more})

    return run


def cells(markup):
    return re.findall(r'<td[^>]* data-v="[^>]*>([^<]*)', markup)


def test_a_rule_comes_with_what_it_needs_of_its_file_and_no_more(convert):
    page, errors = convert("```playground\nrule: swing\n```")
    code = html.unescape(re.search(r'(?s)<pre tabindex="0">([^<]+)</pre>', page)[1])
    assert not errors
    assert all(words in code for words in ("TARGET = 4", "class Size", "@dataclass", "Between"))
    assert "def words" not in code
    assert "The odds are the same as the book" in page


@pytest.mark.parametrize(("line", "uses"), [("# No table.", []), ("import game", ["rules.game"])])
def test_only_what_its_code_imports_is_published_for_it(small_rules, line, uses):
    spec = {"code": f"{line}\n{START}    return 1"}
    assert small_rules.ask({"ask": "fence.playground", "spec": spec})["uses"] == uses


def test_an_excerpt_keeps_what_changes_its_values():
    source = "from a import b, c\nT = {}\nT[1] = b\nU = []\nU.append(f)\nfor n in (1, 2):\n    T.pop(n)\ndef f(): return T\n"
    kept = needed_for(source, "f").split("\n")
    assert list(filter(None, kept)) == [
        "from a import b", "T = {}", "T[1] = b", "for n in (1, 2):", "    T.pop(n)", "def f(): return T"
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("code", "line", "says"),
    [
        (START + "    return (\n", 5, "never closed"),
        (START + "    x = 1\n    return dice.roll(1, sides).total() // 0\n", 6, "ZeroDivisionError"),
        (START + "    return 1\nimport random\n", 6, "imports random"),
        (START + "    return 1\nraise SystemExit\n", 6, "SystemExit"),
        ("import nowhere\n", 1, "nowhere"),
        ("def mine(dice):\n    return 1\n", 0, "Put @rule"),
        pytest.param("#" * 20_001, 0, "characters at most", id="long"),
    ],
)
def test_a_fault_is_given_with_its_line(ask, code, line, says):
    reply = ask(code)
    assert (reply["line"], says in reply["fault"], "draft" in reply["fault"]) == (line, True, False), reply


@pytest.mark.parametrize(("vary", "means"), [("BONUS=2,3", ["6", "7"]), ("game.TARGET=5,6", ["15", "16"])])
def test_a_sweep_of_a_constant_is_of_the_draft(ask, vary, means):
    code = "import game\nfrom rollbook import rule\nBONUS = 10\n@rule\ndef swing(dice): return BONUS + game.TARGET"
    question = {"measure": "mean", "subject": "", "vary": vary, "aim": ""}
    assert cells(ask(code, "answer", question=question)["answer"]) == means


def test_a_draft_changes_nothing_of_the_books(ask):
    code = (
        "import game\nfrom rollbook import rule\n{}\n@rule\ndef swing(dice):\n    return game.swing(dice)\n"
    )
    spec = {"rule": "swing", "of": "size"}
    changed = ask(code.format("game.TARGET = 6"), spec=spec)["difference"]
    assert cells(changed) == ["50.0%", "83.3%", "+33.3", "50.0%", "16.7%", "−33.3"]
    assert "the same as the book" in ask(code.format(""), spec=spec)["difference"]


def test_each_edit_of_a_plug_in_stands_beside_the_games_own(ask):
    spec = {"charts": [{"rule": "task", "rows": {"system": "all"}, "chance": "grade >= success"}]}
    halves, quarters = (cells(ask(PLUG_IN.format(sides=n), "charts", spec)["charts"]) for n in (2, 4))
    assert (len(halves), halves[:5], halves[5], quarters[5]) == (6, quarters[:5], "50.0%", "25.0%")


def test_a_question_sweeps_as_the_command_does(ask):
    question = {"measure": "mean", "subject": "", "vary": "sides = 2, 6", "aim": ""}
    reply = ask(START + "    return dice.roll(1, sides).total()\n", "answer", question=question)
    assert cells(reply["answer"]) == ["1.5", "3.5"]


@pytest.mark.parametrize(
    ("body", "says"),
    [
        ("rule: 2d6", "not written in Python"),
        ("rule: swing\nwith: {pol: 2}", "Did you mean"),
        ("code: |\n  x = (", "never closed"),
    ],
)
def test_an_author_is_told_what_is_wrong(convert, body, says):
    assert says in convert(f"```playground\n{body}\n```")[1]
