"""Entities and markers of a .map, through edits."""

from itertools import pairwise, product

import bpy
import numpy as np
import pytest
from pytest import approx
from setout import api

from blender.scenes import TESTS, named, start_afresh
from plain.formats import map_reader
from plain.formats.test_map_contents import entity
from plain.formats.test_map_reading import CUBE, world

X, Y, Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)


@pytest.fixture
def through(tmp_path):
    """Loads a map, edits all but its worldspawn, and gives the last entity's keys as they are then written."""

    def keys(text, *edits):
        (tmp_path / "in.map").write_text(world() + text)
        api.load(tmp_path / "in.map")
        for edit in edits:
            edit([obj for obj in bpy.data.objects if obj.name != "worldspawn"])
            api.export(tmp_path / "kept.setout")
            start_afresh()
            api.load(tmp_path / "kept.setout")
        assert api.export(tmp_path / "out.map").warnings == ()
        return map_reader.read((tmp_path / "out.map").read_text())[-1].keys

    return keys


def mirror(normal):
    return lambda objects: api.reflect(objects, (0, 0, 0), normal, copy=False)


def turn(degrees, axis="Z"):
    return lambda objects: [api.rotate(obj, axis, degrees) for obj in objects if not obj.parent]


@pytest.mark.parametrize(
    ("classname", "keys", "edits", "changed"),
    [
        ("info_player_start", {"angle": 0}, [mirror(X)], {"angle": "180"}),
        ("info_player_start", {"angle": 30}, [mirror(Y)], {"angle": "330"}),
        ("info_player_start", {"angles": "10 30 0"}, [turn(90)], {"angles": "10 120 0"}),
        ("info_player_start", {}, [], {}),
        ("info_player_deathmatch", {"angle": 0}, [mirror(X)], {"angle": "180"}),
        ("info_player_deathmatch", {"angle": 30}, [mirror(Y)], {"angle": "330"}),
        ("monster_dog", {}, [mirror(X)], {"angle": "180"}),
        ("monster_dog", {"angle": 30}, [mirror(X), mirror(X)], {}),
        ("monster_dog", {"angle": 30}, [turn(15), mirror((1, -1, 0)), turn(-5), mirror(X)], {"angle": "140"}),
        ("light", {"mangle": "30 -45 0"}, [mirror(X)], {"mangle": "150 -45 0"}),
        ("light", {"mangle": "30 -45 0", "angle": 40}, [mirror(Z)], {"mangle": "30 45 180"}),
        ("light", {"mangle": "0 0 0"}, [turn(20, "Y")], {"mangle": "0 -20 0"}),
        ("light", {"target": "spot", "angle": 40}, [turn(90)], {}),
        ("info_intermission", {"mangle": "20 30 5"}, [mirror(X)], {"mangle": "20 150 -5"}),
        ("misc_model", {"angles": "0 0 0"}, [turn(20, "Y"), turn(90)], {"angles": "20 90 0"}),
        ("item_health", {"origin": "0 0 0"}, [mirror(X)], {"origin": "-32 0 0"}),
    ],
    ids=lambda value: str(value) if isinstance(value, str | dict) else "",
)
def test_a_point_entity_faces_the_way_that_it_was_turned(through, classname, keys, edits, changed):
    before = {"classname": classname} | {key: str(value) for key, value in keys.items()}
    assert through(entity(classname, **keys), *edits) == before | changed


@pytest.mark.parametrize(
    ("classname", "angle", "edit", "expected"),
    [
        ("func_door", 180, turn(90), "270"),
        ("func_door", 180, lambda objects: [api.rotate(obj, "Z", 90) for obj in objects if obj.parent], "270"),
        ("func_door", None, turn(90), "90"),
        ("func_door", 30, mirror(X), "150"),
        ("func_door", 30, mirror(Y), "330"),
        ("func_door", -1, turn(90), "-1"),
        ("func_door", -1, mirror(Z), "-2"),
        ("func_door", 0, turn(90, "Y"), "-2"),
        ("trigger_push", 180, mirror(X), "360"),
        ("func_wall", None, turn(90), None),
    ],
)
def test_a_brush_entity_moves_the_way_that_it_was_turned(through, classname, angle, edit, expected):
    keys = {} if angle is None else {"angle": angle}
    assert through(entity(classname, CUBE, **keys), edit).get("angle") == expected


def test_a_tilt_that_one_angle_cannot_hold_is_reported(tmp_path):
    (tmp_path / "in.map").write_text(world(CUBE) + entity("monster_dog", angle=0))
    api.rotate(api.load(tmp_path / "in.map").objects[-1], "Y", 30)
    (warning,) = api.export(tmp_path / "out.map").warnings
    assert "The rotation of 'monster_dog' was left out" in warning


@pytest.mark.parametrize(("game", "feet"), [("Quake", 0.5), ("Half-Life", 0.125)])
def test_the_players_start_is_the_start_and_faces_its_angle(tmp_path, game, feet):
    start = entity("info_player_start", origin="32 0 40", angle=180)
    (tmp_path / "in.map").write_text(f"// Game: {game}\n{world(CUBE)}{start}")
    marker = api.load(tmp_path / "in.map").objects[-1]
    bpy.context.view_layer.update()
    assert (marker["setout_marker"], api.position(marker)) == ("START", (1, 0, feet))
    assert marker.matrix_world.col[1][:3] == approx((-1, 0, 0), abs=1e-6)
    api.export(tmp_path / "out.map")
    written = map_reader.read((tmp_path / "out.map").read_text())[1]
    assert written.keys == {"classname": "info_player_start", "origin": "32 0 40", "angle": "180"}


def test_markers_are_read_back_so_that_a_sealed_goal_is_found(tmp_path):
    api.add_block((20, 20, 0.2), at=(0, 0, -0.1))
    api.hollow(api.add_block((4, 4, 3), at=(0, 0, 1.5)), 0.2)
    api.rotate(api.add_marker("START", (0, -6, 0)), "Z", 30)
    api.add_marker("GOAL", (0, 0, 0.2), "Vault")
    for name in ("first.map", "second.map"):
        api.export(tmp_path / name)
        start_afresh()
        start = next(obj for obj in api.load(tmp_path / name).objects if obj.get("setout_marker") == "START")
        assert [(problem.kind, problem.object.name) for problem in api.check()] == [("UNREACHABLE", "Vault")]
        assert (api.position(start), api.position(named("Vault"))) == ((0, -6, 0), approx((0, 0, 0.2)))
        assert start["angle"] == "120"


@pytest.mark.parametrize(
    "edit",
    [
        lambda objects: api.stretch(objects, (-3.9, 0, 0), X, 1),
        lambda objects: api.reflect(objects, (9, 0, 0), X, copy=False),
        lambda objects: api.reflect(objects, (9, 0, 0), X),
        lambda objects: api.repeat(objects, 1, (20, 0, 0)),
    ],
)
def test_a_level_edit_leaves_the_maps_zero_where_it_is(tmp_path, edit):
    texts = []
    for first in (0, 1):
        start_afresh()
        edit(api.load(TESTS / "files" / "yard.map").objects[first:])
        assert api.export(tmp_path / "out.map").warnings == ()
        texts.append((tmp_path / "out.map").read_text())
    assert map_reader.summary(texts[0]) == map_reader.summary(texts[1])


@pytest.mark.parametrize("axis", range(3))
@pytest.mark.parametrize("at", [1.1, 2.9])
def test_a_stretch_keeps_a_sealed_map_sealed_however_small_its_brushes(tmp_path, axis, at):
    """The room's shell is of brushes that would pass for furniture, columns and partitions."""
    cuts = [(0, 0.25, 1, 1.5, 3, 3.25, 6, 6.25), (0, 0.25, 1.25, 2.75, 3.5, 3.75), (0, 0.25, 1.25, 3.25, 3.5)]
    for cell in product(*map(pairwise, cuts)):
        if any(low == 0 or high == along[-1] for (low, high), along in zip(cell, cuts, strict=True)):
            api.add_block(np.ptp(cell, axis=1), at=np.mean(cell, axis=1))
    api.export(tmp_path / "in.map")
    start_afresh()
    loaded = api.load(tmp_path / "in.map").objects
    # A partition that was drawn afterwards keeps its thickness, and changes nothing for the brushes that it meets.
    partition = api.add_block((0.25, 3.25, 3), at=(2.875, 1.875, 1.75))
    assert api.stretch([*loaded, partition], np.identity(3)[axis] * at, np.identity(3)[axis], 2) == []
    api.export(tmp_path / "out.map", loaded)
    before, after = (
        np.array([sorted(map(tuple, np.round(map_reader.corners(each), 4))) for each in read_world(tmp_path / name)])
        for name in ("in.map", "out.map")
    )
    before[..., axis] += 64 * (before[..., axis] > 32 * at)
    assert sorted(after.tolist()) == sorted(before.tolist())
    assert api.size(partition)[0] == 0.25


def read_world(path):
    return map_reader.read(path.read_text())[0].brushes


def test_quakes_own_letters_are_written_back_as_they_were(tmp_path):
    message = b'"message" "\xc7\xef\xec\xe4 \x90\x85\xff \x02\x1d\x7f caf\xc3\xa9 \xee\x82\x80"\n'
    (tmp_path / "in.map").write_bytes(b'{\n"classname" "worldspawn"\n' + message + CUBE.encode() + b"}\n")
    assert api.load(tmp_path / "in.map").warnings == ()
    assert "café" in named("worldspawn")["message"]
    api.export(tmp_path / "kept.setout")
    start_afresh()
    api.load(tmp_path / "kept.setout")
    assert api.export(tmp_path / "out.map").warnings == ()
    assert message in (tmp_path / "out.map").read_bytes()
