"""What is stored about an object's frame and a scene's origin, as plain data. Stored data is untrusted."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from .errors import Reason, SetoutError
from .frames import Frame, coordinates
from .vectors import ZERO, Vec3, finite_numbers, finite_vec3

FORMAT_VERSION = 1
MAX_TEXT_LENGTH = 256
# Location, rotation and scale along three axes, then the two flags of four-component rotations.
LOCK_FLAGS = 11


@dataclass(frozen=True)
class Parentage:
    """How an object hung when it was written, so that its world place can be kept if Blender hangs it otherwise."""

    name: str
    inverse: tuple[float, ...]
    world: Frame


@dataclass(frozen=True)
class ObjectRecord:
    frame: Frame
    origin: Vec3 = ZERO
    parent: Parentage | None = None
    # Present while the object is locked: Blender's own lock flags, to be put back by unlocking.
    flags_before_lock: tuple[bool, ...] | None = None
    # Blender's location, if a native edit has changed it since. The frame stays, in case that edit is taken back.
    seen: Vec3 | None = None

    def to_plain(self) -> dict[str, Any]:
        plain: dict[str, Any] = {"version": FORMAT_VERSION, "frame": _frame_to_plain(self.frame), "origin": self.origin}
        if self.parent:
            plain["parent"] = self.parent.name
            plain["parent_inverse"] = self.parent.inverse
            plain["world"] = _frame_to_plain(self.parent.world)
        if self.flags_before_lock is not None:
            plain["lock"] = [int(flag) for flag in self.flags_before_lock]
        if self.seen is not None:
            plain["seen"] = self.seen
        return plain

    @staticmethod
    def from_plain(plain: Any) -> "ObjectRecord":
        with _reading(plain, "frame"):
            parent = flags = None
            if "parent" in plain:
                inverse = finite_numbers(plain["parent_inverse"], 16, "The parent inverse")
                parent = Parentage(short_text(plain["parent"], "A name"), inverse, _frame_from_plain(plain["world"]))
            if "lock" in plain:
                flags = tuple(map(bool, finite_numbers(plain["lock"], LOCK_FLAGS, "The lock")))
            origin = coordinates(plain["origin"], "The origin")
            seen = finite_vec3(plain["seen"], "The location") if "seen" in plain else None
            return ObjectRecord(_frame_from_plain(plain["frame"]), origin, parent, flags, seen)


@dataclass(frozen=True)
class OriginRecord:
    position: Vec3 = ZERO
    crs: str = ""
    # BlenderGIS's CRS as it was at this write, if the scene had its origin by then.
    srid: str | None = None
    # How much of the origin came from saying where the scene stands, which shifts nothing that Blender shows.
    placed: Vec3 = ZERO

    def to_plain(self) -> dict[str, Any]:
        plain: dict[str, Any] = {"version": FORMAT_VERSION, "origin": self.position, "crs": self.crs}
        if self.srid is not None:
            plain["srid"] = self.srid
        if self.placed != ZERO:
            plain["placed"] = self.placed
        return plain

    @staticmethod
    def from_plain(plain: Any) -> "OriginRecord":
        with _reading(plain, "origin"):
            return OriginRecord(
                coordinates(plain["origin"], "The origin"),
                short_text(plain["crs"], "The CRS name"),
                short_text(plain["srid"], "The SRID") if "srid" in plain else None,
                finite_vec3(plain["placed"], "The placing") if "placed" in plain else ZERO,
            )


def short_text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise SetoutError(Reason.BAD_VALUE, f"{what} must be text, not {type(value).__name__}")
    if len(value) > MAX_TEXT_LENGTH:
        raise SetoutError(Reason.OVER_LIMIT, f"{what} is longer than {MAX_TEXT_LENGTH} characters")
    if any(character == "\0" or "\ud800" <= character <= "\udfff" for character in value):
        raise SetoutError(Reason.BAD_VALUE, f"{what} holds a character that Blender cannot store")
    return value


def _frame_to_plain(frame: Frame) -> tuple[float, ...]:
    return frame.translation + frame.rotation


def _frame_from_plain(plain: object) -> Frame:
    numbers = finite_numbers(plain, 7, "A frame")
    return Frame.checked(numbers[:3], numbers[3:])


@contextmanager
def _reading(plain: Any, what: str) -> Iterator[None]:
    version = plain.get("version") if isinstance(plain, dict) else None
    if type(version) is not int or version < 1:
        raise SetoutError(Reason.DAMAGED_RECORD, f"The stored {what} is damaged: it has no format version")
    if version > FORMAT_VERSION:
        raise SetoutError(Reason.NEWER_FORMAT, f"The stored {what} is from a newer Setout. Update Setout to edit it")
    try:
        yield
    except KeyError as error:
        raise SetoutError(Reason.DAMAGED_RECORD, f"The stored {what} is damaged: {error} is missing") from None
    except SetoutError as error:
        raise SetoutError(Reason.DAMAGED_RECORD, f"The stored {what} is damaged. {error}") from None
