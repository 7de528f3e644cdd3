import json
from pathlib import Path
from urllib.parse import parse_qs

import pytest

from rollbook import RollbookError
from rollbook.book.widgets.saves import read_file, write_file
from rollbook.games import starcluster, trek

# Files as version 1 wrote them. Every later release must open these whole.
STARCLUSTER = """{"format": "rollbook-character", "version": 1, "sheet": "starcluster", "name": "Zoë",
"character": {"character": {"name": "Zoë", "attributes": {"strength": 9, "coordination": 8, "agility": 7,
"endurance": 6, "charisma": 5, "intelligence": 4, "extra": 10}, "skills": [{"name": "Firearms",
"attribute": "COOR", "rank": 3}], "weapons": [{"name": "Pistol", "skill": "Firearms", "modifier": 15}],
"damage": "5/28"}, "beside": {"karma_spent": 1, "points": 2, "stunned": false, "bleeding": false,
"marks": ["Firearms"]}}, "log": ["Made."]}"""
TREK = """{"format": "rollbook-character", "version": 1, "sheet": "trek", "name": "Ash", "character": {
"name": "Ash", "specialised": "social", "points": 2, "stress": 1, "approaches": {"physical": {"rating": 1,
"experience": 4}, "mental": {"rating": 2, "experience": 0}, "social": {"rating": 2, "experience": 0}},
"skills": [{"name": "Piloting", "rating": 4, "experience": 1}], "keys": [{"name": "Home"}], "secrets": [{
"name": "Instinct", "skill": "Piloting", "used": true}], "fallout": [{"name": "Burn"}], "scene": 3,
"standing": [{"skill": "Piloting", "outcome": "success"}], "pending": null}, "log": []}"""


STORED = json.loads((Path(__file__).parents[1] / "stored_by_c519b94.json").read_text("utf-8"))
WRITTEN = [
    *(text for key, text in STORED["storage"].items() if " character " in key),
    *STORED["exports"].values(),
    *(parse_qs(link.partition("#")[2])["character"][0] for link in STORED["links"].values()),
]


@pytest.mark.parametrize("text", WRITTEN, ids=range(len(WRITTEN)))
def test_what_the_last_release_wrote_is_written_again_unchanged(text):
    old = json.loads(text)
    sheet = {"trek": trek, "starcluster": starcluster}[old["sheet"]].SHEET
    character, log = read_file(sheet, text)
    assert (write_file(sheet, character)["character"], log) == (old["character"], old["log"])


def test_a_version_1_starcluster_character_opens_whole():
    play, log = read_file(starcluster.SHEET, STARCLUSTER)
    assert (play.name, play.character.attributes.physical, str(play.character.damage)) == ("Zoë", 30, "5/28")
    assert (play.character.skills[0].rank, play.beside.marks, log) == (3, ("Firearms",), ["Made."])


def test_a_version_1_trek_character_opens_whole():
    character, _ = read_file(trek.SHEET, TREK)
    assert (character.approaches.physical.experience, character.secrets[0].used, character.scene) == (
        4,
        True,
        3,
    )
    assert (character.fallout[0].name, character.standing[0].outcome) == ("Burn", "success")


def test_a_file_edited_by_hand_gives_the_same_character():
    edited = (
        TREK.replace('"points": 2', '"Points": " 2"').replace('"social",', '"SOCIAL",').replace("\n", "\r\n")
    )
    assert read_file(trek.SHEET, edited) == read_file(trek.SHEET, TREK)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (TREK[:-9], "damaged, or was cut short"),
        ("[" * 100_000, "not a character file"),
        ("[]", "not a character file"),
        (STARCLUSTER, "for the sheet 'starcluster'"),
        (TREK.replace('"version": 1', '"version": 2'), "version 2"),
        (TREK.replace('"stress": 1', '"stress": 5'), "Stress must be at most 4"),
        (TREK.replace('"stress": 1', '"stress": 1, "stress": 0'), "twice"),
        (TREK.replace('"scene": 3', '"luck": 3'), "'luck'"),
        (json.dumps("x" * 1_000_000), "at most 1,000,000"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_file_that_cannot_be_opened_whole_says_why(text, says):
    with pytest.raises(RollbookError, match=says):
        read_file(trek.SHEET, text)
