"""The Blender side of `formats/plans`: the scene's objects into one drawing for each storey."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import bpy
import numpy as np

from ..checks import walking
from ..model.errors import Reason, SetoutError
from ..model.solids import limits
from ..model.vectors import Array, finite_number
from ..model.walk.arrays import finish
from ..scene.snapshot import evaluation, level
from ..scene.snapshot.nodes import Node
from ..scene.snapshot.scratch import Scratch
from ..scene.store import markers, roles, units
from .formats.plans import sheets
from .formats.plans.bodies import Body
from .formats.plans.drawing import WALL, Drawing, one_line
from .formats.plans.measures import Measures
from .formats.report import Report, Written

_CUT_IN_METRES = 1.2
_SMALLEST_SCALE = 100_000
_MOST_NAME_BYTES = 80


def save(
    write: Callable[[Drawing, Path], None],
    objects: Sequence[bpy.types.Object],
    path: Path,
    progress: Callable[[float], object],
    *,
    cut: float | None = None,
    scale: float = 50,
) -> Written:
    shown = units.of_scene(bpy.context.scene)
    metres, snapshot, report = shown.metres_per_unit, level.current(), Report()
    cut = _CUT_IN_METRES if cut is None else limits.length(cut, "The height of the cut") * metres
    if not 1 <= (scale := finite_number(scale, "The scale")) <= _SMALLEST_SCALE:
        raise SetoutError(Reason.BAD_VALUE, f"The scale must be from 1 to {_SMALLEST_SCALE:,}, as 50 is for 1:50")
    with Scratch() as scratch:
        nodes = evaluation.take(snapshot.of(objects), scratch, copying=False)
    if not (nodes := [node for node in nodes if node.surface and node.role in roles.SEEN]):
        raise SetoutError(Reason.BAD_VALUE, "There is nothing to draw: none of the objects has a surface that is seen")
    origin = np.round(np.median([node.position for node in nodes], axis=0) * metres)
    bodies = [_body(node, origin, metres) for node in nodes]
    routes = list(_routes(snapshot, set(objects), origin, metres))
    found, taken = sheets.sheets_of(bodies, _zero(snapshot, metres) - origin[2], cut), set[str]()
    for index, sheet in enumerate(found):
        title = sheet.storey.name if sheet.storey else path.stem
        drawing = Drawing(title, complex(*origin[:2]), scale, Measures.for_shown(shown.symbol))
        sheets.draw(drawing, sheet, bodies, cut, routes)
        report.warn_of("The cut meets no wall of {}", [] if drawing.walls or drawing.strokes[WALL] else [title])
        write(drawing, path.with_stem(f"{path.stem}-{_file_name(title, taken)}") if found[1:] else path)
        progress(0.1 + 0.8 * (index + 1) / len(found))
    drawn = {node.parent.label if node.is_instance and node.parent else node.label for node in nodes}
    return Written({name: name for name in sorted(drawn)}, report.warnings)


def _zero(snapshot: level.Snapshot, metres: float) -> float:
    """What the cut is measured from where there is no storey. A map's Start may be on any level."""
    height = next((each.member.shown.position[2] * metres for each in snapshot.marked(markers.START)), 0.0)
    return height if abs(height) > 1 else 0.0


def _body(node: Node, origin: Array, metres: float) -> Body:
    assert node.surface is not None
    linear = (node.linear if node.baked is None else node.linear @ node.baked) * metres
    vertices, triangles = node.surface.points.astype(np.float64), node.surface.corners[node.surface.triangles]
    position = np.multiply(node.position, metres) - origin
    return Body(node.label, vertices, triangles, linear, position, node.block, 1 / metres, node.is_instance)


def _routes(
    snapshot: level.Snapshot, chosen: set[bpy.types.Object], origin: Array, metres: float
) -> Iterator[sheets.Route]:
    """To the Goals among the objects, from each Start."""
    starts = snapshot.marked(markers.START)
    goals = [each for each in snapshot.marked(markers.GOAL) if each.object in chosen]
    if not starts or not goals:
        return
    # The export's own check reports a walk that is refused.
    with suppress(SetoutError):
        for goal, routes in zip(goals, finish(walking.from_starts(snapshot, goals))[0], strict=True):
            for start, route in zip(starts, routes, strict=True):
                points, target = (
                    np.multiply(each, metres) - origin
                    for each in (np.reshape(route.points, (-1, 3)), goal.member.shown.position)
                )
                yield sheets.Route(start.member.name, goal.member.name, points, target, route.reached)


def _file_name(name: str, taken: set[str]) -> str:
    """One that every system allows, and that differs from the others in more than its case."""
    safe = re.sub(r'[<>:"/\\|?*]', "_", one_line(name)).encode()[:_MOST_NAME_BYTES].decode(errors="ignore")
    unique = next(
        each for at in range(len(taken) + 1) if (each := safe + f"-{at + 1}" * bool(at)).casefold() not in taken
    )
    taken.add(unique.casefold())
    return unique
