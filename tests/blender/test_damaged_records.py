"""A record that cannot be used leaves its object as it is, says why, and spoils nothing else."""

import json

import bpy
import pytest
from pytest import approx
from setout import api
from setout.api import Reason
from setout.host import inspection, live

from blender.scenes import NEAR_SITE, SITE, load, mesh_state, named, refused, save, seen_at, select, update

WRONG_TYPES = ["text", 3, 2.5, True, b"\xff", [1, 2], [0.5] * 7, ["a"], [{"a": 1}], {}, {"lock": 1, "preview": 1}, "ID"]


def stored(value):
    return bpy.context.scene if value == "ID" else value


@pytest.fixture
def block():
    api.set_origin(NEAR_SITE)
    block = api.add_block(at=SITE)
    api.extrude(block, "+X", 1)
    api.add_block(at=SITE, name="Sound")
    select(block)
    return block


def check_the_rest_works(path):
    before = mesh_state(named("Block").data)[:3]
    load(save(path))
    live.state.follow_scene()
    api.extrude(named("Sound"), "+X", 1)
    api.set_origin(SITE)
    assert api.position(named("Sound")) == SITE and seen_at(named("Block")) == approx(SITE, abs=1e-4)
    assert mesh_state(named("Block").data)[:3] == before


@pytest.mark.parametrize("value", WRONG_TYPES, ids=repr)
@pytest.mark.parametrize("owner", ["object", "mesh"])
def test_a_record_of_the_wrong_type_is_damaged_and_can_be_dropped(block, owner, value, tmp_path):
    data = block if owner == "object" else block.data
    del data["setout"]
    data["setout"] = stored(value)
    with refused(Reason.DAMAGED_RECORD, "'Block'"):
        api.extrude(block, "+X", 1)
    check_the_rest_works(tmp_path / "damaged.blend")
    assert inspection.problem_with(named("Block")).reason == Reason.DAMAGED_RECORD
    bpy.ops.setout.make_plain()
    api.move(named("Block"), (1, 0, 0))
    assert inspection.problem_with(named("Block")) is None


@pytest.mark.parametrize("key", ["version", "frame", "origin", "parent", "lock", "seen"])
def test_a_wrong_part_of_a_frame_record_is_damaged(block, key):
    for value in (value for value in WRONG_TYPES if (key, value) not in (("version", 3), ("frame", [0.5] * 7))):
        block["setout"].pop(key, None)
        block["setout"][key] = stored(value)
        block.update_tag()
        update()
        with refused(Reason.DAMAGED_RECORD, "'Block'"):
            api.move(block, (1, 0, 0))


@pytest.mark.parametrize("value", WRONG_TYPES, ids=repr)
def test_wrong_extras_are_ignored(block, value):
    api.set_face_material(block, "+Z", api.grid_material())
    block.data["setout"]["materials"] = {"1": stored(value), "x": "y"} if value == {} else stored(value)
    block["setout_preview"] = stored(value)
    bpy.context.scene["crs x"] = bpy.context.scene["SRID"] = stored(value)
    api.extrude(block, "+X", 1)
    update()
    assert api.face_material(block, "+Z") == api.grid_material() and api.position(block) == SITE


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda text: text[:-9], Reason.DAMAGED_RECORD),
        (lambda text: text.replace("2.0", "NaN"), Reason.DAMAGED_RECORD),
        (lambda text: text + " " * 1_000_000, Reason.OVER_LIMIT),
        (lambda text: json.dumps(json.loads(text) | {"version": 99}), Reason.NEWER_FORMAT),
    ],
)
def test_an_unusable_block_record_is_kept_as_it_is(block, change, reason, tmp_path):
    text = block.data["setout"]["block"] = change(block.data["setout"]["block"])
    for call in (api.rebuild, api.faces, lambda obj: api.resize(obj, (1, 1, 1))):
        with refused(reason, "'Block'"):
            call(block)
    check_the_rest_works(tmp_path / "damaged.blend")
    assert named("Block").data["setout"]["block"] == text


def test_a_newer_frame_record_is_kept_as_it_is(block, tmp_path):
    block["setout"]["version"] = 99
    record = block["setout"].to_dict()
    for call in (api.position, api.lock, api.rebuild):
        with refused(Reason.NEWER_FORMAT, "'Block'", "newer"):
            call(block)
    check_the_rest_works(tmp_path / "newer.blend")
    assert named("Block")["setout"].to_dict() == record


@pytest.mark.parametrize("value", WRONG_TYPES, ids=repr)
def test_a_damaged_origin_is_recovered_from_the_objects(block, value):
    scene = bpy.context.scene
    del scene["setout"]
    scene["setout"] = stored(value)
    api.move(block, (1, 0, 0))
    assert api.origin() == NEAR_SITE and seen_at(block) == approx((SITE[0] + 1, *SITE[1:]), abs=1e-4)
    assert inspection.origin_problem(scene).reason == Reason.DAMAGED_RECORD
    api.set_origin(NEAR_SITE)
    assert inspection.origin_problem(scene) is None


def test_a_newer_origin_is_never_overwritten(block):
    bpy.context.scene["setout"]["version"] = 99
    for call in (lambda: api.set_origin(SITE), lambda: api.set_crs("EPSG:3006")):
        with refused(Reason.NEWER_FORMAT):
            call()
    assert api.position(block) == SITE
