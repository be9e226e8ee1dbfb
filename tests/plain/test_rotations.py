import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from setout.model import rotations
from setout.model.errors import SetoutError

quick = settings(derandomize=True, database=None, deadline=None, max_examples=200)

units = st.floats(-1, 1)
quaternions = st.tuples(units, units, units, units).filter(lambda q: math.hypot(*q) > 1e-3).map(rotations.normalised)
angles = st.floats(-10, 10) | st.sampled_from([quarter * math.pi / 2 for quarter in range(-4, 5)])
eulers = st.tuples(angles, angles, angles)
orders = st.sampled_from(["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"])


@quick
@given(st.tuples(*[st.floats()] * 4))
def test_s4_any_four_numbers_are_refused_or_become_a_unit_quaternion_for_good(values):
    try:
        q = rotations.normalised(values)
    except SetoutError:
        assert not 1e-9 <= math.hypot(*values) < math.inf
    else:
        assert math.hypot(*q) == approx(1, abs=1e-15) and rotations.normalised(q) == q


@quick
@given(quaternions, quaternions)
def test_composing_is_multiplying_matrices(a, b):
    product = rotations.to_matrix(a) @ rotations.to_matrix(b)
    assert rotations.to_matrix(rotations.compose(a, b)) == approx(product, abs=1e-14)
    assert rotations.to_matrix(rotations.inverse(a)) == approx(rotations.to_matrix(a).T, abs=1e-14)


@quick
@given(quaternions)
def test_a_rotation_comes_back_from_a_matrix_and_from_an_axis_and_angle(q):
    axis, angle = rotations.to_axis_angle(q)
    assert rotations.gap(rotations.about(axis, math.degrees(angle)), q) < 1e-14
    assert rotations.gap(rotations.from_matrix(rotations.to_matrix(q)), q) < 1e-14


@quick
@given(quaternions, st.tuples(*[st.floats(0.01, 100)] * 3), st.sampled_from([1, -1]))
def test_the_rotation_is_found_under_scale_and_mirroring(q, scale, sign):
    assert rotations.gap(rotations.nearest_rotation(sign * rotations.to_matrix(q) * scale), q) < 1e-10


@quick
@given(eulers, orders, eulers)
def test_euler_angles_give_the_rotation_back_at_gimbal_lock_too(given_angles, order, near):
    q = rotations.from_euler(given_angles, order)
    assert rotations.gap(rotations.from_euler(rotations.to_euler(q, order, near), order), q) < 1e-7
    assert rotations.to_euler(q, order, given_angles) == approx(given_angles, abs=1e-6)


def test_the_first_axis_of_an_order_turns_first():
    q = rotations.from_euler((math.pi / 2, 0, math.pi / 2), "XYZ")
    assert (rotations.to_matrix(q) @ (0, 0, 1)).tolist() == [1, 0, 0]


@pytest.mark.parametrize("degrees", [90, -90, 180, 270, 450, 36_000_090])
def test_quarter_turns_map_axes_onto_axes_exactly(degrees):
    assert set(np.abs(rotations.to_matrix(rotations.about((0, 0, 2), degrees))).ravel()) == {0, 1}


def test_whole_turns_are_no_turn():
    assert rotations.about((1, 2, 3), -720) == rotations.IDENTITY
