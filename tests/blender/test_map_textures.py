"""A point that stays on a face keeps its texel, and tool textures are not drawn."""

import random
import re

import bpy
import numpy as np
import pytest
from pytest import approx
from setout import api
from setout.model.commands import Reshape
from setout.model.frames import Frame
from setout.model.solids import Block, Box
from setout.scene.edit import commands
from setout.scene.edit.journal import Journal

from blender.export_readers import each_format, read
from blender.scenes import TESTS, copy_of, named, push, select, start_afresh, turn_matrix, update
from plain.formats import map_reader
from plain.formats.test_map_contents import brush, entity
from plain.formats.test_map_reading import CUBE, world

YARD = (TESTS / "files" / "yard.map").read_text()


@pytest.fixture
def load(tmp_path):
    def objects(text):
        (tmp_path / "in.map").write_text(text)
        return api.load(tmp_path / "in.map").objects

    return objects


@pytest.fixture
def brushes(tmp_path):
    def written(objects=None):
        api.export(tmp_path / "out.map", objects)
        return [each for owner in map_reader.read((tmp_path / "out.map").read_text()) for each in owner.brushes]

    return written


def texels(brushes):
    """A point well inside each face, the face's normal, its texture, and the point's place in that."""
    for each in brushes:
        corners = np.array(map_reader.corners(each))
        for face in each:
            own = corners[np.abs(corners @ face.normal - face.offset) < 1e-4]
            point = np.average(own, axis=0, weights=np.arange(len(own)) + 2)
            point -= face.normal * (point @ face.normal - face.offset)
            yield point, face.normal, face.texture, face.uv(point)


def check_kept(before, after, linear=None, shift=(0, 0, 0)):
    """Gives the number of points that are still on a face. `shift` is in metres."""
    count, linear = 0, np.identity(3) if linear is None else linear
    for point, normal, texture, uv in texels(before):
        point, normal = linear @ point + np.multiply(shift, 32), normal @ np.linalg.inv(linear)
        for each in after:
            if max(face.normal @ point - face.offset for face in each) > 1e-4:
                continue
            for face in each:
                if (
                    face.normal @ normal > (1 - 1e-9) * np.linalg.norm(normal)
                    and face.normal @ point > face.offset - 1e-4
                ):
                    assert (face.texture, face.uv(point)) == (texture, approx(uv, abs=1e-3))
                    count += 1
    return count


def edit_at_random(chance, block):
    """Gives how the block's points have been taken along."""
    top, at = block.parent or block, np.array(api.position(block))
    family = list(dict.fromkeys([top, block]))
    axis, amount = chance.randrange(3), chance.choice([0.25, 0.3, 0.75, 1.1])
    normal, slanted = np.identity(3)[axis], np.array([chance.choice([-1, 0.5, 2]) for _ in range(3)])
    middle = np.mean([block.matrix_world @ vertex.co for vertex in block.data.vertices], axis=0).round(3)
    match chance.choice(["move", "turn", "mirror", "resize", "side", "stretch", "split", "carve"]):
        case "move":
            api.move(top, slanted * amount)
            return np.identity(3), slanted * amount
        case "turn":
            degrees = chance.choice([90, 180, 30, -45])
            api.rotate(block, "XYZ"[axis], degrees)
            turn = turn_matrix("XYZ"[axis], degrees)
            return turn, at - turn @ at
        case "mirror":
            normal = chance.choice([normal, slanted / np.linalg.norm(slanted)])
            api.reflect(family, normal * amount, normal, copy=False)
            return np.identity(3) - 2 * np.outer(normal, normal), 2 * amount * normal
        case "resize":
            api.resize(block, api.size(block) + normal * amount, follow=True)
        case "side":
            api.move_side(block, chance.choice(api.shape(block).solid().face_names), amount)
        case "stretch":
            api.stretch(family, middle - normal * 0.05, normal, amount)
        case "split":
            api.split(block, middle, chance.choice([normal, slanted]), keep="FRONT")
        case "carve":
            cutter = api.add_block((0.4, 0.4, 30), at=middle + 0.11)
            try:
                api.carve([block], cutter)
            finally:
                bpy.data.objects.remove(cutter)
    return np.identity(3), (0, 0, 0)


@pytest.mark.parametrize("seed", range(18))
def test_a_point_that_stays_on_a_face_keeps_its_texel_through_any_chain_of_edits(load, brushes, seed):
    chance = random.Random(seed)

    def own_alignment(_):
        degrees, scales = chance.choice([0, 30, 90]), chance.choices([0.25, 1, -2], k=2)
        return f"{chance.choice('abc')} {chance.randrange(64)} {chance.randrange(64)} {degrees} {scales[0]} {scales[1]}"

    loaded = load(re.sub(r"(?m)(?<=\) )\S+ \[.*$", own_alignment, YARD))
    block = [obj for obj in loaded if api.is_block(obj)][seed % 9]
    before, kept, made = brushes([block]), 0, 0
    while made < 8:
        update()
        try:
            linear, shift = edit_at_random(chance, block)
        except api.SetoutError:
            continue
        after = brushes([block])
        before, kept, made = after, kept + check_kept(before, after, linear, shift), made + 1
    assert kept >= 20


@pytest.mark.parametrize("axis", range(3))
def test_in_a_whole_map_that_is_stretched_textures_stay_behind_the_plane_and_go_beyond_it(load, brushes, axis):
    loaded, normal = load(YARD), np.identity(3)[axis]
    before = brushes()
    api.stretch(loaded, normal * 0.6, normal, 0.75)
    for was, now in zip(before, brushes(), strict=True):
        is_beyond = min(corner[axis] for corner in map_reader.corners(was)) > 0.6 * 32
        assert check_kept([was], [now], shift=normal * 0.75 * is_beyond) >= 1 + 4 * is_beyond


@pytest.mark.parametrize("linked", [False, True])
def test_a_copy_has_the_textures_and_an_edit_to_it_slides_neither(load, brushes, linked):
    _, block = load(world(CUBE))
    before, copy = brushes(), copy_of(block, linked=linked)
    api.move(copy, (5.3, 0, 0))
    api.move_side(copy, "+X", 0.7)
    assert check_kept(before, brushes([block])) == 6 - linked
    assert check_kept(before, brushes([copy]), shift=(5.3, 0, 0)) == 5


def test_mirror_images_and_rows_of_a_doors_brush_have_its_textures(load, brushes):
    family = load(world() + entity("func_door", CUBE))[1:]
    before = brushes()
    image, row = api.reflect(family, (-0.3, 0, 0), (1, 0, 0)), api.repeat(family, 1, (0, 4.3, 0))
    assert check_kept(before, brushes(image), np.diag((-1, 1, 1)), (-0.6, 0, 0)) == 6
    assert check_kept(before, brushes(row), shift=(0, 4.3, 0)) == 6
    assert check_kept(before, brushes(family)) == 6


@pytest.mark.parametrize("metres_per_unit", [1, 0.01])
def test_textures_stay_through_a_move_of_the_working_origin_and_an_undo(load, brushes, metres_per_unit):
    bpy.context.scene.unit_settings.scale_length = metres_per_unit
    api.set_origin((5e5, 6e6, 0))
    _, block = load(world(CUBE))
    before = brushes()
    api.set_origin((5e5 + 100.3, 6e6, 7))
    push()
    api.move_side(block, "+X", 0.7 / metres_per_unit)
    push()
    assert check_kept(before, brushes()) == 5
    bpy.ops.ed.undo()
    assert check_kept(before, brushes()) == 6


def test_a_side_that_is_dragged_after_a_move_leaves_the_textures(load, brushes):
    _, block = load(world(CUBE))
    before = brushes()
    api.move(block, (0.75, 0, 0.25))
    api.move_side(block, "+X", 1)
    assert check_kept(before, brushes(), shift=(0.75, 0, 0.25)) == 5


def test_a_mirrored_brush_keeps_each_textures_scale(load, brushes):
    _, block = load(world(CUBE.replace("( 0 0 1 ) a 0 0 0 1 1", "( 0 0 1 ) a 0 0 0 0.25 0.25")))
    api.reflect([block], (0, 0, 0), (1, 0, 0), copy=False)
    ends = {face.normal[0]: np.linalg.norm(face.mapping[0, :3]) for face in brushes()[0]}
    assert (ends[1], ends[-1]) == (4, 1)


def test_a_stretch_that_moves_a_doors_empty_leaves_its_textures(load, brushes):
    _, door, block = load(world() + entity("func_door", CUBE))
    before = brushes()
    api.stretch([door, block], (0.5, 0, 0), (1, 0, 0), 1)
    assert check_kept(before, brushes()) == 5


def test_the_cut_face_of_a_ramp_has_axes_that_span_it(load, brushes):
    slope = "( 0 0 0 ) ( 0 1 0 ) ( 128 0 96 ) top [ 0 1 0 0 ] [ 1 0 0 0 ] 0 1 1"
    ramp = re.sub(r"\( 64 64 64 \) \( 64 65.*", slope, CUBE).replace(CUBE.splitlines()[1] + "\n", "")
    _, block = load(
        world(ramp.replace("( 64 64 64 ) ( 64 64 65 ) ( 64 65 64 )", "( 128 0 0 ) ( 128 0 1 ) ( 128 1 0 )"))
    )
    assert api.volume(block) == approx(12)
    api.split(block, (2, 0, 0), (1, 0, 0))
    cut = [face for each in brushes() for face in each if abs(face.normal[0]) == 1 and abs(face.offset) == 64]
    assert [abs(np.cross(*face.mapping[:, :3]) @ face.normal) for face in cut] == [1, 1]


def test_a_new_side_of_quake_2s_water_is_water(load, tmp_path):
    api.split(load(world(brush("e1u1/water4", flags="32 8 0")))[1], (1, 1, 1), (1, 1, 1))
    api.export(tmp_path / "out.map")
    assert all(line.endswith(" 32 8 0") for line in re.findall(r"(?m)^\(.*", (tmp_path / "out.map").read_text()))


def test_applying_a_scale_changes_no_texture(load, brushes):
    _, block = load(world(CUBE))
    block.scale = (2, 1, 0.5)
    before = brushes()
    select(block)
    bpy.ops.object.transform_apply(location=False, rotation=False, scale=True)
    assert check_kept(before, brushes()) == 6


def test_a_cancelled_drag_puts_the_alignment_back(load):
    _, block = load(world(CUBE))
    before, journal = block.data["setout_brush"], Journal()
    commands.apply([(block, Reshape(Block(Box((3, 2, 2))), Frame((1.5, 1, 1))))], journal=journal)
    assert block.data["setout_brush"] != before
    journal.revert()
    assert block.data["setout_brush"] == before


def test_alignment_that_was_stored_with_the_blocks_size_is_still_followed(load, brushes):
    _, block = load(world(CUBE))
    before = brushes()
    stored = f"32.0 32.0 32.0 32.0 0 0 0 32.0 0 0 0 32.0 2.0 2.0 2.0\n{CUBE.strip()}"
    block.data["setout_brush"] = stored
    api.move(block, (0.75, 0, 0))
    api.move_side(block, "+X", 1)
    assert check_kept(before, brushes(), shift=(0.75, 0, 0)) == 5
    # As it was saved after a side had been dragged.
    api.move(block, (-0.75, 0, 0))
    block.data["setout_brush"] = stored
    assert check_kept(before, brushes()) == 5


def test_one_coordinate_is_one_number(tmp_path):
    chance = random.Random(4)
    rooms = [((12, 6, 3), 1.3), *((np.array(chance.choices(range(25, 140), k=3)) / 10, z / 30) for z in range(20))]
    for size, z in rooms:
        start_afresh()
        api.hollow(api.add_block(size, at=(0.1, 0, z)), 0.2)
        api.export(tmp_path / "out.map")
        points = re.findall(r"\( (\S+) (\S+) (\S+) \)", (tmp_path / "out.map").read_text())
        for column in zip(*points, strict=True):
            assert len(set(column)) == 4 and all(len(each.partition(".")[2]) <= 6 for each in column)


@each_format
def test_an_engine_gets_no_tool_brush_and_no_tool_face(load, tmp_path, suffix):
    hidden_top = CUBE.replace("top 16 8 90 2 0", "a 0 0 0 1 1 0 128 0")
    kinds = [brush("hint"), brush("skip"), brush("stone", "skip"), brush("*water0", "skip"), hidden_top]
    load(world(*kinds, brush("stone", "skip")) + entity("trigger_once", CUBE))
    # Blender's own exporter writes a mesh that has colours.
    named("Brush 6").data.color_attributes.new("Tint", "BYTE_COLOR", "CORNER")
    found = read(api.export(tmp_path / f"out{suffix}", collision=True).files[0])
    meshes = {name[-1]: item for name, item in found.items() if item.kind == "mesh" and re.fullmatch(r"Brush.\d", name)}
    assert {name: len(item.triangles) for name, item in meshes.items()} == {"3": 2, "4": 2, "5": 10, "6": 2}
    assert np.ptp(meshes["3"].world_points, axis=0).round(4).tolist().count(2) == 2
    solid = {
        name[-1]: sum(piece.volume for piece in found.children(name))
        for name in found
        if re.fullmatch(r"Brush.\d", name)
    }
    assert solid == approx({"1": 0, "2": 8, "3": 8, "4": 0, "5": 8, "6": 8, "7": 0})


def test_outside_a_map_a_material_called_skip_is_drawn(tmp_path):
    api.set_base_material(api.add_block(), bpy.data.materials.new("skip"))
    assert read(api.export(tmp_path / "out.glb").files[0])["Block"].volume == approx(8)
