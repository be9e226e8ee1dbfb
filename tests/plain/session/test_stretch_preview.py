"""What a stretch shows before it is made is what it then does."""

import numpy as np
import pytest
from setout.model.geometry.planes import Plane
from setout.model.solids import Box, Hollow
from setout.session.level import outlines

from plain.session.desk import Desk


@pytest.mark.parametrize(("x", "goes"), [(0.2, True), (-0.2, False)])
def test_v2_a_table_across_the_plane_is_shown_whole_or_not_at_all(x, goes):
    desk = Desk()
    ids = desk.put(Box((6, 4, 3)), (0, 0, 1.5), Hollow(0.2)), desk.put(Box((1.2, 0.8, 0.75)), (x, 0, 0.575))
    edges, moving = outlines.stretched(desk.world.members(ids), Plane.checked((0, 0, 0), (1, 0, 0)), 1.0)
    of_table = (np.abs(edges[..., :2]) < 1).all(axis=(1, 2))
    assert moving[of_table].tolist() == [[True, True]] * 12 * goes
    assert not moving[~of_table].all()
