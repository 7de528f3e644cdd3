"""The `playground` fence, and what its reader asks of a draft. A browser asks only inside the sandbox."""

import inspect
import re
import shlex
import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from rollbook.book import drafts, form_values
from rollbook.book.aiming import BEST_PLAY
from rollbook.book.best_odds import best_odds
from rollbook.book.conditions import field_named, part_of
from rollbook.book.excerpts import needed_for
from rollbook.book.figures import sentence
from rollbook.book.html import forms
from rollbook.book.html.differences import differences, is_same
from rollbook.book.html.distribution import distribution
from rollbook.book.html.markup import Html, join, note, widget
from rollbook.book.html.playground import playground, rule_menu
from rollbook.book.library import Library, home_of
from rollbook.book.measure import Measure
from rollbook.book.titles import rule_title
from rollbook.book.widgets import odds, odds_command
from rollbook.book.widgets.spec import Built, Spec, at
from rollbook.book.widgets.sweep import sweep
from rollbook.book.widgets.throw import throw
from rollbook.core.errors import RollbookError, clip, explain
from rollbook.core.inputs import REQUIRED, Input
from rollbook.core.language import listed, say
from rollbook.core.odds import Odds
from rollbook.core.spelling import spelling, spelt
from rollbook.core.values import fields, label

EXAMPLE = '''\
from rollbook import Dice, rule


@rule
def attack(dice: Dice, pool: int = 3, target: int = 5) -> int:
    """Each die that reaches the target is a hit."""
    return dice.roll(pool, 6).count(at_least=target)
'''
_KEYS = ("rule", "code", "show", "with", "of", "charts", "compact", "title")
_PLACE = re.compile(rf"(?:\S*/)?(?:\d+-)?{re.escape(drafts.FILE)}, line (\d+)")


class _Trial:
    """A draft's rule, with the reader's inputs, and the book's rule that it started from."""

    def __init__(self, library: Library, request: dict[str, Any], whole: bool = False) -> None:
        self.spec = spec = Spec(library, request["spec"], *_KEYS)
        self.book = spec.rule() if "rule" in spec else None
        code, typed = request.get("code", EXAMPLE), request.get("inputs", {})
        self.beside = inspect.unwrap(self.book.function).__module__ if self.book else ""
        # A table's cell may roll any of the book's rules.
        self.draft = drafts.draft(library, code, self.beside, whole or "table" in code)
        rules = self.draft.rules
        names = (typed.get("-rule"), self.book and self.book.name, *reversed(rules))
        self.name = next(name for name in names if name in rules)
        self.rule = rules[self.name]
        with self.draft.in_force():
            self.inputs = self._inputs()
            known = form_values.flatten(
                {n: f.default for n, f in self.inputs.items() if f.default is not REQUIRED}
            )
        self.typed = {name: text for name, text in typed.items() if name in known or name in self.inputs}

    def _inputs(self) -> dict[str, Input]:
        """The reader may have removed or narrowed an input that the fence sets."""
        inputs = self.rule.inputs
        for name, value in self.spec.mapping("with").items():
            try:
                inputs = Spec(self.spec.library, {"with": {name: value}}, "with").inputs(inputs)
            except RollbookError:
                continue
        menus = {n: f.options() for n, f in inputs.items() if f.default is REQUIRED and f.parts() is None}
        return inputs | {name: inputs[name].having(options[0]) for name, options in menus.items() if options}

    def values(self) -> dict[str, Any]:
        lacking = [f.label for n, f in self.inputs.items() if f.default is REQUIRED and not self.typed.get(n)]
        if lacking:
            raise RollbookError(say("Fill in {inputs} to see the odds.", inputs=listed(lacking)))
        return form_values.read(self.inputs, self.typed)

    def texts(self) -> dict[str, str]:
        """The inputs, as another rule or a command can take them."""
        with self.draft.in_force():
            return form_values.flatten(self.values())

    def form(self) -> str:
        """Its plug-ins are not the reader's choice for the book."""
        menu = rule_menu({name: rule_title(rule) for name, rule in self.draft.rules.items()}, self.name)
        with self.draft.in_force():
            return re.sub(r' data-slot="[^"]*"', "", join(menu, forms.controls(self.inputs.values())))

    def odds(self) -> Odds[Any]:
        with self.draft.in_force():
            return best_odds(self.rule, self.values())

    def for_book(self, texts: dict[str, str]) -> dict[str, str]:
        assert self.book
        return {name: text for name, text in texts.items() if spelt(name.partition(".")[0], self.book.inputs)}


def _shown(spec: Spec, found: Odds[Any]) -> list[str]:
    """The fields under `of`, for as long as the result has them."""
    try:
        return [field_named(found, name) for name in spec.texts("of")] or found.field_names()[:2]
    except RollbookError:
        return found.field_names()[:2]


def _title(field: str) -> str:
    return sentence(str(Measure("of", field)))


def _difference(trial: _Trial, found: Odds[Any]) -> Html:
    if not trial.book:
        return join()
    try:
        theirs = best_odds(trial.book, form_values.read(trial.book.inputs, trial.for_book(trial.texts())))
    except RollbookError:
        return note(say("The book's rule has no odds for these inputs, so there is nothing to compare."))
    if not (shared := [name for name in found.field_names() if name in theirs.field_names()]):
        return note(say("The book's rule gives another kind of result, so there is nothing to compare."))
    pairs = {name: (part_of(theirs, name), part_of(found, name)) for name in shared}
    first = _shown(trial.spec, found)
    moved = sorted((name for name in shared if not is_same(*pairs[name])), key=lambda name: name not in first)
    if not moved and not found.rolls and shared == theirs.field_names() == found.field_names():
        return note(say("The odds are the same as the book's."))
    return join(
        differences(say("{odds}, beside the book's rule", odds=_title(name)), *pairs[name])
        for name in (moved or shared)[:2]
    )


def _view(library: Library, request: dict[str, Any], reply: dict[str, Any]) -> None:
    trial = _Trial(library, request)
    reply |= {"name": trial.name, "form": trial.form()}
    found = trial.odds()
    with trial.draft.in_force():
        reply["odds"] = join(distribution(part_of(found, f), f, _title(f)) for f in _shown(trial.spec, found))
        reply["odds"] += note(say(BEST_PLAY) if trial.rule.aim else "")
    reply["difference"] = _difference(trial, found)


def _roll(library: Library, request: dict[str, Any], reply: dict[str, Any]) -> None:
    trial = _Trial(library, request)
    with trial.draft.in_force():
        outcome = throw(trial.rule, trial.values(), request)
        marks = {} if outcome.need else {name: label(each) for name, each in fields(outcome.result).items()}
        reply |= {"roll": outcome.html(), "done": not outcome.need, "marks": marks}


def _charts(library: Library, request: dict[str, Any], reply: dict[str, Any]) -> None:
    """They follow the inputs that the fence sets."""
    trial = _Trial(library, request, whole=True)
    followed = set(map(spelling, trial.spec.mapping("with")))
    texts = {name: text for name, text in trial.texts().items() if spelling(name) in followed}
    with trial.draft.in_force() as drafted:
        reply["charts"] = odds.charts(Spec(drafted, trial.spec.data, *_KEYS), texts, checked=False).html


def _varied(text: str) -> dict[str, str]:
    try:
        pairs = [word.partition("=") for word in shlex.split(re.sub(r"\s*(=|,|\.\.)\s*", r"\1", text))]
    except ValueError:
        pairs = [("", "", "")]
    if not all(name and values for name, _, values in pairs):
        raise RollbookError(
            say("Give each input its values, such as {example}.", example="pool=1..5 target=4,5")
        )
    return {name.lstrip(","): values.rstrip(",") for name, _, values in pairs}


def _answer(library: Library, request: dict[str, Any], reply: dict[str, Any]) -> None:
    """The reader's question, as `rollbook odds` would take it."""
    trial, question = _Trial(library, request), request["question"]
    varied = _varied(question["vary"])
    keys = {question["measure"]: question["subject"].strip()} | {"aim": question["aim"]}
    keys = {key: text for key, text in keys.items() if text or key in ("chance", "mean", "median")}
    texts = {name: text for name, text in trial.texts().items() if not spelt(name, varied)} | varied
    with trial.draft.in_force() as drafted:
        spec = odds_command.spec_of(drafted, {"rule": trial.name, "inputs": texts, "keys": keys})
        swept = sweep(spec)
        reply["answer"] = odds.drawn(spec, swept.title, swept).html
    if not trial.book or swept.measure.kind == "of":
        return
    try:
        asked = {"rule": trial.spec.text("rule"), "inputs": trial.for_book(texts), "keys": keys}
        theirs = sweep(odds_command.spec_of(library, asked))
        if theirs.places == swept.places:
            measure = replace(swept.measure, baseline=say("the book's rule"))
            against = swept._replace(measure=measure, baselines=theirs.points)
            reply["answer"] += odds.drawn(spec, sentence(str(measure)), against).html
    except RollbookError:
        reply["answer"] += note(
            say("The book's rule has no odds for these inputs, so there is nothing to compare.")
        )


_WANTS: dict[str, Callable[[Library, dict[str, Any], dict[str, Any]], None]] = {
    "view": _view,
    "roll": _roll,
    "charts": _charts,
    "answer": _answer,
}


def answer(library: Library, request: dict[str, Any]) -> dict[str, Any]:
    """A `fault` comes with its `line`, and with whatever was worked out before it."""
    reply: dict[str, Any] = {}
    if "want" not in request:  # The build's trial, which any fault should fail.
        return {"name": _Trial(library, request).name}
    try:
        _WANTS[request["want"]](library, request, reply)
    except (Exception, SystemExit) as error:
        message = str(error if isinstance(error, RollbookError) else explain(error))
        place = _PLACE.search(message)
        said = _PLACE.sub(lambda found: say("Line {number}", number=found[1]), message)
        reply |= {"fault": clip(said, 1_500), "line": int(place[1]) if place else 0}
    return reply


def _code(spec: Spec) -> str:
    if "code" in spec or "rule" not in spec:
        return spec.text("code", EXAMPLE) + "\n"
    rule = spec.rule()
    module = sys.modules[inspect.unwrap(rule.function).__module__]
    names = [name for name, value in vars(module).items() if value is rule]
    if not names or module not in drafts.loaded():
        with at("rule"):
            raise RollbookError(f"{rule.name} is not written in Python. Give the playground some 'code'.")
    source = inspect.getsource(module)
    return source if spec.one_of("show", "rule", "file") == "file" else needed_for(source, names[0])


def _check(trial: _Trial) -> None:
    """What the reader is forgiven, the author is told of."""
    with trial.draft.in_force():
        trial.spec.inputs(trial.rule.inputs)
        with at("of"):
            for name in trial.spec.texts("of"):
                field_named(trial.odds(), name)


def build(library: Library, data: Any) -> Built:
    spec = Spec(library, data, *_KEYS)
    request = {"ask": "playground", "spec": spec.data, "code": (code := _code(spec))}
    with at("code" if "code" in spec else "rule"):
        trial = _Trial(library, request)
    _check(trial)
    library.used.update(map(home_of, drafts.draft(library, code, trial.beside, False).imports))
    parts: dict[str, Any] = {}
    if "charts" in spec:
        _charts(library, request, parts)
    if spec.read("compact", bool, False):
        parts.clear()
    else:
        _view(library, request, parts)
    numbers = [name for name, field in trial.inputs.items() if field.kind is int]
    html = widget(
        spec.data,
        "playground",
        playground(spec.text("title", ""), code, f"{next(iter(numbers), 'pool')}=1..5", parts),
        id=f"playground-{trial.name}",
        data_name=trial.name,
    )
    return Built(html, trials=[request])
