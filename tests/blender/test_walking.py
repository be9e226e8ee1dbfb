import bpy
import pytest
from setout import api
from setout.mirror import markers
from setout.model.level.walk import Player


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
