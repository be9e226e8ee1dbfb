"""What the viewport shows of some objects: modifiers applied, curves and text as meshes, instances made real."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache

import bpy
import numpy as np

from ...model.errors import Reason, SetoutError
from ...model.level.parts import role_in_copy
from ...model.vectors import Array
from ..store import blocks
from ..store.groups import shown_by
from ..transform.instancing import Layouts
from . import standing, surfaces
from .contents import Claims, Contents, Leaf
from .nodes import IDENTITY, Node, placed
from .scratch import Scratch
from .standing import Standing
from .surfaces import Surface

# Blender shows each of these as an instance of a mesh.
_SHOWN_AS_MESH = ("CURVE", "FONT", "SURFACE", "META")
_DEVICES = ("LIGHT", "CAMERA")
_READ = ("MESH", *_DEVICES)
_WITHOUT_GEOMETRY = ("EMPTY", "ARMATURE", "LATTICE", "SPEAKER", "LIGHT_PROBE")
# Blender's exporters are quicker on larger meshes, and weld the corners of smooth ones.
_MOST_CORNERS = 4096


def take(standings: Sequence[Standing], scratch: Scratch, *, copying: bool) -> list[Node]:
    """The objects' nodes, then their instances'. `copying` also copies what is left to Blender's exporters."""
    contents = _Data(scratch if copying else None)
    nodes: dict[bpy.types.Object, Node] = {}
    hidden = [each.object for each in standings if not each.is_shown]
    with _evaluated(hidden, scratch) as depsgraph:
        # Where a constraint puts a hidden object is only known now.
        known = {each.object: each for each in (*standings, *standing.read(hidden))}
        for obj in sorted(known, key=lambda obj: (len(known[obj].member.ancestors), obj.name_full)):
            placement = known[obj].member.shown
            axes = IDENTITY if placement.is_square else placement.linear
            node = nodes[obj] = placed(obj.name, _carrier(obj, nodes), placement.position, axes)
            node.source, node.role, node.block = obj, known[obj].role, known[obj].shown_block
            if obj.type in _READ:
                contents.fill(node, obj.evaluated_get(depsgraph))
        groups = _groups(nodes)
        parts = _parts(depsgraph, nodes, groups, contents)
        return [*nodes.values(), *parts, *_instances(depsgraph, nodes, known, groups, contents)]


def lost_geometry(nodes: Sequence[Node]) -> list[Node]:
    """Hair, volumes, grease pencil and the like, which leave only their place."""
    known = (*_SHOWN_AS_MESH, *_READ, *_WITHOUT_GEOMETRY)
    return [node for node in nodes if node.surface is None and node.source and node.source.type not in known]


def _carrier(obj: bpy.types.Object, nodes: dict[bpy.types.Object, Node]) -> Node | None:
    """Lights and cameras are turned to their formats' axes, which would turn their children too."""
    parent = obj.parent
    while parent and (parent not in nodes or parent.type in _DEVICES):
        parent = parent.parent
    return nodes[parent] if parent else None


class _Data:
    """Objects that share their data and materials share one surface or device, and so one in the file."""

    def __init__(self, scratch: Scratch | None) -> None:
        self._scratch = scratch
        self._surfaces: dict[tuple[object, ...], Surface | None] = {}
        self._devices: dict[int, bpy.types.ID] = {}

    def fill(self, node: Node, shown: bpy.types.Object) -> None:
        if shown.type == "MESH":
            node.surface = self._surface(shown)
        elif self._scratch:
            if (key := shown.data.as_pointer()) not in self._devices:
                self._devices[key] = self._scratch.keep(shown.data.copy())
            node.device = self._devices[key]

    def _surface(self, shown: bpy.types.Object) -> Surface | None:
        slots = [slot.material and slot.material.original for slot in shown.material_slots]
        original = shown.original
        own = original.data if original.type == "MESH" else None
        unmodified = own is not None and not original.modifiers and not own.shape_keys
        key = ((original if unmodified else shown).data.as_pointer(), *slots)
        if key not in self._surfaces:
            # In Edit Mode the evaluated mesh has no arrays until it is asked for them.
            editing = own is not None and own.is_editmode
            mesh = shown.to_mesh() if editing else shown.data
            try:
                self._surfaces[key] = self._read(shown, mesh, slots) if mesh.polygons else None
            finally:
                if editing:
                    shown.to_mesh_clear()
        return self._surfaces[key]

    def _read(self, shown: bpy.types.Object, mesh: bpy.types.Mesh, slots: list[bpy.types.Material | None]) -> Surface:
        surface = surfaces.read(mesh, slots)
        if not np.isfinite(surface.points).all():
            raise SetoutError(Reason.BAD_VALUE, f"A vertex of '{shown.name}' is not at a finite position")
        plain = (not surface.smooth and len(surface.corners) <= _MOST_CORNERS) or blocks.has_record(shown.original)
        if self._scratch and not (plain and surfaces.holds_all_of(surface, mesh)):
            surface.copy = self._scratch.keep(bpy.data.meshes.new_from_object(shown))
            for index, material in enumerate(slots[: len(surface.copy.materials)]):
                if surface.copy.materials[index] != material:
                    surface.copy.materials[index] = material
        return surface


def _groups(objects: Iterable[bpy.types.Object]) -> dict[bpy.types.Object, Contents]:
    layouts = Layouts()
    read = cache(lambda group: Contents(group, layouts))
    return {obj: read(group) for obj in objects if (group := shown_by(obj))}


def _parts(
    depsgraph: bpy.types.Depsgraph,
    nodes: dict[bpy.types.Object, Node],
    groups: dict[bpy.types.Object, Contents],
    contents: _Data,
) -> list[Node]:
    """A group's nodes are worked out once for each handedness, under a copy that stands at the zero."""
    patterns: dict[object, tuple[list[Node], Array, Array]] = {}
    found = []
    for copy, group in groups.items():
        owner = nodes[copy]
        key = (group, owner.role, None if owner.baked is None else owner.baked.tobytes())
        if key not in patterns:
            own = [_part(depsgraph, leaf, owner, contents) for leaf in group.leaves.values() if _has_node(leaf)]
            offsets = np.reshape([each.translation for each in own], (-1, 3))
            patterns[key] = own, offsets, np.reshape([each.linear for each in own], (-1, 3, 3))
        own, offsets, axes = patterns[key]
        places = (offsets @ owner.linear.T + owner.position).tolist()
        found += [
            node.under(owner, tuple(at), linear)
            for node, at, linear in zip(own, places, owner.linear @ axes, strict=True)
        ]
    return found


def _has_node(leaf: Leaf) -> bool:
    """Blender lists a curve's surface as an instance."""
    return not leaf.standing.is_cutter and leaf.standing.object.type not in _SHOWN_AS_MESH


def _part(depsgraph: bpy.types.Depsgraph, leaf: Leaf, owner: Node, contents: _Data) -> Node:
    source, matrix = leaf.standing.object, leaf.inside.matrix[:3]
    matrix = matrix if owner.baked is None else owner.baked @ matrix
    node = placed(source.name, None, matrix[:, 3], matrix[:, :3])
    node.source, node.role = source, role_in_copy(owner.role, leaf.standing.role)
    node.block, node.is_instance = leaf.standing.shown_block, True
    node.part, node.inside = leaf.number, leaf.inside
    if source.type in _READ:
        contents.fill(node, source.evaluated_get(depsgraph))
    return node


def _instances(
    depsgraph: bpy.types.Depsgraph,
    nodes: dict[bpy.types.Object, Node],
    known: dict[bpy.types.Object, Standing],
    groups: dict[bpy.types.Object, Contents],
    contents: _Data,
) -> list[Node]:
    # Counting is done in C, and is many times faster than looking at each.
    if len(depsgraph.object_instances) == len(depsgraph.objects) + sum(each.count for each in groups.values()):
        return []
    # Reading may update the scene, so it is done before the loop.
    sources = {
        each.object.original
        for each in depsgraph.object_instances
        if each.is_instance and each.parent.original in nodes
    }
    known = known | {each.object: each for each in standing.read(list(sources.difference(known)))}
    found, claims = [], Claims()
    for instance in depsgraph.object_instances:
        owner = nodes.get(instance.parent.original) if instance.is_instance else None
        if owner is None or instance.object.type not in _READ:
            continue
        source = instance.object.original
        if claims.is_part(instance, groups.get(owner.source)):
            continue
        if owner.surface is None and source == owner.source and instance.matrix_world == instance.parent.matrix_world:
            contents.fill(owner, instance.object)
            continue
        if known[source].is_cutter and source != owner.source:
            continue
        matrix = np.array(instance.matrix_world, dtype=np.float64)
        offset = matrix[:3, 3] - np.array(instance.parent.matrix_world.translation)
        node = placed(source.name, owner, owner.position + offset, matrix[:3, :3])
        node.source, node.role = source, role_in_copy(owner.role, known[source].role)
        node.block, node.is_instance = known[source].shown_block, True
        contents.fill(node, instance.object)
        if node.surface or node.device:
            found.append(node)
    return found


@contextmanager
def _evaluated(hidden: Sequence[bpy.types.Object], scratch: Scratch) -> Iterator[bpy.types.Depsgraph]:
    """Blender evaluates neither the modifiers nor the instances of a hidden object, so those are shown meanwhile."""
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
