"""The export dialog, and exporting on Ctrl+S."""

import bpy
from setout import api

from harness import each
from stagehand import run, select, selected


@each(("a.svg", "a.glb", "a.svg"), ("a.map", "a.map", "a.dxf"))
def test_each_entry_of_the_menu_offers_a_format_of_its_own_kind(ui, last, level, plan):
    api.add_block(at=(0, 0, 1))
    run(ui, "setout.export", filepath=str(ui.folder / last))
    offered = []
    for entry in ("Setout Level", "Dimensioned Plan"):
        run(ui, "wm.search_single_menu", invoke=True, menu_idname="TOPBAR_MT_file_export", initial_query=entry)
        yield from ui.tick(3)
        yield from ui.key("RET")
        yield from ui.tick(4)
        window = bpy.context.window_manager.windows[-1]
        offered.append(window.screen.areas[0].spaces.active.params.filename)
        with bpy.context.temp_override(window=window, area=window.screen.areas[0]):
            bpy.ops.file.cancel()
        yield from ui.tick(4)
    assert offered == [level, plan]


def test_the_dialog_has_collision_on_and_each_save_exports_the_whole_level_again(ui):
    path = ui.folder / "level.glb"
    api.add_block(name="First")
    run(ui, "setout.export", invoke=True, filepath=str(path), on_save=True)
    yield from ui.tick(4)
    window = bpy.context.window_manager.windows[-1]
    with bpy.context.temp_override(window=window, area=window.screen.areas[0]):
        bpy.ops.file.execute()
    yield from ui.tick(4)
    assert b"First_00-convcolonly" in path.read_bytes()

    run(ui, "wm.save_as_mainfile", filepath=str(ui.folder / "level.blend"))
    second = api.add_block(at=(4, 0, 0), name="Second")
    api.set_base_material(second, api.grid_material())
    yield from ui.tick(1)
    select(second)
    run(ui, "view3d.localview")
    run(ui, "ed.undo_push")
    yield from ui.move(ui.pixel((0, 0, 0)))
    yield from ui.key("S", ctrl=True)
    yield from ui.tick(2)
    content = path.read_bytes()
    assert b"First_00-convcolonly" in content and b"Second_00-convcolonly" in content and b"Setout Grid" in content
    assert selected() == ["Second"]
    assert not bpy.data.is_dirty
