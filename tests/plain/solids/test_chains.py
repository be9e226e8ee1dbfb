import numpy as np
import pytest
from setout.model.errors import Reason
from setout.model.solids import build, limits

from plain.solids.making import sound
from plain.solids.mesh_checker import defects, polygons_of, winding_number
from plain.solids.random_chains import ALL_TOOLS, FACE_TOOLS, chain

CORNERS = np.array(list(np.ndindex(2, 2, 2)), float)
SIDES = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]


def two_cubes(second, flipped=False):
    return np.vstack((CORNERS, second)), SIDES + [[i + 8 for i in side[:: -1 if flipped else 1]] for side in SIDES]


@pytest.mark.parametrize(
    ("mesh", "defect"),
    [
        ((CORNERS, SIDES), None),
        (two_cubes(CORNERS + 2), None),
        (two_cubes(CORNERS / 2 + 0.25, flipped=True), None),
        ((CORNERS, SIDES[1:]), "not closed"),
        ((CORNERS, [side[::-1] for side in SIDES]), "inside out"),
        (two_cubes(CORNERS / 2 + 0.25), "inside out"),
        ((CORNERS * (1, 1, 0), SIDES), "zero-area face"),
        ((np.vstack((CORNERS[:7], (1, 1, 1.1))), SIDES), "bent face"),
        ((np.vstack((CORNERS, (5, 5, 5))), SIDES), "loose or pinched vertex"),
        (two_cubes(CORNERS + 0.5), "self-intersection"),
        (two_cubes(CORNERS + np.array((1, 1, 0))), "self-intersection"),
        (two_cubes(CORNERS * (3, 0.5, 1) + (-1, 0.25, 1)), "self-intersection"),
    ],
)
def test_the_checker_tells_sound_from_defective(mesh, defect):
    assert defect in defects(*mesh) if defect else defects(*mesh) == set()


def assert_did_what_was_asked(step):
    before, after, feature = build(step.before).solid, build(step.after).solid, step.feature
    gain = after.volume - before.volume
    if feature.kind == "INSET":
        assert gain == pytest.approx(0, abs=1e-6)
    elif feature.kind == "EXTRUDE":
        face = before.face(feature.face)
        assert 0 < gain * np.sign(feature.amount) <= face.area * (abs(feature.amount) + limits.NEAR_MISS)
        probe = np.add(face.inner_point, np.multiply(face.normal, 0.9 * feature.amount))
        assert winding_number(after.vertices, polygons_of(after.mesh), probe) == (feature.amount > 0)
    assert max(map(len, after.face_names)) <= limits.MAX_NAME_LENGTH


@pytest.mark.parametrize(
    ("tools", "seeds"), [(FACE_TOOLS, [*range(22), 225, 329]), (ALL_TOOLS, range(15))], ids=["faces", "all"]
)
def test_random_chains_stay_sound(tools, seeds):
    failures = 0
    for seed in seeds:
        for step in chain(seed, 20, tools):
            if step.refusal:
                failures += step.refusal.reason is Reason.KERNEL_FAILED
            else:
                sound(build(step.after).solid)
                assert_did_what_was_asked(step)
    assert failures < 0.01 * 20 * len(seeds)
