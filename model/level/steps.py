"""Going through a block's features with the solid that each one acts on."""

from collections.abc import Iterator

from ..solids import Block, Feature, Solid
from ..solids.replay import build_first


def features_on_solids(block: Block) -> Iterator[tuple[Feature, Solid]]:
    """A run of holes shares the solid before the first. Building the ones between would take a boolean each."""
    solid = None
    for index, feature in enumerate(block.features):
        if solid is not None and feature.lone_cut(solid):
            yield feature, solid
            continue
        solid = build_first(block, index).solid
        yield feature, solid
        if not feature.lone_cut(solid):
            solid = None
