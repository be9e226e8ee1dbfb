import bpy
import pytest
from pytest import approx
from setout import api
from setout.model.walk import PRESETS, Player

from blender.test_walking import hall, unreachable

MAP = '{\n"classname" "worldspawn"\n}\n'


def test_a_new_scene_has_a_person_who_does_not_jump_leap_or_crouch():
    assert api.player() == Player(1.8, 0.3, 0.3, 45, 1.5, 0, 0, 0, 1.4, "PERSON")


@pytest.mark.parametrize(
    ("preset", "width", "height", "jump", "leap"),
    [
        ("GODOT", 1, 2, 1.03, 4.59),
        ("UNREAL", 0.84, 1.92, 1.27, 5.1),
        ("UNITY", 1, 2, 1.2, 3.2),
        ("quake", 1, 1.75, 1.42, 6.75),
    ],
)
def test_a_preset_is_in_the_scenes_units(preset, width, height, jump, leap):
    bpy.context.scene.unit_settings.scale_length = 0.01
    api.set_player(preset)
    found = api.player()
    assert (2 * found.radius, found.height, found.jump, found.leap) == approx(
        [100 * each for each in (width, height, jump, leap)]
    )


def test_values_change_the_preset_or_else_the_scenes_player():
    api.set_player("GODOT", crouch=1.2)
    api.set_player(jump=0)
    assert (api.player().preset, api.player().crouch, api.player().jump, api.player().radius) == ("GODOT", 1.2, 0, 0.5)
    before = api.revision()
    api.set_player(jump=0)
    assert api.revision() == before
    assert api.set_player("GODOT") == PRESETS["GODOT"]


@pytest.mark.parametrize(
    ("values", "named"),
    [({"preset": "DOOM"}, "GODOT"), ({"hight": 2}, "hight"), ({"crouch": 0.2}, "crouch"), ({"speed": 0}, "speed")],
)
def test_a_slip_is_named_and_changes_nothing(values, named):
    with pytest.raises(api.SetoutError, match=named):
        api.set_player(**values)
    assert "setout_player" not in bpy.context.scene


def test_a_scene_from_before_the_presets_keeps_its_player():
    bpy.context.scene["setout_player"] = {"height": 1.7, "radius": 0.25, "step": 0.2, "slope": 30, "drop": 1}
    assert api.player() == Player(1.7, 0.25, 0.2, 30, 1)


def test_a_verdict_names_the_player():
    _, start, goal = hall(width=0.9)
    assert unreachable() == []
    message = "Door in Hall is 0.9 m wide; the Godot player needs 1 m"
    assert api.walk(start, [goal], preset="GODOT")[0].message == message
    api.set_player("GODOT")
    assert message in unreachable()[0][1]


@pytest.mark.parametrize(("scale", "radius"), [(32, 0.5), (40, 0.4)])
def test_a_quake_map_brings_its_player_at_its_scale(tmp_path, scale, radius):
    (tmp_path / "a.map").write_text(MAP)
    api.load(tmp_path / "a.map", units_per_metre=scale)
    assert (api.player().preset, api.player().radius) == ("QUAKE", approx(radius))


def test_a_map_leaves_a_chosen_player_alone_and_another_games_brings_none(tmp_path):
    (tmp_path / "a.map").write_text("// Game: Generic\n" + MAP)
    api.load(tmp_path / "a.map")
    assert api.player().preset == "PERSON"
    api.set_player("UNITY")
    (tmp_path / "a.map").write_text(MAP)
    api.load(tmp_path / "a.map")
    assert api.player() == PRESETS["UNITY"]


def test_the_player_goes_through_level_text(tmp_path):
    hall()
    before = api.set_player("UNREAL", jump=0.9)
    api.export(tmp_path / "a.setout")
    bpy.ops.wm.read_homefile(use_empty=True)
    api.load(tmp_path / "a.setout")
    assert api.player() == before
