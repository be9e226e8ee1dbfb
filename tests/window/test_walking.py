"""Markers, the walk's overlay and its panel."""

import threading
import time

import bpy
from setout import api
from setout.host import sections, walking
from setout.host.survey import survey

from stagehand import BLUE, RED, along, around, begin, count, run, steps

YELLOW = (255, 230, 26)


def yard(door=0.5):
    """A wall across the whole of a slab, with a door in it."""
    api.add_block((10, 10, 0.2), (0, 0, -0.1), "Ground")
    wall = api.add_block((10, 0.2, 2.4), (0, 0, 1.2), "Hall")
    api.cut_opening(wall, "-Y", (door, 2.1), (6, 0))
    return wall, api.add_marker("START", (-2, -3, 0)), api.add_marker("GOAL", (-2, 3, 0))


def until(ui, holds):
    end = time.monotonic() + 30
    while not holds():
        assert time.monotonic() < end
        yield from ui.wait(0.05)
    yield from ui.tick(2)


def why_not(goal):
    outcome = walking.latest.outcomes.get(goal.session_uid)
    return outcome and outcome.why_not


def is_shaded(ui, image, point):
    red, green, _ = around(image, ui.pixel(point), 1).mean(axis=(0, 1))
    return green > red + 20


def test_a_narrow_door_is_shown_and_widening_it_clears_the_way(ui):
    wall, _, goal = yard()
    ui.look((4, -5, 16), (0, 0, 0))
    yield from until(ui, lambda: why_not(goal) and survey.findings)
    (finding,) = survey.findings["UNREACHABLE"]
    assert finding.messages == ["Goal cannot be reached. Door in Hall is 0.5 m wide; the player needs 0.6 m"]
    image = yield from ui.image()
    assert is_shaded(ui, image, (3, -3, 0))
    assert not is_shaded(ui, image, (3, 3, 0))
    assert count(around(image, ui.pixel((1.25, -0.3, 0)), 12), RED)

    api.edit_feature(wall, api.features(wall)[0].id, size=(0.7, 2.1))
    yield from until(ui, lambda: why_not(goal) == "" and not survey.findings)
    image = yield from ui.image()
    assert is_shaded(ui, image, (3, 3, 0))
    assert count(around(image, ui.pixel((1.35, 0, 0)), 6), YELLOW, 10)

    bpy.context.scene.setout_player_radius = 0.4
    yield from until(ui, lambda: "needs 0.8 m" in why_not(goal))
    bpy.context.window_manager.setout_show_walk = False
    image = yield from ui.image()
    bpy.context.window_manager.setout_show_walk = True
    assert not is_shaded(ui, image, (3, -3, 0))
    assert not count(image, YELLOW, 10)


def test_a_section_hides_the_shading_of_the_storey_above(ui):
    api.add_block((4, 4, 0.2), (0, 0, 2.9), "Upper Floor")
    api.add_marker("START", (-1, -1, 3))
    goal = api.add_marker("GOAL", (1, -1, 3))
    ui.look((4, -5, 16), (0, 0, 3))
    yield from until(ui, lambda: why_not(goal) == "")
    for height, shaded in ((4, True), (2, False), (None, True)):
        sections.cut(ui.window, ui.area, height)
        assert is_shaded(ui, (yield from ui.image()), (0.3, 1.3, 3)) == shaded


def test_a_marker_is_added_at_the_cursor_and_drawn_at_the_players_size(ui):
    yield from begin(ui, "select")
    bpy.context.scene.cursor.location = (1, 1, 0)
    run(ui, "setout.add_marker", kind="GOAL")
    assert (api.position(bpy.context.object), steps(ui)) == ((1, 1, 0), ["Add Marker"])
    ui.look((1, -6, 1), (1, 1, 1))
    for height in (1.8, 1.2):
        bpy.context.scene.setout_player_height = height
        image = yield from ui.image()
        assert count(around(image, ui.pixel((1, 1, height))), BLUE, 30)
        assert not count(around(image, ui.pixel((1, 1, height + 0.15))), BLUE, 30)


def test_nothing_is_walked_during_a_drag(ui):
    _, _, goal = yard()
    yield from begin(ui, "move", goal)
    yield from until(ui, lambda: why_not(goal))
    before = walking.latest
    yield from ui.press(along(ui, (-2, 3, 0), "Y"))
    yield from ui.move(along(ui, (-2, 3, 0), "Y", further=-5))
    yield from ui.wait(1)
    assert walking.latest is before
    yield from ui.release(along(ui, (-2, 3, 0), "Y", further=-5))
    yield from until(ui, lambda: why_not(goal) == "")


def test_the_check_runs_in_slices_with_no_thread(ui):
    before, seen = threading.active_count(), set()
    _, _, goal = yard()
    yield from until(ui, lambda: seen.add(threading.active_count()) or why_not(goal))
    assert seen == {before}


def test_markers_in_the_copies_of_a_group_are_drawn_and_walked(ui):
    wall, start, goal = yard(door=1)
    api.make_group([wall, start, goal], "Yard")
    ui.look((4, -5, 16), (0, 0, 0))
    yield from until(ui, lambda: [each.why_not for each in walking.latest.outcomes.values()] == [""])
    image = yield from ui.image()
    assert count(around(image, ui.pixel((-2, 3, 1.8))), BLUE, 30)
    assert count(image, YELLOW, 10)
