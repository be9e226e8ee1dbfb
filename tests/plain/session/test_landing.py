"""D2 and D6: one grid, and a drawing that lands where it appears to."""

from dataclasses import replace

import numpy as np
import pytest
from setout.model.solids import Block, Box, Hollow, Opening, Storey, Walls
from setout.session.gestures.stretching import Stretch
from setout.session.inputs import Pointer
from setout.session.options import Tool
from setout.session.picking import Press
from setout.session.sections import first_height, section_moved, working_floor

from plain.session.desk import MAP, Desk, in_both_projections, near, orthographic, perspective, top

ROOM, WALL = Box((6, 4, 3)), Box((6, 0.2, 3))


def cut_at(view, height):
    return replace(view, cuts=((np.array((0, 0, -1.0)), height - view.eye[2]),), section=height)


def drawn(desk, start, end, height="2"):
    desk.drag(start, end)
    desk.type(height + "\n")
    x, y, z, *high = desk.extent(made := desk.world.active)
    # A storey stands where its floor is. Its slab is under that.
    return (x, y, desk.position(made)[2] if isinstance(desk.block(made).shape, Storey) else z, *high)


def stretch_at(desk, place):
    desk.editor.start(Stretch, Press(desk.world, desk.view, Pointer(desk.pixel(place))))


@pytest.mark.parametrize("view", [top(), perspective((0, -0.5, 20))])
@pytest.mark.parametrize("shape", ["WALLS", "PRISM", "BOX"])
@pytest.mark.parametrize(
    "wall", [{"shape": WALL}, {"shape": Box((0.6, 0.2, 3))}, {"mesh": Block(WALL)}, {"shape": Box((1, 1, 3))}]
)
@pytest.mark.parametrize("slab", [False, True])
def test_d6_from_above_a_drawing_stands_on_the_floor(view, shape, wall, slab):
    desk = Desk(view, Tool.DRAW, shape=shape)
    desk.put(at=(0, 0, 1.7), **wall)
    if slab:
        desk.put(Box((12, 12, 0.2)), (0, 0, 0.1))
    assert drawn(desk, (0.02, -0.08, 3.2), (2, 3, 0))[2] == near(0.2 * slab)


def test_d6_a_ring_of_walls_is_no_floor_but_a_roof_is():
    desk = Desk(top(), Tool.DRAW)
    desk.put(Walls(((0, 0), (5, 0), (5, 5), (0, 5)), 3, 0.5, True)), desk.put(ROOM, (-5, -5, 1.5), Hollow(0.2))
    assert [drawn(desk, (x, y, 3), (x + 1, y + 1, 3))[2] for x, y in ((1, 0), (-5, -5))] == near([0, 3])


@pytest.mark.parametrize(("section", "floor"), [(None, 0), (1.4, 0.2)])
def test_d6_from_above_a_room_drawn_from_a_blocks_corner_is_on_the_floor_and_not_the_roof(section, floor):
    desk = Desk(cut_at(top(), section) if section else top(), Tool.DRAW, shape="ROOM")
    desk.put(ROOM, (0.03, 0, 1.5), Hollow(0.2))
    assert drawn(desk, (2.98, -1.95, 3), (7, 2, 0), "3") == near((2.83, -2.2, floor, 7.2, 2.2, floor + 3.15))


@in_both_projections
@pytest.mark.parametrize("pressed", [(0, 1.8, 0.22), (0, 1.77, 0.2)])
@pytest.mark.parametrize(
    ("end", "extent"), [((1, 1.8, 1.5), (0, 1.3, 0.2, 1, 1.8, 1.5)), ((1, 0.5, 0.2), (0, 0.5, 0.2, 1, 1.8, 0.7))]
)
def test_d6_a_drag_from_an_edge_takes_the_face_that_it_moves_onto(lens, pressed, end, extent):
    desk = Desk(lens((1, -7, 6)), Tool.DRAW)
    desk.put(Box((8, 8, 0.2)), (0, 0, 0.1)), desk.put(WALL, (0.5, 1.9, 1.7))
    assert drawn(desk, pressed, end, "0.5") == near(extent)


def test_d6_a_lid_is_drawn_from_the_corner_of_the_walls():
    desk = Desk(perspective((-4, -9, 9), (2, 2, 2)), Tool.DRAW)
    desk.put(Walls(((0, 0), (4, 0), (4, 4), (0, 4)), 3, 0.2, True))
    assert drawn(desk, (-0.1, -0.1, 2.98), (4.1, 4.1, 3), "0.2") == near((-0.1, -0.1, 3, 4.1, 4.1, 3.2))


def two_storeys(view, **options):
    desk = Desk(view, Tool.DRAW, **options)
    desk.put(Box((18, 18, 0.2)), (0, 0, -0.1))
    return desk, [desk.put(ROOM, (0, 0, z), Hollow(0.2)) for z in (1.5, 4.5)]


@pytest.mark.parametrize(
    ("start", "shape", "foot"),
    [
        ((0, 0), "BOX", 3.2),
        ((1, -1.9), "BOX", 3.2),
        ((5, 5), "BOX", 3.2),
        ((0, 0), "ROOM", 3.35),
        ((5, 5), "ROOM", 3.2),
    ],
)
def test_d6_upstairs_the_floor_goes_on_under_walls_and_past_them(start, shape, foot):
    desk, _ = two_storeys(cut_at(top(), 4.4), shape=shape)
    assert drawn(desk, (*start, 0), (start[0] + 1.5, start[1] + 1, 0))[2] == near(foot)


def test_the_floor_follows_the_section_unless_it_is_locked_and_still_shown():
    desk, _ = two_storeys(top())
    floors = [working_floor(desk.state, cut_at(desk.view, height)) for height in (1.4, 2.5, 4, 9)]
    assert floors == near([0.2, 0.2, 3.2, 7.8])
    desk.state.locked_floor = 3.2
    section_moved(desk.state, 9, desk.view.eye)
    assert working_floor(desk.state, cut_at(desk.view, 9)) == 3.2
    section_moved(desk.state, 1.4, desk.view.eye)
    assert working_floor(desk.state, cut_at(desk.view, 1.4)) == near(0.2)


def test_a_locked_floor_is_drawn_on_whatever_the_pointer_is_over():
    desk, _ = two_storeys(perspective((9, -14, 12)))
    desk.state.locked_floor = 3.2
    assert drawn(desk, (1, 1, 3.2), (6, 4, 3.2)) == near((1, 1, 3.2, 6, 4, 5.2))
    assert first_height(desk.state, None) == 4.4


@pytest.mark.parametrize(
    ("shape", "at", "features", "height"),
    [
        (Box((6, 4, 0.2)), (0, 0, 3.1), (), 1.4),
        (Box((6, 4, 3.2)), (6, 0, 1.6), (Hollow(0.2),), 1.4),
        (Box((0.3, 0.3, 0.3)), (0, 0, 2.5), (), 1.4),
        (Box((6, 4, 0.2)), (20, 0, 5.9), (), 7.2),
        (Box((9, 9, 6)), (20, 0, 3), (), 1.2),
    ],
    ids=["ceiling slab", "taller room", "lamp", "slab by itself", "solid building"],
)
def test_a_section_starts_above_the_floor_that_the_block_belongs_to(shape, at, features, height):
    desk = Desk(origin=MAP)
    desk.put(ROOM, np.add(MAP, (0, 0, 1.5)), Hollow(0.2))
    subject = desk.world.subject(desk.put(shape, np.add(MAP, at), *features))
    assert first_height(desk.state, subject) - MAP[2] == near(height)


def test_a_slab_is_a_floor_once_a_wall_stands_on_it():
    desk = Desk()
    desk.put(WALL, (0, 1.9, 1.5))
    slab = desk.world.subject(desk.put(Box((6, 4, 0.2)), (0, 0, 3.1)))
    assert first_height(desk.state, slab) == 1.2
    desk.put(WALL, (0, 1.9, 4.7))
    assert first_height(desk.state, slab) == 4.4


@pytest.mark.parametrize("view", [top(), perspective((3, -6, 9))])
def test_d6_a_click_on_a_cut_wall_takes_the_wall_and_its_nearer_side(view):
    desk = Desk(cut_at(view, 1.4))
    desk.chosen(Box((8, 8, 0.2)), (0, 0, 0.1))
    wall = desk.put(WALL, (0, 2, 1.7))
    desk.click((1, 1.95, 1.4))
    assert (desk.world.selection, desk.state.face) == ({wall}, "-Y")


@pytest.mark.parametrize("y", [1.85, 1.95])
def test_d6_a_cut_wall_is_stretched_as_a_wall(y):
    desk = Desk(cut_at(top(), 1.4))
    room = desk.put(ROOM, (0, 0, 1.5), Hollow(0.2))
    stretch_at(desk, (1, y, 1.4))
    desk.type("0.4\n")
    assert desk.extent(room) == near((-3, -2, 0, 3, 2.4, 3))


def test_d6_from_above_a_wall_without_a_section_is_stretched_as_a_wall_too():
    desk = Desk(top())
    walls = desk.put(Walls(((0, 0), (4, 0), (4, 4), (0, 4)), 3, 0.2, True))
    stretch_at(desk, (2, 4.05, 3))
    desk.type("0.4\n")
    assert desk.extent(walls) == near((-0.1, -0.1, 0, 4.1, 4.5, 3))


def test_d7_an_options_key_works_after_a_digit():
    desk = Desk()
    desk.chosen(ROOM, (0, 0, 1.5), Hollow(0.2))
    stretch_at(desk, (0, -2, 1))
    desk.type("1j")
    assert desk.header() == "Stretch: 1 m    1 selected    [1|]"
    desk.type(" yd")
    assert desk.header().startswith("Stretch: 0.914 m")


@pytest.mark.parametrize("door", [(), (Opening("-X", (1, 2), (1.5, 0.2)),)])
@pytest.mark.parametrize("snaps", [True, False])
def test_d2_a_door_does_not_move_the_grid_and_a_box_is_flush_with_the_wall(door, snaps):
    desk = Desk(cut_at(orthographic((33, 0, 10), (33, 0, 0), across=20), 1.4), Tool.DRAW, draw_snaps_to_blocks=snaps)
    desk.put(ROOM, (33, 0, 1.5), Hollow(0.2), *door)
    assert drawn(desk, (30.23, 0.77, 0.2), (31.49, -1.02, 0.2))[:5] == near(
        (30.2 if snaps else 30.25, -1, 0.2, 31.5, 0.75)
    )


def test_d2_an_upright_face_has_the_worlds_lines():
    desk = Desk(tool=Tool.DRAW)
    desk.put(WALL, (0.13, 0.1, 1.57))
    assert drawn(desk, (-1.02, 0, 0.98), (1.02, 0, 2.02), "1") == near((-1, -1, 1, 1, 0, 2))


def test_d2_a_turned_building_has_one_grid_from_its_corner():
    desk = Desk(perspective((2, -5, 12)), Tool.DRAW, draw_snaps_to_blocks=False)
    slab = desk.world.placement(desk.put(Box((8, 6, 0.2)), (0.37, 0.11, 0.1), turn=("Z", 30)))
    desk.put(Box((3, 3, 0.5)), slab.to_world((0.13, 0.07, 0.35)), turn=("Z", 120))
    drawn(desk, *slab.to_world(((-0.52, -0.48, 0.6), (1.02, 0.52, 0.6))), "1")
    assert desk.position(desk.world.active) == near(slab.to_world((0.25, 0, 1.1)))
