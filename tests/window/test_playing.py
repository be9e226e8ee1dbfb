"""Play, with keys and the mouse."""

import math

import bpy
from pytest import approx
from setout import api
from setout.host import playing, sections

from harness import each, real_input
from stagehand import BLUE, begin, count, run, steps
from test_walking import YELLOW, until, why_not


def course():
    """From the Start along +Y: a ledge at 2, a wall with a vent at 5, and the Goal behind it."""
    api.set_player("UNREAL")
    api.add_block((8, 16, 0.2), (0, 2, -0.1), "Ground")
    api.add_block((8, 8, 1), (0, 6, 0.5), "Deck")
    wall = api.add_block((8, 0.4, 3), (0, 5.2, 2.5), "Wall")
    api.cut_opening(wall, "-Y", (1.4, 1), (3.3, 0))
    return api.add_marker("START", (0, -3, 0)), api.add_marker("GOAL", (3, 8, 1))


def eye(ui):
    return tuple(ui.rv3d.view_matrix.inverted().translation)


def feet():
    return playing.current.game.body.feet


def view(ui):
    data, space = ui.rv3d, ui.space
    place = (tuple(data.view_location), tuple(data.view_rotation), data.view_distance, data.view_perspective)
    return (*place, data.use_clip_planes, space.lens, space.clip_start, space.show_gizmo, space.overlay.show_overlays)


def play(ui):
    run(ui, "setout.play", invoke=True)
    yield from ui.tick(2)


def test_the_player_jumps_a_ledge_crouches_through_a_vent_and_nothing_changes(ui):
    course()
    yield from begin(ui, "select")
    sections.cut(ui.window, ui.area, 1.4)
    before = (view(ui), api.revision(), len(bpy.data.objects))
    yield from ui.key("P")
    yield from until(ui, lambda: eye(ui) == approx((0, -3, 1.71), abs=0.01))
    yield from ui.event("W", "PRESS")
    yield from until(ui, lambda: feet()[1] > 1.57)
    assert feet() == approx((0, 2 - 0.42, 0), abs=0.02)
    yield from ui.key("SPACE")
    yield from until(ui, lambda: feet()[1] > 4.57 and feet()[2] < 1.01)
    assert feet() == approx((0, 5 - 0.42, 1), abs=0.03)
    yield from ui.event("LEFT_CTRL", "PRESS")
    yield from until(ui, lambda: feet()[1] > 6)
    for key in ("W", "LEFT_CTRL"):
        yield from ui.event(key, "RELEASE")
    yield from ui.key("ESC")
    assert (view(ui), api.revision(), len(bpy.data.objects)) == before
    assert (playing.current, steps(ui)) == (None, [])


def test_enter_leaves_the_view_where_the_player_stood(ui):
    course()
    yield from begin(ui, "select")
    ui.look((3, -9, 12), (2, -1, 0))
    yield from ui.tick(2)
    yield from ui.move(ui.pixel((2, -1, 0)))
    yield from ui.key("P", shift=True)
    assert feet() == approx((2, -1, 0), abs=0.05)
    yield from ui.key("RET")
    yield from ui.tick(2)
    assert eye(ui) == approx((2, -1, 1.71), abs=0.05)
    assert (playing.current, ui.space.lens, ui.space.overlay.show_overlays) == (None, 50, True)


def test_keys_and_the_mouse_follow_blenders_walk_mode(ui):
    course()
    settings = bpy.context.preferences.inputs.walk_navigation
    settings.mouse_speed, settings.use_mouse_reverse = 2, True
    items = bpy.context.window_manager.keyconfigs.user.keymaps["View3D Walk Modal"].keymap_items
    (forward,) = [item for item in items if (item.propvalue, item.type) == ("FORWARD", "W")]
    yield from begin(ui, "select")
    forward.type = "Z"
    try:
        run(ui, "setout.play", invoke=True)
    finally:
        forward.type = "W"
    for pixel in ((300, 300), (400, 350)):
        yield from ui.move(pixel)
    settings.mouse_speed, settings.use_mouse_reverse = 1, False
    game = playing.current.game
    assert (math.degrees(game.heading), math.degrees(game.pitch)) == approx((-30, -15))
    yield from ui.event("Z", "PRESS")
    yield from until(ui, lambda: feet()[0] > 0.5)
    yield from ui.event("Z", "RELEASE")
    yield from ui.key("ESC")


@each("focus", "disabled")
def test_it_ends_and_gives_the_view_back(ui, how):
    course()
    yield from begin(ui, "select")
    before = view(ui)
    yield from play(ui)
    assert view(ui) != before
    if how == "focus":
        yield from ui.event("WINDOW_DEACTIVATE")
    else:
        playing.stop()
        yield from ui.move((300, 300))
    yield from until(ui, lambda: not ui.window.modal_operators)
    assert (playing.current, view(ui)) == (None, before)


def test_routes_and_markers_are_not_drawn_through_walls_or_above_a_section(ui):
    _, goal = course()
    yield from begin(ui, "select")
    ui.look((0, -3, 1.7), (0, 5, 1.7))
    yield from until(ui, lambda: why_not(goal) == "")
    assert count((yield from ui.image()), BLUE, 30)
    yield from play(ui)
    image = yield from ui.image()
    assert count(image, YELLOW, 30)
    assert not count(image, BLUE, 30)
    yield from ui.key("ESC")
    sections.cut(ui.window, ui.area, 0.5)
    image = yield from ui.image()
    assert count(image, YELLOW, 30)
    assert not count(image, BLUE, 30)


@each("ESC", "RET")
def test_from_the_top_view_with_no_start(ui, key):
    api.add_block((8, 8, 0.2), (0, 0, -0.1))
    yield from begin(ui, "select")
    bpy.context.preferences.view.smooth_view = 0
    run(ui, "view3d.view_axis", type="TOP")
    yield from ui.tick(2)
    yield from ui.move(ui.pixel((1, 1, 0)))
    yield from ui.key("P")
    assert (*feet(), playing.current.game.heading) == approx((1, 1, 0, 0), abs=0.1)
    yield from ui.key(key)
    assert (ui.rv3d.is_orthographic_side_view, ui.rv3d.is_perspective) == (key == "ESC", key == "RET")


@real_input
def test_with_a_real_keyboard_and_a_grabbed_mouse(ui):
    course()
    yield from begin(ui, "select")
    yield from ui.key("P")
    for x in (300, 320, 400):
        yield from ui.move((x, 300))
    before = playing.current.game.heading
    yield from ui.move((500, 300))
    assert math.degrees(playing.current.game.heading - before) == approx(-15, abs=1)
    yield from ui.event("W", "PRESS")
    yield from until(ui, lambda: math.dist(feet()[:2], (0, -3)) > 0.5)
    yield from ui.event("W", "RELEASE")
    yield from ui.key("ESC")
    assert playing.current is None
