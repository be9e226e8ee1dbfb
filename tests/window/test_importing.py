"""Files that are dropped on the viewport."""

from pathlib import Path

import bpy
from setout import api

from stagehand import begin, run, steps

FILES = Path(__file__).parents[1] / "files"


def drop(ui, *names):
    run(ui, "wm.drop_import_file", invoke=True, directory=str(FILES), files=[{"name": name} for name in names])
    yield from ui.tick(3)


def test_a_dropped_map_asks_for_its_scale_and_is_one_undo_step(ui):
    yield from begin(ui, "select")
    yield from drop(ui, "yard.map")
    assert not bpy.data.objects
    yield from ui.key("RET")
    yield from ui.tick(3)
    assert (len(bpy.context.selected_objects), steps(ui)) == (13, ["Import Level"])
    yield from ui.key("Z", ctrl=True)
    assert not bpy.data.objects and not bpy.data.materials


def test_a_dropped_level_loads_at_once(ui):
    yield from begin(ui, "select")
    yield from drop(ui, "version-1.setout")
    assert (len(bpy.data.objects), api.crs(), steps(ui)) == (6, "EPSG:25832", ["Import Level"])


def test_the_browser_opens_where_the_last_file_was(ui):
    run(ui, "setout.load", filepath=str(FILES / "yard.map"))
    for pattern, name in (("*.map", "yard.map"), ("*.dxf", "")):
        run(ui, "setout.load", invoke=True, filter_glob=pattern)
        yield from ui.tick(4)
        window = bpy.context.window_manager.windows[-1]
        (area,) = window.screen.areas
        shown = Path(area.spaces.active.params.directory.decode()), area.spaces.active.params.filename
        with bpy.context.temp_override(window=window, area=area):
            bpy.ops.file.cancel()
        yield from ui.tick(4)
        assert shown == (FILES, name)


def test_a_town_is_framed_and_not_cut_off_by_the_far_limit_of_the_view(ui):
    wide = Path(ui.folder, "town.geojson")
    wide.write_text((FILES / "site.geojson").read_text().replace("9.0007", "9.0307").replace("9.0008", "9.0308"))
    clips = ui.space.clip_start, ui.space.clip_end
    run(ui, "setout.load", filepath=str(wide))
    yield from ui.tick()
    reach, (ui.space.clip_start, ui.space.clip_end) = ui.space.clip_end, clips
    assert clips[1] == 1000 and reach > 5000
    pixels = [ui.pixel(obj.matrix_world.translation) for obj in bpy.context.selected_objects]
    assert pixels and all(0 < x < ui.region.width and 0 < y < ui.region.height for x, y in pixels)
