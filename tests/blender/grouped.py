"""A small group to try things on, and what Blender itself shows of a scene."""

import bpy
import numpy as np
from setout import api

from blender.scenes import update


def booth(at=(0, 0, 0), name="Booth"):
    """A wall and a counter, with no symmetry."""
    wall = api.add_block((4, 0.2, 3), np.add(at, (0, 0, 1.5)), "Wall")
    counter = api.add_block((1, 0.5, 1), np.add(at, (1, -1, 0.5)), "Counter")
    return api.make_group([wall, counter], name)


def booths(at=(0, 0, 0)):
    """As made, turned, and mirrored."""
    first = booth(at)
    (turned,) = api.repeat([first], 1, (10, 0, 0))
    api.rotate(turned, "Z", 30)
    return first, turned, api.reflect([first], np.add(at, (-5, 0, 0)), (1, 0, 0))[0]


def member(members, name):
    return next(obj for obj in members if obj.name.startswith(name))


def drawn():
    """The points of each mesh that Blender draws, instances included, from its zero."""
    update()
    found = []
    for each in bpy.context.evaluated_depsgraph_get().object_instances:
        if each.object.type == "MESH":
            matrix, points = np.array(each.matrix_world), np.array([v.co for v in each.object.data.vertices])
            found.append(points @ matrix[:3, :3].T + matrix[:3, 3])
    return found


def assert_same(solids, others, tolerance=1e-4):
    """In any order, of the solids and of their points."""
    assert len(solids) == len(others)
    left = list(others)
    for points in solids:
        gaps = (np.abs(points[:, None] - each).max(axis=2) for each in left)
        alike = (
            index for index, gap in enumerate(gaps) if max(gap.min(axis=0).max(), gap.min(axis=1).max()) < tolerance
        )
        index = next(alike, None)
        assert index is not None, f"Nothing is at {points.min(axis=0)} to {points.max(axis=0)}"
        del left[index]


def data_names():
    return {kind: sorted(getattr(bpy.data, kind).keys()) for kind in ("objects", "collections")}
