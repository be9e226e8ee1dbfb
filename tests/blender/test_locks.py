"""Nothing changes a locked object, by any route."""

import math
from contextlib import suppress
from functools import partial

import bpy
import pytest
from pytest import approx
from setout import api
from setout.api import Reason
from setout.host import live
from setout.session.storeys.parts import Kind, Part

from blender.scenes import SITE, copy_of, empty, load, named, object_state, refused, save, seen_at, select

ops = bpy.ops.setout


def previewed(block):
    with api.preview(block, "EXTRUDE", "+Z") as preview:
        preview.amount = 1
        preview.apply()


def opened_and_closed(copy):
    with api.edit_group(copy):
        pass


FRAME_CALLS = {
    "move": lambda block: api.move(block, (1, 0, 0)),
    "reflect": lambda block: api.reflect([block], (0, 0, 0), (0, 0, 1), copy=False),
    "repeat": lambda block: api.repeat([block], 1, (1, 0, 0)),
    "set_collision": lambda block: api.set_collision(block, "NONE"),
    "rotate": lambda block: api.rotate(block, "Z", 10),
    "set_position": lambda block: api.set_position(block, (1, 1, 1)),
    "set_orientation": lambda block: api.set_orientation(block, (1, 1, 0, 0)),
}
SOLID_CALLS = {
    "resize": lambda block: api.resize(block, (3, 3, 3)),
    "edit_shape": lambda block: api.edit_shape(block, size=(3, 3, 3)),
    "move_side": lambda block: api.move_side(block, "+Z", 1),
    "stretch": lambda block: api.stretch([block], SITE, (0, 0, 1), 1),
    "cut_through": lambda block: api.cut_through([block], SITE, (0, 1, 0), (0.5, 0.5)),
    "split": lambda block: api.split(block, SITE, (0, 0, 1), "FRONT"),
    "extrude": lambda block: api.extrude(block, "+Z", 1),
    "inset": lambda block: api.inset(block, "+Z", 0.2),
    "bevel": lambda block: api.bevel(block, None, 0.1),
    "hollow": lambda block: api.hollow(block, 0.1),
    "roof": api.roof,
    "cut_opening": lambda block: api.cut_opening(block, "-Y", (0.5, 0.5), (0.5, 0.5)),
    "edit_feature": lambda block: api.edit_feature(block, 1, amount=2),
    "remove_feature": lambda block: api.remove_feature(block, 1),
    "set_face_material": lambda block: api.set_face_material(block, "+Z", api.grid_material()),
    "set_base_material": lambda block: api.set_base_material(block, api.grid_material()),
    "edit_openings": lambda block: api.edit_openings(api.openings([block]), width=0.6),
    "remove_openings": lambda block: api.remove_openings(api.openings([block])),
    "rebuild": api.rebuild,
    "make_plain": api.make_plain,
    "preview": previewed,
}
STOREY_CALLS = {
    "draw_walls": lambda storey: api.draw_walls(storey, [(2, 0), (2, 3)]),
    "move_wall": lambda storey: api.move_wall(storey, (2, 0), (0, -1)),
    "move_corner": lambda storey: api.move_corner(storey, (0, 0), (-1, -1)),
    "remove_wall": lambda storey: api.remove_wall(storey, (2, 0)),
    "edit_wall": lambda storey: api.edit_wall(storey, (2, 0), thickness=0.3),
    "edit_room": lambda storey: api.edit_room(storey, (2, 1), height=2.4),
    "add_door": lambda storey: api.add_door(storey, (2, 0)),
    "add_window": lambda storey: api.add_window(storey, (2, 0)),
    "draw_stairs": lambda storey: api.draw_stairs(storey, [(1, 1), (3, 1)], rise=1),
    "edit_stairs": lambda storey: api.edit_stairs(storey, (2, 2.3), width=0.8),
    "remove_stairs": lambda storey: api.remove_stairs(storey, (2, 2.3)),
}
# These leave the solid to its siblings.
REMOVING_CALLS = {"remove_storey": api.remove_storey, "to_storey": lambda walls: api.to_storey([walls])}
# Each is tried on a locked copy of a group, or puts one into a group or out of it.
GROUP_CALLS = {
    "make_group": lambda copy: api.make_group([copy]),
    "edit_group": opened_and_closed,
    "ungroup": api.ungroup,
    "make_unique": api.make_unique,
    "set_group_pivot": lambda copy: api.set_group_pivot(copy, (1, 2, 3)),
    "add_to_group": lambda copy: api.add_to_group(named("Spare"), [copy]),
    "remove_from_group": lambda copy: api.remove_from_group([copy]),
}
# These read, make something new, or concern the scene or the lock itself.
OTHER_CALLS = """
    add_block add_blocks add_convex add_cylinder add_marker add_prism add_stairs add_storey add_walls add_wedge carve
    check collision crs duplicate export face_material faces features format_length grid_material is_block is_locked
    load lock on_selection_changed openings orientation origin parse_length place_scene player points position
    revision rooms set_crs set_origin set_player shape size skipped_features stairs to_block unlock volume walk
    walls
    walls_from_lines
"""
OPERATORS = {
    "move": {"delta": (1, 0, 0)},
    "rotate": {"angle": 1},
    "extrude": {"face": "+Z", "amount": 1},
    "inset": {"face": "+Z", "amount": 0.2},
    "bevel": {"amount": 0.1},
    "opening": {"face": "-Y", "size": (0.5, 0.5), "offset": (0.5, 0.5)},
    "hollow": {"amount": 0.1},
    "mute_feature": {"id": 1},
    "remove_feature": {"id": 1},
    "grid_material": {},
    "assign_material": {},
    "make_plain": {},
}
# With those above, what each operator needs if it is to change a block.
ARGUMENTS = OPERATORS | {
    "carve": {"keep_cutter": True},
    "edit_feature": {"id": 1},
    "mirror": {"copy": False},
    "repeat_opening": {"delta": (0.3, 0)},
    "resize": {"amount": 1},
    "set_collision": {"role": "NONE"},
    "split": {"point": SITE},
    "stretch": {"point": SITE, "amount": 1},
}
# The sweep cannot make these change a block, nor add_* and step_*. The rest have to change one that is unlocked.
HARMLESS = """
    apply cancel choose_tool close_group delete_part delete_point duplicate escape face_menu group_pivot hover leave
    load make_unique mark_group_asset next_shape open open_group press rebuild remove_from_group repeat scale
    scale_picture section select_face select_similar set_player show_problem to_block type_amount type_sizes
    type_start ungroup walls_from_lines all_storeys choose_storey door_or_window play remove_storey stack_storey
    to_storey
"""
FIELD_VALUES = {"STRING": "7", "INT": 7, "BOOLEAN": True, "ENUM": "ARCH"}


def pulled_block():
    block = api.add_block(at=SITE)
    api.extrude(block, "+X", 1)
    api.cut_opening(block, "-Y", (0.1, 0.1), (2.6, 0.3))
    select(block)
    return block


def block_for(call):
    if call == "to_storey":
        return api.add_walls([(0, 0), (4, 0)], 3, 0.2, name="Block")
    if call not in STOREY_CALLS | REMOVING_CALLS:
        return pulled_block()
    walls = [(0, 0, 4, 0, 0.2), (4, 0, 4, 3, 0.2), (4, 3, 0, 3, 0.2), (0, 3, 0, 0, 0.2)]
    storey = api.add_storey(walls, at=(0, 0, SITE[2]), name="Block")
    return api.draw_stairs(storey, [(1, 2.3), (3, 2.3)], rise=1) if call.endswith("_stairs") else storey


def test_l3_the_routes_listed_here_are_all_of_the_api():
    functions = {name for name in api.__all__ if name.islower()}
    assert functions == {*FRAME_CALLS, *SOLID_CALLS, *STOREY_CALLS, *REMOVING_CALLS, *GROUP_CALLS, *OTHER_CALLS.split()}


@pytest.mark.parametrize("name", GROUP_CALLS)
def test_l3_a_locked_copy_of_a_group_is_refused_until_it_is_unlocked(name):
    copy, spare = api.make_group([pulled_block()], "Copy"), api.make_group([empty()], "Spare")
    api.duplicate(copy)
    with api.edit_group(api.make_group([copy, spare])):
        api.lock(copy)
        with refused(Reason.LOCKED, "'Copy' is locked"):
            GROUP_CALLS[name](copy)
        api.unlock(copy)
        before = api.revision()
        GROUP_CALLS[name](copy)
        assert api.revision() > before


@pytest.mark.parametrize("name", FRAME_CALLS | SOLID_CALLS | STOREY_CALLS | REMOVING_CALLS)
def test_l3_a_script_is_refused_until_the_block_is_unlocked(name):
    block, call = block_for(name), (FRAME_CALLS | SOLID_CALLS | STOREY_CALLS | REMOVING_CALLS)[name]
    api.lock(block)
    with refused(Reason.LOCKED, "'Block' is locked"):
        call(block)
    api.unlock(block)
    before = api.revision()
    call(block)
    assert api.revision() > before


@pytest.mark.parametrize("name", SOLID_CALLS | STOREY_CALLS)
def test_l3_a_solid_cannot_be_changed_through_an_unlocked_sibling(name):
    block = block_for(name)
    sibling = copy_of(block, linked=True)
    api.lock(block)
    with refused(Reason.LOCKED, "shares its solid with 'Block'"):
        (SOLID_CALLS | STOREY_CALLS)[name](sibling)
    api.move(sibling, (0, 0, 1))
    assert api.position(sibling)[2] == SITE[2] + 1


@pytest.mark.parametrize("name", OPERATORS)
def test_l3_an_operator_that_changes_an_unlocked_block_leaves_a_locked_one(name):
    block = pulled_block()
    api.lock(block)
    ops.select_face(face="+Z")
    before = object_state(block)
    with pytest.raises(RuntimeError, match=r"locked|Select a face"):
        getattr(ops, name)(**OPERATORS[name])
    assert object_state(block) == before
    api.unlock(block)
    ops.select_face(face="+Z")
    before = object_state(block)
    assert getattr(ops, name)(**OPERATORS[name]) == {"FINISHED"} and object_state(block) != before


def changes(act, add, *, locked):
    """Whether `act` changes a new block, or opens an operation on it."""
    live.state.close_operation()
    bpy.data.batch_remove(list(bpy.data.objects))
    block = add(at=SITE)
    api.extrude(block, "-Z", 1)
    if add is api.add_block:
        api.cut_opening(block, "-Y", (0.2, 0.2), (0.2, 0.2))
    if locked:
        api.lock(block)
    select(block)
    before = object_state(block)
    with suppress(RuntimeError):
        act(block)
    return object_state(block) != before or live.state.operation is not None


def run_operator(name, block):
    if name == "carve":
        select(block, api.add_block((9, 0.1, 9), SITE))
    elif name == "assign_material":
        ops.select_face(face="+Z")
    elif name in ("delete_feature", "remove_openings"):
        ops.select_face(face=api.faces(block)[-1].name)
    if name == "remove_openings":
        ops.select_similar()
    getattr(ops, name)(**ARGUMENTS.get(name, {}))


@pytest.mark.parametrize("name", ["remove_storey", "stack_storey", "to_storey"])
def test_l3_the_operators_of_buildings_leave_what_is_locked(name):
    block = block_for("to_storey" if name == "to_storey" else "remove_storey")
    api.lock(block)
    select(block)
    before = object_state(block)
    with suppress(RuntimeError):
        getattr(ops, name)()
    assert object_state(block) == before
    api.unlock(block)
    revision = api.revision()
    assert getattr(ops, name)() == {"FINISHED"} and api.revision() > revision


def test_l3_no_operator_changes_a_locked_block():
    # Moving the origin changes every object's mirror, and no true position.
    names = [name for name in dir(ops) if not name.startswith(("unlock", "export", "origin"))]
    changing = {name for name in names if not name.startswith(("add_", "step_")) and name not in HARMLESS.split()}
    for locked, expected in ((True, set()), (False, changing)):
        found = {name for name in names if changes(partial(run_operator, name), api.add_block, locked=locked)}
        assert found == expected


@pytest.mark.parametrize(
    ("add", "own_field"), [(api.add_block, "size_x"), (api.add_stairs, "size_z"), (api.add_cylinder, "size_z")]
)
def test_l3_no_field_changes_a_locked_block(add, own_field):
    fields = bpy.context.window_manager.setout_fields
    typing = {
        field.identifier: lambda _, field=field: setattr(fields, field.identifier, FIELD_VALUES[field.type])
        for field in fields.bl_rna.properties
        if field.is_runtime and not field.identifier.startswith("origin")
    }
    assert [name for name, act in typing.items() if changes(act, add, locked=True)] == []
    assert changes(typing["position_x"], add, locked=False) and changes(typing[own_field], add, locked=False)


@pytest.mark.parametrize(
    "act",
    [
        lambda _: bpy.ops.transform.translate(value=(1, 2, 3)),
        lambda _: bpy.ops.transform.rotate(value=1),
        lambda _: bpy.ops.transform.resize(value=(2, 2, 2)),
        lambda _: bpy.ops.object.location_clear(),
    ],
)
def test_l3_no_native_transform_changes_a_locked_block(act):
    assert changes(act, api.add_block, locked=False) and not changes(act, api.add_block, locked=True)


def test_l3_a_locked_storey_keeps_its_wall():
    storey = block_for("remove_wall")
    select(storey)

    def delete():
        live.state.choose_part(Part(Kind.WALL, 1, 2 + 0j, 1.0, -1))
        ops.delete_part()

    api.lock(storey)
    with pytest.raises(RuntimeError, match="poll"):
        delete()
    assert len(api.walls(storey)) == 4
    api.unlock(storey)
    delete()
    assert len(api.walls(storey)) == 3


def test_l3_a_locked_picture_keeps_its_scale():
    select(picture := empty())
    picture.empty_display_type = "IMAGE"
    scale = partial(ops.scale_picture, second=(1, 0, 0), distance=2)
    api.lock(picture)
    with pytest.raises(RuntimeError, match="locked"):
        scale()
    api.unlock(picture)
    assert scale() == {"FINISHED"} and picture.scale.x == 2


def test_l3_a_locked_prism_keeps_its_points():
    prism = api.add_prism([(0, 0), (2, 0), (2, 2), (0, 2)], 1)
    select(prism)
    api.lock(prism)
    live.state.point = 0
    with pytest.raises(RuntimeError, match="locked"):
        ops.delete_point()
    assert len(api.points(prism)) == 4


def test_l3_locking_ends_an_open_preview():
    block = pulled_block()
    with api.preview(block, "EXTRUDE", "+Z") as preview:
        preview.amount = 1
        api.lock(block)
        with refused(Reason.PREVIEW_CLOSED):
            preview.apply()
    assert max(vertex.co.z for vertex in block.data.vertices) == 1


@pytest.mark.parametrize("locked_is_active", [False, True])
def test_l3_in_a_mixed_selection_only_the_unlocked_change(locked_is_active):
    locked, free = api.add_block(), api.add_block(at=(5, 0, 0))
    api.lock(locked)
    select(*([free, locked] if locked_is_active else [locked, free]))
    before = object_state(locked)
    ops.move(delta=(0, 0, 1), selection=True)
    bpy.ops.transform.translate(value=(0, 0, 1))
    ops.rotate(angle=math.pi, selection=True)
    ops.grid_material()
    assert object_state(locked) == before
    assert api.position(free) == approx((-5 if locked_is_active else 5, 0, 2)) and free.data.materials[0]


def test_l3_blenders_axis_locks_refuse_a_script_and_hold_an_operator():
    block = api.add_block(at=SITE)
    select(block)
    block.lock_location[1] = block.lock_rotation[0] = True
    with refused(Reason.LOCKED, "Y location"):
        api.move(block, (1, 1, 0))
    with refused(Reason.LOCKED, "rotation"):
        api.rotate(block, "X", 10)
    ops.move(delta=(1, 1, 0))
    assert ops.rotate(angle=1, axis="X") == {"CANCELLED"}
    api.rotate(block, "Z", 30)
    assert api.position(block) == (SITE[0] + 1, *SITE[1:])
    assert block.rotation_euler[:] == approx((0, 0, math.radians(30)))


def test_l3_an_axis_lock_lets_a_far_child_be_placed_along_another_axis():
    child = api.add_block(at=(0.1, 0.2, 0.3))
    child.parent = api.add_block(at=SITE)
    child.lock_location[1] = True
    x, y, z = api.position(child)
    api.set_position(child, (x, y, z + 1))
    assert api.position(child, "PARENT")[:2] == (0.1, 0.2)


def test_l1_a_locked_object_can_be_selected_and_unlocked_after_a_reload(tmp_path):
    plain = empty()
    plain.lock_location[2] = True
    api.lock(plain)
    load(save(tmp_path / "locked.blend"))
    plain = named("Empty")
    assert api.is_locked(plain) and not plain.hide_select
    select(plain)
    assert ops.unlock() == {"FINISHED"} and not api.is_locked(plain)
    assert plain.lock_location[:] == (False, False, True) and not any(plain.lock_scale)


def test_a_locked_block_goes_along_with_the_origin():
    block = pulled_block()
    api.lock(block)
    api.set_origin(SITE)
    assert api.position(block) == seen_at(block) == SITE and api.is_locked(block)
