"""Replaying a block's features. What each run of leading features gave is kept."""

from collections import OrderedDict
from collections.abc import Mapping
from contextlib import suppress
from itertools import takewhile
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from ..errors import Reason, SetoutError
from . import limits
from .block import Block, checked_block
from .brep.solid import Solid
from .brep.topology import Defect
from .features import Feature
from .features.feature import CHANGES
from .features.outcome import Outcome, refusal
from .features.sweep import Cut, cut_all
from .shapes import Box, Shape

_EMPTY: Mapping[int, Any] = MappingProxyType({})


class Built(NamedTuple):
    solid: Solid
    problems: Mapping[int, str] = _EMPTY  # Why each skipped feature was skipped.
    results: Mapping[int, str | None] = _EMPTY  # Each feature's resulting face.
    marks: Mapping[int, str] = _EMPTY  # What each feature does that it was not meant to.

    def then(self, feature: Feature, outcome: Outcome) -> "Built":
        marks = self.marks
        if feature.changed and outcome.solid is not self.solid:
            marks = MappingProxyType({**marks, feature.id: CHANGES[feature.changed][0]})
        return Built(outcome.solid, self.problems, MappingProxyType({**self.results, feature.id: outcome.face}), marks)


class Run:
    """Consecutive features that each cut a hole apart from the others, and so can all start from one solid."""

    def __init__(self, solid: Solid) -> None:
        self.solid = solid
        self.cuts: list[tuple[Feature, Cut]] = []
        self._boxes = np.empty((0, 2, 3))

    def admits(self, feature: Feature) -> bool:
        cut = None if feature.muted or feature.changed else feature.lone_cut(self.solid)
        if cut is None:
            return False
        box = cut.box
        if ((self._boxes[:, 0] <= box[1]) & (self._boxes[:, 1] >= box[0])).all(axis=1).any():
            return False
        self.cuts.append((feature, cut))
        self._boxes = np.concatenate((self._boxes, box[None]))
        return True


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

    def keep(self, block: Block, count: int, built: Built, *, in_passing: bool = False) -> None:
        """What was only passed on the way is the first to go."""
        if old := self._kept.pop(key := block.prefix_hashes[count], None):
            self._room += old.weight
        kept = self._kept[key] = _Replayed(block.shape, block.features[:count], built)
        self._room -= kept.weight
        self._kept.move_to_end(key, last=not in_passing)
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
    if feature.amount is not None and not feature.works_at_zero:
        limits.length(abs(feature.amount), "The amount")


def apply(solid: Solid, feature: Feature) -> Outcome:
    """One feature on one solid: a validated result, or a refusal."""
    _check_amount(feature)
    try:
        if cut := feature.lone_cut(solid):
            return Outcome(cut_all(solid, [(feature, cut)]), None)
        return feature.applied(solid)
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
        why = "Its face is gone" if error.reason is Reason.NO_SUCH_FACE else str(error)
        problems = MappingProxyType({**built.problems, feature.id: why})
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
    while done < count:
        taken, built = _next_run(built, block.features[done:count])
        done += taken
        _REPLAYS.keep(block, done, built, in_passing=done < count)
    return built


def _next_run(built: Built, features: tuple[Feature, ...]) -> tuple[int, Built]:
    """Replays as many of the features as one boolean can, and says how many those were."""
    run = Run(built.solid)
    if len(taken := list(takewhile(run.admits, features))) > 1:
        with suppress(Defect, SetoutError):
            results = {**built.results, **dict.fromkeys(feature.id for feature in taken)}
            return len(taken), built._replace(solid=cut_all(built.solid, run.cuts), results=MappingProxyType(results))
    return 1, advanced(built, features[0])


def remember(block: Block, count: int, built: Built) -> None:
    """For a caller that has built the first `count` features itself."""
    _REPLAYS.keep(block, count, built)


def with_applied(block: Block, feature: Feature, index: int) -> Block:
    """The block with this feature at `index`, provided that it applies there."""
    _check_amount(feature)
    changed = block.with_feature(feature, index)
    if not feature.muted:
        before = build_first(block, index)
        _REPLAYS.keep(changed, index + 1, before.then(feature, apply(before.solid, feature)))
    return changed
