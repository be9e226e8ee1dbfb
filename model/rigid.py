"""Turning several objects as one rigid group."""

from collections.abc import Iterable

from .frames import Frame, Placement
from .rotations import Quat
from .vectors import Vector


def turned_together(
    primary: Placement, members: Iterable[Placement], turn: Quat, *, local: bool, to_pivot: Vector
) -> list[Frame]:
    """Each member's frame after one turn about a pivot, which is given relative to the primary.

    A local turn is about the primary's own axes.
    """
    world_turn = primary.in_world(turn) if local and turn[0] != 1.0 else turn
    frames = []
    for member in members:
        if member is not primary:
            frames.append(member.turned(world_turn, member.offset_to(primary) + to_pivot))
        elif local:
            frames.append(member.turned_locally(turn, to_pivot))
        else:
            frames.append(member.turned(turn, to_pivot))
    return frames
