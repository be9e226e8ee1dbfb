"""Edits across a level that must give the right answer, or a refusal that names its cause."""

import bpy
import numpy as np
import pytest
from pytest import approx
from setout import api
from setout.api import Reason
from setout.host import live
from setout.model import rotations
from setout.model.solids import build
from setout.scene.snapshot import level
from setout.scene.store import blocks, identity

from blender.scenes import copy_of, empty, everything, parent, refused, update
from plain.level import furnished

X, Y, Z = np.identity(3)
DOOR = (1, 2.1)


def box(low, high, name="Block", add=api.add_block, **more):
    return add(np.subtract(high, low), np.add(low, high) / 2, name=name, **more)


def room(low, high, name="Room", wall=0.25):
    block = box(low, high, name)
    api.hollow(block, wall)
    return block


def two_rooms():
    a, b = room((0, 0, 0), (6, 5, 3), "A"), room((6, 0, 0), (10, 5, 3), "B")
    api.cut_through([a, b], (6, 2, 1.3), X, DOOR)
    return a, b


def span(obj, axis=0):
    points = build(blocks.read(obj)).solid.vertices @ rotations.to_matrix(api.orientation(obj)).T + api.position(obj)
    return approx((points[:, axis].min(), points[:, axis].max()))


def shown_span(obj):
    update()
    xs = [(obj.matrix_world @ v.co).x for v in obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices]
    return approx((min(xs), max(xs)))


def doors(objects=None):
    return [(*each.center, each.width, each.height) for each in api.openings(objects)]


def kinds():
    return [problem.kind for problem in api.check()]


@pytest.mark.parametrize(
    "edit",
    [
        lambda b: api.move_side(b, "-Z", 0.5),
        lambda b: api.move_side(b, "-Z", 2.5),
        lambda b: api.move_side(b, "-Z", -0.5),
        lambda b: api.resize(b, (4, 5, 4)),
        lambda b: api.resize(b, (4, 1.5, 3)),
        lambda b: api.edit_feature(b, 1, amount=0.1),
    ],
)
def test_v3_no_edit_of_one_room_shrinks_the_door_of_the_next(edit):
    a, b = two_rooms()
    volume, before = api.volume(a), everything()
    said = []
    try:
        said = edit(b)
    except api.SetoutError as refusal:
        assert "'A'" in str(refusal) or "'B'" in str(refusal)
        assert everything() == before
    assert api.volume(a) == approx(volume) and api.features(a)[1].size == DOOR and bool(kinds()) == bool(said)


def test_v3_a_door_cannot_be_slid_off_the_wall_of_the_next_room():
    a, b = room((0, 0, 0), (6, 5, 3), "A"), room((6, 0, 0), (10, 12, 3), "B")
    api.cut_through([a, b], (6, 2, 1.3), X, DOOR)
    with refused(Reason.OFF_FACE, "'A'"):
        api.edit_openings(api.openings([b]), at=(6, 9))
    assert doors([a]) == [approx((6, 2, 1.3, 1, 2.1))]


def test_v3_a_copy_in_place_has_a_door_of_its_own():
    a, b = two_rooms()
    copies = [api.duplicate(a), api.duplicate(b)]
    api.edit_feature(a, 2, size=(1.5, 2.1))
    assert [api.features(each)[1].size[0] for each in (a, b, *copies)] == [1.5, 1.5, 1, 1]
    api.edit_feature(copies[1], 2, size=(0.8, 2.1))
    assert [api.features(each)[1].size[0] for each in (a, b, *copies)] == [1.5, 1.5, 0.8, 0.8]


def test_v3_a_door_up_to_the_ceiling_does_not_grow_through_the_ceiling_of_the_next_room():
    a, b = room((0, 0, 0), (6, 5, 2.6), "A"), room((6, 0, 0), (10, 5, 2.6), "B")
    api.cut_through([a, b], (6, 2, 1.3), X, DOOR)
    before = doors(), api.volume(b)
    api.move_side(a, "+Z", 2.5)
    assert (doors(), api.volume(b)) == before


def test_v3_a_widened_door_goes_on_over_a_joint_into_a_block_that_is_shown():
    wall = [box((0, 0, 0), (0.2, 5, 3)), box((0.2, 0, 0), (0.4, 2.6, 3))]
    beside = box((0.2, 2.6, 0), (0.4, 5, 3))
    api.cut_through(wall, (0.2, 2, 1.3), X, DOOR)
    beside.hide_set(True)
    with refused(Reason.OFF_FACE, "would not fit"):
        api.edit_openings(api.openings(wall), width=1.6)
    beside.hide_set(False)
    api.edit_openings(api.openings(wall), width=1.6)
    assert api.volume(beside) == approx(0.2 * (2.4 * 3 - 0.2 * 2.1))


def test_the_snapshot_sees_one_block_hidden_as_another_is_shown():
    a, b = two_rooms()
    a.hide_set(True)
    assert [each.object for each in level.current().counting()] == [b]
    a.hide_set(False)
    b.hide_set(True)
    assert [each.object for each in level.current().counting()] == [a]


def test_v3_a_door_across_a_joint_changes_and_goes_in_both_halves():
    walls = [box((x, 0, 0), (x + 3, 0.2, 3)) for x in (0, 3)]
    api.cut_through(walls, (3.1, 0, 1.05), Y, DOOR)
    assert doors() == [approx((3.1, 0.1, 1.05, 1, 2.1))]
    api.edit_feature(walls[0], 1, size=(0.4, 2.4))
    assert [api.features(each)[0].size for each in walls] == [(0.4, 2.4), (0.6, 2.4)]
    api.edit_openings(api.openings(), width=2)
    assert [api.features(each)[0].size for each in walls] == [(0.9, 2.4), (1.1, 2.4)]
    api.remove_feature(walls[1], 1)
    assert [api.features(each) for each in walls] == [[], []]


def test_v2_only_the_fabric_grows():
    hall = room((0, 0, 0), (10, 8, 3))
    partition = box((4.96, 0.25, 0.25), (5.06, 3, 2.75))
    table, column = box((4.3, 4, 0.25), (5.5, 4.8, 1)), box((4.85, 6, 0.25), (5.25, 6.4, 2.75))
    beam = box((0.25, 7, 2.45), (9.75, 7.2, 2.75))
    assert api.stretch([hall, partition, table, column, beam], (5, 0, 0), X, 2) == []
    assert [span(each) for each in (hall, partition, table, column, beam)] == [
        (0, 12),
        (6.96, 7.06),
        (4.3, 5.5),
        (6.85, 7.25),
        (0.25, 11.75),
    ]


@pytest.mark.parametrize("x", [3.5, 5, 6.5])
def test_v2_stairs_keep_their_size_and_their_well(x):
    lower, upper = room((0, 0, 0), (10, 6, 3)), room((0, 0, 3), (10, 6, 6))
    stairs = api.add_stairs((1.2, 4, 3), (5, 1, 1.75), steps=16)
    api.rotate(stairs, "Z", -90)
    api.cut_through([lower, upper], (5, 1, 3), Z, (4, 1.2))
    assert api.walk((1, 4, 0.25), [(1, 4, 3.25)])[0].reached
    api.stretch([lower, upper, stairs], (x, 0, 0), X, 2)
    (well,) = api.openings()
    assert api.size(stairs) == (1.2, 4, 3) and (well.center[0] - 2, well.center[0] + 2) == span(stairs)
    assert api.walk((1, 4, 0.25), [(1, 4, 3.25)])[0].reached


def test_v2_rooms_are_not_pushed_into_each_other():
    level = [
        room((0, 4, 0), (10, 8, 3), "Hall"),
        room((0, 0, 0), (4, 4, 3), "West"),
        room((6, 0, 0), (10, 4, 3), "East"),
    ]
    with refused(Reason.TOO_LARGE, "'West' into 'East'"):
        api.stretch(level, (5, 0, 0), X, -4)
    api.stretch(level, (5, 0, 0), X, -2)
    assert span(level[2]) == (4, 8) and kinds() == []


def test_v2_a_table_is_not_pushed_into_the_next_room():
    level = [*two_rooms(), box((3.5, 3, 0.25), (4.7, 3.8, 1), "Table")]
    with refused(Reason.TOO_LARGE, "'Table'"):
        api.stretch(level, (5.65, 0, 0), X, -3)


def test_v2_each_door_of_a_row_goes_with_its_own_side():
    wall = box((0, 0, 0), (12, 0.2, 3))
    api.cut_opening(wall, "-Y", DOOR, (1, 0), count=3, spacing=4)
    before = api.features(wall)
    api.stretch([wall], (3.2, 0, 0), X, 0.6)
    assert [each.center[0] for each in api.openings()] == approx([1.5, 6.1, 10.1]) and len(api.features(wall)) == 1
    api.stretch([wall], (3.2, 0, 0), X, -0.6)
    assert api.features(wall) == before


def test_v2_children_move_by_where_they_are_and_not_by_their_parents():
    top, hall = empty(location=(10, 0, 0)), room((0, 0, 0), (6, 4, 3))
    crates = [box((x - 0.25, 1, 0.25), (x + 0.25, 1.5, 0.75)) for x in (1, 5)]
    parent(hall, top)
    for crate in crates:
        parent(crate, hall)
    api.stretch([top, hall, *crates], (3, 0, 0), X, 2)
    assert [api.position(each)[0] for each in (top, *crates)] == approx([12, 1, 7]) and span(hall) == (0, 8)


def test_v2_a_slanted_corridor_keeps_its_angle_or_the_edit_says_so():
    corridor = api.add_prism([(0, 0), (2, 0), (6, 4), (4, 4)], 3, name="Corridor")
    (warning,) = api.stretch([corridor], (0, 2, 0), Y, 2)
    assert "'Corridor'" in warning and "11.3°" in warning


@pytest.mark.parametrize("axis", range(3))
@pytest.mark.parametrize("cut", [lambda s: api.split(s, (0.2, 0, 0), X, "BACK"), lambda s: api.hollow(s, 0.05)])
def test_v2_stairs_with_features_come_back_as_they_were(cut, axis):
    stairs = api.add_stairs((2, 4, 3), (0, 0, 0), steps=10)
    cut(stairs)
    before = api.shape(stairs), api.volume(stairs), api.position(stairs)
    for amount in (1, -1):
        api.stretch([stairs], (-0.1, 0.1, 0.1), np.identity(3)[axis], amount)
    assert (api.shape(stairs), approx(api.volume(stairs)), api.position(stairs)) == before


def test_v5_a_door_that_is_narrowed_is_a_problem():
    a, b = two_rooms()
    api.move(b, (0, 0.7, 0))
    assert kinds() == ["BLOCKED_OPENING"] * 2 and "narrowed to 0.3 m by 2.1 m" in api.check([a])[0].message
    api.move(b, (0, -0.7, 0))
    box((5, 0.25, 2), (5.75, 4, 2.2), "Flight")
    assert "'Flight'; the player needs" in api.check([a])[0].message


def test_v5_two_rooms_that_overlap_are_a_problem_but_not_a_booth_in_a_hall():
    hall, _ = room((0, 0, 0), (10, 8, 4)), room((1, 1, 0.25), (3, 3, 2.75))
    side = room((9.75, 0, 0), (14, 8, 4))
    assert kinds() == []
    api.move(side, (-1, 0, 0))
    assert kinds() == ["OVERLAPPING_ROOMS"] and hall.name in api.check()[0].message


def instance_of(obj):
    kit = bpy.data.collections.new("Kit")
    obj.users_collection[0].objects.unlink(obj)
    kit.objects.link(obj)
    return empty("Copy", instance_type="COLLECTION", instance_collection=kit)


def as_cutter(obj):
    obj.display_type = "WIRE"
    box((50, 0, 0), (51, 1, 1)).modifiers.new("Cut", "BOOLEAN").object = obj


def as_plain_mesh(obj):
    api.make_plain(obj)


def arrayed_into_it(obj):
    api.move(obj, (0, -4, 0))
    obj.modifiers.new("Row", "ARRAY").relative_offset_displace = (0, 2, 0)


PLUGS = {
    "a block": (lambda obj: None, True),
    "an instance": (instance_of, True),
    "a plain mesh": (as_plain_mesh, True),
    "a modifier's copy": (arrayed_into_it, True),
    "collision only": (lambda obj: api.set_collision(obj, "ONLY"), True),
    "no collision": (lambda obj: api.set_collision(obj, "NONE"), False),
    "hidden": (lambda obj: obj.hide_set(True), False),
    "a Boolean cutter": (as_cutter, False),
}


@pytest.mark.parametrize("plug", PLUGS)
def test_v5_the_check_and_the_walk_agree_on_what_stands_in_a_doorway(plug):
    change, is_in_the_way = PLUGS[plug]
    two_rooms()
    change(box((5.8, 1, 0), (6.2, 3, 2.6), "Plug"))
    assert ("BLOCKED_OPENING" in kinds()) == is_in_the_way
    assert api.walk((1, 1, 0.25), [(8, 4, 0.25)])[0].reached != is_in_the_way


@pytest.mark.parametrize("seed", range(12))
def test_v5_a_door_that_the_walk_cannot_pass_is_a_problem(seed):
    rng = np.random.default_rng(seed)
    two_rooms()
    # From one side or from above, by clearly more or less than the player can spare.
    is_tight = bool(rng.integers(2))
    if rng.integers(2):
        box((5.8, 1, 0.25), (6.2, 1.5 + rng.uniform(*((0.5, 0.9) if is_tight else (0.05, 0.25))), 2.6))
    else:
        box((5.8, 1, 2.35 - rng.uniform(*((0.4, 1.5) if is_tight else (0.05, 0.2)))), (6.2, 3, 2.6))
    assert ("BLOCKED_OPENING" in kinds()) == is_tight != api.walk((1, 1, 0.25), [(8, 4, 0.25)])[0].reached


@pytest.mark.parametrize(("center", "fits"), [((3, 0, 0), "0.9 by 1.05"), ((0.25, 0, 1.05), "0.7 by 2.1")])
def test_v5_an_opening_is_not_trimmed(center, fits):
    wall = box((0, 0, 0), (6, 0.2, 2.6), "Wall")
    with refused(Reason.OFF_FACE, fits):
        api.cut_through([wall], center, Y, (0.9, 2.1))


def test_v5_an_opening_in_a_round_wall_runs_the_way_that_was_asked():
    tower = api.add_cylinder((6, 6, 3), (0, 0, 1.5), segments=24, name="Tower")
    api.hollow(tower, 0.3)
    id = api.cut_through([tower], (0, -3, 1.35), Y, DOOR)[tower]
    solid = build(blocks.read(tower)).solid
    jambs = [face.points for face in solid.faces if face.name.startswith(f"opening{id}") and abs(face.normal[0]) > 0.5]
    assert sorted({round(x, 6) for points in jambs for x in points[:, 0]}) == [-0.5, 0.5]


def test_v4_a_mirror_image_has_its_modifiers_mirrored():
    post = api.add_block((1, 1, 1), (2, 0, 0))
    row = post.modifiers.new("Row", "ARRAY")
    row.count, row.relative_offset_displace = 4, (2, 0, 0)
    (image,) = api.reflect([post], (0, 0, 0), X)
    assert (shown_span(post), shown_span(image), tuple(image.scale)) == ((1.5, 8.5), (-8.5, -1.5), (1, 1, 1))


def test_v4_a_block_is_mirrored_with_its_cutter_or_not_at_all():
    wall, cutter = box((1, 0, 0), (5, 1, 3), "Wall"), box((4, -1, -1), (6, 2, 4), "Cutter")
    wall.modifiers.new("Cut", "BOOLEAN").object = cutter
    with refused(Reason.BAD_VALUE, "'Wall' uses 'Cutter'"):
        api.reflect([wall], (0, 0, 0), X)
    assert shown_span(api.reflect([wall, cutter], (0, 0, 0), X)[0]) == (-4, -1)


@pytest.mark.parametrize("keep", ["BOTH", "FRONT"])
def test_v4_splitting_a_twin_in_two_takes_nothing_from_the_other(keep):
    block = api.add_block((4, 2, 2))
    twin = copy_of(block, linked=True)
    api.move(twin, (0, 5, 0))
    parts = api.split(block, (0, 0, 0), X, keep)
    # Trimming one is an edit of the solid that they share.
    assert (sum(map(api.volume, parts)), api.volume(twin)) == approx((16, 16) if keep == "BOTH" else (8, 8))


def test_n1_a_script_s_resize_leaves_a_door_where_it_is():
    wall = api.add_block((4, 0.2, 3), (0, 0, 1.5))
    api.cut_opening(wall, "-Y", DOOR, (1, 0))
    before = doors()
    api.resize(wall, (8, 0.2, 3))
    assert doors() == before


def test_a_script_s_walk_has_the_scene_s_player_in_the_scene_s_units():
    bpy.context.scene.unit_settings.scale_length = 0.01
    a, b = room((0, 0, 0), (600, 500, 300), wall=25), room((600, 0, 0), (1000, 500, 300), wall=25)
    api.cut_through([a, b], (600, 200, 85), X, (50, 120))
    assert not api.walk((100, 100, 25), [(800, 400, 25)])[0].reached
    assert api.walk((100, 100, 25), [(800, 400, 25)], height=100, radius=20)[0].reached


@pytest.mark.parametrize("seed", range(100, 106))
def test_v2_a_furnished_level_in_blender_equals_a_fresh_build(seed):
    def put(name, block, frame):
        if block:
            return live.world.add(name, block, frame)
        lamp = empty(name)
        api.set_position(lamp, frame.translation)
        return lamp.session_uid

    def set_parent(id, to):
        identity.find(id).parent = identity.find(to)
        update()

    level = furnished.Level(seed, live.world, put, set_parent)
    assert [verdict for verdict in furnished.verdicts(level) if verdict.startswith("wrong")] == []
