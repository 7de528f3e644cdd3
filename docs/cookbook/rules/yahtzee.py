from typing import Annotated

from rollbook import Between, Dice, rule


@rule
def _held(dice: Dice, throws: int) -> tuple[int, ...]:
    held = _held(dice, throws - 1) if throws > 1 else ()
    hand = (dice.roll(5 - len(held), 6) + held).faces()
    face = max(hand, key=hand.count)
    return (face,) * hand.count(face)


@rule
def yahtzee(dice: Dice, rolls: Annotated[int, Between(1, 10)] = 3) -> int:
    """Throw five d6, hold the commonest face and throw the rest; gives the
    largest group at the end."""
    return len(_held(dice, rolls))
