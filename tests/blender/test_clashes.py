"""BLOCKED_OPENING and DUPLICATE, on a level at the origin and on the same one turned and at map coordinates."""

import bpy
import pytest
from mathutils import Matrix
from setout import api

from blender.scenes import NEAR_SITE, SITE

DOOR = (1, 2.1)


@pytest.fixture(params=["plain", "turned on the map"])
def found(request):
    """Takes the level to its site, the first time, and lists its problems."""

    def problems(objects=None):
        if request.param != "plain" and not any(api.origin()):
            for obj in bpy.context.scene.objects:
                api.rotate(obj, "Z", 37.3, pivot=(0, 0, 0))
                api.move(obj, SITE)
            api.set_origin(NEAR_SITE)
        return [(problem.object.name, problem.kind) for problem in api.check(objects)]

    return problems


def room(name, x=0.0):
    block = api.add_block((6, 4, 3), (x, 0, 1.5), name)
    api.hollow(block, 0.25)
    return block


def wall_with_door():
    wall = api.add_block((6, 0.25, 3), (0, 0, 1.5), "Wall")
    api.cut_opening(wall, "-Y", DOOR, (2.5, 0))
    return wall


def test_a_door_into_the_next_rooms_wall_is_blocked_until_that_is_cut_too(found):
    west, east = room("West"), room("East", 6)
    api.cut_opening(west, "+X", DOOR, (1.5, 0.25))
    assert found() == found([west]) == [("West", "BLOCKED_OPENING")] and found([east]) == []
    assert "'East'" in api.check()[0].message
    api.cut_opening(east, "-X", DOOR, (1.5, 0.25))
    assert found() == []


def test_doors_are_both_blocked_until_they_overlap_by_the_player_s_width(found):
    west, east = room("West"), room("East", 6)
    api.cut_opening(west, "+X", DOOR, (0.5, 0.25))
    door = api.cut_opening(east, "-X", DOOR, (0.5, 0.25))
    assert sorted(found()) == [("East", "BLOCKED_OPENING"), ("West", "BLOCKED_OPENING")]
    api.edit_feature(east, door, offset=(2.05, 0.25))
    assert len(found()) == 2
    api.edit_feature(east, door, offset=(2.15, 0.25))
    assert found() == []


def test_what_only_borders_a_door_or_stands_clear_of_it_does_not_seal_it(found):
    wall_with_door()
    api.add_block((20, 20, 0.3), (0, 0, -0.15), "Slab")
    api.add_block((0.25, 4, 3), (-0.625, 0, 1.5), "Flush with the jamb")
    api.add_block((2, 0.5, 0.2), (0, -0.375, 0.1), "Step")
    api.add_block((6, 0.25, 3), (0, 0.75, 1.5), "Across the passage")
    assert found() == []


@pytest.mark.parametrize("y", [-0.25, 0.25, 0.3, 0], ids=["in front", "behind", "nearly touching", "inside"])
def test_two_blocks_can_seal_a_door_together(found, y):
    wall_with_door()
    left, _ = (api.add_block((1, 0.25, 3), (x, y, 1.5)) for x in (-0.5, 0.5))
    assert found() == [("Wall", "BLOCKED_OPENING")]
    assert "sealed" in api.check()[0].message
    left.hide_set(True)
    assert "narrowed to 0.5 m by 2.1 m" in api.check()[0].message


def test_a_wall_buried_in_a_block_has_a_sealed_door_unless_that_has_no_collision(found):
    wall_with_door()
    fog = api.add_block((20, 20, 20))
    assert found() == [("Wall", "BLOCKED_OPENING")]
    api.set_collision(fog, "NONE")
    assert found() == []


def test_a_door_that_overlaps_its_own_floor_is_still_sealed_by_a_cupboard_on_that_floor(found):
    api.cut_opening(room("Room"), "+X", DOOR, (1.5, 0))
    api.add_block((0.6, 1.5, 2), (2.45, 0, 1.25), "Cupboard")
    assert found() == [("Room", "BLOCKED_OPENING")]


def test_only_an_opening_that_goes_through_can_be_sealed(found):
    wall = wall_with_door()
    api.add_block((6, 0.25, 3), (0, -0.25, 1.5), "Lining")
    for values, kinds in (({"amount": -0.25}, 1), ({"amount": -0.1}, 0), ({"amount": None, "muted": True}, 0)):
        api.edit_feature(wall, 1, **values)
        assert found() == [("Wall", "BLOCKED_OPENING")] * kinds


def test_one_sealed_window_of_a_row_is_found_and_a_round_one_needs_only_its_own_outline_covered(found):
    wall = api.add_block((10, 0.25, 3), (0, 0, 1.5), "Wall")
    api.cut_opening(wall, "-Y", (1, 1), (0.5, 1), outline="ROUND", count=3, spacing=3)
    plug = api.add_cylinder((1.02, 1.02, 0.2), (2, 0, 1.5), "Plug")
    api.rotate(plug, "X", 90)
    assert found() == [("Wall", "BLOCKED_OPENING")]


def test_a_wide_opening_is_narrowed_by_a_wall_that_has_a_door(found):
    hall = api.add_block((12, 0.25, 4), (0, 0.25, 2), "Hall")
    api.cut_opening(hall, "-Y", (11, 3), (0.5, 0))
    wall = api.add_block((12, 0.25, 4), (0, 0, 2), "Wall")
    api.cut_opening(wall, "-Y", (0.8, 2.1), (4.4, 0))
    assert found() == [("Hall", "BLOCKED_OPENING")] and "narrowed to 0.8 m by 2.1 m" in api.check()[0].message


def test_a_mirrored_and_scaled_neighbour_seals_where_it_is_drawn(found):
    wall_with_door()
    other = api.add_block((3, 0.25, 3), (0, 0.25, 1.5), "Other")
    api.cut_opening(other, "-Y", (0.5, 2.1), (0.25, 0))
    api.move(other, (2, 0, 0))
    other.scale.x = 2
    assert found() == []
    other.scale.x = -2
    assert sorted(found()) == [("Wall", "BLOCKED_OPENING")]


def test_each_further_copy_in_one_place_is_a_duplicate(found):
    first, second, third = api.add_blocks([(1, 2, 3)] * 3, [(5, 5, 0)] * 3, ["A", "B", "C"])
    assert found() == [("B", "DUPLICATE"), ("C", "DUPLICATE")] and found([first]) == [("A", "DUPLICATE")]
    api.move(second, (0.002, 0, 0))
    api.set_collision(third, "ONLY")
    assert found() == []


def test_a_duplicate_is_told_by_the_space_that_it_fills(found):
    api.add_block((1, 2, 3), name="Box")
    turned = api.add_block((2, 1, 3), (0.0001, 0, 0), "Turned")
    api.rotate(turned, "Z", 90)
    api.inset(turned, "+Z", 0.1)
    api.hollow(api.add_block((1, 2, 3), name="Hollow"), 0.1)
    api.add_wedge((1, 2, 3))
    api.rotate(api.add_wedge((1, 2, 3)), "Z", 180)
    diamond = api.add_block((2**0.5, 2**0.5, 1), (10, 0, 0.5), "Diamond")
    api.rotate(diamond, "Z", 45)
    api.add_prism([(1, 0), (0, 1), (-1, 0), (0, -1)], 1, (10, 0, 0))
    assert found() == [("Turned", "DUPLICATE"), ("Prism", "DUPLICATE")]


def test_a_block_whose_scale_was_applied_is_not_taken_for_its_former_copy():
    grown, _ = api.add_blocks([(1, 1, 1)] * 2, [(0, 0, 0)] * 2, ["Grown", "Small"])
    api.add_block((2, 2, 2), name="Large")
    grown.data.transform(Matrix.Scale(2, 4))
    assert [problem.message for problem in api.check()] == ["'Large' is in the same place as 'Grown'"]


def test_a_block_that_is_not_what_its_record_says_is_no_duplicate_but_stands_in_the_way(found):
    wall_with_door()
    edited, flat, _ = (api.add_block((6, 0.25, 3), (0, 0.25, 1.5), name) for name in ("Edited", "Flat", "Cut"))
    edited.data.vertices[0].co.x += 1
    flat.scale.y = 0
    bpy.data.objects["Cut"].modifiers.new("Door", "BOOLEAN")
    assert found() == [("Edited", "MESH_EDITED"), ("Wall", "BLOCKED_OPENING")]
