"""One open operation on one block: its baseline, its present values, and the preview that shows them."""

from collections.abc import Callable
from typing import Any, Protocol

from ..model.errors import Reason, SetoutError
from ..model.solids import (
    FEATURES,
    Block,
    Draft,
    Feature,
    Roof,
    Solid,
    build,
    kernel_problem,
)
from ..model.solids.parameters import kind_named


class PreviewMesh(Protocol):
    """Where a preview is shown without being stored."""

    @property
    def is_open(self) -> bool: ...

    @property
    def frame_changed(self) -> bool: ...

    def show(self, solid: Solid) -> None: ...

    def close(self, *, keep_frame: bool = False) -> None: ...


def new_feature(kind: str, face: str | None, metre: float = 1.0) -> Feature:
    """The feature that an operation starts from."""
    feature = kind_named(FEATURES, kind, "The operation").started(metre)
    return feature.having(face=face) if face is not None and "face" in feature.values else feature


class OpenOperation:
    def __init__(
        self,
        baseline: Block,
        feature: Feature,
        open_preview: Callable[[], PreviewMesh],
        commit: Callable[[Block], object],
    ) -> None:
        if problem := kernel_problem():
            raise SetoutError(Reason.NO_KERNEL, problem)
        self.baseline = baseline
        if isinstance(feature, Roof) and not feature.id:
            # A block has room for one.
            feature = next((each for each in baseline.features if isinstance(each, Roof)), feature)
        self._start(feature)
        self._commit = commit
        self._preview = open_preview()
        if self._acts_at_once:
            self._preview.show(self.solid)

    def _start(self, feature: Feature) -> None:
        built = build(self.baseline)
        self.draft = Draft(self.baseline, feature)
        self.feature = self._initial = feature
        # A new feature starts from an amount of zero. One that has no amount is whole from the start.
        self._acts_at_once = not feature.id and "amount" not in feature.values
        self.solid = self._initial_solid = self.draft.preview(feature) if self._acts_at_once else built.solid
        # The face that the operation leaves selected, in `solid`.
        self.face = built.results.get(feature.id) if feature.id else feature.face
        self._initial_face = self.face
        # A new opening has no rectangle until one is dragged or typed.
        self.placed = bool(feature.id) or not feature.needs_placing
        self.problem: str | None = None
        # Whether a value was typed into a field or during a drag, and so is kept when the user goes on.
        self.has_typed = False

    @property
    def is_open(self) -> bool:
        return self._preview.is_open

    @property
    def amount(self) -> float:
        return self.feature.amount or 0.0

    @property
    def changes_solid(self) -> bool:
        is_changed = self.feature != self._initial or self._acts_at_once
        return is_changed and (bool(self.feature.id) or self.feature.amount != 0)

    @property
    def changes_frame(self) -> bool:
        return self._preview.frame_changed

    def change(self, **values: Any) -> None:
        """Previews these values, from the baseline. If they are impossible it raises, and the last preview stays."""
        self._check_open()
        if not self.placed:
            values = {"amount": None} | values
        try:
            self.show(self.feature.edited(**values))
        except SetoutError as error:
            self.problem = str(error)
            raise
        self.placed = True

    def propose(self, **values: Any) -> bool:
        """As `change`, for a drag: a refusal is only kept in `problem`."""
        try:
            self.change(**values)
        except SetoutError:
            return False
        return True

    def show(self, feature: Feature) -> None:
        if feature == self._initial:
            solid, face = self._initial_solid, self._initial_face
        elif feature == self.feature:
            solid, face = self.solid, self.face
        else:
            solid = self.draft.preview(feature)
            face = self.draft.result()
        if solid is not self.solid:
            self._preview.show(solid)
        self.feature, self.solid, self.face, self.problem = feature, solid, face, None

    def move_to(self, face: str) -> None:
        """Starts again on another face. A move or turn that came meanwhile still belongs to this operation."""
        self.reset()
        self._start(self._initial.having(face=face) if "face" in self._initial.values else self._initial)

    def reset(self) -> None:
        """Back to the baseline, still open."""
        self.show(self._initial)
        self.has_typed = False
        self.placed = bool(self.feature.id) or not self.feature.needs_placing

    def apply(self) -> str | None:
        """Commits and closes. If the result fails validation it raises, and stays open."""
        self._check_open()
        face = self._initial_face
        if self.changes_solid:
            try:
                block = self.draft.commit(self.feature)
                self._commit(block)
            except SetoutError as error:
                self.problem = str(error)
                raise
            face = build(block).results.get(self.feature.id or block.features[-1].id)
        self._preview.close(keep_frame=True)
        return face

    def apply_closed(self) -> None:
        """For one that was closed by something that could not wait, and whose block is still the baseline."""
        if self.changes_solid:
            self._commit(self.draft.commit(self.feature))

    def cancel(self, *, keep_frame: bool = False) -> None:
        self._preview.close(keep_frame=keep_frame)

    def _check_open(self) -> None:
        if not self.is_open:
            raise SetoutError(Reason.PREVIEW_CLOSED, "The preview has already been closed")
