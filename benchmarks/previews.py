"""One update of a preview, beside bmesh's copy, operate and write."""

import math
import statistics
from collections.abc import Iterator
from functools import partial
from typing import Any

import bmesh
import bpy
from setout import api

from . import scenes
from .timing import Row, median, sample, side_by_side

_TURNS = 40


def many_sided(faces: int) -> bpy.types.Object:
    """Half a disc, so that it has one large flat wall to work on."""
    angles = [math.pi * i / (faces - 3) for i in range(faces - 2)]
    return api.add_prism([(20 * math.cos(angle), 20 * math.sin(angle)) for angle in angles], 3)


def with_bmesh(base: Any, target: bpy.types.Mesh, kind: str, index: int, turn: int) -> None:
    copy, amount = base.copy(), _amount(kind, turn)
    copy.faces.ensure_lookup_table()
    face = copy.faces[index]
    if kind == "EXTRUDE":
        (pulled,) = bmesh.ops.extrude_discrete_faces(copy, faces=[face])["faces"]
        bmesh.ops.translate(copy, verts=pulled.verts[:], vec=pulled.normal * amount)
    elif kind == "INSET":
        bmesh.ops.inset_region(copy, faces=[face], thickness=amount, use_even_offset=True)
    else:
        bmesh.ops.bevel(copy, geom=face.edges[:], offset=amount, affect="EDGES", profile=0.5)
    copy.to_mesh(target)
    copy.free()
    target.update()


def _amount(kind: str, turn: int) -> float:
    # A bevel must stay within the narrow faces beside the wall.
    return (1 + turn) * (0.0005 if kind == "BEVEL" else 0.02)


def rows(faces: int) -> Iterator[Row]:
    scenes.clear()
    block, size = many_sided(faces), f"{faces:,} faces"
    wall = min(api.faces(block), key=lambda face: face.normal[1])
    base = bmesh.new()
    base.from_mesh(block.data)
    index = min(base.faces, key=lambda face: face.normal.y).index
    target = bpy.data.meshes.new("Baseline")

    for kind in ("EXTRUDE", "INSET", "BEVEL"):
        baseline = partial(with_bmesh, base, target, kind, index)
        with api.preview(block, kind, wall) as preview:
            timed = side_by_side(
                lambda turn, kind=kind: setattr(preview, "amount", _amount(kind, turn)), baseline, _TURNS
            )  # noqa: B023
        yield Row(f"{kind.title()} preview, topology holding", size, *timed, 4.0 if kind == "BEVEL" else 1.0)
        firsts = []
        for turn in range(_TURNS // 2):
            with api.preview(block, kind, wall) as preview:
                firsts.append(sample(lambda turn, kind=kind: setattr(preview, "amount", _amount(kind, turn)), turn))  # noqa: B023
        yield Row(
            f"{kind.title()} preview, topology changing", size, statistics.median(firsts), median(baseline, 20), 4.0
        )


def long_history_row() -> Row:
    """Editing the last of 200 features, beside one frame at 30 a second."""
    scenes.clear()
    wall = api.add_block(size=(41, 0.3, 11))
    for i in range(200):
        last = api.cut_opening(wall, "-Y", size=(1, 1), offset=(1 + 2 * (i % 20), 0.5 + 1.02 * (i // 20)))
    taken = median(lambda turn: api.edit_feature(wall, last, size=(0.5 + turn / 100, 1)), 15)
    return Row("Editing the last feature, against a 30 Hz frame", "200 features", taken, 1000 / 30, None)
