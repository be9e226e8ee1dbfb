"""Single numbers as people write them, read into exact fractions and written back as decimals."""

import math
import re
import unicodedata
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from .errors import Reason, SetoutError

# Wide enough for any double at any unit scale, and small enough to keep exact arithmetic instant.
MAX_EXPONENT = 1000

_LOOKALIKES = {
    " ": "\u00a0\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000",
    "": "\u200b\u200e\u200f\u202a\u202c\u2060\ufeff",
    "-": "\u2010\u2011\u2012\u2013\u2212",
    "'": "\u00b4\u02b9\u02bc\u2018\u2019\u2032",
    '"': "\u02ba\u201c\u201d\u2033",
    "*": "\u00d7",
    "/": "\u00f7\u2215",
    "°": "\u00ba\u02da",
    "µ": "\u03bc",
    "mm": "\u339c",
    "cm": "\u339d",
    "km": "\u339e",
}
# Not NFKC, which would turn 10² into 102 and 1½ into 11/2.
_TO_PLAIN = {ord(odd): plain for plain, odds in _LOOKALIKES.items() for odd in odds}
_TO_PLAIN |= {full_width: chr(full_width - 0xFEE0) for full_width in range(0xFF01, 0xFF5F)}

_TIMES = re.compile(r"[xX\u0445](?= *[-\d.,(])")
_NUMERAL = re.compile(
    r"(?P<digits>(?:[1-9]\d{0,2}(?P<gap>[ '])\d{3}(?:(?P=gap)\d{3})*(?!\d)|[.,]?\d)[\d.,]*)"
    r"(?:[eE](?P<exponent>[+-]?\d+))?",
    re.ASCII,
)
_PLAIN = re.compile(r"\d*[.,]?\d*")
_GROUPED = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<gap>[ '.,])\d{3}(?:(?P=gap)\d{3})*)(?:(?!(?P=gap))[.,](?P<tail>\d*))?"
)
_EITHER_COMMA = re.compile(r"[1-9]\d{0,2},\d{3}")
_INCHES_NEXT = re.compile(r' *(?:"|in)', re.IGNORECASE)
_FRACTION = re.compile(
    r"(?:(?P<whole>\d+)(?P<joint> +|-|(?=[¼-¾⅐-⅞])))?"
    r"(?P<part>[¼-¾⅐-⅞]|(?P<top>[1-9]\d*)(?P<slash>[/\u2044])(?P<bottom>\d+)(?![\d.,eE]))",
    re.ASCII,
)


def plain_text(text: str) -> str:
    """The text with the typography of word processors, spreadsheets and web pages undone."""
    plain = text.translate(_TO_PLAIN).replace("''", '"').strip().removeprefix("=")
    return _TIMES.sub("*", plain)


def read_number(text: str, start: int) -> tuple[Fraction, int] | None:
    """The unsigned number at `start` of a plain text and where it ends, or None if there is none."""
    return _read_fraction(text, start) or _read_decimal(text, start)


def two_readings(digits: str) -> SetoutError:
    """For a number whose one mark could be decimal or set off thousands."""
    whole, tail = re.split("[.,]", digits)
    decimal = f"{whole}.{tail}".rstrip("0").rstrip(".")
    return SetoutError(Reason.AMBIGUOUS, f"{digits} could mean {decimal} or {whole}{tail}: write one of those")


def _read_fraction(text: str, start: int) -> tuple[Fraction, int] | None:
    match = _FRACTION.match(text, start)
    if not match:
        return None
    whole, written = match["whole"], match["part"]
    top, bottom = map(int, re.split("[/\u2044]", unicodedata.normalize("NFKC", written)))
    if top >= bottom or (whole is None and match["slash"] == "/"):
        # An ordinary division, which has to keep its place in a chain such as 6/2/3.
        return None
    if match["joint"] and text[:start].endswith("/") and text[: start - 1][-1:].isdigit():
        # The digits are a denominator, so 3/4-1/8 is a subtraction and holds no 4-1/8.
        if match["joint"] == "-":
            return None
        raise SetoutError(
            Reason.AMBIGUOUS,
            f"/{match[0]} could be two fractions or a division: add an operator or write /({match[0]})",
        )
    if match["joint"] == "-" and not _INCHES_NEXT.match(text, match.end()):
        # Only inches are customarily written 1-1/2.
        raise SetoutError(
            Reason.AMBIGUOUS,
            f"{match[0]} could be a mixed number or a subtraction: write {whole} {written} or {whole} - {written}",
        )
    if match["joint"] == " " and len(whole) <= 3 and 100 <= top <= 999:
        raise SetoutError(
            Reason.AMBIGUOUS, f"{match[0]} could mean ({whole} + {written}) or {whole}{written}: write one of those"
        )
    return int(whole or 0) + Fraction(top, bottom), match.end()


def _read_decimal(text: str, start: int) -> tuple[Fraction, int] | None:
    match = _NUMERAL.match(text, start)
    if not match:
        return None
    digits = match["digits"]
    if _EITHER_COMMA.fullmatch(digits):
        raise two_readings(digits)
    if match["gap"] == "'" and digits.count("'") == 1 and _INCHES_NEXT.match(text, match.end()):
        feet, inches = digits.split("'")
        raise SetoutError(
            Reason.AMBIGUOUS, f"{digits} could mean {feet} ft {inches} in or {feet}{inches} in: write one of those"
        )

    if _PLAIN.fullmatch(digits) and not digits.endswith(","):
        whole, _, tail = digits.replace(",", ".").partition(".")
    elif (grouped := _GROUPED.fullmatch(digits)) and not digits.endswith(","):
        whole, tail = grouped["whole"].replace(grouped["gap"], ""), grouped["tail"] or ""
    else:
        raise SetoutError(
            Reason.BAD_VALUE,
            f"{digits} is not one number: it can have one decimal mark, and thousands in groups of three",
        )
    exponent = int(match["exponent"] or 0)
    if abs(exponent) > MAX_EXPONENT:
        raise SetoutError(Reason.BAD_VALUE, f"{match[0]} is too {'large' if exponent > 0 else 'small'} to work with")
    return int(whole + tail) * Fraction(10) ** (exponent - len(tail)), match.end()


def shortest_decimal(value: float, step: Fraction) -> str:
    """The number with the fewest digits which, multiplied by `step` exactly, rounds to `value`."""
    if value == 0:
        return "0"
    if step == 1:
        return _written(Decimal(repr(value)))

    size = abs(value)
    top, bottom = size.as_integer_ratio()
    top, bottom = top * step.denominator, bottom * step.numerator

    def multiple_of_ten_to_the(exponent: int) -> int | None:
        up, down = (10**exponent, 1) if exponent >= 0 else (1, 10**-exponent)
        below, rest = divmod(top * down, bottom * up)
        # The farther neighbour can be the one that fits, since doubles are unevenly spaced at a power of two.
        for count in (below, below + 1) if 2 * rest <= bottom * up else (below + 1, below):
            try:
                if count * up * step.numerator / (down * step.denominator) == size:
                    return count
            except OverflowError:
                continue
        return None

    # Seventeen digits always fit; the margins cover the error of the logarithms.
    magnitude = math.floor(math.log10(top) - math.log10(bottom))
    fits, too_coarse = magnitude - 18, magnitude + 3
    while too_coarse - fits > 1:
        middle = (fits + too_coarse) // 2
        if multiple_of_ten_to_the(middle) is None:
            too_coarse = middle
        else:
            fits = middle
    return _written(Decimal(f"{'-' if value < 0 else ''}{multiple_of_ten_to_the(fits)}e{fits}"))


def rounded_decimal(value: float, step: Fraction, decimals: int) -> str:
    """`value / step` to at most that many decimal places."""
    exact = Fraction(value) / step
    if abs(exact) >= 10**16:
        return shortest_decimal(value, step)
    count = round(exact * 10**decimals)
    return _written(Decimal(f"{count}e-{decimals}")) if count else "0"


def to_places(value: float, decimals: int) -> Decimal:
    """As by hand, where 3.25 x 3.9 is 12.68. In floats a half falls either way, and equal rooms would differ."""
    tidy = Decimal(f"{value:.{decimals + 6}f}")
    return tidy.quantize(Decimal(10) ** -decimals, context=Context(MAX_EXPONENT, ROUND_HALF_UP))


def _written(number: Decimal) -> str:
    digits, mark, exponent = format(number, "f" if -10 < number.adjusted() < 16 else "e").partition("e")
    if "." in digits:
        digits = digits.rstrip("0").rstrip(".")
    return digits + mark + exponent.lstrip("+")
