from collections import Counter

import pytest
from setout.model.solids import Extrude, Inset, build
from setout.model.solids.features.direct_push import direct_push

from plain.solids.making import sound
from plain.solids.random_chains import ALL_TOOLS, chain


def measures(solid):
    return {
        (face.name, face.tag.seam, face.sources): (face.area, len(face.points), *face.center) for face in solid.faces
    }


def sketches_checked(seed):
    *_, last = chain(seed, 1 + seed % 4, ALL_TOOLS, on_grid=seed % 3 == 0)
    solid = build(last.after).solid
    for name in solid.face_names[seed % 2 :: 1 + len(solid.faces) // 8]:
        for feature in (Extrude(name, 0.25), Extrude(name, -0.25), Extrude(name, 0.5, True), Inset(name, 0.25)):
            feature = feature.having(id=99)
            if feature.pushes:
                sketch = direct_push(solid.face(name), feature.amount, feature, feature.keep_seam)
            else:
                sketch = feature.sketched(solid)
            if sketch:
                real = feature.swept(solid) if feature.pushes else feature.apply(solid)
                assert sketch.face == real.face
                assert measures(sound(sketch.solid)) == {
                    name: pytest.approx(each, abs=1e-6) for name, each in measures(real.solid).items()
                }
                yield feature.kind, feature.amount


def test_a_shortcut_has_the_faces_that_the_long_way_gives():
    made = Counter(kind for seed in range(10) for kind in sketches_checked(seed))
    assert len(made) == 4
