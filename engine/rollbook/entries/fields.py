"""A record's cells, read as its dataclass's fields. Inputs do the checking, once a cell is tidied."""

import re
import unicodedata
from collections.abc import Container
from fractions import Fraction
from typing import Any, Self, get_origin

from rollbook.core.dice import Dice
from rollbook.core.entries import has_entries
from rollbook.core.errors import RollbookError, clip
from rollbook.core.inputs import REQUIRED, Input, inputs_of, read_number
from rollbook.core.language import unmistakable
from rollbook.entries.headings import Path, item_of
from rollbook.notation import notation

_NUMBERS = (int, float, Fraction)
_DASHES = ("-", "–", "—", "−")
# A tick, and what spreadsheets write for TRUE and FALSE in the languages where they translate it.
_YES = "y x ✓ ✔ wahr vrai verdadero vero verdadeiro waar sant sand tosi prawda pravda igaz истина"
_NO = "n falsch faux falso onwaar falskt falsk usann epätosi fałsz nepravda hamis ложь"
_TRUTHS = dict.fromkeys(_YES.split(), "yes") | dict.fromkeys(_NO.split(), "no")


class Notation(str):
    """Text that is dice notation, checked as it is read. Call it with the dice to roll it."""

    __slots__ = ()

    def __new__(cls, text: str) -> Self:
        self = super().__new__(cls, text.strip())
        notation(self.dice)
        return self

    @property
    def dice(self) -> str:
        """What is rolled. In a stat block, the figure before dice in brackets need not be their average."""
        return re.sub(r"(?i)^\d+\s+(?=\([^()]*[dw]\d)", "", str(self))

    def __call__(self, dice: Dice) -> int:
        return notation(self.dice)(dice)


class CellError(RollbookError):
    def __init__(self, message: str, path: Path) -> None:
        super().__init__(message)
        self.path = path


def read_fields(
    kind: type, record: dict[str, Any], decimal: str, skip: Container[str] = ()
) -> dict[str, Any]:
    """The value of each field but those in `skip`. `decimal` is the file's decimal mark."""
    values = {}
    for name, field in inputs_of(kind).items():
        if name in skip:
            continue
        try:
            if name not in record and field.default is REQUIRED and not field.optional:
                raise RollbookError(f"{name} is missing.")
            values[name] = _value(field, record.get(name), decimal)
        except (RollbookError, ValueError) as error:
            raise CellError(str(error), (name, *getattr(error, "path", ()))) from None
    return values


def is_blank(cell: Any) -> bool:
    if isinstance(cell, dict):
        return all(map(is_blank, cell.values()))
    return cell is None or (isinstance(cell, str) and not cell.strip())


def _value(field: Input, cell: Any, decimal: str) -> Any:
    cell = _tidied(cell) if isinstance(cell, str) else cell
    is_free_text = field.kind is str and not field.options()
    if is_blank(cell) or (cell in _DASHES and not is_free_text and cell not in (field.options() or ())):
        return _blank(field, is_free_text)
    if isinstance(cell, dict) and field.fields():
        return field.kind(**read_fields(field.kind, cell, decimal))
    if item := item_of(field):
        items = _items(cell, item) if isinstance(cell, str) else cell if isinstance(cell, list) else [cell]
        return get_origin(field.kind)(_value(item, each, decimal) for each in items if not is_blank(each))
    if isinstance(cell, str):
        if is_free_text:
            return cell  # A description may be longer than a reader's input.
        if field.kind in _NUMBERS:
            cell = _number(cell, field.kind is int, decimal)
        elif field.kind is bool:
            cell = _TRUTHS.get(cell.lower(), cell)
    return field.read(cell)


def _tidied(text: str) -> str:
    """Without the unseen differences that pasting leaves, which would make two like words unequal."""
    text = unicodedata.normalize("NFC", text).replace("\u200b", "").replace("\ufeff", "")
    return re.sub(r"(?<=\w)\xa0(?=\w)", " ", text).strip()


def _blank(field: Input, is_free_text: bool) -> Any:
    if field.default is not REQUIRED:
        return Notation(field.default) if field.kind is Notation and field.default else field.default
    if field.optional:
        return None
    if is_free_text or field.kind is bool or item_of(field):
        return (get_origin(field.kind) or field.kind)()
    raise RollbookError(f"{field.name} is empty, and has no default.")


def _items(text: str, item: Input) -> list[str]:
    """Lines or semicolons divide a list, or else commas outside brackets, or spaces between numbers."""
    if re.search("[\n;]", text):
        return re.split("[\n;]", text)
    if has_entries(item.kind) and _is_one(text, item):
        return [text]
    return re.split(r"[,\s]+" if item.kind in _NUMBERS else r",(?![^()]*\))", text)


def _is_one(text: str, item: Input) -> bool:
    try:
        item.read(text)
    except RollbookError:
        return False
    return True


def _number(text: str, is_whole: bool, decimal: str) -> str:
    """A number as any spreadsheet shows it, such as `1 200,5` or `25%`, in the form that an input reads."""
    bare = re.sub(r"\s", " ", re.sub("[$€£¥]", "", text)).strip()
    if mixed := re.fullmatch(r"(\d{0,9}) ?([¼-¾⅐-⅞])", bare):
        return str(int(mixed[1] or 0) + Fraction(unicodedata.numeric(mixed[2])).limit_denominator(10))
    found = re.fullmatch(r"([-+−–]?) ?([\d.,][\d.,'’ ]{0,60}?)(?:[eE]([-+]?\d\d?))? ?(%?)", bare)
    if not found:
        return text
    sign, digits, exponent, percent = found.groups()
    if exponent:
        digits = digits.replace(",", ".")
    elif re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits):
        is_fraction = decimal in digits
        if is_fraction == is_whole:
            whole, rest = digits[:-4], digits[-3:]
            raise RollbookError(
                f"{clip(text)!r} could be {whole}{rest} or {f'{whole}.{rest}'.rstrip('0').rstrip('.')}. "
                f"Write {whole}{rest} with no mark for thousands, or a fraction with more or fewer decimals."
            )
        digits = digits.replace(",", ".") if is_fraction else digits[:-4] + digits[-3:]
    elif grouped := re.fullmatch(r"([1-9]\d{0,2}([.,'’\s])\d{3}(?:\2\d{3})*)((?!\2)[.,]\d+)?", digits):
        digits = grouped[1].replace(grouped[2], "") + (grouped[3] or "").replace(",", ".")
    else:
        digits = digits.replace(",", ".")
    number = read_number(sign + digits)
    if number is None:
        return text
    number *= Fraction(10) ** (int(exponent or 0) - 2 * len(percent))
    if is_whole and (percent or number % 1):
        return text
    return str(number) if exponent or percent else unmistakable(sign + digits)
