"""Replaying a block's features. What each run of leading features gave is kept."""

from collections import OrderedDict
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from ..errors import Reason, SetoutError
from . import limits
from .block import Block, checked_block
from .brep.solid import Solid
from .brep.topology import Defect
from .features import Feature
from .features.outcome import Outcome, refusal
from .shapes import Box, Shape

_EMPTY: Mapping[int, Any] = MappingProxyType({})


class Built(NamedTuple):
    solid: Solid
    problems: Mapping[int, str] = _EMPTY  # Why each skipped feature was skipped.
    results: Mapping[int, str | None] = _EMPTY  # Each feature's resulting face.

    def then(self, feature: Feature, outcome: Outcome) -> "Built":
        return Built(outcome.solid, self.problems, MappingProxyType({**self.results, feature.id: outcome.face}))


class _Replayed(NamedTuple):
    shape: Shape
    features: tuple[Feature, ...]
    built: Built

    @property
    def weight(self) -> int:
        return 100 + len(self.built.solid.topology.corners) + len(self.features)


class _Replays:
    """The most recently used results, by shape and leading features. The budget counts face corners."""

    def __init__(self, budget: int) -> None:
        self._kept: OrderedDict[int, _Replayed] = OrderedDict()
        self._room = budget

    def longest(self, block: Block, count: int) -> tuple[int, Built] | None:
        for done in range(count, -1, -1):
            kept = self._kept.get(key := block.prefix_hashes[done])
            if kept and kept.shape == block.shape and kept.features == block.features[:done]:
                self._kept.move_to_end(key)
                return done, kept.built
        return None

    def keep(self, block: Block, count: int, built: Built) -> None:
        if old := self._kept.pop(key := block.prefix_hashes[count], None):
            self._room += old.weight
        kept = self._kept[key] = _Replayed(block.shape, block.features[:count], built)
        self._room -= kept.weight
        while self._room < 0 and len(self._kept) > 2:
            self._room += self._kept.popitem(last=False)[1].weight

    def clear(self) -> None:
        self._room += sum(kept.weight for kept in self._kept.values())
        self._kept.clear()


_REPLAYS = _Replays(budget=600_000)


def forget_builds() -> None:
    """Frees the cached results."""
    _REPLAYS.clear()


def _check_amount(feature: Feature) -> None:
    if feature.amount is not None:
        limits.length(abs(feature.amount), "The amount")


def apply(solid: Solid, feature: Feature) -> Outcome:
    """One feature on one solid: a validated result, or a refusal."""
    _check_amount(feature)
    try:
        return feature.apply(solid)
    except Defect as defect:
        raise refusal(defect) from None


def advanced(built: Built, feature: Feature) -> Built:
    """One step of a replay, in which a feature that cannot apply is marked and skipped."""
    skipped = Outcome(built.solid, None)
    if feature.muted:
        return built.then(feature, skipped)
    try:
        return built.then(feature, apply(built.solid, feature))
    except SetoutError as error:
        if error.reason is Reason.NO_KERNEL:  # The feature is not at fault, and a block without it would be wrong.
            raise
        problems = MappingProxyType({**built.problems, feature.id: str(error)})
        return built.then(feature, skipped)._replace(problems=problems)


def build(block: Block) -> Built:
    return build_first(block, len(checked_block(block).features))


def build_first(block: Block, count: int) -> Built:
    """The block with only its first `count` features."""
    if count == 0 and isinstance(block.shape, Box):  # Quicker to make than to look up.
        return Built(block.shape.solid())
    found = _REPLAYS.longest(block, count)
    if found is None:
        found = 0, Built(block.shape.solid())
        _REPLAYS.keep(block, *found)
    done, built = found
    for index in range(done, count):
        built = advanced(built, block.features[index])
        _REPLAYS.keep(block, index + 1, built)
    return built


def with_applied(block: Block, feature: Feature, index: int) -> Block:
    """The block with this feature at `index`, provided that it applies there."""
    _check_amount(feature)
    changed = block.with_feature(feature, index)
    if not feature.muted:
        before = build_first(block, index)
        _REPLAYS.keep(changed, index + 1, before.then(feature, apply(before.solid, feature)))
    return changed
