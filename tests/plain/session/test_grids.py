import numpy as np
import pytest
from setout.model.lengths import Units
from setout.model.solids import Box, Opening
from setout.session import hints
from setout.session.marks import Segments, Tone
from setout.session.options import Options, Tool

from plain.session.desk import CUBE, ELL, MAP, WALL, Desk, in_both_projections, near, orthographic, perspective, top

OFF_GRID = (0.013, 0.027, 0)


@pytest.mark.parametrize(
    ("across", "held", "width"), [(3, {}, 7.95), (40, {}, 8), (40, {"ctrl": True}, 7.95), (400, {}, 10)]
)
def test_draw_snaps_to_lines_that_can_be_seen(across, held, width):
    desk = Desk(orthographic((0, 0, 10), across=across), Tool.DRAW)
    desk.drag((0, 0, 0), (7.94, 10, 0), **held)
    desk.type("3\n")
    assert desk.block(desk.world.active).shape == Box((width, 10, 3))


def test_the_grid_covers_the_face_under_the_pointer_and_leaves_out_its_holes():
    desk = Desk(tool=Tool.DRAW)
    desk.put(WALL, (0, 0, 0), Opening("-Y", (1.1, 1.1), (0.45, 0.45)))
    desk.hover((1, -0.15, 1))
    (grid,) = desk.shown(Segments, Tone.GRID)
    ends = grid.ends + desk.view.eye
    assert ends[..., 1] == near(-0.15) and np.abs(ends).max(axis=(0, 1)) == near((2, 0.15, 1.5))
    upright = ends[np.abs(ends[..., 0] + 1).max(axis=1) < 1e-9]
    assert upright[..., 2].ravel() == near([-1.5, -1.05, 0.05, 1.5])


@pytest.mark.parametrize("handle", [("arrow", 0), ("plane", 2), ("resize", 0, 1), "amount", ("point", 1)])
def test_m8_with_snap_to_grid_lines_an_off_grid_block_lands_on_the_grid(handle):
    tool = Tool.MOVE if handle[0] in ("arrow", "plane") else Tool.SELECT
    desk = Desk(None, tool, MAP, snap_to_grid_lines=True, plane_handles=True, grid_step_in_metres=0.5)
    block = desk.chosen(ELL, np.add(MAP, OFF_GRID))
    if handle == "amount":
        desk.open("EXTRUDE", "side2")
    desk.pull(handle, (1.1, 0, 0), ctrl=True)
    assert desk.extent(block)[3] - MAP[0] == near(5, 1e-8)


def test_m8_with_snap_to_grid_lines_a_turn_ends_on_a_whole_step():
    desk = Desk(top(), Tool.ROTATE, snap_to_grid_lines=True)
    cube = desk.chosen(CUBE, turn=("Z", 4))
    desk.drag(desk.ring_point(2, 30), desk.ring_point(2, 58), ctrl=True)
    assert desk.world.placement(cube).linear[1, 0] == near(0.5)


@in_both_projections
def test_g2_plane_handles_are_an_option_and_keep_to_their_plane(lens):
    desk = Desk(lens((-6, -9, 5)), Tool.MOVE)
    cube = desk.chosen(CUBE)
    assert ("plane", 1) not in desk.handles()
    desk.state.options.plane_handles = True
    start = desk.grip(("plane", 1))
    desk.drag(start, start + np.array((1, 0, 0.5)), ctrl=True)
    assert (desk.position(cube), desk.steps) == ((1, 0, 0.5), ["Move"])


@pytest.mark.parametrize(("units", "foot"), [(Units(1, "ft"), 0.3048), (Units(0.3048, "in"), 1)])
def test_an_imperial_scene_steps_by_inches(units, foot):
    desk = Desk(perspective(np.multiply((6, -9, 5), foot)), Tool.MOVE)
    desk.world.units = units
    cube = desk.chosen(CUBE)
    desk.pull(("arrow", 0), (1.03 * foot, 0, 0), ctrl=True)
    assert desk.position(cube)[0] == foot
    desk.state.step_grid(coarser=True)
    assert (desk.state.grid_step_in_metres, desk.state.options.grid_step_in_metres) == (0.0762, 0.05)


@pytest.mark.parametrize(("affect", "said"), [("PRIMARY", True), ("SELECTION", False)])
def test_m6_the_status_bar_says_when_the_others_stay_behind(affect, said):
    desk = Desk(tool=Tool.MOVE, affect=affect)
    desk.select(desk.put(CUBE, (4, 0, 0)), desk.put(CUBE))
    desk.pull(("arrow", 0), (1, 0, 0))
    assert ["Affect" in str(each) for each in (desk.editor.gesture.hints, hints.between_gestures(desk.state))] == [
        said
    ] * 2


@pytest.mark.parametrize(
    ("name", "value"), [("shape", "TORUS"), ("local", 1), ("grid_step_in_metres", 0.0), ("angle_step", float("nan"))]
)
def test_a_stored_option_that_cannot_be_used_is_not_allowed(name, value):
    assert not Options().allows(name, value) and Options().allows(name, getattr(Options(), name))
