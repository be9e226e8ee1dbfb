"""Section N: an edit changes what was asked, and the later features keep their meaning."""

import numpy as np
import pytest
from setout.model.errors import Reason
from setout.model.solids import (
    Bevel,
    Box,
    Cylinder,
    Extrude,
    Hollow,
    Inset,
    Opening,
    Prism,
    Walls,
    block_from_text,
    block_to_text,
    build,
    edits,
)

from plain.solids.designs import corners_of, verdicts
from plain.solids.making import block_of, exactly, refused, sound

DOOR = (1, 2.1)
FOUR_WALLS = (Inset("+Z", 0.25), Extrude("inset1", -3))
NORTH = Prism(((0, 0), (8, 0), (8, 5), (0, 5)), 3)


def moved(block, side, amount):
    shape, shift = block.shape.with_side_moved(side, amount)
    return edits.reshaped(block, shape, shift, follow=True), np.array(shift)


def changed(block, id, **values):
    return edits.edit_feature(block, id, follow=True, **values)


def clean(block):
    built = build(block)
    assert (dict(built.problems), dict(built.marks)) == ({}, {})
    return sound(built.solid)


def middle(block, name):
    return np.array(clean(block).face(name).center)


@pytest.mark.parametrize("seed", [*range(40), 1775, 2486])
def test_n1_an_edited_block_equals_the_block_built_at_the_new_size(seed):
    assert set(verdicts(seed)) == {"same"}


@pytest.mark.parametrize("follow", [True, False])
def test_n2_four_walls_made_taller_are_still_four_walls(follow):
    walls = block_of(Box((10, 8, 2.8)), Inset("+Z", 0.3), Extrude("inset1", -2.8))
    assert clean(edits.reshaped(walls, Box((10, 8, 3.5)), follow=follow)).volume == exactly(36.54)


def test_n2_a_tub_keeps_its_floor():
    tub, _ = moved(block_of(Box((10, 8, 3)), Inset("+Z", 0.25), Extrude("inset1", -2.75)), "+Z", -0.5)
    assert middle(tub, "inset1")[2] == exactly(-1.25 + 0.25)


def test_n1_a_door_stays_when_the_end_of_its_wall_is_pulled():
    wall, shift = moved(block_of(Box((6, 0.3, 3)), Opening("-Y", DOOR, (4, 0))), "-X", 2)
    assert (middle(wall, "opening1.top") + shift)[0] == exactly(1.5)
    assert wall.features[0].offset == (6, 0)


def test_without_follow_numbers_stay():
    wall = block_of(Box((6, 0.3, 3)), Opening("-Y", DOOR, (4, 0)), Opening("-Y", (1, 1), (1, 1), -0.2))
    assert edits.with_shape(wall, Box((8, 0.5, 3))).features == wall.features


def test_n1_opposite_doors_stay_opposite():
    room = block_of(Box((6, 4, 3)), Hollow(0.25), Opening("-Y", DOOR, (1, 0.25)), Opening("+Y", DOOR, (4, 0.25)))
    wider = edits.reshaped(room, Box((8, 4, 3)), follow=True)
    assert middle(wider, "opening2.top")[0] == middle(wider, "opening3.top")[0] == exactly(-1.5)


def test_n2_a_door_stays_on_a_thicker_floor():
    room = changed(block_of(Box((6, 4, 3.5)), Hollow(0.25), Opening("-Y", DOOR, (1, 0.25))), 1, amount=0.5)
    assert (room.features[1].offset, room.features[1].size) == ((1, 0.5), DOOR)


@pytest.mark.parametrize("follow", [True, False])
@pytest.mark.parametrize("depth", [0.25, 0.3])
def test_n2_a_door_pushed_through_stays_a_door(follow, depth):
    wall = block_of(Box((4, 0.25, 3)), Opening("-Y", DOOR, (1, 0), -depth))
    assert clean(edits.reshaped(wall, Box((4, 0.5, 3)), follow=follow)).volume == exactly((12 - 2.1) * 0.5)


def test_n2_a_push_through_one_wall_never_runs_into_the_next():
    room = block_of(Box((6, 4, 3)), Hollow(0.25), Opening("-Y", (1, 1), (1, 1), -3))
    assert clean(moved(room, "+Y", -2)[0]).volume == exactly(36 - 5.5 * 1.5 * 2.5 - 0.25)


def test_n2_a_door_that_comes_to_overlap_a_side_wall_is_not_pushed_on_to_that_walls_window():
    room = block_of(Box((6, 5, 3)), Hollow(0.4), Opening("+X", (1, 1), (3, 1)), Opening("-Y", DOOR, (4, 0.4), -0.4))
    narrower, _ = moved(room, "+X", -0.7)
    clean(narrower)
    assert narrower.features[2].amount == -0.4


def test_n4_a_pushed_door_that_comes_to_face_the_end_of_a_wall_keeps_its_depth_and_is_marked():
    room = block_of(Box((8, 5, 5)), Hollow(1.2), Opening("-Y", DOOR, (5.5, 1.2), -1.2))
    narrower, _ = moved(room, "+X", -1.4)
    assert (narrower.features[1].amount, narrower.features[1].changed) == (-1.2, "BLIND")


def test_n2_a_cornice_on_a_lintel_goes_with_it():
    cornice = Opening("-Y", (6, 0.1), (0, 2.5), 0.1)
    room = changed(block_of(Box((6, 5, 4)), Hollow(0.4), Opening("-Y", DOOR, (1, 0.4)), cornice), 1, amount=0.25)
    assert room.features[2].offset == (0, exactly(2.35))


def test_n2_a_cornice_and_a_partition_still_span_the_room():
    def room(x, y, z):
        cornice, partition = (
            Opening("-Y", (x, 0.2), (0, z - 0.2), 0.1),
            Opening("hollow1.-Y", (0.1, z - 0.5), (x - 3, 0), y - 0.5),
        )
        return block_of(Box((x, y, z)), Hollow(0.25), cornice, partition)

    block = room(6, 4, 3)
    for side in ("+X", "+Y", "+Z"):
        block, _ = moved(block, side, 1)
    assert block == room(7, 5, 4)


def test_n1_windows_with_one_sill_line_do_not_touch_and_so_do_not_follow_each_other():
    wall = block_of(Box((6, 0.3, 3)), Opening("-Y", (1, 1), (1, 1)), Opening("-Y", (1, 1), (3, 1), -0.1))
    assert changed(wall, 1, offset=(1, 1.5)).features[1] == wall.features[1]


@pytest.mark.parametrize("segments", [1, 3])
@pytest.mark.parametrize("sill", [0, 0.5])
def test_n1_a_door_stays_under_a_wider_bevel(segments, sill):
    block = block_of(Box((4, 1, 3)), Bevel(None, 0.05, segments), Opening("-Y", DOOR, (1, sill)))
    assert middle(changed(block, 1, amount=0.2), "opening2.top") == exactly(middle(block, "opening2.top"))


def test_n2_a_door_at_the_foot_of_a_bevelled_wall_goes_down_with_it():
    block = block_of(Box((4, 1, 3)), Bevel(None, 0.05, 3), Opening("-Y", DOOR, (1, 0)))
    assert moved(block, "-Z", 1)[0].features == block.features


@pytest.mark.parametrize(
    "points",
    [
        ((0, 0), (10, 0), (10, 5), (0, 5)),
        ((0, 0), (8, 0), (8, 4), (7, 5), (0, 5)),
        ((0, 0), (8, 0), (8, 5), (6, 5), (0, 5)),
        ((0, 0), (8, 0), (8, 6), (6, 5), (0, 5)),
        ((0, 5), (8, 5), (8.1, 0), (0, 0)),
    ],
)
def test_n3_a_window_stays_in_the_north_side_of_a_prism(points):
    block = block_of(NORTH, Hollow(0.25), Opening("side3", (1, 1), (5, 1)))
    edited = edits.reshaped(block, NORTH.with_points(points), follow=True)
    assert middle(edited, "opening2.top") == exactly((2.5, 4.875, 2))


@pytest.mark.parametrize(("side", "segments"), [("+X", 24), ("side30", 24), ("side30", 16), ("side30", 48)])
def test_n3_a_door_stays_in_a_tower_with_more_sides(side, segments):
    tower = block_of(Cylinder((6, 6, 4), 12), Hollow(0.25), Opening(side, (0.9, 2.1), (0.35, 0.25)))
    edited = edits.reshaped(tower, Cylinder((6, 6, 4), segments), follow=True)
    assert middle(edited, "opening2.top") == pytest.approx(middle(tower, "opening2.top"), abs=0.1)
    assert clean(edited).genus == 0 and len(set(clean(edited).shells)) == 1


def test_n3_an_extrude_takes_every_piece_of_its_face_and_lets_go_again():
    wall = block_of(Box((4, 0.3, 3)), Opening("-Y", (1, 1), (1, 1)), Extrude("-Z", 0.5))
    door = changed(wall, 1, size=(1, 2), offset=(1, 0))
    assert clean(door).volume == exactly((4 * 3.5 - 2.5) * 0.3)
    assert block_from_text(block_to_text(door)) == door
    assert changed(door, 1, size=(1, 1), offset=(1, 1)) == wall


@pytest.mark.parametrize("piece", ["-Z", "-Z~1"])
def test_n3_an_extrude_of_one_piece_does_not_spread_when_the_pieces_join(piece):
    wall = block_of(Box((4, 0.3, 3)), Opening("-Y", (1, 2), (1, 0)), Extrude(piece, 0.5))
    leg = clean(wall).volume - 10 * 0.3
    assert clean(changed(wall, 1, size=(1, 1), offset=(1, 1))).volume == exactly(11 * 0.3 + leg)


def test_n3_a_feature_whose_face_was_muted_away_is_skipped_and_comes_back():
    boss = block_of(Box((2, 2, 2)), Inset("+Z", 0.5), Extrude("inset1", 1))
    muted = changed(boss, 1, muted=True)
    assert (list(build(muted).problems), changed(muted, 1, muted=False)) == ([2], boss)
    assert edits.warnings(boss, muted) == ["The extrude of 1 is skipped. Its face is gone"]


def test_n3_openings_keep_their_place_on_walls_whose_path_is_edited():
    walls = block_of(Walls(((0, 0), (6, 0), (6, 4)), 3, 0.2), Opening("left1", DOOR, (1, 0)))
    was = middle(walls, "opening1.top")
    for shape in (
        walls.shape.with_point_moved(0, (-2, 0)),
        walls.shape.edited(thickness=0.5),
        walls.shape.with_points(walls.shape.points[::-1]),
    ):
        assert middle(edits.reshaped(walls, shape, follow=True), "opening1.top") == exactly(was)


def test_n4_a_window_that_becomes_a_slit_is_marked_until_it_is_a_window_again():
    walls = block_of(Box((10, 8, 3)), *FOUR_WALLS, Opening("-Y", (0.25, 1), (0.2, 1)))
    thick = changed(walls, 1, amount=0.5)
    assert edits.warnings(walls, thick) == [
        "The opening of 0.25 by 1 has changed. It now runs along a wall rather than through it"
    ]
    assert list(build(block_from_text(block_to_text(thick))).marks) == [3]
    assert changed(thick, 1, amount=0.25) == walls
    assert not build(changed(thick, 3, size=(0.25, 1.1))).marks


def test_n2_a_window_against_the_side_wall_slides_with_it_and_makes_no_slit():
    walls = changed(block_of(Box((10, 8, 3)), *FOUR_WALLS, Opening("-Y", (0.25, 1), (0.25, 1))), 1, amount=0.5)
    assert clean(walls).volume == exactly((80 - 63) * 3 - 0.125)


def test_n4_a_niche_that_becomes_a_hole_is_marked_and_is_a_niche_again_in_a_thick_wall():
    wall = block_of(Box((4, 0.5, 3)), Opening("-Y", (1, 1), (1, 1), -0.2))
    thin, _ = moved(wall, "+Y", -0.35)
    assert dict(build(thin).marks) == {1: "It was blind, and now goes right through"}
    assert moved(thin, "+Y", 0.35)[0] == wall


def test_n4_a_door_that_no_longer_fits_is_skipped_and_comes_back_in_its_place():
    wall = block_of(Box((6, 0.3, 3)), Opening("-Y", DOOR, (0.5, 0)))
    short, _ = moved(wall, "-X", -2)
    assert "does not fit" in edits.warnings(wall, short)[0]
    assert moved(short, "-X", 2)[0] == wall


def test_an_edit_that_would_crush_a_feature_is_refused_by_name():
    room = block_of(
        Box((6, 4, 3)),
        Hollow(0.25),
        Opening("-Y", (5.5, 1), (0.25, 1)),
        Opening("-X", (1, 2.5), (1, 0.25), outline="ARCH"),
    )
    with refused(Reason.BAD_VALUE, "The opening of 1 by 2.5 cannot follow"):
        moved(room, "+Z", -2.2)


def test_many_windows_are_carried_and_cut_together_as_they_would_be_one_by_one():
    windows = [Opening("-Y", (1, 1), (1 + 2 * i, 1)) for i in range(6)]
    longer, _ = moved(block_of(Box((14, 0.3, 3)), *windows), "-X", 2)
    one_by_one = block_of(Box((16, 0.3, 3)), *(each.having(offset=(each.offset[0] + 2, 1)) for each in windows[::-1]))
    assert corners_of(clean(longer)) == corners_of(clean(one_by_one))
    assert {f"opening{id}.left" for id in range(1, 7)} < set(clean(longer).face_names)
