from collections import Counter

import pytest
from setout.model.solids import Extrude, Inset, build
from setout.model.solids.replay import apply

from plain.solids.making import sound
from plain.solids.random_chains import ALL_TOOLS, chain


def measures(solid):
    return {face.name: (face.area, len(face.points), *face.center) for face in solid.faces}


def sketches_checked(seed):
    *_, last = chain(seed, 1 + seed % 4, ALL_TOOLS, on_grid=seed % 3 == 0)
    solid = build(last.after).solid
    for name in solid.face_names[seed % 2 :: 1 + len(solid.faces) // 8]:
        for feature in (Extrude(name, 0.25), Extrude(name, -0.25), Extrude(name, 0.5, True), Inset(name, 0.25)):
            if sketch := (feature := feature.having(id=99)).sketched(solid):
                real = apply(solid, feature)
                assert sketch.face == real.face
                assert measures(sound(sketch.solid)) == {
                    name: pytest.approx(each, abs=1e-6) for name, each in measures(real.solid).items()
                }
                yield feature.kind, feature.amount


def test_a_sketch_has_the_faces_that_the_feature_gives():
    made = Counter(kind for seed in range(10) for kind in sketches_checked(seed))
    assert len(made) == 4
