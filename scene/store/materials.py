"""A material per face, which follows the face's name through every rebuild.

The mesh's own material indices are the truth for the faces that it has, so Edit Mode and slot changes just work.
The record only remembers the materials of faces that a muted or edited feature has taken away for now.
"""

import zlib

import bpy
import numpy as np

from ...model.solids import Solid
from .. import store
from . import meshes

FACE_ATTRIBUTE = ".setout_face"
PREVIEW_TAG = "preview"


def face_key(name: str) -> int:
    return zlib.crc32(name.encode()) >> 1


def read_slots(mesh: bpy.types.Mesh) -> dict[int, int]:
    """Material slot by face key."""
    if len(mesh.materials) < 2:
        return {}
    slots = {}
    record = mesh[store.KEY]
    remembered, by_name = record.get("materials"), {name: slot for slot, name in reversed(_slot_names(mesh).items())}
    # A material that has been renamed or replaced is found by its slot, unless slots have come or gone.
    by_place = {_place(mesh, slot): slot for slot in range(len(mesh.materials))}
    for key, text in remembered.items() if hasattr(remembered, "items") else ():
        name, place, *_ = *str(text).rsplit("\n", 1), ""
        if key.isdecimal() and (slot := by_name.get(name, by_place.get(place))) is not None:
            slots[int(key)] = slot
    keys = mesh.attributes.get(FACE_ATTRIBUTE)
    if keys is not None and (keys.domain, keys.data_type) == ("FACE", "INT"):
        indices = meshes.values(mesh.polygons, "material_index", np.int32)
        # Backward, so that the block's own polygons win over any that were joined to it.
        pairs = zip(meshes.values(keys.data, "value", np.int32).tolist(), indices.tolist(), strict=True)
        slots.update(reversed(list(pairs)))
    if hasattr(baseline := record.get(PREVIEW_TAG), "to_list"):
        return {key: slots[key] for key in baseline.to_list() if key in slots}
    return slots


def tag_preview(mesh: bpy.types.Mesh, slots: dict[int, int]) -> None:
    """The tag lists the baseline's faces. A later feature reuses the names of the preview's, but not their paint."""
    mesh[store.KEY].pop(PREVIEW_TAG, None)
    mesh[store.KEY][PREVIEW_TAG] = list(slots) or 1


def write_slots(mesh: bpy.types.Mesh, solid: Solid, slots: dict[int, int]) -> dict[str, str]:
    """Paints a freshly written mesh. A new face takes after the one it came from. Returns what to remember."""
    keys = [face_key(face.name) for face in solid.faces]
    polygon_faces = solid.mesh.polygon_faces
    attribute = mesh.attributes.get(FACE_ATTRIBUTE) or mesh.attributes.new(FACE_ATTRIBUTE, "INT", "FACE")
    attribute.data.foreach_set("value", np.array(keys, dtype=np.int32)[polygon_faces])
    if not slots:
        return {}
    lineages = (map(face_key, (face.name, *face.sources)) for face in solid.faces)
    chosen = [next((slots[key] for key in lineage if key in slots), 0) for lineage in lineages]
    mesh.polygons.foreach_set("material_index", np.array(chosen, dtype=np.int32)[polygon_faces])
    names = _slot_names(mesh)
    away = (key for key in slots.keys() - keys if slots[key] in names)
    return {str(key): f"{names[slots[key]]}\n{_place(mesh, slots[key])}" for key in away}


def repaint(mesh: bpy.types.Mesh, solid: Solid, slots: dict[int, int], old_names: dict[str, str]) -> None:
    """For faces that go by other names than those which `slots` has them under."""
    moved = {face_key(new): slots.get(face_key(old), 0) for new, old in old_names.items()}
    if moved:
        write_slots(mesh, solid, slots | moved)


def paint(mesh: bpy.types.Mesh, face: str, material: bpy.types.Material | None) -> None:
    """Gives the face this material, adding a slot if it needs one. The other faces keep theirs."""
    if not mesh.materials and material is not None:
        mesh.materials.append(None)
    if material not in list(mesh.materials):
        mesh.materials.append(material)
    keys = meshes.values(mesh.attributes[FACE_ATTRIBUTE].data, "value", np.int32)
    indices = meshes.values(mesh.polygons, "material_index", np.int32)
    indices[keys == face_key(face)] = list(mesh.materials).index(material)
    mesh.polygons.foreach_set("material_index", indices)
    mesh.update()


def material_of(mesh: bpy.types.Mesh, face: str) -> bpy.types.Material | None:
    slot = read_slots(mesh).get(face_key(face), 0)
    return mesh.materials[slot] if slot < len(mesh.materials) else None


def _slot_names(mesh: bpy.types.Mesh) -> dict[int, str]:
    """Names that outlast the removal of other slots. The first slot is the base, whatever it holds."""
    names = {slot: material.name if material else f"\t{slot}" for slot, material in enumerate(mesh.materials)}
    return names | {0: ""}


def _place(mesh: bpy.types.Mesh, slot: int) -> str:
    return f"{slot}/{len(mesh.materials)}"
