"""The grammar of an expression: arithmetic on numbers, dice and groups."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce

from rollbook.core import limits
from rollbook.core.errors import NotationError, clip
from rollbook.core.language import numeral, say
from rollbook.notation import bounds
from rollbook.notation.labels import changes_a_roll, unknown_words
from rollbook.notation.meaning import as_rule
from rollbook.notation.pools import COUNT, KEEP, loose_dice, read_together, total_advice
from rollbook.notation.scanner import Scanner
from rollbook.notation.terms import DIE, comparison, dice_term
from rollbook.notation.tree import Binary, DiceTerm, Node, Parsed, Pool, Subtotal, Unary

_FUNCTION = r" *(floor|ceil|round|abs|max|min) *\("


def parse(text: str) -> Parsed:
    if len(text) > limits.NOTATION_LENGTH:
        raise NotationError(say("A roll may be at most {most} characters long.", most=limits.NOTATION_LENGTH))
    parser = _Parser(text)
    tree, dialects = parser.whole(), {}
    for tool, spelling in (("Roll20", parser.as_roll20()), ("Foundry", parser.as_foundry())):
        if spelling != text:
            with suppress(NotationError):  # Advice that would itself be refused is no help.
                _Parser(spelling).whole()
                dialects[tool] = spelling
    return Parsed(tree, parser.labels, dialects)


class _Parser(Scanner):
    """Division rounds down at once, except where `exact`: inside a function that rounds at the end."""

    depth = 0

    def whole(self) -> Node:
        if self.peek(" *$"):
            raise NotationError(say("There is nothing to roll. Type some dice, such as 2d6+3."))
        tree = self._sum(exact=False)
        if not self.peek(" *$"):
            raise self._unexpected()
        return tree

    def _sum(self, exact: bool) -> Node:
        self.depth += 1
        if self.depth > limits.NOTATION_NESTING + 1:
            raise self.error(say("brackets may be nested {most} deep.", most=limits.NOTATION_NESTING))
        tree = self._product(exact)
        while sign := self.take(r" *([-+])"):
            tree = Binary(sign[1], tree, self._product(exact))
        self.depth -= 1
        return tree

    def _product(self, exact: bool) -> Node:
        tree = self._signed(exact)
        # "6x4d6" is six rolls to some people, so x multiplies only by a plain number.
        while sign := self.take(rf" *(?:([*/])|x(?= *\d++(?!{DIE})))"):
            start = self.at
            right = self._signed(exact)
            if sign[1] != "/":
                tree = Binary("*", tree, right)
                continue
            if 0 in bounds.divisors(right):
                raise self.error(say("nothing can be divided by zero, so keep this above it."), start)
            tree = Binary("/" if exact else "//", tree, right)
        return tree

    def _signed(self, exact: bool) -> Node:
        signs = self.take(r"[-+ ]*")
        tree = self._term(exact)
        while label := self.take(r" *\[([^][]*)\]"):
            match tree:
                case Pool([DiceTerm() as dice]):
                    tree = replace(
                        tree, parts=(replace(dice, label=self.text[slice(*label.span(1))].strip()),)
                    )
        if signs and signs[0].count("-") % 2:
            return -tree if isinstance(tree, int) else Unary("-", tree)
        return tree

    def _term(self, exact: bool) -> Node:
        start = self.at
        tree: Node
        if function := self.take(_FUNCTION):
            return self._call(function[1].lower(), exact)
        if found := self.peek(r"(\d+)k(\d+)"):
            offer = self.rewritten(*found.span(), f"{found[1]}d10!!kh{found[2]}")
            reason = say("no die is named. For roll-and-keep with exploding d10, write {offer}.", offer=offer)
            raise self.error(reason, None, offer)
        if self.take(r"\{"):
            return self._group(self._members(exact, r"\}"), start)
        if found := self.take(r"[1-9]\d{0,2}(,\d{3})+(?!\d)|\d+" if self.depth == 1 else r"\d+"):
            tree = self.number(found[0])
            if self.peek(r" *\("):
                return self._stat_block(tree, start, exact)
        elif self.take(r"\("):
            members = self._members(exact, r"\)")
            if len(members) > 1 or self.peek(KEEP):
                return self._group(members, start)
            tree = members[0][0]
        elif self.peek(DIE):
            tree = 1
        elif self.peek("$"):
            sign = self.plain.rstrip()[-1]
            raise self.error(say("nothing comes after the {sign}. Add dice or a number.", sign=sign))
        else:
            raise self._unexpected(say("dice or a number should come here."))
        return self._dice(tree, start) if self.take(DIE) else tree

    def _dice(self, count: Node, start: int) -> Pool:
        fewest, most = bounds.span(count)
        if fewest < 0 or not bounds.is_whole(count):
            raise self.error(say("the number of dice must always be a whole number, 0 or more."), start)
        if (
            limits.DICE < most < bounds.ENDLESS // limits.NUMBER
        ):  # An open-ended count is checked as it is rolled.
            raise self.error(
                say("a roll may have at most {most} dice.", most=numeral(f"{limits.DICE:,}")), start
            )
        return read_together(self, dice_term(self, count))

    def _stat_block(self, number: int, start: int, exact: bool) -> Node:
        """An average, and then its dice in brackets."""
        end = self.at
        is_spaced = self.peek(" ")
        self.take(r" *\(")
        tree = self._sum(exact)
        self._close(r"\)")
        if is_spaced and not isinstance(tree, int) and bounds.is_average(number, tree):
            return tree
        one, other = self.rewritten(start, end, "").strip(), self.rewritten(end, end, "*")
        reason = say(
            "this has two readings. Write {one} if {number} is only an average, or {other} to multiply.",
            one=one,
            number=number,
            other=other,
        )
        raise self.error(reason, end, one, other)

    def _members(self, exact: bool, closing: str) -> list[tuple[Node, str]]:
        """Expressions with commas between them, each with its text."""
        members: list[tuple[Node, str]] = []
        while not members or self.take(" *,"):
            start = self.at
            members.append((self._sum(exact), self.text[start : self.at].strip()))
        self._close(closing)
        return members

    def _group(self, members: list[tuple[Node, str]], start: int) -> Node:
        """Several members are read as a die each. A lone member's own dice are read one by one."""
        if not self.peek(rf"{KEEP}|{COUNT}| *(?:d\d|m[ia][nx]? *\d|- *\d*[hl]\b)"):
            return reduce(partial(Binary, "+"), [tree for tree, _ in members])
        tree = members[0][0]
        if len(members) > 1:
            return read_together(self, Pool(tuple(_as_die(*member) for member in members)))
        if parts := loose_dice(tree):
            return read_together(self, Pool(parts))
        match tree:
            case Binary("+" | "-" as sign, left, int(bonus)) if loose_dice(left) and self.peek(COUNT):
                return read_together(self, Pool(loose_dice(left), bonus=bonus if sign == "+" else -bonus))
        reason = say(
            "a group holds only dice, as in {dice}, or has commas between its totals, as in {totals}.",
            dice="{4d6+3d8}kh1",
            totals="{4d6+1, 3d8}kh1",
        )
        raise self.error(reason, start)

    def _call(self, name: str, exact: bool) -> Node:
        if name in ("max", "min"):
            return reduce(partial(Binary, name), [tree for tree, _ in self._members(exact, r"\)")])
        tree = self._sum(exact or name != "abs")
        self._close(r"\)")
        return Unary(name, tree)

    def _close(self, closing: str) -> None:
        if not self.take(f" *{closing}"):
            raise self.error(say("a bracket is not closed.")) if self.peek(" *$") else self._unexpected()

    def _unexpected(self, otherwise: str = "") -> NotationError:
        start, rest = self.at, self.plain[self.at :].lstrip()
        if test := comparison(self):
            reason = say("a comparison only counts dice, as in 10d10>=8.")
            return self.error(f"{reason} {total_advice(test)}", start)
        if self.peek(r"[.,]\d"):
            return self.error(say("only whole numbers can be used. For one and a half times, write *3/2."))
        if self.peek(r" *x(?![a-z]{2})"):
            return self.error(say("x has several readings. Write * to multiply, or ! to explode."))
        if not otherwise and self.peek(rf" *[\d({{]|{DIE}") and not re.match(r"[^\W\d]{3}", rest):
            if rest[0] in "({" or self.plain[:start].strip().isdigit():  # An average, or a number of rolls.
                return self.error(say("there is no operator before this."))
            offer = self.rewritten(start, len(self.plain) - len(rest), "+")
            reason = say("there is no operator before this. To add it, write {offer}.", offer=offer)
            return self.error(reason, None, offer)
        if not (name := re.match(r"[^\W\d]+", rest)):
            return self.error(otherwise or say("{sign} does not belong here.", sign=repr(rest[0])))
        word = next(filter(changes_a_roll, re.findall(r"[^\W\d]+", rest)), None)
        label = None if word or otherwise else self.peek(r" +([^-+*/,()[\]{}\d]*[^-+*/,()[\]{}\d. ])(?!\w)")
        if label and (doubts := unknown_words(label[1])):
            offer = self.rewritten(*label.span(1), f"[{label[1]}]")
            reason = say(
                "{word} may change the roll. Say it in dice, or if it is only a label, write {offer}.",
                word=repr(clip(doubts[0])),
                offer=clip(offer),
            )
            return self.error(reason, None, offer)
        if word:
            reason = say(
                "{word} may change the roll. Say it in dice, as in 2d20kh1, or put a label in [brackets].",
                word=repr(word),
            )
        else:
            reason = say(
                "{word} is an unknown name. Use a number, or put a label in [brackets].",
                word=repr(clip(name[0])),
            )
        return self.error(reason)


def _as_die(tree: Node, text: str) -> DiceTerm | Subtotal:
    match loose_dice(tree):
        case [DiceTerm(count=1) as die] if "explode" not in die.again:
            return die
    return Subtotal(tree, as_rule(tree, text))
