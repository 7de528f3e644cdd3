"""Telling an author the inputs and the dice that led to an error."""

from typing import Any

from rollbook.core.dice import Dice, Offer
from rollbook.core.errors import RollbookError, called, clip, explain, is_authors, written
from rollbook.core.hands import Hand
from rollbook.core.questions import Question, throws_of
from rollbook.core.roll import Throws
from rollbook.core.rule import Rule
from rollbook.core.values import label
from rollbook.core.views import Throw, View

_MOST = 8


class Narrating(Dice):
    """Put before other dice, it keeps what each rule that is under way has been told."""

    _told: list[str] | None = None
    _story: tuple[BaseException, str, list[str]] | None = None

    def explained(self, error: BaseException) -> RollbookError:
        """As it came about in the innermost rule that it left."""
        if not self._story:
            return explain(error)
        _, inputs, told = self._story
        return explain(
            error, inputs, (told and f"Dice: {'…; ' * (len(told) > _MOST)}{'; '.join(told[-_MOST:])}") or ""
        )

    def _tell(self, what: str, answer: Any) -> Any:
        if self._told is not None:
            self._told.append(f"{what} {clip(written(answer, label))}")
        return answer

    def _ask(self, question: Question, throws: Throws, quietly: bool = False) -> Any:
        answer = super()._ask(question, throws, quietly)  # type: ignore[safe-super]
        return answer if quietly else self._tell(f"{_dice(throws_of(question))} {question.kind}", answer)

    def _pick(self, view: View, throws: Throws, sizes: tuple[int, ...], offer: Offer) -> Hand:
        return self._tell(f"{_dice(view.throws())} pick", super()._pick(view, throws, sizes, offer))  # type: ignore[no-any-return, safe-super]

    def _choose(self, offer: Offer) -> int:
        taken = super()._choose(offer)  # type: ignore[safe-super]
        if type(offer.options) is tuple:  # A pick's are a list, and it tells its own.
            self._tell("chose", offer.options[taken])
        return taken

    def _call(self, rule: Rule[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if self._told is not None and not is_authors(rule.__module__):
            return super()._call(rule, args, kwargs)  # type: ignore[safe-super]
        outer, self._told = self._told, []
        try:
            result = super()._call(rule, args, kwargs)  # type: ignore[safe-super]
        except BaseException as error:
            if not self._story or self._story[0] is not error:
                self._story = (
                    error,
                    called(rule, args, kwargs) if is_authors(rule.__module__) else "",
                    self._told,
                )
            raise
        finally:
            self._told = outer
        return self._tell(f"{rule.name} gave", result)


def _dice(throws: list[Throw]) -> str:
    return " + ".join(f"{throw.count}{throw.die.name}" for throw in throws)
