"""One export, from start to end."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import bpy

from ...checks import problems
from ...model.errors import Reason, SetoutError
from ...model.vectors import Array
from ...scene.edit import guards
from ...scene.origin import origins
from ...scene.snapshot import collision, evaluation, surfaces
from ...scene.snapshot.nodes import IDENTITY, Node
from ...scene.snapshot.scratch import Scratch
from ...scene.snapshot.surfaces import Surface
from ...scene.store import units
from .. import properties
from . import drawn, world_uvs
from .formats import BY_SUFFIX, Format
from .job import ExportOptions, Job
from .names import Names

Progress = Callable[[float], object]


def write(
    objects: Sequence[bpy.types.Object], path: Path, options: ExportOptions, progress: Progress
) -> tuple[dict[str, str], list[str]]:
    """Writes the file, and its sidecar files beside it. Returns each object's name in it, and the warnings."""
    scene, kind = bpy.context.scene, BY_SUFFIX[path.suffix]
    if problem := kind.problem():
        raise SetoutError(Reason.EXPORT_FAILED, problem)
    if guards.is_linked(scene) or scene.override_library:
        raise SetoutError(Reason.LINKED, f"The scene '{scene.name}' is linked from another file. Export it from there")

    with Scratch() as scratch:
        nodes = evaluation.take(objects, scratch, copying=True)
        level = Job(nodes, origins.of_scene(scene), units.of_scene(scene).metres_per_unit, options, scratch)
        level.warn("Only the place, not the geometry, of {} was exported", evaluation.lost_geometry(nodes))
        # The caller checks the objects that it chose, but cannot know what they instance.
        instanced = {node.source for node in nodes[len(objects) :] if node.source}.difference(objects)
        for source in sorted(instanced, key=lambda obj: obj.name_full):
            level.warnings.extend(problem.message for problem in problems.of_record(source))
        names = Names(ignore_case=kind.ignores_case, reserved=kind.reserved_names)
        instructing = _name(level, kind, names)
        progress(0.2)

        seen = drawn.of_nodes(nodes, scratch)
        pieces: list[Node] = []
        if kind.collision_by_default if options.collision is None else options.collision:
            # An object whose name tells the engine what it is needs no pieces to say so.
            owners = [node for node in nodes if node not in instructing]
            pieces = _pieces(level, owners, seen, kind, names, lambda fraction: progress(0.2 + 0.3 * fraction))
        progress(0.5)

        for node in nodes:
            # What a modifier scatters has its own object for a source.
            if node.parent is None or node.source != node.parent.source:
                node.properties = properties.of(node.source)
            node.surface = seen[node]
        _bake([*nodes, *pieces], lambda node: node.baked)
        world_uvs.apply(level)
        nodes += pieces
        if kind.in_metres and level.metres_per_unit != 1:
            _bake(nodes, lambda _: IDENTITY * level.metres_per_unit)
        progress(0.6)
        kind.write(level, path)
    return {node.label: node.name for node in nodes[: len(objects)]}, level.warnings


def _name(level: Job, kind: Format, names: Names) -> set[Node]:
    """Returns the nodes whose names are instructions to the engine, and have been kept."""
    keep, legal = level.options.keep_names, kind.legal_name
    labels = [node.label for node in level.nodes]
    assigned = names.assign(labels, legal if keep else lambda label: kind.plain_name(legal(label)))
    instructing = set()
    for node, name in zip(level.nodes, assigned, strict=True):
        node.name = name
        if kind.engine and kind.plain_name(typed := legal(node.label)) != typed:
            instructing.add(node)
    if keep:
        return instructing
    advice = "Turn on Keep Engine Names (keep_names) if that is meant"
    level.warn(f"Renamed {{}}, which {kind.engine} would take as an instruction. {advice}", instructing)
    return set()


def _pieces(
    level: Job, owners: list[Node], seen: dict[Node, Surface | None], kind: Format, names: Names, progress: Progress
) -> list[Node]:
    """A child for each collision piece."""
    finder = collision.Finder()
    made: dict[int, Surface] = {}
    pieces, concave, unseen = [], [], []
    for index, owner in enumerate(owners):
        progress(index / len(owners))
        namesake = _nearest_seen(owner, seen) if kind.collision_by_name else owner
        for collider in finder.of(owner):
            name = names.for_piece((namesake or owner).name, partial(kind.collider_name, convex=collider.convex))
            if name is None:
                concave.append(owner)
                continue
            if namesake is None:
                unseen.append(owner)
            if id(collider) not in made:
                made[id(collider)] = surfaces.of_triangles(collider.points, collider.triangles)
            piece = Node(name, owner, owner.position, baked=owner.baked, surface=made[id(collider)], name=name)
            piece.convex = collider.convex
            pieces.append(piece)
    level.warn("No collision for {}: only blocks, ramps and convex meshes get convex pieces", concave)
    level.warn(f"{kind.engine} takes collision only with a mesh that is seen. Parent {{}} to one", unseen)
    return pieces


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
