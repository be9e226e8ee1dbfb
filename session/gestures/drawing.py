"""The Draw tool: a footprint, dragged or clicked out, and then a height. Nothing is made until the last click."""

import math
from contextlib import suppress

import numpy as np

from ...model.errors import Reason, SetoutError
from ...model.frames import Frame, Placement
from ...model.solids import SHAPES, Block, Shape, build, limits
from ...model.solids.parameters import kind_named
from ...model.vectors import Vec2, unit
from ..marks import Dot, Fill, Line, Mark, Tone
from ..picking import Press
from ..snapping import CORNER_PIXELS, Target, decimal_sum, to_step
from ..state import State
from ..tracks import AxisTrack, points_at_eye
from ..view import View
from ..workplanes import Workplane, shape_on, workplane_under
from .gesture import Drag, Hint, Step


def point_on(state: State, plane: Workplane, view: View, pixel: Vec2, target: Target | None) -> Vec2 | None:
    if target is not None and target.normal is None:
        x, y = plane.axes[:2] @ (target.seen_from(plane.host) - plane.corner)
        return (float(x), float(y))
    free = plane.under(view, pixel)
    return None if free is None else (to_step(free[0], state.grid_step), to_step(free[1], state.grid_step))


class Draw(Drag):
    def __init__(self, state: State, press: Press) -> None:
        super().__init__(state, press)
        self._kind = kind_named(SHAPES, state.options.shape, "The shape")
        self._plane = workplane_under(self.world, self.view, self.start.pixel)
        first = point_on(state, self._plane, self.view, self.start.pixel, self.find_target())
        if first is None:
            raise SetoutError(Reason.BAD_VALUE, "Point at the ground or at a face to draw on it")
        # The last point follows the pointer.
        self._points = [first, first]
        self._is_polygon = False
        # The sizes that were typed and left with Tab, and which of the two is being typed now.
        self._sizes: list[float | None] = [None, None]
        self._side = 0
        self._height: float | None = None
        # Where the pointer was when the footprint closed, on the screen and on the plane.
        self._height_from, self._height_at = self.start.pixel, first
        self._first_release = True

    @property
    def hints(self) -> tuple[Hint, ...]:  # type: ignore[override]
        if self._height is not None:
            return (("LMB", "Finish"), ("0-9", "Type a Height"))
        if self._is_polygon:
            return (("LMB", "Add Point"), ("ENTER", "Close"), ("BACKSPACE", "Remove Point"), ("0-9", "Type a Length"))
        return (("0-9", "Type a Size"), ("TAB", "Other Side"), ("ENTER", "Confirm"))

    def typed_length(self) -> float | None:
        typed = super().typed_length()
        return None if typed is None else limits.coordinate(typed, "A size")

    def update(self) -> None:
        if self._height is not None:
            self._height = self._proposed_height()
            return
        target = self.find_target()
        point = point_on(self.state, self._plane, self.view, self.pointer.pixel, target) or self._points[-1]
        self.target = target if target and target.normal is None else None
        typed, last = self.typed_length(), self._points[-2]
        way = np.subtract(point, last)
        if self._is_polygon and typed is not None:
            way = typed * (unit(way) if way.any() else np.array((1.0, 0.0)))
            point = (decimal_sum(last[0], way[0]), decimal_sum(last[1], way[1]))
        elif not self._is_polygon:
            sizes = self._typed_sizes()
            x, y = (
                free if size is None else decimal_sum(start, size if toward >= 0 else -size)
                for free, start, toward, size in zip(point, last, way, sizes, strict=True)
            )
            point = (x, y)
        self._points[-1] = point

    def _typed_sizes(self) -> list[float | None]:
        return [self.typed_length() if self.typed and i == self._side else size for i, size in enumerate(self._sizes)]

    def _proposed_height(self) -> float:
        if (typed := self.typed_length()) is not None:
            return typed
        plane, view = self._plane, self.view
        corner, normal = plane.relative(view, (*self._height_at, 0)), plane.axes[2]
        if points_at_eye(view, corner, normal):
            free = view.length_of((self.pointer.pixel[1] - self._height_from[1]) / view.ui_scale, corner)
        else:
            free = AxisTrack(view, corner, normal, self._height_from).follow(self.pointer.pixel)
        if target := self.find_target():
            snapped = target.distance_along(plane.host, plane.corner[None], normal, free)
            if snapped is not None and abs(snapped) > 1e-9:
                self.target = target
                return snapped
        return to_step(free, self.state.grid_step)

    def release(self) -> bool:
        if self._first_release:
            self._first_release = False
            if self.dragging and self._height is None and not self.typed and self._sizes == [None, None]:
                self._close_footprint()
            # After a mere click the footprint goes on, with no button held.
            self._is_polygon = self._kind.footprint == "POLYGON" and not self.dragging
            self.dragging = True
        return False

    def press_again(self) -> bool:
        return self._confirm(closing=self._is_polygon and (self.pointer.double or self._is_over_first_point()))

    def key(self, key: str) -> bool:
        if key == "ENTER":
            return self._confirm(closing=not self.typed)
        if key == "TAB" and self._height is None and not self._is_polygon:
            # Text that cannot be read stays, and the header says why.
            with suppress(SetoutError):
                self._sizes, self._side, self.typed = self._typed_sizes(), 1 - self._side, ""
        elif key == "BACKSPACE" and not self.typed and self._height is None and len(self._points) > 2:
            del self._points[-2]
        else:
            return super().key(key)
        self.refresh()
        return False

    def _confirm(self, *, closing: bool) -> bool:
        if self.typed and self.problem:
            return False
        if self._height is not None:
            try:
                build(Block(self._shape(self._height)[0]))
            except SetoutError as error:
                self.problem = str(error) if self._height else "Move the pointer, or type a height"
                return False
            return True
        is_back_at_start = len(self._points) > 3 and self._points[-1] == self._points[0]
        if self._is_polygon and not (closing or is_back_at_start):
            if self._points[-1] != self._points[-2]:
                self._points.append(self._points[-1])
            self.typed = ""
        else:
            self._close_footprint()
        return False

    def _close_footprint(self) -> None:
        points = self._points[:-1] if self._is_polygon else self._points
        try:
            if self._is_polygon:
                self._kind.drawn(self.state.metre, points=tuple(points), height=1.0)
            elif points[0][0] == points[1][0] or points[0][1] == points[1][1]:
                raise SetoutError(Reason.BAD_VALUE, "The footprint needs a width and a depth")
        except SetoutError as error:
            self.problem = str(error)
            return
        self._height_from, self._height_at = self.pointer.pixel, self._points[-1]
        self._points, self._height, self.typed = points, 0.0, ""

    def _is_over_first_point(self) -> bool:
        pixel, _ = self.view.project(self._plane.relative(self.view, (*self._points[0], 0)))
        return len(self._points) > 3 and math.dist(pixel, self.pointer.pixel) <= CORNER_PIXELS * self.view.ui_scale

    def _shape(self, height: float) -> tuple[Shape, Frame]:
        return shape_on(self._plane, self._kind, self._points, height, self.state.metre)

    def finish(self) -> Step | None:
        assert self._height is not None
        shape, frame = self._shape(self._height)
        id = self.world.add(self._kind.title, Block(shape), frame)
        self.world.select((id,), id)
        return Step("Draw")

    def readout(self) -> str:
        text = self.state.readout
        if self._height is not None:
            return f"Height: {text(self._height)}"
        width, depth = np.abs(np.subtract(self._points[-1], self._points[-2]))
        if self._is_polygon:
            return f"Side {len(self._points) - 1}: {text(math.hypot(width, depth))}"
        return f"Width: {text(width)}   Depth: {text(depth)}"

    def marks(self, view: View) -> list[Mark]:
        outline = self._points
        if not self._is_polygon:
            (x0, y0), (x1, y1) = outline
            outline = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]
        corners = self._plane.relative(view, np.array([(x, y, 0.0) for x, y in outline]))
        closed = not self._is_polygon or self._height is not None
        dots = [Dot(corner, Tone.POINT, 3.5) for corner in corners] if self._height is None else []
        return [*self._solid_marks(view), Line(corners, Tone.BOX, 1.5, closed), *dots, *super().marks(view)]

    def _solid_marks(self, view: View) -> list[Mark]:
        try:
            shape, frame = self._shape(self._height or 0.0)
            solid = build(Block(shape)).solid
        except SetoutError:
            return []
        position, linear = view.relative(frame.translation), Placement(frame).linear
        loops = [Line(position + loop @ linear.T, Tone.BOX, 1.5, True) for face in solid.faces for loop in face.loops]
        return [Fill((position + solid.vertices @ linear.T)[solid.triangles], Tone.BOX, 0.1), *loops]
