"""Results that are only a pass or a fail, and colours that pass no judgement."""

import re


def test_two_grades_get_no_median_and_no_at_least(convert):
    grades, _ = convert("```roller\nrule: swing\nof: size\n```")
    numbers, _ = convert("```roller\nrule: swing\nof: damage\n```")
    for words in ("Median", "At least"):
        assert (words in grades, words in numbers) == (False, True)


def test_results_in_one_bar_are_shades_of_one_colour(convert):
    html, errors = convert("```odds\nrule: swing\nrows: {pool: 1..2}\nof: size\n```")
    assert not errors
    assert re.findall(r"--shade:([\d.]+)", html) == ["0.00", "1.00"] * 3  # The legend, and two rows.
