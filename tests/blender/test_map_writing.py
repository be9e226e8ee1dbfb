import bpy
import numpy as np
import pytest
from pytest import approx
from setout import api

from blender.scenes import NEAR_SITE, TESTS, empty, load, named, parent, save, select, start_afresh
from plain.formats import map_reader

YARD = TESTS / "files" / "yard.map"


@pytest.fixture
def write(tmp_path):
    def entities(objects=None, warns=(), **options):
        exported = api.export(tmp_path / "out.map", objects, **options)
        assert len(exported.warnings) == len(warns), exported.warnings
        assert all(words in warning for words, warning in zip(warns, exported.warnings, strict=True))
        return map_reader.read((tmp_path / "out.map").read_text(encoding="utf-8"))

    return entities


def textured(entities, texture):
    return [face for entity in entities for brush in entity.brushes for face in brush if face.texture == texture]


def of_class(entities, classname):
    return [entity for entity in entities if entity.keys["classname"] == classname]


@pytest.mark.parametrize("scale", [32, 39.37])
def test_a_map_is_written_as_it_was_read_whatever_the_scale_and_the_origin(tmp_path, write, scale):
    api.set_origin((334000.1, 6601000.2, 0.3))
    api.load(YARD, units_per_metre=scale)
    api.set_origin(NEAR_SITE)
    api.place_scene((500000, 5000000, 0))
    load(save(tmp_path / "yard.blend"))
    api.export(tmp_path / "yard.setout")
    start_afresh()
    api.load(tmp_path / "yard.setout")
    write()
    text = (tmp_path / "out.map").read_text()
    assert map_reader.summary(text) == map_reader.summary(YARD.read_text())
    assert text.startswith("// Game: Quake\n// Format: Valve\n")


def test_textures_go_with_a_block_that_is_moved_and_turned(write):
    floor = api.load(YARD).objects[1]
    (before,) = textured(write(), "grass")
    api.move(floor, (10, 0, 1))
    api.rotate(floor, "Z", 90)
    (after,) = textured(write(), "grass")
    assert after.uv((320 - 20, 10, 32)) == approx(before.uv((10, 20, 0)))
    (doubled,) = textured(write(units_per_metre=64), "grass")
    assert doubled.uv((600, 20, 64)) == approx(before.uv((10, 20, 0)))


def test_textures_stay_put_when_a_side_is_dragged_or_a_hole_is_cut(write):
    floor = api.load(YARD).objects[1]
    (before,) = textured(write(), "grass")
    api.move_side(floor, "+X", 1)
    api.cut_opening(floor, "+Z", (1, 1), (0.5, 6))
    # The crate stands over the hole.
    after = [face for face in textured(write(warns=["narrowed by 'Brush 5'"]), "grass") if face.normal[2] == 1]
    assert len(after) == 4 and all(np.array_equal(face.mapping, before.mapping) and face.offset == 0 for face in after)


def test_a_block_is_written_as_convex_pieces_with_its_materials(write):
    wall = api.add_block((4, 0.25, 3), at=(1, 2, 1.5))
    api.cut_opening(wall, "-Y", (1, 2), (0.5, 0))
    api.set_face_material(wall, "-Y", bpy.data.materials.new("red brick (old)"))
    api.rotate(wall, "Z", 30)
    wall.scale = (-2, 1, 1)
    entities = write(warns=["texture's name"])
    assert sum(map(map_reader.volume, entities[0].brushes)) == approx(5, rel=1e-5)
    assert [face.normal for face in textured(entities, "red brick _old_")] == [approx((0.5, -(0.75**0.5), 0))] * 3


def test_flush_faces_that_must_share_a_texture_are_reported(write):
    block = api.add_block()
    api.inset(block, "+Z", 0.1)
    inner = max(api.faces(block), key=lambda face: (face.normal[2], face.area))
    api.set_face_material(block, inner.name, bpy.data.materials.new("rug"))
    assert len(textured(write(warns=["flush faces of 'Block'"]), "rug")) == 1


def test_entities_follow_their_empties_and_take_new_children(write):
    api.load(YARD)
    api.move(named("info_player_start"), (1, 0, 0))
    api.rotate(named("info_player_start"), "Z", -135)
    api.move(named("func_door gate"), (0, 0, 9))
    parent(handle := api.add_block(at=(0, 0, 20)), named("func_door gate"))
    entities = write()
    assert of_class(entities, "info_player_start")[0].keys == {
        "classname": "info_player_start",
        "origin": "-16 16 24",
        "angle": "315",
    }
    (door,) = of_class(entities, "func_door")
    assert "origin" not in door.keys and sorted(map_reader.corners(brush)[0][2] for brush in door.brushes) == [
        288,
        288,
        608,
    ]
    assert len(of_class(write([handle]), "func_door")[0].brushes) == 1
    assert "message" in write([named("Brush 1")])[0].keys


def test_collections_markers_and_roles_of_a_level_made_here(write):
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    bpy.data.collections["Collection"].children.link(inner := bpy.data.collections.new("Inner"))
    barrier, mist = api.add_block(at=(5, 0, 0)), api.add_block(at=(9, 0, 0))
    barrier.users_collection[0].objects.unlink(barrier)
    inner.objects.link(barrier)
    api.set_collision(barrier, "ONLY")
    api.set_collision(mist, "NONE")
    api.add_marker("START", (1, 0, 0), "Start")
    entities = write(warns=["written: 'Camera', 'Cube', 'Light'"])
    layer, group = of_class(entities, "func_group")
    assert (layer.keys["_tb_name"], group.keys["_tb_name"], group.keys["_tb_layer"]) == ("Collection", "Inner", "1")
    assert len(textured([group], "clip")) == 6 and len(of_class(entities, "func_illusionary")[0].brushes) == 1
    assert of_class(entities, "info_player_start")[0].keys.items() >= {("origin", "32 0 24"), ("angle", "90")}


def test_text_cannot_break_out_of_its_quotes(write):
    thing = empty("Thing")
    thing["classname"], thing["count"], thing["color"] = "light", 3, (1.0, 0.5, 0.0)
    thing['a" "b'], thing["message"], thing["path"] = "c", '"\n}\r{\u2028"classname" "monster', "C:\\wads\\"
    select(block := api.add_block())
    api.set_base_material(block, bpy.data.materials.new('x" [ 1 ]\n}//'))
    _, light = write(warns=["keys of 'Thing'", "texture's name"])
    assert (light.keys["classname"], light.keys["count"], light.keys["color"]) == ("light", "3", "1 0.5 0")
    assert len(light.keys) == 6


def test_a_name_that_is_too_long_for_blender_comes_back_whole(tmp_path, write):
    name = "textures/" * 30 + "grass"
    (tmp_path / "long.map").write_text(YARD.read_text().replace("grass", name))
    api.load(tmp_path / "long.map")
    assert len(textured(write(), name)) == 1
