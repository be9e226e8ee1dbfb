"""The operations in a block's feature list, as values. An amount of 0 is allowed here, because a drag starts there."""

from dataclasses import dataclass, field, fields
from typing import Any, ClassVar

import numpy as np

from ..errors import Reason, SetoutError
from ..vectors import Vec2, finite_numbers
from . import limits


def _flag(value: object, what: str) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise SetoutError(Reason.BAD_VALUE, f"{what} must be True or False, not {type(value).__name__}")
    return bool(value)


def _amount(value: object) -> float:
    return limits.coordinate(value, "The amount")


def _width(value: object) -> float:
    amount = _amount(value)
    if amount < 0:
        raise SetoutError(Reason.BAD_VALUE, f"The amount cannot be negative here, but is {amount:g}")
    return amount


@dataclass(frozen=True)
class _Feature:
    id: int = field(default=0, kw_only=True)
    muted: bool = field(default=False, kw_only=True)

    def _store(self, **values: object) -> None:
        values["id"] = limits.whole_number(self.id, 0, limits.MAX_ID - 1, "A feature's id")
        values["muted"] = _flag(self.muted, "muted")
        for name, value in values.items():
            object.__setattr__(self, name, value)

    @property
    def values(self) -> dict[str, Any]:
        """What a user sees and may edit."""
        return {item.name: getattr(self, item.name) for item in fields(self)[2:]} | {"muted": self.muted}


@dataclass(frozen=True)
class Extrude(_Feature):
    """Pulls a face out along its normal, or pushes it in when the amount is negative."""

    face: str
    amount: float
    keep_seam: bool = False
    kind: ClassVar[str] = "EXTRUDE"

    def __post_init__(self) -> None:
        keep_seam = _flag(self.keep_seam, "keep_seam")
        self._store(face=limits.face_name(self.face), amount=_amount(self.amount), keep_seam=keep_seam)


@dataclass(frozen=True)
class Inset(_Feature):
    """Divides a face into a rim of this width and an inner face."""

    face: str
    amount: float
    kind: ClassVar[str] = "INSET"

    def __post_init__(self) -> None:
        self._store(face=limits.face_name(self.face), amount=_width(self.amount))


@dataclass(frozen=True)
class Bevel(_Feature):
    """Chamfers or rounds the convex edges of a face, or of the whole block when `face` is None."""

    face: str | None
    amount: float
    segments: int = 1
    kind: ClassVar[str] = "BEVEL"

    def __post_init__(self) -> None:
        self._store(
            face=None if self.face is None else limits.face_name(self.face),
            amount=_width(self.amount),
            segments=limits.whole_number(self.segments, 1, limits.MAX_BEVEL_SEGMENTS, "The number of segments"),
        )


@dataclass(frozen=True)
class Opening(_Feature):
    """A rectangle on a face: cut through (amount None), pushed in (negative) or pulled out (positive)."""

    face: str
    size: Vec2
    offset: Vec2 = (0.0, 0.0)
    amount: float | None = None
    kind: ClassVar[str] = "OPENING"

    def __post_init__(self) -> None:
        size, offset = finite_numbers(self.size, 2, "Size"), finite_numbers(self.offset, 2, "Offset")
        self._store(
            face=limits.face_name(self.face),
            size=tuple(limits.length(value, "An opening's size") for value in size),
            offset=tuple(limits.coordinate(value, "An opening's offset") for value in offset),
            amount=None if self.amount is None else _amount(self.amount),
        )


@dataclass(frozen=True)
class Hollow(_Feature):
    """Turns the block into a closed room with walls this thick."""

    amount: float
    face: ClassVar[None] = None
    kind: ClassVar[str] = "HOLLOW"

    def __post_init__(self) -> None:
        self._store(amount=_width(self.amount))


Feature = Extrude | Inset | Bevel | Opening | Hollow


def checked_feature(value: object) -> Feature:
    if not isinstance(value, Feature):
        raise SetoutError(Reason.BAD_VALUE, f"Expected a feature, not {type(value).__name__}")
    return value
