"""W6 to W8 by mouse."""

import math

import bpy
import numpy as np
import pytest
from setout import api
from setout.host import sections

import controls
from flat import Flat, labels
from greybox import extent, room
from harness import each, real_input, screen_size, timeout
from stagehand import begin, fields, options, picture, run, select, selected, show_sidebar, start_blender, steps
from test_storeys_by_mouse import flat, part, storey


@real_input
@timeout(600)
def test_the_flat_takes_at_most_75_actions(ui):
    yield from start_blender(ui)
    job = Flat(ui)
    yield from job.whole()
    print(len(job.done), "actions")
    assert len(job.done) <= 75

    assert sorted(text.split()[-2] for text in job.read) == ["10.24", "12.44", "12.84", "15.60", "17.28"]
    storeys = [bpy.data.objects[name] for name in ("Storey", "Storey 2", "Storey 3")]
    assert [api.position(each)[2] for each in storeys] == pytest.approx([0, 2.9, 5.8])
    assert np.subtract(extent("Storey")[3:5], extent("Storey")[:2]) == pytest.approx((10.4, 7.8))
    for each_storey, doors, stairs in zip(storeys, (5, 4, 4), (1, 1, 0), strict=True):
        rooms = api.rooms(each_storey)
        sizes = sorted(tuple(np.ptp(each.outline, axis=0).round(6).tolist()) for each in rooms)
        assert sizes == [(2.4, 7.2), (3.25, 3.2), (3.25, 3.9), (3.95, 2.75), (3.95, 4.35)]
        assert {each.height for each in rooms} == {2.6}
        assert sorted(wall.thickness for wall in api.walls(each_storey)) == [0.1] * 4 + [0.3] * 4
        kinds = [each.kind for each in api.openings([each_storey]) if each.kind != "HOLE"]
        assert (kinds.count("DOOR"), kinds.count("WINDOW"), len(api.stairs(each_storey))) == (doors, 5, stairs)
    (roof,) = (feature for each in storeys for feature in api.features(each))
    assert (roof.pitch, roof.overhang, roof.gables) == (30, 0.5, ())
    assert extent("Storey 3")[5] == pytest.approx(8.55 + 4.4 * math.tan(math.radians(30)))
    assert api.check() == []
    goals = [(x, y, z) for x, y in ((2, 2), (2, 6), (8, 2), (8, 6)) for z in (0, 2.9, 5.8)]
    assert all(route.reached for route in api.walk((5.75, 1, 0), goals))


def house(ui, view="plan", count=3):
    user = yield from flat(ui, view)
    for _ in range(count - 1):
        yield from ui.key("PAGE_UP", shift=True)
    return user


def levels():
    return {obj.name: round(api.position(obj)[2], 6) for obj in bpy.data.objects}


def test_the_page_keys_choose_a_storey_and_set_the_section(ui):
    yield from house(ui)
    seen = []
    for key in ("PAGE_DOWN", "PAGE_DOWN", "PAGE_DOWN", "PAGE_UP", "PAGE_UP", "PAGE_UP", "PAGE_UP", "PAGE_DOWN"):
        yield from ui.key(key)
        height = sections.height(ui.space)
        seen.append((*selected(), height and round(height, 4)))
    ground, second, third = ("Storey", 1.2), ("Storey 2", 4.1), ("Storey 3", 7)
    assert seen == [second, ground, ground, second, third, ("Storey 3", None), ("Storey 3", None), third]
    select()
    yield from ui.key("PAGE_DOWN")
    assert selected() == ["Storey 2"]


def test_undo_and_redo_take_the_section_to_the_storey_that_they_make_active(ui):
    yield from house(ui)
    yield from ui.key("PAGE_DOWN")
    seen = []
    for redo in (False, False, True):
        yield from ui.key("Z", ctrl=True, shift=redo)
        yield from ui.tick(2)
        seen.append((*selected(), round(sections.height(ui.space), 4)))
    assert seen == [("Storey 3", 7), ("Storey 2", 4.1), ("Storey 3", 7)]


def test_stairs_that_are_drawn_about_over_those_below_lie_exactly_over_them(ui):
    options().shape = "STAIRS"
    user = yield from house(ui, count=2)
    api.draw_stairs(storey(), [(0.37, 1.63), (3.78, 1.63)])
    yield from user.key("ZERO")
    yield from user.drag((0.55, 1.5, 2.9), (3.55, 1.5, 2.9))
    yield from user.key("RET")
    lower, upper = (api.shape(bpy.data.objects[name]).stairs[0].path for name in ("Storey", "Storey 2"))
    assert upper == pytest.approx(lower)


def test_a_storeys_clear_height_is_typed_and_the_next_goes_up(ui):
    yield from house(ui, count=2)
    yield from ui.key("PAGE_DOWN")
    with ui.override():
        fields().shape_height = "3"
    assert {each.height for each in api.rooms(storey())} == {3} and levels()["Storey 2"] == 3.3


def test_a_storey_is_added_between_two_and_delete_closes_the_gap_and_keeps_the_roof(ui):
    yield from house(ui, count=2)
    api.roof(bpy.data.objects["Storey 2"])
    yield from ui.key("PAGE_DOWN")
    run(ui, "setout.stack_storey", empty=True)
    assert levels() == {"Storey": 0, "Storey 3": 2.9, "Storey 2": 5.8} and selected() == ["Storey 3"]
    options().shape = "ROOM"
    yield from ui.key("ZERO")
    yield from ui.drag(ui.pixel((4.1, 0, 0)), ui.pixel((8, 4, 0)), steps=2)
    yield from ui.key("RET")
    yield from picture(ui, "faint")
    assert [each.area for each in api.rooms(bpy.data.objects["Storey 3"])] == [15.6]
    yield from ui.key("X")
    assert levels() == {"Storey": 0, "Storey 2": 2.9} and selected() == ["Storey"]
    yield from ui.key("PAGE_UP")
    yield from ui.key("DEL")
    assert levels() == {"Storey": 0} and len(api.features(storey())) == 1
    yield from ui.key("Z", ctrl=True)
    assert levels() == {"Storey": 0, "Storey 2": 2.9} and not api.features(storey())


def test_a_wall_and_a_window_are_edited_in_the_selected_storeys_in_one_step(ui):
    user = yield from house(ui)
    run(ui, "setout.choose_storey", index=0)
    run(ui, "setout.choose_storey", index=2, extend=True)
    yield from user.drag((4.05, 1, 1.2), (5.05, 1, 1.2))
    yield from user.click((1.5, 4.1, 1.2))
    with ui.override():
        part().width = "0.8"
    found = [(api.rooms(each)[0].area, api.openings([each], "WINDOW")[0].width) for each in bpy.data.objects]
    assert [round(area, 6) != 15.6 for area, _ in found] == [True, False, True]
    assert [width for _, width in found] == [0.8, 1.2, 0.8] and steps(ui)[-2:] == ["Move Wall", "Edit Opening"]


def test_a_room_with_no_floor_makes_a_hall_with_a_balcony(ui):
    options().shape = "WALLS"
    user = yield from house(ui, count=2)
    yield from user.key("ZERO")
    yield from user.drag((5.5, 4.05, 0), (5.5, -0.05, 0))
    yield from user.enter("1")
    yield from user.key("ONE")
    yield from user.click((7.5, 3.5, 0))
    with ui.override():
        part().floor = False
    yield from user.key("ESC")
    ui.look((13, -4, 12), (5, 2, 2))
    yield from picture(ui, "balcony")
    depsgraph = bpy.context.evaluated_depsgraph_get()
    floors = [bpy.context.scene.ray_cast(depsgraph, (x, 2, 5), (0, 0, -1))[1].z for x in (4.7, 5.5, 7)]
    assert floors == pytest.approx([2.9, 3.9, 0], abs=1e-5) and "Hall\n9.60 m²" in labels(ui)


@each("plan", "perspective")
def test_stairs_are_drawn_and_their_well_follows_a_dragged_point(ui, view):
    options().shape = "STAIRS"
    user = yield from house(ui, view, 2)
    yield from user.key("PAGE_DOWN")
    yield from user.key("ZERO")
    for point in ((7.4, 1, 0), (7.4, 3.4, 0), (5, 3.4, 0)):
        yield from user.click(point)
    yield from picture(ui, f"stairs-drawn-{view}")
    yield from user.key("RET")
    yield from user.key("RET")
    yield from user.key("ONE")
    yield from picture(ui, f"stairs-{view}")
    (stairs,) = api.stairs(storey())
    assert np.array(stairs.points) == pytest.approx(np.array([(7.5, 1), (7.5, 3.5), (5, 3.5)]))
    upper = bpy.data.objects["Storey 2"]
    before = api.volume(upper)
    yield from user.drag((5, 3.5, 2.9), (5.5, 3.5, 2.9))
    assert api.shape(upper).wells[0].points[-1] == (5.5, 3.5) and api.volume(upper) > before
    with ui.override():
        part().railing = True
    assert api.shape(upper).wells[0].railing == 1 and steps(ui)[-3:] == ["Draw", "Edit Stairs", "Edit Stairs"]


def test_hollow_rooms_are_converted_with_their_door(ui):
    rooms = room("A", (0, 0, 0), (4, 4, 3)), room("B", (4, 0, 0), (8, 4, 3))
    api.cut_through(rooms, (4, 2, 1.25), (1, 0, 0), (1, 2.1))
    yield from begin(ui, "select", *rooms)
    run(ui, "setout.to_storey")
    assert selected() == bpy.data.objects.keys() == ["Storey"] and steps(ui) == ["Convert to Storey"]
    assert sorted(each.name for each in api.rooms(storey())) == ["A", "B"] and len(api.openings(kind="DOOR")) == 1


def test_a_room_between_two_storeys_joins_them_with_their_materials_and_children(ui):
    options().shape = "ROOM"
    annex, lamp = api.add_storey(at=(10.2, 0, 0), name="Annex"), api.add_block((0.2, 0.2, 1), (11, 1, 0.5), name="Lamp")
    api.draw_walls(annex, [(10.2, 0), (12, 0), (12, 4), (10.2, 4)], closed=True, align="RIGHT")
    annex.data.materials.append(bpy.data.materials.new("Brick"))
    lamp.parent, lamp.location.x = annex, 0.8
    user = yield from flat(ui, "plan", "draw")
    ui.look((6, 1.98, 16), (6, 2, 0), ortho=True)
    yield from user.drag((8.2, 1, 0), (10, 3, 0))
    yield from user.key("RET")
    assert len(api.rooms(storey())) == 4 and "Annex" not in bpy.data.objects and steps(ui) == ["Draw"]
    assert lamp.parent == storey() and api.position(lamp) == pytest.approx((11, 1, 0.5))
    mesh = storey().data
    assert {mesh.materials[face.material_index].name for face in mesh.polygons if face.center.x > 12.1} == {"Brick"}


@screen_size(1280, 900)
@each("storey", "room", "door")
def test_the_sidebar_lists_a_tall_building_without_scrolling(ui, what):
    yield from show_sidebar(ui)
    user = yield from house(ui, "perspective", 6)
    api.roof(bpy.data.objects["Storey 6"])
    run(ui, "setout.all_storeys")
    ui.look((9, -6, 26), (5.5, 2, 14.5))
    if what != "storey":
        yield from user.click({"room": (7, 3, 14.5), "door": (4.05, 3, 14.5)}[what])
    panels = yield from controls.in_sidebar(ui)
    yield from picture(ui, f"list-{what}")
    assert len(panels["storeys"]) == 8 and (yield from controls.overflow(ui, "UI")) == 0
