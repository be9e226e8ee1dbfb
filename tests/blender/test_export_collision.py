"""Collision pieces, and the names by which engines know them."""

import re

import bpy
import numpy as np
import pytest
from pytest import approx
from setout import api

from blender.export_readers import USDA, USDC, each_engine, each_format, gltf_parts, needs_usd, read
from blender.export_scenes import add_object, adopt, room

ODD_NAMES = [
    *("Wall", "wall", "Wall.001", "Wall 001", "Wall_001", "Wall_00", "Wall_01", "2nd floor", "_materials", "root"),
    *("Tür \"A\" \\ 'b'", "壁", "床", "a:b/c|d@e%f", "two\nlines", " ", "x" * 63, "x" * 62 + "y", "é" * 31),
    *("Pier-col", "Pier_COL.002", "Pier.noimp", "Pier$rigid top", "Big-wheel 2", "-colonly", "Pier col"),
    *("UCX_Wall", "ubx_Wall_00", "SOCKET_Door", "CUSP"),
]
GODOT_HINTS = (
    "noimp",
    "col",
    "convcol",
    "colonly",
    "convcolonly",
    "occ",
    "occonly",
    "navmesh",
    "rigid",
    "vehicle",
    "wheel",
)


def with_collision(folder, suffix):
    return read(api.export(folder / f"out{suffix}", collision=True).files[0])


def assert_filled(found, name, volume):
    pieces = found.children(name)
    assert all(piece.is_convex and piece.volume > 0 for piece in pieces)
    assert sum(piece.volume for piece in pieces) == approx(volume, rel=1e-5)


def godot_hints(name):
    bare = re.sub(r'[.:@/"%]', "_", name).lower().rstrip("0123456789_ \n")
    return [hint for hint in GODOT_HINTS if f"${hint}" in bare or bare.endswith((f"-{hint}", f"_{hint}"))]


@each_format
def test_pieces_are_convex_and_add_up_to_the_block(tmp_path, suffix):
    outline = [(0, 0), (4, 0), (4, 1), (1, 1.5), (1, 3), (0, 3)]
    blocks = [room(), api.add_stairs(), api.add_wedge(), api.add_cylinder(), api.add_prism(outline, 2)]
    for block in blocks:
        api.rotate(block, "Z", 17.5)
    found = with_collision(tmp_path, suffix)
    for block in blocks:
        assert_filled(found, block.name, api.volume(block))
    assert [piece.name for piece in found.children("Wedge")] == [
        {".glb": "Wedge_00-convcolonly", ".usda": "Wedge_00_collision", ".fbx": "UCX_Wedge_00"}[suffix]
    ]


@each_format
def test_the_doorway_is_open_and_the_wall_is_not(tmp_path, suffix):
    room((10, 20, 30))
    pieces = with_collision(tmp_path, suffix).children("Room")
    for y in np.linspace(17, 21, 17):
        assert all(piece.height_of((10, y, 29.7)) > 0.4 for piece in pieces)
    assert any(piece.height_of((11.3, 18.1, 29.7)) < 0 for piece in pieces)


def test_only_fbx_has_collision_by_default(tmp_path):
    api.add_block()
    assert list(read(api.export(tmp_path / "out.glb").files[0])) == ["Block"]
    assert list(read(api.export(tmp_path / "out.fbx").files[0])) == ["Block", "UCX_Block_00"]


@pytest.mark.parametrize("suffix", [USDA, USDC])
def test_usd_has_unseen_static_colliders(tmp_path, suffix):
    room()
    api.make_plain(room(name="Plain"))
    found = with_collision(tmp_path, suffix)
    assert {piece.collides_as for piece in found.children("Room")} == {"guide convexHull"}
    assert [piece.collides_as for piece in found.children("Plain")] == ["guide none"]
    assert found["Room"].collides_as is None


@each_engine
def test_pieces_follow_scale_shear_arrays_and_mirrors(tmp_path, suffix):
    bpy.context.scene.unit_settings.scale_length = 0.5
    sheared, repeated, bevelled = room(name="Sheared"), room(name="Repeated"), room(name="Bevelled")
    api.rotate(sheared, "Z", 30)
    adopt(sheared, parent := add_object("Parent"))
    parent.scale = (-2, 1, 1)
    repeated.modifiers.new("Array", "ARRAY").count = 3
    repeated.modifiers.new("Mirror", "MIRROR").mirror_object = add_object("Axis", location=(-9, 0, 0))
    bevelled.modifiers.new("Bevel", "BEVEL").width = 0.01
    found = with_collision(tmp_path, suffix)
    for obj, times in ((sheared, 2), (repeated, 6), (bevelled, 1)):
        assert_filled(found, obj.name, api.volume(obj) * times / 8)
        points = np.concatenate([piece.world_points for piece in found.children(obj.name)])
        assert np.ptp(points, axis=0) == approx(np.ptp(found[obj.name].world_points, axis=0), abs=1e-4)


@each_engine
def test_a_plain_mesh_is_its_own_piece_if_it_is_convex(tmp_path, suffix):
    api.make_plain(api.add_block((1, 2, 3), name="Crate"))
    edited = room()
    edited.data.vertices[0].co.x += 0.05
    result = api.export(tmp_path / f"out{suffix}", collision=True)
    found = read(result.files[0])
    assert_filled(found, "Crate", 6)
    if suffix == ".glb":
        assert [(piece.name, piece.volume) for piece in found.children("Room")] == [
            ("Room_00-colonly", approx(found["Room"].volume))
        ]
    else:
        assert found.children("Room") == []
        assert "No collision for 'Room'" in result.warnings[0]


def export_odd_names(path, **options):
    for index, name in enumerate(ODD_NAMES):
        api.add_block((1, 1, index + 1)).name = name
    result = api.export(path, **options)
    found = read(path)
    assert [found[result.names[name]].volume for name in ODD_NAMES] == approx(range(1, len(ODD_NAMES) + 1), rel=1e-5)
    assert [result.names[name] for name in ("Wall", "Wall_001", "x" * 63)] == ["Wall", "Wall_001", "x" * 63]
    return result.names, found


def test_odd_names_are_no_hints_to_godot(tmp_path):
    names, found = export_odd_names(tmp_path / "out.glb", collision=True)
    for name in names.values():
        assert godot_hints(name) == []
        assert [godot_hints(piece.name) for piece in found.children(name)] == [["convcolonly"]]
    assert all(names[name] == name for name in ODD_NAMES if not godot_hints(name))
    meshes = gltf_parts(tmp_path / "out.glb")[0]["meshes"]
    assert {hint for mesh in meshes for hint in godot_hints(mesh["name"])} == {"convcolonly"}


def test_odd_names_keep_their_own_collision_in_unreal(tmp_path):
    names, found = export_odd_names(tmp_path / "out.fbx")
    upper = {name.upper() for name in names.values()}
    assert len(upper) == len(ODD_NAMES)
    for name in names.values():
        assert not re.search(r"UCX|UBX|UCP|USP|[^\w-]", name)
        assert not name.upper().startswith(("UCX_", "UBX_", "SOCKET_"))
        (piece,) = found.children(name)
        assert re.fullmatch(rf"UCX_{name}_\d\d", piece.name)
        # Unreal would give UCX_Wall_00 to a mesh called Wall_00.
        assert piece.name[4:].upper() not in upper


@needs_usd
def test_odd_names_are_identifiers_in_usd_and_display_as_they_were(tmp_path):
    names, found = export_odd_names(tmp_path / "out.usdc")
    assert [found[names[name]].label for name in ODD_NAMES] == ODD_NAMES
    assert all(name.isascii() and name.isidentifier() for name in found)


@pytest.mark.parametrize("record", ["nonsense", {"block": "{"}])
def test_a_damaged_record_does_not_stop_the_export(tmp_path, record):
    api.add_block().data["setout"] = record
    assert_filled(with_collision(tmp_path, ".fbx"), "Block", 8)


def test_a_nearly_straight_side_gives_no_sliver(tmp_path):
    api.add_prism([(0, 0), (5, 0.0002), (10, 0), (10, 10), (0, 10)], 3)
    pieces = with_collision(tmp_path, ".glb").children("Prism")
    assert sum(piece.volume for piece in pieces) == approx(300, abs=0.01)
    assert min(-piece.height_of(piece.world_points.mean(axis=0)) for piece in pieces) > 0.0025
