"""Painted meshes for a level's blocks. They are made before any object, as adding a slot searches every object."""

import colorsys
import re
import zlib
from collections.abc import Callable, Sequence

import bpy
import numpy as np

from ..model.solids import Solid
from ..scene import store
from ..scene.store import blocks, maps, materials, meshes
from .formats.level import Item

# On a material whose name Blender has cut short.
NAME_KEY = "setout_name"


def storable(text: str) -> str:
    return text.encode(errors="replace").decode().replace("\0", "?")


def material_name(material: bpy.types.Material) -> str:
    whole = material.get(NAME_KEY)
    return whole if isinstance(whole, str) and whole.startswith(material.name[:20]) else str(material.name)


def make(
    items: Sequence[Item], made: list[bpy.types.ID], progress: Callable[[float], object]
) -> dict[Item, bpy.types.Mesh]:
    """Whatever is new goes into `made` at once, so that it can be taken back."""
    by_topology: dict[object, bpy.types.Mesh] = {}
    by_solid: dict[Solid, bpy.types.Mesh] = {}
    found = {}
    # Copying a mesh is several times faster than filling a new one. Renaming the copy would cost as much again.
    for index, item in enumerate(items):
        assert item.block is not None
        solid, data = item.solid, item.solid.mesh
        if same := by_solid.get(solid):
            mesh = same.copy()
        elif like := by_topology.get(
            key := (data.corner_verts.tobytes(), data.loop_starts.tobytes(), *solid.face_names)
        ):
            mesh = by_solid[solid] = like.copy()
            meshes.move_points(mesh, data)
            mesh[store.KEY] = blocks.new_record(item.block, solid)
        else:
            mesh = by_solid[solid] = by_topology[key] = bpy.data.meshes.new("Block")
            blocks.write(mesh, item.block, solid)
        made.append(mesh)
        found[item] = mesh
        if index % 200 == 0:
            progress(index / len(items))
    palette = _palette(items, made)
    for item, mesh in found.items():
        if item.material or item.face_materials:
            _paint(mesh, item, palette)
        if item.brush:
            mesh[maps.BRUSH_KEY] = storable(item.brush)
    return found


def _palette(items: Sequence[Item], made: list[bpy.types.ID]) -> dict[str | None, bpy.types.Material | None]:
    """The file's own material of each name, or else a new one."""
    palette: dict[str | None, bpy.types.Material | None] = {None: None}
    palette |= {material_name(material): material for material in reversed(bpy.data.materials)}
    for name in (name for item in items for name in (item.material, *item.face_materials.values())):
        if name and name not in palette:
            material = palette[name] = bpy.data.materials.new(storable(name))
            made.append(material)
            if material.name != name:
                material[NAME_KEY] = storable(name)
            # There is no image, but the surfaces can be told apart.
            hue = zlib.crc32(material.name.encode()) % 360 / 360
            material.diffuse_color = (*colorsys.hsv_to_rgb(hue, 0.4, 0.7), 1.0)
    return palette


def _paint(mesh: bpy.types.Mesh, item: Item, palette: dict[str | None, bpy.types.Material | None]) -> None:
    names = list(dict.fromkeys([item.material, *item.face_materials.values()]))
    for name in names:
        mesh.materials.append(palette[name])
    if not item.face_materials:
        return
    faces, slots = item.solid.face_names, {face: names.index(name) for face, name in item.face_materials.items()}
    if slots.keys() <= set(faces):
        chosen = np.array([slots.get(face, 0) for face in faces], np.int32)[item.solid.mesh.polygon_faces]
        mesh.attributes.new("material_index", "INT", "FACE").data.foreach_set("value", chosen)
    else:
        by_key = {_key(face): slots.get(face, 0) for face in (*faces, *slots)}
        mesh[store.KEY]["materials"] = materials.write_slots(mesh, item.solid, by_key)


def _key(face: str) -> int:
    """A face that a muted feature has taken away is known only by its key, as "#123"."""
    return int(face[1:]) if re.fullmatch("#[0-9]{1,10}", face) else materials.face_key(storable(face))
