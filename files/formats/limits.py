"""How large a file may be, and the refusals that the readers share."""

from ...model.errors import Reason, SetoutError

MAX_BYTES = 128_000_000
# Brushes and entities, footprints, or objects and collections.
MAX_ITEMS = 200_000
MAX_BRUSH_FACES = 512
# Of brackets in JSON, and of groups or collections.
MAX_NESTING = 64


def check_count(count: int, what: str) -> None:
    if count > MAX_ITEMS:
        raise SetoutError(Reason.OVER_LIMIT, f"It has over {MAX_ITEMS:,} {what}. Divide it into several files")


def unreadable(message: str) -> SetoutError:
    return SetoutError(Reason.BAD_VALUE, message)
