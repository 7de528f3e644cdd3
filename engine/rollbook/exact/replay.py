"""Replay: running a rule down every branch of its questions, depth first."""

import math
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from rollbook import limits
from rollbook.dice import Dice, Ending, Fighter, Step
from rollbook.die import Die, after_rerolls, as_die, compounded, throw_again
from rollbook.errors import RollbookError, TooBig, clip, explain
from rollbook.exact.joint import joint
from rollbook.hands import Hand, answer, best_pick, candidates
from rollbook.odds import Odds
from rollbook.questions import Question, View, asked_of, possible_faces, throws
from rollbook.values import NotPlain, Token, identity, label

if TYPE_CHECKING:
    from rollbook.exact.work import Work
    from rollbook.rule import Rule

T = TypeVar("T")
SHALLOW = 12
"""Even an open-ended rule is never cut within this many questions."""

_CHANGED = (
    "This rule is not repeatable: with the same dice it did something else the second time. "
    "It must not use `random`, the clock, or anything that it changed on an earlier run."
)


class Raised(Token):
    """An exception as a result. A rule that calls this one meets it on that branch alone, and may catch it."""

    def __init__(self, error: Exception, story: RollbookError) -> None:
        self.error = error
        self.story = story


class Abandon(BaseException):
    """Leaves a replay. With a `reason` it ends all the work, whatever the rule catches."""

    def __init__(self, reason: BaseException | None = None) -> None:
        self.reason = reason


class _OpenEnded(BaseException):
    """A path has passed the depth that is always followed."""


class Node:
    """One question on the current path. Answer `at` is the one being followed.

    The path's chance is `scale * weights[at] / out_of`. For a question about dice, `weights` are joint with
    the `earlier` answers about the same `serials`, so that later questions divide them out again.
    """

    __slots__ = (
        *("answers", "asked", "at", "earlier", "error", "out_of", "own_out_of"),
        *("questions", "scale", "serials", "weights"),
    )

    def __init__(
        self, asked: Any, answers: Sequence[Any], weights: Sequence[int], above: "Node | None"
    ) -> None:
        self.asked = asked
        self.answers = answers
        self.weights = weights
        self.at = (
            len(answers) - 1
        )  # Dice mostly explode on their top face, so this finds a deep path soonest.
        self.scale: int = above.scale * above.weights[above.at] if above else 1
        self.out_of: int = above.out_of if above else 1
        self.error: float = above.error if above else 0
        self.own_out_of = 1
        self.serials: frozenset[int] = frozenset()
        self.questions: tuple[Question, ...] = ()
        self.earlier: tuple[Any, ...] = ()


class Replay(Dice):
    """The dice for one run of a rule. They repeat the answers on `path`, and extend it when it runs out."""

    def __init__(self, work: "Work", path: list[Node], cutting: bool) -> None:
        self.work = work
        self.path = path
        self.cutting = cutting
        self.depth = 0
        self.serial = 0
        self.away = False
        self.abandoned: Abandon | None = None
        self.met: Raised | None = None

    def _abandon(self, reason: BaseException | None = None) -> NoReturn:
        self.abandoned = self.abandoned or Abandon(reason)
        raise self.abandoned

    def _next(self, asked: Any, grow: Callable[..., Node], *args: Any) -> Any:
        """The answer to the next question on the path. Only a new question is worked out, by `grow`."""
        depth, path = self.depth, self.path
        if self.away:
            self._abandon(RollbookError(
                "These dice, or a roll of theirs, belong to another run. A loop's step, a score and a "
                "preference must use only what they are given: ask the roll first, and pass the answer."
            ))  # fmt: skip
        if depth < len(path):
            node = path[depth]
            if node.asked != asked:
                self._abandon(RollbookError(_CHANGED))
        else:
            node = self._grow(asked, grow, args)
        self.depth = depth + 1
        result = node.answers[node.at]
        if type(result) is Raised:
            self.met = result
            raise result.error.with_traceback(None)
        return result

    def _grow(self, asked: Any, grow: Callable[..., Node], args: tuple[Any, ...]) -> Node:
        path = self.path
        if self.abandoned:
            raise self.abandoned
        if self.cutting and len(path) >= SHALLOW:
            if path[-1].scale * path[-1].weights[path[-1].at] / path[-1].out_of < self.work.precision:
                self._abandon()
            if len(path) > limits.DRAWS:
                self._abandon(TooBig(f"This rule asks over {limits.DRAWS:,} questions. It may never end."))
        elif len(path) > limits.DEPTH:
            self._abandon(_OpenEnded())
        self.away = True
        try:
            node = grow(asked, *args)
        except Abandon as inner:
            self._abandon(inner.reason)
        except Exception as error:
            # It may come from a face that this branch never shows, so the rule must not catch it.
            self._abandon(error)
        finally:
            self.away = False
        if not node.answers:
            self._abandon()
        path.append(node)
        return node

    def _branch(self, asked: Any, find: Callable[..., Odds[Any]], *args: Any) -> Node:
        """A node for something that is independent of all before it."""
        odds = find(*args)
        node = Node(asked, odds.results, odds.weights, self.path[-1] if self.path else None)
        node.out_of *= odds.out_of
        node.error += odds.error
        return node

    def _groups(self, serials: frozenset[int]) -> list[Node]:
        """The latest question about each group of throws that has any of these in it."""
        groups = []
        for node in reversed(self.path):
            if not serials.isdisjoint(node.serials):
                groups.append(node)
                serials -= node.serials
                if not serials:
                    break
        return groups[::-1]

    def _question(self, asked: Any, question: Question | None = None) -> Node:
        kind, view, detail = question = question or asked
        if kind == "total" and detail:
            question = kind, view, tuple((face, detail(face)) for face in possible_faces(view))
            if not all(isinstance(score, int) for _, score in question[2]):
                raise RollbookError("A score must give a whole number for each face.")
        above = self.path[-1] if self.path else None
        serials = frozenset([throw[1] for throw in asked_of(question)])
        groups = self._groups(serials)
        questions: tuple[Question, ...] = ()
        earlier: tuple[Any, ...] = ()
        for group in groups:
            questions += group.questions
            earlier += (*group.earlier, group.answers[group.at])
        if question in questions:
            return Node(asked, [earlier[questions.index(question)]], [1], above)
        if groups:
            hands = {q[1][1]: a for q, a in zip(questions, earlier, strict=True) if _is_hand(q)}
            if serials.issubset(hands):
                return Node(asked, [answer(question, hands)], [1], above)
        table, out_of = joint((*questions, question), self.work.budget)
        node = Node(asked, *table.get(earlier, ([], [])), above)
        for group in groups:
            node.scale //= group.weights[group.at]
            node.out_of //= group.own_out_of
            serials |= group.serials
        node.out_of *= out_of
        node.own_out_of = out_of
        node.serials, node.questions, node.earlier = serials, (*questions, question), earlier
        return node

    def _ask(self, kind: str, view: View, detail: Any, quietly: bool = False) -> Any:
        if kind == "total" and detail:
            return self._next((kind, view, "scored"), self._question, (kind, view, detail))
        return self._next((kind, view, detail), self._question)

    def _pick(self, view: View, sizes: tuple[int, ...], prefer: Callable[[Hand], Any], ask: str) -> Hand:
        earlier = self.path[: self.depth]
        if view[0] != "dice" or any(view[1] in node.serials for node in earlier):
            hand = self._ask("faces", view, None)
            best: Hand = self._next(("best", sizes), self._branch, _certainly, best_pick, hand, sizes, prefer)
            return best
        index = self._next(("pick", view, sizes), self._rank, prefer)
        picked: Hand = self.path[self.depth - 1].questions[-1][2][index]
        return picked

    def _rank(self, asked: Any, prefer: Callable[[Hand], Any]) -> Node:
        _, view, sizes = asked
        every = _all_candidates(view[3], sizes)
        self.work.budget.spend(len(every) / 3)
        return self._question(asked, ("pick", view, tuple(sorted(every, key=prefer, reverse=True))))

    def _choose(self, options: tuple[T, ...], prefer: Callable[[T], Any] | None, ask: str) -> T:
        if not prefer:
            return options[0]
        default = super()._choose
        indexes = tuple(range(len(options)))
        index: int = self._next(
            ("choose", ask), self._branch, _certainly, default, indexes, lambda i: prefer(options[i]), ask
        )
        return options[index]

    def _place(self, count: int, die: Die) -> View:
        self.serial += 1
        return "dice", self.serial, count, die

    def _hold(self, count: int, face: Any) -> View:
        return self._place(count, as_die((face,)))

    def _throw(self, count: int, die: Any, again: tuple[Any, ...] | None) -> View:
        if not callable(die):
            die = as_die(die)
        elif count:
            die = self._next(("die", _code(die)), self._rule_die, die, count)
        else:
            return self._place(0, as_die(1))
        if again:
            ways = throw_again(die, *again)
            die = after_rerolls(die, ways)
            if ways.compound and count:
                die = self._next(
                    ("compound", die), self._branch, _certainly, compounded, die, ways.compound,
                    self.work.precision / 10 ** len(str(count - 1)),
                )  # fmt: skip
            elif count and (exploding := ways.explode - ways.reroll):
                # The roll is `count` dice that stopped, and however many exploded on the way.
                stopped, exploded = _split(die, exploding)
                extra = self._next(
                    ("explode", count, die), self._branch, self._explosions, count, die, exploding
                )
                return "both", self._place(count, stopped), self._place(extra, exploded)
        self.serial += 1
        return "dice", self.serial, count, die

    def _rule_die(self, asked: Any, rule: "Rule[..., Any]", count: int) -> Node:
        odds = self.work.results(rule, (), {})
        if not odds.results:
            return self._branch(asked, lambda: odds)
        return self._branch(asked, lambda: Odds([die_from(odds, rule.name)], [1], 1, odds.error * count))

    def _explosions(self, count: int, die: Die, exploding: frozenset[Any]) -> Odds[int]:
        again = sum(weight for face, weight in die.sides() if face in exploding)
        stop = sum(die.weights) - again
        weights = [stop**count]
        reached, out_of = weights[0], die.out_of**count
        whole = (stop / (die.out_of - again)) ** count
        while whole - reached / out_of >= max(self.work.precision, 1e-14):
            extra = len(weights)
            if extra > 3 * limits.DICE:
                raise TooBig(f"{count}{die.name} explodes too often to follow. Use fewer dice or faces.")
            weights.append(weights[-1] * again * (count + extra - 1) // extra)
            reached, out_of = reached * die.out_of + weights[-1], out_of * die.out_of
        last = len(weights) - 1
        return Odds(range(last + 1), [w * die.out_of ** (last - k) for k, w in enumerate(weights)], out_of)

    def _call(self, rule: "Rule[..., T]", args: tuple[Any, ...], kwargs: dict[str, Any]) -> T:
        try:
            key = call_key(rule, args, kwargs) if rule.remembered else None
        except NotPlain:
            key = None
        if key is None:  # It is given a roll or a function, so it runs as part of this rule.
            return rule.function(self, *args, **kwargs)
        result: T = self._next(key, self._branch, self.work.results, rule, args, kwargs, key)
        return result

    def _combine(self, operator: Callable[[Any, Any], T], rule: "Rule[..., Any]", left: Any, right: Any) -> T:
        result: T = self._next(
            ("combine", operator), self._branch, self.work.combine, operator, rule, left, right
        )
        return result

    def _loop(self, step: Step, state: Hashable, fixed: tuple[Any, ...], counted: bool) -> Any:
        return self._next(("loop", _code(step)), self._branch, self.work.loop, step, state, fixed, counted)

    def take_turns(
        self,
        strike: Step,
        first: Fighter,
        second: Fighter,
        *fixed: Any,
        stance: Callable[[Fighter], Hashable],
        count_to: int = 0,
    ) -> Ending:
        ending: Ending = self._next(
            ("turns", _code(strike)),
            self._branch,
            self.work.turns,
            strike,
            first,
            second,
            fixed,
            stance,
            count_to,
        )
        return ending


def call_key(function: object, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Hashable:
    return function, identity((*args, *kwargs.values())), *kwargs


def _code(function: Any) -> object:
    """What stays the same about a function that each replay makes anew."""
    return getattr(getattr(function, "function", function), "__code__", None)


def _is_hand(question: Question) -> bool:
    return question[0] == "faces" and question[1][0] == "dice"


def _certainly(function: Callable[..., T], *args: Any) -> Odds[T]:
    return Odds([function(*args)], [1], 1)


@lru_cache(maxsize=16)
def _all_candidates(die: Die, sizes: tuple[int, ...]) -> list[Hand]:
    return candidates(dict.fromkeys(die.faces, max(sizes)), sizes)


@lru_cache(maxsize=64)
def _split(die: Die, faces: frozenset[Any]) -> tuple[Die, Die]:
    return die.only(set(die.faces) - faces), die.only(faces)


def die_from(odds: Odds[Any], name: str) -> Die:
    return Die(zip(succeeded(odds).results, odds.weights, strict=True), name, odds.out_of)


def succeeded(odds: Odds[T]) -> Odds[T]:
    """The odds, unless the rule raised an exception on some branch."""
    for result in odds.results:
        if isinstance(result, Raised):
            raise Abandon(result.story)
    return odds


def explore(
    work: "Work", function: Callable[..., T], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Odds[T]:
    """The odds of `function(dice, *args, **kwargs)`. Whatever was cut is left as their tail."""
    if _code(function) not in work.open_ended:
        try:
            return _explore(work, function, args, kwargs, False)
        except _OpenEnded:
            work.open_ended.add(_code(function))
    return _explore(work, function, args, kwargs, True)


def _explore(
    work: "Work", function: Callable[..., T], args: tuple[Any, ...], kwargs: dict[str, Any], cutting: bool
) -> Odds[T]:
    path: list[Node] = []
    results: dict[Hashable, Any] = {}
    sums: dict[int, dict[Hashable, int]] = {}
    error = 0.0
    unpaid = 0
    first: object = _NOT_RUN
    checked = False
    while True:
        dice = Replay(work, path, cutting)
        key: Hashable = None
        try:
            result: Any = function(dice, *args, **kwargs)
        except Abandon as abandon:
            if abandon is not dice.abandoned:
                dice.abandoned = abandon
            _stop_if_fatal(abandon, function, args, kwargs, path)
        except (Exception, SystemExit) as failure:
            if not dice.abandoned:
                result, key = _raised(failure, dice, function, args, kwargs)
        dice.away = True
        unpaid += 3 + dice.depth
        if dice.abandoned:
            _stop_if_fatal(dice.abandoned, function, args, kwargs, path)
        else:
            if key is None:
                try:
                    key = identity(result)
                except NotPlain as failure:
                    raise Abandon(explain(failure, _inputs(function, args, kwargs))) from None
            if dice.depth < len(path) or (not checked and first is not _NOT_RUN and first != key):
                raise Abandon(RollbookError(f"{_CHANGED}\n{_inputs(function, args, kwargs)}"))
            if first is _NOT_RUN:  # The first branch is run twice, to see that it repeats.
                first = key
                continue
            checked = True
            if path:
                node = path[-1]
                weight, out_of = node.scale * node.weights[node.at], node.out_of
                if node.error > error:
                    error = node.error
            else:
                weight = out_of = 1
            weights = sums.get(out_of) or sums.setdefault(out_of, {})
            if key in weights:
                weights[key] += weight
            else:
                weights[key] = weight
                results[key] = result
        while path and not path[-1].at:
            path.pop()
        if unpaid > 1_000 or not path:
            work.spend(unpaid / 4)
            unpaid = 0
        if not path:
            break
        path[-1].at -= 1

    out_of = math.lcm(*sums)
    merged = dict.fromkeys(results, 0)
    for part, weights in sums.items():
        scale = out_of // part
        for key, weight in weights.items():
            merged[key] += weight * scale
    common = math.gcd(out_of, *merged.values())
    return Odds(
        list(results.values()), [weight // common for weight in merged.values()], out_of // common, error
    )


_NOT_RUN = object()


def _raised(failure: BaseException, dice: Replay, *call: Any) -> tuple[Raised, Any]:
    if isinstance(failure, SystemExit | RecursionError | MemoryError | TooBig | ImportError):
        raise Abandon(_story(failure, dice.path, *call))
    assert isinstance(failure, Exception)
    key = Raised, type(failure), str(failure)
    if dice.met and dice.met.error is failure:
        return dice.met, key
    return Raised(failure, _story(failure, dice.path, *call)), key


def _stop_if_fatal(abandon: Abandon, function: Any, args: Any, kwargs: Any, path: list[Node]) -> None:
    reason = abandon.reason
    if isinstance(reason, _OpenEnded):
        raise reason
    if reason:
        if not getattr(reason, "explained", False):
            reason.__traceback__ = _join(abandon, reason)
            abandon.reason = _story(reason, path, function, args, kwargs)
        raise abandon


def _join(outer: BaseException, inner: BaseException) -> Any:
    """The traceback from the rule down to where `inner` was raised."""
    trace = outer.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    if trace:
        trace.tb_next = inner.__traceback__
    return outer.__traceback__


def _story(failure: BaseException, path: list[Node], *call: Any) -> Any:
    if isinstance(failure, ModuleNotFoundError):
        return failure
    answers = [_told(node) for node in path[-8:] if node.questions or callable(node.asked[0])]
    return explain(failure, _inputs(*call), (answers and "Dice: " + "; ".join(answers)) or "")


def _told(node: Node) -> str:
    result = node.answers[node.at]
    if not node.questions:
        return f"{node.asked[0].name} gave {'an error' if type(result) is Raised else clip(label(result))}"
    kind, view, detail = node.questions[-1]
    dice = " + ".join(f"{count}{die.name}" for _, _, count, die in throws(view))
    return f"{dice} {kind} {clip(label(detail[result] if kind == 'pick' else result))}"


def _inputs(function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> str:
    given = [*map(repr, args), *(f"{name}={value!r}" for name, value in kwargs.items())]
    return f"Inputs: {getattr(function, '__name__', 'step')}({clip(', '.join(given), 400)})"
