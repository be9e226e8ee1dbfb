"""A block as a value: a base shape and the features that replay on it."""

from dataclasses import dataclass
from functools import cached_property
from numbers import Integral

from ..errors import Reason, SetoutError
from . import limits
from .features.feature import Feature, checked_feature
from .shapes.shape import Shape


@dataclass(frozen=True)
class Block:
    """`next_id` only grows, so a removed feature's id, and the face names made from it, never come back."""

    shape: Shape
    features: tuple[Feature, ...] = ()
    next_id: int = 1

    def __post_init__(self) -> None:
        if not isinstance(self.shape, Shape):
            raise SetoutError(Reason.BAD_VALUE, f"Expected a shape, not {type(self.shape).__name__}")
        if not isinstance(self.features, tuple | list):
            raise SetoutError(Reason.BAD_VALUE, "A block's features must be a list")
        if len(self.features) > limits.MAX_FEATURES:
            raise SetoutError(Reason.OVER_LIMIT, f"A block can have at most {limits.MAX_FEATURES} features")
        ids = {checked_feature(feature).id for feature in self.features}
        if 0 in ids or len(ids) < len(self.features):
            raise SetoutError(Reason.BAD_VALUE, "Each feature of a block needs an id of its own, from 1 up")
        next_id = limits.whole_number(self.next_id, 1, limits.MAX_ID, "The next id")
        object.__setattr__(self, "features", tuple(self.features))
        object.__setattr__(self, "next_id", max(next_id, max(ids, default=0) + 1))

    def __hash__(self) -> int:
        return self.prefix_hashes[-1]

    @cached_property
    def prefix_hashes(self) -> list[int]:
        """Entry k stands for the shape with its first k features."""
        hashes = [hash((self.shape.kind, self.shape))]
        for feature in self.features:
            hashes.append(hash((hashes[-1], feature.kind, feature)))
        return hashes

    def index_of(self, feature_id: object) -> int:
        if isinstance(feature_id, Integral) and not isinstance(feature_id, bool):
            for index, feature in enumerate(self.features):
                if feature.id == feature_id:
                    return index
        ids = ", ".join(str(feature.id) for feature in self.features[:12]) or "none"
        raise SetoutError(Reason.NO_SUCH_FEATURE, f"The block has no feature with that id (it has: {ids})")

    def with_feature(self, feature: Feature, index: int) -> "Block":
        """With the feature in place of the one at `index`, or appended. Nothing is built or checked against faces."""
        return Block(self.shape, (*self.features[:index], feature, *self.features[index + 1 :]), self.next_id)


def checked_block(value: object) -> Block:
    if not isinstance(value, Block):
        raise SetoutError(Reason.BAD_VALUE, f"Expected a block, not {type(value).__name__}")
    return value
