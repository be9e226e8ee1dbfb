"""At map coordinates, where float32 is off by a quarter of a metre and a double by a nanometre."""

import numpy as np
import pytest
from setout.model.solids import Block, Box
from setout.session.marks import Dot, Tone
from setout.session.options import Tool

from plain.session.desk import CUBE, ELL, MAP, UNIT_CUBE, Desk, in_both_projections, near, orthographic, perspective

# The other block's centre, and the corner and the side of it that face the eye.
OTHER = np.array((-3.0137, 2.0719, 0.3331))
CORNER = OTHER + np.array((1, -1, 1))
ON_SIDE = OTHER + np.array((1, -0.3, 0.4))


def at(offset):
    return np.add(MAP, offset)


def beside_a_block(tool, lens=perspective, shape=UNIT_CUBE, ui_scale=1, **other):
    desk = Desk(lens(around=MAP, ui_scale=ui_scale), tool, MAP, snap_to_blocks=True)
    desk.put(CUBE, at(OTHER), **other)
    return desk, desk.chosen(shape, MAP)


def to_corner(desk, pixels=5, **held):
    desk.move(np.add(desk.pixel(at(CORNER)), (0, pixels)), **held)


def marker(desk):
    return [dot.point + desk.view.eye for dot in desk.shown(Dot, Tone.SNAP)]


@in_both_projections
@pytest.mark.parametrize("locked", [False, True])
def test_a_move_lines_its_nearer_side_up_with_a_corner(lens, locked):
    desk, cube = beside_a_block(Tool.MOVE, lens, locked=locked)
    desk.press(desk.grip(("arrow", 2)))
    to_corner(desk)
    assert desk.position(cube)[:2] == MAP[:2]
    assert min(abs(desk.extent(cube)[index] - at(CORNER)[2]) for index in (2, 5)) < 1e-12
    assert marker(desk) == [near(at(CORNER))]


@in_both_projections
def test_a_move_comes_to_rest_against_a_face(lens):
    desk, cube = beside_a_block(Tool.MOVE, lens)
    desk.press(desk.grip(("arrow", 0)))
    desk.move(at(ON_SIDE))
    assert (desk.position(cube), marker(desk)) == (near(at((CORNER[0] + 0.5, 0, 0))), [near(at(ON_SIDE), 1e-8)])


def test_a_move_along_a_face_ignores_it():
    desk, _ = beside_a_block(Tool.MOVE)
    desk.press(desk.grip(("arrow", 1)))
    desk.move(at(ON_SIDE))
    assert marker(desk) == []


@pytest.mark.parametrize(("ui_scale", "pixels", "snaps"), [(1, 11, True), (1, 13, False), (2, 23, True)])
def test_a_corner_reaches_12_ui_pixels(ui_scale, pixels, snaps):
    desk, _ = beside_a_block(Tool.MOVE, ui_scale=ui_scale)
    desk.press(desk.grip(("arrow", 0)))
    to_corner(desk, pixels)
    assert bool(marker(desk)) is snaps


@pytest.mark.parametrize("why", ["off", "hidden", "carried", "covered", "typed"])
def test_what_does_not_snap(why):
    desk, cube = beside_a_block(Tool.MOVE, orthographic)
    other = min(desk.world.things)
    desk.state.options.snap_to_blocks = why != "off"
    desk.world.alter(other, hidden=why == "hidden")
    if why == "carried":
        desk.world.remove([other])
        desk.put(CUBE, OTHER, parent=cube)
    if why == "covered":
        desk.put(Box((3, 0.1, 2)), at(CORNER + np.array((0.6, -0.9, 0.5))))
    desk.press(desk.grip(("arrow", 0)))
    desk.type("1" if why == "typed" else "")
    to_corner(desk)
    assert marker(desk) == []


def test_a_slide_brings_its_corner_to_a_corner_and_stays_level():
    desk, cube = beside_a_block(Tool.MOVE)
    desk.press(at((-0.4, -0.4, 0.5)))
    to_corner(desk)
    corners = desk.world.placement(cube).to_world(desk.solid(cube).vertices)
    assert np.abs(corners - at(CORNER))[:, :2].max(axis=1).min() < 1e-9
    assert desk.position(cube)[2] == MAP[2]


def test_a_slide_rests_against_a_turned_face():
    desk, cube = beside_a_block(Tool.MOVE, turn=("Z", -17.5))
    other = desk.world.placement(min(desk.world.things))
    desk.press(at((-0.4, -0.4, 0.5)))
    desk.move(other.to_world((1, 0, 0)))
    corners = other.offset_to(desk.world.placement(cube)) + desk.solid(cube).vertices
    assert (corners @ other.linear[:, 0]).min() == near(1)


@pytest.mark.parametrize("target", [CORNER, ON_SIDE])
@pytest.mark.parametrize("handle", [("resize", 0, 0), "amount"])
def test_a_resize_and_an_extrude_end_exactly_at_the_target(handle, target):
    desk, cube = beside_a_block(Tool.SELECT, shape=CUBE)
    desk.world.alter(cube, scale=(0.5, 1, 1))
    if handle == "amount":
        desk.open("EXTRUDE", "-X").change(amount=0.1)
    desk.press(desk.grip(handle))
    desk.move(at(target))
    assert desk.extent(cube)[::3] == near((at(CORNER)[0], MAP[0] + 0.5), 2e-10)
    assert len(marker(desk)) == 1


def test_a_prism_point_lands_on_a_corner_or_with_shift_in_line_with_it():
    desk, prism = beside_a_block(Tool.SELECT, shape=ELL)
    exact = (at(OTHER) - MAP + (1, -1, 1))[:2]
    desk.press(desk.grip(("point", 0)))
    to_corner(desk)
    assert desk.block(prism).shape.points[0] == tuple(exact)
    to_corner(desk, shift=True)
    assert desk.block(prism).shape.points[0] == (exact[0], 0)


def test_drawing_takes_its_corner_and_its_height_from_another_block():
    desk, _ = beside_a_block(Tool.DRAW)
    desk.press(at((-5, -2, 0)))
    to_corner(desk)
    desk.release()
    desk.click(at(OTHER + np.array((0, 0, 1))))
    assert desk.extent(desk.world.active) == near((*at((-5, -2, 0)), *at(CORNER)))


def test_a_copy_snaps_to_its_original():
    desk = Desk(perspective(around=MAP), Tool.MOVE, MAP, snap_to_blocks=True)
    desk.chosen(Box((2.0137, 2, 2)), MAP)
    desk.pull(("arrow", 0), (3, 0, 0), alt=True)
    desk.move(at((1.00685, 0.5, -0.5)))
    assert desk.position(desk.world.active) == near(at((2.0137, 0, 0)))


@in_both_projections
@pytest.mark.parametrize("kind", ["block", "mesh"])
@pytest.mark.parametrize(
    ("aim", "landed"), [((1.02, -1, 1), (1, -1)), ((0.03, -1, 1), (0, -1)), ((0.52, -0.98, 1), (0.487, -1))]
)
def test_draw_finds_a_corner_a_midpoint_or_a_grid_line_on_an_edge(lens, kind, aim, landed):
    desk, place = Desk(lens(), Tool.DRAW, snap_to_blocks=True), np.array((0.013, 0.007, -1))
    desk.put(at=place, **({"shape": CUBE} if kind == "block" else {"mesh": Block(CUBE)}))
    desk.drag((-3, -3, 0), place + aim)
    desk.type("1\n")
    assert desk.extent(desk.world.active)[3:5] == near(place[:2] + landed)
