"""The grammar of how dice are read together: keeps and drops, a floor and a ceiling, then a count."""

from collections.abc import Sequence
from dataclasses import replace

from rollbook.core.language import say
from rollbook.notation.scanner import Scanner
from rollbook.notation.terms import AGAIN, SIGN, comparison, refuse_as_roll20
from rollbook.notation.tree import Binary, DiceTerm, Keep, Node, Pool, Subtotal, Test

_NO_WORD = r"(?![a-z]{4})"
_KEEPS = {
    rf" *(?:kh|k(?!l)){_NO_WORD}(\d*)": "keep_highest",
    rf" *kl{_NO_WORD}(\d*)": "keep_lowest",
    rf" *[dp]h{_NO_WORD}(\d*)": "drop_highest",
    rf" *[dp]l{_NO_WORD}(\d*)": "drop_lowest",
    r" *- *(\d*)h(?![a-z\d])": "drop_highest",
    r" *- *(\d*)l(?![a-z\d])": "drop_lowest",
}
_IN_WORDS = r",? +(keep|drop) +(?:the +)?(highest|lowest)\b(?: +(\d+)\b)?"
KEEP = r" *(?:k|[dp][hl]|keep |drop )"
COUNT = rf" *(?:{SIGN}|t\d)"


def read_together(scanner: Scanner, pool: Pool) -> Pool:
    """Read what follows some dice or a group."""
    start, plain = scanner.at, pool
    while True:
        if found := scanner.take(r" *m(in?|ax?) *(-?\d+)"):
            pool = _bounded(scanner, pool, found[1][0].lower() == "i", scanner.number(found[2]))
        elif keep := _keep(scanner, pool):
            pool = replace(pool, keeps=(*pool.keeps, keep))
        elif not scanner.take(r" *s[ad]?(?![a-z\d])"):  # Sorting changes no result.
            break
    if scanner.peek(AGAIN):
        raise scanner.error(
            say("a reroll or an explosion can only be of all the dice, before any are kept or changed.")
        )
    pool = _counted(scanner, pool)
    if pool.penetrating and pool is not plain:
        raise scanner.error(say("penetrating dice can only be added up."), start)
    return pool


def total_advice(test: Test) -> str:
    if "<" in test.sign:
        return say("For the chance of a total, leave the comparison out and read the odds of “at most”.")
    if ">" in test.sign:
        return say("For the chance of a total, leave the comparison out and read the odds of “at least”.")
    return say("For the chance of a total, leave the comparison out and read the odds of “exactly”.")


def loose_dice(tree: Node) -> tuple[DiceTerm | Subtotal, ...]:
    """The dice of a sum of nothing but dice, such as 4d6+3d8. Anything else has none."""
    if isinstance(tree, Binary) and tree.operator == "+":
        left, right = loose_dice(tree.left), loose_dice(tree.right)
        return left + right if left and right else ()
    return tree.parts if isinstance(tree, Pool) and tree.counts_as_shown and not tree.keeps else ()


def _bounded(scanner: Scanner, pool: Pool, is_floor: bool, number: int) -> Pool:
    least, most = (number, pool.most) if is_floor else (pool.least, number)
    is_second = (pool.least if is_floor else pool.most) is not None
    if is_second or (least is not None and most is not None and least > most):
        raise scanner.error(say("give one floor, and one ceiling above it, as in 4d6min2max5."))
    return replace(pool, least=least, most=most)


def _keep(scanner: Scanner, pool: Pool) -> Keep | None:
    if found := scanner.take(_IN_WORDS):
        return Keep(f"{found[1]}_{found[2]}".lower(), scanner.number(found[3] or "1"))
    for pattern, way in _KEEPS.items():
        if found := scanner.take(pattern):
            return Keep(way, scanner.number(found[1] or "1"))
    return _bare_drop(scanner, pool)


def _bare_drop(scanner: Scanner, pool: Pool) -> Keep | None:
    """A second `d` drops the lowest, unless it may be another die."""
    found = scanner.take(r"( *)d(\d+)")
    if not found:
        return None
    number, counts = scanner.number(found[2]), [getattr(part, "count", 1) for part in pool.parts]
    adding = scanner.rewritten(*found.span(1), "+")
    if all(isinstance(count, int) for count in counts) and number >= sum(counts):
        reason = say("this would drop every die. To add a die, write {offer}.", offer=adding)
        raise scanner.error(reason, found.start(), adding)
    if found[1] and number > 1:
        dropping = scanner.rewritten(found.start(), found.start(2), "dl")
        reason = say(
            "this has two readings. Write {one} to drop the lowest dice, or {other} to add a die.",
            one=dropping,
            other=adding,
        )
        raise scanner.error(reason, found.start(), dropping, adding)
    return Keep("drop_lowest", number)


def _counted(scanner: Scanner, pool: Pool) -> Pool:
    if found := scanner.peek(rf" *cs(?={SIGN})"):
        offer = scanner.rewritten(*found.span(), "")
        reason = say(
            "cs counts successes in one dialect and marks criticals in another. To count, write {offer}.",
            offer=offer,
        )
        raise scanner.error(reason, None, offer)
    start = scanner.at
    has_target = scanner.take(r" *t(?=\d)")  # Then a bare number after t or f takes in all beyond it.
    success = comparison(scanner, ">=" if has_target else "")
    if not success:
        if scanner.peek(rf" *f(?:{SIGN}|\d)"):
            raise scanner.error(say("failures are taken from successes, so count those first: 5d10>=8f1."))
        return pool
    faces, middle = _faces(pool), scanner.at
    failure = comparison(scanner, "<=" if has_target else "=") if scanner.take(rf" *f(?={SIGN}|\d)") else None
    if faces and len(passes := set(map(success.passes, faces))) == 1 and not (failure and True in passes):
        if True in passes:
            reason = say("a comparison counts dice one by one, and every die passes this one.")
        else:
            refuse_as_roll20(scanner, success, faces, start)
            reason = say("a comparison counts dice one by one, and no die passes this one.")
        raise scanner.error(f"{reason} {total_advice(success)}", start)
    if faces and failure and not any(map(failure.passes, faces)):
        refuse_as_roll20(scanner, failure, faces, middle)
        raise scanner.error(say("no die can fail in this way."), middle)
    return replace(pool, success=success, failure=failure)


def _faces(pool: Pool) -> Sequence[int]:
    """What one die may be worth. Nothing, if that is open-ended or is a total."""
    terms = [part for part in pool.parts if isinstance(part, DiceTerm) and "compound" not in part.again]
    is_known = len(terms) == len(pool.parts)
    return [pool.worth(face) for part in terms for face in part.faces] if is_known else []
