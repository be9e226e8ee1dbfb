"""An extrusion that reaches past its face, such as a pillar's cap."""

import pytest
from setout.model.solids import Block, Box, Extrude, Prism, build, edits
from setout.model.solids.draft import Draft
from setout.model.solids.features.drift import Carry
from setout.model.solids.mapping import mapped

from plain.solids.footprints import footprint, tiled
from plain.solids.making import ELL, block_of, exactly, solid_of, sound

PILLAR = Box((0.4, 0.4, 3))
CAP = Extrude("+Z", 0.2, overhang=0.1)
TUBE = Prism([(0, 0), (3, 0), (3, 3), (0, 3)], 1, holes=[[(1, 1), (2, 1), (2, 2), (1, 2)]])


@pytest.mark.parametrize(
    ("shape", "feature", "added"),
    [
        (PILLAR, CAP, 0.36 * 0.2),
        (PILLAR, Extrude("-Z", 0.2, overhang=0.1), 0.36 * 0.2),
        (PILLAR, Extrude("+Z", -0.2, overhang=0.1), -0.16 * 0.2),
        (ELL, Extrude("+Z", 1, overhang=0.5), 25 - 4),
        (ELL, Extrude("side3", 1, overhang=0.5), 3 * 3 - 0.5 * 2),
        (TUBE, Extrude("+Z", 1, overhang=0.25), 3.5**2 - 0.25),
        (TUBE, Extrude("+Z", 1, overhang=0.5), 16),
    ],
)
def test_it_adds_the_wider_outline(shape, feature, added):
    assert solid_of(shape, feature).volume - shape.solid().volume == exactly(added)


@pytest.mark.parametrize("seed", range(12))
def test_it_is_sound_on_any_outline(seed):
    shape = footprint(seed) if seed % 2 else tiled(seed)
    top = solid_of(shape, Extrude("+Z", 0.3, overhang=1)).face("+Z")
    assert top.area > shape.solid().face("+Z").area and top.center[2] == exactly(shape.height + 0.3)


def test_a_cap_keeps_its_overhang_through_edits():
    block = block_of(PILLAR, CAP, Extrude("extrude1.+X", 0.3))
    wider = build(edits.reshaped(block, Box((1, 0.5, 4)), follow=True)).solid
    assert (*sound(wider).face("+Z").extent, wider.bounds[1][2]) == exactly((1.5, 0.7, 2.2))
    image = build(edits.with_carried(block, PILLAR, Carry(flip=0))).solid
    assert image.bounds[0] == exactly((-0.6, -0.3, -1.5))
    cap = mapped(block, ((2, 0, 0), (0, 2, 0), (0, 0, 3))).features[0]
    assert (cap.amount, cap.overhang) == (0.6, 0.2)


def test_its_previews_are_what_it_commits():
    draft = Draft(Block(PILLAR), CAP)
    for amount, overhang in ((0.2, 0.1), (0.5, 0.1), (0.5, 0.3), (-0.5, 0.3), (0.1, 0)):
        feature = Extrude("+Z", amount, overhang=overhang)
        assert sound(draft.preview(feature)).volume == exactly(solid_of(PILLAR, feature).volume)
