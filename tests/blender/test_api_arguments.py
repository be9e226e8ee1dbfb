"""Every function takes good input, and answers anything else with a SetoutError that changes nothing."""

import inspect
import math

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Quaternion, Vector
from pytest import approx
from setout import api
from setout.api import Reason
from setout.scene.edit import open_groups

from blender.scenes import SITE, empty, everything, refused, update
from blender.test_storeys import two_rooms

SQUARE = [(0, 0), (2, 0), (2, 2), (0, 2)]
# `...` stands for the block.
GOOD = {
    "add_walls": ([(0, 0), (4, 0)], 3, 0.2, (0, 0, 0), "Walls"),
    "add_convex": ([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)], (0, 0, 0), "Block"),
    "add_block": ((1, 2, 3), SITE, "Name"),
    "add_blocks": ([(1, 2, 3)], [SITE], ["Name"]),
    "add_cylinder": ((1, 2, 3), SITE, "Name", 8),
    "add_prism": (SQUARE, 1, SITE, "Name"),
    "add_stairs": ((1, 2, 3), SITE, "Name", 3),
    "add_wedge": ((1, 2, 3), SITE, "Name"),
    "bevel": (..., "+Z", 0.1, 2),
    "cut_opening": (..., "+Z", (0.5, 0.5), (0.5, 0.5), -0.1),
    "edit_feature": (..., 1),
    "extrude": (..., "+Z", 1, False),
    "face_material": (..., "+Z"),
    "format_length": (1.5,),
    "hollow": (..., 0.1),
    "roof": (..., 30, 0.2, [(0, 0)]),
    "inset": (..., "+Z", 0.1),
    "move": (..., (1, 2, 3), "LOCAL"),
    "move_side": (..., "side1", 0.5),
    "add_marker": ("START", SITE, "Name"),
    "check": ([],),
    "place_scene": (SITE,),
    "set_collision": (..., "NONE"),
    "set_player": ("GODOT",),
    "walk": ((1, 1, 2), [(1.2, 1, 2)], [...], 1.8, 0.3),
    "walls_from_lines": ([...], 3),
    "stretch": ([...], (0, 0, 1), (0, 0, 1), 1),
    "cut_through": ([...], (1, 1, 1), (1, 0, 0), (0.5, 0.5)),
    "split": (..., (0, 0, 1), (0, 0, 1), "BACK"),
    "reflect": ([...], SITE, (1, 0, 0), True),
    "repeat": ([...], 2, (1, 0, 0)),
    "openings": ([...], "DOOR"),
    "edit_openings": ([],),
    "remove_openings": ([],),
    "on_selection_changed": (repr,),
    "orientation": (..., "PARENT"),
    "parse_length": ("1.5",),
    "position": (..., "PARENT"),
    "preview": (..., "INSET", "+Z"),
    "remove_feature": (..., 1),
    "resize": (..., (3, 3, 3)),
    "rotate": (..., "Z", 30, "LOCAL", (1, 2, 3)),
    "set_base_material": (..., None),
    "set_crs": ("EPSG:25832",),
    "set_face_material": (..., "+Z", None),
    "set_orientation": (..., (1, 0, 0, 1), "WORLD"),
    "set_origin": (SITE,),
    "set_position": (..., SITE, "WORLD"),
}
# Here `...` stands for a storey.
ON_A_STOREY = {
    "add_storey": ([(0, 0, 4, 0, 0.2)], 3, 0.2, SITE, "Name"),
    "draw_walls": (..., [(0, 1), (3, 1)], 0.1, 1, False, "LEFT"),
    "move_wall": (..., (3, 4), (0.5, 0)),
    "move_corner": (..., (8, 5), (9, 5)),
    "remove_wall": (..., (3, 4)),
    "edit_wall": (..., (3, 4)),
    "edit_room": (..., (1, 1)),
    "add_door": (..., (3, 4), 1, 2),
    "add_window": (..., (6, 0), 1, 1, 1),
    "walls": (...,),
    "rooms": (...,),
    "remove_storey": (...,),
    "to_storey": ([...],),
    "draw_stairs": (..., [(3.5, 1), (7.5, 1)], 1, 2, True),
    "stairs": (...,),
    "edit_stairs": (..., (5, 4)),
    "remove_stairs": (..., (5, 4)),
}
# And here for a copy of a group.
ON_A_COPY = {
    "make_group": ([...], "Name"),
    "edit_group": (...,),
    "ungroup": (...,),
    "make_unique": (...,),
    "set_group_pivot": (..., (1, 2, 3)),
}
FUNCTIONS = [name for name in api.__all__ if name.islower() and name not in ("export", "load", "carve", "to_block")]


def bad_values():
    gone, material = empty(), bpy.data.materials.new("Gone")
    bpy.data.batch_remove([gone, material])
    numbers = (math.nan, -math.inf, 10**5000, 1j, np.array(math.nan))
    rows = [(value,) * count for value in (math.nan, "1", None, 10**400) for count in (2, 3, 4)]
    others = (b"abc", "\ud800", "\0", "x" * 5000, {"a": 1}, [[1], [2], [3]], np.zeros((3, 7)), Matrix(), range(10**20))
    return (*numbers, *rows, *others, (1,) * 5, object(), gone, material, bpy.context.scene)


def prism():
    block = api.add_prism(SQUARE, 2)
    api.extrude(block, "-Z", 1)
    return block


def refuses(call):
    try:
        call()
    except api.SetoutError as error:
        return 0 < len(str(error)) < 400
    return False


@pytest.mark.parametrize("name", [name for name in FUNCTIONS if inspect.signature(getattr(api, name)).parameters])
def test_bad_input_in_any_place_is_refused_and_good_input_is_not(name):
    function, block, values = getattr(api, name), two_rooms() if name in ON_A_STOREY else prism(), bad_values()
    if name == "to_storey":
        block = api.add_walls(SQUARE, 3, 0.2)
    if name.endswith("_stairs") and name in ON_A_STOREY:
        api.draw_stairs(block, [(3.5, 4), (7, 4)])
    given = (GOOD | ON_A_STOREY | ON_A_COPY).get(name, (...,))
    if name == "add_to_group":
        given = (api.make_group([prism()]), [...])
    elif name == "remove_from_group":
        open_groups.open_copy(api.make_group([block, prism()]))
        given = ([...],)
    elif name in ON_A_COPY:
        block = api.make_group([block])
    good = [block if value is ... else [block] if value == [...] else value for value in given]
    before = everything(), api.revision()
    for place in range(len(good)):
        for index, value in enumerate(values):
            arguments = [*good[:place], value, *good[place + 1 :]]
            # A mapping's keys are names as good as any.
            if not (name == "add_blocks" and isinstance(value, dict)):
                assert refuses(lambda: function(*arguments)), (place, index)  # noqa: B023
    assert (everything(), api.revision()) == before
    result = function(*good)
    if name == "on_selection_changed":
        result()


def test_bad_keyword_values_and_amounts_are_refused():
    block, values = prism(), bad_values()
    with api.preview(block, "INSET", "+Z") as preview:
        calls = [
            *(lambda v, key=key: api.edit_shape(block, **{key: v}) for key in ("size", "points", "height", "steps")),
            *(lambda v, key=key: api.edit_feature(block, 1, **{key: v}) for key in ("amount", "face", "muted", "no")),
            lambda value: setattr(preview, "amount", value),
        ]
        before = everything()
        for number, call in enumerate(calls):
            for index, value in enumerate(values):
                assert refuses(lambda: call(value)), (number, index)  # noqa: B023
        assert everything() == before


@pytest.mark.parametrize("name", [name for name, good in GOOD.items() if ... in good[:1]])
def test_only_frame_functions_take_an_object_that_is_no_block(name):
    plain = empty()
    if name in ("move", "rotate", "position", "orientation", "set_position", "set_orientation", "set_collision"):
        getattr(api, name)(plain, *GOOD[name][1:])
        assert not api.is_block(plain)
    else:
        with refused(Reason.NOT_A_BLOCK, "'Empty'"):
            getattr(api, name)(plain, *GOOD[name][1:])


def test_vectors_arrays_faces_and_evaluated_objects_are_taken_and_floats_returned():
    block = api.add_block(np.array((1, 2, 3)), Vector((1, 2, 3)))
    evaluated = block.evaluated_get(bpy.context.evaluated_depsgraph_get())
    api.set_orientation(evaluated, Quaternion((0, 0, 0, 1)), "world")
    api.move(evaluated, [np.float32(1), 0, 0], "local")
    top = next(face for face in api.faces(block) if face.normal == (0, 0, 1))
    assert api.extrude(evaluated, top, np.int64(1)) == "+Z"
    assert api.position(block) == (0, 2, 3) and api.volume(block) == approx(8)
    answers = (*api.position(block), *api.orientation(block), *api.size(block), *top.center, top.area, *api.origin())
    assert {type(value) for value in answers} == {float}


def test_if_one_of_many_blocks_is_refused_none_is_added():
    with refused(Reason.BAD_VALUE):
        api.add_blocks([(1, 1, 1), (1, 0, 1)], [(0, 0, 0)] * 2)
    blocks = api.add_blocks([(1, 1, 1), (1, 1, 1), (1, 2, 3)], [SITE] * 3)
    api.extrude(blocks[0], "+X", 1)
    api.extrude(blocks[2], "+X", 1)
    assert [api.volume(block) for block in blocks] == approx([2, 1, 12])


def test_input_past_a_limit_is_refused():
    block = api.add_block(at=(1e12, 0, 0))
    for call in (
        lambda: api.add_block(at=(2e12, 0, 0)),
        lambda: api.move(block, (1, 0, 0)),
        lambda: api.set_origin((0, 2e12, 0)),
        lambda: api.resize(block, (1_000_001, 1, 1)),
        lambda: api.add_prism([(i, i * i % 7) for i in range(1025)], 1),
        lambda: api.add_block(name="x" * 257),
        lambda: api.set_crs("x" * 257),
        lambda: api.parse_length("1" * 257),
    ):
        with refused(Reason.OVER_LIMIT):
            call()


def test_a_child_cannot_be_carried_past_the_limit():
    child = api.add_block()
    child.parent = empty(scale=(1000, 1000, 1000))
    with refused(Reason.OVER_LIMIT, "'Block'"):
        api.set_position(child, (1e10, 0, 0), "PARENT")


@pytest.mark.parametrize("value", [math.nan, 3e38])
@pytest.mark.parametrize("path", ["location", "rotation_euler", "scale", "delta_location", "delta_rotation_euler"])
def test_wild_values_in_blenders_channels_never_reach_a_record(path, value):
    parent, child = api.add_block(), api.add_block(at=(1, 1, 1))
    child.parent = parent
    getattr(parent, path)[0] = value
    update()
    for obj in (child, parent):
        for call in (api.lock, api.unlock, lambda obj: api.rotate(obj, "Z", 5), lambda obj: api.move(obj, (1, 1, 1))):
            refuses(lambda: call(obj))  # noqa: B023
    api.set_origin((1, 2, 3))
    getattr(parent, path)[0] = 1
    assert np.isfinite([api.position(parent), api.position(child)]).all()
