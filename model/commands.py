"""The only ways in which the model changes. Each carries the absolute new value, never an increment."""

from dataclasses import dataclass

import numpy as np

from . import rotations
from .frames import Frame, Placement
from .geometry.tolerances import ROUNDING
from .solids import Block, limits
from .vectors import Vector, vec3


@dataclass(frozen=True)
class SetFrame:
    """Children go along."""

    frame: Frame


@dataclass(frozen=True)
class SetBlock:
    block: Block


@dataclass(frozen=True)
class Reshape:
    """A new block around a new origin. Children stay where they are, and Alt+D twins shift their origins alike."""

    # None for an object that is not a block.
    block: Block | None
    frame: Frame
    # The object's own axis along which it becomes its mirror image.
    flip: int | None = None

    @staticmethod
    def shifted(block: Block, placement: Placement, shift: Vector) -> "Reshape":
        """`shift` is along the block's own axes."""
        return Reshape(block, moved(placement, placement.linear @ shift))


@dataclass(frozen=True)
class Add:
    """Has no object to apply to. The frame is a true position."""

    name: str
    block: Block
    frame: Frame


@dataclass(frozen=True)
class Copy:
    """An independent copy, changed by `then`. If its parent is copied too, it hangs from that copy."""

    then: SetFrame | Reshape | None = None


@dataclass(frozen=True)
class Remove:
    pass


@dataclass(frozen=True)
class Unshare:
    """It gets a solid of its own, so that the commands after this one leave its Alt+D twins alone."""


Command = SetFrame | SetBlock | Reshape | Add | Copy | Remove | Unshare


def moved(placement: Placement, delta: Vector) -> Frame:
    """As `Placement.moved`, but a coordinate that lands a hair from a round one becomes that."""
    old, new = placement.frame, placement.moved(delta)
    pairs = zip(old.translation, new.translation, strict=True)
    return Frame(vec3(was if abs(now - was) < ROUNDING else limits.tidy(now) for was, now in pairs), new.rotation)


def held_still(child: Placement, parent: Placement, frame: Frame) -> Frame:
    """The frame that leaves a child where it is, once its parent has this frame."""
    step = parent.mount.linear @ np.subtract(frame.translation, parent.frame.translation)
    back = Placement(moved(child, -step), child.mount)
    if frame.rotation == parent.frame.rotation:
        return back.frame
    undo = rotations.compose(parent.orientation, rotations.inverse(Placement(frame, parent.mount).orientation))
    return back.turned(undo, back.offset_to(parent))


def alike(twin: Placement, placement: Placement, frame: Frame) -> Frame:
    """The frame that a twin needs when the solid that it shares is given a new origin."""
    step = placement.mount.linear @ np.subtract(frame.translation, placement.frame.translation)
    return moved(twin, twin.linear @ np.linalg.pinv(placement.linear) @ step)
