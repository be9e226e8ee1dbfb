"""Lengths and angles as people type them. The arithmetic is exact, is rounded once, and evaluates no code."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from .errors import Reason, SetoutError
from .numerals import plain_text, read_number, rounded_decimal, shortest_decimal, two_readings
from .vectors import finite_number

MAX_TEXT_LENGTH = 256
MAX_NESTING = 32
MAX_DECIMALS = 30
SYMBOLS = ("km", "m", "cm", "mm", "µm", "mi", "ft", "in", "thou", "")

_INCH = Fraction("0.0254")
_FOOT = 12 * _INCH


def _metric(prefix: str) -> str:
    return " ".join(prefix + ending for ending in ("metre", "metres", "meter", "meters"))


_METRES = {
    name: size
    for size, names in (
        (Fraction(1000), f"km kms км 千米 {_metric('kilo')}"),
        (Fraction(1), f"m м 米 {_metric('')}"),
        (Fraction("1e-1"), f"dm дм {_metric('deci')}"),
        (Fraction("1e-2"), f"cm cms см 厘米 {_metric('centi')}"),
        (Fraction("1e-3"), f"mm mms мм 毫米 {_metric('milli')}"),
        (Fraction("1e-6"), f"µm um micron microns {_metric('micro')}"),
        (Fraction("1e-9"), f"nm {_metric('nano')}"),
        (5280 * _FOOT, "mi mile miles"),
        (3 * _FOOT, "yd yds yard yards"),
        (_FOOT, "' ft foot feet"),
        (_INCH, '" in ins inch inches'),
        (_INCH / 1000, "thou thous"),
    )
    for name in names.split()
}
_DEGREES = dict.fromkeys(("°", "deg", "degs", "degree", "degrees"), Fraction(1))

# The full stop of "ft." belongs to the name, so that 3ft.4in is never read as 0.4 in.
_UNIT = re.compile(r""" *(?:(['"°])|([^\W\d_¼-¾⅐-⅞]+)(\.?))""")
_WORD = re.compile(r"[^\W\d_¼-¾⅐-⅞]+")
_SLASH = re.compile(r" */ *")
_DASH = re.compile(r" *- *")
_TIMES_OR_OVER = re.compile(r" *[*/]")
_BETWEEN_PARTS = re.compile(r",? *")
_CENTIMETRES = re.compile(r"[, ]*[0-9]{2}")
# Nobody gives millimetres three decimals that end in a zero, and Setout never shows them so.
_THOUSANDS_POINT = re.compile(r"[1-9]\d{0,2}\.\d\d0")
_SMALL = {_METRES[name] for name in ("cm", "mm", "µm")}


@dataclass(frozen=True)
class Units:
    """A scene's unit scale, and the unit in which it shows lengths and reads bare numbers ("" for scene units)."""

    metres_per_unit: float = 1.0
    symbol: str = "m"

    def __post_init__(self) -> None:
        if finite_number(self.metres_per_unit, "The unit scale") <= 0:
            raise SetoutError(Reason.BAD_VALUE, f"The unit scale must be above zero, not {self.metres_per_unit}")
        if self.symbol not in SYMBOLS:
            raise SetoutError(Reason.BAD_VALUE, f"A scene cannot show lengths in {self.symbol!r}")

    @property
    def is_imperial(self) -> bool:
        return self.symbol in ("mi", "yd", "ft", "in", "thou")


_IN_METRES = Units()


def parse_length(text: str, units: Units = _IN_METRES) -> float:
    """The typed length in scene units."""
    scale, step = _scale_and_step(units)
    return _rounded(_Reader(text, "length", _METRES, step * scale).read() / scale)


def parse_number(text: str) -> float:
    """The typed number, which may be marked as degrees."""
    return _rounded(_Reader(text, "number", _DEGREES, Fraction(1)).read())


def format_length(value: float, units: Units = _IN_METRES, decimals: int | None = None) -> str:
    """A length in scene units as text: rounded to `decimals`, or else the shortest that reads back exactly."""
    value = finite_number(value, "A length")
    _, step = _scale_and_step(units)
    if decimals is None:
        number = shortest_decimal(value, step)
    elif type(decimals) is int and 0 <= decimals <= MAX_DECIMALS:
        number = rounded_decimal(value, step, decimals)
    else:
        raise SetoutError(Reason.BAD_VALUE, f"Decimals must be a whole number from 0 to {MAX_DECIMALS}")
    return f"{number} {units.symbol}" if units.symbol else number


@lru_cache(maxsize=32)
def _scale_and_step(units: Units) -> tuple[Fraction, Fraction]:
    """Metres in a scene unit, and scene units in a shown unit."""
    # A scale of 0.001 means one thousandth, not the double nearest to it.
    scale = Fraction(repr(float(units.metres_per_unit)))
    return scale, _METRES[units.symbol] / scale if units.symbol else Fraction(1)


def _rounded(exact: Fraction) -> float:
    try:
        return float(exact) or 0.0  # Never -0.0.
    except OverflowError:
        raise _bad("The value is too large to work with") from None


def _bad(message: str) -> SetoutError:
    return SetoutError(Reason.BAD_VALUE, message)


def _divided(top: Fraction, bottom: Fraction) -> Fraction:
    if not bottom:
        raise _bad("Cannot divide by zero")
    return top / bottom


class _Value(NamedTuple):
    amount: Fraction
    power: int  # Of the unit: 0 for a bare number, 1 for a length, 2 for an area.


class _Part(NamedTuple):
    """One number with its unit, such as the 4in of 3ft 4in."""

    number: Fraction
    unit: Fraction | None
    end: int


class _Reader:
    """Recursive descent over one text. `bare` is the size of the unit that a number without one is in."""

    def __init__(self, text: str, noun: str, sizes: Mapping[str, Fraction], bare: Fraction) -> None:
        if not isinstance(text, str):
            raise _bad(f"A typed {noun} must be text, not {type(text).__name__}")
        if len(text) > MAX_TEXT_LENGTH:
            raise SetoutError(
                Reason.OVER_LIMIT, f"A typed {noun} can have {MAX_TEXT_LENGTH} characters at most, not {len(text)}"
            )
        self.text = plain_text(text)
        self.noun = noun
        self.sizes = sizes
        self.bare = bare
        self.at = 0
        self.met_a_unit = False

    def read(self) -> Fraction:
        if not self.text:
            raise _bad(f"The text is empty: type a {self.noun}")
        value = self._sum(0)
        if self._peek():
            raise self._unexpected("an operator")
        if value.power == 0 and self.met_a_unit:
            raise _bad(f"The units cancel out, which leaves a ratio and not a {self.noun}")
        return self._measure(value)

    def _measure(self, value: _Value) -> Fraction:
        if value.power not in (0, 1):
            raise _bad(f"The units do not work out to a {self.noun}: multiply and divide by numbers without a unit")
        return value.amount if value.power else value.amount * self.bare

    def _peek(self) -> str:
        while self.text.startswith(" ", self.at):
            self.at += 1
        return self.text[self.at : self.at + 1]

    def _take(self, choices: str) -> str:
        found = self._peek()
        if not found or found not in choices:
            return ""
        self.at += 1
        return found

    def _unexpected(self, wanted: str) -> SetoutError:
        found = self._peek()
        if not found:
            return _bad(f"The text ends where {wanted} should follow")
        if found in "\t\r\n":
            return _bad(f"The text has several lines or cells: paste one {self.noun}")
        word = _WORD.match(self.text, self.at)
        return _bad(f"Expected {wanted}, not {word[0] if word else self.text[self.at : self.at + 20]!r}")

    def _sum(self, depth: int) -> _Value:
        total = self._product(depth)
        while sign := self._take("+-"):
            term = self._product(depth)
            if term.power != total.power:
                total, term = _Value(self._measure(total), 1), _Value(self._measure(term), 1)
            total = _Value(total.amount + (term.amount if sign == "+" else -term.amount), total.power)
        return total

    def _product(self, depth: int) -> _Value:
        amount, power = self._signed(depth)
        while operator := self._take("*/"):
            factor = self._signed(depth)
            if operator == "*":
                amount, power = amount * factor.amount, power + factor.power
            else:
                amount, power = _divided(amount, factor.amount), power - factor.power
        return _Value(amount, power)

    def _signed(self, depth: int) -> _Value:
        negative = False
        while sign := self._take("+-"):
            negative ^= sign == "-"
        value = self._bracketed(depth + 1) if self._take("(") else self._quantity()
        return _Value(-value.amount, value.power) if negative else value

    def _bracketed(self, depth: int) -> _Value:
        if depth > MAX_NESTING:
            raise SetoutError(Reason.OVER_LIMIT, f"Parentheses can be nested {MAX_NESTING} deep at most")
        value = self._sum(depth)
        if not self._take(")"):
            raise self._unexpected("a closing parenthesis")
        unit, self.at = self._unit(self.at)
        return _Value(value.amount * unit, value.power + 1) if unit else value

    def _quantity(self) -> _Value:
        """A bare number, or parts in ever smaller units that add up, such as 1m 50cm."""
        self._peek()
        start = self.at
        part = self._part(start)
        if part is None:
            raise self._unexpected("a number")
        self.at = part.end
        if part.unit is None:
            return _Value(part.number, 0)

        unit, total = part.unit, part.number * part.unit
        while part := (unit == _FOOT and self._dashed_inches(start)) or self._next_part():
            written = self.text[start : part.end]
            smaller = part.unit
            if smaller is None:
                # 5'10 and 1m50 have one reading; 1m 5 could be 1.5 m or 1.05 m, and 5'1/2 a half inch or a division.
                centimetres = (
                    unit == 1 and self.sizes is _METRES and _CENTIMETRES.fullmatch(self.text, self.at, part.end)
                )
                if not (centimetres or (unit == _FOOT and part.number < 12)) or _SLASH.match(self.text, part.end):
                    raise SetoutError(Reason.AMBIGUOUS, f"The last number of {written} needs a unit")
                smaller = _METRES["cm"] if centimetres else _INCH
            if smaller >= unit:
                raise _bad(f"{written} needs an operator between its parts, or the larger unit first")
            unit, total, self.at = smaller, total + part.number * smaller, part.end
        return _Value(total, 1)

    def _next_part(self) -> _Part | None:
        gap = _BETWEEN_PARTS.match(self.text, self.at)
        return gap and self._part(gap.end())

    def _dashed_inches(self, start: int) -> _Part | None:
        """The inches of an architect's 3'-4", or None if what follows the feet is not that."""
        dash = _DASH.match(self.text, self.at)
        part = dash and self._part(dash.end())
        if not dash or not part or part.unit not in (_INCH, None):
            return None
        marked, tight = self.text[self.at - 1] == "'", dash[0] == "-"
        # Drawings have 3'-4", 3' - 4" and 3'-4. In 3' - 4"*2 the last two may be a subtraction, and so may 3ft-4in.
        alone = (tight or part.unit) and not _TIMES_OR_OVER.match(self.text, part.end)
        if not part.number or (marked and part.number < 12 and (alone or (tight and part.unit))):
            return part
        if (marked and (tight or part.number < 12)) or (tight and part.unit and part.number < 12):
            feet, rest = self.text[start : self.at], self.text[dash.end() : part.end]
            inches = rest if part.unit else f'{rest}"'
            raise SetoutError(
                Reason.AMBIGUOUS,
                f"{feet}{dash[0]}{rest} could be feet and inches or a subtraction: "
                f"write {feet} {inches} or {feet} - ({rest})",
            )
        return None

    def _part(self, start: int) -> _Part | None:
        if not (found := read_number(self.text, start)):
            return None
        number, end = found
        # In 3/4 in the unit belongs to the whole fraction, not to the 4.
        if (slash := _SLASH.match(self.text, end)) and (below := read_number(self.text, slash.end())):
            unit, unit_end = self._unit(below[1])
            if unit:
                return _Part(_divided(number, below[0]), unit, unit_end)
        part, written = _Part(number, *self._unit(end)), self.text[start:end]
        if (part.unit or self.bare) in _SMALL and _THOUSANDS_POINT.fullmatch(written):
            raise two_readings(written)
        return part

    def _unit(self, start: int) -> tuple[Fraction | None, int]:
        if not (match := _UNIT.match(self.text, start)):
            return None, start
        name = match[1] or match[2]
        # Upper-casing µ gives the Greek capital, which lower-cases to another code point.
        key = name.lower().replace("\u03bc", "µ")
        if key in self.sizes:
            if match[3] and self.text[match.end() : match.end() + 1].isdigit():
                raise SetoutError(Reason.AMBIGUOUS, f"The point after {name} could be a full stop or a decimal point")
            self.met_a_unit = True
            return self.sizes[key], match.end()
        if self.sizes is _DEGREES:
            raise _bad(f"Expected a plain number or degrees, not {name!r}")
        if key in ("mil", "mils"):
            raise SetoutError(Reason.AMBIGUOUS, f"{name} could mean thou or mm: write one of those")
        raise _bad(f"{name!r} is not a unit of length: use km, m, cm, mm, µm, mi, yd, ft, in or thou")
