"""A preview writes the mesh and never the record. The mesh is tagged, so a copy that escapes can be rebuilt.

Copies escape into the undo step of any native operator, into Shift+D, Edit Mode and autosave.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import bpy

from ...model.errors import Reason, SetoutError
from ...model.solids import MeshData, Solid
from .. import store
from ..store import blocks, identity, materials, meshes
from ..transform import transforms
from . import guards, preview_frames

# Edit Mode's undo steps keep a mesh's attributes but not its custom properties, so the tag is one of each.
EDIT_MODE_TAG = ".setout_preview"

_open: dict[int, "MeshPreview"] = {}
_suspended: list[tuple["MeshPreview", Solid | None, transforms.Snapshot]] = []
_ever_shown = False


class MeshPreview:
    def __init__(self, obj: bpy.types.Object) -> None:
        blocks.read_intact(obj)
        guards.check_mesh(obj)
        cancel_on(obj.data)
        heal_object(obj)
        blocks.catch_up(obj.data)
        self._object_id = identity.of(obj)
        self._mesh_id: int = obj.data.session_uid
        self._frame = transforms.snapshot(obj)
        self._parent_id = _parent_id(obj)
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
        if mesh.is_editmode or blocks.edited_outside(mesh):
            self.close(keep_frame=True)
            raise SetoutError(Reason.MESH_EDITED, f"The mesh of '{obj.name}' was changed during the preview")
        record = mesh[store.KEY]
        if self._shown is not None and _same_topology(self._shown.mesh, data):
            meshes.move_points(mesh, data)
        else:
            meshes.write(mesh, data)
            mesh.attributes.new(EDIT_MODE_TAG, "BOOLEAN", "POINT")
            if self._slots:
                record["materials"] = materials.write_slots(mesh, solid, self._slots)
            materials.tag_preview(mesh, self._slots)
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
            preview_frames.unmark(obj)
            if not keep_frame:
                self._restore_frame(obj)

    def _restore_frame(self, obj: bpy.types.Object) -> None:
        # Under another parent the old values would mean another place.
        if _parent_id(obj) == self._parent_id:
            transforms.restore(obj, self._frame)

    def _object(self) -> bpy.types.Object | None:
        obj = identity.find(self._object_id) if _open.get(self._mesh_id) is self else None
        return obj if obj is not None and obj.type == "MESH" and obj.data.session_uid == self._mesh_id else None


def may_have_escaped() -> bool:
    return _ever_shown


def cancel_on(mesh: bpy.types.Mesh) -> None:
    if preview := _open.get(mesh.session_uid):
        preview.close()


def drop_on(mesh: bpy.types.Mesh) -> None:
    """For a caller that is about to rewrite the mesh anyway."""
    preview = _open.get(mesh.session_uid)
    if preview and (obj := preview._object()) is not None:
        preview_frames.unmark(obj)
    _open.pop(mesh.session_uid, None)


def note_frame(obj: bpy.types.Object) -> None:
    """To be called after a move or turn, which belongs to the object's preview if it has one."""
    global _ever_shown
    if preview := _open_on(obj):
        preview_frames.mark(obj, preview._frame)
        _ever_shown = True


def cancel_in_edit_mode() -> None:
    for preview in list(_open.values()):
        if (obj := preview._object()) is not None and obj.data.is_editmode:
            preview.close()


def cancel_all(*, keep_frames: bool = False) -> None:
    for preview in list(_open.values()):
        preview.close(keep_frame=keep_frames)


def heal(mesh: bpy.types.Mesh) -> None:
    """Rebuilds a tagged mesh that no open preview owns."""
    global _ever_shown
    if not blocks.shows_preview(mesh) or guards.is_linked(mesh):
        return
    # It may have come in a file, with no preview shown in this session.
    _ever_shown = True
    if mesh.is_editmode:
        return
    owner = _open.get(mesh.session_uid)
    if owner is not None and owner._shown is not None and owner.is_open:
        return
    if blocks.edited_outside(mesh):
        # Someone has worked on it since. It is theirs now, and they are asked what to do with it.
        del mesh[store.KEY][materials.PREVIEW_TAG]
        if (tag := mesh.attributes.get(EDIT_MODE_TAG)) is not None:
            mesh.attributes.remove(tag)
    else:
        _rebuild(mesh)


def heal_object(obj: bpy.types.Object) -> None:
    if obj.type == "MESH":
        heal(obj.data)
        if not _open_on(obj):
            preview_frames.put_back(obj)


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
            heal(mesh)
            # Edit Mode's undo can bring the preview back to a mesh whose record has been healed already.
            if EDIT_MODE_TAG in mesh.attributes:
                _rebuild(mesh)
        bpy.ops.object.mode_set(mode="EDIT")


def heal_all() -> None:
    for mesh in bpy.data.meshes:
        heal(mesh)
    for obj in bpy.data.objects:
        if preview_frames.KEY in obj and not _open_on(obj):
            preview_frames.put_back(obj)


def suspend() -> None:
    """Shows every baseline, for as long as the scene is being saved or exported."""
    for preview in _open.values():
        if (obj := preview._object()) is not None:
            _suspended.append((preview, preview._shown, transforms.snapshot(obj)))
            preview._shown = None
            preview_frames.unmark(obj)
            preview._restore_frame(obj)
    if _ever_shown:
        heal_all()


def resume() -> None:
    while _suspended:
        preview, solid, frame = _suspended.pop()
        if (obj := preview._object()) is not None:
            transforms.restore(obj, frame)
            note_frame(obj)
            if solid is not None:
                with suppress(SetoutError):
                    preview.show(solid)


@contextmanager
def suspended() -> Iterator[None]:
    suspend()
    try:
        yield
    finally:
        resume()


def _open_on(obj: bpy.types.Object) -> MeshPreview | None:
    preview = _open.get(obj.data.session_uid) if _open and obj.type == "MESH" else None
    return preview if preview and preview._object() == obj else None


def _parent_id(obj: bpy.types.Object) -> int | None:
    return obj.parent.session_uid if obj.parent else None


def _rebuild(mesh: bpy.types.Mesh) -> None:
    # A record that cannot be read or built leaves the mesh as it is; the sidebar says why.
    with suppress(SetoutError):
        blocks.write(mesh, blocks.stored(mesh))


def _same_topology(old: MeshData, new: MeshData) -> bool:
    return old.corner_verts is new.corner_verts and old.loop_starts is new.loop_starts
