"""`@rule`: a plain function, made into something that can be rolled and asked for its odds."""

import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, TypeVar, overload

from rollbook.core.aims import Aim, checked
from rollbook.core.errors import RollbookError
from rollbook.core.estimate import Estimate
from rollbook.core.inputs import Input, inputs_of, read_inputs
from rollbook.core.odds import Odds
from rollbook.core.values import Token

if TYPE_CHECKING:
    from rollbook.core.aims import Adviser, Chart
    from rollbook.core.dice import Dice

P = ParamSpec("P")
R = TypeVar("R", covariant=True)


class Rule(Token, Generic[P, R]):
    """A function of dice and inputs. Call it with dice to roll it, or ask for its `odds`."""

    def __init__(
        self, function: Callable[Concatenate["Dice", P], R], name: str = "", aim: Aim | None = None
    ) -> None:
        code = getattr(inspect.unwrap(function), "__code__", None)
        if code is None or code.co_argcount < 1:
            raise RollbookError("@rule goes on a function whose first argument is the dice.")
        self.function: Callable[..., R] = function
        functools.update_wrapper(self, self.function, updated=())
        self.name = name or function.__name__.replace("_", "-")
        self.aim = aim if aim is None else checked(aim)
        self.summary = " ".join((function.__doc__ or "").strip().split("\n\n")[0].split())

    def __call__(self, dice: "Dice", /, *args: P.args, **kwargs: P.kwargs) -> R:
        try:
            call = dice._call
        except AttributeError:
            raise RollbookError(f"Pass the dice first: {self.function.__name__}(dice, …).") from None
        return call(self, args, kwargs)

    def __repr__(self) -> str:
        return f"<rule {self.name}>"

    @functools.cached_property
    def inputs(self) -> dict[str, Input]:
        return inputs_of(self.function)

    def read(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Check inputs against the signature, reading any that are text, and add the defaults."""
        return read_inputs(self.inputs, given)

    def odds(self, /, **inputs: Any) -> Odds[Any]:
        """The exact chance of each result."""
        from rollbook import exact  # A roll does not wait for it.

        return exact.odds(self, self.read(inputs))

    def aiming(self, aim: Aim) -> "Rule[P, R]":
        """This rule with every choice made for the highest mean of `aim(result)`, in place of its own aim."""
        return Rule(self.function, self.name, aim)

    def strategy(self, variables: Sequence[str], /, **inputs: Any) -> "Chart":
        """What best play chooses, for each value that these variables of the rule have at a choice."""
        from rollbook import exact

        return exact.strategy(self, self.read(inputs), variables)

    def _odds_of_call(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Odds[Any]:
        from rollbook import exact

        return exact.odds(self, kwargs, args=args)

    def _adviser(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> "Adviser":
        from rollbook import exact

        return exact.adviser(self, args, kwargs)

    def _can_end(self, *args: Any) -> bool:
        """Whether it might ever give a result. Where that cannot be worked out, it might."""
        from rollbook import exact

        return exact.can_end(self, args)

    def estimate(self, rolls: int | None = None, /, **inputs: Any) -> Estimate[Any]:
        """The chance of each result in many seeded rolls, for a rule that is too big for exact odds."""
        from rollbook.rolling.estimating import estimate

        return estimate(self, self.read(inputs), rolls)

    def given(self, /, **inputs: Any) -> "Rule[..., R]":
        """This rule with its inputs filled in, to use as a die."""
        values = tuple(self.read(inputs).items())

        def filled_in(dice: "Dice") -> R:
            return self(dice, **dict(values))  # type: ignore[call-arg]

        return Rule(filled_in, self.name)


@overload
def rule(function: Callable[Concatenate["Dice", P], R], /) -> Rule[P, R]: ...


@overload
def rule(*, aim: Aim) -> Callable[[Callable[Concatenate["Dice", P], R]], Rule[P, R]]: ...


def rule(function: Any = None, *, aim: Aim | None = None) -> Any:
    """Mark a function as a rule. Its name in a book is the function's, with hyphens.

    With an `aim`, the player makes every choice for the highest mean of `aim(result)`. That may be a tuple of
    priorities, or a dict that names them. `"high"` and `"low"` aim at the result itself.
    """
    return (
        Rule(function, aim=aim) if function is not None or aim is None else functools.partial(Rule, aim=aim)
    )
