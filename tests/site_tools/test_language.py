"""Expected words and numbers are those of each language's own usage, as Unicode's CLDR records it."""

import json
import subprocess
from argparse import Namespace

import pytest
from deno import find_deno_bin

from rollbook import SeededDice, notation
from rollbook.core import language
from rollbook.core.language import numeral, percentage, plain_number, say, say_around, say_count, wordings
from rollbook.core.values import label, shown, to_data
from rollbook_site.browser.assets import SOURCE
from rollbook_site.cli.words import run_words
from rollbook_site.language import OURS, catalogue, catalogues, into_script
from rollbook_site.language.marked import marked
from rollbook_site.project import ProjectError


@pytest.fixture
def speak(tmp_path):
    """Choose a language, with the book's own catalogues given by name."""

    def choose(code, **files):
        for name, text in files.items():
            (tmp_path / "locales").mkdir(exist_ok=True)
            (tmp_path / f"locales/{name}.po").write_bytes(text if isinstance(text, bytes) else text.encode())
        language.choose(catalogue(tmp_path, code))
        return language.chosen()

    yield choose
    language.choose({})


def test_the_template_has_what_the_source_marks():
    def listed(messages):
        return {(m.context, m.id, file.endswith(".js")) for m in messages for file, _ in m.locations}

    assert listed(marked()) == listed(catalogues.template().values()), "Run: make words"


@pytest.mark.parametrize("code", ["fr", "de"])
def test_our_catalogues_lack_nothing_and_say_who_made_them(speak, code):
    assert set(speak(code)["messages"]) == set(catalogues.template()), "Run 'make words', and translate."
    assert "Model-translated" in catalogues.load(OURS / f"{code}.po").header_comment


def test_odds_and_seeded_rolls_are_alike_in_every_language(speak):
    def results():
        rolls = notation("4d6!kh3/2")
        return dict(rolls.odds()), rolls(SeededDice(7)), to_data((True, None, 2.5)), label((True, None, 2.5))

    english = results()
    speak("de")
    assert results() == english


def test_english_carries_nothing(speak):
    script = (SOURCE / "page/language.js").read_bytes()
    assert (speak("en"), into_script(script, {})) == ({}, script)


@pytest.mark.parametrize(
    ("code", "written"),
    [
        ("en", ["1,234.5", "62.5%", "<0.1%"]),
        ("fr", ["1 234,5", "62,5 %", "<0,1 %"]),
        ("de", ["1.234,5", "62,5 %", "<0,1 %"]),
        ("tr", ["1.234,5", "%62,5", "<%0,1"]),
        ("pt-BR", ["1.234,5", "62,5%", "<0,1%"]),
        ("custom", ["1,234.5", "62.5%", "<0.1%"]),
    ],
)
def test_numbers_are_written_as_the_language_writes_them(speak, code, written):
    speak(code)
    texts = [numeral("1,234.5"), percentage("62.5"), percentage("<0.1")]
    assert [" ".join(text.split()) for text in texts] == written


@pytest.mark.parametrize(
    ("code", "typed", "plain"),
    [
        ("en", "1,234.5", "1234.5"),
        ("en", "62,5", "62,5"),
        ("fr", "62,5", "62.5"),
        ("fr", "62.5", "62.5"),
        ("fr", " −1\u202f234,5", "-1234.5"),
        ("fr", "1 000", "1000"),
        ("de", "1.000,5", "1000.5"),
        ("de", "0.125", "0.125"),
        ("de", "62.5", "62.5"),
    ],
)
def test_numbers_are_read_as_the_language_writes_them(speak, code, typed, plain):
    speak(code)
    assert plain_number(typed) == plain


def test_values_are_shown_in_the_language_and_an_authors_words_are_not(speak):
    speak("fr")
    assert [shown(value) for value in (True, None, 2.5, "yes")] == ["oui", "aucun", "2,5", "yes"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize(("code", "other"), [("fr", "Sommaire"), ("en", "Contents")])
def test_a_book_changes_one_word(speak, code, other, encoding):
    speak(code, **{code.upper(): 'msgid "Roll"\r\nmsgstr "Jeté"\r\n'.encode(encoding)})
    assert (say("Roll"), say("Contents")) == ("Jeté", other)


def test_a_region_is_laid_over_its_language(speak):
    speak(
        "pt-BR",
        pt='msgid "yes"\nmsgstr "sim"\n\nmsgid "Roll"\nmsgstr "Lançar"\n',
        pt_BR='msgid "Roll"\nmsgstr "Rolar"\n\n#, fuzzy\nmsgid "yes"\nmsgstr "talvez"\n',
    )
    assert (say("Roll"), say("yes"), say("no")) == ("Rolar", "sim", "no")


def test_markup_goes_where_the_translation_puts_it(speak):
    speak("ja", ja='msgid "such as {example}"\nmsgstr "{example}など"\n')
    assert say_around("such as {example}", example=[1]) == ["", [1], "など"]


@pytest.mark.parametrize("heading", ["", "Plural-Forms: nplurals=2; plural=(n > 1);"])
def test_a_book_changes_a_plural_and_keeps_the_others(speak, tmp_path, monkeypatch, heading):
    def said():
        speak("fr")
        changed = [say_count("{count} die", "{count} dice", n) for n in (0, 1, 2)]
        return [*changed, say_count("{count} more die", "{count} more dice", 2)]

    monkeypatch.chdir(tmp_path)
    entry = 'msgid "{count} die"\nmsgid_plural "{count} dice"\nmsgstr[0] "{count} os"\nmsgstr[1] "{count} osselets"'
    speak("fr", fr=f'msgid ""\nmsgstr "{heading}"\n\n{entry}')
    assert said() == ["0 os", "1 os", "2 osselets", "encore 2 dés"]
    run_words(Namespace(language="fr"))
    assert "msgstr[2]" not in (tmp_path / "locales/fr.po").read_text(encoding="utf-8")
    assert said() == ["0 os", "1 os", "2 osselets", "encore 2 dés"]


def test_python_and_the_page_choose_the_same_plural(speak, tmp_path):
    polish = speak("pl") | {"messages": {"{count} die": ["{count} kość", "{count} kości", "{count} kostek"]}}
    language.choose(polish)
    counts = [1, 2, 5, 12, 22, 101, 212, 222]
    wanted = ["kość", "kości", "kostek", "kostek", "kości", "kostek", "kostek", "kości"]
    script = (SOURCE / "page/language.js").read_text(encoding="utf-8")
    script = script.replace("CATALOGUE = {}", f"CATALOGUE = {json.dumps(polish)}")
    script += f'console.log({counts}.map((n) => sayCount("{{count}} die", "", n)).join());'
    (tmp_path / "plurals.js").write_text(script, encoding="utf-8")
    printed = subprocess.check_output([find_deno_bin(), "run", "plurals.js"], cwd=tmp_path, encoding="utf-8")
    said = [say_count("{count} die", "{count} dice", count) for count in counts]
    assert (
        said == printed.strip().split(",") == [f"{n} {word}" for n, word in zip(counts, wanted, strict=True)]
    )


def test_a_page_gets_only_the_messages_of_its_scripts(speak):
    script = into_script((SOURCE / "page/language.js").read_bytes(), speak("de")).decode()
    assert ('"Try again": ["Erneut' in script, "Inhalt" in script) == (True, False)


def test_wordings_are_the_languages_and_then_english(speak):
    language.choose({"messages": {"yes|y": ["oui|o|y"]}})
    assert wordings("yes|y") == ["oui", "o", "y", "yes"]


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (
            '\nmsgid "such as {example}"\nmsgstr "comme {exemple}"',
            "line 2: 'comme {exemple}' must keep {example}",
        ),
        ('msgid "such as {example}"\nmsgstr "comme {example.real}"', "must keep {example}"),
        ('msgid "Roll"\nmsgstr "Lancer {"', "must have no braces"),
        (
            'msgid "Roll"\nmsgstr ""\n\nmsgid "Roll"\nmsgstr "Jeter"',
            'line 4: msgid "Roll" is in the file twice',
        ),
        ('msgid "{count} die"\nmsgid_plural "{count} dice"\nmsgstr[0] "un dé"', "needs 2 forms"),
        ('msgid "Roll"\nLancer', "line 2: expected msgid"),
        ('msgid "Roll"\nmsgstr Lancer', "line 2"),
        ('msgid "Roll"\nmsgstr “Lancer”', "line 2"),
        ('msgid "Roll"\nmsgstr "Lancer', "line 2"),
        ('msgid "Roll"\nmsgstr "Jeté"'.encode("cp1252"), "Save it as UTF-8"),
        ('msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=exit();\\n"', "Plural-Forms"),
    ],
)
def test_a_faulty_catalogue_names_the_place_and_the_cause(speak, text, says):
    with pytest.raises(ProjectError, match=r"^locales/fr\.po") as caught:
        speak("fr", fr=text)
    assert says in str(caught.value)


def test_a_misspelt_message_is_reported(speak, caplog):
    speak("fr", fr='msgid "Content"\nmsgstr "Table"\n')
    assert "line 1: Rollbook does not say 'Content'. Did you mean 'Contents'?" in caplog.text


def test_the_words_command_lists_every_message_and_keeps_the_authors(speak, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mkdocs.yml").write_text("theme: {name: material, language: fr}")
    speak("fr", fr='# Mine\nmsgid "Roll"\nmsgstr "Jeté"\n')
    run_words(Namespace(language=None))
    text = (tmp_path / "locales/fr.po").read_text(encoding="utf-8")
    assert ("# Mine" in text, "#. Rollbook says: Sommaire" in text) == (True, True)
    speak("fr")
    assert (say("Roll"), say("Contents")) == ("Jeté", "Sommaire")
    assert f"Still in English: {len(catalogues.template())}." in run_words(Namespace(language="es"))
    assert len(catalogues.load(tmp_path / "locales/es.po")) == len(catalogues.template())
