"""How far input may go, and the checks that hold it there. Lengths are in scene units."""

from numbers import Integral

from ..errors import Reason, SetoutError
from ..geometry.tolerances import NEARLY_ROUND
from ..vectors import finite_number

MAX_SIZE = 1_000_000.0  # A kilometre, even in a scene whose unit is the millimetre.
MIN_SIZE = 0.001
MAX_FEATURES = 1_000
MAX_POINTS = 1_024
MAX_CYLINDER_SEGMENTS = 1_024
MAX_BEVEL_SEGMENTS = 32
MAX_STEPS = 500
MAX_ROW = 200
MAX_FACES = 100_000
MAX_NAME_LENGTH = 64
MAX_RECORD_LENGTH = 1_000_000
MAX_ID = 2**31 - 1

# A push that misses a parallel face by less than this lands on it. Just under MIN_SIZE, which must stay possible.
NEAR_MISS = 0.999 * MIN_SIZE


def coordinate(value: object, what: str) -> float:
    number = finite_number(value, what)
    if abs(number) > MAX_SIZE:
        raise SetoutError(Reason.OVER_LIMIT, f"{what} can be at most {MAX_SIZE:g}, not {number:g}")
    return number


def length(value: object, what: str) -> float:
    number = coordinate(value, what)
    if number < NEAR_MISS:
        raise SetoutError(Reason.BAD_VALUE, f"{what} must be at least {MIN_SIZE:g}, not {number:g}")
    return number


def tidy(value: float) -> float:
    """0.1 + 0.2 as 0.3. A value that arithmetic has left a hair from a round one becomes that."""
    rounded = round(value, 8) + 0.0
    return float(rounded if abs(rounded - value) < NEARLY_ROUND else value)


def whole_number(value: object, least: int, most: int, what: str) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise SetoutError(Reason.BAD_VALUE, f"{what} must be a whole number, not {type(value).__name__}")
    number = int(value)
    if number < least:
        raise SetoutError(Reason.BAD_VALUE, f"{what} must be at least {least}")
    if number > most:
        raise SetoutError(Reason.OVER_LIMIT, f"{what} can be at most {most}")
    return number


def face_name(value: object) -> str:
    if not isinstance(value, str):
        raise SetoutError(Reason.BAD_VALUE, f"A face is given by its name, such as '+X', not {type(value).__name__}")
    if len(value) > MAX_NAME_LENGTH:
        raise SetoutError(Reason.OVER_LIMIT, f"A face name has at most {MAX_NAME_LENGTH} characters")
    if not value.isprintable():
        raise SetoutError(Reason.BAD_VALUE, "A face name has only printable characters")
    return str(value)
