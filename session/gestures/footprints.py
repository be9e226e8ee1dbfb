"""An outline on a workplane, dragged as a rectangle or clicked out point by point."""

import math
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ...model import lengths
from ...model.errors import Reason, SetoutError
from ...model.geometry.tolerances import COINCIDENT, SQUARE
from ...model.solids import limits
from ...model.vectors import Array, Vec2, unit
from ..aiming import LINE_PIXELS, NO_CORNERS, Start, point_on, seen_on
from ..dimensions import dimension
from ..drawables import DRAWABLES
from ..grids import grid_marks, visible_step
from ..guides import FirstPoint, line_marks
from ..marks import Dot, Label, Line, Mark, Tone
from ..picking import Press
from ..snapping import decimal_sum, to_step
from ..state import State
from ..storeys.landing import wall_target
from ..targets import CORNER_PIXELS, Snapper, Target
from ..typed_values import TypedValues
from ..view import View
from .gesture import Drag, Hint

_ANGLE_PIXELS = 30


class Footprint(Drag):
    def __init__(self, state: State, press: Press, *, by_keys: bool = False) -> None:
        """`by_keys` begins with the first point's distances, and with no button held."""
        super().__init__(state, press)
        self.kind = DRAWABLES[state.options.shape].kind
        self.snapper = Snapper(self.world, self.view)
        start = Start(state, self.view, self.start, self.snapper)
        if (first := start.on(start.plane(self.start.pixel))) is None:
            raise SetoutError(Reason.BAD_VALUE, "Point at the ground or at a face to draw on it")
        if by_keys and not first.clearances:
            raise SetoutError(Reason.BAD_VALUE, "There is no wall or edge here to measure from")
        self._begin_at(first)
        # For as long as the drawing can still take another face.
        self._start = None if by_keys else start
        self._distances = TypedValues(*(self._length for _ in first.clearances)) if by_keys else None
        self._is_path = state.options.shape in ("WALLS", "STAIRS")
        self.by_points = self._is_path or (by_keys and self.kind.footprint == "POLYGON")
        self._fields = self._new_fields()
        self._sizes: list[float | None] = [None, None]
        self._first_release, self.dragging = not by_keys, by_keys

    def _begin_at(self, first: FirstPoint) -> None:
        self._first, self.plane = first, first.guides.plane
        # The last point follows the pointer.
        self.points = [first.point, first.point]

    def _new_fields(self) -> TypedValues:
        """A length and an angle, or a width and a depth."""
        return TypedValues(self._length, lengths.parse_number if self.by_points else self._length)

    def take(self, outline: list[Vec2], *, closed: bool) -> bool:
        """Receives the finished outline, or refuses it. Returns whether that ends the gesture."""
        raise NotImplementedError

    @property
    def hints(self) -> tuple[Hint, ...]:  # type: ignore[override]
        if self._distances:
            return (("0-9", "Type a Distance"), ("TAB", "Other Wall"), ("ENTER", "Start Here"))
        if not self.by_points:
            return (("0-9", "Type a Size"), ("TAB", "Other Side"), ("ENTER", "Confirm"), ("CTRL", "Finer"))
        typed, other = ("an Angle", "Length") if self._fields.current else ("a Length", "Angle")
        adding, removing = ("LMB", "Add Point, or Close on the First"), ("BACKSPACE", "Remove Point")
        return (adding, ("ENTER", "Confirm"), removing, ("0-9", f"Type {typed}"), ("TAB", other), ("CTRL", "Finer"))

    def _length(self, text: str) -> float:
        return limits.coordinate(lengths.parse_length(text, self.world.units), "A size")

    def typed_length(self) -> float | None:
        return self._length(self.typed) if self.typed else None

    @property
    def has_typed(self) -> bool:
        return bool(self.typed) or self._fields.any_kept

    def update(self) -> None:
        if self._distances:
            self._place_first(self._distances)
            return
        if self.has_typed or len(self.points) > 2:
            self._start = None
        if self._start:
            plane = self._start.plane(self.pointer.pixel)
            if not plane.is_like(self.plane) and (first := self._start.on(plane)):
                self._begin_at(first)
        target = self.find_target()
        # A corner at any height gives its place on the plan. Edges lie everywhere, and would jolt the drag.
        is_corner = target is not None and target.normal is None and target.along is None
        self.target = target if is_corner else seen_on(self.plane, self.view, target)
        if target and is_corner and self._would_skew(target):
            self.target = None
        if self.target is None and self.kind.footprint == "PLAN" and self.state.snaps_to_blocks:
            self.target = wall_target(self.world, self.view, self.plane, self.pointer.pixel)
        point = point_on(self.state, self.plane, self.view, self.pointer, self.target, self.points[0], self._corners())
        point = self.aimed(point or self.points[-1])
        if self._start:
            self.points[0] = self.aimed(self._first.point)
        if self.by_points:
            self.points[-1] = self._side_to(point, *self._fields.values(self.typed))
        else:
            self._sizes = self._fields.values(self.typed)
            self.points[-1] = self.rectangle_from(self.points[0], point)

    def _would_skew(self, corner: Target) -> bool:
        """Whether a corner would pull a side out of square, though the pointer is nearer to square than to it."""
        free = self.plane.under(self.view, self.pointer.pixel)
        if free is None or not self.by_points:
            return False
        at, last = self.plane.coordinates(corner.placement, corner.offset)[:2], self.points[-2]
        reach = self.view.length_of(LINE_PIXELS, self.plane.relative(self.view, (*free, 0)))
        off_square = np.abs(free - last).min()
        return bool(np.abs(at - last).min() > COINCIDENT and off_square < min(reach, math.dist(free, at)))

    def aimed(self, point: Vec2) -> Vec2:
        """Where a point goes that has been snapped to this place."""
        return point

    def is_complete(self) -> bool:
        """Whether the path ends with the point that is being added."""
        return False

    def _place_first(self, distances: TypedValues) -> None:
        point = list(self._first.point)
        for clearance, distance in zip(self._first.clearances, distances.values(self.typed), strict=True):
            if distance is not None:
                point[clearance.axis] = decimal_sum(clearance.place, distance * clearance.way)
        self.points = [(point[0], point[1])] * 2

    def _corners(self) -> Array:
        others = self._first.guides.corners if self.state.snaps_to_blocks else NO_CORNERS
        return np.concatenate((self.points[:-1], others)) if self.by_points else others

    def rectangle_from(self, first: Vec2, point: Vec2) -> Vec2:
        """The opposite corner, at the sizes that have been typed."""
        x, y = (
            free if size is None else decimal_sum(start, size if free >= start else -size)
            for free, start, size in zip(point, first, self._sizes, strict=True)
        )
        return (x, y)

    def _side_to(self, point: Vec2, length: float | None, degrees: float | None) -> Vec2:
        if self.target is None and not self.pointer.ctrl:
            point = (self._in_line(point, 0), self._in_line(point, 1))
            point = self._on_a_diagonal(point, int(point[1] in self._corners()[:, 1]))
        elif self.target and self.target.along is not None and not self.pointer.ctrl:
            along = np.abs(self.plane.axes[:2] @ self.target.along)
            if along.min() < SQUARE < along.max():
                point = self._on_a_diagonal(point, int(along.argmin()))
        if length is None and degrees is None:
            return point
        last = self.points[-2]
        way = np.subtract(point, last)
        if degrees is None:
            along = unit(way) if way.any() else np.array((1.0, 0.0))
        else:
            along = np.round((math.cos(math.radians(degrees)), math.sin(math.radians(degrees))), 15)
        way = along * (to_step(math.hypot(*way), self.step_in_use()) if length is None else length)
        return (decimal_sum(last[0], way[0]), decimal_sum(last[1], way[1]))

    def _in_line(self, point: Vec2, axis: int) -> float:
        """An earlier point that is off the grid takes the nearest line's place, or no side could be square to it."""
        nearest = min((each[axis] for each in self.points[-2::-1]), key=lambda each: abs(each - point[axis]))
        is_near = abs(nearest - point[axis]) <= self.step_in_use() / 2
        return nearest if is_near and point[axis] not in self._corners()[:, axis] else point[axis]

    def _on_a_diagonal(self, point: Vec2, kept: int) -> Vec2:
        """A side near 45 degrees becomes that, and keeps the coordinate that a corner or an edge has given."""
        last, free = self.points[-2], self.plane.under(self.view, self.pointer.pixel)
        way = [decimal_sum(point[axis], -last[axis]) for axis in range(2)]
        if free is None or not all(way):
            return point
        off = np.ptp(np.abs(free - last)) / math.sqrt(2)
        if off > self.view.length_of(LINE_PIXELS, self.plane.relative(self.view, (*free, 0))):
            return point
        size = abs(way[kept])
        return (decimal_sum(last[0], math.copysign(size, way[0])), decimal_sum(last[1], math.copysign(size, way[1])))

    def step_in_use(self) -> float:
        return self.state.grid_step if self.pointer.ctrl else self._visible_step()

    def _visible_step(self) -> float:
        return visible_step(self.state, self.view, self.plane, self.points[0])

    def release(self) -> bool:
        if not self._first_release:
            return False
        dragged, self.dragging, self._first_release = self.dragging, True, False
        # After a mere click the footprint goes on, with no button held.
        if self.kind.footprint == "POLYGON" and not dragged and not self.has_typed:
            self.go_by_points()
        is_whole = dragged and not self.has_typed and len(self.points) == 2
        return is_whole and self._end(self.outline(), closed=not self._is_path)

    def go_by_points(self) -> None:
        self.by_points = True
        self._fields = self._new_fields()

    def press_again(self) -> bool:
        pixel, _ = self.view.project(self.plane.relative(self.view, (*self.points[0], 0)))
        on_first = math.dist(pixel, self.pointer.pixel) <= CORNER_PIXELS * self.view.ui_scale
        return self._confirm(ending=self.pointer.double and not self.has_typed, closing=on_first and not self.has_typed)

    def key(self, key: str) -> bool:
        if key == "ENTER":
            return self._confirm(ending=not self.has_typed, closing=False)
        if key == "TAB":
            # Text that cannot be read stays, and the header says why.
            with suppress(SetoutError):
                (self._distances or self._fields).tab(self.typed)
                self.typed = ""
        elif key == "BACKSPACE" and not self.typed and self._fields.any_kept:
            self._fields = self._new_fields()
        elif key == "BACKSPACE" and not self.typed and len(self.points) > 2:
            del self.points[-2]
        else:
            return super().key(key)
        self.refresh()
        return False

    def _confirm(self, *, ending: bool, closing: bool) -> bool:
        if self.typed and self.problem:
            return False
        if self._distances:
            self._first, self._distances, self.typed = replace(self._first, point=self.points[0]), None, ""
            return False
        if not self.by_points:
            return self._end(self.outline(), closed=True)
        closing = len(self.points) > 3 and (closing or math.dist(self.points[-1], self.points[0]) < COINCIDENT)
        if ending or closing:
            return self._end(self.points[:-1], closed=closing or not self._is_path)
        if self.points[-1] != self.points[-2]:
            if self.is_complete():
                return self._end(list(self.points), closed=False)
            self.points.append(self.points[-1])
        self.typed, self._fields = "", self._new_fields()
        return False

    def _end(self, outline: list[Vec2], *, closed: bool) -> bool:
        try:
            if not self.by_points and len(set(outline)) < 4:
                raise SetoutError(Reason.BAD_VALUE, "The footprint needs a width and a depth")
            self.problem = None
            return self.take(outline, closed=closed)
        except SetoutError as error:
            self.problem = str(error)
            return False

    def outline(self) -> list[Vec2]:
        (x0, y0), (x1, y1) = self.points[:2]
        return list(self.points) if self.by_points else [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]

    def _angle(self) -> str:
        """Anticlockwise from the grid's first axis."""
        run, rise = np.subtract(self.points[-1], self.points[-2])
        return f"{round(math.degrees(math.atan2(rise, run)), 2) % 360:g}°"

    def readout(self) -> str:
        ends = self.points[-2:] if self.by_points else self.outline()[::2]
        text, (width, depth) = self.state.readout, np.abs(np.subtract(ends[0], ends[1]))
        if self._distances:
            return "From the walls: " + "   ".join(text(each.of(self.points[0])) for each in self._first.clearances)
        if self.by_points:
            sizes = f"Side {len(self.points) - 1}: {text(math.hypot(width, depth))}   Angle: {self._angle()}"
        else:
            sizes = f"Width: {text(width)}   Depth: {text(depth)}"
        floor = f"   Floor: {text(self.plane.height)}" if self.plane.is_level else ""
        return f"{sizes}{floor}   Grid: {text(self.step_in_use())}"

    def marks(self, view: View) -> list[Mark]:
        corners = self.plane.relative(view, np.array([(x, y, 0.0) for x, y in self.outline()]))
        if (len(set(self.points)) == 1 and not self.has_typed) or self._distances:
            typing = self._distances.current if self._distances else None
            measures = replace(self._first, point=self.points[0]).marks(view, self.state.readout, typing)
        else:
            # The side itself shows that it is in line with its start.
            others = self._corners()[(self._corners() != self.points[-2]).any(axis=1)]
            measures = [*line_marks(view, self.plane, self.points[-1], others), *self.size_marks(view)]
        return [
            *grid_marks(self.state, view, self.plane, self.points[-1], self._visible_step()),
            Line(corners, Tone.BOX, 1.5, not self.by_points),
            *measures,
            *(Dot(corner, Tone.POINT, 3.5) for corner in corners),
            *super().marks(view),
        ]

    def size_marks(self, view: View, *, finished: bool = False) -> list[Mark]:
        """The rectangle's two sizes, or the length and the angle of the side that is being drawn."""
        corners = self.plane.relative(view, np.array([(x, y, 0.0) for x, y in self.outline()]))
        pixels, _ = view.project(corners)
        typing = self._fields.current if self.has_typed and not finished else None
        marks: list[Mark] = []
        sides = ([] if finished else [[-2, -1]]) if self.by_points else [[0, 1], [1, 2]]
        for index, side in enumerate(sides):
            if (length := math.dist(*corners[side])) > COINCIDENT or index == typing:
                away = pixels[side].mean(axis=0) - pixels.mean(axis=0)
                marks += dimension(view, corners[side], self.state.readout(length), away, typing=index == typing)
        if self.by_points and marks:
            back = unit(pixels[-2] - pixels[-1]) * _ANGLE_PIXELS
            marks.append(Label(corners[-2], self._angle(), Tone.TYPING if typing else Tone.PLATE, (back[0], back[1])))
        return marks
