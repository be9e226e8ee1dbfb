"""An outline on a workplane, dragged as a rectangle or clicked out point by point."""

import math
from contextlib import suppress

import numpy as np

from ...model.errors import Reason, SetoutError
from ...model.solids import limits
from ...model.vectors import Vec2, unit
from ..drawables import DRAWABLES
from ..grids import grid_marks, visible_step
from ..inputs import Pointer
from ..marks import Dot, Line, Mark, Tone
from ..picking import Press
from ..snapping import decimal_sum, to_step
from ..state import State
from ..targets import CORNER_PIXELS, Target
from ..view import View
from ..workplanes import Workplane, workplane_under
from .gesture import Drag, Hint


def point_on(
    state: State, plane: Workplane, view: View, pointer: Pointer, target: Target | None, seen_at: Vec2 | None = None
) -> Vec2 | None:
    """On the target, or on a grid line that can be seen at `seen_at`. With Ctrl, on any."""
    on_wire = target is not None and target.normal is None
    free = plane.axes[:2] @ (target.seen_from(plane.host) - plane.corner) if target and on_wire else None
    if free is None and (free := plane.under(view, pointer.pixel)) is None:
        return None
    step = state.grid_step if pointer.ctrl else visible_step(state, view, plane, seen_at or free)
    x, y = (to_step(each, step) for each in free)
    if target and on_wire:
        along = np.zeros(2) if target.along is None else unit((plane.axes[:2] @ target.along).round(12))
        x, y = (free + along * (((x, y) - free) @ along)).round(12).tolist()
    return (x, y)


class Footprint(Drag):
    def __init__(self, state: State, press: Press) -> None:
        super().__init__(state, press)
        self.kind = DRAWABLES[state.options.shape].kind
        self.plane = workplane_under(self.world, self.view, self.start.pixel)
        first = point_on(state, self.plane, self.view, self.start, self.find_target())
        if first is None:
            raise SetoutError(Reason.BAD_VALUE, "Point at the ground or at a face to draw on it")
        # The last point follows the pointer.
        self.points = [first, first]
        self._is_path = self._by_points = self.kind.footprint == "PATH"
        # The sizes that were typed and left with Tab, and which of the two is being typed now.
        self._sizes: list[float | None] = [None, None]
        self._side = 0
        self._first_release = True

    def take(self, outline: list[Vec2], *, closed: bool) -> bool:
        """Receives the finished outline, or refuses it. Returns whether that ends the gesture."""
        raise NotImplementedError

    @property
    def hints(self) -> tuple[Hint, ...]:  # type: ignore[override]
        if not self._by_points:
            return (("0-9", "Type a Size"), ("TAB", "Other Side"), ("ENTER", "Confirm"), ("CTRL", "Finer"))
        adding = ("LMB", "Add Point, or Close on the First")
        return (
            adding,
            ("ENTER", "Confirm"),
            ("BACKSPACE", "Remove Point"),
            ("0-9", "Type a Length"),
            ("CTRL", "Finer"),
        )

    def typed_length(self) -> float | None:
        typed = super().typed_length()
        return None if typed is None else limits.coordinate(typed, "A size")

    def update(self) -> None:
        target = self.find_target()
        point = point_on(self.state, self.plane, self.view, self.pointer, target, self.points[0]) or self.points[-1]
        self.target = target if target and target.normal is None else None
        if self._by_points and self.target is None and not self.pointer.ctrl:
            point = (self._in_line(point, 0), self._in_line(point, 1))
        typed, last = self.typed_length(), self.points[-2]
        way = np.subtract(point, last)
        if self._by_points and typed is not None:
            way = typed * (unit(way) if way.any() else np.array((1.0, 0.0)))
            point = (decimal_sum(last[0], way[0]), decimal_sum(last[1], way[1]))
        elif not self._by_points:
            x, y = (
                free if size is None else decimal_sum(start, size if toward >= 0 else -size)
                for free, start, toward, size in zip(point, last, way, self._typed_sizes(), strict=True)
            )
            point = (x, y)
        self.points[-1] = point

    def _in_line(self, point: Vec2, axis: int) -> float:
        """An earlier point that is off the grid takes the nearest line's place, or no side could be square to it."""
        nearest = min((each[axis] for each in self.points[-2::-1]), key=lambda each: abs(each - point[axis]))
        return nearest if abs(nearest - point[axis]) <= self._step() / 2 else point[axis]

    def _step(self) -> float:
        return visible_step(self.state, self.view, self.plane, self.points[0])

    def _typed_sizes(self) -> list[float | None]:
        return [self.typed_length() if self.typed and i == self._side else size for i, size in enumerate(self._sizes)]

    def release(self) -> bool:
        if not self._first_release:
            return False
        dragged, self.dragging, self._first_release = self.dragging, True, False
        # After a mere click the footprint goes on, with no button held.
        self._by_points |= self.kind.footprint == "POLYGON" and not dragged
        is_whole = dragged and not self.typed and self._sizes == [None, None] and len(self.points) == 2
        return is_whole and self._end(self.outline(), closed=not self._is_path)

    def press_again(self) -> bool:
        pixel, _ = self.view.project(self.plane.relative(self.view, (*self.points[0], 0)))
        on_first = math.dist(pixel, self.pointer.pixel) <= CORNER_PIXELS * self.view.ui_scale
        return self._confirm(ending=self.pointer.double, closing=on_first and not self.typed)

    def key(self, key: str) -> bool:
        if key == "ENTER":
            return self._confirm(ending=not self.typed, closing=False)
        if key == "TAB" and not self._by_points:
            # Text that cannot be read stays, and the header says why.
            with suppress(SetoutError):
                self._sizes, self._side, self.typed = self._typed_sizes(), 1 - self._side, ""
        elif key == "BACKSPACE" and not self.typed and len(self.points) > 2:
            del self.points[-2]
        else:
            return super().key(key)
        self.refresh()
        return False

    def _confirm(self, *, ending: bool, closing: bool) -> bool:
        if self.typed and self.problem:
            return False
        if not self._by_points:
            return self._end(self.outline(), closed=True)
        closing = len(self.points) > 3 and (closing or self.points[-1] == self.points[0])
        if ending or closing:
            return self._end(self.points[:-1], closed=closing or not self._is_path)
        if self.points[-1] != self.points[-2]:
            self.points.append(self.points[-1])
        self.typed = ""
        return False

    def _end(self, outline: list[Vec2], *, closed: bool) -> bool:
        try:
            if not self._by_points and len(set(outline)) < 4:
                raise SetoutError(Reason.BAD_VALUE, "The footprint needs a width and a depth")
            self.problem = None
            return self.take(outline, closed=closed)
        except SetoutError as error:
            self.problem = str(error)
            return False

    def outline(self) -> list[Vec2]:
        (x0, y0), (x1, y1) = self.points[:2]
        return list(self.points) if self._by_points else [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]

    def readout(self) -> str:
        text, (width, depth) = self.state.readout, np.abs(np.subtract(self.points[-1], self.points[-2]))
        if self._by_points:
            return f"Side {len(self.points) - 1}: {text(math.hypot(width, depth))}"
        return f"Width: {text(width)}   Depth: {text(depth)}"

    def marks(self, view: View) -> list[Mark]:
        corners = self.plane.relative(view, np.array([(x, y, 0.0) for x, y in self.outline()]))
        return [
            *grid_marks(self.state, view, self.plane, self.points[-1], self._step()),
            Line(corners, Tone.BOX, 1.5, not self._by_points),
            *(Dot(corner, Tone.POINT, 3.5) for corner in corners),
            *super().marks(view),
        ]
