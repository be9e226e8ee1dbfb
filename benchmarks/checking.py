"""How `api.check` grows: a row of rooms, each with doors into its neighbours, beside a tenth of that row."""

from collections.abc import Iterator

import bpy
from setout import api
from setout.model.frames import Frame
from setout.model.solids import Block, Box, Hollow, Opening, add_feature
from setout.scene.edit import creation

from . import scenes
from .timing import Row, median


def _per_block(count: int) -> float:
    room = add_feature(Block(Box((6, 4, 3))), Hollow(amount=0.25))
    for side in ("+X", "-X"):
        room = add_feature(room, Opening(face=side, size=(1, 2.1), offset=(1.5, 0.25)))
    scenes.clear()
    creation.add_blocks([("Room", room, Frame((6.0 * (i % 100), 4.0 * (i // 100), 0.0))) for i in range(count)])
    bpy.context.view_layer.update()
    return median(lambda turn: api.check(), 1) / count


def rows(count: int = 10_000) -> Iterator[Row]:
    yield Row(
        "`api.check` for each room, against a tenth as many",
        f"{count:,}",
        _per_block(count),
        _per_block(count // 10),
        1.5,
    )
