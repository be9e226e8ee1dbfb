"""Typing an operation's amount, starting from the last one, and one opening after another."""

import numpy as np
import pytest
from setout.model.errors import SetoutError
from setout.model.solids import Hollow, Opening
from setout.session import amounts, hints
from setout.session.marks import Segments, Tone

from plain.session.desk import CUBE, WALL, Desk, near


def type_amount(desk, text):
    return [amounts.type_amount(desk.state, "BACKSPACE" if key == "\b" else key) for key in text]


def reopen(desk, kind, face):
    operation = desk.open(kind, face)
    amounts.start_from_last(desk.state)
    return operation


def after_an_extrusion(**options):
    desk = Desk(**options)
    cube = desk.chosen(CUBE)
    desk.open("EXTRUDE", "+Z").change(amount=0.5)
    desk.apply_operation()
    return desk, cube


def test_t4_keys_type_the_amount_until_the_arrow_takes_over():
    desk = Desk()
    desk.chosen(CUBE)
    operation = desk.open("EXTRUDE", "+Z")
    assert type_amount(desk, "g\b-12cm") == [False, False, *[True] * 5]
    assert operation.amount == -0.12 and "-12cm" in str(hints.between_gestures(desk.state))
    type_amount(desk, "\b" * 5)
    assert (operation.amount, operation.problem) == (0, None)
    type_amount(desk, "1")
    desk.pull("amount", (0, 0, 0.5))
    desk.release()
    type_amount(desk, "2")
    assert operation.amount == 2


@pytest.mark.parametrize("text", ["0.2x", "0.2+5"])
def test_a_typing_slip_or_an_impossible_amount_is_not_applied(text):
    desk = Desk()
    cube = desk.chosen(CUBE)
    desk.open("HOLLOW", None)
    type_amount(desk, text)
    with pytest.raises(SetoutError):
        desk.state.apply_operation()
    type_amount(desk, "\b" * (len(text) - 3))
    desk.state.apply_operation()
    assert desk.block(cube).features == (Hollow(0.2, id=1),)


@pytest.mark.parametrize(("face", "option", "amount"), [("+X", True, 0.5), ("+X", False, 0), ("+Z", True, 0)])
def test_f6_an_operation_starts_from_its_last_amount_except_on_its_own_result(face, option, amount):
    desk, cube = after_an_extrusion(start_from_last=option)
    assert reopen(desk, "EXTRUDE", face).amount == amount
    desk.apply_operation()
    assert len(desk.block(cube).features) == len(desk.steps) == 1 + bool(amount)


def test_a_last_amount_that_does_not_fit_is_not_offered():
    desk = Desk()
    desk.chosen(CUBE, (5, 0, 0))
    desk.open("HOLLOW", None).change(amount=0.4)
    desk.apply_operation()
    desk.chosen(WALL)
    operation = reopen(desk, "HOLLOW", None)
    assert (operation.amount, operation.problem) == (0, None)


def test_an_offered_amount_moves_to_a_clicked_face():
    desk, _ = after_an_extrusion()
    operation = reopen(desk, "EXTRUDE", "+X")
    desk.click((-0.5, -1, 0.5))
    assert (operation.feature.face, operation.amount) == ("-Y", 0.5)


def with_a_window_open():
    desk = Desk()
    other, wall = desk.put(WALL, (-4, 0, -0.5)), desk.chosen(WALL)
    desk.open("OPENING", "-Y")
    desk.drag((-1.5, -0.15, -0.5), (-0.5, -0.15, 0.5))
    return desk, wall, other


def test_a_drag_on_another_block_applies_the_opening_and_starts_the_next():
    desk, wall, other = with_a_window_open()
    desk.drag((-4.5, -0.15, 0), (-3.5, -0.15, -3))
    assert (desk.world.selection, desk.steps) == ({other}, ["Opening", "Select"])
    desk.apply_operation()
    assert desk.block(wall).features == (Opening("-Y", (1, 1), (0.5, 1), id=1),)
    assert desk.block(other).features == (Opening("-Y", (1, 2), (1.5, 0), id=1),)


@pytest.mark.parametrize("shift", [False, True])
def test_a_click_repeats_the_opening_level_with_the_last(shift):
    desk, wall, other = with_a_window_open()
    desk.click((1, -0.15, 1.2), shift=shift)
    desk.click((-5.9, -0.15, -1.8), shift=shift)
    desk.apply_operation()
    assert [each.offset for id in (wall, other) for each in desk.block(id).features] == [(0.5, 1), (2.5, 1), (0, 1.5)]


@pytest.mark.parametrize("way", [0, 1])
def test_f7_a_click_or_a_drag_on_a_locked_block_applies_nothing(way):
    desk, wall, other = with_a_window_open()
    desk.world.alter(other, locked=True)
    desk.drag((-4.5, -0.15, 0), (-4.5 + way, -0.15, -way))
    assert desk.block(wall).features == desk.block(other).features == () and desk.state.operation is None


def test_p5_a_double_click_reopens_an_opening_only_on_its_own_faces():
    desk = Desk()
    desk.chosen(WALL, (0, 0, 0), Opening("-Y", (2, 2), (0.5, 0.5)))
    desk.click((1.2, -0.15, 1), double=True)
    assert (desk.state.operation, desk.state.face) == (None, None)
    desk.click((-1.5, 0, 0), double=True)
    assert desk.state.operation.feature.id == 1


def test_a_feature_that_is_pointed_at_and_an_open_hollow_are_outlined():
    def outlined():
        (mark,) = desk.shown(Segments, Tone.FEATURE)
        points = mark.ends.reshape(-1, 3) + desk.view.eye
        return (*np.min(points, axis=0), *np.max(points, axis=0))

    desk = Desk()
    desk.chosen(WALL, (0, 0, 0), Opening("-Y", (1, 1), (0.5, 0.5)), Opening("-Y", (1, 1), (2.5, 0.5)))
    assert desk.shown(Segments, Tone.FEATURE) == []
    desk.state.highlighted = 2
    assert outlined() == near((0.5, -0.15, -1, 1.5, 0.15, 0))
    desk.chosen(CUBE)
    desk.open("HOLLOW", None).change(amount=0.25)
    assert outlined() == near((-0.75,) * 3 + (0.75,) * 3)
