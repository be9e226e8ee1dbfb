"""What each mesh collides as: for exports, and as plain world geometry for whoever else needs the same answer."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import bpy
import numpy as np

from ...model.errors import SetoutError
from ...model.geometry.tolerances import FLOAT32
from ...model.level.clearance import Obstacle
from ...model.level.parts import part_id
from ...model.level.studies import study
from ...model.solids import Block, Solid, Storey, build, convex_pieces
from ...model.vectors import Array
from ..store import blocks, modifiers, roles, units
from . import evaluation, ramps
from .nodes import Node
from .scratch import Scratch
from .standing import Standing
from .surfaces import Surface

# Engines simplify or refuse larger hulls, and the test for convexity is quadratic.
_MOST_HULL_POINTS = 1024
# Relative to a mesh's size: a few roundings to float32.
_NOISE = 4 * FLOAT32
# Physics engines cope badly with thinner pieces, so a piece may miss the surface by this much instead.
_SLACK_IN_METRES = 0.005


class Collider(NamedTuple):
    """Wound outward. One that is not `convex` may be any shape, and need not be closed."""

    points: Array
    triangles: Array
    convex: bool = True

    def moved(self, linear: Array, offset: Array) -> "Collider":
        winding = -1 if np.linalg.det(linear) < 0 else 1
        return Collider(self.points @ linear.T + offset, self.triangles[:, ::winding], self.convex)


def of_plain_block(standing: Standing, metre: float) -> list[Obstacle] | None:
    """What `in_world` would give, where that is just the block's solid and Blender's mesh need not be read."""
    obj, member, role = standing.source, standing.member, standing.role
    if not member.block or obj.modifiers or obj.instance_type != "NONE" or role == roles.RAMP:
        return None
    try:
        points, triangles, _ = study(ramps.built_in(member.block), metre).surface
    except SetoutError:
        return None
    solid = Collider(points, triangles).moved(member.shown.linear, np.array(member.shown.position))
    return [Obstacle(solid.points, solid.triangles)] if role in roles.SOLID else []


def in_world(standings: Sequence[Standing], *, whole: bool = False) -> dict[Hashable, list[Collider]]:
    """At true positions, by object. Instances are under their instancer, and a copy's parts also under their ids.

    `whole` saves cutting blocks into convex pieces.
    """
    with Scratch() as scratch:
        nodes = evaluation.take(standings, scratch, copying=False)
    finder = Finder(whole=whole)
    found: dict[Hashable, list[Collider]] = {}
    for node in nodes:
        owner = node.parent if node.parent and node.is_instance else node
        linear = node.linear if node.baked is None else node.linear @ node.baked
        for collider in finder.of(node):
            found.setdefault(owner.source, []).append(moved := collider.moved(linear, np.array(node.position)))
            if node.part is not None and owner.source:
                found.setdefault(part_id(owner.source.session_uid, node.part), []).append(moved)
    return found


class Finder:
    """Nodes that share a surface and a role get the very same list, and equal blocks are cut once."""

    def __init__(self, *, whole: bool = False) -> None:
        self._whole = whole
        self._slack = _SLACK_IN_METRES / units.of_scene(bpy.context.scene).metres_per_unit
        self._found: dict[tuple[Surface, bool], list[Collider]] = {}
        self._cut: dict[tuple[Block, bool], list[Collider]] = {}

    def of(self, node: Node) -> list[Collider]:
        """In the surface's space: convex pieces that fill it or, where none are known, the surface itself."""
        if node.surface is None or node.role not in roles.SOLID:
            return []
        key = (surface, ramp) = (node.surface, node.role == roles.RAMP)
        if key not in self._found:
            self._found[key] = self._of_block(node, surface, ramp) or self._of_mesh(surface, ramp)
        return self._found[key]

    def _of_block(self, node: Node, surface: Surface, ramp: bool) -> list[Collider]:
        """Nothing, unless the surface still shows a block."""
        if (block := node.block) is None:
            return []
        try:
            solid = build(block).solid
            if _shows_once(solid, node.source, surface.points):
                return self._pieces(block, solid, ramp)
            copies = _copies(solid.vertices, surface.points)
            return [piece.moved(at[:3].T, at[3]) for at in copies for piece in self._pieces(block, solid, ramp)]
        except SetoutError:
            # A damaged record must not stop the export of a mesh that is there to be seen.
            return []

    def _pieces(self, block: Block, solid: Solid, ramp: bool) -> list[Collider]:
        if isinstance(block.shape, Storey):
            block, ramp = ramps.built_in(block), False
            solid = build(block).solid
        if self._whole and not ramp:
            return [Collider(solid.vertices, solid.triangles, convex=False)]
        if (block, ramp) not in self._cut:
            pieces = ramps.of_block(block, self._slack) if ramp else convex_pieces(solid, self._slack)
            self._cut[block, ramp] = [Collider(points, triangles) for points, triangles in pieces]
        return self._cut[block, ramp]

    def _of_mesh(self, surface: Surface, ramp: bool) -> list[Collider]:
        points, triangles = surface.points.astype(np.float64), surface.corners[surface.triangles]
        wrapped = [Collider(*piece) for piece in ramps.hull(points[np.unique(triangles)])] if ramp else []
        return wrapped or [Collider(points, triangles, not self._whole and _is_convex(points, triangles))]


def _shows_once(solid: Solid, source: bpy.types.Object, points: Array) -> bool:
    kinds = {modifier.type for modifier in source.modifiers if modifier.show_viewport}
    own = solid.vertices.astype(np.float32)
    if np.array_equal(own, points):
        return True
    if source.data.is_editmode or not kinds <= modifiers.FINISHES:
        return False
    if kinds or blocks.shows_preview(source.data):
        return True
    # Another build of the kernel may have made the mesh, with its vertices in another order.
    noise = _NOISE * np.abs(own).max()
    return own.shape == points.shape and np.abs(np.sort(own, axis=0) - np.sort(points, axis=0)).max() <= noise


def _copies(own: Array, points: Array) -> list[Array]:
    """A 4 x 3 matrix for each copy of the block in the mesh. Array and Mirror keep the order of its vertices."""
    if len(points) % len(own):
        return []
    basis = np.column_stack((own, np.ones(len(own))))
    copies = points.reshape(-1, len(own), 3)
    matrices = np.linalg.pinv(basis) @ copies
    return list(matrices) if np.abs(basis @ matrices - copies).max() <= _NOISE * np.abs(points).max() else []


def _is_convex(points: Array, triangles: Array) -> bool:
    if len(points) > _MOST_HULL_POINTS or not len(triangles):
        return False
    edges = {(a, b) for x, y, z in triangles.tolist() for a, b in ((x, y), (y, z), (z, x))}
    if any((b, a) not in edges for a, b in edges):
        return False
    a, b, c = points[triangles.T]
    normals = np.cross(b - a, c - a)
    heights = points @ normals.T - (a * normals).sum(axis=1)
    # A thin triangle's normal is uncertain, which the wide margin allows for.
    margins = 50 * _NOISE * np.abs(points).max() * np.linalg.norm(normals, axis=1)
    return bool((heights <= margins).all() and (heights < -margins).any())
