"""Convert to Block."""

import math

import bmesh
import bpy
import pytest
from pytest import approx
from setout import api
from setout.api import Reason

from blender import scenes
from blender.scenes import drawn_points, painted, refused, same_points, select

add = bpy.ops.mesh


def made(operator, **values):
    operator(**values)
    return bpy.context.object


def paint_each_polygon(obj):
    for polygon in obj.data.polygons:
        obj.data.materials.append(bpy.data.materials.new("Paint"))
        polygon.material_index = polygon.index


def convert(obj):
    """Its look must not change."""
    before, paint, name = drawn_points(obj), painted(obj), obj.name
    assert api.to_block(obj) == obj and obj.name == name and obj.scale[:] == (1, 1, 1)
    assert same_points(drawn_points(obj), before, some=True) and painted(obj) == approx(paint, rel=1e-4)
    assert scenes.mesh_volume(obj.data) == approx(api.volume(obj), rel=1e-5)
    return api.shape(obj)


@pytest.mark.parametrize("applied", [False, True])
@pytest.mark.parametrize("mirror", [1, -1])
def test_a_cube_however_scaled_becomes_a_box_of_round_sizes(applied, mirror):
    cube = made(add.primitive_cube_add, location=(10.1, 5.2, 0.3), rotation=(0, 0, math.radians(30)))
    cube.scale = (3.1 * mirror, 0.1, 1.35)
    paint_each_polygon(cube)
    child = scenes.empty(location=(1, 2, 3))
    scenes.parent(child, cube)
    select(cube)
    if applied:
        bpy.ops.object.transform_apply()
    before = scenes.world_matrix(child)
    shape = convert(cube)
    assert (shape.kind, shape.size, api.position(cube)) == ("BOX", (6.2, 0.2, 2.7), (10.1, 5.2, 0.3))
    assert api.orientation(cube) == approx((math.cos(math.pi / 12), 0, 0, math.sin(math.pi / 12)), abs=1e-12)
    assert scenes.world_matrix(child) == approx(before, abs=1e-4)


def test_loop_cuts_split_corners_and_flipped_triangles_make_no_difference():
    cube = made(add.primitive_cube_add)
    with scenes.edit_mode(cube) as mesh:
        bmesh.ops.subdivide_edges(mesh, edges=mesh.edges[:], cuts=2, use_grid_fill=True)
        bmesh.ops.triangulate(mesh, faces=mesh.faces[:])
        bmesh.ops.reverse_faces(mesh, faces=mesh.faces[:][::3])
        bmesh.ops.split_edges(mesh, edges=mesh.edges[:])
    assert (convert(cube).kind, api.size(cube)) == ("BOX", (2, 2, 2))


@pytest.mark.parametrize("degrees", [(0, 0, 0), (90, 0, 0), (20, 30, 40)])
def test_an_extruded_outline_becomes_a_prism_with_its_holes(degrees):
    outline, hole = [(0, 0), (9.1, 0), (9.1, 4), (5, 4), (5, 7.3), (0, 7.3)], [(1, 1), (2.2, 1), (1, 2.2)]
    obj = api.add_prism(outline, 2.8, holes=[hole])
    for face in api.faces(obj):
        api.set_face_material(obj, face.name, bpy.data.materials.new(face.name))
    api.make_plain(obj)
    obj.rotation_euler = [math.radians(angle) for angle in degrees]
    select(obj)
    bpy.ops.object.transform_apply()
    shape = convert(obj)
    assert (shape.kind, shape.height, len(shape.points), len(shape.holes)) == ("PRISM", 2.8, 6, 1)
    assert any(degrees) or (set(shape.points), set(shape.holes[0])) == (set(outline), set(hole))


@pytest.mark.parametrize(
    ("operator", "kind"),
    [
        (add.primitive_cylinder_add, "PRISM"),
        (add.primitive_cone_add, "CONVEX"),
        (add.primitive_ico_sphere_add, "CONVEX"),
        (add.primitive_uv_sphere_add, "CONVEX"),
    ],
)
def test_blenders_primitives(operator, kind):
    obj = made(operator, location=(1, 2, 3))
    obj.scale = (1, 2, 0.7)
    assert convert(obj).kind == kind


def two_cubes():
    obj = made(add.primitive_cube_add)
    with scenes.edit_mode(obj):
        add.primitive_cube_add(location=(5, 0, 0))
    return obj


def cube_with(change):
    cube = made(add.primitive_cube_add)
    cube.scale.x = 2
    change(cube)
    return cube


def paint_halves(cube):
    with scenes.edit_mode(cube):
        add.quads_convert_to_tris()
    paint_each_polygon(cube)


@pytest.mark.parametrize(
    ("make", "reason", "words"),
    [
        (scenes.empty, Reason.BAD_VALUE, "not a mesh"),
        (lambda: made(add.primitive_plane_add), Reason.BAD_VALUE, "not a closed"),
        (lambda: made(add.primitive_torus_add), Reason.BAD_VALUE, "neither convex"),
        (two_cubes, Reason.BAD_OUTLINE, "several pieces"),
        (lambda: cube_with(lambda cube: setattr(cube, "scale", (1, 1, 0))), Reason.BAD_VALUE, "flat"),
        (lambda: cube_with(lambda cube: cube.shape_key_add()), Reason.BAD_VALUE, "shape keys"),
        (lambda: cube_with(lambda cube: cube.modifiers.new("Bevel", "BEVEL")), Reason.BAD_VALUE, "modifiers"),
        (lambda: cube_with(lambda cube: cube.keyframe_insert("scale")), Reason.CONTROLLED, "animated"),
        (lambda: cube_with(paint_halves), Reason.BAD_VALUE, "several materials"),
        (lambda: cube_with(api.lock), Reason.LOCKED, "locked"),
    ],
)
def test_the_rest_is_refused_with_the_reason(make, reason, words):
    obj = make()
    with refused(reason, f"'{obj.name}'", words):
        api.to_block(obj)


def test_the_operator_converts_what_it_can_and_leaves_blocks_and_twins_whole():
    bpy.ops.wm.read_homefile()
    cube = scenes.named("Cube")
    twin, block, torus = scenes.copy_of(cube, linked=True), api.add_block(), made(add.primitive_torus_add)
    twin.scale.z = 2
    api.hollow(block, 0.2)
    select(*bpy.data.objects)
    assert bpy.ops.setout.to_block() == {"FINISHED"}
    assert (api.size(cube), api.size(twin), len(api.features(block))) == ((2, 2, 2), (2, 2, 4), 1)
    assert not api.is_block(torus) and api.face_material(cube, "+Z").name == "Material"
