"""Making, copying and removing objects."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import bpy
import numpy as np

from ...model import rotations
from ...model.errors import Reason, SetoutError
from ...model.frames import Frame
from ...model.records import ObjectRecord
from ...model.solids import Block, Solid, build
from ...model.vectors import ZERO, Vec3
from .. import store
from ..origin import origins
from ..store import blocks, groups, markers, meshes, modifiers
from . import guards, previews

Entry = tuple[str, Block, Frame]


class BlockMeshes:
    """Copying a mesh of the same topology, which all boxes share, is several times faster than filling a new one."""

    def __init__(self) -> None:
        self._templates: dict[object, tuple[str, bpy.types.Mesh]] = {}

    def new(self, name: str, block: Block, solid: Solid, record: dict[str, Any]) -> bpy.types.Mesh:
        """Later meshes are copied from earlier ones, so none may be changed until all are made."""
        data = solid.mesh
        key = (data.corner_verts.tobytes(), data.loop_starts.tobytes(), *solid.face_names)
        if (template := self._templates.get(key)) is None:
            mesh = bpy.data.meshes.new(name)
            blocks.write(mesh, block, solid)
            self._templates[key] = (name, mesh)
            return mesh
        mesh = template[1].copy()
        meshes.move_points(mesh, data)
        mesh[store.KEY] = record
        # Renaming costs as much as copying.
        if name != template[0]:
            mesh.name = name
        return mesh


def new_object(name: str, mesh: bpy.types.Mesh | None, record: ObjectRecord) -> bpy.types.Object:
    """Every object that Setout adds to a level is made here. The caller gives it its collections and its parent."""
    obj, frame = bpy.data.objects.new(name, mesh), record.frame
    origin = ZERO if record.parent else record.origin
    obj.location = [true - shift for true, shift in zip(frame.translation, origin, strict=True)]
    if frame.rotation != rotations.IDENTITY:
        obj.rotation_euler = rotations.to_euler(frame.rotation)
    obj[store.KEY] = record.to_plain()
    # Without its edges drawn, a window in an untextured wall can hardly be seen.
    obj.show_wire = mesh is not None and store.KEY in mesh
    return obj


def empty(name: str) -> bpy.types.Object:
    return new_object(name, None, ObjectRecord(Frame()))


def add_marker(kind: str, at: Vec3, name: str) -> bpy.types.Object:
    collection = _editable(None)
    empty = new_object(name, None, ObjectRecord(Frame(at), origins.of_scene(bpy.context.scene).position))
    markers.mark(empty, kind)
    collection.objects.link(empty)
    store.raise_revision()
    return empty


def add_blocks(entries: Iterable[Entry], collection: bpy.types.Collection | None = None) -> list[bpy.types.Object]:
    """Each entry is a name, a block and its true frame. If one cannot be built, none is added."""
    objects = planned(entries, collection)()
    if objects:
        store.raise_revision()
    return objects


def planned(
    entries: Iterable[Entry], collection: bpy.types.Collection | None = None
) -> Callable[[], list[bpy.types.Object]]:
    """Checks all that can be refused, and returns the function that then adds the blocks."""
    collection = _editable(collection)
    origin = origins.of_scene(bpy.context.scene).position
    # Separate passes are quicker: each stays in the processor's cache.
    built = [(name, block, build(block).solid, frame) for name, block, frame in entries]
    for _, block, _, _ in built:
        block.shape.check()
    records = [blocks.new_record(block, solid) for _, block, solid, _ in built]
    return partial(_made, built, records, collection, origin)


def _editable(collection: bpy.types.Collection | None) -> bpy.types.Collection:
    active = bpy.context.collection or bpy.context.scene.collection
    # A click in the Outliner may have made another collection active since the group was opened.
    if collection is None and (stage := groups.stage()) and active not in stage.children_recursive:
        active = stage
    collection = collection or active
    if guards.is_linked(collection) or collection.override_library:
        raise SetoutError(Reason.LINKED, f"The collection '{collection.name}' is linked from another file")
    return collection


def _made(
    built: list[tuple[str, Block, Solid, Frame]],
    records: list[dict[str, Any]],
    collection: bpy.types.Collection,
    origin: Vec3,
) -> list[bpy.types.Object]:
    maker = BlockMeshes()
    new_meshes = [maker.new(*entry[:3], record) for entry, record in zip(built, records, strict=True)]
    objects = [
        new_object(name, mesh, ObjectRecord(frame, origin))
        for (name, *_, frame), mesh in zip(built, new_meshes, strict=True)
    ]
    for obj in objects:
        collection.objects.link(obj)
    return objects


def duplicate(objects: Sequence[bpy.types.Object], *, in_place: bool = True) -> list[bpy.types.Object]:
    """Independent copies, in the same collections or in none. A copied child hangs from its parent's copy."""
    copies = {obj: obj.copy() for obj in objects}
    for obj, copy in copies.items():
        if obj.data is not None:
            copy.data = obj.data.copy()
            previews.heal_object(copy)
        if obj.animation_data and obj.animation_data.action:
            copy.animation_data.action = obj.animation_data.action.copy()
        if obj.parent in copies:
            # Setting the parent clears its inverse and its type.
            inverse, kind = np.array(obj.matrix_parent_inverse), obj.parent_type
            copy.parent = copies[obj.parent]
            copy.parent_type = kind
            copy.matrix_parent_inverse = inverse.T.tolist()
        modifiers.point_at_copies(copy, copies)
        for constraint in copy.constraints:
            if getattr(constraint, "target", None) in copies and not in_place:
                constraint.target = copies[constraint.target]
        if not in_place:
            continue
        own = [each for each in obj.users_collection if not (guards.is_linked(each) or each.override_library)]
        for collection in own or [bpy.context.scene.collection]:
            collection.objects.link(copy)
    return list(copies.values())


def unshare(obj: bpy.types.Object) -> bpy.types.Mesh:
    """Returns the mesh that it had."""
    shared = obj.data
    if shared.users > 1:
        obj.data = shared.copy()
        previews.heal_object(obj)
    return shared


def share(obj: bpy.types.Object, mesh: bpy.types.Mesh) -> None:
    if (own := obj.data) != mesh:
        obj.data = mesh
        bpy.data.meshes.remove(own)


def remove(objects: Sequence[bpy.types.Object]) -> None:
    actions = [obj.animation_data.action for obj in objects if obj.animation_data]
    own_data = [data for data in (*(obj.data for obj in objects), *actions) if data is not None and data.users == 1]
    bpy.data.batch_remove([*objects, *own_data])
