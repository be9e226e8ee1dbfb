"""Copies what the viewport shows of some objects: modifiers applied, curves and text as meshes, instances made real."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

import bpy
import numpy as np

from ..mirror import placements
from .nodes import Node, placed
from .scratch import Scratch

# Blender shows each of these as an instance of a mesh.
_SHOWN_AS_MESH = ("CURVE", "FONT", "SURFACE", "META")
_COPIED = ("MESH", "LIGHT", "CAMERA")
_WITHOUT_GEOMETRY = ("EMPTY", "ARMATURE", "LATTICE", "SPEAKER", "LIGHT_PROBE")


def take(objects: Sequence[bpy.types.Object], scratch: Scratch) -> list[Node]:
    copies = _Copies(scratch)
    nodes: dict[bpy.types.Object, Node] = {}
    with _evaluated(objects, scratch) as depsgraph:
        for obj in sorted(objects, key=lambda obj: (len(placements.lineage(obj)), obj.name_full)):
            # The exporters turn lights and cameras to their formats' axes, and FBX's turns the children with them.
            ancestors = placements.lineage(obj.parent)
            carriers = (each for each in ancestors if each in nodes and each.type not in ("LIGHT", "CAMERA"))
            parent = next((nodes[each] for each in carriers), None)
            placement = placements.shown(obj)
            nodes[obj] = placed(obj.name, parent, placement.position, placement.linear)
            nodes[obj].source = obj
            if obj.type in _COPIED:
                nodes[obj].data = copies.of(obj.evaluated_get(depsgraph))
        return [*nodes.values(), *_instances(depsgraph, nodes, copies)]


def lost_geometry(nodes: Sequence[Node]) -> list[Node]:
    """Hair, volumes, grease pencil and the like, which leave only their place."""
    known = (*_SHOWN_AS_MESH, *_COPIED, *_WITHOUT_GEOMETRY)
    return [node for node in nodes if node.data is None and node.source and node.source.type not in known]


class _Copies:
    """Objects that share their data and materials share one copy, and so one mesh in the file."""

    def __init__(self, scratch: Scratch) -> None:
        self._scratch = scratch
        self._made: dict[tuple[object, ...], bpy.types.ID] = {}

    def of(self, shown: bpy.types.Object) -> bpy.types.ID | None:
        if shown.type == "MESH" and not shown.data.polygons and shown.original.mode != "EDIT":
            return None
        materials = [slot.material and slot.material.original for slot in shown.material_slots]
        original = shown.original
        unmodified = original.type == "MESH" and not original.modifiers and not original.data.shape_keys
        key = ((original if unmodified else shown).data.as_pointer(), *materials)
        if key not in self._made:
            self._made[key] = self._copy(shown, materials)
        return self._made[key]

    def _copy(self, shown: bpy.types.Object, materials: list[bpy.types.Material | None]) -> bpy.types.ID:
        if shown.type != "MESH":
            return self._scratch.keep(shown.data.copy())
        mesh = self._scratch.keep(bpy.data.meshes.new_from_object(shown))
        for index, material in enumerate(materials[: len(mesh.materials)]):
            if mesh.materials[index] != material:
                mesh.materials[index] = material
        return mesh


def _instances(depsgraph: bpy.types.Depsgraph, nodes: dict[bpy.types.Object, Node], copies: _Copies) -> list[Node]:
    found = []
    for instance in depsgraph.object_instances:
        owner = nodes.get(instance.parent.original) if instance.is_instance else None
        if owner is None or instance.object.type not in _COPIED or (data := copies.of(instance.object)) is None:
            continue
        source = instance.object.original
        in_place = instance.matrix_world == instance.parent.matrix_world
        if owner.data is None and source == owner.source and in_place:
            owner.data = data
            continue
        matrix = np.array(instance.matrix_world, dtype=np.float64)
        offset = matrix[:3, 3] - np.array(instance.parent.matrix_world.translation)
        node = placed(source.name, owner, owner.position + offset, matrix[:3, :3])
        node.data, node.source = data, source
        found.append(node)
    return found


@contextmanager
def _evaluated(objects: Sequence[bpy.types.Object], scratch: Scratch) -> Iterator[bpy.types.Depsgraph]:
    """Blender evaluates neither the modifiers nor the instances of a hidden object, so those are shown meanwhile."""
    hidden = [obj for obj in objects if not obj.visible_get()]
    with ExitStack() as undo:
        if hidden:
            collection, children = scratch.collection(), bpy.context.scene.collection.children
            for obj in hidden:
                collection.objects.link(obj)
                if obj.hide_viewport:
                    obj.hide_viewport = False
                    undo.callback(setattr, obj, "hide_viewport", True)
            children.link(collection)
            undo.callback(children.unlink, collection)
            bpy.context.view_layer.update()
            for obj in [obj for obj in hidden if obj.hide_get()]:
                obj.hide_set(False)
                undo.callback(obj.hide_set, True)
        yield bpy.context.evaluated_depsgraph_get()
