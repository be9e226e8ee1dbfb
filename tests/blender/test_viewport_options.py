"""What the viewport's newer operators and snapping do with real Blender data."""

import bpy
import numpy as np
import pytest
from pytest import approx
from setout import api
from setout.host import live

from blender.scenes import SITE, select
from plain.session.desk import top

ops = bpy.ops.setout


@pytest.mark.parametrize("scale", [1, 0.001])
@pytest.mark.parametrize(("name", "volume"), [("Walls", 5.25), ("Convex", 8 / 3), ("Room", 72 - 5.6 * 3.6 * 2.6)])
def test_the_add_menu_makes_the_newer_shapes_in_any_unit(name, volume, scale):
    bpy.context.scene.unit_settings.scale_length = scale
    getattr(ops, f"add_{name.lower()}")()
    assert (bpy.context.object.name, api.volume(bpy.context.object) * scale**3) == (name, approx(volume))


def test_snap_to_grid_puts_each_lowest_corner_on_it_and_leaves_locked_objects():
    api.set_origin(SITE)
    loose, locked, child = (api.add_block(size=(1.05, 1, 1), at=np.add(SITE, (0.013, 2.04, 0.5))) for _ in range(3))
    child.parent = loose
    api.lock(locked)
    select(locked, child, loose)
    before = api.position(locked), child.location[:]
    assert ops.snap_to_grid() == {"FINISHED"}
    assert np.subtract(api.position(loose), SITE) == approx((0.025, 2.05, 0.5), abs=1e-9)
    assert (api.position(locked), child.location[:]) == before and ops.snap_to_grid() == {"CANCELLED"}


@pytest.mark.parametrize("kind", ["MESH", "POLY", "BEZIER"])
def test_a_traced_plan_offers_its_points_and_straight_edges(kind):
    points = [(0, 0, 0), (4, 0, 0), (4, 3, 0)]
    if kind == "MESH":
        data = bpy.data.meshes.new("Plan")
        data.from_pydata(points, [(0, 1), (1, 2)], [])
    else:
        data = bpy.data.curves.new("Plan", "CURVE")
        spline = data.splines.new(kind)
        own = spline.points if kind == "POLY" else spline.bezier_points
        own.add(2)
        for point, xyz in zip(own, points, strict=True):
            point.co[:3] = xyz
            if kind == "BEZIER":
                point.handle_left_type = point.handle_right_type = "VECTOR"
    plan = bpy.data.objects.new("Plan", data)
    bpy.context.scene.collection.objects.link(plan)
    bpy.context.view_layer.update()
    vertices, edges = live.world.wire(plan.session_uid)
    assert (vertices.tolist(), edges.tolist()) == (np.array(points).tolist(), [[0, 1], [1, 2]])
    assert plan.session_uid in live.world.pick_index().nearest_around(top(), (700, 650), 12)


def test_n1_muting_and_removing_a_feature_leave_a_later_window_in_place():
    wall = api.add_block(size=(4, 0.3, 3))
    api.extrude(wall, "-X", 1)
    api.cut_opening(wall, "-Y", (1, 1), (2, 1))
    select(wall)
    for change, left in ((lambda: ops.mute_feature(id=1), 1), (lambda: ops.mute_feature(id=1, muted=False), 2)):
        change()
        assert api.features(wall)[-1].offset == (left, 1)
    ops.remove_feature(id=1)
    assert api.features(wall)[-1].offset == (1, 1)
