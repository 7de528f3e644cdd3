import random
import re

import pytest


def fence(name, body):
    return f"```{name}\n{body}\n```\n"


def cells(html):
    return re.findall(r"<td[^>]* data-v=[^>]*>([^<]*)</td>", html)


GRID = "rule: swing\nrows: {pool: 1..2}\ncolumns: {bonus: [0, 1]}\nchance: damage >= 6"
GRID_CELLS = ["16.7%", "33.3%", "30.6%", "55.6%"]  # 1/6, 2/6, 11/36, 20/36


def test_a_grid_holds_the_chance_for_each_row_and_column(convert):
    html, errors = convert(fence("odds", GRID))
    assert (cells(html), errors) == (GRID_CELLS, "")
    assert "<p><section" not in html


@pytest.mark.parametrize(
    ("body", "ordered"), [("rule: swing\nof: damage", True), ("rule: duel\nof: winner", False)]
)
def test_only_results_with_an_order_can_be_read_as_at_least(convert, body, ordered):
    html, errors = convert(fence("odds", body))
    assert ("At least" in html, errors) == (ordered, "")


@pytest.mark.parametrize(
    "text",
    [
        fence("odds", GRID).replace("\n", "\r\n"),
        fence("Odds ", GRID.upper()),
        fence("odds", "\n" + GRID.replace("\n", "  \n\n")),
        fence("odds", GRID.replace(": ", ":")),
        fence("odds", GRID.replace(" ", "\u00a0")),
        fence("odds", GRID.replace("1..2", "1–2").replace(">=", "≥")),
        fence("odds", GRID.replace("{pool: 1..2}", "\n\tpool: 1, 2  # a comment")),
        fence("odds", GRID).replace("```", "~~~~"),
        fence("{ .odds }", GRID),
    ],
)
def test_a_fence_as_people_type_it_gives_the_same_table(convert, text):
    html, errors = convert(text)
    assert (cells(html), errors) == (GRID_CELLS, "")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("rule: swing\nrows: {pool: 1..2}\nmean: damage", ["3.5", "4.5"]),  # 161/36 is 4.47
        ("rule: swing\nmean: damage\ngiven: size == big", ["5"]),
        ("rule: swing\nrows: {pool: [2]}\nmedian: damage", ["5"]),
        ("rule: swing\nchance: size >= big", ["50.0%"]),
        ("rule: swing\nchance: size == huge", ["0%"]),
        ("rule: swing\nchance: size < huge", ["100%"]),
        ("rule: swing\nrows: {sharp: all}\nchance: damage != 7", ["100%", "83.3%"]),
        ("rows: {rule: [d4, 2d4]}\nchance: result <= 2", ["50.0%", "6.3%"]),
        ("rule: swing\nrows: [{label: Weak, bonus: -1}]\nchance: damage > 4", ["16.7%"]),
        ("rule: 9d6\nchance: result == 9", ["&lt;0.1%"]),
        ("rule: 9d6\nchance: result > 9", ["&gt;99.9%"]),
        ("rule: d6!\nchance: result >= 900", ["&lt;0.1%"]),
        ("rule: words\nchance: result == <miss>", ["50.0%"]),
        ("rule: maybe\nchance: result >= 6", ["9.2%"]),
        ("rule: maybe\nmedian: result\ngiven: result >= 1", ["3"]),
        ("rule: tenths\nchance: result <= 0.3", ["75.0%"]),
        ("rule: tenths\nmean: result", ["0.25"]),
    ],
)
def test_each_measure(convert, body, expected):
    html, errors = convert(fence("odds", body))
    assert (cells(html), errors) == (expected, "")


def test_a_distribution_gives_exactly_at_least_and_at_most(convert):
    html, _ = convert(fence("odds", "rule: 2d2"))
    assert cells(html) == [
        "25.00%",
        "100%",
        "25.00%",
        "50.00%",
        "75.00%",
        "75.00%",
        "25.00%",
        "25.00%",
        "100%",
    ]
    assert re.findall(r"<dd>(.*?)</dd>", html) == ["3", "3", "±0.71"]
    assert "2d2 is read as" in html


def test_a_long_distribution_reads_100_percent_only_at_its_ends(convert):
    html, _ = convert(fence("odds", "rule: 60d6"))
    assert (cells(html).count("100%"), cells(html).count("0%")) == (2, 0)


def test_words_among_numbers_have_no_at_least_and_no_median(convert):
    html, _ = convert(fence("odds", "rule: maybe\ntitle: Room #3: odds"))
    assert cells(html) == ["9.17%"] * 6 + ["45.00%"]
    assert "Median" not in html
    assert "Room #3: odds" in html


def test_a_chart_of_numbers_lists_its_words_apart(convert):
    html, _ = convert(fence("odds", "rule: maybe\nwith: {sides: 20}"))
    assert html.count("--exactly") == 20
    assert "<dt>miss</dt><dd>45.00%</dd>" in html


def test_a_charts_own_inputs_outweigh_the_sliders(convert):
    chart = "{rule: swing, with: {pool: 2}, chance: damage == 6}"
    assert cells(convert(fence("comparison", f"sliders: {{pool: 1..3}}\ncharts: [{chart}]"))[0]) == ["30.6%"]


def test_a_spreadsheet_gets_a_1_only_for_a_certainty(convert):
    html, _ = convert(fence("odds", "rule: 40d6\nchance: result > 40"))
    assert 'data-v="0.999999999999"' in html


def test_on_paper_a_roller_says_in_a_sentence_what_its_odds_assume(convert):
    html, _ = convert("```roller\nrule: swing\nwith: {pool: 3, sharp: yes}\n```")
    assert ">These odds assume pool 3 and sharp.<" in html


def test_a_roller_can_do_without_odds(convert):
    html, errors = convert(fence("roller", "rule: 1000d10000\nof: []"))
    assert (cells(html), errors) == ([], "")


def test_an_open_ended_distribution_reports_its_tail(convert):
    html, _ = convert(fence("odds", "rule: d6!"))
    assert "was not followed" in html
    assert "100%" not in cells(html)


@pytest.mark.parametrize(
    ("name", "body", "line", "says"),
    [
        ("odds", "title: x\nrule: swng", 5, "Did you mean 'swing'?"),
        ("odds", "rule: swing\ncolums: {pool: 1}", 5, "Did you mean 'columns'?"),
        ("odds", "rule: swing\nwith:\n  bonus: 1\n  pol: 2", 7, "Did you mean 'pool'?"),
        ("odds", "rule: swing\nrows:\n  pol: 1..2\nmean: damage", 6, "Did you mean 'pool'?"),
        ("odds", "rule: swing\n\nmean: damge", 6, "Did you mean 'damage'?"),
        ("odds", "rule: swing\nof: sise", 5, "Did you mean 'size'?"),
        ("odds", "rule: swing\nchance: size >= bigg", 5, "Did you mean 'big'?"),
        ("odds", "rule: words\nchance: result == hit and run", 5, "Did you mean 'hit & run'?"),
        ("odds", "rule: words\nchance: result >= <miss>", 5, "no order"),
        ("odds", "rule: words\nchance: result >= 3", 5, "no result '3'"),
        ("odds", "rule: swing\nchance: damage >= lots", 5, "no damage 'lots'"),
        ("odds", "rule: swing\nchance: __import__('os').getcwd()", 5, "FIELD OP VALUE"),
        ("odds", "rule: swing\nmean: size", 5, "needs numbers"),
        ("odds", "rule: swing\nrows: {pool: 0..2}\nmean: damage", 5, "pool must be at least 1, not 0"),
        ("odds", "rule: swing\nrows: {bonus: 1..999999999}\nmean: damage", 5, "at most 10,000 cells"),
        ("odds", "rule: swing\nmean: damage\nchance: damage > 1", 5, "not both"),
        ("odds", "rule: maybe\nmedian: result", 5, "needs results that have an order"),
        ("odds", "rule: swing\nwith: {pool: 2}\nrows: {pool: 1..2}\nmean: damage", 5, "would not be used"),
        ("odds", "rule: forgotten", 4, "Put @rule above it"),
        ("odd", "rule: swing", 3, "Did you mean 'odds'?"),
        ("odds", "rule: swing\nrule: words", 5, "given twice"),
        ("odds", "rule: swing\nwith: {pool: 2", 5, "not YAML"),
        ("odds", "rule: &a swing\ntitle: *a", 5, "aliases"),
        ("odds", "", 3, "'rule' is missing"),
        ("odds", "rule: 999999d999999", 4, "at most"),
        ("roller", "rule: swing\nshow: [pol]", 5, "Did you mean 'pool'?"),
        ("roller", "rule: swing\nrows: {pool: 1}", 5, "no key 'rows'"),
        ("sheet", "sheet: treck", 4, "Did you mean 'trek'?"),
        ("worked-example", "rule: swing\ndice: 7", 5, "shows 1 to 6, not '7'"),
        ("worked-example", "rule: swing\nwith: {pool: 3}\ndice: 2", 6, "needs 2 more d6"),
        ("comparison", "sliders: {pool: 1..3}\ncharts:\n  - rule: swing\n    mean: damge", 7, "'damage'?"),
        ("random-table", "d6 | What\n1-2 | a\n4-6 | b", 5, "no row covers 3"),
        ("random-table", "d6 | What\n1-3 | a\n3-6 | b", 6, "overlap: both cover 3"),
        ("random-table", "d6 | What\n1-6 | a\n7 | b", 6, "never rolls 7"),
        ("random-table", "My table\nd6 | What\n1-6 | a", 4, "not 'My table'"),
        ("odds", "rule: d6!\ngiven: result > 80\nmean: result", 6, "too rare"),
        ("random-table", "Exported today\nd6,What\n1-2,a\n3-6,b", 4, "not 'Exported today'"),
        ("random-table", "Roll | What\none | a\ntwo | b", 5, "not a result or a range"),
        ("random-table", "d6 | What\none | a", 5, "not a result or a range"),
    ],
)
def test_a_wrong_fence_names_the_page_the_line_and_the_cause(convert, name, body, line, says):
    _, errors = convert("# Combat\n\n" + fence(name, body))
    assert errors.startswith(f"combat.md, line {line}: ")
    assert says in errors


def test_an_unclosed_fence_is_an_error(convert):
    assert (
        convert("Text\n\n```odds\nrule: swing\n")[1] == "combat.md, line 3: This odds fence is never closed."
    )


def test_an_exception_in_a_rule_shows_its_line_its_inputs_and_its_dice(convert):
    _, errors = convert(fence("odds", "rule: share\nwith: {loot: 9}"))
    assert re.search(r"rules/game.py, line \d+: ZeroDivisionError", errors)
    assert "return loot // (dice.roll(1, 3).total() - 2)" in errors
    assert "loot=9" in errors
    assert re.search(r"Dice: .*d3.* 2", errors)


def test_results_and_titles_stay_text(convert):
    html, _ = convert(fence("odds", 'rule: words\ntitle: "<script> *x* [[roll d6]]"'))
    assert "&lt;miss&gt;" in html
    assert "hit &amp; run" in html
    assert "&lt;script&gt; *x* [[roll d6]]" in html
    assert "<miss>" not in html


def test_a_fence_that_is_only_shown_is_left_alone(convert):
    html, errors = convert("````markdown\n```odds\nrule: nothing\n```\n````\n\n`[[chance nothing: x]]`")
    assert not errors
    assert "rule: nothing" in re.sub("<[^>]*>", "", html)


@pytest.mark.parametrize(
    ("opening", "prefix", "tag"), [("!!! note", "    ", "div"), ("> Hear:", "> ", "blockquote")]
)
def test_a_fence_stays_inside_its_block(convert, opening, prefix, tag):
    inside = "".join(prefix + line for line in fence("odds", GRID).splitlines(keepends=True))
    html, _ = convert(f"{opening}\n{inside}\nAfter", "admonition")
    assert cells(html) == GRID_CELLS
    assert html.endswith(f"</{tag}>\n<p>After</p>")


@pytest.mark.parametrize(
    ("mark", "text"),
    [
        ("chance swing pool=2: damage >= 6", "30.6%"),
        ("Chance swing, pool = 2,\nbonus=1 : damage >= 6", "55.6%"),
        ("mean swing: damage when size == big", "5"),
        ("mean 3d6 - 3", "7.5"),
        ("mean 2*1d6*1", "7"),
        ("value game.TARGET", "4"),
        ("value starcluster.PISTOL", "15"),
    ],
)
def test_a_number_in_a_sentence_is_live(convert, mark, text):
    html, errors = convert(f"It is [[{mark}]] here.")
    assert (re.sub("<[^>]*>", "", html), errors) == (f"It is {text} here.", "")


@pytest.mark.parametrize(
    ("mark", "says"),
    [
        ("value game.TARGT", "Did you mean 'TARGET'?"),
        ("chanse swing pool=2: damage >= 6", "Did you mean 'chance'?"),
        ("role 2d6", "Did you mean 'roll'?"),
        ("chance swing", "after a colon"),
        ("roll 5d10x10", "5d10*10"),
    ],
)
def test_a_wrong_mark_names_its_line(convert, mark, says):
    _, errors = convert(f"One\ntwo [[{mark}]]")
    assert errors.startswith("combat.md, line 2: ")
    assert says in errors


def test_a_fence_that_is_commented_out_is_not_run(convert):
    html, errors = convert("<!--\n" + fence("odds", "rule: gone") + "-->\n\n" + fence("odds", GRID))
    assert (cells(html), errors) == (GRID_CELLS, "")


def test_other_double_brackets_are_not_ours(convert):
    assert convert("[[change log]] and [[Home]]") == ("<p>[[change log]] and [[Home]]</p>", "")


def test_the_engine_writes_a_worked_examples_outcome(convert):
    html, _ = convert(fence("worked-example", "rule: swing\nwith: {pool: 2, bonus: 3}\ndice: 2, 5"))
    assert re.search(r"(?i)size\W*big\W*damage\W*8", re.sub("<[^>]*>", "", html))
    assert re.findall(r'data-face="(\d)" data-state="([^"]*)"', html) == [
        ("2", "not counted"),
        ("5", "counted"),
    ]


CLAIM = "says: Rare\nrule: swing\nchance: damage == 6\n"


@pytest.mark.parametrize(
    "test",
    [
        "under: 20%",
        "equals: 1/6",
        "equals: 16.67%",
        "over: 0.1\nat_most: 17%",
        "under: {with: {pool: 2}}",
        "over: 50%\nholds: no",
    ],
)
def test_a_claim_that_is_as_marked_builds(convert, test):
    html, errors = convert(fence("claim", CLAIM + test))
    assert not errors
    assert ("Fails" if "holds" in test else "Holds") in html


@pytest.mark.parametrize(
    ("test", "figures"),
    [
        ("under: 10%", ("16.67%", "10%")),
        ("over: {with: {pool: 2}}", ("16.67%", "30.56%")),
        ("rows: {pool: 1..3}\nunder: 40%", ("42.13%", "40%", "pool 3")),
        ("under: 20%\nholds: no", ("16.67%", "20%")),
        ("rows: {pool: 1..2}\nat_least: {with: {pool: 3}}", ("16.67%", "42.13%")),
        ("equals: 16.66%", ("16.67%", "16.66%")),
        ("under: 20", ("20%",)),
    ],
)
def test_a_claim_that_is_not_fails_with_both_figures(convert, test, figures):
    _, errors = convert(fence("claim", CLAIM + test))
    assert all(figure in errors for figure in figures)


@pytest.mark.parametrize(
    "body",
    [
        "| d100 | What |\n|---|:-:|\n| 01-10 | a, b |\n| 11–00 | c |",
        "D% | What\n\n10 or less | a, b\n11+ | c",
        'd100,What\n1-10,"a, b"\n,\n11-100,c',
        "What | Roll (d100)\na, b | 1-10\nc | 11-100",
        "d100;What;\n1..10;a, b;\n11 to 100;c;",
        "d100\tWhat\n1-5, 6-10\ta, b\n>=11\tc",
    ],
)
def test_a_random_table_as_people_type_it(convert, body):
    html, errors = convert(fence("random-table", body))
    assert (re.findall(r">([\d.]+%)</small>", html), errors) == (["10.0%", "90.0%"], "")
    assert ">a, b<" in html


@pytest.mark.parametrize("show", ["rule", "file"])
def test_source_is_shown_from_the_real_file(convert, show):
    html, _ = convert(fence("rule-source", f"rule: share\nshow: {show}"))
    assert ("TARGET" in html) == (show == "file")
    assert "return loot // (dice.roll(1, 3).total() - 2)" in re.sub("<[^>]*>", "", html)


def test_two_rollers_of_one_rule_have_their_own_ids(convert):
    html, _ = convert(fence("roller", "rule: swing") * 2)
    assert re.findall(r' id="([^"]*)"', html) == ["roller-swing", "roller-swing--2"]


SAMPLES = [
    ("odds", GRID),
    ("odds", "rule: swing\nrows: [{label: A, pool: 2}]\nof: size\ngiven: damage > 1\nswitch: pool"),
    ("roller", "rule: swing\nwith: {pool: 2}\nshow: [pool]\nof: [size]\nchance: size == big"),
    ("claim", CLAIM + "under: {with: {pool: 2}}\nholds: yes"),
    (
        "comparison",
        "sliders: {pool: 1..3}\nwith: {pool: 2}\ncharts: [{rule: swing, mean: damage, chart: lines}]",
    ),
    ("random-table", "title: T\nd6 | A | B\n1-2 | a\n3+ | b | c"),
    ("worked-example", "rule: swing\ndice: [3]"),
    ("dice-calculator", "dice: [d4, 2d4]"),
    ("sheet", "sheet: trek\nwith: {spend_after: yes}"),
    ("switcher", "slot: generation\ndefault: rolled"),
]
PIECES = [
    *"{}[]:,|-*&!#'\"\n .0?%\\\t",
    "..",
    "all",
    "rule",
    "label",
    "[]",
    "{}",
    "{a: b}",
    "[[1]]",
    "99",
    "é",
    "\x00",
]


def test_a_mangled_fence_gives_only_our_own_errors(convert, fuzz_rounds):
    chance = random.Random(0)
    for _ in range(fuzz_rounds):
        name, body = chance.choice(SAMPLES)
        tokens = re.findall(r"\w+|\W", body)
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(tokens))
            tokens[at : at + chance.choice([0, 1, 1, 3, 8])] = [chance.choice(PIECES + tokens)]
        text = (
            fence(name, "".join(tokens))
            + f"\n[[{chance.choice(['roll', 'mean', 'value'])} {''.join(tokens[3:9])}]]"
        )
        _, errors = convert(text)
        assert not re.search(r"[a-z]Error\b|StopIteration|crashed", errors), text
