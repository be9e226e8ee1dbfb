"""Painted meshes for a level's blocks. They are made before any object, as adding a slot searches every object."""

import re
from collections.abc import Callable

import bpy
import numpy as np

from ..model.solids import Block
from ..model.vectors import Array
from ..scene import store
from ..scene.edit import creation
from ..scene.store import blocks, maps, materials
from . import palette
from .formats.level import Item, Level
from .properties import storable


def make(level: Level, made: list[bpy.types.ID], progress: Callable[[float], object]) -> dict[Item, bpy.types.Mesh]:
    """Whatever is new goes into `made` at once, so that it can be taken back."""
    items = [item for item in level.all_items if item.block and not item.twin]
    maker, found = creation.BlockMeshes(), {}
    # By block and not by solid, which a block with a muted or skipped feature shares with one that lacks it.
    alike: dict[Block, bpy.types.Mesh] = {}
    for index, item in enumerate(items):
        assert item.block is not None
        if same := alike.get(item.block):
            mesh = same.copy()
        else:
            record = blocks.new_record(item.block, item.solid)
            mesh = alike[item.block] = maker.new("Block", item.block, item.solid, record)
        made.append(mesh)
        found[item] = mesh
        if index % 200 == 0:
            progress(index / len(items))
    names = (name for item in items for name in (item.material, *item.face_materials.values()))
    paints = palette.for_names(names, level.looks, level.setting.metres_per_unit, made)
    for item, mesh in found.items():
        if item.material or item.face_materials:
            _paint(mesh, item, paints)
        if item.smooth:
            mesh.shade_smooth()
        if item.brush:
            mesh[maps.BRUSH_KEY] = storable(item.brush)
    for item in level.items:
        if item.lines is not None:
            found[item] = bpy.data.meshes.new(storable(item.name))
            made.append(found[item])
            _fill_with_lines(found[item], item.lines)
    return found


def _fill_with_lines(mesh: bpy.types.Mesh, lines: Array) -> None:
    """Lines that meet share their vertex, so that an outline can be selected or filled as one."""
    ends = lines.reshape(-1, 3).astype(np.float32) + np.float32(0)
    _, first, edges = np.unique(np.ascontiguousarray(ends).view("V12"), return_index=True, return_inverse=True)
    low, high = np.sort(edges.reshape(-1, 2), axis=1).T
    edges = np.column_stack(np.divmod(np.unique((low * len(first) + high)[low != high]), len(first)))
    mesh.vertices.add(len(first))
    mesh.edges.add(len(edges))
    mesh.vertices.foreach_set("co", ends[first].ravel())
    mesh.edges.foreach_set("vertices", edges.astype(np.int32).ravel())
    mesh.update()


def _paint(mesh: bpy.types.Mesh, item: Item, paints: palette.Palette) -> None:
    names = list(dict.fromkeys([item.material, *item.face_materials.values()]))
    for name in names:
        mesh.materials.append(paints[name])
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
