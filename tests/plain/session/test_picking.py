import numpy as np
import pytest
from setout.model.solids import Block, Box
from setout.session.gestures.moving import AxisMove
from setout.session.gestures.operating import AmountDrag
from setout.session.gestures.resizing import Resize
from setout.session.gestures.selecting import Marquee
from setout.session.inputs import Pointer
from setout.session.options import Tool
from setout.session.picking import Press

from plain.session.desk import CUBE, ELL, MAP, UNIT_CUBE, Desk, down_z, in_both_projections, near, top


def body(desk, place):
    return Press(desk.world, desk.view, Pointer(desk.pixel(place))).body


@pytest.mark.parametrize(
    ("tool", "key", "owner"),
    [(Tool.MOVE, ("arrow", 0), AxisMove), (Tool.SELECT, "amount", AmountDrag), (Tool.SELECT, ("resize", 0, 1), Resize)],
)
def test_p1_handles_come_before_bones_and_bodies(tool, key, owner):
    desk = Desk(top(), tool)
    desk.chosen(CUBE)
    if key == "amount":
        desk.open("EXTRUDE", "+X")
    place = desk.grip(key)
    desk.put(CUBE, place + np.array((0, 0, 5)), bone_heads=((0, 0, 0),))
    desk.press(place)
    assert type(desk.editor.gesture) is owner


def test_p1_the_face_of_an_operation_comes_before_bone_heads():
    desk = Desk()
    desk.put(None, (5, 5, 0), bone_heads=((-4.4, -5.6, 1),))
    cube = desk.chosen(CUBE)
    operation = desk.open("EXTRUDE", "+Z")
    desk.drag((0.6, -0.6, 1), (0.6, -0.6, 2))
    assert (desk.world.selection, operation.amount) == ({cube}, 1)
    desk.state.close_operation()
    desk.click((0.6, -0.6, 1))
    assert desk.world.selection != {cube}


def test_p1_bone_heads_come_before_bodies_and_bodies_before_the_marquee():
    desk = Desk(top())
    cover, rig = desk.put(CUBE, (0, 0, 5)), desk.put(None, (7, 7, 0), bone_heads=((-7, -7, 0),))
    desk.click((503, 500))
    assert desk.world.selection == {rig}
    desk.world.alter(rig, hidden=True)
    desk.click((503, 500))
    assert desk.world.selection == {cover}
    desk.press((100, 100))
    assert type(desk.editor.gesture) is Marquee


def test_p1_nothing_else_starts_while_a_gesture_is_live():
    desk = Desk(top(), Tool.MOVE)
    cube, other = desk.chosen(CUBE), desk.put(CUBE, (5, 5, 0))
    desk.pull(("arrow", 0), (1, 0, 0))
    gesture = desk.editor.gesture
    assert not desk.hover(desk.position(other))
    desk.press(desk.position(other))
    assert (desk.editor.gesture, desk.world.selection) == (gesture, {cube})


@in_both_projections
def test_p2_the_nearest_triangle_wins_not_the_nearest_box(lens):
    desk = Desk(lens((3, 3, 12), (3, 3, 0)))
    ell, in_the_notch = desk.put(ELL), desk.put(UNIT_CUBE, (3, 3, -3))
    desk.put(Box((20, 20, 1)), (0, 0, -9))
    assert (body(desk, (3, 3, 0)).id, body(desk, (1, 1, 2)).id) == (in_the_notch, ell)


@in_both_projections
def test_p2_a_later_box_can_hold_the_nearer_triangle(lens):
    desk = Desk(lens((3, 14, 2), (3, 3, 1)))
    desk.put(ELL)
    before_its_wall = desk.put(UNIT_CUBE, (3, 3, 1))
    assert body(desk, (3, 3, 1)).id == before_its_wall


def test_p2_triangles_are_tested_only_where_the_box_is_hit():
    desk = Desk(top())
    for at in ((0, 0, -5), (5, 0, 0), (0, 0, 0)):
        desk.put(CUBE, at)
    pick_index = desk.world.pick_index()
    pick_index.pick(desk.view, (500, 500), lambda id: True)
    assert pick_index.surfaces.casts == [2]


def test_p2_an_orthographic_view_hits_what_lies_behind_its_eye():
    desk = Desk(top())
    desk.put(UNIT_CUBE, (0, 0, 50))
    assert (desk.view.eye + body(desk, (500, 500)).point)[2] == near(50.5)
    desk.click((500, 500))
    assert desk.state.face == "+Z"


def test_p2_nothing_is_hit_behind_a_perspective_eye_or_past_the_far_clip():
    desk = Desk(down_z())
    desk.put(CUBE, (0, 0, 10)), desk.put(None, (0, 0, 5)), desk.put(CUBE, (0, 0, -2000))
    assert body(desk, (500, 500)) is None


@pytest.mark.parametrize("scale", [(1, 1, 1), (-1, 1, 1), (3, 0.2, -2), (1, 1, 0)])
def test_p2_scaled_mirrored_and_flattened_objects_at_map_coordinates(scale):
    desk = Desk(origin=MAP)
    cube = desk.put(CUBE, MAP, scale=scale)
    hit = body(desk, np.add(MAP, (0.3, 0.1, abs(scale[2]))))
    assert (hit.id, hit.normal) == (cube, near((0, 0, 1)))


@pytest.mark.parametrize("flags", [{"hidden": True}, {"selectable": False}, {"locked": True}, {"left_out_of": (1,)}])
@pytest.mark.parametrize("shape", [CUBE, None])
def test_p3_what_is_out_of_reach_is_clicked_through(shape, flags):
    desk = Desk(top())
    desk.put(shape, (0, 0, 5), **flags)
    behind = desk.put(CUBE)
    desk.click((500, 500))
    assert desk.world.selection == {behind}


def test_p3_an_instance_selects_its_instancer():
    desk = Desk(top())
    instancer = desk.put(None, instances=((3, 0, 0), (6, 0, 0)))
    desk.click((6, 0, 0))
    assert desk.world.selection == {instancer}


@in_both_projections
def test_p3_an_empty_is_clicked_at_its_origin_unless_it_is_covered(lens):
    desk = Desk(lens())
    floor, on_it = desk.put(Box((9, 9, 1)), (0, 0, -0.5)), desk.put(None, (1, 0, 0))
    desk.put(None, (-1, 0, -2))
    at = np.array(desk.pixel((1, 0, 0)))
    assert [body(desk, place).id for place in (at - (0, 6), at - (0, 14), (-1, 0, -2))] == [on_it, floor, floor]


@pytest.mark.parametrize("tool", [Tool.SELECT, Tool.MOVE, Tool.ROTATE])
def test_p4_plain_replaces_shift_adds_and_ctrl_toggles(tool):
    desk = Desk(top(), tool)
    a, b = desk.put(CUBE, (-5, 0, 0)), desk.put(CUBE, (5, 0, 0))
    on_a, on_b, nothing = (-5.6, -0.6, 1), (4.4, -0.6, 1), (0, 8, 0)
    for place, held, selected, active in [
        (on_a, {}, {a}, a),
        (on_b, {}, {b}, b),
        (on_a, {"shift": True}, {a, b}, a),
        (on_b, {"shift": True}, {a, b}, b),
        (nothing, {"shift": True}, {a, b}, b),
        (nothing, {"ctrl": True}, {a, b}, b),
        (on_b, {"ctrl": True, "shift": True}, {a}, a),
        (on_b, {"ctrl": True}, {a, b}, b),
        (on_a, {}, {a}, a),
        (nothing, {}, set(), None),
    ]:
        desk.click(place, **held)
        assert (desk.world.selection, desk.world.active) == (selected, active)
    assert (desk.world.revision, len(desk.steps)) == (0, 8)


@pytest.mark.parametrize(("ui_scale", "pixels", "is_click"), [(1, 4, True), (1, 5, False), (2, 7, True), (2, 9, False)])
def test_p4_four_ui_pixels_are_still_a_click(ui_scale, pixels, is_click):
    desk = Desk(top(ui_scale=ui_scale))
    cube = desk.put(CUBE)
    desk.press((552, 500))
    desk.move((552 - pixels, 500))
    assert bool(desk.shown()) is not is_click
    desk.release()
    assert desk.world.selection == (set() if is_click else {cube})


@in_both_projections
def test_p5_a_click_selects_the_face_and_a_double_click_the_block(lens):
    desk = Desk(lens())
    cube = desk.put(CUBE, turn=("Z", 90))
    desk.click((0.5, -1, 0.5))
    assert (desk.world.active, desk.state.face) == (cube, "-X")
    desk.click((0.5, 0.5, 1))
    assert desk.state.face == "+Z"
    desk.click(desk.at, double=True)
    assert (desk.world.active, desk.state.face, desk.steps) == (cube, None, ["Select"])


def test_p5_a_click_on_a_resize_handle_selects_the_face_behind_it():
    desk = Desk()
    desk.chosen(CUBE)
    desk.click(desk.grip(("resize", 2, 1)))
    assert (desk.state.face, desk.world.revision) == ("+Z", 0)


def test_p5_another_mesh_has_no_faces():
    desk = Desk()
    mesh = desk.put(mesh=Block(CUBE))
    desk.click((0, 0, 1))
    assert (desk.world.active, desk.state.face) == (mesh, None)


def test_e2_the_face_is_dropped_with_its_primary_and_only_then():
    desk = Desk()
    first, second = desk.chosen(CUBE), desk.put(CUBE, (4, 0, 0))
    desk.state.choose_face("+Z")
    desk.select(second, first)
    assert desk.state.face == "+Z"
    desk.select(first, second)
    assert desk.state.face is None


def test_e2_a_face_that_the_block_no_longer_has_is_dropped():
    desk = Desk()
    cube = desk.chosen(CUBE)
    desk.state.choose_face("+X")
    desk.world.alter(cube, block=Block(ELL))
    desk.state.follow_scene()
    assert desk.state.face is None
