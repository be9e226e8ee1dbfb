"""A part is one of a group's objects as one copy shows it. Its id holds the copy's, so it needs no table."""

from typing import TypeVar

import numpy as np

from ..errors import Reason, SetoutError
from ..vectors import Array

# An object's id has 32 bits.
_SHIFT = 32
# Of groups within groups. Blender draws instances seven deep, and an open group adds a level.
DEEPEST = 6

_Ids = TypeVar("_Ids", int, Array)


def part_id(copy: _Ids, number: _Ids) -> _Ids:
    return copy << _SHIFT | number


def is_part(id: int) -> bool:
    return id >> _SHIFT > 0


def owner_of(id: int) -> int:
    """The copy that a part is in. An object is its own owner."""
    return id >> _SHIFT or id


def owners_of(ids: Array) -> Array:
    wide = ids.astype(np.int64)
    return np.where(wide >> _SHIFT > 0, wide >> _SHIFT, wide)


def number_of(id: int) -> int:
    return id & (1 << _SHIFT) - 1


def role_in_copy(of_copy: str, own: str) -> str:
    """Of two collision roles the copy's wins, but it never makes a part seen or solid that is not."""
    if of_copy == "NEITHER" or own == "EXACT" or (own == "RAMP" and of_copy != "EXACT"):
        return of_copy
    return own


def closed(copy: str) -> SetoutError:
    message = f"'{copy}' is a linked group, and every copy would change. Open the group, or make it unique first"
    return SetoutError(Reason.GROUPED, message)
