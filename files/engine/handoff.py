"""One export, from start to end."""

from collections.abc import Callable, Sequence
from functools import cache, partial, reduce
from pathlib import Path
from typing import Any

import bpy

from ...checks import problems
from ...model import own_keys
from ...model.errors import Reason, SetoutError
from ...model.vectors import Array
from ...scene.edit import guards
from ...scene.origin import origins
from ...scene.snapshot import evaluation, surfaces
from ...scene.snapshot import level as snapshots
from ...scene.snapshot.collision import Finder
from ...scene.snapshot.nodes import IDENTITY, Node
from ...scene.snapshot.scratch import Scratch
from ...scene.snapshot.surfaces import Surface
from ...scene.store import grid_material, roles, units
from .. import properties
from ..formats.report import Written
from . import drawn, losses
from .engine import Engine
from .job import ExportOptions, Job
from .names import Names
from .world_uvs import map_by_position

Progress = Callable[[float], object]


def write(
    kind: Engine,
    objects: Sequence[bpy.types.Object],
    path: Path,
    progress: Progress,
    *,
    collision: bool | None = None,
    world_uvs: bool = False,
    keep_names: bool = False,
    candela: bool = False,
) -> Written:
    """Writes the file, and its sidecar files beside it."""
    scene, options = bpy.context.scene, ExportOptions(collision, world_uvs, keep_names, candela)
    if problem := kind.problem(path.suffix):
        raise SetoutError(Reason.EXPORT_FAILED, problem)
    if guards.is_linked(scene) or scene.override_library:
        raise SetoutError(Reason.LINKED, f"The scene '{scene.name}' is linked from another file. Export it from there")

    # One may have been appended since the file was opened.
    grid_material.upgrade_all()
    with Scratch() as scratch:
        nodes = evaluation.take(snapshots.current().of(objects), scratch, copying=True)
        level = Job(nodes, origins.of_scene(scene), units.of_scene(scene).metres_per_unit, options, scratch)
        losses.note(level)
        # The caller checks the objects that it chose, but cannot know what they instance.
        instanced = {node.source for node in nodes if node.source and node.is_instance and not node.inside}
        for source in sorted(instanced.difference(objects), key=lambda obj: obj.name_full):
            level.warnings.extend(problem.message for problem in problems.of_record(source))
        names = Names(ignore_case=kind.ignores_case, reserved=kind.reserved_names)
        instructing = _name(level, kind, names)
        progress(0.2)

        seen = drawn.of_nodes(nodes, scratch)
        pieces: list[Node] = []
        has_collision = kind.collision_by_default if options.collision is None else options.collision
        if has_collision:
            # An object whose name tells the engine what it is needs no pieces to say so.
            owners = [node for node in nodes if node not in instructing]
            pieces = _pieces(level, owners, seen, kind, names, lambda fraction: progress(0.2 + 0.3 * fraction))
        if kind.makes_up_collision:
            _warn_of_made_up_collision(level, kind, seen, pieces, has_collision)
        progress(0.5)

        properties_of = cache(properties.of)
        for node in nodes:
            # What a modifier scatters has its own object for a source.
            if node.parent is None or node.source != node.parent.source:
                node.properties = _properties(node, properties_of)
            node.surface = seen[node]
        _bake([*nodes, *pieces], lambda node: node.baked)
        map_by_position(level)
        nodes += pieces
        if kind.in_metres and level.metres_per_unit != 1:
            _bake(nodes, lambda _: IDENTITY * level.metres_per_unit)
        progress(0.6)
        kind.write(level, path)
    return Written({node.label: node.name for node in nodes if node.source and not node.is_instance}, level.warnings)


def _properties(node: Node, of: Callable[[bpy.types.Object], dict[str, Any]]) -> dict[str, Any]:
    """A part has those that its own copy gives it."""
    own = of(node.source)
    if own_keys.TOKEN in own and node.inside and node.parent:
        own = reduce(own_keys.in_copy, map(of, node.inside.path), of(node.parent.source))
    if own_keys.KEY in own or own_keys.TOKEN in own:
        return {key: value for key, value in own.items() if key not in (own_keys.KEY, own_keys.TOKEN)}
    return own


def _name(level: Job, kind: Engine, names: Names) -> set[Node]:
    """Returns the nodes whose names are instructions to the engine, and have been kept."""
    keep, legal = level.options.keep_names, kind.legal_name
    labels = [node.label for node in level.nodes]
    assigned = names.assign(labels, legal if keep else lambda label: kind.plain_name(legal(label)))
    instructing = set()
    for node, name in zip(level.nodes, assigned, strict=True):
        node.name = name
        if kind.name and kind.plain_name(typed := legal(node.label)) != typed:
            instructing.add(node)
    if keep:
        return instructing
    renamed = (node.label for node in instructing)
    advice = "Turn on Keep Engine Names (keep_names) if that is meant"
    level.warn_of(f"Renamed {{}}, which {kind.name} would take as an instruction. {advice}", renamed)
    return set()


def _pieces(
    level: Job, owners: list[Node], seen: dict[Node, Surface | None], kind: Engine, names: Names, progress: Progress
) -> list[Node]:
    """A child for each collision piece."""
    finder = Finder()
    made: dict[int, Surface] = {}
    pieces, concave, unseen = [], [], []
    for index, owner in enumerate(owners):
        progress(index / len(owners))
        namesake = _nearest_seen(owner, seen) if kind.collision_by_name else owner
        for collider in finder.of(owner):
            name = names.for_piece((namesake or owner).name, partial(kind.collider_name, convex=collider.convex))
            if name is None:
                concave.append(owner.label)
                continue
            if namesake is None:
                unseen.append(owner.label)
            if id(collider) not in made:
                made[id(collider)] = surfaces.of_triangles(collider.points, collider.triangles)
            piece = Node(name, owner, owner.position, baked=owner.baked, surface=made[id(collider)], name=name)
            piece.convex = collider.convex
            pieces.append(piece)
    level.warn_of("No collision for {}: only blocks, ramps and convex meshes get convex pieces", concave)
    level.warn_of(f"{kind.name} takes collision only with a mesh that is seen. Parent {{}} to one", unseen)
    return pieces


def _warn_of_made_up_collision(
    level: Job, kind: Engine, seen: dict[Node, Surface | None], pieces: list[Node], has_collision: bool
) -> None:
    """Nothing in a file can stop that. A mesh of the user's own that is named as a piece counts as one."""
    served = {piece.name.rpartition("_")[0] for piece in pieces}
    served.update(name for node in level.nodes for name in (node.name, node.name.rpartition("_")[0]))
    meshes = (node for node in level.nodes if seen[node] and kind.plain_name(node.name) == node.name)
    bare = (node for node in meshes if kind.collider_name(node.name, convex=True) not in served)
    level.warn_of(
        f"{kind.name} will make up collision for {{}}. Turn off Generate Missing Collision when you import",
        (node.label for node in bare if has_collision or node.role == roles.NONE),
    )


def _nearest_seen(node: Node | None, seen: dict[Node, Surface | None]) -> Node | None:
    while node and seen[node] is None:
        node = node.parent
    return node


def _bake(nodes: list[Node], matrix_of: Callable[[Node], Array | None]) -> None:
    """Nodes that shared a surface, and have the same matrix, still do."""
    made: dict[tuple[Surface, bytes], Surface] = {}
    for node in nodes:
        if node.surface is not None and (matrix := matrix_of(node)) is not None:
            key = (node.surface, matrix.tobytes())
            if key not in made:
                made[key] = node.surface.transformed(matrix)
            node.surface = made[key]
