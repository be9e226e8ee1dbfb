"""Storeys that stack, and the stairs between them."""

import math
import re
from itertools import pairwise, product

import bpy
import numpy as np
import pytest
from setout import api
from setout.scene.edit import hanging

from blender.export_readers import each_format, read
from blender.grouped import assert_same, drawn
from blender.scenes import SITE, copy_of, everything, select, turn_matrix
from plain.formats import map_reader

BOX = [(0, 0), (9, 0), (9, 6), (0, 6)]
PATHS = {
    "straight": [(4, 0.6), (7.8, 0.6)],
    "L": [(5.5, 0.6), (8.4, 0.6), (8.4, 3)],
    "U": [(6, 0.6), (8.4, 0.6), (8.4, 1.7), (6, 1.7)],
    "U with a middle flight": [(6.5, 0.6), (8.4, 0.6), (8.4, 2.6), (6.5, 2.6)],
    "gentle turn": [(4, 1), (6, 1), (8, 3)],
}


def house(count=3, path=PATHS["U"], at=(0, 0, 0), **values):
    """Two rooms on each storey, with a partition at x = 3, and stairs in the larger."""

    def placed(*points):
        return [(at[0] + x, at[1] + y) for x, y in points]

    storeys = [ground := api.add_storey(at=at, name="Floor 0")]
    api.draw_walls(ground, placed(*BOX), closed=True)
    api.draw_walls(ground, placed((3, 0), (3, 6)), thickness=0.1)
    for point in placed((3, 4), (0, 3)):
        api.add_door(ground, point)
    api.add_window(ground, *placed((7, 6)))
    for number in range(1, count):
        if path:
            api.draw_stairs(storeys[-1], placed(*path), **values)
        storeys.append(api.add_storey(on=storeys[-1], name=f"Floor {number}"))
    return storeys


def heights(storeys):
    return [round(api.position(each)[2], 9) for each in storeys]


def in_small_room(storey):
    room = min(api.rooms(storey), key=lambda room: room.area)
    return (*room.at, api.position(storey)[2] + room.level)


def can_climb(storeys):
    return api.walk(in_small_room(storeys[0]), [in_small_room(storeys[-1])])[0].reached


def is_sound(storeys):
    return api.check() == [] and can_climb(storeys)


def hit_from(origin, direction):
    """How far a ray goes."""
    found, point, *_ = bpy.context.scene.ray_cast(bpy.context.evaluated_depsgraph_get(), origin, direction)
    return round(math.dist(origin, point), 4) if found else math.inf


def kinds(storey):
    return [feature.kind for feature in api.features(storey)]


def test_a_copy_has_the_walls_the_windows_and_the_inner_doors():
    ground, first = house(2)
    assert first.parent == ground and heights([ground, first]) == [0, 2.9]
    assert api.walls(first) == api.walls(ground) and api.stairs(first) == []
    assert [(each.kind, each.center) for each in api.openings([first])] == [
        ("DOOR", (3, 4, 3.95)),
        ("WINDOW", (7, 6, 4.4)),
    ]
    assert api.walls(api.add_storey(on=first, empty=True)) == []


@pytest.mark.parametrize("path", PATHS)
def test_stacked_stairs_have_their_headroom_and_lead_to_the_top(path):
    storeys = house(path=PATHS[path], railing=path != "U")
    (found,) = api.stairs(storeys[1])
    assert (found.points, found.width, found.risers, found.rise) == (PATHS[path], 1, 16, 2.9)
    assert is_sound(storeys)
    treads = [face for face in api.faces(storeys[0]) if re.search(r"tread|landing\d$", face.name)]
    corners = [point + (face.inner_point - point) / 50 for face in treads for point in face.points]
    assert len(treads) >= 16 and min(hit_from((x, y, z + 0.001), (0, 0, 1)) for x, y, z in corners) >= 2.099


def test_a_path_that_is_too_short_is_refused_with_a_length_that_is_enough():
    ground, _ = house(2, path=None)
    before = everything()
    with pytest.raises(api.SetoutError, match="would need a path") as refusal:
        api.draw_stairs(ground, [(4, 1), (6, 1)])
    assert everything() == before
    needed = float(re.search(r"path ([\d.]+) long", str(refusal.value))[1])
    assert needed == 2.9
    api.draw_stairs(ground, [(4, 1), (4 + needed, 1)])


def test_the_well_follows_the_stairs_and_closes_without_them():
    ground, _ = storeys = house(2, path=None)
    whole = [api.volume(each) for each in storeys]
    api.draw_stairs(ground, PATHS["straight"])
    api.edit_stairs(ground, (5, 0.6), points=[(4, 3), (7.8, 3)], width=1.2)
    assert hit_from((7, 0.6, 4), (0, 0, -1)) == 1.1 < hit_from((7, 3.55, 4), (0, 0, -1))
    api.edit_stairs(ground, (5, 3), railing=True)
    assert hit_from((6, 3.62, 5), (0, 0, -1)) == 1.1 and is_sound(storeys)
    api.remove_stairs(ground, (5, 3))
    assert [api.volume(each) for each in storeys] == pytest.approx(whole)


EDITS = {
    "height": (lambda s: api.edit_shape(s[0], height=3), [0, 3.3, 6.2]),
    "slab": (lambda s: api.edit_shape(s[1], slab=0.25), [0, 3, 6]),
    "top side": (lambda s: api.move_side(s[1], "+Z", 0.3), [0, 2.9, 6.1]),
    "bottom side": (lambda s: api.move_side(s[0], "-Z", 0.3), [-0.3, 2.9, 5.8]),
    "stretch up": (lambda s: api.stretch(s, (0, 0, 2.3), (0, 0, 1), 0.3), [0, 3.2, 6.1]),
    "stretch up in a slab": (lambda s: api.stretch(s, (0, 0, 2.8), (0, 0, 1), 0.3), [0, 2.9, 6.1]),
    "stretch up alone": (lambda s: api.stretch(s[:1], (0, 0, 2.3), (0, 0, 1), 0.3), [0, 3.2, 6.1]),
    "stretch down": (lambda s: api.stretch(s, (0, 0, 5.2), (0, 0, -1), 0.3), [-0.3, 2.6, 5.8]),
    "stretch through the stairs": (lambda s: api.stretch(s, (6.5, 0, 0), (1, 0, 0), 2), [0, 2.9, 5.8]),
    "shrink": (lambda s: api.stretch(s, (4, 0, 0), (1, 0, 0), -0.3), [0, 2.9, 5.8]),
    "resize": (lambda s: [api.resize(each, (11, 6.2, api.size(each)[2])) for each in s[::-1]], [0, 2.9, 5.8]),
    "mirror": (lambda s: api.reflect(s, (12, 0, 0), (1, 0.5, 0), copy=False), [0, 2.9, 5.8]),
    "move": (lambda s: api.move(s[1], (0.05, -0.3, 0)), [0, 2.9, 5.8]),
    "lift": (lambda s: api.move(s[2], (0, 0, 0.1)), [0, 2.9, 5.9]),
    "turn": (lambda s: api.rotate(s[0], "Z", 33), [0, 2.9, 5.8]),
    "floor at the head": (lambda s: api.edit_room(s[2], (5, 4), level=0.2), [0, 2.9, 5.8]),
    "floor at the foot": (lambda s: api.edit_room(s[0], (5, 4), level=-0.2), [0, 2.9, 5.8]),
    "roof": (lambda s: api.roof(s[2], overhang=0.4), [0, 2.9, 5.8]),
}


@pytest.mark.parametrize("name", EDITS)
def test_storeys_stay_stacked_and_their_stairs_still_reach_after_an_edit(name):
    storeys, (change, expected) = house(), EDITS[name]
    change(storeys)
    assert heights(storeys) == expected
    assert is_sound(storeys)
    for lower, upper in pairwise(storeys):
        (found,), floors = (
            api.stairs(lower),
            [max(api.rooms(each), key=lambda room: room.area).level for each in (lower, upper)],
        )
        assert found.rise == pytest.approx(api.position(upper)[2] + floors[1] - api.position(lower)[2] - floors[0])
        assert found.rise / found.risers <= 0.19


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda s: api.move_wall(s[0], (9, 4), (-1, 0)), "A wall 6 long and the stairs"),
        (lambda s: api.move_wall(s[2], (9, 4), (-1, 0)), "A wall 6 long and the stairs from"),
        (lambda s: api.draw_walls(s[2], [(7.8, 0), (7.8, 6)]), "the stairs from 'Floor 1'"),
        (lambda s: api.draw_stairs(s[0], [(4, 3), (1, 3)]), "A wall 6 long and the stairs"),
        (lambda s: api.edit_shape(s[0], height=5), "would need a path"),
        (lambda s: api.move(s[1], (0, 0, 2)), "would need a path"),
        (lambda s: api.add_storey([(4, 0, 4, 6, 0.2), (7, 0, 7, 6, 0.2)], on=s[0]), "the stairs from 'Floor 0'"),
        (lambda s: api.add_storey([(40, 0, 44, 0, 0.2)], on=s[2]), "do not stand over"),
        (lambda s: api.add_storey(on=s[2], height=2), "above the ceiling"),
    ],
)
def test_an_edit_that_would_spoil_the_building_is_refused_and_changes_nothing(change, message):
    storeys = house()
    before = everything()
    with pytest.raises(api.SetoutError, match=message):
        change(storeys)
    assert everything() == before and [each.parent for each in storeys] == [None, *storeys[:2]]


def test_a_locked_storey_holds_up_only_the_edits_that_would_change_it():
    ground, first = house(2)
    api.lock(first)
    before = everything()
    for change in (
        lambda: api.remove_stairs(ground, (7, 0.6)),
        lambda: api.edit_shape(ground, height=2.7),
        lambda: api.add_storey(on=ground),
        lambda: api.add_storey(on=first),
        lambda: api.remove_storey(ground),
        lambda: api.remove_storey(first),
    ):
        with pytest.raises(api.SetoutError, match="'Floor 1' is locked"):
            change()
    assert everything() == before
    api.move_wall(ground, (3, 1), (0.2, 0))


@pytest.mark.parametrize("at", [(0, 0, 0), (500_000.25, 6_700_000.5, 10)])
def test_a_storey_goes_in_between_and_comes_out_again(at):
    api.set_origin(at)
    storeys = house(at=at)
    api.rotate(storeys[0], "Z", 20)
    api.roof(storeys[2])
    x, y, z = in_small_room(storeys[2])
    bed, lamp = api.add_block((1, 1, 0.5), (x, y, z + 0.25)), api.add_block((0.2, 0.2, 0.2), (x, y, z - 0.6))
    before = [(api.position(each), api.shape(each)) for each in (*storeys, bed, lamp)]
    middle = api.add_storey(on=storeys[0], height=3, slab=0.2)
    assert [each.parent for each in (middle, *storeys[1:])] == [storeys[0], middle, storeys[1]]
    assert [round(z - at[2], 9) for z in heights([middle, *storeys[1:], bed, lamp])] == [2.95, 6.3, 9.2, 9.45, 8.6]
    assert kinds(middle) == [] and can_climb([storeys[0], middle]) and not can_climb(storeys)
    api.remove_storey(middle)
    for each, (position, shape) in zip((*storeys, bed, lamp), before, strict=True):
        assert api.position(each) == pytest.approx(position, abs=1e-8) and api.shape(each) == shape


def test_the_next_storey_takes_the_place_of_the_lowest():
    ground, *rest = house(at=(5, 0, 1))
    api.remove_storey(ground)
    assert [api.position(each) for each in rest] == [(5, 0, 1), (5, 0, 3.9)]
    assert rest[0].parent is None and api.shape(rest[0]).wells == () and is_sound(rest)


def test_the_roof_goes_to_the_top_with_its_gables_and_comes_back():
    (ground,) = house(1)
    api.roof(ground, pitch=40, overhang=0.3, gables=[(0, 3)])
    roofed = api.volume(ground)
    first = api.add_storey(on=ground)
    bare = api.volume(ground)
    assert (kinds(ground), kinds(first)) == ([], ["ROOF"])
    assert api.volume(first) == pytest.approx(roofed + 0.9 * 2.1 * 0.2)
    api.extrude(ground, "-Z", 0.1)
    api.remove_feature(ground, api.features(ground)[0].id)
    api.move(first, (0.1, 0, 0))
    api.remove_storey(first)
    assert bare < api.volume(ground) == pytest.approx(roofed)


def test_the_roof_waits_on_an_empty_storey_for_its_walls():
    (ground,) = house(1)
    api.roof(ground)
    first = api.add_storey(on=ground, empty=True)
    api.draw_walls(first, [(0, 0), (3, 0), (3, 6), (0, 6)], closed=True)
    assert api.check() == [] and hit_from((1.5, 3, 20), (0, 0, -1)) == round(20 - 5.65 - 1.6 * math.tan(math.pi / 6), 4)


def test_a_room_with_no_floor_makes_a_hall_with_a_balcony():
    _, first = house(2, path=None)
    api.draw_walls(first, [(5, 0), (5, 6)], thickness=0.1, height=1)
    api.edit_room(first, (7, 3), floor=False)
    assert hit_from((7, 3, 0.001), (0, 0, 1)) == 5.499 and hit_from((4, 3, 0.001), (0, 0, 1)) == 2.599
    assert hit_from((4, 3, 4.5), (1, 0, 0)) == 4.9 and hit_from((4, 3, 3.5), (1, 0, 0)) == 0.95
    api.move_wall(first, (5, 1), (1, 0))
    assert hit_from((5.5, 3, 0.001), (0, 0, 1)) == 2.599 and api.check() == []
    api.remove_storey(first)
    assert hit_from((7, 3, 0.001), (0, 0, 1)) == 2.599


def test_a_wall_that_storeys_have_in_one_place_is_edited_in_all():
    storeys = house()
    api.remove_wall(storeys[1], (3, 1))
    api.move_wall(storeys, (3, 1), (0.4, 0))
    api.move_corner(storeys, (0, 6), (-1, 6))
    api.add_window(storeys, (9, 4))
    assert api.walls(storeys[0]) == api.walls(storeys[2]) and api.walls(storeys[1]) == api.walls(storeys[0])[:4]
    assert api.walls(storeys[2])[4].start == (3.4, 0) and len(api.openings(kind="WINDOW")) == 6


def test_stairs_stand_alone_and_collide_as_a_ramp():
    stairs = api.draw_stairs(None, [(10, 0, 1), (13, 0), (13, 3)], width=1.2, rise=1.8)
    assert api.stairs(stairs) == [api.Staircase([(10, 0), (13, 0), (13, 3)], 1.2, 10, 1.8, False)]
    api.add_block((2, 2, 1), (9, 0, 0.5)), api.add_block((2, 2, 1), (13, 4, 2.3))
    assert api.walk((9, 0, 1), [(13, 4, 2.8)], step=0.02)[0].reached
    with pytest.raises(api.SetoutError, match="need a rise"):
        api.draw_stairs(None, [(0, 0), (4, 0)])


@pytest.mark.parametrize("axis", [0, 2])
def test_stairs_that_blender_parts_from_their_well_are_a_problem_until_the_next_edit(axis):
    storeys = house()
    storeys[2].location[axis] += 0.1
    assert [(each.kind, each.object) for each in api.check()] == [("PARTED_STOREYS", storeys[2])]
    api.move_wall(storeys[2], (3.05, 1), (0.1, 0))
    assert is_sound(storeys)


def test_a_storey_that_is_deleted_or_only_piled_up_is_a_problem_and_a_hidden_one_is_none():
    ground, first = house(2)
    ground.hide_set(True)
    assert api.check() == []
    bpy.data.objects.remove(ground)
    assert [(each.kind, each.object) for each in api.check()] == [("PARTED_STOREYS", first)]
    api.draw_stairs(first, PATHS["U"])
    copy = api.duplicate(first)
    copy.location.z += 2.9
    assert [(each.kind, each.object) for each in api.check()] == [("PARTED_STOREYS", copy)]


def typical_floor(ground=False):
    storeys = house(1 if ground else 2)
    api.draw_stairs(storeys[-1], PATHS["U"])
    return storeys


@pytest.mark.parametrize("ground", [False, True])
def test_a_storey_that_is_repeated_upward_makes_a_building(ground):
    storeys = typical_floor(ground)
    storeys += api.repeat(storeys[-1:], 2, (0, 0, 2.9))
    assert [each.parent for each in storeys[1:]] == storeys[:-1]
    assert api.check() == [] and can_climb(storeys)


@pytest.mark.parametrize("at", [(0, 0, 0), SITE])
def test_storeys_stand_on_each_other_whatever_they_hang_from(at):
    api.set_origin(at)
    storeys = house(4, at=at)
    for each in storeys:
        hanging.hang(each, None)
    storeys[2].hide_set(True)
    api.edit_shape(storeys[0], height=3)
    between = api.add_storey(on=storeys[1])
    assert np.subtract(heights(storeys), at[2]) == pytest.approx([0, 3.3, 9.1, 12])
    api.remove_storey(between)
    storeys[2].hide_set(False)
    assert np.subtract(heights(storeys), at[2]) == pytest.approx([0, 3.3, 6.2, 9.1])
    assert api.check() == [] and [each.rise for each in api.stairs(storeys[1])] == [pytest.approx(2.9)]


def test_the_repeat_operator_makes_a_building_too():
    (ground,) = typical_floor(ground=True)
    select(ground)
    bpy.ops.setout.repeat(count=2, delta=(0, 0, 2.9))
    storeys = [ground, *ground.children_recursive]
    assert heights(storeys) == [0, 2.9, 5.8] and api.check() == []


def test_a_cellar_that_hangs_from_the_ground_floor_is_copied_with_it():
    cellar, ground = house(2)
    hanging.hang(ground, None)
    hanging.hang(cellar, ground)
    under, over = api.repeat([cellar, ground], 1, (20, 0, 0))
    assert (under.parent, over.parent) == (over, None) and api.check() == []


def test_a_house_next_door_does_not_rise_with_its_neighbour():
    own, other = house(2), house(2, at=(9, 0, 0))
    hanging.hang(other[1], None)
    api.edit_shape(own[0], height=3)
    assert heights(other) == [0, 2.9]


def test_a_group_can_be_the_typical_floor_of_a_tower():
    ground, first = typical_floor()
    copies = [copy := api.make_group([first]), *api.repeat([copy], 2, (0, 0, 2.9))]
    for each, x in ((copies[0], 3), (copies[-1], 2.9)):
        with api.edit_group(each):
            api.move_wall(first, (x, 1), (-0.1, 0))
        assert api.check() == []
    assert api.walk((1, 1, 0), [(1, 1, 8.7)])[0].reached
    crate = api.add_block((1, 1, 1), (1, 1, 6.3))
    api.edit_shape(ground, height=2.7)
    assert heights([*copies, crate]) == [2.85, 5.75, 8.65, 6.4]


def test_a_storey_goes_in_and_out_of_a_group_that_has_other_copies():
    storeys = house()
    copy = api.make_group(storeys)
    api.reflect([copy], (-5, 0, 0), (1, 0, 0))
    with api.edit_group(copy):
        between = api.add_storey(on=storeys[1])
        assert api.check() == []
        for each in (storeys[0], between, storeys[2]):
            api.remove_storey(each)
            assert api.check() == []


def test_a_twin_that_stands_elsewhere_takes_nothing_from_the_building():
    storeys = house()
    api.roof(storeys[2])
    twins = [copy_of(each, linked=True) for each in storeys[1:]]
    for each in twins:
        api.move(each, (30, 0, 0))
    api.add_window(twins[0], (37, 0))
    assert len(api.openings([storeys[1]], "WINDOW")) == 2 and can_climb(storeys)
    api.add_storey(on=storeys[2])
    assert [len(api.features(each)) for each in (storeys[2], twins[1])] == [0, 1]


def test_a_room_that_reaches_into_the_storey_above_is_a_problem():
    ground, _ = house(2)
    api.edit_room(ground, (1, 1), height=3.5)
    assert [each.kind for each in api.check()] == ["BLOCKED_OPENING", "OVERLAPPING_ROOMS"]


def test_a_roof_comes_down_over_stairs_and_stands_on_no_tread():
    ground, first = house(2)
    with pytest.raises(api.SetoutError, match="belongs on the top storey"):
        api.roof(ground)
    api.roof(first)
    ridge = hit_from((4.5, 3, 20), (0, 0, -1))
    api.remove_storey(first)
    assert hit_from((4.5, 3, 20), (0, 0, -1)) == pytest.approx(ridge + 2.9) and api.check() == []


def test_each_half_of_a_split_storey_has_its_own_openings():
    ground, _ = house(2)
    front, back = api.split(ground, (2, 0, 0), (1, 0, 0))
    assert [[each.center[:2] for each in api.openings([half])] for half in (front, back)] == [
        [(3, 4), (7, 6)],
        [(0, 3)],
    ]
    assert api.check() == []


def test_each_half_of_a_split_storey_has_what_is_left_of_its_rooms_walls_and_stairs(tmp_path):
    ground, _ = house(2)
    whole = [room.area for room in api.rooms(ground)]
    front, back = api.split(ground, (2, 0, 0), (1, 0, 0))
    assert [room.area for room in api.rooms(back)] == [pytest.approx(1.9 * 5.8)]
    assert sorted(room.area for room in api.rooms(front)) == pytest.approx([0.95 * 5.8, max(whole)])
    assert max(x for wall in api.walls(back) for x, _ in (wall.start, wall.end)) == 2 and len(api.walls(back)) == 3
    assert (len(api.stairs(front)), api.stairs(back)) == (1, [])
    with pytest.raises(api.SetoutError, match="no wall at 7, 0"):
        api.add_door(back, (7, 0))
    api.export(tmp_path / "plan.svg", [back])
    assert (tmp_path / "plan.svg").read_text().count("m²") == 1 and "11.0" in (tmp_path / "plan.svg").read_text()
    api.move(back, (-1, 0, 0))
    assert api.check() == []


@pytest.mark.parametrize("way", [1, -1])
def test_the_stairs_of_either_half_still_reach_and_their_well_follows_them(way):
    ground, first = house(2)
    (half,) = [each for each in api.split(ground, (2, 0, 0), (way, 0, 0)) if api.stairs(each)]
    assert api.stairs(half)[0].rise == 2.9 and api.check() == []
    api.edit_stairs(half, PATHS["U"][0], points=PATHS["straight"])
    assert len(api.shape(first).wells) == 1 and api.check() == []
    assert api.walk((4, 4, 0), [(4, 4, 2.9)])[0].reached


def test_a_building_whose_mirror_was_applied_is_rebuilt_where_it_stands():
    storeys = house()
    storeys[0].scale.x = -1
    shown = drawn()
    select(*storeys)
    bpy.ops.object.transform_apply(location=False, rotation=False)
    for problem in [each for each in api.check() if each.kind == "MESH_EDITED"]:
        api.rebuild(problem.object)
    assert_same(drawn(), shown)
    assert api.check() == []


def test_a_storey_on_one_half_is_that_half():
    (ground,) = house(1)
    api.roof(ground)
    api.split(ground, (2, 0, 0), (1, 0, 0), "BACK")
    upper = api.add_storey(on=ground)
    assert [room.area for room in api.rooms(upper)] == [pytest.approx(1.9 * 5.8)]
    assert [each.kind for each in api.features(upper)] == ["ROOF", "SPLIT"] and api.check() == []


def test_a_carve_takes_from_a_room_only_where_it_takes_floor_and_ceiling():
    (ground,) = house(1)
    whole = sum(room.area for room in api.rooms(ground))
    api.carve([ground], api.add_block((1, 1, 1), (1, 1, 0)))
    api.carve([ground], api.add_block((1, 2, 9), (6, 3, 0)))
    assert sum(room.area for room in api.rooms(ground)) == pytest.approx(whole - 2)
    assert sorted(len(room.holes) for room in api.rooms(ground)) == [0, 1]


def is_in(brush, points):
    return (points @ np.array([face.normal for face in brush]).T <= [face.offset + 1e-6 for face in brush]).all(axis=1)


def test_a_building_without_windows_is_a_sealed_map_of_few_brushes(tmp_path):
    storeys = house(2, railing=True)
    api.remove_openings([each for each in api.openings() if each.center[0] != 3])
    api.edit_room(storeys[0], (1, 1), level=-0.1)
    api.roof(storeys[1], overhang=0.3)
    api.rotate(storeys[0], "Z", 25)
    api.export(tmp_path / "house.map")
    brushes = [brush for entity in map_reader.read((tmp_path / "house.map").read_text()) for brush in entity.brushes]
    assert len(brushes) < 80
    assert sum(map(map_reader.volume, brushes)) == pytest.approx(sum(map(api.volume, storeys)), rel=1e-4)
    # A box through the middle of the outer walls and slabs, with points on every level where two brushes meet.
    heights = sorted({*np.arange(-0.1, 5.6, 0.1).round(2), 2.75, 5.55})
    grid = np.array(list(product(np.linspace(0, 9, 91), np.linspace(0, 6, 61), heights)))
    skin = grid[np.isin(grid[:, 0], (0, 9)) | np.isin(grid[:, 1], (0, 6)) | np.isin(grid[:, 2], (-0.1, 5.55))]
    points = 32 * skin @ turn_matrix("Z", 25).T
    assert np.any([is_in(brush, points) for brush in brushes], axis=0).all()


@each_format
def test_an_engine_gets_the_steps_to_see_and_a_few_convex_pieces_with_ramps(tmp_path, suffix):
    ground, first = house(2)
    api.export(path := tmp_path / f"house{suffix}", collision=True)
    items = [item for item in read(path).values() if len(item.points)]
    *pieces, _, _ = sorted(items, key=lambda item: len(item.polygons))
    assert len(pieces) < 50 and all(piece.is_convex for piece in pieces)
    steps, whole = 16 * 1.9 / 8 * 2.9 / 16 / 2, api.volume(ground) + api.volume(first)
    assert sum(item.volume for item in items) == pytest.approx(2 * whole - steps, abs=0.02)


def test_stairs_that_end_at_a_wall_are_left_sideways_past_their_railing():
    assert is_sound(house(2, path=[(5, 3), (8.9, 3)], railing=True))


def test_stairs_that_end_over_a_void_are_a_problem():
    _, first = house(2)
    api.edit_room(first, (5, 5), floor=False)
    assert [each.message for each in api.check()] == [
        "The stairs of 'Floor 0' end where 'Room 1' of 'Floor 1' has no floor"
    ]


def test_stairs_reach_the_next_floor_from_outdoors_and_a_terrace_from_indoors():
    (ground,) = house(1)
    api.draw_stairs(ground, [(9.6, 0), (9.6, 4)])
    api.draw_stairs(ground, PATHS["U"])
    api.add_storey([(0, 0, 3, 0, 0.2), (3, 0, 3, 6, 0.2), (3, 6, 0, 6, 0.2), (0, 6, 0, 0, 0.2)], on=ground)
    assert [each.rise for each in api.stairs(ground)] == [2.9, 2.75] and api.check() == []
