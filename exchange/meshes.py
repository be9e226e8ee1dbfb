"""Painted meshes for a level's blocks. They are made before any object, as adding a slot searches every object."""

import colorsys
import zlib

import bpy
import numpy as np

from ..formats.level import Item
from ..mirror import blocks, materials, meshes, store

BRUSH_KEY = "setout_brush"
# On a material whose name Blender has cut short.
NAME_KEY = "setout_name"


def storable(text: str) -> str:
    return text.encode(errors="replace").decode().replace("\0", "?")


class MeshMaker:
    def __init__(self) -> None:
        # Everything new, for taking back.
        self.made: list[bpy.types.ID] = []
        self._materials = {material_name(material): material for material in reversed(bpy.data.materials)}
        # Copying a mesh of the same topology is several times faster than filling a new one.
        self._templates: dict[object, bpy.types.Mesh] = {}

    def mesh(self, item: Item) -> bpy.types.Mesh:
        assert item.block is not None
        solid, data = item.solid, item.solid.mesh
        key = (data.corner_verts.tobytes(), data.loop_starts.tobytes(), *solid.face_names)
        if (template := self._templates.get(key)) is None:
            template = self._templates[key] = bpy.data.meshes.new("~")
            blocks.write(template, item.block, solid)
        mesh = template.copy()
        self.made.append(mesh)
        mesh.name = storable(item.name)
        meshes.move_points(mesh, data)
        record = blocks.new_record(item.block, solid)
        if item.material or item.face_materials:
            names = list(dict.fromkeys([item.material, *item.face_materials.values()]))
            for name in names:
                mesh.materials.append(self._material(name) if name else None)
            slots = {face: names.index(name) for face, name in item.face_materials.items()}
            if slots.keys() - solid.topology.index.keys():
                by_key = {_key(face): slots.get(face, 0) for face in (*solid.face_names, *slots)}
                record["materials"] = materials.write_slots(mesh, solid, by_key)
            elif slots:
                chosen = np.array([slots.get(face, 0) for face in solid.face_names], np.int32)
                mesh.attributes.new("material_index", "INT", "FACE").data.foreach_set(
                    "value", chosen[data.polygon_faces]
                )
        mesh[store.KEY] = record
        if item.brush:
            mesh[BRUSH_KEY] = storable(item.brush)
        return mesh

    def finish(self) -> None:
        bpy.data.batch_remove(list(self._templates.values()))

    def _material(self, name: str) -> bpy.types.Material:
        if name not in self._materials:
            material = self._materials[name] = bpy.data.materials.new(storable(name))
            self.made.append(material)
            if material.name != name:
                material[NAME_KEY] = storable(name)
            # There is no image, but the surfaces can be told apart.
            hue = zlib.crc32(material.name.encode()) % 360 / 360
            material.diffuse_color = (*colorsys.hsv_to_rgb(hue, 0.4, 0.7), 1.0)
        return self._materials[name]


def material_name(material: bpy.types.Material) -> str:
    whole = material.get(NAME_KEY)
    return whole if isinstance(whole, str) and whole.startswith(material.name[:20]) else str(material.name)


def _key(face: str) -> int:
    """A face that a muted feature has taken away is known only by its key, as "#123"."""
    return (
        int(face[1:])
        if face[:1] == "#" and face[1:].isdecimal() and len(face) < 12
        else materials.face_key(storable(face))
    )
