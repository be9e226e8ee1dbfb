import math
import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from setout.model.errors import Reason, SetoutError
from setout.model.solids import (
    Bevel,
    Block,
    Box,
    Extrude,
    Hollow,
    Inset,
    Opening,
    add_feature,
    build,
    edit_feature,
    forget_builds,
    limits,
    remove_feature,
    replay,
    with_shape,
)

from plain.solids.making import CUBE, SLANTED, WALL, block_of, exactly, refused, sound
from plain.solids.random_chains import ALL_TOOLS, chain

BOSS = (Inset("+Z", 0.5), Extrude("inset1", 1))


def test_later_features_follow_an_edit():
    block = block_of(CUBE, *BOSS)
    assert build(edit_feature(block, 1, amount=0.25)).solid.volume == exactly(8 + 2.25)
    assert build(with_shape(block, Box((3, 2, 2)))).solid.volume == exactly(12 + 2)
    assert build(block).solid.volume == exactly(9)


@pytest.mark.parametrize("change", [lambda b: edit_feature(b, 1, muted=True), lambda b: remove_feature(b, 1)])
def test_a_feature_that_lost_its_face_is_kept_marked_and_skipped(change):
    block = change(block_of(CUBE, *BOSS, Extrude("+X", 1)))
    built = build(block)
    assert built.problems == {2: "Its face is gone"}
    assert (built.solid.volume, built.results[2], block.features[-2].id) == (exactly(12), None, 2)


def test_a_marked_feature_comes_back_and_can_always_be_muted():
    small = with_shape(block_of(CUBE, *BOSS), Box((1, 1, 1)))
    assert list(build(small).problems) == [1, 2]
    muted = edit_feature(small, 1, muted=True)
    assert list(build(muted).problems) == [2]
    assert edit_feature(muted, 1, muted=False) == small
    assert build(with_shape(small, CUBE)).solid.volume == exactly(9)


def test_a_feature_is_never_applied_to_another_face():
    block = block_of(SLANTED, Extrude("side3", 0.1), Inset("side5", 0.1))
    assert list(build(with_shape(block, SLANTED.without_point(2))).problems) == [1]
    again = add_feature(remove_feature(block_of(CUBE, *BOSS), 1), Inset("-Z", 0.5))
    assert (again.features[-1].id, list(build(again).problems)) == (3, [2])


def test_ids_are_not_reused():
    assert add_feature(remove_feature(block_of(CUBE, *BOSS), 2), Hollow(0.1)).features[-1].id == 3


def test_values_are_what_a_user_may_edit():
    assert Hollow(1, id=4).values == {"amount": 1.0, "muted": False}
    assert Opening("+X", [1, 2]).values == {
        "face": "+X",
        "size": (1, 2),
        "offset": (0, 0),
        "amount": None,
        "outline": "RECTANGLE",
        "count": 1,
        "spacing": 0,
        "muted": False,
    }


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda b: edit_feature(b, 9, amount=1), Reason.NO_SUCH_FEATURE),
        (lambda b: remove_feature(b, "1"), Reason.NO_SUCH_FEATURE),
        (lambda b: edit_feature(b, 1, id=5), Reason.BAD_VALUE),
        (lambda b: edit_feature(b, 1, block=5), Reason.BAD_VALUE),
        (lambda b: edit_feature(b, 1, amount=math.inf), Reason.BAD_VALUE),
        (lambda b: edit_feature(b, 1, muted="yes"), Reason.BAD_VALUE),
        (lambda b: edit_feature(b, 1, amount=1), Reason.TOO_LARGE),
        (lambda b: add_feature(b, Extrude("+X", 0)), Reason.BAD_VALUE),
        (lambda b: add_feature(b, Extrude("+X", 0, muted=True)), Reason.BAD_VALUE),
        (lambda b: add_feature(b, Extrude(0, 1)), Reason.BAD_VALUE),
        (lambda b: add_feature(b, Extrude("x" * 65, 1)), Reason.OVER_LIMIT),
        (lambda b: add_feature(b, Extrude("top", 1)), Reason.NO_SUCH_FACE),
        (lambda b: add_feature(b, Bevel(None, 0.1, 1000)), Reason.OVER_LIMIT),
        (lambda b: add_feature(b, None), Reason.BAD_VALUE),
        (lambda b: with_shape(b, (1, 1, 1)), Reason.BAD_VALUE),
        (lambda b: build(b.shape), Reason.BAD_VALUE),
    ],
)
def test_bad_edits_are_refused(change, reason):
    with refused(reason):
        change(block_of(CUBE, *BOSS))


def test_the_feature_list_has_a_limit():
    full = Block(CUBE, [Hollow(0.1, id=i + 1, muted=True) for i in range(limits.MAX_FEATURES)])
    with refused(Reason.OVER_LIMIT):
        add_feature(full, Hollow(0.1))


def test_replay_starts_from_the_changed_feature(monkeypatch):
    block = block_of(WALL, *(Opening("-Y", (0.2, 1), (0.1 + 0.3 * i, 1), -0.3) for i in range(10)))
    applied, apply = [], replay.apply
    monkeypatch.setattr(replay, "apply", lambda solid, feature: applied.append(feature.id) or apply(solid, feature))
    assert build(edit_feature(block, 8, size=(0.2, 1.25))).solid.genus == 10
    assert applied == [8, 9, 10]


@pytest.mark.parametrize("seed", range(12))
def test_an_edited_history_equals_building_afresh(seed):
    rng = random.Random(seed)
    block = list(chain(seed, 10, ALL_TOOLS))[-1].after
    target = rng.choice([feature for feature in block.features if feature.amount])
    try:
        edited = edit_feature(block, target.id, amount=target.amount * rng.uniform(0.5, 0.9))
    except SetoutError:
        edited = edit_feature(block, target.id, muted=True)
    replayed = build(edited)

    forget_builds()
    afresh, skipped = Block(block.shape), []
    for feature in edited.features:
        try:
            afresh = add_feature(replace(afresh, next_id=feature.id), feature)
        except SetoutError:
            skipped.append(feature.id)
    solid = sound(build(afresh).solid)
    assert (solid.volume, solid.face_names) == (exactly(replayed.solid.volume), replayed.solid.face_names)
    assert skipped == list(replayed.problems)


WITHOUT_KERNEL = """
import sys, types, conftest
sys.modules["manifold3d"] = {module}
from setout.model.errors import SetoutError
from setout.model.solids import *
solid = build(Block(Box((1, 2, 3)))).solid
print(kernel_problem(), solid.volume, len(solid.mesh.uvs), len(solid.triangles), solid.face("+X").inner_point)
try:
    build(Block(Box((1, 2, 3)), [Hollow(0.1, id=1)]))
except SetoutError as error:
    print(error.reason.name)
"""


@pytest.mark.parametrize(
    ("module", "problem"), [("None", "not installed"), ("types.SimpleNamespace(version=lambda: (3, 5, 5))", "older")]
)
def test_a_box_needs_no_kernel(module, problem):
    command = [sys.executable, "-c", WITHOUT_KERNEL.format(module=module)]
    output = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=True).stdout
    assert problem in output
    assert output.endswith("6.0 24 12 (0.5, 0.0, 0.0)\nNO_KERNEL\n")


def test_the_stages_of_one_long_block_do_not_push_finished_blocks_out(monkeypatch):
    monkeypatch.setattr(replay, "_REPLAYS", replay._Replays(budget=6000))
    walls = [
        Block(Box((length, 0.3, 3)), [Opening("-Y", (0.5, 1), (0.5 + i, 0), id=i + 1) for i in range(20)])
        for length in (22, 23, 24)
    ]
    first = [build(wall) for wall in walls]
    assert all(build(wall) is built for wall, built in zip(walls, first, strict=True))
