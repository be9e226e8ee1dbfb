from dataclasses import replace

import numpy as np
import pytest
from setout.model.solids import Box, Hollow, Opening
from setout.session.marks import Dot, Fill, Tone
from setout.session.options import Tool
from setout.session.sections import first_height

from plain.session.desk import MAP, UNIT_CUBE, Desk, in_both_projections, near, orthographic, perspective

ROOM = Box((4, 4, 3))


def at(*offset):
    return np.add(MAP, offset)


def indoors(lens=perspective, eye=(1, -2, 12), tool=Tool.SELECT, **options):
    """A room with a crate in it and another storey on top, cut at 2 m."""
    view, height = lens(eye, around=MAP), MAP[2] + 2
    desk = Desk(
        replace(view, cuts=((np.array((0, 0, -1.0)), height - view.eye[2]),), section=height), tool, MAP, **options
    )
    room, crate = desk.put(ROOM, at(0, 0, 1.5), Hollow(0.2)), desk.put(UNIT_CUBE, at(1, 1, 0.7))
    desk.put(ROOM, at(0, 0, 4.5)), desk.put(None, at(-1, -1, 2.5))
    return desk, room, crate


@in_both_projections
def test_a_click_takes_what_the_section_shows(lens):
    desk, room, crate = indoors(lens)
    desk.click(at(1.3, 1.3, 1.2))
    assert desk.world.selection == {crate}
    desk.click(at(-1, -1, 2.5))
    assert (desk.world.selection, desk.state.face) == ({room}, "hollow1.-Z")


@pytest.mark.parametrize("ends", [((100, 100), (900, 900)), ((900, 900), (100, 100))])
def test_a_marquee_leaves_what_is_above_the_section(ends):
    desk, room, crate = indoors(orthographic)
    desk.drag(*ends)
    assert desk.world.selection == {room, crate}


def test_a_marquee_need_only_enclose_what_is_left_of_a_room():
    desk, room, crate = indoors(orthographic, (0, -10, 0))
    desk.drag(at(-3, 0, -1), at(3, 0, 2.3))
    assert desk.world.selection == {room, crate}


@in_both_projections
def test_draw_stands_on_the_floor_and_snaps_to_no_hidden_corner(lens):
    desk, _, _ = indoors(lens, tool=Tool.DRAW, snap_to_blocks=True)
    desk.put(UNIT_CUBE, at(0, 0, 3))
    desk.press(at(-1.3, -1.3, 0.2))
    desk.move(at(-0.5, 0.5, 3.5))
    assert desk.shown(Dot, Tone.SNAP) == []
    desk.release()
    desk.type("1\n")
    assert desk.extent(desk.world.active)[2::3] == near((MAP[2] + 0.2, MAP[2] + 1.2))


def test_s1_dragging_the_section_changes_no_object_and_cancel_restores_it():
    desk, _, _ = indoors(eye=(9, -13, 9))
    desk.hover((10, 10))
    desk.pull("section", (0, 0, 0.51))
    assert desk.world.section == MAP[2] + 2.5
    desk.editor.cancel()
    assert (desk.world.section, desk.world.revision, desk.steps) == (MAP[2] + 2, 0, [])


def test_a_section_starts_above_the_floor_or_the_cursor():
    desk, room, _ = indoors()
    heights = [first_height(desk.state, each) - MAP[2] for each in (desk.world.subject(room), None)]
    assert heights == near([1.4, 1.2])


@pytest.mark.parametrize(("eye", "area"), [((1, -2, 12), 2 * (16 - 3.6**2) - 0.2), ((9, -2, 1), 0)])
def test_the_cut_walls_are_capped_for_an_eye_above_them(eye, area):
    desk, _, _ = indoors(eye=eye)
    desk.put(ROOM, at(7, 0, 1.5), Hollow(0.2), Opening("-Y", (1, 2.5), (1, 0.2)), turn=("Z", 17.5))
    desk.hover((10, 10))
    triangles = np.concatenate([np.empty((0, 3, 3)), *(mark.triangles for mark in desk.shown(Fill, Tone.CAP))])
    sides = triangles[:, 1:] - triangles[:, :1]
    assert np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1).sum() / 2 == near(area, 1e-7)
