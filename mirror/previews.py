"""A preview writes the mesh and never the record. The mesh is tagged, so a copy that escapes can be rebuilt.

Copies escape into the undo step of any native operator, into Shift+D, Edit Mode and autosave.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy

from ..model.errors import SetoutError
from ..model.solids import MeshData, Solid
from . import blocks, guards, identity, materials, meshes, store, transforms

# Edit Mode's undo steps keep a mesh's attributes but not its custom properties, so the tag is one of each.
EDIT_MODE_TAG = ".setout_preview"

_open: dict[int, "Preview"] = {}
_suspended: list[tuple["Preview", Solid | None, transforms.Snapshot]] = []
_ever_shown = False


class Preview:
    def __init__(self, obj: bpy.types.Object) -> None:
        blocks.read_intact(obj)
        guards.check_mesh(obj)
        cancel_on(obj.data)
        self._object_id = identity.of(obj)
        self._mesh_id: int = obj.data.session_uid
        self._frame = transforms.snapshot(obj)
        self._slots = materials.read_slots(obj.data)
        self._shown: Solid | None = None
        _open[self._mesh_id] = self

    @property
    def is_open(self) -> bool:
        """False once anything else has closed it: undo, loading, a lock, or another change to the solid."""
        return self._object() is not None

    @property
    def frame_changed(self) -> bool:
        obj = self._object()
        return obj is not None and transforms.snapshot(obj) != self._frame

    def show(self, solid: Solid) -> None:
        global _ever_shown
        obj = self._object()
        if obj is None:
            return
        mesh, data = obj.data, solid.mesh
        record = mesh[store.KEY]
        if self._shown is not None and _same_topology(self._shown.mesh, data):
            meshes.move_points(mesh, data)
        else:
            meshes.write(mesh, data)
            mesh.attributes.new(EDIT_MODE_TAG, "BOOLEAN", "POINT")
            if self._slots:
                record["materials"] = materials.write_slots(mesh, solid, self._slots)
        record[blocks.PREVIEW_TAG] = 1
        record["fingerprint"] = meshes.fingerprint_of_data(data)
        self._shown = solid
        _ever_shown = True

    def close(self, *, keep_frame: bool = False) -> None:
        """Takes the preview off the mesh and, unless told to keep it, any move or turn that came meanwhile."""
        obj = self._object()
        if _open.get(self._mesh_id) is self:
            del _open[self._mesh_id]
        if obj is not None:
            heal(obj.data)
            if not keep_frame:
                transforms.restore(obj, self._frame)

    def _object(self) -> bpy.types.Object | None:
        obj = identity.find(self._object_id) if _open.get(self._mesh_id) is self else None
        return obj if obj is not None and obj.type == "MESH" and obj.data.session_uid == self._mesh_id else None


def any_open() -> bool:
    return any(preview.is_open for preview in _open.values())


def may_have_escaped() -> bool:
    return _ever_shown


def cancel_on(mesh: bpy.types.Mesh) -> None:
    if preview := _open.get(mesh.session_uid):
        preview.close()


def drop_on(mesh: bpy.types.Mesh) -> None:
    """For a caller that is about to rewrite the mesh anyway."""
    _open.pop(mesh.session_uid, None)


def cancel_all(*, keep_frames: bool = False) -> None:
    for preview in list(_open.values()):
        preview.close(keep_frame=keep_frames)


def heal(mesh: bpy.types.Mesh) -> None:
    """Rebuilds a tagged mesh that no open preview owns."""
    if not blocks.shows_preview(mesh) or mesh.is_editmode or guards.is_linked(mesh):
        return
    owner = _open.get(mesh.session_uid)
    if owner is not None and owner._shown is not None and owner.is_open:
        return
    if blocks.edited_outside(mesh):
        # Someone has worked on it since. It is theirs now, and they are asked what to do with it.
        del mesh[store.KEY][blocks.PREVIEW_TAG]
        return
    try:
        blocks.write(mesh, blocks.stored(mesh))
    except SetoutError:
        # A record that cannot be read or built leaves the mesh as it is; the sidebar says why.
        return


def escaped_into_edit_mode() -> list[bpy.types.Mesh]:
    editing = bpy.context.view_layer.objects.active
    if not (_ever_shown and editing and editing.mode == "EDIT"):
        return []
    tagged = (mesh for mesh in bpy.data.meshes if mesh.is_editmode and EDIT_MODE_TAG in mesh.attributes)
    return [mesh for mesh in tagged if store.KEY in mesh]


def heal_edit_mode() -> None:
    """Edit Mode works on a copy that it writes back on exit, so the repair has to be made outside it."""
    escaped = escaped_into_edit_mode()
    if escaped:
        bpy.ops.object.mode_set(mode="OBJECT")
        for mesh in escaped:
            blocks.write(mesh, blocks.stored(mesh))
        bpy.ops.object.mode_set(mode="EDIT")


def heal_all() -> None:
    for mesh in bpy.data.meshes:
        heal(mesh)


def suspend() -> None:
    """Shows every baseline, for as long as the scene is being saved or exported."""
    for preview in _open.values():
        if (obj := preview._object()) is not None:
            _suspended.append((preview, preview._shown, transforms.snapshot(obj)))
            preview._shown = None
            transforms.restore(obj, preview._frame)
    if _ever_shown:
        heal_all()


def resume() -> None:
    while _suspended:
        preview, solid, frame = _suspended.pop()
        if (obj := preview._object()) is not None:
            transforms.restore(obj, frame)
            if solid is not None:
                preview.show(solid)


@contextmanager
def suspended() -> Iterator[None]:
    suspend()
    try:
        yield
    finally:
        resume()


def _same_topology(old: MeshData, new: MeshData) -> bool:
    return old.corner_verts is new.corner_verts and old.loop_starts is new.loop_starts
