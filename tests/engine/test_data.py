"""`data()`: files as people save them, and entries as inputs."""

import json
from dataclasses import dataclass, make_dataclass, replace
from typing import Annotated

import pytest

from rollbook import Between, Notation, Ranked, RollbookError, TypedDice, data, rule
from rollbook.core.entries import listings
from rollbook.core.inputs import describe


class Size(Ranked):
    SMALL = "small"
    VERY_BIG = "very big"


@dataclass(frozen=True)
class Beast:
    name: str
    hit_points: Annotated[int, Between(1, 5000)]
    damage: Notation
    speed: float = 1.0
    size: Size = Size.SMALL
    tags: tuple[str, ...] = ()


WOLF = Beast("Wolf", 6, "1d6+1", 1.5, Size.SMALL, ("pack", "fast"))
FAIRY = Beast("Fée noire", 1200, "2d4", 1.0, Size.VERY_BIG)
CLEAN = (
    'name,hit_points,damage,speed,size,tags\nWolf,6,1d6+1,1.5,,"pack, fast"\nFée noire,1200,2d4,,very big,\n'
)
ROWS = [
    {"Name": "Wolf", "hitPoints": 6, "damage": "1d6+1", "speed": 1.5, "tags": ["pack", "fast"], "art": {"by": "A"}},
    {"Name": "Fée noire", "hitPoints": 1200, "damage": "2d4", "size": "Very-Big", "speed": None},
]  # fmt: skip
KEYED = "Wolf:\n  hit points: 6\n  damage: 1d6+1\n  speed: 1.5\n  tags: pack, fast\nFée noire: {hit points: 1200, damage: 2d4, size: very big}\n"


@pytest.fixture
def read(tmp_path):
    def run(content, kind=Beast, name="beasts.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return data(tmp_path / name, kind)

    known = dict(listings)
    yield run
    listings.clear()
    listings.update(known)


SAVED = {
    "clean.csv": CLEAN,
    "excel.csv": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac.CSV": CLEAN.replace("\n", "\r"),
    "german.csv": "sep=;\nName;Hit Points;Damage;Speed;Size;Tags\nWolf;6;1d6+1;1,5;;pack, fast\nFée noire;1.200;2d4;;VERY BIG;\n;;;;;\n",
    "tabs.tsv": "Tags\tNAME\tHIT-POINTS\tDamage\tSpeed (m)\tSize\npack; fast\tWolf\t6\t1d6+1\t1,5\n\tFée noire\t1 200\t2d4\t—\tvery_big\n",
    "untidy.csv": 'Beasts, second draft\n\n, Name , HitPoints,Notes,Damage,Speed,Size,Tags,,\n, Wolf , 6.0,"Says ""woof""\nloudly", 1d6+1,150%,,"pack\nfast"\n,,,Check these\n,Fe\u0301e\xa0noire,"1,200",,2d4,1E+00,very big\n',
    "list.json": json.dumps(ROWS),
    "wrapped.json": json.dumps({"version": 2, "name": "My beasts", "beasts": ROWS}),
    "list.yaml": "- " + "\n- ".join(json.dumps(row, ensure_ascii=False) for row in ROWS),
    "documents.yml": "\n---\n".join(json.dumps(row, ensure_ascii=False) for row in ROWS),
    "glyphs.csv": CLEAN.replace("1.5", "1½").replace("1200", "1\u202f200 €"),
    "keyed.yaml": KEYED,
    "groups.yaml": f"about: {{by: A}}\nAnimals: [{json.dumps(ROWS[0])}]\nFey: [{json.dumps(ROWS[1])}]",
    "wrapped.yaml": "beasts:\n  " + KEYED.replace("\n", "\n  "),
    "merged.yaml": "- &wolf {name: Wolf, hit_points: 6, damage: 1d6+1, speed: 1.5, tags: [pack, fast]}\n- {<<: *wolf, name: Fée noire, hit_points: 1200, damage: 2d4, speed: ~, tags: [], size: very big}",
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_gives_the_same_entries_however_it_was_saved(read, name):
    assert read(SAVED[name], name=name) == (WOLF, FAIRY)


FAULTS = [
    ("a.csv", CLEAN.replace(",6,", ",six,"), "a.csv, row 2, column hit_points: .* whole number, not 'six'"),
    ("a.csv", "\n" + CLEAN.replace("1200", "9000"), "row 4, column hit_points: .* at most 5,000"),
    ("a.csv", CLEAN.replace("2d4", "2d"), "row 3, column damage"),
    ("a.csv", CLEAN.replace("very big", "very bog"), "row 3, column size: .* Did you mean 'very big'"),
    ("a.csv", CLEAN.replace(",6,", ",,"), "row 2, column hit_points: hit_points is empty"),
    ("a.csv", CLEAN.replace("Wolf", ""), "row 2, column name: every entry needs a name"),
    ("a.csv", CLEAN.replace("d4", "z").replace(",6,", ",x,"), "(?s)row 2.*\na.csv, row 3"),
    ("a.csv", CLEAN.replace("1200", "1.000"), "'1.000' could be 1000 or 1"),
    ("a.csv", CLEAN.replace("1.5", '"1,125"'), "'1,125' could be 1125 or 1.125"),
    ("a.csv", CLEAN.replace('"', ""), "row 2: there are more cells than headings"),
    ("a.csv", CLEAN.replace('fast"', "fast"), "row 2: a cell that starts with a quotation mark"),
    ("a.csv", CLEAN.replace("damage", "harm"), "no column for damage. The headings are: name, hit_points, harm"),
    ("a.csv", CLEAN.replace("speed", "sped"), "nothing gives speed, but there is 'sped'"),
    ("a.csv", CLEAN.replace("tags", "Speed"), "both give speed"),
    ("a.csv", CLEAN.encode("cp1252"), "a.csv, line 3: this is not UTF-8.* 'CSV UTF-8'"),
    ("a.csv", CLEAN.encode("utf-16"), "not UTF-8"),
    ("a.csv", "name,damage".encode("utf-16-le"), "not UTF-8"),
    ("a.csv", " \n", "a.csv is empty"),
    ("a.csv", CLEAN + "Rat,1,1\n" * 10_000, "over 10,000 entries"),
    ("a.csv", "x" * 5_000_001, "over 5,000,000 bytes"),
    ("a.xlsx", "PK", "Save As"),
    ("a.yaml", KEYED.replace("1200", "many"), "a.yaml, entry 2 at line 6, key hit points: "),
    ("a.yaml", KEYED.replace("  damage: 1d6+1\n", ""), "entry 1 at line 2, key damage: damage is missing"),
    ("a.yaml", KEYED.replace("Fée noire", "Wolf"), "'Wolf' is given twice"),
    ("a.yaml", KEYED.replace("  speed", "\tspeed"), "a.yaml, line 4, column 1: this is not YAML"),
    ("a.yaml", "[" * 30 + "]" * 30, "nested over 20 deep"),
    ("a.yaml", "- Wolf", "entry 1: this should be keys and values"),
    ("a.json", json.dumps(ROWS).replace("1200", "true"), "a.json, entry 2, key hitPoints"),
    ("a.json", "[\n{,}]", "a.json, line 2, column 2: this is not JSON"),
]  # fmt: skip


@pytest.mark.parametrize(("name", "content", "says"), FAULTS, ids=[says for *_, says in FAULTS])
def test_a_fault_is_named_by_its_place_and_cause(read, name, content, says):
    with pytest.raises(RollbookError, match=says):
        read(content, name=name)


def test_a_missing_file_or_a_wrong_class_says_what_to_do(read, tmp_path):
    read(CLEAN)
    with pytest.raises(RollbookError, match=r"no file beast\.csv.* has beasts\.csv"):
        data(tmp_path / "beast.csv", Beast)
    with pytest.raises(RollbookError, match="frozen=True"):
        read(CLEAN, make_dataclass("Loose", ["name"]))
    with pytest.raises(RollbookError, match="a dataclass"):
        read(CLEAN, dict)


def test_text_stays_as_it_is_written(read):
    spell = make_dataclass("Spell", [("name", str), ("text", str), ("ritual", bool)], frozen=True)
    long = "Word. " * 1000 + "End"
    found = read(
        f"- {{name: No, text: 010, ritual: x}}\n- {{name: 1:30, text: {long}, ritual: }}", spell, "a.yml"
    )
    assert found == (spell("No", "010", True), spell("1:30", long, False))


def test_a_field_may_be_a_record_a_list_of_them_or_an_entry_of_another_file(read):
    attack = make_dataclass("Attack", [("name", str), ("reach", int, 1)], frozen=True)
    rider = make_dataclass("Rider", [("name", str), ("mount", Beast), ("attack", attack | None, None), ("more", tuple[attack, ...], ())], frozen=True)  # fmt: skip
    read(CLEAN)
    assert read("Name,Mount,Attack name,attack.reach\nAda,wolf,Lance,3\nBo,FÉE NOIRE,,", rider, "r.csv") == (
        rider("Ada", WOLF, attack("Lance", 3)),
        rider("Bo", FAIRY),
    )
    assert read("Cy: {mount: Wolf, more: [{Name: Kick}]}", rider, "r.yaml") == (
        rider("Cy", WOLF, None, (attack("Kick"),)),
    )
    assert read("Di: {mount: Wolf, more: {Kick: {reach: 2}}}", rider, "r.yaml")[0].more == (
        attack("Kick", 2),
    )
    with pytest.raises(RollbookError, match="attack should have some of these keys: name, reach"):
        read("Ed: {mount: Wolf, attack: {range: 2}}", rider, "r.yaml")
    with pytest.raises(RollbookError, match="row 2, column Attack reach: "):
        read("Name,Mount,Attack name,Attack reach\nAda,wolf,Lance,far", rider, "r.csv")


def test_the_dataclass_may_check_a_row_itself(read):
    def check(self):
        if self.low > self.high:
            raise ValueError("low is above high.")

    band = make_dataclass(
        "Band", [("low", int), ("high", int)], frozen=True, namespace={"__post_init__": check}
    )
    with pytest.raises(RollbookError, match="row 3: low is above high"):
        read("low,high\n1,2\n4,3", band)


def test_an_input_takes_an_entry_by_its_name(read):
    beasts = read(CLEAN)

    @rule
    def toughness(dice, beast: Beast = beasts[0], hero: Beast = replace(WOLF, name="Me")):
        return beast.hit_points

    assert dict(toughness.odds(beast="fée-Noire")) == {1200: 1}
    assert dict(toughness.odds(**{"beast": "Fée noire", "beast.hit_points": "9"})) == {9: 1}
    menu, boxes = toughness.inputs.values()
    assert (menu.options(), menu.parts(), "speed" in boxes.parts()) == ([WOLF, FAIRY], None, True)
    assert describe("pack", tuple[Beast, ...]).read("Fée noire") == (FAIRY,)
    assert beasts[0].damage(TypedDice("4")) == 5
    with pytest.raises(RollbookError, match="Did you mean 'Wolf'"):
        toughness.odds(beast="Wolg")
    with pytest.raises(RollbookError, match="There is no boss 'Wolf'"):
        describe("boss", Annotated[Beast, beasts[1:]]).read("Wolf")


def test_a_name_that_two_entries_share_is_an_error_only_where_it_is_needed(read):
    assert len(read(CLEAN + "Wolf,9,1d4\n")) == 3
    field = describe("beast", Beast)
    assert field.read("Fée noire") == FAIRY
    for use in (field.options, lambda: field.read("wolf")):
        with pytest.raises(RollbookError, match=r"beasts\.csv, row 2 and beasts\.csv, row 4"):
            use()


def test_a_stat_blocks_figure_need_not_be_the_average_of_its_dice(read):
    [wolf] = read("name,hit points,damage\nWolf,6,11 (1d8+3)")
    assert (wolf.damage, wolf.damage(TypedDice("2"))) == ("11 (1d8+3)", 5)


def test_a_spreadsheet_with_no_headings_is_told_so(read):
    with pytest.raises(RollbookError, match="There is no row of headings"):
        read("Axe,1d6\nBow,1d8,two hands")
