"""Stairs by mouse: drawing their path, and dragging it or one of its points."""

from contextlib import suppress

from ...model.errors import SetoutError
from ...model.level.members import Member
from ...model.level.storeys import Twin
from ...model.solids import Block, Storey, build, limits
from ...model.solids.shapes.flat.polygons import along
from ...model.solids.shapes.storey import stairways
from ...model.vectors import Vec2
from ..aiming import LINE_PIXELS
from ..marks import Dot, Mark, Tone
from ..picking import Press
from ..snapping import to_step
from ..state import State
from ..storeys import edits, flights, twins
from ..storeys.landing import carries_a_storey, in_storey, on_plane
from ..storeys.parts import Chosen, on_plan, stairs_part, storey_below, storey_of
from ..storeys.sheets import Sheet
from ..storeys.twins import Edit
from ..view import View
from .gesture import Hint, Step
from .in_storeys import DrawInStorey
from .selecting import click
from .walls import StoreyDrag

# One step, which any path that is sound can take.
_LEAST_RISE_IN_METRES = 0.1


class DrawStairs(DrawInStorey):
    """In a storey they reach the next floor, unless a rise is typed. Anywhere else they stand alone."""

    def __init__(self, state: State, press: Press, *, by_keys: bool = False) -> None:
        super().__init__(state, press, by_keys=by_keys)
        self._player, self._values = self.world.player, edits.last_stairs(state)
        self._width = self._values.get("width") or stairways.usual_width(self._player, state.metre)

    @property
    def hints(self) -> tuple[Hint, ...]:  # type: ignore[override]
        if self.height is not None:
            return (("ENTER", "Finish"), ("0-9", "Type a Rise"))
        return (("LMB", "Add a Turn"), *super().hints[1:])

    def _host(self, outline: list[Vec2]) -> Member | None:
        return next(iter(self.met(outline, False, self._width / 2)), None)

    def aimed(self, point: Vec2) -> Vec2:
        subject = None if self.pointer.ctrl else self._host([point, point])
        if subject is None or (storey := storey_of(subject)) is None:
            return point
        (own,) = in_storey(subject, self.plane, [point])
        flush = flights.beside_walls(storey, own, self._width)
        below = self._stairs_below(subject)
        over = (flights.over_stairs(below, each, self._width) for each in (flush, own))
        return on_plane(subject, self.plane, [next((each for each in over if each is not None), flush)])[0]

    def _stairs_below(self, subject: Member) -> list[complex]:
        """The points of those that come up to this storey, on its plan."""
        below = storey_below(self.world, subject)
        if below is None or (lower := storey_of(below)) is None:
            return []
        points = [point for each in lower.stairs if each.rise is None for point in each.path]
        return in_storey(subject, self.plane, on_plane(below, self.plane, points)) if points else []

    def take(self, outline: list[Vec2], *, closed: bool) -> bool:
        self.go_into(self._host(outline))
        # A path that is too short for a whole storey may still do for a typed rise.
        self._storey(self.into, outline, self.state.in_units(_LEAST_RISE_IN_METRES))
        super().take(outline, closed=False)
        self.refresh()
        return False

    def check(self, height: float | None) -> None:
        if height is not None:
            build(Block(self._storey(self.into, self.footprint, self._rise(height))))

    def proposed_height(self) -> float:
        if self.into and not self.typed:
            return self._storey(self.into, self.footprint, None).fabric.climbs[-1].planned
        return super().proposed_height()

    def _rise(self, height: float) -> float | None:
        return height if self.typed or self.into is None else None

    def _storey(self, into: Member | None, outline: list[Vec2], rise: float | None) -> Storey:
        metre, path = self.state.metre, self.path(into, outline)
        storey = storey_of(into) or Storey.empty(metre)
        return stairways.with_stairs(storey, path, self._player, metre, **self._values, rise=rise)

    def _can_finish(self, height: float) -> bool:
        return super()._can_finish(height or bool(self.into))

    def finish(self) -> Step | None:
        assert self.height is not None
        rise, state = self._rise(self.height), self.state
        storey = self._storey(self.into, self.footprint, rise)

        def echo(twin: Twin) -> Storey | None:
            if twins.stairs_like(storey.stairs[-1], twin) or not (rise or carries_a_storey(self.world, twin.member)):
                return None
            path = [twin.point(point) for point in storey.stairs[-1].path]
            return stairways.with_stairs(twin.storey, path, self._player, state.metre, **self._values, rise=rise)

        step = self.commit("Stairs", Edit(storey, echo))
        if rise:
            state.options.last_height_in_metres = state.in_metres(rise)
        state.choose_part(stairs_part(storey.stairs[-1]))
        return step

    def readout(self) -> str:
        if self.height is None:
            return f"{super().readout()}    {self._lack()}".rstrip()
        return "Up to the next floor" if self._rise(self.height) is None else f"Rise: {self.state.readout(self.height)}"

    def _lack(self) -> str:
        """What is wrong with the path so far. It is no refusal, as the path may go on."""
        try:
            if len(set(self.points)) > 1 and (host := self._host(self.points)):
                self._storey(host, self.points, None)
        except SetoutError as error:
            return str(error)
        return ""

    def marks(self, view: View) -> list[Mark]:
        if self.height is not None:
            return self.solid_marks(view, self.height) if self._rise(self.height) is None else super().marks(view)
        return [*self._stair_marks(view, self._host(self.points), self.points, None), *super().marks(view)]

    def solid_marks(self, view: View, height: float) -> list[Mark]:
        return self._stair_marks(view, self.into, self.footprint, self._rise(height))

    def _stair_marks(self, view: View, into: Member | None, outline: list[Vec2], rise: float | None) -> list[Mark]:
        """Their steps or, while there can be none, the floor that they take."""
        subject = into or self.stand_in(outline)
        with suppress(SetoutError):
            if into or rise:
                climb = self._storey(into, outline, rise).fabric.climbs[-1]
                return flights.step_marks(view, subject, climb, Tone.CHOSEN)
        return flights.path_marks(view, subject, self.path(into, outline), self._width)


class StairsDrag(StoreyDrag):
    """Moves one point of their path or, with no index, all of it."""

    hints = (("SHIFT", "Lock to Axis"), ("0-9", "Type a Distance"), ("CTRL", "Grid Only"))
    step_name = "Edit Stairs"

    def __init__(self, state: State, press: Press, chosen: Chosen, index: int | None) -> None:
        super().__init__(state, press, chosen.subject, chosen.part)
        self._chosen, self._index, self._way = chosen, index, 0j
        self._stairway = chosen.climb.stairway
        points = flights.path_points(self.view, chosen.subject, chosen.climb)
        self._grip = press.body.point if index is None and press.body else points[index or 0]
        self._track = self.track_on_plan(self._grip)

    def update(self) -> None:
        way, index = self._proposed(), self._index
        path = [point + way * (index in (None, at)) for at, point in enumerate(self._stairway.path)]
        self.propose(edits.edited(self.world, self._chosen, points=path))
        self._way = way

    def _proposed(self) -> complex:
        free, typed = on_plan(self.subject, self._track.follow(self.pointer.pixel))[0], self.typed_length()
        axis = 1 + 0j if abs(free.real) >= abs(free.imag) else 1j
        if typed is not None:
            return axis * limits.coordinate(typed, "A distance") * (-1 if along(free, axis) < 0 else 1)
        way = complex(*(to_step(each, self.state.grid_step) for each in (free.real, free.imag)))
        if not self.pointer.ctrl:
            way = self._lined_up(free, way)
        return axis * along(way, axis) if self.pointer.shift else way

    def _lined_up(self, free: complex, way: complex) -> complex:
        """Flush with a wall. A point also stays in line with the others."""
        path, width = self._stairway.path, self._stairway.width
        for point in path if self._index is None else [path[self._index]]:
            way = flights.beside_walls(self.storey, point + way, width) - point
        if self._index is None:
            return way
        reach, gaps = self.view.length_of(LINE_PIXELS, self._grip), [each - path[self._index] for each in path]
        x, y = (
            next((along(gap, axis) for gap in gaps if abs(along(gap - free, axis)) <= reach), along(way, axis))
            for axis in (1 + 0j, 1j)
        )
        return complex(x, y)

    def finish(self) -> Step | None:
        if not self.dragging and self._index is None:
            return click(self.state, self.view, self.start, self.press.body)
        return super().finish()

    def header(self) -> str | None:
        return super().header() if self.dragging else None

    def readout(self) -> str:
        what, text = "Stairs" if self._index is None else "Point", self.state.readout
        return f"Move {what}   X: {text(self._way.real)}   Y: {text(self._way.imag)}"

    def own_marks(self, sheet: Sheet, chosen: Chosen | None) -> list[Mark]:
        points = flights.path_points(sheet.view, sheet.subject, chosen.climb) if chosen else ()
        return [*super().own_marks(sheet, chosen), *(Dot(point, Tone.CHOSEN, 4.5) for point in points)]
