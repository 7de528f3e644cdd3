"""Seeded programs that mix all that a rule may use, with few enough dice to list every throw."""

import ast
import linecache
import random
import re

from engine.every_throw import count_every_throw
from rollbook import rule

PRELUDE = """
from collections import Counter
from dataclasses import dataclass
from functools import partial
from rollbook import rule

class Oops(Exception):
    def __init__(self, value):
        super().__init__("oops")
        self.value = value

@dataclass(frozen=True)
class Mark:
    size: int

class Box:
    def __init__(self, value):
        self.value, self.items = value, []
    def shake(self, dice, other):
        self.value += dice.roll(1, 2).total()
        other.value -= 1
        return self if self.value % 2 else other

def helper(dice, x, extra=0):
    return x % 2 + dice.roll(1, 2).total() + extra

@rule
def sub(dice, n):
    return n + dice.roll(1, 2).total() if n < 2 else sub(dice, n - 2)

def fill(dice, items):
    items.append(dice.roll(1, 2).total())
    if items[-1] == 2 and len(items) > 2:
        raise Oops(items)
    return len(items)

def listed(dice, n):
    return [dice.roll(1, 3).total() for _ in range(n)]

def stream(dice, n):
    for each in range(n):
        yield each + dice.roll(1, 2).total()

def top(items, n):
    return sum(sorted(items, reverse=True)[:n])

@dataclass
class Unit:
    hp: int
    speed: int = 0

def hurt(unit, amount):
    unit.hp -= amount
    return unit.hp <= 0

def push(items, item):
    items += [item]
    return items

class Purse:
    gold = 0
    def __iadd__(self, coins):
        self.gold += coins
        return self

class Hand(list):
    worth = 0
    def append(self, card):
        super().append(card)
        self.worth += card

class Ledger(dict):
    def __missing__(self, key):
        return len(self)

class Pair(tuple):
    marks = 0

class Hero:
    def __init__(self):
        self.log = [1]
    def roll(self, dice, sides, name=""):
        self.log.append(len(name) + dice.roll(1, sides).total())
        return self
    def note(self, text):
        self.log.append(int(text))
    def get(self, *_):
        return self.log.pop() if self.log[1:] else 0
    def count(self, face):
        self.log.append(face)
        return self.log[-2]
    def total(self):
        return self.log[-1]
"""
SHADOWS = [
    "def sum(items):\n    return [*items, 0][0] * 2",
    "def len(items):\n    return 1 + [*items][:1].count(1)",
    "def max(first, *others, default=0):\n    return others[0] if others else [default, *first][-1]",
    "def range(*bounds):\n    return [1, 0, 1][: bounds[-1]]",
    "def list(items):\n    return items if type(items) is type([]) else [*items]",
    "def sorted(items, reverse=False):\n    return items if type(items) is type([]) else [*items]",
    "def Counter(items):\n    return dict(enumerate(items))",
]
"""Each sees an order, or keeps a list, where Python's own would not. It goes in the module, or in the rule."""

SETUP = [
    "a = dice.roll(1, 2).total()",
    "b = c = 1",
    "n = 0",
    "xs, ys = [a], [2, 1]",
    "zs = []",
    "tally = {}",
    "seen = set()",
    "box = other = Box(a)",
    "mark = first = Mark(1)",
    "kept = dice.roll(2, 2)",
    "walk = iter([3, 1, 2])",
    "def bump(by):\n    nonlocal c\n    c += by\n    return c + dice.roll(1, 2).count(1)",
    "later = lambda: b",
    "lazy = stream(dice, 2)",
    "orc = foe = Unit(3, a)",
    "purse = Purse()",
    "hand, ledger, pair = Hand(), Ledger(), Pair((1, 2))",
    "hero = Hero()",
    "def up():\n    nonlocal b\n    b += 1\ndef down():\n    ys.append(1)\nact, acts = up, [down]",
]
PLAIN = [
    "a",
    "b",
    "c",
    "1",
    "2",
    "len(xs)",
    "sum(ys)",
    "box.value",
    "other.value",
    "tally.get(1, 0)",
    "len(seen)",
    "later()",
    "(mark is first)",
    "mark.size",
    "next(walk, 0)",
    "(xs is ys)",
    "xs[-1]",
    "len(tally)",
    "len(box.items)",
]
ASKING = [
    "dice.roll(1, 2).total()",
    "dice.roll(1, 3).total()",
    "(dice.roll(1, 3).total() + {x} >= 3)",
    "(2 in dice.roll(2, 2).faces())",
    "sum(f for f in dice.roll(2, 3).faces() if f > 1)",
    "dice.roll({x} % 2, 2).total()",
    "dice.roll(1, 3).total(lambda f: f % 2 + b)",
    "kept.highest()",
    "kept.count(1)",
    "(kept.total() + {w} > 4)",
    "(kept.without(1).lowest() == 2)",
    "(1 if kept.count(2) or not dice.roll(2, 2).count(1) else 0)",
    "kept.beats(dice.roll(1, 2))",
    "dice.pick(kept, 1, prefer=lambda h: -abs(h[0] - b))[0]",
    "helper(dice, {x})",
    "helper(dice, extra={x}, x={y})",
    "helper(*[dice, {x}], **dict(extra=1))",
    "partial(helper, dice)({x})",
    "sub(dice, {x} % 4)",
    "dice.roll(1, sub.given(n=1)).total()",
    "fill(dice, xs)",
    "fill(dice, box.items)",
    "bump({x} % 2)",
    "box.shake(dice, other).value",
    "next(lazy, 0)",
    "sum(stream(dice, 2))",
    "top(listed(dice, 2), 1)",
    "listed(dice, 2)[0]",
    "{f}({x} + k for k in range(2))",
    "{f}([{x} * k for k in (1, 2)])",
    "max((k for k in range(2) if {x} > k), default=5)",
    "next((k for k in range(2) if {x} > 1), 7)",
    "len({{{x} % 2 for _ in range(2)}})",
    "sum({{k: {x} for k in range(2)}}.values())",
    "sum(k * j for k in range(1, 3) for j in [{x}])",
    "({x} + {y})",
    "({x} * 3 - {y})",
    "({x} and {y})",
    "({x} % 2 or {y})",
    "({x} if {y} > 1 else {z})",
    "({x} < {y} <= {z})",
    "((b := {x}) + b)",
    "[{x}, {y}, *ys][{z} % 3]",
    "len(f'{{{x}}}{{b}}')",
]
SIMPLE = [
    "{v} = {x}",
    "{v} += {x}",
    "n += {x}",
    "n += 1",
    "{v} -= dice.roll(1, 3).total()",
    "{v} = max(0, min({w}, {v} + dice.roll(2, 2).total() - 3))",
    "d = dice.roll(1, 3).total()\n{v} += d // 2\nif d - {w}:\n    n += {x}\nelif d > {v}:\n    {v} = 1",
    "d = dice.roll(1, 3).total() - 1\ne = d * {w}\n{v} = {x} if e else abs(d - {v})",
    "a, b = {x}, a",
    "xs.append({x})",
    "zs.append({x})",
    "zs += [{x}]",
    "zs = [{x} for _ in range(3)]",
    "zs = listed(dice, 3)",
    "for z in zs:\n    if z > 1:\n        n += z\n    else:\n        {v} = {w}",
    "for z in zs:\n    if z > {v}:\n        {v} = z",
    "for z in zs:\n    {v} = min({v}, z + {w})\n    n = n + z",
    "for z in zs:\n    if z == {w}:\n        return 9",
    "for j in range(len(zs)):\n    n += zs[j] * {w}",
    "zs.sort()",
    "zs.extend({x} for _ in range(2))",
    "ys = xs",
    "ys = [{x} + k for k in ys[:2]]",
    "xs[0] += {x}",
    "xs[{x} % len(xs)] = {y}",
    "tally[{x}] = tally.get(1, 0) + 1",
    "seen.add({x} % 3)",
    "box.value -= {x}",
    "other = Box({x})",
    "box, other = other, box.shake(dice, other)",
    "mark = Mark({x} % 2)",
    "mark, first = first, mark",
    "kept = dice.roll(1, 3) + kept.keep_highest()",
    "lazy = ({x} for _ in range(2))",
    "walk = iter(xs)",
    "dice.note(f'{{a}}')",
    "if {x} == 2:\n    raise Oops({y})",
    "if {x} == 3:\n    return n, {y}",
]
COMPOUND = [
    "if {x} > 1:\n{block}",
    "if {x} % 2:\n{block}\nelif {y} > 1:\n{block2}\nelse:\n    b = 2",
    "for {i} in range({count}):\n{loop}",
    "for {i} in range(2):\n{loop}\nelse:\n{block}",
    "for _ in range({count}):\n    {v} += dice.roll(1, 2).total()\n{loop}",
    "for _ in range(3):\n    if dice.roll(1, 2).total() > 1:\n        break\n{loop}\nelse:\n{block}",
    "for k in range(2):\n    dice.note(f'{{k}}')\n    n += dice.roll(1, 2).total()\n{loop}",
    "for {i} in ys[:2]:\n{loop}",
    "for {i} in dice.roll(2, 2).faces():\n{loop}",
    "for {i} in stream(dice, 2):\n{loop}",
    "for j, {i} in enumerate(zip(ys, 'xy')):\n    {i} = {i}[0]\n{loop}",
    "for j, {i} in dict(p=1, q=a).items():\n{loop}",
    "w{depth} = 0\nwhile w{depth} < 2 and {x}:\n    w{depth} += 1\n{loop}",
    "try:\n{block}\n    {v} = 2 // ({x} % 2)\nexcept ZeroDivisionError:\n{block2}\nelse:\n    b += 1",
    "try:\n{block}\nexcept Oops as oops:\n    a = len(str(oops.value))\n    if {x} == 1:\n        raise",
    "try:\n{block}\nfinally:\n    c += 1",
    "match {x} % 3, b:\n    case 0, _:\n{inner}\n    case 1, size if size:\n        a = size",
]
ENDINGS = [
    "a",
    "b",
    "c",
    "n",
    "n",
    "xs",
    "ys",
    "box.value",
    "other is box",
    "mark is first",
    "list(tally)",
    "sorted(seen)",
    "kept.total()",
    "sum(zs)",
    "len(zs)",
    "max(zs, default=0)",
    "top(zs, 2)",
    "zs.count(1)",
    "sorted(zs)[-2:]",
    "zs[:1]",
    "sum(z > 1 for z in zs)",
    "len(set(zs))",
    "sorted(Counter(zs).values())",
    "max([zs.count(z) for z in zs], default=0)",
    "sum(tally.values())",
]


OF_A_LIST = [each for each in SIMPLE if "zs" in each] + [
    "zs.append(dice.roll(1, 3).total())",
    "for _ in range(2):\n    zs.append(dice.roll(1, 3).total())",
    "zs = [dice.roll(1, 3).total() for _ in range(3)]",
    "zs = list(dice.roll(3, 3).faces())",
    "zs = sorted(zs, reverse=True)",
    "zs = [z for z in zs if z > {w}]",
    "zs = [z if z > 1 else dice.roll(1, 2).total() for z in zs]",
    "for j in range(len(zs)):\n    if zs[j] == {w}:\n        zs[j] = dice.roll(1, 2).total()",
    "for j, z in enumerate(zs):\n    zs[j] = z + dice.roll(1, 2).total()",
    "for j, z in enumerate(zs):\n    if z < 2:\n        zs[j] = dice.roll(1, 2).total() + {w}\nn += j * len(zs) if zs else 0",
    "for z in zs:\n    if z == 3:\n        n += 2\n    elif z > {v}:\n        n -= z",
    "kinds = set(zs)\nn += (1 in kinds) + len(kinds) * max(kinds, default=0)",
    "zs = zs[:2]",
    "zs.sort(reverse=True)",
    "if zs:\n    zs.remove(min(zs))",
    "if zs:\n    {v} = zs.pop()",
    "if zs:\n    {v} = zs[0]",
    "if {w} in zs:\n    n += dice.roll(1, 2).total()",
    "for z in zs:\n    n += dice.roll(1, z % 2 + 1).total()",
    "for z in zs:\n    {v} = {v} * 2 + z",
    "for z in zs:\n    tally[z] = tally.get(z, 0) + 1",
    "tally[len(tally)] = dice.roll(1, 3).total()",
    "ys = zs",
    "n += {f}(z - {w} for z in [*zs, 1])",
    "{v} = top(zs, {w})",
    "b = dice.roll(1, 2).total()",
]
"""A third of the programs use only these, since a list is merged only if all that reads it is understood."""


OF_DISGUISES = [
    # Aliases.
    "pile = zs if {x} > 1 else ys\npile += [{y}]",
    "hook = [{l}.append]\n{l}.append({x})\nhook[0]({y})",
    "acts.append(partial({l}.append, 1))",
    "foe = Unit({x}) if {y} > 1 else orc",
    "coins = purse\nfor _ in range(2):\n    coins += {x}",
    "purse += {x}",
    "ys = list(zs)\nys.append({x})",
    "zs = sorted(ys)\nzs.append({x})",
    # Helpers that change their arguments, and results that no one uses.
    "hurt(foe, {x})",
    "dead = hurt(orc, {x})",
    "if hurt(foe, {x}):\n    dice.note('down')",
    "dice.note(f'{{hurt(orc, {w})}} {{hero.get()}}')",
    "push({l}, {x})",
    "ys = push(zs, {x})",
    "[hurt(orc, z) for z in zs]",
    "any(hurt(foe, {x}) for _ in range(2))",
    # Local functions as values.
    "act = up if {x} > 1 else down",
    "act()",
    "if act not in acts:\n    acts.append(act)",
    "for each in acts:\n    each()\n    n += {x}",
    # Subclasses of containers.
    "hand.append({x})",
    "ledger[{x} % 2] += 1",
    "pair.marks += {x}",
    "zs = hand",
    # An author's own methods, with the names of ours.
    "n += hero.roll(dice, 2, name=f'{{n}}').total()",
    "{v} = hero.roll(dice, 2).count({w})",
    "n += 1\nhero.note(f'{{n}}')",
    "{v} = hero.get(1, 0) + hero.count({x})",
    "{v} = dice.choose([hero]).total()",
    "{v} = dice.pick(dice.roll(2, 2), 1).count(2)",
    # Notes and names that show a counter.
    "n += 1\ndice.note(f'Round {{n}}')",
    "n = n + {w} - a\n{v} += dice.roll(1, 2, name=f'{{n}} of {{b}}').total()",
    "try:\n    n = n + 1 + 2 // (a - 1)\nexcept ZeroDivisionError:\n    dice.note(f'{{n}}')",
    "for _ in range(2):\n    n += {x}\n    dice.note(f'{{n}}')",
    # A field that is finished with before a loop, or seems to be.
    "orc.speed = {x}\nb = orc.speed % 2\nwhile 0 < orc.hp < 4:\n    orc.hp -= dice.roll(1, 2).total()",
    "c = foe.speed\nwhile 0 < foe.hp < 4:\n    n += 1\n    hurt(foe, dice.roll(1, 2).total())",
]
DISGUISED_ENDINGS = [
    "n",
    "a, b, c",
    "sum(zs), len(ys)",
    "max(ys, default=0)",
    "orc.hp, foe.hp",
    "str(orc), orc == foe",
    "purse.gold",
    "hand.worth, sum(ledger.values()), pair.marks",
    "hero.log",
    "act == up, len(acts)",
]
"""Another third are made of what only looks like something that a pass knows."""


def indented(text, times=1):
    return "\n".join("    " * times + line for line in text.splitlines())


class Writer(dict):
    """Fills each field of a template with something new."""

    def __init__(self, chance, depth, in_loop=False, nesting=2):
        self.chance, self.depth, self.in_loop, self.nesting = chance, depth, in_loop, nesting

    def __missing__(self, field):
        chance, deeper = self.chance, Writer(self.chance, self.depth - 1, self.in_loop or field == "loop")
        if field in "xyz":
            if not self.nesting or chance.random() < (0.25 if self.nesting == 2 else 0.6):
                return chance.choice(PLAIN)
            asking = chance.choice(ASKING[:2] if chance.random() < 0.3 else ASKING)
            return asking.format_map(Writer(chance, 0, nesting=self.nesting - 1))
        if field in ("block", "block2", "loop", "inner"):
            return indented(deeper.block(), 1 + (field == "inner"))
        choices = {
            "v": "abc",
            "w": ["1", "2", "b", "n"],
            "i": "ib",
            "l": ["ys", "zs"],
            "f": ["sum", "max", "min", "any", "all"],
            "count": ["2", "a % 3", "1, 3"],
        }
        self[field] = self.depth if field == "depth" else chance.choice(choices[field])
        return self[field]

    def block(self, most=2):
        kinds = (
            SIMPLE
            + COMPOUND * (self.depth > 0)
            + ["if {x} == 2:\n    break", "if {x} == 1:\n    continue"] * 2 * self.in_loop
        )
        chosen = self.chance.choices(kinds, k=self.chance.randint(1, most))
        return "\n".join(each.format_map(Writer(self.chance, self.depth, self.in_loop)) for each in chosen)


def load(source, name):
    """A module's variables. Its text can be found, as a file's can."""
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    scope = {"__name__": __name__}
    exec(compile(source, name, "exec"), scope)
    return scope


def needed_by(body):
    """The lines of `SETUP` that give a value to some name in it."""
    words, lines = {"a", "b", "c", *re.findall(r"\w+", body)}, []
    for line in reversed(SETUP):
        nodes = list(ast.walk(ast.parse(line)))
        stored = {each.id for each in nodes if type(each) is ast.Name and type(each.ctx) is ast.Store}
        defined = {each.name for each in nodes if type(each) is ast.FunctionDef}
        if words & ((stored - {"b", "c"} if defined else stored) | defined):
            words.update(re.findall(r"\w+", line))
            lines.insert(0, line)
    return lines


def program(seed):
    """A rule, its text, and its odds by a count of every throw."""
    chance = random.Random(seed)
    for attempt in range(1_000):
        if seed % 3 == 1:
            body, endings = Writer(chance, 2).block(4), chance.sample(ENDINGS, 3)
        elif seed % 3 == 2:
            lines = chance.choices(OF_DISGUISES * 3 + OF_A_LIST, k=4)
            lines = [each.format_map(Writer(chance, 0, nesting=1)) for each in lines]
            if chance.random() < 0.5:
                lines[1:3] = ["for _ in range(2):", *map(indented, lines[1:3])]
            body, endings = "\n".join(lines), chance.sample(DISGUISED_ENDINGS, 5)
        else:
            lines = [each.format_map(Writer(chance, 0, nesting=1)) for each in chance.choices(OF_A_LIST, k=5)]
            body, endings = "\n".join(lines), ["a, b, c, n", chance.choice(ENDINGS[-13:])]
        body += f"\nreturn {', '.join(endings)}"
        if chance.random() < 0.5 or "Oops" in body or "fill" in body:
            body = f"try:\n{indented(body)}\nexcept Oops as oops:\n    return oops.value, {chance.choice(ENDINGS)}"
        shadow = chance.choice(SHADOWS) if chance.random() < 0.3 else ""
        outer, inner = chance.sample([shadow, ""], 2)
        text = indented("\n".join(filter(None, [inner, *needed_by(body), body])))
        source = f"{outer}\ndef program(dice):\n{text}\n"
        try:
            made = rule(load(PRELUDE + source, f"<program {seed}.{attempt}>")["program"])
            expected = count_every_throw(made, most_dice=8, most_runs=700)
        except (SyntaxError, IndexError):  # Such as `:=` where Python does not allow it.
            continue
        if sum(expected.values()) == 1 and len(expected) > 1:
            return made, source, expected
    raise AssertionError(seed)
