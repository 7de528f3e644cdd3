"""What each command takes."""

import argparse
import re
from collections.abc import Sequence
from typing import Any

EXAMPLES = """\
examples:
  rollbook odds 4d6kh3
  rollbook odds starpool attribute=9 rank=3 --of quality
  rollbook odds starpool rank=0..5 --chance "grade >= success" --near 65%
  rollbook odds starpool --mean quality --set STARPOOL_PER_SUCCESS=8..12
  rollbook odds pig-turn --mean --aim high
  rollbook strategy pig-turn --mean --aim high --rows total=15..25
  rollbook roll trek skill=4 approach=2 difficulty=7 --dice 1,3,4,6
  rollbook list
  rollbook new my-game
  rollbook diff main

Inside a book's folder, its own rules are offered."""

_COMMANDS = {
    "odds": "show the odds of a rule or of dice notation, for one setting or many",
    "strategy": "show the best option at a rule's choices, over one or two of its variables",
    "roll": "roll a rule or dice notation, or judge dice that you threw",
    "list": "list the rules, with their inputs",
    "tables": "list the book's tables, with how each was read or why it was left",
    "new": "start a book of your own",
    "diff": "show what changed in the book's odds since a git ref",
    "pdf": "write the book as a PDF, with a cover, contents and bookmarks",
    "published": "list the rules, data and tables that readers get, and why",
    "words": "write a file in which to translate or change what Rollbook says to readers",
}


class _Once(argparse.Action):
    """An option that takes one value. argparse's own would drop all but the last."""

    def __call__(
        self, parser: argparse.ArgumentParser, found: argparse.Namespace, value: Any, name: str | None = None
    ) -> None:
        if name and vars(found).setdefault("given_once", {}).setdefault(self.dest, value) != value:
            parser.error(f"{name} is given twice. It takes one value, so run the command once for each.")
        setattr(found, self.dest, value)


def _add_rule(command: argparse.ArgumentParser, inputs: str) -> None:
    command.add_argument("rule", metavar="RULE", help="a name from 'rollbook list', or notation: 2d6+1")
    command.add_argument("inputs", metavar="name=value", nargs="*", default=[], help=inputs)


def _add_aim(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--aim", type=str.lower, choices=("high", "low"), help="make every choice for the best chance or mean"
    )


def _add_odds(odds: argparse.ArgumentParser) -> None:
    _add_rule(odds, "the rule's inputs; several values make a table: rank=0..5, rank=0,3,8 or system=all")
    measure = odds.add_mutually_exclusive_group()
    measure.add_argument("--of", metavar="FIELD", help="one field of the result, in place of them all")
    measure.add_argument("--chance", metavar="TEST", help='the chance of one thing: "result >= 7"')
    for name in ("mean", "median"):
        measure.add_argument(f"--{name}", metavar="FIELD", nargs="?", const="", help=f"the {name} alone")
    odds.add_argument("--given", metavar="TEST", help="measure only the results that pass this")
    _add_aim(odds)
    repeatable = {
        "--set": ("NAME=VALUE", None, "change a constant of the rules, or sweep it: PARTIAL=6..9"),
        "--versus": ("RULE", "", 'another rule or other settings, to show beside it: "attack skill=3"'),
        "--baseline": ("name=value", "first", "show differences from this setting, or from the first"),
    }
    for name, (metavar, bare, text) in repeatable.items():
        nargs = None if bare is None else "?"
        odds.add_argument(
            name, metavar=metavar, action="append", default=[], nargs=nargs, const=bare, help=text
        )
    odds.add_argument("--near", metavar="FIGURE", help="mark the setting that is nearest to this: 65%%")
    manner = odds.add_mutually_exclusive_group()
    manners = {"--exact": "refuse, rather than estimate", "--estimate": "roll, with no try for exact odds"}
    for name, text in manners.items():
        manner.add_argument(name, action="store_const", const="yes", help=text)
    form = odds.add_mutually_exclusive_group()
    for name in ("json", "csv"):
        form.add_argument(
            f"--{name}", dest="form", action="store_const", const=name, help=f"print {name.upper()}"
        )


def _add_strategy(strategy: argparse.ArgumentParser) -> None:
    _add_rule(strategy, "the rule's inputs")
    strategy.add_argument("--rows", metavar="VARIABLE", required=True, help="total, or total=15..25")
    strategy.add_argument("--columns", metavar="VARIABLE", help="a second one")
    measure = strategy.add_mutually_exclusive_group()
    measure.add_argument("--chance", metavar="TEST", help='what is played for: "result == yes"')
    measure.add_argument("--mean", metavar="FIELD", nargs="?", const="", help="or a mean")
    _add_aim(strategy)
    for name, text in {"--at": "hold another variable fixed", "--set": "change a constant"}.items():
        strategy.add_argument(name, metavar="NAME=VALUE", action="append", default=[], help=text)
    strategy.add_argument("--ask", metavar="WORDS", help="only the choices whose 'ask' begins so")
    strategy.add_argument("--worths", action="store_true", help="list each cell, with its options' worths")


def _add_roll(roll: argparse.ArgumentParser) -> None:
    _add_rule(roll, "the rule's inputs")
    source = roll.add_mutually_exclusive_group()
    source.add_argument("--dice", metavar="FACES", nargs="+", help="the faces of real dice, in order: 3,18,7")
    source.add_argument("--seed", metavar="N", type=int, help="the same seed gives the same dice")


def _add_diff(diff: argparse.ArgumentParser) -> None:
    diff.add_argument("ref", metavar="REF", nargs="?", default="HEAD", help="(default: HEAD)")
    diff.add_argument("--markdown", action="store_true", help="print Markdown, for a pull request")
    diff.add_argument("--all", action="store_true", help="every changed cell, not each table's largest")


def _add_pdf(pdf: argparse.ArgumentParser) -> None:
    pdf.add_argument("file", metavar="FILE", help="the PDF to write: book.pdf")
    pdf.add_argument(
        "--paper", type=str.lower, choices=("a4", "letter", "a5"), default="a4", help="(default: a4)"
    )
    pdf.add_argument("--columns", type=int, choices=(1, 2), default=1, help="of text (default: 1)")
    pdf.add_argument("--cover", metavar="PICTURE", help="a picture to fill the cover, in place of the title")
    for name, dest, text in (
        ("--except", "left_out", "pages to leave out, besides those of the whole-book fence: 'notes/*'"),
        ("--also", "also", "pages to print, though the whole-book fence leaves them out: 'gm/*'"),
    ):
        pdf.add_argument(name, dest=dest, metavar="PAGES", nargs="+", action="extend", default=[], help=text)


def _parsers() -> tuple[argparse.ArgumentParser, dict[str, argparse.ArgumentParser]]:
    parser = argparse.ArgumentParser(
        "rollbook",
        description="Exact odds, rolls and rulebooks from rules written in Python.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="store_true", help="show Rollbook's version")
    subcommands = parser.add_subparsers(dest="command", metavar="COMMAND")
    commands = {
        name: subcommands.add_parser(name, help=text, description=f"{text[0].upper()}{text[1:]}.")
        for name, text in _COMMANDS.items()
    }
    for command in commands.values():
        command.register("action", None, _Once)
    _add_odds(commands["odds"])
    _add_strategy(commands["strategy"])
    _add_roll(commands["roll"])
    _add_diff(commands["diff"])
    _add_pdf(commands["pdf"])
    commands["list"].add_argument("rule", metavar="RULE", nargs="?", help="one rule, with each input's range")
    commands["new"].add_argument("folder", metavar="DIR", help="where to write it; no file is overwritten")
    commands["words"].add_argument(
        "language", metavar="LANGUAGE", nargs="?", help="a code, such as es or pt-BR (default: the book's)"
    )
    for name in ("strategy", "roll", "list", "tables"):
        commands[name].add_argument("--json", action="store_true", help="print JSON")
    return parser, commands


def _is_negative(word: str) -> bool:
    """`-1d4` and `-1,0,1` are values. With a space in front, argparse takes them for values too."""
    return word[:1] == "-" and word[1:2] in (*"0123456789dD(,",)


def _with_sides_whole(words: list[str]) -> list[str]:
    """Join each `--versus` to the inputs and constants that follow it, which may be its own."""
    joined: list[str] = []
    for word in words:
        side = joined[-1] if joined and joined[-1].startswith("--versus=") else None
        if side and side.endswith("\n--set"):
            joined[-1] += f"={word}"
        elif side and (
            re.match(r"--set(=|$)|[\w.][\w.-]*=", word) or (side == "--versus=" and word[:1] != "-")
        ):
            joined[-1] += f"\n{word}"
        else:
            joined.append("--versus=" if word == "--versus" else word)
    return joined


def parse(given: Sequence[str]) -> argparse.Namespace | str:
    """A command's arguments, or the text to print where no command is given."""
    words = [f" {word}" if _is_negative(word) else word for word in given]
    parser, commands = _parsers()
    if words and words[0] in commands:
        return commands[words[0]].parse_intermixed_args(_with_sides_whole(words[1:]))
    from importlib.metadata import version

    return f"rollbook {version('rollbook')}" if parser.parse_args(words).version else parser.format_help()
