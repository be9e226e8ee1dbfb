"""What a loaded .map leaves on meshes and entities, and keeping that true through edits."""

import bpy

from ...model.alignment import Alignment
from ...model.vectors import Array, Vec3

# On the worldspawn, which is an empty at the map's zero.
ZERO_KEY = "setout_map"
# On a mesh: its `Alignment`, as text.
BRUSH_KEY = "setout_brush"
# On an entity, whose frame cannot hold a mirror: the axes of its own along which its keys are mirrored, such as "X".
MIRRORED_KEY = "setout_mirrored"
# On a group: the id that links its copies in TrenchBroom.
LINK_KEY = "_tb_linked_group_id"


def alignment_text(mesh: bpy.types.Mesh) -> str:
    return text if isinstance(text := mesh.get(BRUSH_KEY), str) else ""


def set_alignment_text(mesh: bpy.types.Mesh, text: str) -> None:
    if text:
        mesh[BRUSH_KEY] = text


def keep_textures(mesh: bpy.types.Mesh, old_size: Vec3, origin: Array, axes: Array) -> None:
    """For a block that gets a new solid, around this origin and these axes of its old space."""
    if alignment := Alignment.parsed(alignment_text(mesh)):
        mesh[BRUSH_KEY] = alignment.of_size(old_size).seen_from(origin, axes).text


def note_mirrored(obj: bpy.types.Object, axis: int) -> None:
    if "classname" in obj:
        axes = set(str(obj.pop(MIRRORED_KEY, ""))) ^ {"XYZ"[axis]}
        if axes:
            obj[MIRRORED_KEY] = "".join(sorted(axes))
