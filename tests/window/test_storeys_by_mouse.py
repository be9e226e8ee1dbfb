"""W1 to W5 and T6 by mouse. An action is a click, a drag, a key or a typed number."""

import bpy
import numpy as np
import pytest
from setout import api
from setout.host import live

import controls
from flat import labels
from harness import each, screen_size
from stagehand import begin, options, picture, raw, run, show_sidebar, steps
from test_drawing_in_place import cut

CUT = 1.2


class User:
    """Counts what is done."""

    def __init__(self, ui):
        self.ui, self.actions = ui, 0

    def _do(self, events):
        self.actions += 1
        yield from events

    def click(self, point, **held):
        return self._do(self.ui.click(self.ui.pixel(point), **held))

    def drag(self, start, end, **more):
        return self._do(self.ui.drag(self.ui.pixel(start), self.ui.pixel(end), steps=2, **more))

    def key(self, key, **held):
        return self._do(self.ui.key(key, **held))

    def type(self, text):
        return self._do(self.ui.type(text))

    def enter(self, text):
        yield from self.type(text)
        yield from self.ui.key("RET")

    def click_text(self, text):
        return self._do(self.ui.click(labels(self.ui)[text]))


def flat(ui, view, tool="select", *, selected=True):
    """8 by 4 clear, with a partition from 3.9 to 4.1."""
    storey = api.add_storey()
    api.draw_walls(storey, [(0, 0), (8, 0), (8, 4), (0, 4)], closed=True, align="RIGHT")
    api.draw_walls(storey, [(4, 0), (4, 4)])
    api.edit_room(storey, (1, 1), name="Kitchen")
    api.edit_room(storey, (7, 1), name="Hall")
    api.add_door(storey, (4, 3))
    api.add_window(storey, (1.5, 4.1))
    if view == "perspective":
        ui.look((7, -5, 10), (4, 2, 0))
    else:
        ui.look((4, 1.98, 11), (4, 2, 0), ortho=True)
    yield from begin(ui, tool, *[storey] * selected)
    if view != "roofed":
        yield from cut(ui, CUT)
    return User(ui)


def storey():
    return bpy.data.objects["Storey"]


def areas():
    return {room.name: round(room.area, 6) for room in api.rooms(storey())}


def part():
    return bpy.context.window_manager.setout_part


@each("plan", "perspective", "roofed")
def test_a_shared_wall_moves_in_3_actions_and_one_undo_step(ui, view):
    user = yield from flat(ui, view, selected=False)
    yield from user.click((4.05, 1, CUT))
    yield from picture(ui, f"wall-{view}")
    before = raw(storey())
    yield from user.drag((4.05, 1.5, CUT), (5.05, 1.5, CUT), release=False)
    yield from picture(ui, f"wall-drag-{view}")
    yield from user.enter("0.75")
    assert areas() == {"Kitchen": 18.6, "Hall": 12.6} and user.actions <= 3
    assert steps(ui) == ["Select", "Move Wall"] and api.check() == []
    yield from ui.release(ui.pixel((5, 1, CUT)))
    run(ui, "ed.undo")
    assert raw(storey()) == before


@each("plan", "perspective")
def test_a_room_is_divided_in_4_actions(ui, view):
    options().shape = "ROOM"
    user = yield from flat(ui, view)
    yield from user.key("ZERO", shift=True)
    yield from user.click((7, 4.05, CUT))
    yield from ui.move(ui.pixel((7, -0.08, CUT)))
    yield from picture(ui, f"divide-{view}")
    yield from user.click((7, -0.08, CUT))
    yield from user.key("RET")
    assert areas() == {"Kitchen": 15.6, "Hall": 11.2, "Room 1": 3.6} and user.actions <= 4
    assert steps(ui) == ["Draw"]


@each("plan", "perspective")
def test_two_rooms_merge_in_2_actions(ui, view):
    user = yield from flat(ui, view, selected=False)
    yield from user.click((4.05, 1, CUT))
    yield from user.key("DEL")
    assert list(areas().values()) == [32] and user.actions <= 2 and steps(ui) == ["Select", "Delete Part"]


@each("plan", "perspective")
def test_a_clear_size_is_set_in_3_actions(ui, view):
    user = yield from flat(ui, view, selected=False)
    yield from user.click((7, 3, 0))
    yield from picture(ui, f"room-{view}")
    yield from user.click_text("3.9 m")
    yield from user.type("3.2")
    yield from picture(ui, f"size-{view}")
    yield from ui.key("RET")
    assert areas() == {"Kitchen": 18.4, "Hall": 12.8} and user.actions <= 3
    assert {"3.2 m", "Hall\n12.80 m²"} <= labels(ui).keys()


@each("ESC", "RIGHTMOUSE", "WINDOW_DEACTIVATE")
def test_a_cancelled_corner_drag_restores_the_storey(ui, how):
    user = yield from flat(ui, "plan")
    before = raw(storey())
    yield from user.drag((8.1, 4.1, CUT), (9.1, 4.6, CUT), release=False)
    assert raw(storey()) != before
    if how == "ESC":
        yield from picture(ui, "corner")
    yield from ui.event(how, "NOTHING" if how == "WINDOW_DEACTIVATE" else "PRESS")
    yield from ui.release(ui.pixel((9.1, 4.6, CUT)))
    assert (raw(storey()), steps(ui)) == (before, [])


def test_a_room_joins_in_perspective_and_its_ceiling_is_pushed(ui):
    options().shape = "ROOM"
    user = yield from flat(ui, "roofed", "draw")
    ui.look((12, -10, 9), (4, 0, 0))
    yield from user.drag((1, -0.2, 1), (3.5, -3, 0))
    yield from picture(ui, "room-joins")
    yield from user.key("RET")
    yield from user.key("ONE")
    yield from user.click((3, -2.5, 2.75))
    yield from picture(ui, "ceiling")
    yield from user.key("RET")
    yield from user.enter("0.9")
    assert [room.height for room in api.rooms(storey())] == [2.6, 2.6, 3.5]
    assert steps(ui) == ["Draw", "Edit Room"] and len(bpy.data.objects) == 1


def test_the_fields_edit_a_room_and_a_wall_and_furniture_goes_with_the_floor(ui):
    crate = api.add_block(size=(1, 1, 1), at=(7, 1, 0.5), name="Crate")
    user = yield from flat(ui, "perspective")
    yield from user.click((7, 3, 0))
    with ui.override():
        part().room_name, part().level, part().ceiling = "Patio", "30 cm", False
    room = api.rooms(storey())[0 if api.rooms(storey())[0].name == "Patio" else 1]
    assert (room.name, room.level, room.ceiling, api.position(crate)[2]) == ("Patio", 0.3, False, 0.8)
    yield from user.click((8.1, 3, CUT))
    with ui.override():
        part().height, part().thickness = "0.6", "0.1"
        part().thickness = "-1"
    assert "thickness" in live.field_message
    assert [(wall.height, wall.thickness) for wall in api.walls(storey()) if wall.height < 2] == [(0.6, 0.1)]
    assert steps(ui) == ["Edit Room"] * 3 + ["Edit Wall"] * 2
    yield from picture(ui, "railing")


@each("plan", "perspective")
def test_the_opening_tool_places_arches_and_a_click_flips_a_door(ui, view):
    user = yield from flat(ui, view)
    face = -0.1 if view == "plan" else -0.2
    yield from user.key("EIGHT")
    yield from user.click((2, face, 0.6))
    with ui.override():
        part().outline = "ARCH"
    yield from user.click((6, face, 0.6), shift=True)
    yield from picture(ui, f"door-{view}")
    yield from user.key("RET")
    old = api.shape(storey()).openings[-1]
    yield from user.key("ESC")
    yield from user.click((5.55 + 0.9 * np.sqrt(0.5), 0.9 * np.sqrt(0.5), 0))
    doors = api.shape(storey()).openings[2:]
    assert [each.outline for each in doors] == ["ARCH"] * 2 and doors[1].swing != old.swing
    assert [each.center[0] for each in api.openings(kind="DOOR")[1:]] == pytest.approx([2, 6])
    assert steps(ui) == ["Add Opening", "Edit Opening"] * 2 and not api.features(storey())
    yield from user.key("X")
    assert len(api.openings(kind="DOOR")) == 2


@screen_size(1280, 900)
@each("wall", "room", "door")
def test_the_sidebar_shows_the_selected_part_without_scrolling(ui, what):
    yield from show_sidebar(ui)
    user = yield from flat(ui, "perspective")
    ui.look((9, -6, 12), (5.5, 2, 0))
    yield from user.click({"wall": (4.05, 1, CUT), "room": (7, 3, 0), "door": (4.05, 3, 0)}[what])
    panels = yield from controls.in_sidebar(ui)
    assert panels["part"] and "shape" not in panels and (yield from controls.overflow(ui, "UI")) == 0
    yield from picture(ui, f"sidebar-{what}")
