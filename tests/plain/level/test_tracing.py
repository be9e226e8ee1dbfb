"""Walls from lines."""

from itertools import pairwise

import numpy as np
import pytest
from pytest import approx
from setout.model.errors import SetoutError
from setout.model.level.tracing import layers, traced
from setout.model.solids.shapes.storey.swings import leaves_of


def lines(*runs):
    return np.array([pair for run in runs for pair in pairwise(run)], complex)


def rectangle(low, high):
    return [low, complex(high.real, low.imag), high, complex(low.real, high.imag), low]


def areas(found):
    return sorted(round(space.area, 3) for space in found.storey.plan.spaces)


# Two rooms, 4 and 2.9 wide and 3 deep, with a door between them.
OUTER = rectangle(-0.3 - 0.3j, 7.3 + 3.3j)
INNER = [0, 4, 4 + 1j, 4.1 + 1j, 4.1, 7, 7 + 3j, 4.1 + 3j, 4.1 + 1.9j, 4 + 1.9j, 4 + 3j, 3j, 0]


@pytest.mark.parametrize("turn", [1, 1j**0.37])
@pytest.mark.parametrize("metre", [1, 1000])
def test_pairs_become_walls_and_a_gap_a_door_that_closes_the_room(turn, metre):
    found = traced(lines(OUTER, INNER, [9, 9 + 3j]) * turn * metre, 2.6 * metre, metre)
    assert [area / metre**2 for area in areas(found)] == approx([8.7, 12], rel=1e-4)
    assert sorted(wall.thickness / metre for wall in found.storey.walls) == approx([0.1, 0.3, 0.3, 0.3, 0.3])
    assert [(each.kind, each.width / metre) for each in found.storey.openings] == [("DOOR", approx(0.9))]
    assert found.unused / turn / metre == approx(lines([9, 9 + 3j]))


@pytest.mark.parametrize("turn", [1, -1])
def test_a_door_with_no_arc_opens_out_of_a_cupboard(turn):
    inner = [point - 2.4 * (point.real == 7) for point in INNER]
    found = traced(lines(rectangle(-0.3 - 0.3j, 4.9 + 3.3j), inner) * turn, 2.6)
    ((leaf,),) = map(leaves_of, found.storey.fabric.gaps)
    assert (leaf[1] * turn).real == approx(3.1)


def test_lines_that_are_doubled_divided_or_a_little_short_give_the_same_rooms():
    tidy = lines(OUTER, INNER)
    step = np.diff(tidy) / np.abs(np.diff(tidy)) * 0.004
    short, middles = tidy + step * (1, -1), tidy.mean(axis=1)
    untidy = np.concatenate((short[:, ::-1], np.column_stack((short[:, 0], middles))))
    assert areas(traced(untidy, 2.6)) == [8.7, 12]


def test_lines_that_do_not_pair_up_are_centre_lines():
    found = traced(lines(rectangle(0j, 8 + 4j), [4, 4 + 4j]), 2.6)
    assert found.are_centre_lines and areas(found) == [14.44, 14.44]


def test_two_arcs_are_a_curved_wall():
    ring = 1j ** (np.arange(73) / 18)
    assert areas(traced(lines(3 * ring, 3.25 * ring), 2.6)) == [approx(np.pi * 9, rel=0.005)]


def test_a_pier_that_is_narrower_than_its_wall_is_thick_is_part_of_that_wall():
    shell = [1, 0, 3j, 6 + 3j, 6, 5, 5 - 0.4j, 6.4 - 0.4j, 6.4 + 3.4j, -0.4 + 3.4j, -0.4 - 0.4j, 1 - 0.4j, 1]
    found = traced(lines(shell, rectangle(2.95 - 0.4j, 3.05 + 0j)), 2.6)
    assert areas(found) == [18] and [each.width for each in found.storey.openings] == [1.95, 1.95]


def test_symbols_tell_a_window_from_a_door():
    found = traced(lines(OUTER, INNER), 2.6, marks={layers.WINDOW: lines([4.05 + 1j, 4.05 + 1.9j])})
    assert [(each.kind, each.sill) for each in found.storey.openings] == [("WINDOW", 0.9)]


def test_a_scribble_is_refused():
    with pytest.raises(SetoutError, match="too dense"):
        traced(np.random.default_rng(1).random((20_000, 2, 2)) @ (1, 1j), 2.6)


def test_a_whole_drawing_is_sorted_by_the_names_of_its_layers():
    names = ["Wall-plan$0$A-DOOR", "A-WALL", "A-WALL-PATT", "S-STEM-WALL", "Außenwände", "Furniture", "Layer1"]
    assert layers.suggested(names) == {"Wall-plan$0$A-DOOR", "A-WALL", "Außenwände"}
    assert layers.sorted_out(["Layer1", "Doors"]) == {"Layer1": layers.WALL, "Doors": layers.DOOR}
    assert layers.sorted_out(["Furniture"]) == {"Furniture": layers.WALL}
