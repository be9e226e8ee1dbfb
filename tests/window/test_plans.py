"""Plans in and out by mouse and keys."""

import bpy
import ezdxf
import numpy as np
from mathutils import Vector
from pytest import approx
from setout import api

from greybox import Hands
from stagehand import begin, run, selected, steps


def flat():
    """10.4 by 7.8 m outside, with five rooms, five doors and five windows."""
    storey = api.add_storey(name="Flat")
    api.draw_walls(storey, [(0, 0), (10.4, 0), (10.4, 7.8), (0, 7.8)], 0.3, closed=True, align="LEFT")
    for ends in (
        [(0.2, 4.25), (10.2, 4.25)],
        [(6, 0.2), (6, 4.25)],
        [(3.55, 4.25), (3.55, 7.6)],
        [(7, 4.25), (7, 7.6)],
    ):
        api.draw_walls(storey, ends, 0.1)
    for at, name in (((3, 2), "Living"), ((8, 2), "Hall"), ((2, 6), "Bedroom"), ((5, 6), "Study"), ((9, 6), "Bath")):
        api.edit_room(storey, at, name=name)
    for at in ((8, 0.15), (6, 2), (2.8, 4.25), (4.4, 4.25), (7.8, 4.25)):
        api.add_door(storey, at)
    for at in ((3, 0.15), (0.15, 2), (2, 7.65), (5.2, 7.65), (8.6, 7.65)):
        api.add_window(storey, at)
    return storey


def test_a_flat_goes_from_the_screen_to_a_dimensioned_plan_in_three_actions(ui):
    yield from begin(ui, "select", flat())
    run(ui, "wm.save_as_mainfile", filepath=str(ui.folder / "flat.blend"))
    hands = Hands(ui)
    left, bottom = -ui.region.x, -ui.region.y
    top = bottom + ui.window.height
    yield from hands.click((left + 45, top - 13))
    closed = yield from ui.window_image()
    # Export opens under the pointer, and the plan is its last entry.
    yield from hands.point((left + 100, top - 317))
    yield from ui.wait(1)
    opened = yield from ui.window_image()
    lowest = np.flatnonzero(np.abs(opened[100:, 300].astype(int) - closed[100:, 300]).max(axis=1) > 20)[0] + 100
    yield from hands.point((left + 300, top - 317))
    yield from hands.click((left + 300, bottom + lowest + 18))
    yield from ui.wait(1)
    browser = bpy.context.window_manager.windows[-1].screen.areas[0]
    (buttons,) = (region for region in browser.regions if region.type == "EXECUTE")
    yield from hands.click((buttons.width - 70, buttons.height // 2), on=ui.on(buttons))
    yield from ui.tick(4)
    space = ezdxf.readfile(ui.folder / "flat.dxf").modelspace()
    sizes = [round(each.get_measurement(), 3) for each in space.query("DIMENSION")]
    assert len(hands.done) == 3 and len(sizes) == 12 and {10.4, 7.8, 3.2} < set(sizes)
    assert {"Bedroom", "10.24 m²"} < {each.dxf.text for each in space.query("TEXT")}


def test_a_dropped_plan_is_offered_in_its_likely_unit_and_its_walls_are_one_step_away(ui):
    flat()
    document = ezdxf.readfile(path := api.export(ui.folder / "client.dxf").files[0])
    document.units = ezdxf.units.MM
    document.saveas(path)
    bpy.data.batch_remove(bpy.data.objects[:])
    yield from begin(ui, "select")
    yield from ui.move((ui.region.width // 2, ui.region.height // 2))
    run(ui, "wm.drop_import_file", invoke=True, directory=str(ui.folder), files=[{"name": path.name}])
    yield from ui.tick(3)
    yield from ui.key("RET")
    yield from ui.wait(0.5)
    assert selected() == ["A-DOOR", "A-GLAZ", "A-WALL", "A-WALL-HEAD"]
    run(ui, "setout.walls_from_lines", invoke=True)
    yield from ui.tick(2)
    storey = bpy.context.object
    assert (len(api.rooms(storey)), len(api.openings([storey], "DOOR")), len(api.openings([storey]))) == (5, 5, 10)
    assert steps(ui) == ["Import Level", "Walls from Lines"]


def test_a_picture_is_scaled_about_the_first_of_two_clicks(ui):
    picture = bpy.data.objects.new("Scan", None)
    picture.empty_display_type, picture.empty_display_size = "IMAGE", 5
    picture.data, picture.location = bpy.data.images.new("Scan", 8, 8), (0.5, 0.5, 0)
    picture.data.generated_type = "COLOR_GRID"
    bpy.context.scene.collection.objects.link(picture)
    ui.look((0, -0.01, 12), (0, 0, 0))
    yield from begin(ui, "select", picture)
    points = [Vector((-1, 1, 0)), Vector((2, 1, 0))]
    own = [picture.matrix_world.inverted() @ point for point in points]
    for typed, key in (("9", "ESC"), ("750cm", "RET")):
        run(ui, "setout.scale_picture", invoke=True)
        for point in points:
            yield from ui.click(ui.pixel(point))
        yield from ui.key("RET")
        yield from ui.type(typed)
        yield from ui.key(key)
    yield from ui.tick(2)
    first, second = (picture.matrix_world @ point for point in own)
    assert (*first, *second) == approx((-1, 1, 0, 6.5, 1, 0), abs=0.08)
    assert steps(ui) == ["Scale Picture by Two Points"]
