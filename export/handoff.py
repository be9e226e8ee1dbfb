"""One export, from start to end."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import bpy

from ..mirror import guards, origins, previews, units
from ..model.errors import Reason, SetoutError
from . import collision, delivery, formats, snapshot, staging
from .names import Names
from .nodes import Node
from .scratch import Scratch

_MOST_NAMED = 5


@dataclass(frozen=True)
class Exported:
    # The file that was asked for, then its sidecar files.
    files: tuple[Path, ...]
    # Each object's name in the file, by its name in Blender.
    names: dict[str, str]
    # What a person should know: things that the file lacks.
    warnings: tuple[str, ...]


def run(
    target: Path, objects: Sequence[bpy.types.Object], with_collision: bool | None, progress: Callable[[float], object]
) -> Exported:
    scene, kind = bpy.context.scene, formats.of(target)
    if with_collision and kind.collider_name is None:
        raise SetoutError(Reason.BAD_VALUE, f"Collision goes with glTF and FBX, not with {target.suffix}")
    if guards.is_linked(scene) or scene.override_library:
        raise SetoutError(Reason.LINKED, f"The scene '{scene.name}' is linked from another file. Export it from there")

    with delivery.draft_for(target) as draft:
        progress(0.0)
        with previews.suspended(), Scratch() as scratch:
            nodes = snapshot.take(objects, scratch)
            names = Names(ignore_case=kind.ignores_case, reserved=kind.reserved_names)
            for node, name in zip(nodes, names.assign([node.label for node in nodes], kind.plain_name), strict=True):
                node.name = name
            warnings = _warning("Only the place, not the geometry, of {} was exported", snapshot.lost_geometry(nodes))
            progress(0.1)

            pieces: list[Node] = []
            if kind.collision_by_default if with_collision is None else with_collision:
                colliders = collision.find(nodes, scratch, lambda fraction: progress(0.1 + 0.2 * fraction))
                pieces, without = _collision_nodes(colliders, kind, names)
                warnings += _warning("No collision for {}: only blocks and convex meshes get convex pieces", without)
            progress(0.3)

            meters = units.of_scene(scene).metres_per_unit
            stage = staging.set_up([*nodes, *pieces], scratch, origins.of_scene(scene), meters, kind.in_meters)
            progress(0.4)
            kind.write(stage, draft)
            progress(0.9)
        files = delivery.deliver(draft, target)
    progress(1.0)
    return Exported(files, {node.label: node.name for node in nodes[: len(objects)]}, warnings)


def _collision_nodes(
    colliders: dict[Node, list[collision.Collider]], kind: formats.Format, names: Names
) -> tuple[list[Node], list[Node]]:
    """A child for each piece, and the nodes whose collision the format cannot hold."""
    pieces, without = [], []
    for owner, found in colliders.items():
        for collider in found:
            if kind.collider_name and (name := kind.collider_name(names.numbered(owner.name), collider.convex)):
                pieces.append(Node(name, owner, owner.position, collider.mesh, shear=owner.shear, name=name))
            else:
                without.append(owner)
    return pieces, without


def _warning(text: str, nodes: Sequence[Node]) -> tuple[str, ...]:
    labels = sorted({f"'{node.label}'" for node in nodes})
    more = f" and {len(labels) - _MOST_NAMED} more" if len(labels) > _MOST_NAMED else ""
    return (text.format(", ".join(labels[:_MOST_NAMED]) + more),) if labels else ()
