"""Materials in a level's file: their names and plain looks."""

import colorsys
import zlib
from collections.abc import Iterable, Mapping
from typing import Any

import bpy

from ..scene.store import grid_material, units
from .formats.level import SHADER_INPUTS, Look
from .properties import storable

# On a material whose name Blender has cut short.
NAME_KEY = "setout_name"

Palette = dict[str | None, bpy.types.Material | None]


def material_name(material: bpy.types.Material) -> str:
    whole = material.get(NAME_KEY)
    return whole if isinstance(whole, str) and whole.startswith(material.name[:20]) else str(material.name)


def look_of(material: bpy.types.Material) -> Look:
    inputs = shader.inputs if (shader := _shader(material)) and not grid_material.is_grid(material) else {}
    values = {key: _numbers(inputs[name].default_value) for key, (name, _) in SHADER_INPUTS.items() if inputs}
    return Look(_numbers(material.diffuse_color), values)


def is_more_than_its_look(material: bpy.types.Material) -> bool:
    """Whether it has textures or other nodes. The grid's are made anew."""
    if grid_material.is_grid(material) or not _has_nodes(material):
        return False
    return (shader := _shader(material)) is None or any(each.is_linked for each in shader.inputs)


def for_names(
    names: Iterable[str | None], looks: Mapping[str, Look], metres_per_unit: float, made: list[bpy.types.ID]
) -> Palette:
    """The .blend's own material of each name, or else a new one, which goes into `made`."""
    palette: Palette = {None: None} | {material_name(each): each for each in reversed(bpy.data.materials)}
    for name in names:
        if not name or name in palette:
            continue
        if name.partition(".")[0] == grid_material.NAME:
            material = grid_material.make(storable(name), metres_per_unit)
            made += [node.image for node in material.node_tree.nodes if node.type == "TEX_IMAGE"]
        else:
            material = bpy.data.materials.new(storable(name))
            # A map gives no look, but its surfaces can be told apart.
            hue = zlib.crc32(material.name.encode()) % 360 / 360
            material.diffuse_color = (*colorsys.hsv_to_rgb(hue, 0.4, 0.7), 1.0)
        made.append(material)
        palette[name] = material
        if material.name != name:
            material[NAME_KEY] = storable(name)
        if name in looks:
            _give(material, looks[name])
    return palette


def _give(material: bpy.types.Material, look: Look) -> None:
    material.diffuse_color = look.color
    if look.shader and material.node_tree is None:
        material.use_nodes = True
    if shader := _shader(material):
        for key, value in look.shader.items():
            shader.inputs[SHADER_INPUTS[key][0]].default_value = value


def _has_nodes(material: bpy.types.Material) -> bool:
    # From Blender 5 on they cannot be turned off.
    return material.node_tree is not None and (bpy.app.version >= (5, 0) or material.use_nodes)


def _shader(material: bpy.types.Material) -> bpy.types.Node | None:
    output = material.node_tree.get_output_node("ALL") if _has_nodes(material) else None
    links = output.inputs["Surface"].links if output else ()
    return links[0].from_node if links and links[0].from_node.type == "BSDF_PRINCIPLED" else None


def _numbers(value: Any) -> Any:
    return units.as_typed(value) if isinstance(value, float) else tuple(map(units.as_typed, value))
