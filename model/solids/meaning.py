"""Keeping the later features' meaning through an edit: both blocks replay in step, and each feature is carried over."""

from collections.abc import Sequence
from contextlib import suppress

from ..errors import Reason, SetoutError
from .block import Block
from .features import Feature, ends
from .features.drift import Carry, Drift
from .features.feature import CHANGES
from .replay import Run, build, build_first


def followed(old: Block, new: Block, count: int, carry: Carry) -> Block:
    """`new` ends with the same `count` features as `old`. They are rewritten to do there what they did in `old`."""
    done = list(new.features[: len(new.features) - count])
    runs: _Runs | None = None
    for index in range(len(old.features) - count, len(old.features)):
        feature = old.features[index]
        if runs is None or (moved := runs.carried(feature)) is None:
            runs = _Runs(Drift(build_first(old, index).solid, build(_with(new, done)).solid, carry))
            if (moved := runs.carried(feature)) is None:
                moved, runs = _carried(feature, runs.drift), None
        done.append(moved)
    return _with(new, done)


def still_through(old: Block, new: Block, count: int) -> Block:
    """As `followed`, but all numbers stay, except those of a push that went through and would no longer."""
    features = list(new.features)
    for place in range(-count, 0):
        feature = features[place]
        if feature.pushes and feature.amount and feature.amount < 0 and not feature.changed:
            before = build_first(old, len(old.features) + place).solid
            after = build(_with(new, features[:place])).solid
            with suppress(SetoutError):
                amount = ends.kept_through(feature.profile(before), feature.profile(after), feature.amount)
                features[place] = feature.having(amount=amount)
    return _with(new, features)


def warnings(old: Block, new: Block) -> list[str]:
    """What an edit has to say for itself: the features that it has skipped or changed the meaning of."""
    was, now, names = build(old), build(new), {feature.id: feature.called for feature in new.features}
    skipped = [f"{names[id]} is skipped. {why}" for id, why in now.problems.items() if id not in was.problems]
    return skipped + [f"{names[id]} has changed. {how}" for id, how in now.marks.items() if id not in was.marks]


def _with(block: Block, features: Sequence[Feature]) -> Block:
    return Block(block.shape, tuple(features), block.next_id)


class _Runs:
    """Holes that are apart need no solid in between, which keeps a wall with hundreds of them quick."""

    def __init__(self, drift: Drift) -> None:
        self.drift, self._old, self._new = drift, Run(drift.before), Run(drift.after)

    def carried(self, feature: Feature) -> Feature | None:
        moved = _carried(feature, self.drift) if self._old.admits(feature) else None
        return moved if moved and self._new.admits(moved) else None


def _carried(feature: Feature, drift: Drift) -> Feature:
    try:
        moved = feature.carried(drift)
    except SetoutError as error:
        if error.reason is Reason.NO_KERNEL:
            raise
        raise SetoutError(error.reason, f"{feature.called} cannot follow. {error}") from None
    if drift.carry.flip is not None:
        # A mirror image is compared with the solid as a whole.
        return moved
    with suppress(SetoutError):
        change = moved.change_in(feature, drift)
        if feature.pushes and feature.amount and feature.amount < 0 and not change:
            # Both have a profile, or this raises: a feature that is skipped has not changed its meaning.
            was = ends.goes_through(feature.profile(drift.before), feature.amount)
            now = ends.goes_through(moved.profile(drift.after), moved.amount or 0.0)
            change = "" if was == now else "HOLE" if now else "BLIND"
        if change:
            return moved.having(changed="" if feature.changed == CHANGES[change][1] else change)
    return moved
