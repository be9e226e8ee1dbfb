"""The edits of one block."""

from dataclasses import replace
from typing import Any

from .block import Block, checked_block
from .features.feature import Feature, checked_feature
from .replay import with_applied
from .shapes import Shape


def add_feature(block: Block, feature: Feature) -> Block:
    numbered = replace(checked_feature(feature), id=checked_block(block).next_id)
    return with_applied(block, numbered, len(block.features))


def edit_feature(block: Block, feature_id: int, /, **values: Any) -> Block:
    index = checked_block(block).index_of(feature_id)
    old = block.features[index]
    old.check_names(values)
    new = replace(old, **values)
    if values.keys() <= {"muted"}:  # Unmuting a feature that no longer applies only marks it.
        return block.with_feature(new, index)
    return with_applied(block, new, index)


def remove_feature(block: Block, feature_id: int) -> Block:
    index = checked_block(block).index_of(feature_id)
    return Block(block.shape, block.features[:index] + block.features[index + 1 :], block.next_id)


def with_shape(block: Block, shape: Shape) -> Block:
    changed = Block(shape, checked_block(block).features, block.next_id)
    if shape != block.shape:
        shape.check()
    return changed
