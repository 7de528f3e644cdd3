"""A tree in words. Dialects disagree, so each result says how its notation was read."""

from rollbook.core.language import later, listed, numeral, say, say_count
from rollbook.notation.tree import DiceTerm, Keep, Node, Parsed, Pool, Subtotal, Test, Unary

_TESTS = {
    ">=": later("{number} or more"),
    "<=": later("{number} or less"),
    ">": later("more than {number}"),
    "<": later("less than {number}"),
}
_AGAIN = {
    "reroll": later("reroll any that show {faces} until they do not"),
    "reroll_once": later("reroll once any that show {faces}"),
    "explode": later("add another die for each that shows {faces}"),
    "compound": later("roll again and add to the same die whenever one shows {faces}"),
}
_STEPS = {
    "+": later("{steps}, then add {value}"),
    "-": later("{steps}, then subtract {value}"),
    "*": later("{steps}, then multiply by {value}"),
    "/": later("{steps}, then divide by {value}"),
    "//": later("{steps}, then divide by {value}, rounding down"),
    "max": later("{steps}, then take the higher of that and {value}"),
    "min": later("{steps}, then take the lower of that and {value}"),
}
_FUNCTIONS = {
    "-": later("{steps}, then change the sign"),
    "abs": later("{steps}, then drop any minus sign"),
    "floor": later("{steps}, then round down"),
    "ceil": later("{steps}, then round up"),
    "round": later("{steps}, then round to the nearest, with a half going up"),
}


def in_words(parsed: Parsed) -> str:
    steps = _steps(parsed.tree)
    sentences = [steps[0].upper() + steps[1:]]
    if labels := [say("“{label}”", label=label) for label in parsed.labels]:
        sentences.append(
            say_count(
                "{labels} is only a label", "{labels} are only labels", len(labels), labels=listed(labels)
            )
        )
    sentences += [
        say("For {tool}'s meaning, write {spelling}", tool=tool, spelling=spelling)
        for tool, spelling in parsed.dialects.items()
    ]
    return ". ".join(sentences)


def _steps(tree: Node) -> str:
    if isinstance(tree, int):
        return say("take {value}", value=_noun(tree))
    if isinstance(tree, Pool):
        return listed(_throwing(tree) + _after_the_throw(tree))
    if isinstance(tree, Unary):
        return say(_FUNCTIONS[tree.operator], steps=_steps(tree.operand))
    return say(_STEPS[tree.operator], steps=_steps(tree.left), value=_noun(tree.right))


def _noun(tree: Node) -> str:
    if isinstance(tree, int):
        return str(tree).replace("-", "−")
    if isinstance(tree, Pool) and not _after_the_throw(tree) and isinstance(tree.parts[0], DiceTerm):
        return _part(tree.parts[0])
    return f"({_steps(tree)})"


def _part(part: DiceTerm | Subtotal) -> str:
    if isinstance(part, Subtotal):
        is_sum = isinstance(part.tree, Pool) and not _noun(part.tree).startswith("(")
        return say("the total of {dice}", dice=_noun(part.tree)) if is_sum else _noun(part.tree)
    if isinstance(part.count, int) and not part.again:
        return _dice(part.name, part.count)
    return f"({listed(_term(part))})"


def _throwing(pool: Pool) -> list[str]:
    first, *others = pool.parts
    if isinstance(first, DiceTerm) and not others:
        return _term(first)
    parts = listed(map(_part, pool.parts))
    if all(isinstance(part, DiceTerm) for part in pool.parts):
        return [say("roll {dice} together", dice=parts)]
    return [say("set {values} side by side", values=parts)]


def _term(part: DiceTerm) -> list[str]:
    if isinstance(part.count, int):
        first = say("roll {dice}", dice=_dice(part.name, part.count))
    else:
        first = say("{steps}, then roll that many {die}", steps=_steps(part.count), die=_die(part.name, 2))
    again = [(words, part.again[way].tests) for way, words in _AGAIN.items() if way in part.again]
    return [first, *(say(words, faces=_faces(*tests)) for words, tests in again)]


def _after_the_throw(pool: Pool) -> list[str]:
    keeps = list(map(_keep, pool.keeps))
    clauses = [
        pool.penetrating and say("take 1 from each added die"),
        *keeps[:1],
        *(say("{keep} of those left", keep=keep) for keep in keeps[1:]),
        pool.bonus and say("add {number} to each", number=_noun(pool.bonus)),
        pool.least is not None and say("raise any below {number} to {number}", number=_noun(pool.least)),
        pool.most is not None and say("lower any above {number} to {number}", number=_noun(pool.most)),
        pool.success and say("count those that show {faces}", faces=_faces(pool.success)),
        pool.failure and say("take 1 away for each that shows {faces}", faces=_faces(pool.failure)),
    ]
    return [clause for clause in clauses if isinstance(clause, str)]


def _keep(keep: Keep) -> str:
    count, number = keep.number or 2, _count(keep.number) if keep.number else "0"
    return {
        "keep_highest": say_count("keep the highest", "keep the highest {number}", count, number=number),
        "keep_lowest": say_count("keep the lowest", "keep the lowest {number}", count, number=number),
        "drop_highest": say_count("drop the highest", "drop the highest {number}", count, number=number),
        "drop_lowest": say_count("drop the lowest", "drop the lowest {number}", count, number=number),
    }[keep.way]


def _dice(name: str, count: int) -> str:
    return say("{number} {die}", number=_count(count), die=_die(name, count))


def _die(name: str, count: int) -> str:
    if name == "dF":
        return say_count("Fate die (−1, 0 or +1)", "Fate dice (−1, 0 or +1)", count)
    if name == "d666":
        return say("d666 (three d6 read as hundreds, tens and units)")
    return say("d66 (two d6 read as tens and units)") if name == "d66" else name


def _count(number: int) -> str:
    small = say("no|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve").split("|")
    return small[number] if number < len(small) else numeral(f"{number:,}")


def _faces(*tests: Test) -> str:
    *others, last = (
        say(_TESTS[sign], number=_noun(number)) if sign in _TESTS else _noun(number) for sign, number in tests
    )
    return say("{others} or {last}", others=", ".join(others), last=last) if others else last
