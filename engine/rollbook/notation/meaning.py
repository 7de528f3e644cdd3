"""A tree as a rule: what is rolled, and what is done with it."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from rollbook.core import limits
from rollbook.core.dice import Dice
from rollbook.core.errors import TooBig
from rollbook.core.roll import Roll
from rollbook.core.rule import Rule, rule
from rollbook.notation.tree import DiceTerm, Node, Pool, Subtotal, Unary

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "/": Fraction,
    "max": max,
    "min": min,
}
FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    "-": operator.neg,
    "abs": abs,
    "floor": math.floor,
    "ceil": math.ceil,
    "round": lambda number: (2 * number + 1) // 2,  # Python's own takes a half to the even number.
}


@rule
def d66(dice: Dice) -> int:
    return 10 * dice.roll(1, 6).total() + dice.roll(1, 6).total()


@rule
def d666(dice: Dice) -> int:
    return 100 * dice.roll(1, 6).total() + 10 * dice.roll(1, 6).total() + dice.roll(1, 6).total()


@rule
def value(dice: Dice, tree: Node) -> Any:
    """Each part is a call of its own, so a long sum costs no more than its running totals."""
    if isinstance(tree, int):
        return tree
    if isinstance(tree, Pool):
        return _pool(dice, tree)
    if isinstance(tree, Unary):
        return FUNCTIONS[tree.operator](value(dice, tree.operand))
    result = dice._combine(OPERATORS[tree.operator], value, tree.left, tree.right)
    if abs(result) > limits.NUMBER:
        raise TooBig(f"This can come to more than {limits.NUMBER:,}. Use smaller numbers.")
    return result


def _pool(dice: Dice, pool: Pool) -> int:
    roll = _throw(dice, pool.parts[0])
    for part in pool.parts[1:]:
        roll += _throw(dice, part)
    for keep in pool.keeps:
        roll = getattr(roll, keep.way)(keep.number)
    if pool.counts_as_shown:
        return roll.total()
    if pool.success and (pool.least, pool.most, pool.failure) == (None, None, None):
        sign, number = pool.success.sign, pool.success.number - pool.bonus
        return roll.count(  # Unlike a score, this shows a reader which die came nearest.
            at_least=None if "<" in sign else number + (sign == ">"),
            at_most=None if ">" in sign else number - (sign == "<"),
        )
    return roll.total(pool.worth)


def _throw(dice: Dice, part: DiceTerm | Subtotal) -> Roll:
    if isinstance(part, Subtotal):
        return dice.roll(1, part.die)
    count = part.count if isinstance(part.count, int) else int(value(dice, part.count))
    options = {option: again.faces for option, again in part.again.items()}
    return dice.roll(count, part.die, name=part.label, **options)


def as_rule(tree: Node, name: str, summary: str = "") -> Rule[[], int]:
    def rolled(dice: Dice) -> int:
        result: int = value(dice, tree)
        return result

    rolled.__doc__ = summary
    return Rule(rolled, name)
