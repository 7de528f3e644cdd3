"""Numbers as text. Halves round up, as they do at school, and 0% and 100% are written only when true."""

import math
from fractions import Fraction
from typing import Any

from rollbook.core.language import numeral, percentage
from rollbook.core.values import is_number


def is_finite(value: object) -> bool:
    """Whether it is a number that has a place on a chart. A loop with no end may give `math.inf`."""
    return type(value) is int or (is_number(value) and -math.inf < value < math.inf)  # type: ignore[operator]


def rounded(value: Any, places: int) -> int:
    """How many units of that decimal place. A float is taken as it is written, so 2.675 is a half."""
    top, bottom = (Fraction(repr(value)) if type(value) is float else value).as_integer_ratio()
    top, bottom = (top * 10**places, bottom) if places >= 0 else (top, bottom * 10**-places)
    units: int = (2 * abs(top) + bottom) // (2 * bottom)
    return units if top >= 0 else -units


def decimal(units: int, places: int) -> str:
    """What `rounded` gave, in English digits."""
    if places <= 0:
        return str(units * 10**-places).replace("-", "−")
    whole, part = divmod(abs(units), 10**places)
    return f"{'−' * (units < 0)}{whole}.{part:0{places}}"


def percent(chance: Any, places: int = 1) -> str:
    near = as_float(chance)
    if near in (0, 1):
        return percentage("100" if near else "0")
    least, whole = 10 ** -(places + 2), 10 ** (places + 2)
    if near < least:
        return percentage(f"<{decimal(1, places)}")
    if near > 1 - least:
        return percentage(f">{decimal(whole - 1, places)}")
    return percentage(decimal(rounded(chance, places + 2), places))


def places_for(value: Any, places: int) -> int:
    """A number under 1 gets two places, and as many more as it takes not to read as 0."""
    if abs(value) >= 1:
        return places
    return next((more for more in range(max(2, places), 13) if rounded(value, more)), 0)


def number(value: Any, places: int = 2) -> str:
    """With no zeros at the end of its decimals."""
    places = places_for(value, places)
    text = decimal(rounded(value, places), places)
    return numeral(text.rstrip("0").rstrip(".") if places > 0 else text)


def as_float(value: Any) -> float:
    """The nearest float, but never 0 or 1 for a value that is not."""
    top, bottom = value.as_integer_ratio()
    near: float = top / bottom
    if near in (0, 1) and (beyond := top - int(near) * bottom):
        return math.nextafter(near, math.inf if beyond > 0 else -math.inf)
    return near


def digits(value: Any) -> str:
    """For a spreadsheet."""
    text = f"{as_float(value):.12g}"
    return "0.999999999999" if text == "1" and value < 1 else text
