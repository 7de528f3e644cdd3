"""A tree in words. Dialects disagree, so each result says how its notation was read."""

from rollbook.notation.tree import Node, Pool, Test, Unary

_NUMBERS = "no one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_DICE = {"dF": "Fate dice (−1, 0 or +1)", "d66": "d66 (two d6 read as tens and units)"}
_TESTS = {"=": "{}", ">=": "{} or more", "<=": "{} or less", ">": "more than {}", "<": "less than {}"}
_AGAIN = {
    "reroll": "reroll any that show {} until they do not",
    "reroll_once": "reroll once any that show {}",
    "explode": "add another die for each that shows {}",
    "compound": "roll again and add to the same die whenever one shows {}",
}
_STEPS = {
    "+": "add {}",
    "-": "subtract {}",
    "*": "multiply by {}",
    "/": "divide by {}",
    "//": "divide by {}, rounding down",
    "max": "take the higher of that and {}",
    "min": "take the lower of that and {}",
}
_FUNCTIONS = {"-": "change the sign", "floor": "round down", "ceil": "round up"}


def in_words(tree: Node) -> str:
    steps = _steps(tree)
    return steps[0].upper() + steps[1:]


def _steps(tree: Node) -> str:
    if isinstance(tree, int):
        return f"take {_noun(tree)}"
    if isinstance(tree, Pool):
        *first, last = _clauses(tree)
        return f"{', '.join(first)} and {last}" if first else last
    if isinstance(tree, Unary):
        return f"{_steps(tree.operand)}, then {_FUNCTIONS[tree.operator]}"
    return f"{_steps(tree.left)}, then {_STEPS[tree.operator].format(_noun(tree.right))}"


def _noun(tree: Node) -> str:
    if isinstance(tree, int):
        return str(tree).replace("-", "−")
    if isinstance(tree, Pool) and isinstance(tree.count, int) and len(_clauses(tree)) == 1:
        return _steps(tree).removeprefix("roll ")
    return f"({_steps(tree)})"


def _clauses(pool: Pool) -> list[str]:
    die = _DICE.get(pool.name, pool.name)
    if isinstance(pool.count, int):
        clauses = [f"roll {_count(pool.count)} {die.replace('dice', 'die') if pool.count == 1 else die}"]
    else:
        clauses = [f"{_steps(pool.count)}, then roll that many {die}"]
    clauses += [words.format(_faces(pool.again[way])) for way, words in _AGAIN.items() if way in pool.again]
    for index, keep in enumerate(pool.keeps):
        count = "" if keep.count == 1 else f" {_count(keep.count) if keep.count else 0}"
        clauses.append(f"{keep.verb} the {keep.end}{count}{' of those left' if index else ''}")
    return [*clauses, f"count those that show {_faces(pool.counting)}"] if pool.counting else clauses


def _count(number: int) -> str:
    return _NUMBERS[number] if number < len(_NUMBERS) else f"{number:,}"


def _faces(test: Test) -> str:
    return _TESTS[test.sign].format(_noun(test.number))
