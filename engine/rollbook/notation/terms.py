"""The grammar of dice of one kind: the die, then its rerolls and explosions."""

from collections.abc import Sequence
from typing import Any

from rollbook.core import limits
from rollbook.core.language import numeral, say
from rollbook.notation.meaning import d66, d666
from rollbook.notation.scanner import Scanner
from rollbook.notation.tree import Again, DiceTerm, Node, Pool, Test

DIE = r" *[dw](?![a-eg-z])"
SIGN = r"(>=|<=|==|[><=≥≤])"
AGAIN = r" *(!!?(?:p(?![hl]))?|ro|rr?)(?![a-z]{4})"

_FUDGE = (-1, 0, 1)
_OPTIONS = {"!!": "compound", "r": "reroll", "rr": "reroll", "ro": "reroll_once"}
_SPELLINGS = {"≥": ">=", "≤": "<=", "==": "="}


def dice_term(scanner: Scanner, count: Node) -> Pool:
    """Read on from just after the `d`."""
    name, die, faces = _die(scanner)
    again: dict[str, Again] = {}
    marks: dict[str, list[int]] = {}
    while found := scanner.take(AGAIN):
        mark, end = found[1].lower(), scanner.at
        option, explodes = _OPTIONS.get(mark, "explode"), mark[0] == "!"
        if any(earlier != mark and earlier[0] == mark[0] for earlier in marks):
            reason = say("dice can have only one kind of reroll, and one kind of explosion.")
            raise scanner.error(reason, found.start())
        marks.setdefault(mark, []).append(end)
        test = _when(scanner, faces, explodes)
        if not any(map(test.passes, faces)):
            refuse_as_roll20(scanner, test, faces, found.start())
            raise scanner.error(say("a {die} has no such face.", die=name), found.start())
        tests = (*again[option].tests, test) if option in again else (test,)
        again[option] = Again(tests, frozenset(f for f in faces if any(each.passes(f) for each in tests)))
        if not set(faces).difference(*(each.faces for way, each in again.items() if way != "reroll_once")):
            reason = say("this {die} is always thrown again, so it never ends. Name fewer faces.", die=name)
            raise scanner.error(reason, found.start())
    if len(marks.get("r", [])) == 1:
        scanner.lone_rerolls += marks["r"]
    _refuse_other_explosions(scanner, faces)
    penetrating = again["explode"].faces if marks.keys() & {"!p", "!!p"} else frozenset()
    return Pool((DiceTerm(count, name, die, faces, again),), penetrating=penetrating)


def comparison(scanner: Scanner, unsigned: str = "") -> Test | None:
    """Read a sign and a number. If `unsigned` is a sign, it stands for a missing one."""
    found = scanner.take(rf" *{SIGN} *(-?\d+)") or (unsigned and scanner.take(r"()(\d+)"))
    return Test(_SPELLINGS.get(found[1], found[1] or unsigned), scanner.number(found[2])) if found else None


def refuse_as_roll20(scanner: Scanner, test: Test, faces: Sequence[int], position: int) -> None:
    """A test that no face passes here may have been written for Roll20."""
    if test.sign in ("<", ">") and test.number in faces:
        offer = scanner.as_roll20()
        reason = say(
            "no face passes this, as {sign} leaves the number out. For Roll20's meaning, write {offer}.",
            sign=test.sign,
            offer=offer,
        )
        raise scanner.error(reason, position, offer)


def _die(scanner: Scanner) -> tuple[str, Any, Sequence[int]]:
    if scanner.take("f"):
        return "dF", _FUDGE, _FUDGE
    if found := scanner.take(r"[{[]( *-?\d+ *(?:, *-?\d+ *)+)[]}]"):
        faces = tuple(map(scanner.number, found[1].split(",")))
        return f"d[{','.join(map(str, faces))}]", faces, sorted(set(faces))
    plain = scanner.take(r"\[1\.\.(\d+)\]")
    found = plain or scanner.take(r" *(%|\d+)")
    if not found:
        raise scanner.error(say("the die has no number of sides. Write it as in 2d6, d% or 4dF."))
    sides = 100 if found[1] == "%" else int(found[1])
    if sides < 1:
        raise scanner.error(say("a die needs at least one side."), found.start())
    if sides > limits.SIDES:
        reason = say("a die may have at most {most} sides.", most=numeral(f"{limits.SIDES:,}"))
        raise scanner.error(reason, found.start())
    if sides in (66, 666) and not plain:
        faces = tuple(face for face in range(sides // 6, sides + 1) if set(str(face)) <= set("123456"))
        return f"d{sides}", d66 if sides == 66 else d666, faces
    return f"d[1..{sides}]" if plain else f"d{sides}", sides, range(1, sides + 1)


def _when(scanner: Scanner, faces: Sequence[int], explodes: bool) -> Test:
    if explodes and (gap := scanner.peek(rf" +(?={SIGN})")):
        one, other = (scanner.rewritten(*gap.span(), text) for text in ("", str(faces[-1])))
        reason = say(
            "this has two readings. Write {one} to explode on those faces, or {other} to count them.",
            one=one,
            other=other,
        )
        raise scanner.error(reason, None, one, other)
    return comparison(scanner, "=") or Test("=", faces[-1 if explodes else 0])


def _refuse_other_explosions(scanner: Scanner, faces: Sequence[int]) -> None:
    if (found := scanner.peek(r"x *(\d+)")) and int(found[1]) in faces:
        explosion = "!" if int(found[1]) == faces[-1] else f"!{found[1]}"
        one, other = (scanner.rewritten(*found.span(), text) for text in (explosion, f"*{found[1]}"))
        reason = say(
            "x has two readings. Write {one} to explode, or {other} to multiply.", one=one, other=other
        )
        raise scanner.error(reason, None, one, other)
    if scanner.peek(r" *(i?e|xo|!?o)(?![a-z])"):
        raise scanner.error(say("tools differ on how this explodes. Here, ! explodes again and again."))
