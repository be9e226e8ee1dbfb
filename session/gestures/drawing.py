"""The Draw tool: a footprint, and then a height. Nothing is made until the last click."""

import numpy as np

from ...model.errors import Reason, SetoutError
from ...model.frames import Frame, Placement
from ...model.geometry.tolerances import SQUARE
from ...model.solids import Block, Prism, build
from ...model.solids.edits import warnings
from ...model.vectors import Vec2
from ..dimensions import dimension
from ..drawables import name_for
from ..marks import Fill, Mark, Segments, Tone
from ..picking import Press
from ..reshaping import reshape
from ..snapping import decimal_sum, to_step
from ..state import State
from ..targets import edges_in
from ..tracks import points_at_eye, rise
from ..view import View
from ..workplanes import shape_on
from .footprints import Footprint
from .gesture import Drag, Hint, Step

# The least step of a height on the screen, and how near the last height draws the pointer.
_HEIGHT_PIXELS = 6


class Draw(Footprint):
    def __init__(self, state: State, press: Press, *, by_keys: bool = False) -> None:
        super().__init__(state, press, by_keys=by_keys)
        options = state.options
        last = options.last_height_in_metres if options.start_from_last else None
        self.last_height = state.in_units(last or 0.0)
        # These are set as the footprint is finished.
        self.height: float | None = None
        self.footprint: list[Vec2] = []
        self.closed = False
        self._height_from = self.start

    @property
    def hints(self) -> tuple[Hint, ...]:  # type: ignore[override]
        return (
            super().hints if self.height is None else (("LMB", "Finish"), ("0-9", "Type a Height"), ("CTRL", "Finer"))
        )

    def take(self, outline: list[Vec2], *, closed: bool) -> bool:
        self.footprint, self.closed = outline, closed
        self.check(None)
        self.height, self._height_from, self.typed = self.last_height, self.pointer, ""
        return False

    def update(self) -> None:
        if self.height is None:
            super().update()
        else:
            self.height = self.proposed_height()

    def proposed_height(self) -> float:
        if (typed := self.typed_length()) is not None:
            return typed
        if not self.pointer.is_away_from(self._height_from, self.view):
            return self.last_height
        plane, view = self.plane, self.view
        corner, normal = plane.relative(view, (*self.points[-1], 0)), plane.axes[2]
        free = rise(view, corner, normal, self._height_from.pixel, self.pointer.pixel)
        # From above the pointer crosses blocks of any height on its way, and the ground behind is no height at all.
        if not points_at_eye(view, corner, normal) and (target := self.find_target()):
            height = float(plane.coordinates(target.placement, target.offset)[2])
            is_level = target.normal is None or abs(target.normal @ normal) > 1 - SQUARE
            if height * free > 0 and is_level and (target.along is None or abs(target.along @ normal) < SQUARE):
                self.target = target
                return decimal_sum(height, -self.foot())
        stepped = to_step(free, self.step_in_use())
        return stepped if self.pointer.ctrl else min(stepped, self.last_height, key=lambda each: abs(each - free))

    def step_in_use(self) -> float:
        if self.height is None or self.pointer.ctrl:
            return super().step_in_use()
        corner = self.plane.relative(self.view, (*self.points[-1], 0))
        return self.state.visible_step(self.view.length_of(_HEIGHT_PIXELS, corner))

    def foot(self) -> float:
        """How far over the plane the height is measured from."""
        return 0.0

    def check(self, height: float | None) -> None:
        """Refuses what cannot be made at this height or, with None, at any."""
        block, _ = self._block(self.state.metre if height is None else height)
        if height is not None:
            build(block)

    def release(self) -> bool:
        return self.height is None and super().release()

    def press_again(self) -> bool:
        return super().press_again() if self.height is None else self._can_finish(self.height)

    def key(self, key: str) -> bool:
        if self.height is None:
            return super().key(key)
        return self._can_finish(self.height) if key == "ENTER" else Drag.key(self, key)

    def _can_finish(self, height: float) -> bool:
        if self.typed and self.problem:
            return False
        try:
            self.check(height)
        except SetoutError as error:
            self.problem = str(error) if height else "Move the pointer, or type a height"
            return False
        return True

    def _block(self, height: float) -> tuple[Block, Frame]:
        shape, frame = shape_on(self.plane, self.kind, self.footprint, height, self.state.metre)
        return Block(shape), frame

    def finish(self) -> Step | None:
        assert self.height is not None
        block, frame = self._block(self.height)
        id = self.world.add(name_for(block, self.state.metre), block, frame)
        self.world.select((id,), id)
        self.state.options.last_height_in_metres = self.state.in_metres(abs(self.height))
        return Step("Draw")

    def readout(self) -> str:
        text = self.state.readout
        return (
            super().readout()
            if self.height is None
            else f"Height: {text(self.height)}   Grid: {text(self.step_in_use())}"
        )

    def marks(self, view: View) -> list[Mark]:
        if self.height is None:
            return super().marks(view)
        solid = self.solid_marks(view, self.height)
        if not solid:
            return super().marks(view)
        return [
            *solid,
            *self.size_marks(view, finished=True),
            *self._height_marks(view, self.height),
            *Drag.marks(self, view),
        ]

    def _height_marks(self, view: View, height: float) -> list[Mark]:
        """Beside the corner that is furthest to the right on the screen."""
        foot = self.foot()
        edges = self.plane.relative(
            view, np.array([((*each, foot), (*each, foot + height)) for each in self.footprint])
        )
        ends = edges[view.project(edges[:, 0])[0][:, 0].argmax()]
        return dimension(view, ends, self.state.readout(abs(height)), np.array((1.0, 0.5)), typing=bool(self.typed))

    def solid_marks(self, view: View, height: float) -> list[Mark]:
        try:
            block, frame = self._block(height)
            solid = build(block).solid
        except SetoutError:
            return []
        points = view.relative(frame.translation) + solid.vertices @ Placement(frame).linear.T
        return [Fill(points[solid.triangles], Tone.BOX, 0.1), Segments(points[edges_in(solid)], Tone.BOX)]


class DrawHole(Footprint):
    def __init__(self, state: State, press: Press, *, by_keys: bool = False) -> None:
        super().__init__(state, press, by_keys=by_keys)
        subject, face = self.plane.block, self.plane.face
        if not (
            subject and subject.block and isinstance(subject.block.shape, Prism) and face and abs(face.normal[2]) == 1
        ):
            raise SetoutError(Reason.BAD_VALUE, "Draw a hole on the top of a prism. For any other face, use Opening")
        self._subject, self._before, self._prism = subject, subject.block, subject.block.shape

    def take(self, outline: list[Vec2], *, closed: bool) -> bool:
        offsets = self._subject.shown.offset_to(self.plane.host) + self.plane.corner
        offsets = offsets + np.array(outline) @ self.plane.axes[:2]
        hole = (offsets @ np.linalg.pinv(self._subject.shown.linear).T)[:, :2].round(9) + 0.0
        self._after, self._changes = reshape(
            self._subject, self._prism.edited(holes=[*self._prism.holes, hole.tolist()])
        )
        return True

    def finish(self) -> Step | None:
        self.world.apply(self._changes)
        self.state.notices += warnings(self._before, self._after)
        return Step("Edit Points")
