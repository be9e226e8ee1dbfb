"""Starting from someone else's plan."""

from collections.abc import Iterable

import bpy
import numpy as np

from ..model.commands import Add
from ..model.errors import Reason, SetoutError
from ..model.frames import Frame, coordinates
from ..model.level import tracing
from ..model.level.tracing import layers
from ..model.solids import Block, limits
from ..scene.edit import commands
from ..scene.snapshot import edges
from ..scene.store import units
from .arguments import in_scene_units, live_objects
from .collector import collecting_seldom
from .storeys import HEIGHT


def walls_from_lines(objects: Iterable[bpy.types.Object], height: float = HEIGHT) -> bpy.types.Object:
    """A storey from the edges of curves or meshes, as seen from above. The objects stay as they are.

    Parallel lines become a wall, and a gap in one becomes a door. If no lines pair up, they are centre lines. Objects
    that are named as doors or windows say which gap is which, and those named as furniture or notes are left out.
    """
    return traced(objects, in_scene_units(height))[0]


def traced(objects: Iterable[bpy.types.Object], height: float) -> tuple[bpy.types.Object, tracing.Traced]:
    height, metre = limits.length(height, "The height"), units.metre()
    lines = {obj.name_full: found for obj, found in edges.in_world(live_objects(objects)).items() if len(found)}
    if not lines:
        raise SetoutError(Reason.NO_EDGES, "There are no lines to make walls of. Choose curves or meshes")
    kinds = layers.sorted_out(lines)
    used = sorted(set(kinds.values()) - {layers.OTHER})
    by_kind = {kind: np.concatenate([lines[name] for name in lines if kinds[name] == kind]) for kind in used}
    walls = by_kind[layers.WALL]
    middle = np.round(np.median(walls.reshape(-1, 3)[:, :2], axis=0) / metre) * metre
    at = coordinates((*(middle + 0.0), round(walls[..., 2].min(), 5) + 0.0), "The lines' position")
    flat = {kind: (each[..., :2] - middle) @ (1, 1j) for kind, each in by_kind.items()}
    with collecting_seldom():
        found = tracing.traced(flat.pop(layers.WALL), height, metre, flat)
        return commands.apply([(None, Add("Storey", Block(found.storey), Frame(at)))])[0], found
