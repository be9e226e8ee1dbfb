"""One open operation: many previews of one feature, then at most one commit."""

from collections import deque
from dataclasses import replace

from ..errors import Reason, SetoutError
from .block import Block, checked_block
from .brep.ngons import Layout
from .brep.solid import Face, Solid
from .edits import with_feature
from .extrapolation import Extrapolation
from .features.drift import Carry
from .features.feature import Feature, checked_feature
from .features.outcome import Outcome
from .meaning import followed
from .replay import apply, build, build_first, remember


class Draft:
    """A feature with id 0 is appended to the block. One with an id takes the place of that feature."""

    def __init__(self, block: Block, feature: Feature) -> None:
        self.block = checked_block(block)
        self._index = block.index_of(feature.id) if checked_feature(feature).id else len(block.features)
        self._id, self._kind = feature.id or block.next_id, feature.kind
        if feature.id and block.features[self._index].kind != feature.kind:
            raise SetoutError(Reason.BAD_VALUE, f"Feature {feature.id} is not of the kind {feature.kind.title()}")
        self._latest = self._numbered(feature)
        block.with_feature(self._latest, self._index)  # Refuses one feature too many now, rather than at the commit.
        self._built = build_first(block, self._index)
        self.before: Solid = self._built.solid
        self.face: Face | None = feature.face_on(self.before)
        self._extrapolations: deque[tuple[Feature, Extrapolation]] = deque(maxlen=4)
        self._layout: Layout | None = None
        self._result: str | None = None

    @property
    def stops(self) -> tuple[float, ...]:
        """The amounts, nearest first, at which the push meets an opposite face. An opening's follow its rectangle."""
        return self._latest.stops(self.before)

    def preview(self, feature: Feature) -> Solid:
        """The whole block with these values. Its mesh has the last preview's index arrays if they still fit."""
        feature = self._numbered(feature)
        outcome = self._outcome(feature)
        solid = outcome.solid
        if (later := len(self.block.features) - self._index - 1) > 0:
            idle = self._is_idle(feature)
            changed = self.block.with_feature(feature.having(muted=True) if idle else feature, self._index)
            remember(changed, self._index + 1, self._built.then(feature, outcome))
            solid = build(followed(self.block, changed, later, Carry())).solid
        if self._layout is not None and solid.layout is not self._layout:
            solid = Solid(solid.vertices, solid.topology, solid.layout.sharing(self._layout))
        self._latest, self._layout, self._result = feature, solid.layout, outcome.face
        return solid

    def result(self) -> str | None:
        """The resulting face in the last preview; before any, the face that the session is on."""
        return self._latest.face if self._layout is None else self._result

    def commit(self, feature: Feature) -> Block:
        return with_feature(self.block, self._numbered(feature), self._index, follow=True)

    def _numbered(self, feature: Feature) -> Feature:
        if checked_feature(feature).kind != self._kind or feature.id not in (0, self._id):
            raise SetoutError(Reason.BAD_VALUE, "That is not the feature which this session was opened for")
        return feature if feature.id else replace(feature, id=self._id)

    @staticmethod
    def _is_idle(feature: Feature) -> bool:
        return feature.muted or (feature.amount == 0 and not feature.works_at_zero)

    def _outcome(self, feature: Feature) -> Outcome:
        if self._is_idle(feature):
            return Outcome(self.before, self.face.name if self.face else None)
        # Later features are built on the result, and must see exactly what a commit would give them.
        if feature.amount is None or self._index + 1 < len(self.block.features):
            return apply(self.before, feature)
        rest = feature.having(amount=0.0)
        for other, known in self._extrapolations:
            if other == rest and (solid := known.solid_at(feature.amount)):
                return Outcome(solid, known.outcome.face)
        outcome = feature.sketched(self.before) or apply(self.before, feature)
        self._extrapolations.appendleft((rest, Extrapolation(outcome, feature.amount)))
        return outcome
