"""Storeys through the API, and what the rest of Setout makes of them."""

import math

import bpy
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


def seen(storey):
    return [(each.kind, each.center, each.width, each.height, each.sill) for each in api.openings([storey])]


def test_doors_and_windows_are_openings_like_any_other():
    storey = two_rooms()
    api.add_window(storey, (1.5, 0), count=3, spacing=2.5)
    door, first, second, third = api.openings([storey])
    api.edit_openings([door], width=1.1, at=(3, 3))
    api.edit_openings([first, second], sill=0.5, height=1.6)
    api.remove_openings([third])
    assert seen(storey) == [
        ("DOOR", (3, 3, 1.05), 1.1, 2.1, 0),
        ("WINDOW", (1.5, 0, 1.3), 1.2, 1.6, 0.5),
        ("WINDOW", (4, 0, 1.3), 1.2, 1.6, 0.5),
    ]
    assert [each.copies for each in api.shape(storey).openings] == [1, 2]
    with pytest.raises(api.SetoutError, match="in each other's way"):
        api.edit_openings(api.openings(kind="DOOR"), at=(3, 4.6))
    api.add_block((0.5, 2, 2.4), (3.3, 3, 1.2))
    assert [each.kind for each in api.check()] == ["BLOCKED_OPENING"]


FEATURES = {
    "inset and extrude": lambda storey: api.extrude(storey, api.inset(storey, "wall4.right", 0.5), 0.3),
    "niche": lambda storey: api.cut_opening(storey, "wall4.right", (0.5, 0.5), (1, 1), -0.1),
    "bevel": lambda storey: api.bevel(storey, "+Z", 0.03),
    "split": lambda storey: api.split(storey, (0, 4, 2.6), (0, 1, 1), "BACK"),
    "carve": lambda storey: api.carve([storey], api.add_cylinder((1, 1, 1), (0, 4, 1))),
}


@pytest.mark.parametrize("name", FEATURES)
def test_a_feature_and_a_material_keep_their_meaning_as_walls_change(name):
    def changed(storey):
        assert api.move_wall(storey, (3, 4), (0.5, 0)) == []
        assert api.draw_walls(storey, [(1, 0), (1, 5)], 0.1) == []
        assert api.add_door(storey, (1, 2)) == []

    storey, afresh, paint = two_rooms(), two_rooms(), api.grid_material()
    api.set_face_material(storey, "floor5", paint)
    FEATURES[name](storey)
    changed(storey)
    changed(afresh)
    FEATURES[name](afresh)
    assert api.volume(storey) == pytest.approx(api.volume(afresh)) and api.face_material(storey, "floor5") == paint
    (image,) = api.reflect([storey], (20, 0, 0), (1, 0, 0))
    assert api.volume(image) == pytest.approx(api.volume(storey)) and areas(image) == areas(storey)


def test_a_divided_room_keeps_its_materials_in_both_parts():
    storey, paint = two_rooms(), api.grid_material()
    for name in ("floor5", "wall1.left.room5"):
        api.set_face_material(storey, name, paint)
    api.draw_walls(storey, [(6, 0), (6, 5)], 0.1)
    painted = [face for face in api.faces(storey) if api.face_material(storey, face) == paint]
    assert sum(face.area for face in painted) == pytest.approx(4.75 * (4.8 + 2.6), abs=0.1)


@pytest.mark.parametrize(
    ("walls", "message"),
    [
        ([(0, 0, 4, 0, 0.2), (0, 0, math.nan, 3, 0.2)], "Row 1 of the walls"),
        ([(0, 0, 4, 0, -0.2)], "Row 0 of the walls"),
        ([(x, 0, x, 3, 0.2) for x in range(5001)], "at most 5,000 walls"),
        ([(0, -y, 40, y, 0.2) for y in range(1000)], "Too many of the walls cross"),
    ],
)
def test_walls_that_cannot_be_built_are_refused(walls, message):
    with pytest.raises(api.SetoutError, match=message):
        api.add_storey(walls)
    assert len(api.walls(api.add_storey([(0, 0, 4, 0, 0.2), (1, 1, 1, 1, 0.2)]))) == 1


def test_what_is_not_given_has_its_usual_size_in_a_scene_of_centimetres():
    bpy.context.scene.unit_settings.scale_length = 0.01
    storey = api.add_storey()
    api.draw_walls(storey, [(0, 0), (600, 0), (600, 400), (0, 400)], closed=True)
    api.add_window(storey, (300, 0))
    (window,) = api.openings()
    assert (window.width, window.height, window.sill, api.walls(storey)[0].thickness) == (120, 120, 90, 20)
    assert api.position(api.add_storey(on=storey)) == (0, 0, 290)
