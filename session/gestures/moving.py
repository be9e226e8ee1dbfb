"""Dragging an arrow or a plane handle, and sliding an object by its body."""

import numpy as np

from ...model.level.members import Member
from ...model.vectors import AXIS_NAMES, Array, unit, vec3
from ..grids import grid_marks
from ..marks import AXIS_TONES, Mark, Segments
from ..movers import Movers
from ..pick_index import Hit
from ..picking import Press
from ..revertible import Revertible
from ..state import State
from ..targets import snap_points
from ..tracks import AxisTrack, PlaneTrack
from ..view import View
from ..workplanes import Workplane
from .gesture import ONLY_THE_ACTIVE, EditDrag, Step
from .selecting import click


class Move(EditDrag):
    """What the moves share: the group, and leaving the originals behind once Alt is held."""

    def __init__(self, state: State, press: Press, lead: Member) -> None:
        super().__init__(state, press)
        self.lead = lead
        self.delta = np.zeros(3)
        self._copies: list[int] = []
        primary = self.world.primary()
        self._selection = (self.world.selected(), primary.id if primary else None)
        self._face = state.face
        self._take(state.group_led_by(lead))
        if state.leaves_others_behind():
            self.hints = (*self.hints, ONLY_THE_ACTIVE)

    def proposed(self) -> Array:
        raise NotImplementedError

    def stepped(self, free: float, direction: Array) -> float:
        return self.state.stepped(free, self.lead.shown, snap_points(self.lead), direction)

    def update(self) -> None:
        if self.pointer.alt and not self._copies:
            self._switch_to_copies()
        delta = self.proposed()
        self.edit.apply(self.group.moved(delta), yielding=True)
        self.delta = delta

    def step(self) -> Step:
        values = {"delta": vec3(self.delta), "selection": self.state.options.affect == "SELECTION"}
        # Adjust Last Operation moves the primary, so it is not offered for a slide of any other object.
        adjustable = self.lead.id == self._selection[1]
        return Step("Duplicate" if self._copies else "Move", (values if adjustable else {}) | {"ids": self.moving})

    def cancel(self) -> None:
        super().cancel()
        if self._copies:
            copies, self._copies = self._copies, []
            self.world.remove(copies)
            self.world.select(*self._selection)
            self.state.choose_face(self._face)

    def _take(self, group: Movers) -> None:
        self.group, self.edit = group, Revertible(self.world, group.movers)
        self.moving[:] = [mover.id for mover in group.movers]

    def _switch_to_copies(self) -> None:
        self.edit.revert()
        self._copies = self.world.duplicate([member.id for member in self.group.members])
        self.world.select(self._copies, self._copies[0])
        lead = self.world.subject(self._copies[0])
        assert lead is not None
        self._take(Movers(self.world, lead, self._copies))
        self.snapper = None


class AxisMove(Move):
    hints = (("CTRL", "Snap to Grid"), ("ALT", "Duplicate"), ("0-9", "Type a Distance"))

    def __init__(self, state: State, press: Press, lead: Member, axis: int, direction: Array) -> None:
        super().__init__(state, press, lead)
        self._axis, self._direction = axis, direction
        self._track = AxisTrack(self.view, self.view.relative(lead.shown.position), direction, self.start.pixel)

    def proposed(self) -> Array:
        return self._distance() * self._direction

    def _distance(self) -> float:
        if (typed := self.typed_length()) is not None:
            return typed
        free = self._track.follow(self.pointer.pixel)
        if target := self.find_target():
            snapped = target.distance_along(self.lead.shown, snap_points(self.lead), self._direction, free)
            if snapped is not None:
                self.target = target
                return snapped
        return self.stepped(free, self._direction) if self.pointer.ctrl else free

    def readout(self) -> str:
        space = "Local" if self.state.options.local else "World"
        distance = self.state.readout(float(self.delta @ self._direction))
        return f"Move along {space} {AXIS_NAMES[self._axis]}: {distance}"

    def marks(self, view: View) -> list[Mark]:
        start = view.relative(self.lead.shown.position)
        way = Segments(np.array([(start, start + self.delta)]), AXIS_TONES[self._axis], 1.5, dashed=True)
        return [way, *super().marks(view)]


class PlaneMove(Move):
    """Along two of three axes, which are the rows of `axes`. `grabbed` is relative to the eye."""

    hints = (("CTRL", "Snap to Grid"), ("SHIFT", "Lock to Axis"), ("ALT", "Duplicate"), ("0-9", "Type a Distance"))

    def __init__(self, state: State, press: Press, lead: Member, axes: Array, across: int, grabbed: Array) -> None:
        super().__init__(state, press, lead)
        self._in_plane = [axis for axis in range(3) if axis != across]
        self._axes, self._normal = axes[self._in_plane], axes[across]
        # In a side view the plane is a line, and the only way to go on it is across the screen.
        side_on = not self.view.perspective and abs(self.view.forward @ self._normal) < 0.05
        self._track = PlaneTrack(self.view, grabbed, self.view.forward if side_on else self._normal, self.start.pixel)

    def proposed(self) -> Array:
        free = self._axes @ self._track.follow(self.pointer.pixel)
        dominant = int(np.argmax(np.abs(free)))
        if (typed := self.typed_length()) is not None:
            way: Array = self._axes[dominant] * (typed if free[dominant] >= 0 else -typed)
            return way
        if self.pointer.ctrl:
            free = np.array([self.stepped(each, axis) for each, axis in zip(free, self._axes, strict=True)])
        allowed = [dominant] if self.pointer.shift else [0, 1]
        return self._snapped(free[allowed] @ self._axes[allowed], self._axes[allowed].T @ self._axes[allowed])

    def _snapped(self, free: Array, onto: Array) -> Array:
        """`onto` projects a vector onto the ways that are allowed."""
        target = self.find_target()
        if target is None:
            return free
        points, placement = snap_points(self.lead), self.lead.shown
        if target.normal is None:
            self.target = target
            ways = (target.seen_from(placement) - points) @ onto
            return ways[np.argmin(np.linalg.norm(ways - free, axis=1))]
        if np.linalg.norm(target.normal @ onto) < 0.05:
            return free
        across = unit(target.normal @ onto)
        along: Array = free - across * (free @ across)
        distance = target.distance_along(placement, points + along, across, 0.0)
        self.target = target
        return free if distance is None else along + across * distance

    def readout(self) -> str:
        parts = zip(self._in_plane, self._axes @ self.delta, strict=True)
        return "Slide " + "   ".join(f"{AXIS_NAMES[axis]}: {self.state.readout(each)}" for axis, each in parts)

    def marks(self, view: View) -> list[Mark]:
        """The grid that Ctrl snaps to, under the object."""
        if not self.dragging:
            return []
        axes = np.array((*self._axes, self._normal))
        zero = (snap_points(self.lead) @ axes.T).min(axis=0)
        if self.state.options.snap_to_grid_lines:
            zero[:2] = self._axes @ np.subtract(self.world.origin, self.lead.shown.position)
        plane = Workplane(self.lead.shown, zero @ axes, axes)
        return [*grid_marks(self.state, view, plane, self._axes @ self.delta - zero[:2]), *super().marks(view)]


class Slide(PlaneMove):
    """Until the pointer has moved, this is a click."""

    def __init__(self, state: State, press: Press, lead: Member, hit: Hit) -> None:
        super().__init__(state, press, lead, np.identity(3), 2, hit.point)
        self._hit = hit

    def finish(self) -> Step | None:
        return super().finish() if self.dragging else click(self.state, self.view, self.start, self._hit)

    def header(self) -> str | None:
        return super().header() if self.dragging else None
