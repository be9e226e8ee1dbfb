"""Collision roles."""

import bpy
import pytest
from setout import api

from blender.export_scenes import add_object


def test_a_role_is_exact_until_it_is_set_and_outlasts_edits_and_copies():
    block, empty = api.add_block(), add_object("Empty")
    assert api.collision(block) == api.collision(empty) == "EXACT"
    record, before = block["setout"].to_dict(), api.revision()
    api.set_collision(block, "EXACT")
    assert api.revision() == before
    api.set_collision(block, "ONLY")
    assert api.revision() > before
    assert block["setout"].to_dict() == record
    api.move(block, (1, 0, 0))
    api.resize(block, (1, 2, 3))
    assert api.collision(api.duplicate(block)) == "ONLY"
    api.set_collision(block, "EXACT")
    assert list(block.keys()) == ["setout"]


@pytest.mark.parametrize("role", ["CONVEX", None, 1, ["RAMP"]])
def test_an_unknown_role_is_refused(role):
    with pytest.raises(api.SetoutError, match="one of EXACT, RAMP, NONE, ONLY"):
        api.set_collision(api.add_block(), role)


def test_a_locked_or_linked_object_keeps_its_role(tmp_path):
    block = api.add_block()
    bpy.data.libraries.write(str(tmp_path / "kit.blend"), {block})
    with bpy.data.libraries.load(str(tmp_path / "kit.blend"), link=True) as (_, taken):
        taken.objects = ["Block"]
    api.lock(block)
    for obj, message in ((block, "locked"), (taken.objects[0], "linked")):
        with pytest.raises(api.SetoutError, match=message):
            api.set_collision(obj, "NONE")
        assert api.collision(obj) == "EXACT"
