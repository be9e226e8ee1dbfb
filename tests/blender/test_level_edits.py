"""Section V: edits across blocks."""

import math
import random

import bpy
import numpy as np
import pytest
from pytest import approx
from setout import api
from setout.api import Reason
from setout.model import rotations
from setout.model.solids import build
from setout.scene.store import blocks

from blender.scenes import SITE, empty, everything, refused, update

DOOR = (1, 2.1)
X, Y, Z = np.identity(3)


class Site:
    """Places things by measurements from the corner of a building that is turned, at map coordinates."""

    def __init__(self, degrees=0, corner=SITE):
        api.set_origin(SITE)
        self.degrees, self.corner = degrees, np.array(corner)
        self.axes = rotations.to_matrix(rotations.about(Z, degrees))

    def at(self, *point):
        return self.corner + self.axes @ point

    def way(self, direction):
        return self.axes @ direction

    def box(self, low, high, add=api.add_block, **more):
        block = add(np.subtract(high, low), self.at(*np.add(low, high) / 2), **more)
        api.rotate(block, "Z", self.degrees)
        return block

    def room(self, low, high):
        block = self.box(low, high)
        api.hollow(block, 0.25)
        return block

    def level(self, width=6, depth=7, height=3):
        """Two rooms with a door between, a slab with a stairwell over the first, stairs, a wing, a fence and a lamp."""
        hall, side = self.room((0, 0, 0), (width, depth, height)), self.room((width, 0, 0), (width + 4, depth, height))
        api.cut_through([hall, side], self.at(width, 1.5, 1.3), self.way(X), DOOR)
        api.cut_opening(hall, "-Y", (1, 1.5), (0.5, 0.5), outline="ARCH")
        api.cut_opening(hall, "-Y", (0.5, 1), (width - 1, 1))
        api.cut_opening(side, "+Y", (4, 0.2), (0, height - 0.2), 0.1)
        slab = self.box((0, 0, height), (width, depth, height + 0.2))
        api.cut_through([hall, slab], self.at(1, 1.75, height), Z, (1, 2.5))
        stairs = self.box((0.5, 0.5, 0.25), (1.5, 3, height + 0.2), api.add_stairs, steps=15)
        wing = self.box((0, -3, 0), (1, -1, height))
        api.extrude(wing, "+X", width)
        path = [(-1, -4), (-1, depth + 1), (width + 5, depth + 1)]
        fence, yard = (
            api.add_walls(path, 1, 0.1, self.corner),
            api.add_prism(
                [(-2, -5), (width + 6, -5), (width + 6, depth + 2), (-2, depth + 2)], 0.3, self.at(0, 0, -0.3)
            ),
        )
        lamp = empty()
        api.set_position(lamp, self.at(width + 2, depth - 1, height - 0.3))
        for each in (fence, yard):
            api.rotate(each, "Z", self.degrees)
        return [hall, side, slab, stairs, wing, fence, yard, lamp]


def corners(obj):
    """Its vertices as true positions less the site's, in no order that depends on how it was made."""
    own = build(blocks.read(obj)).solid.vertices if api.is_block(obj) else np.zeros((1, 3))
    points = own @ rotations.to_matrix(api.orientation(obj)).T + np.subtract(api.position(obj), SITE)
    return points[np.argsort(points @ (0.8137, 0.5113, 0.2764))]


def assert_same(ours, fresh):
    for own, other in zip(ours, fresh, strict=True):
        assert corners(own) == approx(corners(other), abs=1e-6), own.name
        assert not api.is_block(own) or (len(api.features(own)), tuple(own.scale)) == (
            len(api.features(other)),
            (1, 1, 1),
        )


@pytest.mark.parametrize("seed", range(8))
def test_v2_a_stretched_level_equals_the_level_built_at_the_new_size(seed):
    rng = random.Random(seed)
    site = Site(rng.choice((0, 90, rng.uniform(0, 360), rng.uniform(0, 360))))
    size = [rng.randint(24, 32) / 4, rng.randint(28, 36) / 4, rng.randint(13, 16) / 4]
    level = site.level(*size)
    if seed % 2:
        level[-1].parent = level[seed // 2 % 2]
        api.set_position(level[-1], site.at(size[0] + 2, size[1] - 1, size[2] - 0.3))
    for axis in rng.sample(range(3), 3):
        amount = rng.choice((-0.25, 0.5, 1.3, 2))
        api.stretch(level, site.at(3.5, 4.5, 2.6), site.way(np.identity(3)[axis]), amount)
        size[axis] += amount
    assert_same(level, site.level(*size))


@pytest.mark.parametrize("seed", range(6))
def test_v4_a_mirror_image_is_one_and_mirroring_twice_gives_the_original(seed):
    rng = random.Random(seed)
    site = Site(rng.uniform(0, 360))
    level = site.level()
    tower = site.box((20, 0, 0), (24, 4, 4), api.add_cylinder, segments=7)
    api.bevel(tower, "+Z", 0.1)
    api.extrude(tower, api.inset(tower, "side102.86", 0.2), -0.3)
    api.split(level[4], site.at(2, -2, 2), site.way((1, 0.3, 1)), "BACK")
    api.carve([level[6]], site.box((8, -4, -1), (9, -3, 1), api.add_wedge))
    level.append(tower)
    point, normal = site.at(-3, 1, 2), site.way([X, Y, Z, (1, 1, 0), (1, 2, 3), -X][seed])
    images, unit = api.reflect(level, point, normal), normal / np.linalg.norm(normal)
    for obj, image in zip(level, images, strict=True):
        mirrored = corners(obj) - 2 * np.outer((corners(obj) - (point - SITE)) @ unit, unit)
        assert np.abs(mirrored[:, None] - corners(image)).max(axis=2).min(axis=1).max() < 1e-6, obj.name
    assert api.reflect(images, point, normal, copy=False) == images
    assert_same(images, level)
    assert [api.features(each) for each in images[:4]] == [api.features(each) for each in level[:4]]


def test_v4_a_mirror_image_keeps_its_paint_its_children_and_what_is_muted():
    room, red = api.add_block((6, 4, 3)), bpy.data.materials.new("Red")
    api.set_face_material(room, "+X", red)
    api.hollow(room, 0.25)
    api.cut_opening(room, "hollow1.+X", (1, 1), (0.5, 1), 0.2)
    api.edit_feature(room, 1, muted=True)
    bpy.ops.mesh.primitive_monkey_add(location=(2, 1, 0))
    monkey = bpy.context.object
    monkey.parent = room
    image, its_monkey = api.reflect([room, monkey], (5, 0, 0), X)
    update()
    assert (api.face_material(image, "-X"), api.face_material(image, "+X")) == (red, None)
    assert (its_monkey.parent, api.position(its_monkey), its_monkey.matrix_world.is_negative) == (
        image,
        (8, 1, 0),
        True,
    )
    for each in (room, image):
        api.edit_feature(each, 1, muted=False)
    assert sorted(corners(image)[:, 0] + SITE[0]) == approx(sorted(10 - corners(room)[:, 0] - SITE[0]))


@pytest.mark.parametrize("seed", range(8))
def test_v4_split_halves_add_up_to_the_whole(seed):
    rng = random.Random(seed)
    site = Site(rng.uniform(0, 360))
    room = site.room((0, 0, 0), (6, 4, 3))
    api.cut_opening(room, "-Y", DOOR, (2, 0.25))
    whole, point = api.volume(room), site.at(rng.uniform(1, 5), 2, 1.5)
    normal = site.way(X) if seed == 0 else np.array([rng.uniform(-1, 1) for _ in range(3)])
    front, back = api.split(room, point, normal)
    assert front == room and api.volume(front) + api.volume(back) == approx(whole, abs=1e-5)
    assert ((corners(front) + SITE - point) @ normal).min() > -2e-3 < -((corners(back) + SITE - point) @ normal).max()
    api.edit_feature(back, 3, muted=True)
    assert api.volume(back) == approx(whole)


def test_v4_a_pitched_roof_is_two_splits_that_stay_editable():
    house = api.add_block((4, 6, 4), (0, 0, 2))
    for side in (1, -1):
        assert api.split(house, (0, 0, 4), (side, 0, 1), keep="back") == [house]
    assert api.volume(house) == approx(48 + 24)
    api.stretch([house], (0, 0, 1), Z, 1)
    api.stretch([house], (0, 0, 1), Y, 2)
    assert api.volume(house) == approx((12 + 4) * 8)
    api.edit_feature(house, 2, amount=math.sqrt(0.5))
    assert api.volume(house) == approx(17.5 * 8)


def test_v4_a_carve_can_be_moved_muted_and_removed_and_outlives_its_cutter():
    site = Site(33)
    wall, far, cutter = (
        site.box((0, 0, 0), (6, 0.5, 3)),
        site.box((0, 5, 0), (6, 6, 3)),
        site.box((1, 0, 0), (2, 0.5, 2)),
    )
    assert api.carve([wall, far, cutter], cutter) == {wall: 1}
    bpy.data.objects.remove(cutter)
    assert (api.volume(wall), len(api.faces(wall))) == (approx(8), 10)
    api.edit_feature(wall, 1, offset=(4.5, 0, 0))
    assert api.volume(wall) == approx(8.5)
    api.edit_feature(wall, 1, offset=(0, 0, 0))
    assert "ends inside" in api.move_side(wall, "+Y", 0.5)[0]
    assert api.move_side(wall, "+Y", -0.5) == [] == api.check([wall])
    api.stretch([wall], site.at(0, 0.25, 0), site.way(Y), 0.5)
    assert api.volume(wall) == approx(16)
    api.remove_feature(wall, 1)
    assert api.volume(wall) == approx(18)


def test_v4_repeat_makes_independent_copies_with_their_children():
    post, cap = api.add_block((1, 1, 3), SITE), api.add_block((2, 2, 0.2))
    cap.parent = post
    api.set_position(cap, (0, 0, 1.6), "PARENT")
    made = api.repeat([post, cap], 3, (2.5, 0, 0))
    assert [api.position(each)[0] - SITE[0] for each in made] == approx([2.5, 2.5, 5, 5, 7.5, 7.5])
    assert [each.parent for each in made[1::2]] == made[::2] and len({each.data for each in made}) == 6


def three_rooms(site):
    return [site.room((x, 0, 0), (x + 4, 5, 3)) for x in (0, 4, 8)]


@pytest.mark.parametrize("start", [1, 3.75, 3.9, 4, 4.25])
def test_v3_an_opening_goes_through_what_touches_up_to_the_first_open_space(start):
    site = Site(20)
    rooms, floor = three_rooms(site), site.box((4.1, 0, -1), (12, 5, 0.3))
    before = [api.volume(each) for each in rooms]
    assert api.cut_through([*rooms, floor], site.at(start, 2, 1.3), site.way(X), DOOR) == {rooms[0]: 2, rooms[1]: 2}
    assert np.subtract(before, [api.volume(each) for each in rooms]) == approx((0.525, 0.525, 0))


def test_v3_its_parts_move_resize_mute_and_go_as_one_but_not_with_a_copy():
    site = Site(20)
    rooms = three_rooms(site)
    api.cut_through(rooms, site.at(4, 2, 1.3), site.way(X), DOOR)
    copies, closed = api.repeat(rooms[:2], 1, site.way((12, 0, 0))), api.volume(rooms[2])
    api.edit_feature(rooms[1], 2, offset=(0.5, 0.25), size=(2, 2))
    assert (api.features(rooms[0])[1].size, api.features(rooms[0])[1].offset) == ((2, 2), (0.25, 0))
    assert not [problem for problem in api.check() if problem.kind == "BLOCKED_OPENING"]
    for change, removed in (({"muted": True}, 0), ({"muted": False}, 1), ({"amount": -0.1}, 0), ({"amount": None}, 1)):
        api.edit_feature(rooms[0], 2, **change)
        assert closed - api.volume(rooms[1]) == approx(removed)
    api.remove_feature(rooms[0], 2)
    assert [len(api.features(each)) for each in (*rooms, *copies)] == [1, 1, 1, 2, 2]
    assert api.features(copies[0])[1].size == DOOR


def test_v3_parts_that_no_longer_coincide_are_on_their_own():
    site = Site()
    rooms = three_rooms(site)
    api.cut_through(rooms, site.at(4, 2, 1.3), X, DOOR)
    api.move(rooms[1], (0, 2, 0))
    api.remove_feature(rooms[0], 2)
    assert len(api.features(rooms[1])) == 2


def test_v3_a_part_is_trimmed_to_each_of_two_blocks_behind():
    wall, left, right = api.add_block((6, 0.2, 3)), *api.add_blocks([(3, 0.2, 3)] * 2, [(-1.5, 0.2, 0), (1.5, 0.2, 0)])
    assert len(api.cut_through([wall, left, right], (0.1, -1, 0), Y, (1, 1))) == 3
    assert [api.features(each)[0].size for each in (wall, left, right)] == [(1, 1), (0.4, 1), (0.6, 1)]
    api.edit_feature(wall, 1, offset=(4, 1))
    assert (api.features(left), api.features(right)[0].size) == ([], (1, 1))


def test_several_blocks_take_one_edit_where_their_sides_lie_in_one_plane():
    site = Site(50)
    lead, beside, lower = site.box((0, 0, 0), (4, 4, 3)), site.box((4, 0, 1), (6, 4, 3)), site.box((6, 0, 0), (8, 4, 2))
    prism = api.add_prism([(0, 0), (2, 0), (0, 2)], 3, site.at(10, 0, 0))
    others = [beside, lower, prism]
    api.move_side(lead, "+Z", 0.5, others)
    assert [api.size(each)[2] for each in (lead, *others)] == [3.5, 2.5, 2, 3.5]
    api.extrude(lead, "-Y", 1, others=others)
    api.hollow(lead, 0.2, others)
    assert [[feature.kind[0] for feature in api.features(each)] for each in others] == [["E", "H"], ["E", "H"], ["H"]]


BAD = {
    "zero direction": (lambda a, b: api.stretch([a, b], (0, 0, 0), (0, 0, 0), 1), Reason.BAD_VALUE, "zero"),
    "missed": (lambda a, b: api.stretch([a, b], (99, 0, 0), X, 1), Reason.BAD_VALUE, "misses 'A'"),
    "crushed": (lambda a, b: api.stretch([b, a], (0, 0, 0), X, -5.6), Reason.TOO_LARGE, "'A'"),
    "door lost": (lambda a, b: api.stretch([b, a], (2.5, 0, 0), X, -4.5), Reason.TOO_LARGE, "'A'.*The opening of"),
    "at an angle": (lambda a, b: api.stretch([b, a], (0, 0, 0), (1, 1, 0), 1), Reason.BAD_VALUE, "'A'"),
    "split missed": (lambda a, b: api.split(a, (3, 0, 0), X), Reason.OFF_FACE, "'A'"),
    "carve missed": (lambda a, b: api.carve([a], b), Reason.OFF_FACE, "'B'.*'A'"),
    "cut missed": (lambda a, b: api.cut_through([a, b], (0, 9, 0), X, DOOR), Reason.OFF_FACE, "'A'"),
    "too many": (lambda a, b: api.repeat([a], 10**9, X), Reason.OVER_LIMIT, "count"),
    "endless": (lambda a, b: api.repeat(iter(lambda: a, None), 1, X), Reason.OVER_LIMIT, "objects"),
    "not an object": (lambda a, b: api.reflect([a, "B"], X, X), Reason.BAD_VALUE, "Item 1"),
}


@pytest.mark.parametrize("case", BAD)
def test_v1_bad_input_is_named_and_changes_nothing(case):
    call, reason, words = BAD[case]
    a, b = api.add_block((6, 4, 3), name="A"), api.add_block(at=(8, 0, 0), name="B")
    api.hollow(a, 0.25)
    api.cut_opening(a, "-Y", DOOR, (2, 0.25))
    before = everything(), api.revision()
    with pytest.raises(api.SetoutError, match=words) as caught:
        call(a, b)
    assert (caught.value.reason, everything(), api.revision()) == (reason, *before)


def test_v1_one_locked_block_stops_a_script_s_whole_edit():
    free, locked, cutter = api.add_blocks([(2, 2, 2), (2, 2, 2), (9, 1, 1)], [(0, 0, 0), (3, 0, 0), (0, 0, 0)])
    api.lock(locked)
    for call in (lambda: api.carve([free, locked], cutter), lambda: api.stretch([free, locked], (0, 0, 0), Z, 1)):
        with refused(Reason.LOCKED, locked.name):
            call()


def twins():
    block = api.add_block(at=(0, 0, 0))
    twin = block.copy()
    bpy.context.collection.objects.link(twin)
    api.set_position(twin, (5, 0, 0))
    return block, twin


def test_twins_cannot_be_given_different_blocks():
    block, twin = twins()
    cutter = api.add_block((5, 1, 1), (2, 0, 0))
    before = everything()
    with refused(Reason.BAD_VALUE):
        api.stretch([block, twin], (0, 0, 0), X, 1)
    with refused(Reason.BAD_VALUE):
        api.carve([block, twin], cutter)
    assert everything() == before


@pytest.mark.parametrize("animated", [False, True])
def test_n1_children_and_twins_stay_when_one_side_moves(animated):
    block, twin = twins()
    api.rotate(twin, "Z", 90)
    children = [empty(), empty()]
    for child, parent in zip(children, (block, twin), strict=True):
        child.parent = parent
        api.set_position(child, (1, 2, 3))
    children[0].keyframe_insert("location") if animated else api.lock(children[0])
    api.move_side(block, "+X", 1)
    bpy.context.scene.frame_set(5)
    assert [api.position(each) for each in (block, twin)] == [(0.5, 0, 0), (5, 0.5, 0)]
    assert [api.position(each) for each in children] == [approx((1, 2, 3))] * 2


def test_v2_walls_that_the_plane_runs_inside_keep_their_thickness():
    wall = api.add_walls([(0, 0), (0, 4)], 3, 0.4)
    api.stretch([wall], (-0.1, 0, 0), X, 2)
    assert (api.points(wall), api.shape(wall).thickness) == ([(2, 0), (2, 4)], 0.4)
