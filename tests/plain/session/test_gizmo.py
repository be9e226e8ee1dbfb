import math

import numpy as np
import pytest
from setout.model.vectors import unit
from setout.session import display
from setout.session.marks import Cone, Emphasis, Line, Tone
from setout.session.options import Tool

from plain.session.desk import CUBE, UNIT_CUBE, Desk, in_both_projections, near, perspective, top


def tip(desk, axis):
    return desk.handles()["arrow", axis].marks[-1].tip


def emphases(desk, view=None):
    shown = display.marks_in(desk.state, desk.editor.gesture, view or desk.view)
    return [emphasis for mark, emphasis in shown if isinstance(mark, Cone)]


def test_t1_select_draws_no_gizmo_and_tests_none():
    desk = Desk(tool=Tool.MOVE)
    desk.chosen(UNIT_CUBE, scale=(0.1, 0.1, 0.1))
    arrow = desk.grip(("arrow", 0))
    desk.editor.set_tool(Tool.SELECT)
    assert desk.shown(Cone) == desk.shown(Line) == []
    desk.drag(arrow, arrow + np.array((1, 0, 0)))
    assert desk.world.revision == 0


def test_nothing_is_shown_under_another_tool():
    desk = Desk(tool=None, show_dimensions=True)
    desk.chosen(CUBE)
    assert desk.shown() == []


@pytest.mark.parametrize(("local", "way"), [(False, (1, 0, 0)), (True, (math.sqrt(3) / 2, 0.5, 0))])
def test_t3_local_switches_the_arrows_to_the_objects_axes(local, way):
    desk = Desk(tool=Tool.MOVE, local=local)
    cube = desk.chosen(CUBE, turn=("Z", 30), scale=(3, 1, 1))
    assert unit(desk.grip(("arrow", 0))) == near(way)
    desk.press(desk.grip(("arrow", 0)))
    desk.type("2\n")
    assert desk.position(cube) == near(np.multiply(way, 2))


@pytest.mark.parametrize("tool", [Tool.MOVE, Tool.ROTATE])
def test_g1_there_is_a_gizmo_only_on_a_primary_that_is_in_the_view(tool):
    desk = Desk(tool=tool)
    empty = desk.put(None, (1, 2, 0))
    assert desk.handles() == {}
    desk.select(desk.put(CUBE), empty)
    centre = desk.grip(("arrow", 2)) if tool is Tool.MOVE else (desk.ring_point(2, 0) + desk.ring_point(2, 180)) / 2
    assert centre[:2] == near((1, 2))
    desk.world.alter(empty, left_out_of=(desk.view.id,))
    assert desk.handles() == {}
    desk.chosen(None, (12, -18, 10))
    assert desk.handles() == {}


@pytest.mark.parametrize(("tool", "kind"), [(Tool.MOVE, "arrow"), (Tool.ROTATE, "ring")])
def test_g2_three_handles_in_the_axis_colours(tool, kind):
    desk = Desk(tool=tool)
    desk.chosen(CUBE)
    tones = {key: {mark.tone for mark in handle.marks} for key, handle in desk.handles().items()}
    assert tones == {(kind, 0): {Tone.X}, (kind, 1): {Tone.Y}, (kind, 2): {Tone.Z}}


def test_g2_hover_and_drag_stress_one_handle_and_keep_the_others():
    desk = Desk(tool=Tool.MOVE)
    desk.chosen(CUBE)
    assert desk.hover(desk.grip(("arrow", 1))) and not desk.hover(desk.at)
    assert emphases(desk) == [Emphasis.NORMAL, Emphasis.HOVERED, Emphasis.NORMAL]
    assert emphases(desk, perspective(id=2)) == [Emphasis.NORMAL] * 3
    desk.pull(("arrow", 1), (0, 1, 0))
    assert emphases(desk) == [Emphasis.NORMAL, Emphasis.DRAGGED, Emphasis.NORMAL]


@in_both_projections
@pytest.mark.parametrize("distance", [0.02, 10, 1e5])
@pytest.mark.parametrize("ui_scale", [1, 2])
def test_g3_a_handle_is_90_ui_pixels_at_any_distance_and_scale(lens, distance, ui_scale):
    desk = Desk(lens((0, -distance, 0), ui_scale=ui_scale), Tool.MOVE)
    desk.chosen(CUBE, scale=(40, 0.1, 3))
    assert desk.view.project(tip(desk, 0))[0] == near((500 + 90 * ui_scale, 500), 1e-6)
    desk.editor.set_tool(Tool.ROTATE)
    assert math.dist(desk.pixel(desk.ring_point(1, 30)), (500, 500)) == near(90 * ui_scale, 1e-6)


def test_g3_in_a_top_view_of_20_metres_a_handle_is_1_8():
    desk = Desk(top(), Tool.MOVE)
    desk.chosen(UNIT_CUBE, (0, 0, 50))
    assert desk.view.eye + tip(desk, 0) == near((1.8, 0, 50))


@pytest.mark.parametrize("depth", [0.0, -5.0, 1e300])
def test_g3_the_world_size_is_clamped(depth):
    assert 0 < perspective((0, 0, 1)).length_of(90, (0, 0, -depth)) < 1e15


@in_both_projections
@pytest.mark.parametrize("tool", [Tool.MOVE, Tool.ROTATE])
@pytest.mark.parametrize("ui_scale", [1, 2])
def test_g5_what_is_drawn_is_hit_and_nothing_else_is(lens, tool, ui_scale):
    desk = Desk(lens(ui_scale=ui_scale), tool)
    desk.chosen(None)
    packet = desk.packet()
    solid = packet.indices[(packet.colours[packet.indices, 3] > 0.29).all(axis=1)]
    corners = desk.view.project(packet.positions[solid])[0]
    drawn = np.concatenate([corners[:, 0] * share + corners[:, 2] * (1 - share) for share in np.linspace(0, 1, 20)])
    random, hits = np.random.default_rng(5), 0
    for pixel in [*random.choice(drawn, 30), *(500 + random.uniform(-100, 100, (60, 2)) * ui_scale)]:
        desk.hover(pixel)
        gap = np.hypot(*(drawn - pixel).T).min() / ui_scale
        hit = desk.state.hover.handle is not None
        assert gap < 10 if hit else gap > 2
        hits += hit
    assert 30 <= hits < 90
