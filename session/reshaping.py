"""Changing a block's base shape so that it keeps its meaning."""

from collections.abc import Sequence

from ..model.commands import Reshape
from ..model.level.members import Member
from ..model.solids import Block, Shape
from ..model.solids.edits import reshaped
from ..model.solids.shapes.convex import Convex
from ..model.solids.shapes.outlined import Outlined
from ..model.vectors import ZERO, Vec2, Vec3
from .world import Change


def pointed_shape(subject: Member | None) -> Outlined | Convex | None:
    shape = subject.block.shape if subject and subject.block else None
    return shape if isinstance(shape, Outlined | Convex) else None


def points_of(shape: Outlined | Convex) -> Sequence[Vec2 | Vec3]:
    return shape.all_points if isinstance(shape, Outlined) else shape.points


def reshape(subject: Member, shape: Shape, shift: Vec3 = ZERO) -> tuple[Block, list[Change]]:
    """The new block, and the commands that make it so. `shift` moves the origin along the block's own axes."""
    assert subject.block is not None
    block = reshaped(subject.block, shape, shift, follow=True)
    return block, [(subject.id, Reshape.shifted(block, subject.placement, shift))]
