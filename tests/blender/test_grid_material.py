"""The first release's grid material, which went by a mesh's UVs, becomes today's."""

import bpy
import pytest
from pytest import approx
from setout import api

from blender.export_readers import gltf_parts
from blender.scenes import bring_in, load, save, start_afresh


def first_release_wall(metres, turn=0):
    bpy.context.scene.unit_settings.scale_length = metres
    material = bpy.data.materials.new("Setout Grid")
    if material.node_tree is None:
        material.use_nodes = True
    tree = material.node_tree
    texture = tree.nodes.new("ShaderNodeTexImage")
    texture.image = bpy.data.images.new("Setout Grid", 4, 4)
    texture.image.pixels[0] = 1
    texture.image.pack()
    tree.links.new(texture.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])
    if metres != 1:
        coordinates, mapping = tree.nodes.new("ShaderNodeTexCoord"), tree.nodes.new("ShaderNodeMapping")
        mapping.inputs["Scale"].default_value = (metres,) * 3
        mapping.inputs["Rotation"].default_value = (0, 0, turn)
        tree.links.new(coordinates.outputs["UV"], mapping.inputs["Vector"])
        tree.links.new(mapping.outputs["Vector"], texture.inputs["Vector"])
    wall = api.add_block(name="Wall")
    wall.data.materials.append(material)
    return material


def wiring(socket):
    if not socket.links:
        value = getattr(socket, "default_value", None)
        return value[:] if hasattr(value, "__len__") else value
    node = socket.links[0].from_node
    return node.type, getattr(node, "operation", ""), [wiring(each) for each in node.inputs if each.enabled]


def layout(material):
    nodes = material.node_tree.nodes
    return sorted(node.type for node in nodes), wiring(nodes["Image Texture"].inputs["Vector"])


@pytest.mark.parametrize("metres", [1, 0.01])
def test_it_is_todays_once_the_file_is_opened(tmp_path, metres):
    bpy.context.scene.unit_settings.scale_length = metres
    todays = layout(api.grid_material())
    start_afresh()
    assert layout(first_release_wall(metres)) != todays
    for _ in range(2):
        load(save(tmp_path / "old.blend"))
        assert layout(bpy.data.materials["Setout Grid"]) == todays


@pytest.mark.parametrize("link", [False, True])
def test_one_that_is_brought_in_is_not_scaled_twice_in_an_export(tmp_path, link):
    first_release_wall(0.01)
    save(tmp_path / "old.blend")
    start_afresh()
    bpy.context.scene.unit_settings.scale_length = 0.01
    bring_in(tmp_path / "old.blend", "Wall", link=link)
    (material,) = gltf_parts(api.export(tmp_path / "out.glb").files[0])[0]["materials"]
    assert material["pbrMetallicRoughness"]["baseColorTexture"] == {"index": 0}


def test_a_mapping_that_the_user_has_changed_stays(tmp_path):
    first_release_wall(0.01, turn=0.5)
    load(save(tmp_path / "old.blend"))
    assert api.grid_material().node_tree.nodes["Mapping"].inputs["Rotation"].default_value[2] == approx(0.5)
