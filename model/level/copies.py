"""Mirror images and rows of copies."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from .. import rotations
from ..commands import Copy, Reshape, SetFrame, moved
from ..errors import Reason, SetoutError
from ..frames import Frame
from ..geometry.arrays import overlapping_boxes
from ..geometry.planes import Plane
from ..geometry.tolerances import ROUNDING
from ..solids import Block, Box, build, limits
from ..solids.edits import with_carried
from ..solids.features.drift import Carry
from ..vectors import Vector
from .members import TOUCH, Member, Plan, check_some

MOST_COPIES = 100_000


def repeat(members: Sequence[Member], count: int, delta: Vector) -> Plan:
    members = check_some(members)
    limits.whole_number(count, 1, MOST_COPIES // len(members), "The count")
    if not any(delta):
        raise SetoutError(
            Reason.BAD_VALUE, f"With no distance, the copies of '{members[0].name}' would all be in one place"
        )
    ids = {member.id for member in members}
    return [
        # A copied child is carried by its parent's copy.
        (
            member.id,
            Copy(
                None
                if ids.intersection(member.ancestors[:1])
                else SetFrame(moved(member.placement, np.multiply(delta, turn)))
            ),
        )
        for turn in range(1, count + 1)
        for member in members
    ]


def reflect(members: Sequence[Member], plane: Plane, *, copy: bool) -> Plan:
    members = check_some(members)
    ids = {member.id for member in members}
    for member in members:
        if left := [name for id, name in member.shaped_by if id not in ids]:
            message = f"A modifier of '{member.name}' uses '{min(left)}'. Mirror them together, or apply the modifier"
            raise SetoutError(Reason.BAD_VALUE, message)
    images = [(member.id, _image(member, plane)) for member in members]
    return [(id, Copy(image) if copy else image) for id, image in images]


def _image(member: Member, plane: Plane) -> Reshape:
    """A frame cannot be mirrored, so the object is mirrored along an axis of its own, and then turned."""
    placement, normal = member.placement, np.array(plane.normal)
    # The axis nearest to the plane's normal leaves it turned the least. A lamp or a camera must keep looking along Z.
    axes = np.argsort(-np.abs(normal @ placement.directions).round(9), kind="stable").tolist()
    # Under modifiers that have a direction of their own, a block is mirrored as any other mesh is.
    is_block = (member.block or member.trouble) and member.is_symmetric
    block, axis = _flipped(member, axes) if is_block else (None, 0)
    mirror, flip = np.identity(3) - 2 * np.outer(normal, normal), 1 - 2 * np.identity(3)[axis]
    turn = rotations.from_matrix(mirror @ rotations.to_matrix(placement.orientation) * flip)
    rotation = (
        placement.frame.rotation
        if rotations.gap(turn, placement.orientation) < ROUNDING
        else placement.oriented(turn).rotation
    )
    translation = moved(placement, -2 * float(plane.heights(placement.position)) * normal).translation
    return Reshape(block, Frame(translation, rotation), axis)


def _flipped(member: Member, axes: list[int]) -> tuple[Block, int]:
    with member.editing() as block:
        if isinstance(block.shape, Box) and not block.features:
            return block, axes[0]
        return _checked_image(block, tuple(axes))


@lru_cache(maxsize=256)
def _checked_image(block: Block, axes: tuple[int, ...]) -> tuple[Block, int]:
    why, corners = "Its features do not give its mirror image", build(block).solid.vertices
    for axis in axes:
        try:
            image = _along(block, axis)
            if image and _same_points(build(image).solid.vertices, Carry(flip=axis).place(corners)):
                return image, axis
        except SetoutError as error:
            why = str(error)
    raise SetoutError(Reason.KERNEL_FAILED, why)


def _along(block: Block, axis: int) -> Block | None:
    if (shape := block.shape.reflected(axis)) is None:
        return None
    image = with_carried(block, shape, Carry(flip=axis))
    if any(feature.muted for feature in block.features):
        # What stands on a muted feature's face can only be carried with that face there.
        unmuted = Block(block.shape, tuple(feature.having(muted=False) for feature in block.features), block.next_id)
        for index, feature in enumerate(with_carried(unmuted, shape, Carry(flip=axis)).features):
            if block.features[index].muted or feature.id in build(block).problems:
                image = image.with_feature(feature.having(muted=block.features[index].muted), index)
    return image


def _same_points(a: np.ndarray, b: np.ndarray) -> bool:
    return len(a) == len(b) == len(np.unique(overlapping_boxes(a - TOUCH, a + TOUCH, b, b)[0]))
