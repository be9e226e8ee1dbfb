import numpy as np
import pytest
from setout.model.commands import SetFrame
from setout.model.errors import SetoutError
from setout.model.frames import Frame
from setout.model.solids import Bevel, Block, Box, Extrude, Hollow, Inset, build
from setout.model.vectors import unit
from setout.session.marks import Cone, Line, Tone
from setout.session.options import Tool

from plain.session.desk import CUBE, ELL, Desk, in_both_projections, near, orthographic, top


def previewing(kind="EXTRUDE", face="+X", amount=None, view=None, tool=Tool.SELECT, **more):
    desk = Desk(view, tool)
    cube = desk.chosen(CUBE, **more)
    operation = desk.open(kind, face)
    if amount is not None:
        operation.change(amount=amount)
    return desk, cube, operation


def volume(desk, id):
    return desk.world.shown_solid(id).volume


@pytest.mark.parametrize("kind", ["EXTRUDE", "INSET"])
def test_f3_with_no_face_extrude_and_inset_take_x_and_say_so(kind):
    desk, _, operation = previewing(kind, None)
    assert (operation.feature.face, desk.state.notices) == (
        "+X",
        [f"No face was selected, so {kind.title()} takes the east wall"],
    )


def test_f3_a_shape_without_that_face_takes_the_one_that_looks_that_way():
    desk = Desk()
    desk.chosen(ELL)
    assert desk.open("EXTRUDE", None).draft.face.normal == (1, 0, 0)


def test_f3_with_no_face_bevel_takes_every_edge():
    desk, cube, _ = previewing("BEVEL", None, 0.25)
    assert (len(desk.world.shown_solid(cube).faces), desk.state.notices) == (26, [])


@pytest.mark.parametrize("more", [{"mesh": Block(CUBE)}, {"shape": CUBE, "locked": True}])
def test_f2_l3_what_is_no_block_or_is_locked_gets_no_operation(more):
    desk = Desk()
    desk.chosen(**more)
    with pytest.raises(SetoutError):
        desk.state.open_operation("EXTRUDE")
    assert (desk.state.operation, desk.state.notices) == (None, [])


@pytest.mark.parametrize("tool", [Tool.SELECT, Tool.MOVE, Tool.ROTATE])
@pytest.mark.parametrize(("kind", "sign"), [("EXTRUDE", 1), ("BEVEL", 1), ("INSET", -1)])
def test_f3_only_the_outline_and_one_arrow_remain(tool, kind, sign):
    desk, _, _ = previewing(kind, tool=tool)
    (cone,) = desk.shown(Cone)
    assert unit(cone.tip - cone.base) == near((sign, 0, 0))
    assert (list(desk.handles()), len(desk.shown(Line)), desk.shown(tone=Tone.BOX)) == (["amount"], 1, [])


@in_both_projections
def test_f4_the_snapped_distance_is_added_to_the_amount_at_the_press(lens):
    desk, cube, operation = previewing(amount=0.123, view=lens())
    desk.pull("amount", (0.61, 0, 0))
    assert (operation.amount, desk.header(), volume(desk, cube)) == (0.723, "Extrude: 0.723 m", near(4 * 2.723))


@in_both_projections
def test_f4_the_face_itself_can_be_dragged(lens):
    desk, _, operation = previewing(view=lens())
    for start, end, amount in ((1, 1.52, 0.5), (1.5, 1.24, 0.25)):
        desk.drag((start, -0.7, -0.7), (end, -0.7, -0.7))
        assert operation.amount == amount


def test_f4_a_typed_amount_is_not_snapped():
    desk, _, operation = previewing()
    desk.press(desk.grip("amount"))
    desk.type("0.333\n")
    assert (operation.amount, desk.editor.gesture, desk.state.operation) == (0.333, None, operation)


@pytest.mark.parametrize("scale", [(2, 1, 1), (-2, 0.5, 1)])
def test_f4_the_face_of_a_scaled_or_mirrored_block_follows_the_pointer(scale):
    desk, cube, _ = previewing(face="+X" if scale[0] > 0 else "-X", scale=scale)
    desk.pull("amount", (1, 0, 0))
    assert desk.extent(cube)[::3] == near((-2, 3))


def test_m3_an_operation_arrow_that_points_at_the_eye_cannot_be_dragged():
    desk, _, operation = previewing(face="+Z", view=top())
    desk.drag((500, 500), (500, 700))
    assert (desk.handles(), operation.amount, desk.state.operation) == ({}, 0, operation)


def test_f5_previews_start_from_the_baseline_and_are_never_stored():
    desk, cube, operation = previewing("BEVEL", "+Z", 0.9)
    operation.change(amount=0.25)
    assert (volume(desk, cube), desk.block(cube), desk.world.revision) == (near(8 - 11 / 48), Block(CUBE), 0)


def test_f5_an_impossible_amount_keeps_the_last_preview_and_mouse_up_leaves_it_open():
    desk, cube, operation = previewing()
    start = desk.pull("amount", (-1.5, 0, 0))
    desk.move(start - np.array((3, 0, 0)))
    assert operation.problem and operation.problem in desk.header()
    assert (desk.release(), desk.state.operation, volume(desk, cube)) == (None, operation, near(2))
    assert desk.state.notices == [operation.problem]


@pytest.mark.parametrize(("amount", "features"), [(1.0, (Extrude("+X", 1.0, id=1),)), (0.0, ())])
def test_f6_apply_writes_one_feature_or_nothing(amount, features):
    desk, cube, operation = previewing(amount=0.5)
    operation.change(amount=amount)
    desk.state.apply_operation()
    assert (desk.block(cube).features, desk.world.revision) == (features, len(features))
    assert (desk.state.operation, desk.world.stages) == (None, {})


def start_playback(desk):
    desk.world.playing = True
    desk.state.follow_scene()


WAYS_OUT = {
    "cancel": lambda desk: desk.state.close_operation(),
    "escape": lambda desk: desk.editor.escape(),
    "click on nothing": lambda desk: desk.click((5, 995)),
    "outliner": lambda desk: desk.select(),
    "playback": start_playback,
    "move": lambda desk: desk.editor.set_tool(Tool.MOVE),
    "rotate": lambda desk: desk.editor.set_tool(Tool.ROTATE),
    "another operation": lambda desk: desk.state.open_operation("INSET"),
}


@pytest.mark.parametrize("way_out", WAYS_OUT)
def test_f7_every_way_out_restores_the_baseline_and_the_frame(way_out):
    desk, cube, operation = previewing(amount=1.0)
    before = desk.model()
    desk.world.apply([(cube, SetFrame(Frame((0, 0, 1))))])
    WAYS_OUT[way_out](desk)
    assert desk.state.operation is not operation and not operation.is_open
    assert (desk.model(), volume(desk, cube), set(desk.steps) - {"Select"}) == (before, near(8), set())


def test_f7_escape_does_one_thing_per_press():
    desk, _, operation = previewing(amount=0.5)
    desk.pull("amount", (1, 0, 0))
    assert desk.editor.escape() and (desk.state.operation, operation.amount) == (operation, 0.5)
    assert desk.editor.escape() and (desk.state.operation, desk.state.face) == (None, "+X")
    assert desk.editor.escape() and desk.state.face is None
    assert not desk.editor.escape()


def test_f8_an_interrupted_drag_restores_the_baseline_and_stays_open():
    desk, cube, operation = previewing(amount=0.5)
    desk.pull("amount", (1, 0, 0))
    desk.editor.interrupt()
    assert (desk.state.operation, operation.amount, volume(desk, cube)) == (operation, 0, near(8))


def test_f11_the_resulting_face_stays_selected_for_the_next_operation():
    desk, cube, _ = previewing("INSET", "+Z", 0.5)
    desk.state.apply_operation()
    desk.state.follow_scene()
    assert desk.solid(cube).face(desk.state.face).area == near(1)
    desk.state.open_operation("EXTRUDE")
    desk.pull("amount", (0, 0, 1))
    desk.release()
    desk.state.apply_operation()
    assert (volume(desk, cube), desk.solid(cube).face(desk.state.face).center) == (near(9), near((0, 0, 2)))


@pytest.mark.parametrize(("amount", "face"), [(None, "+Z"), (0.5, "+X")])
def test_a_click_on_another_face_moves_only_an_operation_that_has_done_nothing(amount, face):
    desk, _, _ = previewing(amount=amount)
    desk.click((0, 0, 1))
    assert (desk.state.operation.feature.face, desk.state.operation.amount) == (face, amount or 0)


def test_a_reopened_feature_is_dragged_by_its_arrow_and_later_ones_follow():
    desk = Desk()
    cube = desk.chosen(CUBE, (0, 0, 0), Extrude("+Z", 1.0), Bevel("+Z", 0.25))
    desk.state.open_feature(desk.block(cube).features[0])
    desk.pull("amount", (0, 0, 0.5))
    desk.release()
    assert volume(desk, cube) == near(14 - 11 / 48)
    desk.state.apply_operation()
    assert desk.block(cube).features == (Extrude("+Z", 1.5, id=1), Bevel("+Z", 0.25, id=2))


def test_hollow_is_dragged_inward_to_its_wall_thickness():
    desk, cube, _ = previewing("HOLLOW", None)
    desk.pull("amount", (0, 0, -0.26))
    desk.release()
    desk.state.apply_operation()
    assert (desk.block(cube).features, volume(desk, cube)) == ((Hollow(0.25, id=1),), near(8 - 1.5**3))


def pushing(thickness, step=0.05, across=1.0):
    """The inner face of a wall, seen closely from the side."""
    desk = Desk(orthographic((10, 0, 0), across=across), grid_step_in_metres=step)
    wall = desk.chosen(Box((4, thickness, 3)), (0, 0, 0), Inset("-Y", 0.5))
    return desk, wall, desk.open("EXTRUDE", build(desk.block(wall)).results[1])


@pytest.mark.parametrize("thickness", [0.3, 0.302, 0.32, 0.347])
def test_a_push_never_leaves_a_skin_at_the_opposite_face(thickness):
    desk, wall, operation = pushing(thickness)
    start, left = desk.pull("amount", (0, 0, 0)), set()
    for depth in np.arange(0.2, thickness + 0.02, 0.001):
        desk.move(start + np.array((0, depth, 0)))
        left.add(round(thickness + operation.amount, 9))
    assert 0 in left and min(each for each in left if each > 0) >= 0.025
    assert desk.world.shown_solid(wall).genus == 1


@pytest.mark.parametrize(("thickness", "step", "across"), [(0.3, 1.0, 1.0), (0.02, 0.05, 12.0)])
def test_a_wall_thinner_than_the_step_can_be_pushed_through_or_left_alone(thickness, step, across):
    desk, _, operation = pushing(thickness, step, across)
    start = desk.pull("amount", (0, 0.3, 0))
    desk.move(start + np.array((0, thickness, 0)))
    assert operation.amount == near(-thickness)
    desk.move(start)
    assert operation.amount == 0


def test_a_whole_box_is_pushed_down_to_its_last_step():
    desk, _, operation = previewing()
    desk.pull("amount", (-1.96, 0, 0))
    assert (operation.amount, operation.problem) == (-1.95, None)
