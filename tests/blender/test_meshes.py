"""Solids as Blender holds them."""

import math

import bpy
import pytest
from pytest import approx
from setout import api

from blender.scenes import edit_mode, everything, mesh_bounds, mesh_volume, select


def measured(block):
    """Volume, polygons and genus."""
    mesh = block.data
    assert not mesh.validate() and len(mesh.uv_layers) == 1
    genus = 1 - (len(mesh.vertices) - len(mesh.edges) + len(mesh.polygons)) // 2
    return approx(mesh_volume(mesh), abs=1e-5), len(mesh.polygons), genus


def test_a_pulled_cube_is_still_six_faces_and_its_far_side_stays():
    block = api.add_block()
    api.extrude(block, "+X", 1)
    assert measured(block) == (12, 6, 0) and mesh_bounds(block.data)[:, 0].tolist() == [-1, 2]


def test_a_cube_can_be_pushed_thin():
    block = api.add_block()
    api.extrude(block, "+X", -1.95)
    assert mesh_bounds(block.data)[:, 0] == approx((-1, -0.95), abs=1e-5)


@pytest.mark.parametrize(
    ("size", "operation", "face", "amount"),
    [
        *((2, api.extrude, "+X", amount) for amount in (-2, -3)),
        *((2, api.inset, "+Z", amount) for amount in (1, 1.5)),
        *((64, api.bevel, None, amount) for amount in (1e6, math.nan)),
    ],
)
def test_an_impossible_amount_leaves_the_mesh(size, operation, face, amount):
    block = api.add_block((size,) * 3)
    before = everything()
    with pytest.raises(api.SetoutError):
        operation(block, face, amount)
    assert everything() == before


def test_an_inset_keeps_the_volume_and_its_inner_face_can_be_pulled():
    block = api.add_block()
    inner = api.inset(block, "+Z", 0.5)
    assert measured(block)[::2] == (8, 0) and 1 in [polygon.area for polygon in block.data.polygons]
    api.extrude(block, inner, 1)
    assert measured(block)[::2] == (9, 0)


@pytest.mark.parametrize(("face", "volume", "polygons"), [("+Z", 7.7708333, 10), (None, 7.3333333, 26)])
def test_a_bevel_matches_blenders(face, volume, polygons):
    block = api.add_block()
    api.bevel(block, face, 0.25)
    assert measured(block) == (volume, polygons, 0)


@pytest.mark.parametrize("amount", [-0.3, -1])
def test_pushing_an_inset_through_a_wall_makes_a_hole(amount):
    wall = api.add_block((4, 0.3, 3))
    assert api.extrude(wall, api.inset(wall, "-Y", 0.5), amount) is None
    assert measured(wall)[::2] == (1.8, 1)


def test_a_door_keeps_its_width_and_its_place_when_the_wall_grows():
    wall = api.add_block((4, 0.3, 3))
    api.cut_opening(wall, "-Y", (1, 2.1), (0.5, 0))
    assert measured(wall)[::2] == (2.97, 0)
    api.resize(wall, (6, 0.3, 3))
    assert measured(wall)[::2] == (4.77, 0)
    assert sorted({vertex.co.x for vertex in wall.data.vertices}) == approx([-3, -1.5, -0.5, 3])


def test_modifiers_smooth_shading_and_the_uv_name_survive_a_rebuild():
    block = api.add_block()
    block.modifiers.new("Twice", "ARRAY").relative_offset_displace = (2, 0, 0)
    block.data.uv_layers[0].name = "Mine"
    select(block)
    bpy.ops.object.shade_smooth()
    api.extrude(block, "+Z", 1)
    assert mesh_volume(block.evaluated_get(bpy.context.evaluated_depsgraph_get()).data) == approx(24)
    assert all(polygon.use_smooth for polygon in block.data.polygons) and block.data.uv_layers[0].name == "Mine"
    bpy.ops.object.shade_flat()
    api.extrude(block, "+Z", 1)
    assert not any(polygon.use_smooth for polygon in block.data.polygons)


def painted_areas(block):
    areas = {}
    for polygon in block.data.polygons:
        material = block.data.materials[polygon.material_index]
        if material:
            areas[material.name] = round(areas.get(material.name, 0) + polygon.area, 4)
    return areas


@pytest.fixture
def red():
    return bpy.data.materials.new("Red")


@pytest.fixture
def blue():
    return bpy.data.materials.new("Blue")


def test_a_material_follows_its_face_and_passes_to_faces_made_from_it(red):
    block = api.add_block()
    api.set_face_material(block, "+Z", red)
    api.inset(block, "+Z", 0.5)
    api.resize(block, (4, 2, 2))
    assert painted_areas(block) == {"Red": 8} and api.face_material(block, "-Z") is None


def test_a_muted_features_faces_get_their_materials_back(red, blue):
    block = api.add_block()
    api.set_face_material(block, "+Z", red)
    api.set_face_material(block, api.inset(block, "+Z", 0.5), blue)
    api.set_face_material(block, "-Z", red)
    api.set_face_material(block, api.inset(block, "-Z", 0.5), None)
    for muted, areas in ((True, {"Red": 8}), (False, {"Red": 6, "Blue": 1})):
        for id in (1, 2):
            api.edit_feature(block, id, muted=muted)
        assert painted_areas(block) == areas


def test_a_material_that_is_renamed_while_its_face_is_away_comes_back(red):
    block = api.add_block()
    api.set_face_material(block, api.inset(block, "+Z", 0.5), red)
    api.edit_feature(block, 1, muted=True)
    red.name = "Brick"
    api.edit_feature(block, 1, muted=False)
    assert painted_areas(block) == {"Brick": 1}


def test_removing_a_slot_leaves_the_other_materials_on_their_faces(red, blue):
    block = api.add_block()
    api.set_face_material(block, "+X", red)
    api.set_face_material(block, "-X", blue)
    api.set_face_material(block, api.inset(block, "+Z", 0.5), blue)
    api.edit_feature(block, 1, muted=True)
    select(block)
    block.active_material_index = 1
    bpy.ops.object.material_slot_remove()
    api.edit_feature(block, 1, muted=False)
    assert painted_areas(block) == {"Blue": 5}


def test_a_material_assigned_in_edit_mode_survives_and_is_no_outside_edit(red):
    block = api.add_block()
    block.data.materials.append(None)
    block.data.materials.append(red)
    with edit_mode(block) as mesh:
        next(face for face in mesh.faces if face.normal.z > 0.5).material_index = 1
    api.extrude(block, "+X", 1)
    assert painted_areas(block) == {"Red": 6} and api.face_material(block, "+Z") == red


def test_the_base_material_covers_the_faces_without_their_own(red):
    block = api.add_block()
    api.set_face_material(block, "+Z", red)
    api.set_base_material(block, api.grid_material())
    assert painted_areas(block) == {"Red": 4, "Setout Grid": 20} and api.grid_material() == block.data.materials[0]


def test_blender_sees_the_new_bounds_and_surface_when_only_points_have_moved():
    def top_of(obj):
        bpy.context.view_layer.update()
        return obj.dimensions.z / 2 + sum(corner[2] for corner in obj.bound_box) / 8, obj.ray_cast(
            (0, 0, 9), (0, 0, -1)
        )[1].z

    low, high = api.add_blocks([(2, 2, 2), (2, 2, 6)], [(0, 0, 0), (5, 0, 0)])
    assert (*top_of(low), *top_of(high)) == pytest.approx((1, 1, 3, 3), abs=1e-5)
    with api.preview(low, "EXTRUDE", "+Z") as preview:
        for amount in (1, 2, 0.5):
            preview.amount = amount
            assert top_of(low) == pytest.approx((1 + amount, 1 + amount), abs=1e-5)
