"""The edits of one block."""

from dataclasses import replace
from typing import Any

from ..vectors import ZERO, Vector
from .block import Block, checked_block
from .features.drift import Carry
from .features.feature import Feature, checked_feature
from .meaning import followed, still_through, warnings
from .replay import with_applied
from .shapes import Shape

__all__ = [
    "add_feature",
    "edit_feature",
    "remove_feature",
    "reshaped",
    "warnings",
    "with_carried",
    "with_feature",
    "with_shape",
]

_STILL = Carry()


def add_feature(block: Block, feature: Feature) -> Block:
    numbered = replace(checked_feature(feature), id=checked_block(block).next_id)
    return with_applied(block, numbered, len(block.features))


def edit_feature(block: Block, feature_id: int, /, *, follow: bool = False, **values: Any) -> Block:
    """With `follow`, here and below, later features keep their meaning rather than their numbers."""
    index = checked_block(block).index_of(feature_id)
    new = block.features[index].edited(**values)
    if values.keys() <= {"muted"}:  # Unmuting a feature that no longer applies only marks it.
        return _after(block, block.with_feature(new, index), index + 1, follow)
    return with_feature(block, new, index, follow=follow)


def with_feature(block: Block, feature: Feature, index: int, *, follow: bool) -> Block:
    return _after(block, with_applied(block, feature, index), index + 1, follow)


def remove_feature(block: Block, feature_id: int, *, follow: bool = False) -> Block:
    index = checked_block(block).index_of(feature_id)
    changed = Block(block.shape, block.features[:index] + block.features[index + 1 :], block.next_id)
    return _after(block, changed, index + 1, follow)


def with_shape(block: Block, shape: Shape) -> Block:
    return reshaped(block, shape)


def reshaped(block: Block, shape: Shape, shift: Vector = ZERO, *, follow: bool = False) -> Block:
    """`shift` is how far the block's origin moves, along its own axes."""
    return with_carried(block, shape, Carry.shifted(shift), follow=follow)


def with_carried(block: Block, shape: Shape, carry: Carry, *, follow: bool = True) -> Block:
    changed = Block(shape, checked_block(block).features, block.next_id)
    if shape != block.shape:
        shape.check()
    return _after(block, changed, 0, follow, carry)


def _after(old: Block, new: Block, first: int, follow: bool, carry: Carry = _STILL) -> Block:
    """`first` is the index in `old` of the first feature after the edit."""
    if new == old and carry == _STILL:
        return old
    count = len(old.features) - first
    return followed(old, new, count, carry) if follow else still_through(old, new, count)
