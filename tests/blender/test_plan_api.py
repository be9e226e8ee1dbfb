"""Outlines as plans and GIS data have them, and what scripts rely on."""

import itertools
import pickle

import numpy as np
import pytest
from pytest import approx
from setout import api
from setout.api import Reason
from setout.model.commands import Reshape, SetBlock
from setout.model.frames import Frame
from setout.model.solids import Block, Box, Hollow, limits
from setout.scene.edit import commands

from blender.scenes import refused, update

ELL = [(0, 0), (9, 0), (9, 4), (5, 4), (5, 7), (0, 7)]


@pytest.mark.parametrize(
    "points", [[*ELL, ELL[0]], [*ELL[:3], *ELL[2:]], [(x, y, 12.5) for x, y in ELL], np.array([*ELL, ELL[0]])[::-1]]
)
def test_an_outline_is_taken_as_it_comes(points):
    prism = api.add_prism(points, 3)
    assert (api.volume(prism), len(api.points(prism))) == (approx(153), 6)
    api.edit_shape(prism, points=points)
    assert api.volume(prism) == approx(153)


@pytest.mark.parametrize("north", [477_000, 6_600_000])
@pytest.mark.parametrize(
    "add", [api.add_prism, lambda points, height: api.add_convex([(x, y, z) for x, y in points for z in (0, height)])]
)
def test_points_in_map_coordinates_are_drawn_within_a_millimetre(add, north):
    api.set_origin((433_000, north, 0))
    block = add([(433_340.123 + x, north + 110.456 + y) for x, y in ELL], 3)
    update()
    drawn = np.array([block.matrix_world @ vertex.co for vertex in block.data.vertices])
    assert drawn.min(axis=0) == approx((340.123, 110.456, 0), abs=1e-4) and api.check() == []


def test_a_path_that_ends_where_it_starts_is_closed():
    walls = api.add_walls([(0, 0), (4, 0), (4, 3), (0, 3), (0, 0)], 3, 0.2)
    assert (api.shape(walls).closed, api.volume(walls)) == (True, approx(14 * 0.6))


def test_a_refusal_names_the_item_the_point_or_the_object():
    with refused(Reason.BAD_VALUE, "Block 1: Size"):
        api.add_blocks([(1, 1, 1), (1, 0, 1)], [(0, 0, 0)] * 2)
    with refused(Reason.BAD_VALUE, "Hole 0, point 2"):
        api.add_prism(ELL, 3, holes=[[(1, 1), (2, 1), (2, "2")]])
    with refused(Reason.BAD_OUTLINE, "point 1 and point 3"):
        api.add_prism([(0, 0), (2, 0), (0, 2), (2, 2)], 3)
    block = api.add_block(name="Crate")
    with refused(Reason.TOO_LARGE, "'Crate'"):
        api.inset(block, "+Z", 5)


@pytest.mark.parametrize("endless", [itertools.repeat((1, 1, 1)), range(10**12)])
def test_an_endless_list_is_refused(endless):
    with refused(Reason.OVER_LIMIT, "The sizes"):
        api.add_blocks(endless, [(0, 0, 0)])


def test_a_refusal_survives_pickling():
    error = pickle.loads(pickle.dumps(api.SetoutError(Reason.LOCKED, "No")))
    assert (type(error), error.reason, str(error)) == (api.SetoutError, Reason.LOCKED, "No")


def test_a_feature_can_be_moved_to_a_face_given_as_a_face():
    block = api.add_block()
    api.extrude(block, "+X", 1)
    api.edit_feature(block, 1, face=next(face for face in api.faces(block) if face.name == "+Z"))
    assert api.features(block)[0].face == "+Z"


def test_a_block_whose_record_could_not_be_read_back_is_refused(monkeypatch):
    block = api.add_block()
    monkeypatch.setattr(limits, "MAX_RECORD_LENGTH", 1000)
    with refused(Reason.OVER_LIMIT, "record"):
        commands.apply(
            [(block, SetBlock(Block(Box((1, 1, 1)), [Hollow(0.1, id=i + 1, muted=True) for i in range(50)])))]
        )


def test_l7_a_resize_is_taken_back_although_the_block_was_locked_meanwhile():
    block, journal = api.add_block(at=(1, 2, 3)), commands.Journal()
    commands.apply([(block, Reshape(Block(Box((3, 2, 2))), Frame((1.5, 2, 3))))], journal=journal)
    api.lock(block)
    journal.revert()
    assert (api.size(block), api.position(block), api.is_locked(block)) == ((2, 2, 2), (1, 2, 3), True)
    api.unlock(block)
    assert not any(block.lock_location)
