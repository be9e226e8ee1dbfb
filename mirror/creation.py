"""Making, copying and removing objects."""

from collections.abc import Iterable, Sequence

import bpy
import numpy as np

from ..model import rotations
from ..model.errors import Reason, SetoutError
from ..model.frames import Frame
from ..model.records import ObjectRecord
from ..model.solids import Block, MeshData, build
from . import blocks, guards, meshes, origins, previews, store


def add_blocks(
    entries: Iterable[tuple[str, Block, Frame]], collection: bpy.types.Collection | None = None
) -> list[bpy.types.Object]:
    """Each entry is a name, a block and its true frame. If one cannot be built, none is added."""
    collection = collection or bpy.context.collection or bpy.context.scene.collection
    if guards.is_linked(collection) or collection.override_library:
        raise SetoutError(Reason.LINKED, f"The collection '{collection.name}' is linked from another file")
    origin = origins.of_scene(bpy.context.scene).position
    objects: list[bpy.types.Object] = []
    last: tuple[Block, MeshData, bpy.types.Mesh] | None = None
    try:
        for name, block, frame in entries:
            mesh, data = _new_mesh(name, block, last)
            last = (block, data, mesh)
            obj = bpy.data.objects.new(name, mesh)
            objects.append(obj)
            obj.location = [true - shift for true, shift in zip(frame.translation, origin, strict=True)]
            if frame.rotation != rotations.IDENTITY:
                obj.rotation_euler = rotations.to_euler(frame.rotation)
            obj[store.KEY] = ObjectRecord(frame, origin).to_plain()
    except SetoutError:
        remove(objects)
        raise
    for obj in objects:
        collection.objects.link(obj)
    if objects:
        store.raise_revision()
    return objects


def duplicate(objects: Sequence[bpy.types.Object]) -> list[bpy.types.Object]:
    """Independent copies, in the same collections. A copied child hangs from its parent's copy."""
    for obj in objects:
        guards.check_local(obj)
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
        own = [each for each in obj.users_collection if not (guards.is_linked(each) or each.override_library)]
        for collection in own or [bpy.context.scene.collection]:
            collection.objects.link(copy)
    store.raise_revision()
    return list(copies.values())


def remove(objects: Sequence[bpy.types.Object]) -> None:
    actions = [obj.animation_data.action for obj in objects if obj.animation_data]
    own_data = [data for data in (*(obj.data for obj in objects), *actions) if data is not None and data.users == 1]
    bpy.data.batch_remove([*objects, *own_data])


def _new_mesh(
    name: str, block: Block, last: tuple[Block, MeshData, bpy.types.Mesh] | None
) -> tuple[bpy.types.Mesh, MeshData]:
    """Copying the previous mesh is several times faster than filling a new one, and boxes all share a topology."""
    if last and last[0] == block:
        mesh, data = last[2].copy(), last[1]
    else:
        solid = build(block).solid
        data = solid.mesh
        if last and last[1].corner_verts is data.corner_verts and not block.features and not last[0].features:
            mesh = last[2].copy()
            meshes.move_points(mesh, data)
            mesh[store.KEY] = blocks.new_record(block, solid)
        else:
            mesh = bpy.data.meshes.new(name)
            blocks.write(mesh, block, solid)
            return mesh, data
    mesh.name = name
    return mesh, data
