"""The walk check on 200 blocks, beside the second that it may take, and then on a large ground slab."""

from collections.abc import Iterator

import bpy
from setout import api

from .timing import Row, median, side_by_side

_ROOM = 4.0


def building(rooms: int = 9) -> tuple[list[bpy.types.Object], bpy.types.Object]:
    """A turned floor of rooms with a door in each inner wall, and a crate in some. Returns it and a far goal."""
    bpy.ops.wm.read_homefile(use_empty=True)
    side = rooms * _ROOM
    parts = [api.add_block((side + 1, side + 1, 0.2), (side / 2, side / 2, -0.1), "Slab")]
    for line in range(rooms + 1):
        for bay in range(rooms):
            for turn in (0, 90):
                at = ((bay + 0.5) * _ROOM, line * _ROOM)
                wall = api.add_block((_ROOM, 0.2, 3), (*(at[::-1] if turn else at), 1.5), "Wall")
                if 0 < line < rooms:
                    api.cut_opening(wall, "-Y", (0.9, 2.1), (1 + bay % 3 * 0.5, 0))
                api.rotate(wall, "Z", turn)
                parts.append(wall)
    parts += [api.add_block((1, 1, 1), (1 + n % 9 * _ROOM, 3 + n // 9 * _ROOM, 0.5)) for n in range(200 - len(parts))]
    goal = api.add_marker("GOAL", (side - 2, side - 2, 0))
    for part in (*parts, goal):
        api.rotate(part, "Z", 17.5, pivot=(2, 2, 0))
    return parts, goal


def rows() -> Iterator[Row]:
    parts, goal = building()
    ground = api.add_block((400, 400, 1), (0, 0, -0.7), "Ground")

    def walk(turn: int, objects: list[bpy.types.Object], reached: bool = True) -> None:
        # The last answer is kept, so each turn starts from another place.
        (route,) = api.walk((2, 2 + turn / 1000, 0), [goal], objects, height=1.8 if reached else 2.2)
        assert route.reached == reached

    on_ground, alone = side_by_side(lambda turn: walk(turn, [*parts, ground]), lambda turn: walk(turn, parts), 3)
    yield Row("Walk check, beside one second", "200", alone, 1000, 1)
    yield Row("Walk check on a 400 m slab, beside none", "200", on_ground, alone, None)
    blocked = median(lambda turn: walk(turn, parts, reached=False), 3)
    yield Row("Walk check that must find a cause, beside one second", "200", blocked, 1000, None)
