"""What one pass over a rule that calls itself leaves for the next."""

from itertools import compress

from rollbook.exact.solving.graph import Row
from rollbook.exact.states.points import Key, Summary


class Recursion:
    """A call that is met again while it runs, or too deep, gives its odds from the pass before.

    Those are never above the truth, so each pass can only move chance from the tail to the results.
    """

    def __init__(self) -> None:
        self.calling: set[Key] = set()
        self.unfinished: dict[Key, Summary] = {}
        self.guesses: dict[Key, Summary] = {}
        self.too_deep: dict[Key, None] = {}


def rounded_down(summary: Summary, precision: float) -> Summary:
    """Each pass over a rule that calls itself twice would square the denominator. The tail takes the loss."""
    ends = summary.ends
    if ends.out_of.bit_length() < 1_000:
        return summary
    out_of = 256 << int(1 / precision).bit_length()
    weights = [weight * out_of // ends.out_of for weight in ends.weights]
    row = Row(list(compress(ends.targets, weights)), list(filter(None, weights)), out_of, ends.error)
    return summary._replace(ends=row, results=summary.results and list(compress(summary.results, weights)))
