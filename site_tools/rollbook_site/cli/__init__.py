"""The `rollbook` command. Each subcommand imports only what it needs, and none imports MkDocs."""

import argparse
import importlib
import os
import sys
from collections.abc import Sequence

from rollbook_site.project import ProjectError

EXAMPLES = """\
examples:
  rollbook odds starpool attribute=9 rank=3 --of quality
  rollbook odds 4d6kh3
  rollbook roll trek skill=4 approach=2 difficulty=7 --dice 1,3,4,6
  rollbook list
  rollbook new my-game
  rollbook diff main

Inside a book's folder, its own rules are offered beside the bundled games'."""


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
        for name, text in {
            "odds": "show the exact odds of a rule or of dice notation",
            "roll": "roll a rule or dice notation, or judge dice that you threw",
            "list": "list the rules, with their inputs",
            "new": "start a book of your own",
            "diff": "show what changed in the book's odds since a git ref",
        }.items()
    }
    for name in ("odds", "roll"):
        commands[name].add_argument(
            "rule", metavar="RULE", help="a name from 'rollbook list', or notation: 2d6+1"
        )
        commands[name].add_argument(
            "inputs", metavar="name=value", nargs="*", default=[], help="the rule's inputs"
        )
    commands["odds"].add_argument(
        "--of", metavar="FIELD", help="one field of the result, in place of them all"
    )
    source = commands["roll"].add_mutually_exclusive_group()
    source.add_argument("--dice", metavar="FACES", nargs="+", help="the faces of real dice, in order: 3,18,7")
    source.add_argument("--seed", metavar="N", type=int, help="the same seed gives the same dice")
    commands["list"].add_argument("rule", metavar="RULE", nargs="?", help="one rule, with each input's range")
    for name in ("odds", "roll", "list"):
        commands[name].add_argument("--json", action="store_true", help="print JSON")
    commands["new"].add_argument("folder", metavar="DIR", help="where to write it; no file is overwritten")
    commands["diff"].add_argument("ref", metavar="REF", nargs="?", default="HEAD", help="(default: HEAD)")
    commands["diff"].add_argument(
        "--markdown", action="store_true", help="print Markdown, for a pull request"
    )
    commands["diff"].add_argument(
        "--all", action="store_true", help="every changed cell, not each table's largest"
    )
    return parser, commands


def _is_negative(word: str) -> bool:
    """`-1d4` and `-1,0,1` are values. With a space in front, argparse takes them for values too."""
    return word[:1] == "-" and word[1:2] in (*"0123456789dD(,",)


def main(argv: Sequence[str] | None = None) -> int:
    words = [f" {word}" if _is_negative(word) else word for word in (sys.argv[1:] if argv is None else argv)]
    parser, commands = _parsers()
    if not words or words[0] not in commands:
        from importlib.metadata import version

        print(f"rollbook {version('rollbook')}" if parser.parse_args(words).version else parser.format_help())
        return 0
    arguments = commands[words[0]].parse_intermixed_args(words[1:])
    module = importlib.import_module(
        f"rollbook_site.cli.{words[0] if words[0] in ('new', 'diff') else 'ask'}"
    )
    try:
        text = getattr(module, f"run_{words[0]}")(arguments)
        sys.stdout.flush()
        sys.stdout.buffer.write(f"{text}\n".encode(sys.stdout.encoding, "replace"))
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ProjectError, OSError) as error:
        print(f"rollbook: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
