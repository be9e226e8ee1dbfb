from collections import Counter
from contextlib import nullcontext

import numpy as np
import pytest
from setout.model.errors import Reason
from setout.model.geometry.arrays import units
from setout.model.solids import Solid, build, limits
from setout.model.solids.brep.naming import Tag
from setout.model.solids.brep.topology import Contact, Topology
from setout.model.solids.brep.validate import validate

from plain.solids.making import sound
from plain.solids.mesh_checker import area_vectors, defects, polygons_of, winding_number
from plain.solids.random_chains import ALL_TOOLS, FACE_TOOLS, chain

CORNERS = np.array(list(np.ndindex(2, 2, 2)), float)
SIDES = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
# A column turned by 45 degrees, whose edges lie 0.25 from the Z axis.
DIAMOND = (CORNERS - (0.5, 0.5, 0)) @ np.array(((0.25, 0.25, 0), (-0.25, 0.25, 0), (0, 0, 1)))


def two_cubes(second, flipped=False):
    return np.vstack((CORNERS, second)), SIDES + [[i + 8 for i in side[:: -1 if flipped else 1]] for side in SIDES]


MESHES = [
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
    (two_cubes(CORNERS + np.array((1, 1, 0))), None),
    (two_cubes(CORNERS + 1), None),
    (two_cubes(DIAMOND + np.array((1.25, 0.5, 0))), None),
    (two_cubes(DIAMOND[:, ::-1] * (0.5, -1, 1) + (0.25, 0.5, 0.25), flipped=True), None),
    (two_cubes(DIAMOND + np.array((1.249, 0.5, 0))), "self-intersection"),
    (two_cubes(DIAMOND + np.array((1, 0.5, 0))), "self-intersection"),
    (two_cubes(DIAMOND * (2, 2, 1) + (1, 0.5, 0)), "self-intersection"),
    (two_cubes(CORNERS), "self-intersection"),
    (two_cubes(CORNERS + np.array((1, 0, 0))), "self-intersection"),
    (two_cubes(CORNERS + np.array((0.5, 0, 0))), "self-intersection"),
    (two_cubes(CORNERS + np.array((1, 0.99, 0))), "self-intersection"),
    (two_cubes(CORNERS * (3, 0.5, 1) + (-1, 0.25, 1)), "self-intersection"),
]


@pytest.mark.parametrize(("mesh", "defect"), MESHES)
def test_the_checker_tells_sound_from_defective(mesh, defect):
    assert defect in defects(*mesh) if defect else defects(*mesh) == set()


@pytest.mark.parametrize(("mesh", "defect"), [case for case in MESHES if case[1] in (None, "self-intersection")])
def test_validation_agrees_with_the_checker_on_what_only_touches(mesh, defect):
    points, polygons = mesh
    normals = units(area_vectors(points, polygons))
    count = np.arange(len(polygons) + 1)
    solid = Solid(points, Topology(np.ravel(polygons), 4 * count, count, normals, [Tag(str(i)) for i in count[1:]]))
    with pytest.raises(Contact) if defect else nullcontext():
        validate(solid)


def assert_did_what_was_asked(step):
    before, after, feature = build(step.before).solid, build(step.after).solid, step.feature
    gain = after.volume - before.volume
    if feature.kind == "INSET":
        assert gain == pytest.approx(0, abs=1e-6)
    elif feature.kind in ("BEVEL", "HOLLOW"):
        assert gain < 0
    elif feature.kind == "EXTRUDE":
        face = before.face(feature.face)
        assert 0 < gain * np.sign(feature.amount) <= face.area * (abs(feature.amount) + limits.NEAR_MISS)
        probe = np.add(face.inner_point, np.multiply(face.normal, 0.9 * feature.amount))
        assert winding_number(after.vertices, polygons_of(after.mesh), probe) == (feature.amount > 0)
    assert max(map(len, after.face_names)) <= limits.MAX_NAME_LENGTH


@pytest.mark.parametrize(
    ("tools", "seeds", "on_grid"),
    [(FACE_TOOLS, [*range(22), 225, 329, 689], False), (ALL_TOOLS, range(15), False), (ALL_TOOLS, range(24), True)],
    ids=["faces", "all", "grid"],
)
def test_random_chains_stay_sound(tools, seeds, on_grid):
    applied, refusals = Counter(), Counter()
    for seed in seeds:
        for step in chain(seed, 10 if on_grid else 20, tools, on_grid):
            if step.refusal:
                refusals[step.refusal.reason] += 1
            else:
                applied[step.feature.kind] += 1
                sound(build(step.after).solid)
                assert_did_what_was_asked(step)
    assert set(applied) == set(tools)
    assert applied.total() > 3 * refusals.total()
    assert refusals[Reason.KERNEL_FAILED] + refusals[Reason.TOUCHES_ITSELF] <= 1


@pytest.mark.parametrize("seed", [5, 95])
def test_a_bevel_that_brings_a_face_to_the_edge_of_its_hole_leaves_no_empty_strip(seed):
    bevels = [step for step in chain(seed, 20, ALL_TOOLS, True) if step.feature.kind == "BEVEL" and not step.refusal]
    assert bevels
    for step in bevels:
        sound(build(step.after).solid)


def test_a_push_that_grazes_a_wall_leaves_no_sheet_of_two_faces():
    applied = [step for step in chain(1359, 20, FACE_TOOLS, False) if not step.refusal]
    assert len(applied) > 10
    for step in applied:
        sound(build(step.after).solid)
