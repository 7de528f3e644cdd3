import json
import re
import subprocess
import sys
from fractions import Fraction

import pytest


def test_odds_as_json(rollbook):
    done = rollbook("odds", "starpool", "--of", "grade", "attribute=8", "--json", "rank=2")
    assert json.loads(done.stdout) == [
        {"value": "failure", "probability": "27/125"},
        {"value": "success", "probability": "98/125"},
    ]


def test_an_unfollowed_tail_is_a_last_null_entry(rollbook):
    *followed, tail = json.loads(rollbook("odds", "d6!", "--json").stdout)
    assert tail["value"] is None
    assert 0 < Fraction(tail["probability"]) == 1 - sum(Fraction(e["probability"]) for e in followed) < 1e-9


def test_an_inexact_probability_is_a_decimal(rollbook):
    first = json.loads(rollbook("odds", "duel", "system=starperc", "--of", "winner", "--json").stdout)[0]
    assert first["probability"].startswith("0.580225237")


def test_piped_output_keeps_its_letters_under_a_windows_code_page(rollbook, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert re.search("█.*mean −1.5", rollbook("odds", "d4-4").stdout, re.DOTALL)
    assert "'→'" in rollbook("odds", "d4", "--of", "→").stderr


def test_odds_as_a_chart(rollbook):
    lines = rollbook("odds", "2d2").stdout.splitlines()
    assert "  2   25.00% " + "█" * 20 in lines
    assert "  3   50.00% " + "█" * 40 in lines
    assert "is read as" in lines[0]


@pytest.mark.parametrize("dice", ["3,9,7,18", "3 9 7 18", " 3, 9;7  18,"])
def test_typed_dice_may_be_split_any_way(rollbook, dice):
    done = rollbook("roll", "StarPool", "Attribute=9", "rank=+3", "modifier=15", "--dice", dice, "--json")
    assert json.loads(done.stdout) == {"grade": "success", "quality": 45, "successes": 3}


def test_words_that_start_with_a_minus_are_not_options(rollbook):
    assert json.loads(rollbook("roll", "-2dF", "--dice", "-1", "-1", "--json").stdout) == {"result": 2}


def test_a_seed_repeats_its_roll(rollbook):
    first, again, other = (rollbook("roll", "20d100", "--seed", seed).stdout for seed in "112")
    assert first == again != other


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ("odds starpol", "Did you mean 'starpool'?"),
        ("odds starpool atribute=3", "Did you mean 'attribute'?"),
        ("odds starpool rank=many", "rank must be a whole number, not 'many'"),
        ("odds starpool rank=1 rank=2", "given twice"),
        ("odds starpool --of qualty", "Did you mean 'quality'?"),
        ("odds starpool rank=0..2 --near 50%", "Add --chance"),
        ("odds starpool rank=0..2 --chance quality>9 --near 50", "Write 50%"),
        ("odds starpool rank=0..99999 --mean quality", "at most 10,000 cells"),
        ("odds starpool rank=1,many --mean quality", "not 'many'"),
        ("odds 2d6 + 3", "quotes"),
        ("odds 999999d999999", "at most"),
        ("roll 999999d999999", "at most"),
        ("roll starpool rank=2 --dice 3", "needs 2 more d20 (1 to 20)"),
        ("roll starpool --dice 3,4", "uses 1d20, but 2 were typed"),
        ("roll starkarma --dice 3", "uses 0 dice, but 1"),
        ("roll starpool --dice 21", "shows 1 to 20, not '21'"),
        ("roll starpool --dice 3 --seed 1", "not allowed with"),
        ("rol starpool", "invalid choice"),
        ("diff", "no book here"),
    ],
)
def test_an_error_is_a_message_on_standard_error(rollbook, words, says):
    done = rollbook(*words.split())
    assert (done.returncode > 0, done.stdout) == (True, "")
    assert says in done.stderr
    assert "Traceback" not in done.stderr


def test_a_books_rule_is_listed_first_and_hides_a_bundled_one(rollbook, tmp_path):
    (tmp_path / "mkdocs.yml").write_text("site_url: !ENV X\nplugins:\n  - rollbook: {rules: src/mine}\n")
    (tmp_path / "src/mine").mkdir(parents=True)
    (tmp_path / "src/mine/game.py").write_text(
        "from rollbook import rule\n@rule\ndef starpool(dice, size):\n    print('hello')\n    return size + 1\n"
    )
    assert rollbook("list").stdout.startswith("starpool\n  size=?")
    assert json.loads(rollbook("roll", "starpool", "size=2", "--json", cwd=tmp_path / "src").stdout) == {
        "result": 3
    }


def test_a_roll_imports_neither_mkdocs_nor_icepool(tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", "rollbook_site", "roll", "starpool"],
        env={"PYTHONPROFILEIMPORTTIME": "1"}, cwd=tmp_path, capture_output=True, text=True, check=True,
    )  # fmt: skip
    assert "rollbook.rolling.thrown" in done.stderr
    assert not {"mkdocs", "markdown", "icepool"} & {line.split()[-1] for line in done.stderr.splitlines()}


def test_new_overwrites_nothing(rollbook, tmp_path):
    (tmp_path / "mkdocs.yml").write_text("mine")
    assert "mkdocs.yml would be overwritten" in rollbook("new", ".").stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.fixture
def committed(rollbook, tmp_path):
    book = tmp_path / "games/mine"
    rollbook("new", str(book))
    for words in ("init -q", "add .", "-c user.name=A -c user.email=a@example.org commit -qm First"):
        subprocess.run(["git", *words.split()], cwd=tmp_path, check=True)
    return book


def test_diff_shows_the_largest_change_first_and_leaves_the_tree_alone(rollbook, committed, tmp_path):
    assert rollbook("diff", cwd=committed).stdout == "No odds have changed since HEAD.\n"
    rules = committed / "rules/game.py"
    rules.write_text(rules.read_text().replace("PARTIAL = 7", "PARTIAL = 8"))
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    text = rollbook("diff", cwd=committed).stdout
    assert before == {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    assert text.startswith("index.md\n")
    # With no skill and no help, 21 throws of 36 reach 7, and 15 reach 8.
    assert "skill 0, helped no 58.33% → 41.67% −16.67 points" in " ".join(text.split())
    for table in text.split("\n\n")[1:]:
        sizes = [float(line.split()[-2][1:]) for line in table.splitlines() if line.endswith("points")]
        assert sizes == sorted(sizes, reverse=True)
    markdown = rollbook("diff", "HEAD", "--markdown", "--all", cwd=committed).stdout
    assert "| skill 0, helped no | 58.33% | 41.67% | −16.67 points |" in markdown


def test_diff_follows_a_moved_page_and_lists_edited_numbers(rollbook, committed):
    page = committed / "docs/index.md"
    (committed / "docs/act.md").write_text(page.read_text().replace("skill=1", "skill=0"))
    page.unlink()
    rules = committed / "rules/game.py"
    rules.write_text(rules.read_text().replace("PARTIAL = 7", "PARTIAL = 8"))
    text = " ".join(rollbook("diff", cwd=committed).stdout.split())
    assert "skill 0, helped no 58.33% → 41.67%" in text
    assert (
        "New: act.md, In the text: Action, skill 0: chance that the result is at least partial success (41.67%)"
        in text
    )


@pytest.mark.parametrize("widget", ["```roller\nrule: hit\n```", "[[roll hit]]"])
def test_diff_compares_every_field_of_a_roller_and_names_an_edit_that_no_figure_shows(
    rollbook, tmp_path, widget
):
    source = "from collections import namedtuple\nfrom rollbook import rule\nHit = namedtuple('Hit', 'a b noise')\n"
    source += (
        "@rule\ndef hit(dice, bonus: int = 0):\n    return Hit(1, 2, dice.roll(1, {}).total() + bonus * {})"
    )
    for folder in ("docs", "rules"):
        (tmp_path / folder).mkdir()
    (tmp_path / "docs/index.md").write_text(widget)
    (tmp_path / "rules/game.py").write_text(source.format(4, 1))
    for command in ("init -q", "add .", "-c user.name=A -c user.email=a@example.com commit -qm Start"):
        subprocess.run(["git", *command.split()], cwd=tmp_path, check=True)
    (tmp_path / "rules/game.py").write_text(source.format(6, 1))
    assert "2.5 → 3.5" in " ".join(rollbook("diff").stdout.split())
    (tmp_path / "rules/game.py").write_text(source.format(4, 2))
    assert "game.py changed" in rollbook("diff").stderr


def test_a_number_that_german_reads_in_two_ways_is_refused_wherever_it_is_typed(rollbook, tmp_path):
    (tmp_path / "mkdocs.yml").write_text("theme: {language: de}")
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/gear.csv").write_text("name,weight\nAxe,1.125")
    (tmp_path / "rules/game.py").write_text(
        "from typing import Literal, NamedTuple\nfrom rollbook import data, rule\n"
        "class Gear(NamedTuple):\n    name: str\n    weight: float\nGEAR = data('gear.csv', Gear)\n"
        "@rule\ndef buy(dice, cost: int = 1, rate: float = 1, coin: Literal[2, 2000] = 2, bare=None):\n"
        "    return cost * rate * GEAR[0].weight"
    )
    for words in (["cost=2.000"], ["coin=2.000"], ["bare=2.000"], ["rate=1,2.000"], ["--chance", ">= 2.000"]):
        assert "2.000 could be 2000 or 2." in rollbook("odds", "buy", *words).stderr
    assert json.loads(rollbook("roll", "buy", "cost=2.000,0", "rate=0.125", "--json").stdout) == {
        "result": 281.25
    }


def test_diff_names_a_ref_that_does_not_exist(rollbook, committed):
    assert "no commit 'nowhere'" in rollbook("diff", "nowhere", cwd=committed).stderr


def test_the_commands_import_nothing_that_draws_a_page():
    code = "import sys; from rollbook.book.widgets import commands, odds_command; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {name for name in loaded.split() if ".html." in name} <= {"rollbook.book.html.markup"}
