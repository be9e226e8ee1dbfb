"""Reading and editing a storey for a script, which names its parts by true positions."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np

from ..model.errors import Reason, SetoutError
from ..model.frames import coordinates
from ..model.level.members import Member
from ..model.level.remains import Remains, remains_of
from ..model.level.storeys import Twin, edited_alike
from ..model.solids import Block, Storey, edits, limits
from ..model.vectors import Vec2, Vector, finite_numbers
from ..scene.edit import commands
from ..scene.snapshot import members
from ..scene.store import blocks
from ..scene.transform import placements
from .arguments import live_object

_Part = TypeVar("_Part")


def edit(lead: Member, rest: Sequence[Member], change: Callable[[Twin], Storey | None]) -> list[str]:
    """Returns what it had to skip or mark."""
    commands.apply(edited_alike(lead, rest, change))
    return [text for each in (lead, *rest) for text in edits.warnings(each.intact, blocks.read(each.id))]


def read(obj: object) -> tuple[Member, Storey]:
    (member,) = members.read([live_object(obj)])
    return member, _storey_in(member.intact, member.name)


def shown(obj: object) -> tuple[Storey, Remains, Callable[[complex], Vec2]]:
    """With what is left of it, and what takes a point of it to the world."""
    storey = live_object(obj)
    block, placement = blocks.read(storey), placements.read(storey)
    shape = _storey_in(block, storey.name)

    def place(point: complex) -> Vec2:
        x, y, _ = placement.to_world((point.real, point.imag, 0.0))
        return limits.tidy(float(x)), limits.tidy(float(y))

    return shape, remains_of(block), place


def _storey_in(block: Block, name: str) -> Storey:
    if not isinstance(block.shape, Storey):
        raise SetoutError(Reason.BAD_VALUE, f"'{name}' is not a storey, but a {block.shape.kind.lower()} block")
    return block.shape


def xy(point: Any, what: str) -> tuple[float, ...]:
    """A z is allowed, and left out."""
    with suppress(SetoutError):
        return finite_numbers(point, 3, what)[:2]
    return finite_numbers(point, 2, what)


def local(member: Member, point: Vector, what: str = "at") -> complex:
    """The point of the storey's floor that is right over or under it."""
    floor = member.placement.linear[:2, :2]
    if not np.linalg.matrix_rank(floor) == 2:
        raise SetoutError(Reason.BAD_VALUE, f"'{member.name}' stands on its side, so x and y name no point of its plan")
    offset = np.subtract(coordinates((*xy(point, what), 0.0), what)[:2], member.placement.position[:2])
    # The last digits of a true position are only its rounding.
    return complex(*(np.linalg.solve(floor, offset).round(8) + 0.0).tolist())


def named(member: Member, what: str, at: Vector, find: Callable[[Storey, complex], _Part | None]) -> _Part:
    """The part of the storey that is at a true position, unless a split or a carve has taken that away."""
    point, block = local(member, at), member.intact
    if (part := find(_storey_in(block, member.name), point)) is None or not remains_of(block).has(point):
        raise _nothing(member, what, at)
    return part


def _nothing(member: Member, what: str, at: Vector) -> SetoutError:
    x, y = xy(at, "at")
    return SetoutError(Reason.BAD_VALUE, f"'{member.name}': There is no {what} at {x:.10g}, {y:.10g}")
