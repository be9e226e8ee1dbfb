"""Storeys through the API, and what the rest of Setout makes of them."""

import pytest
from setout import api

BOX = [(0, 0), (8, 0), (8, 5), (0, 5)]


def two_rooms(**values):
    """8 by 5 between centre lines, with a partition at x = 3 that has a door."""
    storey = api.add_storey(**values)
    api.draw_walls(storey, BOX, closed=True)
    api.draw_walls(storey, [(3, 0), (3, 5)], thickness=0.1)
    api.add_door(storey, (3, 2))
    return storey


def areas(storey):
    return sorted(round(room.area, 6) for room in api.rooms(storey))


def test_a_partition_moves_and_goes():
    storey = two_rooms()
    api.add_window(storey, (6, 0))
    assert areas(storey) == [13.68, 23.28]
    api.move_wall(storey, (3, 4), (0.4, 0))
    assert areas(storey) == [15.6, 21.36]
    api.edit_wall(storey, (3.4, 4), thickness=0.3)
    api.edit_room(storey, (6, 2), name="Hall", height=3)
    api.edit_shape(storey, height=2.8)
    assert [(room.name, room.height) for room in api.rooms(storey)] == [("Hall", 3), ("Room 2", 2.8)]
    api.remove_wall(storey, (3.4, 4))
    assert areas(storey) == [37.44]
    api.move_corner(storey, (8, 5), (9, 5))
    assert api.walls(storey)[1] == api.Wall((8, 0), (9, 5), 0.2, 2.8)


def test_what_stands_on_a_floor_goes_with_it():
    storey = two_rooms()
    table, vase = api.add_block((1, 1, 0.8), (6, 2, 0.4)), api.add_block((0.2, 0.2, 0.2), (6, 2, 0.9))
    elsewhere, lamp = api.add_block((1, 1, 1), (1, 1, 0.5)), api.add_block((0.2, 0.2, 0.2), (6, 2, 2.5))
    api.edit_room(storey, (6, 2), level=-0.3)
    assert [each.location.z for each in (table, vase, elsewhere, lamp)] == pytest.approx([0.1, 0.6, 0.5, 2.5])
