import gc
import random
import tracemalloc
from dataclasses import replace

import pytest
from setout.model.errors import Reason, SetoutError
from setout.model.solids import Bevel, Block, Draft, Extrude, Hollow, Inset, Opening, add_feature, build

from plain.solids.making import CUBE, ELL, ROOM, SLANTED, WALL, block_of, exactly, refused, sound
from plain.solids.random_chains import ALL_TOOLS, chain


def test_every_preview_starts_from_the_baseline():
    block = Block(CUBE)
    draft = Draft(block, Extrude("+X", 0))
    assert (draft.face.name, draft.before.volume) == ("+X", 8)
    assert [draft.preview(Extrude("+X", amount)).volume for amount in (1, 2, 0, -1, 1)] == exactly([12, 16, 8, 4, 12])
    with refused(Reason.NOTHING_LEFT):
        draft.preview(Extrude("+X", -2))
    assert draft.result() == "+X"
    assert draft.commit(Extrude("+X", 1)) == add_feature(block, Extrude("+X", 1))


@pytest.mark.parametrize(
    ("block", "feature"),
    [
        (Block(CUBE), Extrude("+X", 1)),
        (Block(SLANTED), Extrude("side1", -0.5)),
        (Block(ELL), Extrude("side3", 1, keep_seam=True)),
        (Block(ELL), Inset("+Z", 0.9)),
        (Block(SLANTED), Bevel(None, 0.1, 3)),
        (block_of(WALL, Inset("-Y", 0.5)), Extrude("inset1", -0.25)),
        (block_of(WALL, Opening("-Y", (1, 1), (1, 1))), Extrude("+X", 5)),
        (Block(WALL), Opening("-Y", (1, 1), (1, 1), 1)),
        (block_of(CUBE, Extrude("+X", 1), Bevel("+Z", 0.1)), Extrude("+X", 1, id=1)),
    ],
)
def test_while_topology_holds_only_positions_change(block, feature):
    draft = Draft(block, feature)
    first, *rest = (
        draft.preview(replace(feature, amount=feature.amount * share)).mesh for share in (0.1, 0.5, 1, 0.05)
    )
    for mesh in rest:
        assert mesh.corner_verts is first.corner_verts
        assert mesh.loop_starts is first.loop_starts
        assert mesh.polygon_faces is first.polygon_faces
        assert (mesh.positions != first.positions).any()


def test_a_push_through_changes_topology_and_back():
    draft = Draft(block_of(WALL, Inset("-Y", 0.5)), Extrude("inset1", 0))
    seen = [(draft.preview(Extrude("inset1", a)).genus, draft.result()) for a in (-0.1, -0.2995, -1, -0.29)]
    assert seen == [(0, "inset1"), (1, None), (1, None), (0, "inset1")]


def test_stops_are_the_opposite_faces_behind_the_push():
    room = block_of(ROOM, Hollow(0.25))
    assert Draft(room, Opening("-Y", (1, 1), (1, 1), 0)).stops == exactly((-0.25, -4))
    assert Draft(Block(ELL), Extrude("side1", 0)).stops == exactly((-2, -4))
    assert Draft(room, Inset("-Y", 0)).stops == ()


def test_an_earlier_feature_is_edited_with_the_later_ones_showing():
    block = block_of(CUBE, Inset("+Z", 0.5), Extrude("inset1", 1))
    draft = Draft(block, block.features[0])
    assert len(draft.before.faces) == 6
    assert [draft.preview(Inset("+Z", amount, id=1)).volume for amount in (0.25, 0)] == exactly([10.25, 8])
    assert [feature.amount for feature in draft.commit(Inset("+Z", 0.25, id=1)).features] == [0.25, 1]


def test_a_draft_takes_only_its_own_feature():
    with refused(Reason.NO_SUCH_FACE, r"\+X"):
        Draft(Block(CUBE), Extrude("top", 0))
    with refused(Reason.NO_SUCH_FEATURE):
        Draft(Block(CUBE), Extrude("+X", 0, id=3))
    with refused(Reason.BAD_VALUE):
        Draft(Block(CUBE), Extrude("+X", 0)).preview(Inset("+X", 0.1))


def assert_previews_match_commits(seed):
    rng = random.Random(seed)
    for step in list(chain(seed, 8, ALL_TOOLS))[2:]:
        if step.feature.amount is None or step.feature.kind == "HOLLOW":
            continue
        draft = Draft(step.before, step.feature)
        for share in (1, *(rng.uniform(0.2, 3) for _ in range(3))):
            feature = replace(step.feature, amount=step.feature.amount * share)
            try:
                built = build(draft.commit(feature))
            except SetoutError as error:
                with refused(error.reason):
                    draft.preview(feature)
                continue
            preview = sound(draft.preview(feature))
            assert preview.volume == pytest.approx(built.solid.volume, abs=1e-6)
            assert sorted(preview.face_names) == sorted(built.solid.face_names)


@pytest.mark.parametrize("seed", [*range(6), 65, 103, 126])
def test_a_preview_shows_what_a_commit_would_give(seed):
    assert_previews_match_commits(seed)


def test_memory_stays_flat_over_many_previews():
    draft = Draft(block_of(WALL, Inset("-Y", 0.5)), Extrude("inset1", 0))

    def drag():
        for step in range(1000):
            assert len(draft.preview(Extrude("inset1", random.uniform(0.01, 0.2) * (-1) ** step)).mesh.uvs)
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        settled = drag()
        assert drag() - settled < 50_000
    finally:
        tracemalloc.stop()
