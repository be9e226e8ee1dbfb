import numpy as np
import pytest
from setout.overlay import packet
from setout.overlay.colours import colour_of
from setout.session.marks import Cone, Dot, Emphasis, Fill, Line, Segments, Tone
from setout.session.options import Tool

from plain.session.desk import CUBE, ELL, Desk, down_z, in_both_projections, near, orthographic, perspective, top


def built(mark, view, emphasis=Emphasis.NORMAL):
    return packet.build([(mark, emphasis)], view)


def core(made, view):
    """The pixels of the vertices that have the full colour."""
    return view.project(made.positions[made.colours[:, 3] == 1].astype(np.float64))[0]


def scene(lens, tool, around=(0, 0, 0), **more):
    desk = Desk(lens(around=around, **more), tool, around, show_dimensions=True)
    desk.select(desk.put(CUBE, np.add(around, (-3, 0, 0)), locked=True), desk.put(ELL, around, turn=("Z", 17.5)))
    return desk


@in_both_projections
@pytest.mark.parametrize("tool", [Tool.SELECT, Tool.MOVE, Tool.ROTATE])
@pytest.mark.parametrize("far", [6.6e6, 1e9])
def test_g4_the_packet_is_float32_and_the_same_far_from_zero(lens, tool, far):
    home, away = (scene(lens, tool, around).packet() for around in ((0, 0, 0), (far + 0.125, -far, 212.25)))
    assert (away.positions.dtype, away.colours.dtype, away.indices.dtype) == (np.float32, np.float32, np.int32)
    assert np.array_equal(home.positions, away.positions) and np.array_equal(home.indices, away.indices)
    assert np.abs(away.positions).max() < 30


@pytest.mark.parametrize("far", [6.6e6, 1e9])
def test_g4_a_millimetre_of_the_eye_moves_the_overlay_by_a_millimetre(far):
    desk = Desk(tool=Tool.SELECT)
    desk.chosen(CUBE, (far, far, 0), scale=(0.1, 0, 0.1))
    pixels = []
    for x in (0, 0.001):
        desk.view = perspective((x, -1, 0), (x, 0, 0), around=(far, far, 0))
        pixels.append(core(desk.packet(), desk.view))
    assert (pixels[1] - pixels[0])[:, 0] == near(-1, 1e-3)


@in_both_projections
@pytest.mark.parametrize("tool", [Tool.SELECT, Tool.MOVE, Tool.ROTATE])
@pytest.mark.parametrize("clip", [(50.0, 100.0), (0.01, 1.0)])
def test_g4_the_clip_planes_cut_nothing(lens, tool, clip):
    assert np.array_equal(scene(lens, tool, clip=clip).packet().positions, scene(lens, tool).packet().positions)


@pytest.mark.parametrize("kind", [Dot, Fill])
def test_g4_a_close_orthographic_view_is_steady_however_deep_the_mark_lies(kind):
    view = orthographic(across=0.01)
    points = view.unproject(np.array(((400.0, 400.0), (600.0, 400.0), (500.0, 700.0))), 900.0)
    made = built(Dot(points.mean(axis=0), Tone.X) if kind is Dot else Fill(points[None], Tone.X, 1.0), view)
    assert core(made, view).mean(axis=0) == near((500, 500), 0.01)


@pytest.mark.parametrize("kind", [Line, Segments])
def test_a_line_that_passes_behind_the_eye_runs_to_the_edge_of_the_view(kind):
    ends = np.array(((0.0, -1.0, -10.0), (0.0, -1.0, 10.0)))
    pixels = core(built(kind(ends if kind is Line else ends[None], Tone.X), down_z()), down_z())
    assert (pixels[:, 0], pixels[:, 1].max()) == (near(500, 1), near(450, 1e-3))
    assert -10 < pixels[:, 1].min() < 0


def test_what_is_wholly_behind_the_eye_gives_no_packet():
    ends = np.array(((0.0, 0.0, 1.0), (1.0, 0.0, 2.0)))
    marks = (Dot(ends[0], Tone.X), Cone(*ends, Tone.X), Line(ends, Tone.X), Segments(ends[None], Tone.X, dashed=True))
    assert packet.build([(mark, Emphasis.NORMAL) for mark in marks], down_z()) is None


@pytest.mark.parametrize("ui_scale", [1, 2])
def test_widths_and_dashes_follow_the_ui_scale_once(ui_scale):
    view = top(ui_scale=ui_scale)
    pixels = core(built(Segments(np.array([((0.0, 0, -5), (1.99, 0, -5))]), Tone.X, 3.0, dashed=True), view), view)
    # The colour is full up to half a pixel from each edge.
    assert (np.ptp(pixels[:, 1]) + 1, len(pixels) / 4) == (near(3 * ui_scale, 1e-3), 10 / ui_scale)
    assert np.ptp(core(built(Dot(np.zeros(3), Tone.X, 5.0), view), view)[:, 0]) + 1 == near(10 * ui_scale, 0.05)


def test_a_very_long_dashed_line_costs_only_what_is_in_view():
    made = built(Segments(np.array([((-1e9, 0, -5), (1e9, 0, -5))]), Tone.X, dashed=True), top())
    assert 1000 < len(made.positions) < 1500


def test_f2_g2_the_colours():
    assert [np.argmax(colour_of(tone)) for tone in (Tone.X, Tone.Y, Tone.Z)] == [0, 1, 2]
    assert colour_of(Tone.BOX) == (0.75, 0.88, 1.0)


@pytest.mark.parametrize("tone", [Tone.X, Tone.Y, Tone.Z])
def test_g2_hovered_is_brighter_and_dragged_stronger_still(tone):
    line = Segments(np.array([((0.0, 0, -5), (2.0, 0, -5))]), tone)
    made = [built(line, top(), emphasis) for emphasis in Emphasis]
    assert np.diff([each.colours[:, :3].sum(axis=1).max() for each in made]).min() > 0.1
    assert np.diff([np.ptp(each.positions[:, 1]) for each in made]).min() > 0
