"""A material that shows a metre grid, through a block's world-scale UVs."""

import bpy
import numpy as np

from . import units

NAME = "Setout Grid"
_PIXELS = 256


def get_or_make() -> bpy.types.Material:
    material = bpy.data.materials.get((NAME, None))
    if material is not None:
        return material
    material = bpy.data.materials.new(NAME)
    if material.node_tree is None:
        material.use_nodes = True
    tree = material.node_tree
    shader = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED")
    shader.inputs["Roughness"].default_value = 0.85
    # An image and not a procedural texture, so that it shows in Solid view and travels to an engine.
    texture = tree.nodes.new("ShaderNodeTexImage")
    texture.image, texture.location = _image(), (-320, 300)
    tree.links.new(texture.outputs["Color"], shader.inputs["Base Color"])
    metres = units.of_scene(bpy.context.scene).metres_per_unit
    if metres != 1:
        coordinates, mapping = tree.nodes.new("ShaderNodeTexCoord"), tree.nodes.new("ShaderNodeMapping")
        coordinates.location, mapping.location = (-720, 300), (-520, 300)
        mapping.inputs["Scale"].default_value = (metres, metres, metres)
        tree.links.new(coordinates.outputs["UV"], mapping.inputs["Vector"])
        tree.links.new(mapping.outputs["Vector"], texture.inputs["Vector"])
    tree.nodes.active = texture
    return material


def _image() -> bpy.types.Image:
    """One metre square with a line around it. The faint checker still reads where the line is thinner than a pixel."""
    along = (np.arange(_PIXELS) + 0.5) / _PIXELS
    in_first_half, on_border = along < 0.5, np.minimum(along, 1 - along) < 0.012
    shades = np.where(in_first_half[:, None] == in_first_half, 0.92, 0.86)
    pixels = np.ones((_PIXELS, _PIXELS, 4), dtype=np.float32)
    pixels[..., :3] = np.where(on_border[:, None] | on_border, 0.7, shades)[..., None]
    image = bpy.data.images.new(NAME, _PIXELS, _PIXELS)
    image.pixels.foreach_set(pixels.ravel())
    image.pack()
    return image
