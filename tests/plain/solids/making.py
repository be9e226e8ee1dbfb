"""Short ways to make the blocks that several test files need."""

from contextlib import contextmanager

import pytest
from setout.model.errors import SetoutError
from setout.model.solids import Block, Box, Prism, add_feature, build

from plain.solids.mesh_checker import defects, polygons_of, volume

CUBE = Box((2, 2, 2))
WALL = Box((4, 0.3, 3))
ROOM = Box((6, 4, 3))
ELL = Prism([(0, 0), (4, 0), (4, 2), (2, 2), (2, 4), (0, 4)], 2)
SLANTED = Prism([(-1.3, -1.1), (2.2, -0.6), (0.7, 0.4), (1.1, 2.1), (-1.7, 1.3)], 1.7)


def block_of(shape, *features):
    block = Block(shape)
    for feature in features:
        block = add_feature(block, feature)
    return block


def sound(solid):
    """The solid, once the independent checker has passed its mesh and agreed on its volume."""
    polygons = polygons_of(solid.mesh)
    assert defects(solid.mesh.positions, polygons) == set()
    assert volume(solid.vertices, polygons) == pytest.approx(solid.volume, rel=1e-6)
    return solid


def solid_of(shape, *features):
    return sound(build(block_of(shape, *features)).solid)


def exactly(value):
    return pytest.approx(value, abs=1e-9)


@contextmanager
def refused(reason, match=None):
    with pytest.raises(SetoutError, match=match) as caught:
        yield
    assert caught.value.reason is reason
