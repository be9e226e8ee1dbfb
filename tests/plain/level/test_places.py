"""Faces are named as a plan would name them, by the world's compass."""

import numpy as np
import pytest
from setout.model import rotations
from setout.model.level.places import labels_on, place_of
from setout.model.solids import Block, Box, Hollow, Opening, Wedge, build
from setout.model.solids.shapes import Walls

from plain.solids.making import ELL, ROOM, WALL, block_of

UNTURNED = np.identity(3)
HOLLOW = Hollow(amount=0.25)


def turned(axis, degrees):
    return rotations.to_matrix(rotations.about(axis, degrees))


def places(block, linear=UNTURNED):
    return {face.name: place_of(face, linear) for face in build(block).solid.faces}


def test_a_rooms_walls_have_the_same_names_from_inside_and_outside():
    outside = {"+X": "east wall", "-X": "west wall", "+Y": "north wall", "-Y": "south wall"}
    outside |= {"+Z": "ceiling", "-Z": "floor"}
    assert places(block_of(ROOM, HOLLOW)) == outside | {f"hollow1.{name}": place for name, place in outside.items()}


def test_doors_opposite_each_other_do_not_turn_a_room_inside_out():
    doors = [Opening(face=face, size=(5, 2.25), offset=(0.5, 0.25)) for face in ("-Y", "+Y")]
    found = places(block_of(ROOM, HOLLOW, *doors))
    assert (found["-Y"], found["hollow1.-Y"], found["hollow1.+Y"]) == ("south wall", "south wall", "north wall")


def test_the_inner_corner_of_a_building_is_outside():
    assert places(block_of(ELL, HOLLOW))["side3"] == "north wall"
    found = places(Block(Walls(((0, 0), (4, 0), (4, 3)), 3, 0.25)))
    assert (found["left1"], found["right1"], found["left2"]) == ("south wall", "south wall", "east wall")


def test_what_is_no_room_has_sides_a_top_and_slopes():
    found = places(Block(WALL))
    assert [found[name] for name in ("-Y", "+Y", "+X", "+Z")] == ["south wall", "north wall", "east side", "top"]
    assert "south slope" in places(Block(Wedge((2, 4, 2)))).values()


@pytest.mark.parametrize(("degrees", "place"), [(17.5, "south"), (45, "south-east"), (90, "east"), (180, "north")])
def test_the_compass_is_the_worlds(degrees, place):
    assert places(block_of(ROOM, HOLLOW), turned((0, 0, 1), degrees))["-Y"] == f"{place} wall"


def test_a_mirrored_block_is_named_as_it_is_seen():
    assert places(Block(WALL), np.diag((1.0, -1.0, 1.0)))["-Y"] == "north wall"


def test_only_an_upright_face_has_a_height_and_a_bottom():
    solid = build(Block(Box((4, 4, 0.3)))).solid
    assert labels_on(solid.face("-Y"), turned((0, 0, 1), 30)) == {}
    level = {"Height": "Length", "From Left": "From West", "From Bottom": "From South"}
    assert labels_on(solid.face("+Z"), UNTURNED) == level
    assert labels_on(solid.face("+Z"), turned((0, 0, 1), 90))["From Left"] == "From South"
    # A block that was drawn on a wall stands on its side.
    assert labels_on(solid.face("+Z"), turned((1, 0, 0), 90)) == {}
    assert labels_on(solid.face("+Z"), turned((0, 1, 0), 90))["From Left"] == "From Top"
