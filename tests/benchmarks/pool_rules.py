"""Pools that are opposed, cancelled, matched or gone through by hand: the kind that suits icepool best."""

from collections import Counter

from rollbook import STANDARD_DECK, rule


@rule
def cancelled(dice, size: int):
    return (dice.roll(size, 6) - dice.roll(size, 6)).total()


@rule
def mixed_cancelled(dice, size: int):
    ours = dice.roll(size, 4) + dice.roll(size, 6) + dice.roll(size, 8)
    return (ours - (dice.roll(size, 6) + dice.roll(size, 10))).count()


@rule
def cancelled_by_hand(dice, size: int):
    ours = list(dice.roll(size, 6).faces())
    for face in dice.roll(size, 6).faces():
        if face in ours:
            ours.remove(face)
    return len(ours)


@rule
def opposed(dice, size: int):
    ours = sum(face >= 8 for face in dice.roll(size, 10).faces())
    theirs = sum(face >= 8 for face in dice.roll(size, 10).faces())
    return ours > theirs


@rule
def tens_twice(dice, size: int):
    hits = 0
    for face in dice.roll(size, 10).faces():
        if face == 10:
            hits += 2
        elif face >= 7:
            hits += 1
        elif face == 1:
            hits -= 1
    return hits


@rule
def botch(dice, size: int):
    faces = dice.roll(size, 10).faces()
    hits = len([face for face in faces if face >= 8])
    return -1 if not hits and faces.count(1) else hits


@rule
def straight(dice, size: int):
    faces, best, run = set(dice.roll(size, 6).faces()), 0, 0
    for face in range(1, 7):
        run = run + 1 if face in faces else 0
        best = max(best, run)
    return best


@rule
def of_a_kind(dice, size: int):
    hand = dice.shuffle(STANDARD_DECK).draw(size).faces()
    return max(Counter(card.rank for card in hand).values())


@rule
def unmatched_again(dice, size: int):
    faces = dice.roll(size, 6).faces()
    kept = [face for face in faces if faces.count(face) > 1]
    again = dice.roll(size - len(kept), 6).faces()
    return len(kept) + len([face for face in again if again.count(face) > 1])


@rule
def commonest_held(dice, size: int):
    held = ()
    for _ in range(3):
        hand = (dice.roll(size - len(held), 6) + held).faces()
        face = max(hand, key=hand.count)
        held = (face,) * hand.count(face)
    return len(held)


@rule
def ones_replaced(dice, size: int):
    rolls = [dice.roll(1, 6).total() for _ in range(size)]
    for at in range(len(rolls)):
        if rolls[at] == 1:
            rolls[at] = dice.roll(1, 6).total()
    return sum(rolls)


SIZES = {
    **dict.fromkeys([opposed, tens_twice, botch, unmatched_again], range(1, 21)),
    **dict.fromkeys([cancelled, straight, of_a_kind], range(1, 13)),
    **dict.fromkeys([mixed_cancelled, cancelled_by_hand, ones_replaced], range(1, 7)),
    commonest_held: range(5, 10),
}
