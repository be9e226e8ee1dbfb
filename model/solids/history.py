"""Replaying a block's features, and the edits to its feature list."""

from collections import OrderedDict
from collections.abc import Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import Any, NamedTuple

from ..errors import Reason, SetoutError
from . import limits
from .bevel import bevel
from .block import Block, checked_block
from .features import Bevel, Extrude, Feature, Hollow, Inset, Opening, checked_feature
from .hollow import hollow
from .inset import inset
from .opening import opening
from .outcome import Outcome, refusal
from .primitives import base_solid
from .push import extrude
from .shapes import Box, Shape
from .solid import Solid
from .topology import Defect

_EMPTY: Mapping[int, Any] = MappingProxyType({})


class Built(NamedTuple):
    solid: Solid
    problems: Mapping[int, str] = _EMPTY  # Why each skipped feature was skipped.
    results: Mapping[int, str | None] = _EMPTY  # Each feature's resulting face.

    def then(self, feature: Feature, outcome: Outcome) -> "Built":
        return Built(outcome.solid, self.problems, MappingProxyType({**self.results, feature.id: outcome.face}))


class _Stage(NamedTuple):
    shape: Shape
    features: tuple[Feature, ...]
    built: Built

    @property
    def weight(self) -> int:
        return 100 + len(self.built.solid.topology.corners) + len(self.features)


class _Stages:
    """The most recently used results, by shape and leading features. The budget counts face corners."""

    def __init__(self, budget: int) -> None:
        self._stages: OrderedDict[int, _Stage] = OrderedDict()
        self._room = budget

    def longest(self, block: Block, count: int) -> tuple[int, Built] | None:
        for done in range(count, -1, -1):
            stage = self._stages.get(key := block.prefix_hashes[done])
            if stage and stage.shape == block.shape and stage.features == block.features[:done]:
                self._stages.move_to_end(key)
                return done, stage.built
        return None

    def keep(self, block: Block, count: int, built: Built) -> None:
        if old := self._stages.pop(key := block.prefix_hashes[count], None):
            self._room += old.weight
        stage = self._stages[key] = _Stage(block.shape, block.features[:count], built)
        self._room -= stage.weight
        while self._room < 0 and len(self._stages) > 2:
            self._room += self._stages.popitem(last=False)[1].weight

    def clear(self) -> None:
        self._room += sum(stage.weight for stage in self._stages.values())
        self._stages.clear()


_STAGES = _Stages(budget=600_000)


def forget_builds() -> None:
    """Frees the cached results."""
    _STAGES.clear()


def _check_amount(feature: Feature) -> None:
    if feature.amount is not None:
        limits.length(abs(feature.amount), "The amount")


def apply(solid: Solid, feature: Feature) -> Outcome:
    """One feature on one solid: a validated result, or a refusal."""
    _check_amount(feature)
    try:
        match feature:
            case Extrude():
                return extrude(solid, feature)
            case Inset():
                return inset(solid, feature)
            case Bevel():
                return bevel(solid, feature)
            case Opening():
                return opening(solid, feature)
            case Hollow():
                return hollow(solid, feature)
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
        return Built(base_solid(block.shape))
    found = _STAGES.longest(block, count)
    if found is None:
        found = 0, Built(base_solid(block.shape))
        _STAGES.keep(block, *found)
    done, built = found
    for index in range(done, count):
        built = advanced(built, block.features[index])
        _STAGES.keep(block, index + 1, built)
    return built


def with_applied(block: Block, feature: Feature, index: int) -> Block:
    """The block with this feature at `index`, provided that it applies there."""
    _check_amount(feature)
    changed = block.with_feature(feature, index)
    if not feature.muted:
        before = build_first(block, index)
        _STAGES.keep(changed, index + 1, before.then(feature, apply(before.solid, feature)))
    return changed


def add_feature(block: Block, feature: Feature) -> Block:
    numbered = replace(checked_feature(feature), id=checked_block(block).next_id)
    return with_applied(block, numbered, len(block.features))


def edit_feature(block: Block, feature_id: int, /, **values: Any) -> Block:
    index = checked_block(block).index_of(feature_id)
    old = block.features[index]
    if unknown := sorted(values.keys() - old.values.keys()):
        raise SetoutError(
            Reason.BAD_VALUE, f"{old.kind.title()} has no value {unknown[0][:80]!r}; it has {', '.join(old.values)}"
        )
    new = replace(old, **values)
    if values.keys() <= {"muted"}:  # Unmuting a feature that no longer applies only marks it.
        return block.with_feature(new, index)
    return with_applied(block, new, index)


def remove_feature(block: Block, feature_id: int) -> Block:
    index = checked_block(block).index_of(feature_id)
    return Block(block.shape, block.features[:index] + block.features[index + 1 :], block.next_id)


def with_shape(block: Block, shape: Shape) -> Block:
    return Block(shape, checked_block(block).features, block.next_id)
