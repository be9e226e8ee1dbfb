"""One update of a preview, beside bmesh's copy, operate and write."""

import statistics
from collections.abc import Iterator
from functools import partial
from typing import Any

import bmesh
import bpy
from setout import api

from . import scenes
from .timing import Row, Work, median, sample, side_by_side

_TURNS = 40


def many_sided(faces: int) -> bpy.types.Object:
    """A drum with a chamfered rim."""
    drum = api.add_cylinder(size=(200, 200, 3), segments=faces // 2)
    api.bevel(drum, "+Z", 0.2)
    return drum


def with_bmesh(base: Any, target: bpy.types.Mesh, kind: str, index: int, turn: int) -> None:
    copy, amount = base.copy(), _amount(turn)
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


def with_setout(preview: api.Preview, turn: int, way: int = 1) -> None:
    preview.amount = way * _amount(turn)


def _amount(turn: int) -> float:
    return (2 + turn) * 0.005


def rows() -> Iterator[Row]:
    yield from drum_rows(2000)
    yield long_history_row()


def drum_rows(faces: int) -> Iterator[Row]:
    scenes.clear()
    block, size = many_sided(faces), f"{faces:,} faces"
    base = bmesh.new()
    base.from_mesh(block.data)
    target = bpy.data.meshes.new("Baseline")

    # One side, and for Bevel the underside with all of its edges.
    for kind, axis in (("EXTRUDE", 1), ("INSET", 1), ("BEVEL", 2)):
        ours = sorted(api.faces(block), key=lambda each, axis=axis: each.normal[axis])
        index = min(base.faces, key=lambda each, axis=axis: each.normal[axis]).index
        baseline, name = partial(with_bmesh, base, target, kind, index), f"{kind.title()} preview"
        with api.preview(block, kind, ours[0]) as preview:
            timed = side_by_side(partial(with_setout, preview), baseline, _TURNS)
        yield Row(f"{name}, topology holding", size, *timed, 4.0 if kind == "BEVEL" else 1.0)
        # Another side each time, so that nothing is known about the face yet.
        sides = ours[:1] if kind == "BEVEL" else [each for each in ours if each.normal[2] == 0]
        yield Row(f"{name}, topology changing", size, *first_updates(block, kind, sides, 1, baseline), 4.0)
        if kind == "EXTRUDE":
            yield Row(f"{name}, cutting into other faces", size, *first_updates(block, kind, sides, -1, baseline), 4.0)


def first_updates(block: Any, kind: str, faces: list[Any], way: int, baseline: Work) -> tuple[float, float]:
    ours, theirs = [], []
    for turn in range(_TURNS // 2):
        with api.preview(block, kind, faces[turn % len(faces)]) as preview:
            ours.append(sample(partial(with_setout, preview, way=way), turn))
        theirs.append(sample(baseline, turn))
    return statistics.median(ours), statistics.median(theirs)


def long_history_row() -> Row:
    """Editing the last of 200 features, beside one frame at 30 a second."""
    scenes.clear()
    wall = api.add_block(size=(41, 0.3, 11))
    for i in range(200):
        last = api.cut_opening(wall, "-Y", size=(1, 1), offset=(1 + 2 * (i % 20), 0.5 + 1.02 * (i // 20)))
    taken = median(lambda turn: api.edit_feature(wall, last, size=(0.5 + turn / 100, 1)), 15)
    return Row("Editing the last feature, against a 30 Hz frame", "200 features", taken, 1000 / 30, None)
