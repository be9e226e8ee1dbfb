import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from setout.model import rotations
from setout.model.errors import Reason, SetoutError
from setout.model.frames import Frame, Mount, Placement
from setout.model.rigid import turned_together

quick = settings(derandomize=True, database=None, deadline=None, max_examples=100)

points = st.tuples(*[st.floats(-100, 100)] * 3)
turns = st.tuples(*[st.floats(-4, 4)] * 3).map(rotations.from_euler)
frames = st.builds(Frame, points, turns)
even_scales = st.sampled_from([(1, 1, 1), (0.5, 0.5, 0.5), (-2, 2, 2), (-3, -3, -3)])


def hung(frame, parent_frame, scale=(1, 1, 1)):
    return Placement(frame, Placement(parent_frame, scale=scale).carrying(np.identity(3), (0, 0, 0)))


def with_frame(placement, frame):
    return Placement(frame, placement.mount, placement.scale)


children = st.builds(hung, frames, frames, even_scales)


@quick
@given(st.builds(hung, frames, frames, even_scales | st.just((1, -2, 5))), points)
def test_m1_a_child_goes_where_it_is_sent(child, point):
    assert with_frame(child, child.moved(point)).position == approx(np.add(child.position, point), abs=1e-10)
    assert with_frame(child, child.placed_at(point)).position == approx(point, abs=1e-10)


@quick
@given(children, turns, points)
def test_m2_a_world_turn_comes_before_the_orientation_and_a_local_one_after(child, turn, to_pivot):
    matrix, turned = rotations.to_matrix(turn), with_frame(child, child.turned(turn, to_pivot))
    assert turned.linear == approx(matrix @ child.linear, abs=1e-12)
    assert child.offset_to(turned) == approx(to_pivot - matrix @ to_pivot, abs=1e-10)
    assert with_frame(child, child.turned_locally(turn)).linear == approx(child.linear @ matrix, abs=1e-12)


@quick
@given(children, children, turns, st.booleans(), points)
def test_m6_a_group_turns_as_one_rigid_body(primary, other, turn, local, to_pivot):
    new_frames = turned_together(primary, [primary, other], turn, local=local, to_pivot=np.array(to_pivot))
    first, second = map(with_frame, (primary, other), new_frames)
    seen_before = np.linalg.solve(primary.linear, np.column_stack((other.linear, primary.offset_to(other))))
    seen_after = np.linalg.solve(first.linear, np.column_stack((second.linear, first.offset_to(second))))
    assert seen_after == approx(seen_before, abs=1e-9)


def test_m1_small_distances_keep_their_digits_under_a_far_parent():
    parent = Frame((1e9, 0, 0))
    child = hung(Frame((1, 0, 0)), parent)
    moved = hung(child.moved((0.001, 0, 0)), parent)
    assert moved.frame.translation == (1.001, 0, 0) and child.offset_to(moved) == approx((0.001, 0, 0), abs=1e-15)


@pytest.mark.parametrize("value", [0, 1e-14, np.nan])
def test_a_flat_mount_is_refused(value):
    with pytest.raises(SetoutError) as caught:
        Placement(mount=Mount(linear=np.diag((1, value, 1)))).moved((1, 0, 0))
    assert caught.value.reason is Reason.FLAT_PARENT


@pytest.mark.parametrize("translation", [(np.nan, 0, 0), (0, np.inf, 0), (0, 0, 2e12), (1, 2), "123"])
def test_s4_a_translation_must_be_three_finite_numbers_within_the_limit(translation):
    with pytest.raises(SetoutError, match="position"):
        Frame.checked(translation)
