"""A material that shows a metre grid, laid out by world position so that its lines meet from block to block."""

from itertools import count

import bpy
import numpy as np

from . import units

NAME = "Setout Grid"
# The sine of the slope below which a face counts as level, and takes its grid from X and Y.
LEVEL = 1e-3
_PIXELS = 256


def get_or_make() -> bpy.types.Material:
    material = bpy.data.materials.get((NAME, None))
    if material is not None:
        _upgrade(material)
        return material
    return make(NAME, units.of_scene(bpy.context.scene).metres_per_unit)


def make(name: str, metres_per_unit: float) -> bpy.types.Material:
    material = bpy.data.materials.new(name)
    if material.node_tree is None:
        material.use_nodes = True
    tree = material.node_tree
    shader = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED")
    shader.inputs["Roughness"].default_value = 0.85
    # An image and not a procedural texture, so that it shows in Solid view and travels to an engine.
    texture = tree.nodes.new("ShaderNodeTexImage")
    texture.image, texture.location = _image(), (-320, 300)
    tree.links.new(texture.outputs["Color"], shader.inputs["Base Color"])
    tree.links.new(_world_uv(tree, metres_per_unit), texture.inputs["Vector"])
    tree.nodes.active = texture
    return material


def is_grid(material: bpy.types.Material | None) -> bool:
    """Appending a block from another file brings a numbered copy."""
    return material is not None and material.name.partition(".")[0] == NAME


def upgrade_all() -> None:
    for material in filter(is_grid, bpy.data.materials):
        _upgrade(material)


def _upgrade(material: bpy.types.Material) -> None:
    """The first release's grid went by the mesh's UVs: as they are, or through a Mapping that made metres of them."""
    tree = material.node_tree
    if tree is None or any(node.type == "NEW_GEOMETRY" for node in tree.nodes):
        return
    textures = (node for node in tree.nodes if node.type == "TEX_IMAGE" and node.image)
    if (texture := next((node for node in textures if node.image.name.startswith(NAME)), None)) is None:
        return
    metres_per_unit = 1.0
    if links := texture.inputs["Vector"].links:
        mapping = links[0].from_node
        if mapping.type != "MAPPING" or not (sources := mapping.inputs["Vector"].links):
            return
        scale = mapping.inputs["Scale"].default_value
        shifted = any(value for name in ("Location", "Rotation") for value in mapping.inputs[name].default_value)
        if sources[0].from_socket.name != "UV" or shifted or len(set(scale)) > 1:
            return  # The user's own work.
        metres_per_unit, coordinates = scale[0], sources[0].from_node
        tree.links.remove(links[0])
        for node in (mapping, coordinates):
            if not any(output.links for output in node.outputs):
                tree.nodes.remove(node)
    tree.links.new(_world_uv(tree, metres_per_unit), texture.inputs["Vector"])


def _world_uv(tree: bpy.types.NodeTree, metres_per_unit: float) -> bpy.types.NodeSocket:
    """Metres along a face and up it. Exporters pass over these nodes and use the mesh's UVs, as Solid view does."""
    columns = count()

    def result(kind: str, operation: str | None, *inputs: object) -> bpy.types.NodeSocket:
        node = tree.nodes.new(f"ShaderNode{kind}")
        node.location = (-2300 + 180 * next(columns), 300)
        if operation:
            node.operation = operation
        for socket, value in zip(node.inputs, inputs, strict=False):
            if isinstance(value, bpy.types.NodeSocket):
                tree.links.new(value, socket)
            else:
                socket.default_value = value
        return next(socket for socket in node.outputs if socket.enabled)

    geometry = result("NewGeometry", None).node.outputs
    across = result("VectorMath", "CROSS_PRODUCT", (0, 0, 1), geometry["Normal"])
    is_level = result("Math", "LESS_THAN", result("VectorMath", "LENGTH", across), LEVEL)
    across = result("VectorMath", "NORMALIZE", result("VectorMath", "MULTIPLY_ADD", is_level, (1e3, 0, 0), across))
    up = result("VectorMath", "CROSS_PRODUCT", geometry["Normal"], across)
    place = result("VectorMath", "MULTIPLY", geometry["Position"], (metres_per_unit,) * 3)
    return result("CombineXYZ", None, *(result("VectorMath", "DOT_PRODUCT", place, axis) for axis in (across, up)))


def _image() -> bpy.types.Image:
    """One metre square with a line around it. The faint checker still reads where the line is thinner than a pixel."""
    along = (np.arange(_PIXELS) + 0.5) / _PIXELS
    in_first_half, on_border = along < 0.5, np.minimum(along, 1 - along) < 0.012
    shades = np.where(in_first_half[:, None] == in_first_half, 0.92, 0.86)
    pixels = np.ones((_PIXELS, _PIXELS, 4), dtype=np.float32)
    pixels[..., :3] = np.where(on_border[:, None] | on_border, 0.7, shades)[..., None]
    image = bpy.data.images.new(NAME, _PIXELS, _PIXELS)
    image.pixels.foreach_set(pixels.ravel())
    # FBX embeds a texture under its file's name.
    image.filepath_raw = f"//{NAME}.png"
    image.pack()
    return image
