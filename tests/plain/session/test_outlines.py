import numpy as np
import pytest
from setout.model.lengths import Units
from setout.model.solids import Block, Box, Wedge
from setout.session import display
from setout.session.marks import Emphasis, Label, Line, Segments, Tone

from plain.session.desk import CUBE, MAP, Desk, near, orthographic, top


def outlines(desk):
    shown = display.marks_in(desk.state, None, desk.view)
    return {(mark.tone, emphasis) for mark, emphasis in shown if isinstance(mark, Line)}


def labels(desk):
    return [label.text for label in desk.shown(Label)]


def test_f1_the_selected_and_the_hovered_face_are_outlined_by_block_axis():
    desk = Desk()
    desk.chosen(CUBE, turn=("Z", 90))
    desk.click((0.5, 0.5, 1))
    desk.hover((0.5, -1, 0.5))
    assert outlines(desk) == {(Tone.Z, Emphasis.NORMAL), (Tone.X, Emphasis.HOVERED)}
    assert (desk.shown(Line, Tone.X)[0].points + desk.view.eye)[:, 1] == near(-1)
    assert labels(desk) == []
    desk.world.playing = True
    assert outlines(desk) == set()


@pytest.mark.parametrize("selected", [True, False])
def test_f1_every_selected_block_outlines_the_face_under_the_pointer(selected):
    desk = Desk()
    other, primary = desk.put(CUBE, (3, 0, 0)), desk.put(CUBE)
    desk.select(*[other] * selected, primary)
    desk.state.choose_face("-Y")
    desk.hover((3.5, -1, 0.5))
    assert outlines(desk) == {(Tone.Y, Emphasis.NORMAL), *[(Tone.Y, Emphasis.HOVERED)] * selected}
    assert (desk.shown(Line)[-1].points + desk.view.eye)[:, 0].max() == near(4 if selected else 1)


def test_f1_a_slope_takes_the_nearest_axis():
    desk = Desk()
    desk.chosen(Wedge((2, 4, 1)))
    desk.hover((0.5, -1, -0.25))
    assert outlines(desk) == {(Tone.Z, Emphasis.HOVERED)}


def test_f1_a_covered_face_is_not_hovered():
    desk = Desk(top())
    desk.chosen(CUBE)
    desk.put(CUBE, (0, 0, 4))
    desk.hover((0.5, 0.5, 1))
    assert outlines(desk) == set()


def test_f2_only_a_primary_block_without_a_face_shows_its_box():
    desk = Desk()
    other, cube = desk.put(CUBE, (5, 0, 0)), desk.put(CUBE, scale=(2, 1, 1))
    desk.select(other, cube)
    edges = np.concatenate([mark.ends for mark in desk.shown(Segments, Tone.BOX)])
    assert np.abs(edges + desk.view.eye) == near(np.tile((2.0, 1.0, 1.0), (12, 2, 1)))
    desk.state.choose_face("+Z")
    assert desk.shown(tone=Tone.BOX) == []
    desk.chosen(mesh=Block(CUBE))
    assert desk.shown() == []


def test_dimensions_are_off_until_asked_for_and_then_give_world_lengths():
    desk = Desk(origin=MAP)
    desk.chosen(Box((2, 3, 1.25)), MAP, turn=("Z", 10), scale=(2, 1, 1))
    assert labels(desk) == desk.shown(tone=Tone.GUIDE) == []
    desk.state.options.show_dimensions = True
    assert (labels(desk), len(desk.shown(tone=Tone.GUIDE))) == (["4 m", "3 m", "1.25 m"], 3)
    desk.world.units = Units(0.01, "mm")
    assert labels(desk) == ["40 mm", "30 mm", "12 mm"]


@pytest.mark.parametrize("ui_scale", [1, 2])
def test_dimensions_stand_outside_the_box_and_skip_an_axis_seen_end_on(ui_scale):
    desk = Desk(top(ui_scale=ui_scale), show_dimensions=True)
    desk.chosen(Box((4, 2, 3)))
    pixels = np.array([desk.view.project(label.point)[0] for label in desk.shown(Label)])
    assert pixels == near(np.array([(500, 450 - 24 * ui_scale), (600 + 24 * ui_scale, 500)]))


def test_dimensions_follow_a_preview():
    desk = Desk(orthographic(), show_dimensions=True)
    desk.chosen(CUBE)
    desk.open("EXTRUDE", "+Z").change(amount=0.5)
    assert labels(desk) == ["2 m", "2 m", "2.5 m"]
