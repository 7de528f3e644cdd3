"""A data file in a book: the `entries` fence, `[[value]]`, and what is published of it."""

import ast
import json
import re
import runpy
import subprocess
import sys
from dataclasses import make_dataclass
from html import unescape
from types import ModuleType

import pytest
from markdown import Markdown

from rollbook import SeededDice
from rollbook.book.html.entries import as_blocks
from rollbook_site import project
from rollbook_site.book import Book
from rollbook_site.fences import Page, RollbookExtension
from rollbook_site.privacy.fields import read_by
from rollbook_site.privacy.scopes import walk
from rollbook_site.rules import Rules

BEASTS = """\
Name,HP,Damage,Tags,Lore,Referee's notes
Wolf,6,1d6,"pack, fast",Howls <b>1d4</b> times,NOTE-1
St. Bernard,14,2d4,,LORE-2,NOTE-2
Giant rat,2,1d3,pack,LORE-3,
"""
RULES = """
from dataclasses import dataclass

from rollbook import Dice, Notation, data, rule


@dataclass(frozen=True)
class Beast:
    name: str
    hp: int
    damage: Notation
    tags: tuple[str, ...] = ()
    lore: str = ""

    @property
    def worth(self) -> int:
        return 10 * self.hp


BEASTS = data("beasts.csv", Beast)
ARMOUR = {"leather": 1, "chain mail": {"bonus": 2, "cost": 40}, -1: "cursed", 1: "blessed"}


@rule
def bite(dice: Dice, beast: Beast = BEASTS[0]) -> int:
    return beast.damage(dice)
"""


def write(folder, rules=RULES, beasts=BEASTS):
    (folder / "rules").mkdir(exist_ok=True)
    (folder / "rules/game.py").write_text(rules, encoding="utf-8")
    (folder / "rules/beasts.csv").write_text(beasts, encoding="utf-8")
    return folder / "rules"


@pytest.fixture(scope="module")
def show(tmp_path_factory):
    """Markdown in; HTML or the page's errors out."""
    with Rules.of(project.find(write(tmp_path_factory.mktemp("book")).parent)) as rules:

        def run(text):
            extension = RollbookExtension()
            extension.page = Page("beasts.md", text, rules.ask)
            html = Markdown(extensions=[extension, "pymdownx.superfences"]).convert(text)
            return "\n".join(extension.page.errors) or html

        yield run


def words(html):
    return unescape(re.sub("<[^>]*>", "", html))


def rows(html):
    return [list(map(words, re.findall("<t[hd].*?</t[hd]>", row))) for row in re.findall("<tr.*?</tr>", html)]


def test_a_table_has_the_files_headings_and_dice_that_roll_and_its_text_stays_text(show):
    html = show("```entries\nfrom: beasts.csv\n```")
    assert rows(html)[:2] == [
        ["Name", "HP", "Damage", "Tags", "Lore"],
        ["Wolf", "6", "1d6", "pack, fast", "Howls <b>1d4</b> times"],
    ]
    assert re.findall("<rollbook-tap[^>]*>(.*?)<", html) == ["1d6", "1d4", "2d4", "1d3"]
    assert "NOTE" not in html


@pytest.mark.parametrize(
    ("keys", "names"),
    [
        ("sort: hp", ["Giant rat", "Wolf", "St. Bernard"]),
        ("sort: -damage", ["St. Bernard", "Wolf", "Giant rat"]),
        ("where: tags = pack", ["Wolf", "Giant rat"]),
        ("where: tags != fast", ["St. Bernard", "Giant rat"]),
        ("where: [worth > 20, HP < 10]", ["Wolf"]),
        ("only: [giant rat, wolf]", ["Giant rat", "Wolf"]),
    ],
)
def test_a_fence_picks_and_orders_entries(show, keys, names):
    assert [row[0] for row in rows(show(f"```entries\nfrom: game.BEASTS\n{keys}\n```"))[1:]] == names


def test_a_stat_block_shows_what_is_asked_and_not_empty(show):
    html = show("```entries\nfrom: beasts\nas: blocks\nonly: St. Bernard\nshow: [worth, tags, damage]\n```")
    assert words(html).split() == ["St.", "Bernard", "Worth", "140", "Damage", "2d4"]
    assert 'id="entry-st-bernard"' in html


@pytest.mark.parametrize(
    ("keys", "says"),
    [
        ("from: beast.csv", "line 2: There is no data file 'beast.csv'. Did you mean 'beasts.csv'?"),
        ("from: game.ARMOUR", "line 2: game.ARMOUR does not hold entries"),
        ("from: beasts\nshow: [dammage]", "line 3: There is no field 'dammage'. Did you mean 'damage'?"),
        ("from: beasts\nonly: Wulf", "line 3: There is no entry 'Wulf'. Did you mean 'Wolf'?"),
        ("from: beasts\nwhere: tags = pak", "They have: pack, fast."),
    ],
)
def test_a_wrong_fence_says_why(show, keys, says):
    assert says in show(f"```entries\n{keys}\n```")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("game.BEASTS.Wolf.hp", "6"),
        ("beasts.giant rat.HP", "2"),
        ("beasts.csv.Wolf.worth", "60"),
        ('BEASTS["St. Bernard"].damage', "2d4"),
        ("BEASTS[-1].tags", "pack"),
        ("game.BEASTS", "Wolf, St. Bernard, Giant rat"),
        ("beasts.Giant rat", "Giant rat (HP 2, Damage 1d3, Tags (pack), Lore LORE-3)"),
        ("game.ARMOUR.chain mail.cost", "40"),
        ("ARMOUR[-1]", "cursed"),
        ("ARMOUR", "leather 1, chain mail (bonus 2, cost 40), -1 cursed, 1 blessed"),
        ("beasts.Wolf.hp.max", "beasts.md, line 1: '6' has no parts, so it has no 'max'."),
        ("PISTL", "beasts.md, line 1: There is no constant 'PISTL'. Choose from: ARMOUR, BEASTS."),
        ("ARMOUR.lether", "beasts.md, line 1: There is no key 'lether'. Did you mean 'leather'?"),
    ],
)
def test_a_value_reaches_into_entries_and_dicts(show, name, text):
    assert words(show(f"[[value {name}]]")) == text


def test_entries_make_the_rows_of_a_table_and_a_rollers_menu(show):
    table = rows(show("```odds\nrule: bite\nrows: {beast: all}\nmean: result\n```"))
    assert [row[:2] for row in table[1:]] == [["Wolf", "3.5"], ["St. Bernard", "5"], ["Giant rat", "2"]]
    roller = show("```roller\nrule: bite\nwith: {beast: giant rat}\n```")
    assert re.findall('<option value="(.*?)"( selected)?', roller) == [
        ("Wolf", ""),
        ("St. Bernard", ""),
        ("Giant rat", " selected"),
    ]
    assert "LORE" not in roller


def test_a_saved_edit_to_the_file_is_in_the_next_build(tmp_path):
    book = Book(pytest.fail)
    book.serving = True
    try:
        for hp in ("6", "9"):
            book.open(write(tmp_path, beasts=BEASTS.replace("Wolf,6", f"Wolf,{hp}")))
            book.begin({}, True)
            reply = book.page("a.md", "", "a/").ask({"ask": "mark.value", "spec": {"name": "beasts.Wolf.hp"}})
            assert words(reply["html"]) == hp
    finally:
        book.close()


def published(folder, spec=None, modules=("rules.game",)):
    trials = [("a.md", {"ask": "roller.roll", "spec": {"rule": "meet"} | (spec or {})})]
    with Rules(folder) as rules:
        return rules.ask({"ask": "privacy.published", "trials": trials, "modules": modules})["files"]


@pytest.mark.parametrize(
    ("more", "spec", "has_lore"),
    [
        ("", {}, False),
        ("@rule\ndef meet(dice) -> tuple[Beast, int]: return BEASTS[0], 1", {}, True),
        ("@rule\ndef unused(dice) -> Beast: return BEASTS[0]", {}, False),
        ("@rule\ndef meet(dice, n: int): return dice.roll(1, BEASTS).faces()", {}, True),
        ("@rule\ndef meet(dice): return dice.roll(1, BEASTS).faces()[0].hp", {"title": "Lore"}, False),
        ("@rule(aim=lambda r: r == 0)\ndef meet(dice): return dice.choose([0, 1]) and BEASTS[0]", {}, True),
        ("", {"of": ["Lore"]}, True),
    ],
)
def test_a_field_is_published_only_if_it_can_be_needed(tmp_path, more, spec, has_lore):
    text = json.dumps(published(write(tmp_path, RULES + more), spec))
    assert ("2d4" in text, "LORE" in text, "NOTE" in text) == (True, has_lore, False)


NEIGHBOURS = """
@dataclass(frozen=True)
class Spell:
    lore: str = ""
    def tell(self): return self.lore
SPELLS = (Spell(),)
def best() -> Spell: ...
"""
SAY = "def say(thing): return thing.lore\n"
READS = [
    "def f(beast): return beast.lore",
    "def f(beast: Beast | None): return beast.lore.upper()",
    "def f(thing: 'Unknown'): return thing.lore",
    "def f(x: Spell):\n    x = BEASTS[0]\n    return x.lore",
    "def f(x: Spell): return [x.lore for x in BEASTS]",
    "def f(x: Spell): return lambda x: x.lore",
    "x = SPELLS[0]\ndef g():\n    global x\n    x = BEASTS[0]\ndef f(): return x.lore",
    "for x in (*BEASTS, *SPELLS): x.lore",
    "SEEN = []\ndef f(): return SEEN[0].lore",
    "def f(beast, key): return getattr(beast, key)",
    "from operator import attrgetter as get\nf = get('lore')",
    "def f(beast):\n    from dataclasses import asdict\n    return asdict(beast)",
    "def f(): return list(map(vars, BEASTS))",
    "def f(beast): return '{0.lore}'.format(beast)",
    "def f(beast):\n    match beast:\n        case Beast(lore='x'): return 1",
    "class Boss(Beast):\n    def f(self): return super().lore",
    "class Tool:\n    @staticmethod\n    def f(beast): return beast.lore",
    f"{SAY}def f(): return say(SPELLS[0]), say(thing=BEASTS[0])",
    f"{SAY}def f(): return say(SPELLS[0]), list(map(say, BEASTS))",
    f"{SAY}tell = say\ndef f(): return say(SPELLS[0]), tell(BEASTS[0])",
    f"{SAY}def f(): return say(SPELLS[0]), say(*BEASTS)",
    f"{SAY}def f(): return say(SPELLS[0]), globals()['say'](BEASTS[0])",
    f"{SAY}def f(any): return say(SPELLS[0]), say(any)",
    "def say(thing=BEASTS[0]): return thing.lore\nx = say(SPELLS[0]), say()",
    "def say(thing):\n    thing = BEASTS[0]\n    return thing.lore\nx = say(SPELLS[0])",
    "ALL = {'a': SPELLS[0], 'b': BEASTS[0]}\ndef f(key): return ALL[key].lore",
    "def f(dice: Dice): return dice.choose(sorted(BEASTS)).lore",
    "def f(other): return other.choose(SPELLS).lore",
    "def f(): return max(SPELLS, default=BEASTS[0]).lore",
]
ONLY_LOOKS_ALIKE = [
    "HERO = Beast('Me', 3, Notation('1d4'))",
    "def f(dice): dice.lore('x')",
    "def f(dice: Dice): return dice.lore",
    "def f(fields, vars, repr): return fields, vars, repr(1), fields.getattr",
    "fields = vars = 3\nlore = vars",
    "def f(): return {'lore': 'See the book.lore'}",
    "def f(spell: Spell | None): return spell.lore, getattr(spell, 'a' + 'b'), repr(spell)",
    "def f(): return [each.lore for each in SPELLS], SPELLS[0].lore, Spell().lore, best().lore",
    "def f(dice):\n    spell: Spell = dice.roll(1, SPELLS).faces()[0]\n    return spell.lore",
    "def f(beast): return getattr(beast, 'hp')",
    "class Tale:\n    lore = 1\nx = Tale.lore",
    f"{SAY}def both(a, b): return say(a), say(thing=b)\ndef f(): return both(Spell(), SPELLS[0])",
    "BOOK = [Spell()]\nNAMED = {'a': Spell()}\ndef f(key): return [s.lore for s in BOOK], NAMED[key].lore",
    "def f(): return [each.lore for each in (Spell(), best())]",
    "def f(dice: Dice): return dice.choose(SPELLS, ask='Which?').lore, min(sorted(SPELLS), key=id).lore",
]


@pytest.mark.parametrize("more", READS + ONLY_LOOKS_ALIKE)
def test_a_name_that_only_looks_like_a_field_does_not_read_it(monkeypatch, more):
    source = (
        RULES.replace('data("beasts.csv", Beast)', "(Beast('Wolf', 1, Notation('d4')),)") + NEIGHBOURS + more
    )
    module = ModuleType("game")
    monkeypatch.setitem(sys.modules, "game", module)
    exec(source, vars(module))
    read = read_by(walk(ast.parse(source), module, ()), module.Beast, module.BEASTS)
    assert ("damage" in read, "lore" in read) == (True, more in READS)


def test_a_file_that_only_an_unpublished_module_reads_is_not_published(tmp_path):
    assert published(write(tmp_path), modules=[]) == {}


def test_a_seed_picks_the_same_entry_without_the_fields_that_are_held_back(tmp_path):
    source = RULES.replace("    name: str\n", "    referees_notes: str\n    name: str\n")
    source += "@rule\ndef meet(dice: Dice) -> str:\n    return dice.roll(1, BEASTS).faces()[0].name"
    folder = write(tmp_path, source)

    def met():
        meet = runpy.run_path(str(folder / "game.py"), run_name="rules.game")["meet"]
        return [meet(SeededDice(seed)) for seed in range(20)]

    whole = met()
    [(name, text)] = published(folder).items()
    (folder / name).write_text(text, encoding="utf-8")
    (folder / "beasts.csv").unlink()
    assert ("NOTE" in text, len(set(whole)), met()) == (False, 3, whole)


def test_a_file_outside_the_rules_folder_is_refused(tmp_path):
    with Rules(write(tmp_path, RULES.replace('"beasts.csv"', '"../beasts.csv"'))) as rules:
        assert "outside the rules folder" in rules.load()


def test_diff_shows_what_an_edit_to_the_file_did(tmp_path, rollbook):
    write(tmp_path)
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/index.md").write_text("```odds\nrule: bite\nrows: {beast: all}\nmean: result\n```")
    for command in ("init -q", "add .", "-c user.name=A -c user.email=a@example.com commit -qm Start"):
        subprocess.run(["git", *command.split()], cwd=tmp_path, check=True)
    write(tmp_path, beasts=BEASTS.replace("1d3", "1d8"))
    assert re.search(r"Giant rat +2 → 4\.5", rollbook("diff").stdout)


def test_a_record_with_prose_reads_as_in_a_stat_block():
    act = make_dataclass("Act", ["name", "description", ("reach", int | None, None)], frozen=True)
    beast = make_dataclass("Wasp", ["name", "acts"], frozen=True)
    html = as_blocks([beast("Wasp", (act("Sting", "It itches."), act("Dive", "From above", 2)))], ["acts"])
    assert "<strong>Sting.</strong> It itches." in html
    assert "<strong>Dive</strong> (Reach 2). From above" in html
