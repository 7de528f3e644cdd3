"""What can be told of a tree's value by arithmetic alone, with no odds."""

import math
from collections.abc import Collection
from fractions import Fraction
from itertools import product
from typing import Any

from rollbook.notation.meaning import FUNCTIONS, OPERATORS
from rollbook.notation.tree import Binary, DiceTerm, Node, Pool, Subtotal, Unary

ENDLESS = 10**100
"""Stands for the top of an exploding roll. Unlike an infinity, it can be rounded and multiplied by 0."""

_FEW = 2_000
Span = tuple[Any, Any]


def span(tree: Node) -> Span:
    """No value is below the first of these, or above the second."""
    if isinstance(tree, int):
        return tree, tree
    if isinstance(tree, Pool):
        return _pool_span(tree)
    if isinstance(tree, Unary):
        low, high = span(tree.operand)
        ends = [FUNCTIONS[tree.operator](each) for each in (low, high, max(low, min(0, high)))]
    else:
        rights = divisors(tree.right) if "/" in tree.operator else span(tree.right)
        ends = [OPERATORS[tree.operator](left, right) for left in span(tree.left) for right in rights]
    return min(ends), max(ends)


def divisors(tree: Node) -> Collection[Any]:
    """The values that bound a division by this. They include 0, unless it is known to step over it."""
    low, high = span(tree)
    return (low, high) if low > 0 or high < 0 else _values(tree) or [0]


def _values(tree: Node) -> Collection[Any]:
    """Every value that it may take, and perhaps others. None, if they are many."""
    if isinstance(tree, Unary):
        return set(map(FUNCTIONS[tree.operator], _values(tree.operand)))
    if isinstance(tree, Binary):
        lefts, rights = _values(tree.left), _values(tree.right)
        pairs = product(lefts, rights) if len(lefts) * len(rights) <= _FEW else ()
        return {
            OPERATORS[tree.operator](left, right)
            for left, right in pairs
            if right or "/" not in tree.operator
        }
    low, high = span(tree)
    return range(low, high + 1) if is_whole(tree) and high - low < _FEW else ()


def _pool_span(pool: Pool) -> Span:
    counts, faces = zip(*map(_part_spans, pool.parts), strict=True)
    fewest, most = map(sum, zip(*counts, strict=True))
    for way, number in pool.keeps:
        fewest, most = (min(n, number) if "keep" in way else max(0, n - number) for n in (fewest, most))
    worths = [pool.worth(end) for ends in faces for end in ends]
    if pool.failure or (pool.success and pool.success.sign == "="):  # A middle face may be worth the most.
        worths = [-bool(pool.failure), 1]
    ends = [count * worth for count in (fewest, most) for worth in worths]
    return min(ends), max(ends)


def _part_spans(part: DiceTerm | Subtotal) -> tuple[Span, Span]:
    """How many dice there may be, and what each may show."""
    if isinstance(part, Subtotal):
        return (1, 1), span(part.tree)
    fewest, most = span(part.count)
    faces = set(part.faces) - (part.again["reroll"].faces if "reroll" in part.again else set())
    added = part.again["compound"].faces if "compound" in part.again else [0]
    return (
        (fewest, ENDLESS if "explode" in part.again else most),
        (-ENDLESS if min(added) < 0 else min(faces), ENDLESS if max(added) > 0 else max(faces)),
    )


def is_whole(tree: Node) -> bool:
    if isinstance(tree, Unary):
        return tree.operator not in ("-", "abs") or is_whole(tree.operand)
    if isinstance(tree, Binary):
        return tree.operator != "/" and is_whole(tree.left) and is_whole(tree.right)
    return isinstance(tree, int) or all(is_whole(p.tree) for p in tree.parts if isinstance(p, Subtotal))


def is_average(number: int, tree: Node) -> bool:
    """Whether a stat block might print this number beside these dice: it is midway, rounded either way."""
    middle = Fraction(sum(span(tree)), 2)
    return math.floor(middle) <= number <= math.ceil(middle)
