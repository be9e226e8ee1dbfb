import math

import bpy
import pytest
from setout import api
from setout.model.walk import Player
from setout.scene.store import markers


def test_markers_and_the_player_are_saved_with_the_scene(tmp_path):
    place = (500000.123, 5400000.456, 212.3)
    api.set_origin((500000, 5400000, 212))
    api.add_marker("start", place)
    api.add_marker("GOAL", place, "Roof")
    markers.set_player(bpy.context.scene, Player(height=1.7, slope=30))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "level.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "level.blend"))
    assert {obj.name: markers.kind_of(obj) for obj in bpy.data.objects} == {"Start": "START", "Roof": "GOAL"}
    assert api.position(bpy.data.objects["Roof"]) == place
    assert markers.player(bpy.context.scene) == Player(height=1.7, slope=30)


def test_an_unknown_kind_of_marker_is_refused():
    with pytest.raises(api.SetoutError, match="START, GOAL"):
        api.add_marker("EXIT")
    assert not bpy.data.objects


def hall(width=1.0, height=2.1, sill=0.0, metre=1.0, at=(0, 0, 0)):
    """A closed room on the ground with one door, a Start outside and a Goal inside."""
    x, y, z = at
    api.add_block((20 * metre, 20 * metre, metre), (x, y, z - metre / 2), "Ground")
    room = api.add_block((6 * metre, 6 * metre, 4 * metre), (x, y, z + 1.8 * metre), "Hall")
    api.hollow(room, 0.2 * metre)
    api.cut_opening(room, "-Y", (width * metre, height * metre), (2 * metre, (0.2 + sill) * metre))
    api.rotate(room, "Z", 31)
    return room, api.add_marker("START", (x, y - 8 * metre, z)), api.add_marker("GOAL", at, "Exit")


def unreachable():
    return [(each.object.name, each.message) for each in api.check() if each.kind == "UNREACHABLE"]


@pytest.mark.parametrize(
    ("door", "reason", "message"),
    [
        ({"width": 0.5}, "NARROW", "Door in Hall is 0.5 m wide; the player needs 0.6 m"),
        ({"height": 1.75}, "LOW", "Door in Hall is 1.75 m high; the player needs 1.8 m"),
        ({"sill": 0.9}, "STEP", "Window in Hall is 0.9 m up; the player climbs 0.3 m"),
    ],
)
def test_the_block_and_the_cause_are_named_at_map_coordinates(door, reason, message):
    api.set_origin((500000, 5400000, 200))
    room, start, goal = hall(**door, at=(500003.123, 5400004.456, 212.3))
    (route,) = api.walk(api.position(start), [api.position(goal)])
    assert (route.reached, route.reason, route.blocker, route.message) == (False, reason, room, message)
    assert unreachable() == [("Exit", f"Exit cannot be reached. {message}")]
    api.edit_feature(room, api.features(room)[-1].id, size=(0.65, 1.85), offset=(2, 0.2))
    (route,) = api.walk(start, [goal])
    assert (route.reached, route.reason, route.blocker) == (True, None, None)
    assert route.points[-1] == pytest.approx(api.position(goal), abs=1e-4)
    assert unreachable() == []


def test_the_check_uses_the_scenes_player_and_units():
    bpy.context.scene.unit_settings.scale_length = 0.01
    bpy.context.scene.unit_settings.length_unit = "CENTIMETERS"
    hall(width=0.65, metre=100)
    assert unreachable() == []
    markers.set_player(bpy.context.scene, Player(180, 35, 30, 45, 150))
    assert unreachable() == [("Exit", "Exit cannot be reached. Door in Hall is 65 cm wide; the player needs 70 cm")]


def test_it_walks_on_collision_and_plain_meshes_count():
    room, start, goal = hall()
    bpy.ops.mesh.primitive_cube_add(size=3)
    crate = bpy.context.object
    assert api.walk(start, [goal])[0].message == "The goal is inside Cube"
    assert api.walk(start, [goal], [room, bpy.data.objects["Ground"]])[0].reached
    api.set_collision(crate, "NONE")
    assert api.walk(start, [goal])[0].reached


def test_stairs_with_high_steps_are_climbed_as_a_ramp():
    api.add_block((20, 20, 1), (0, 0, -0.5))
    stairs = api.add_stairs((1, 4, 2), (0, 0, 1), steps=5)
    api.add_block((2, 2, 2), (0, 3, 1))
    (route,) = api.walk((0, -5, 0), [(0, 3, 2)])
    assert (route.blocker, route.message) == (stairs, "The step onto Stairs is 0.4 m high; the player climbs 0.3 m")
    api.set_collision(stairs, "RAMP")
    assert api.walk((0, -5, 0), [(0, 3, 2)])[0].reached


def test_a_goal_that_cannot_be_checked_is_a_problem_too():
    _, start, _ = hall()
    bpy.context.scene[markers.PLAYER_KEY] = {"radius": "wide"}
    assert [each.kind for each in api.check()] == ["DAMAGED_RECORD"]
    bpy.data.objects.remove(start)
    assert unreachable() == [("Exit", "Exit cannot be reached. There is no Start marker")]


@pytest.mark.parametrize(
    ("arguments", "named"),
    [(((0, 0), []), "The start"), (((0, 0, 0), (1, 2, 3)), "Each goal"), (((0, 0, 0), [], None, 1.8, -1), "radius")],
)
def test_a_slip_is_named(arguments, named):
    with pytest.raises(api.SetoutError, match=named):
        api.walk(*arguments)


def test_the_panels_fields_store_what_was_typed_and_refuse_an_impossible_player():
    scene = bpy.context.scene
    scene.setout_player_step, scene.setout_player_slope = 0.35, math.radians(50)
    scene.setout_player_radius = 5
    assert markers.player(scene) == Player(step=0.35, slope=50)
