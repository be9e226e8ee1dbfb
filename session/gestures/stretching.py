"""Stretch: point at a wall, floor or ceiling, and drag or type."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...model.geometry.planes import Plane
from ...model.level.stretch_plane import inside_room
from ...model.vectors import Array, vec3
from ..arrows import arrow_marks
from ..inputs import Pointer
from ..level import edits, outlines, reach
from ..level.reach import Reach
from ..marks import Mark, Tone
from ..picking import Press
from ..snapping import decimal_sum, to_step
from ..state import State
from ..tracks import points_at_eye, rise
from ..view import View
from .gesture import Hint, Step
from .level import LevelGesture, Picked

_STEP_PIXELS = 6
_MARGIN_IN_METRES = 0.3


@dataclass(frozen=True, eq=False)
class _Setting:
    """Whom a stretch reaches and where its plane lies, with the outlines that only need shifting for each update."""

    whom: Reach
    plane: Plane
    metre: float

    @cached_property
    def sheet(self) -> Array:
        return outlines.sheet(self.whom.members, self.plane, _MARGIN_IN_METRES * self.metre)

    @cached_property
    def edges(self) -> tuple[Array, Array]:
        return outlines.stretched(self.whom.members, self.plane, self.metre)


class Stretch(LevelGesture):
    def __init__(self, state: State, press: Press) -> None:
        super().__init__(state, press)
        self._picked: Picked | None = None
        self._settings: dict[object, _Setting] = {}
        self._reaches: dict[object, Reach] = {}
        # Once a face is taken: where the pointer was then, or at the last Tab, and the value that it adds to.
        self._from: tuple[Pointer, float] | None = None
        self._amount = self._slide = 0.0
        self._sliding = self._other_scope = False

    @property
    def hints(self) -> tuple[Hint, ...]:  # type: ignore[override]
        return (
            ("LMB", "Drag a Wall, Floor or Ceiling" if self._from is None else "Confirm"),
            ("0-9", "Type a Distance"),
            ("TAB", "Stretch" if self._sliding else "Slide the Plane"),
            ("J", "Selection or Joined"),
            ("CTRL", "Finer"),
        )

    @property
    def _joined(self) -> bool:
        selected = self.world.selected()
        by_default = self._picked is None or len(selected) < 2 or self._picked.member.id not in selected
        return by_default != self._other_scope

    def _setting(self, picked: Picked) -> _Setting:
        id: Any = picked.member.id
        if (key := (id, picked.face.name, self._joined)) not in self._settings:
            whom = self._reach(id if self._joined else None)
            plane = inside_room(picked.member, picked.face, [*whom.members, *whom.left], self.state.metre)
            self._settings[key] = _Setting(whom, plane, self.state.metre)
        return self._settings[key]

    def _reach(self, lead: int | None) -> Reach:
        if lead not in self._reaches:
            whom = reach.selection(self.world) if lead is None else reach.joined(self.world, lead)
            shared = [] if lead is None or self.world.is_locked(lead) else whom.ids
            self._reaches |= dict.fromkeys([lead, *shared], whom)
        return self._reaches[lead]

    def update(self) -> None:
        if self._from is None:
            self._picked = self.pick() or (self._picked if self.typed else None)
            if self.typed:
                self._take()
        if self._picked is None:
            return
        setting = self._setting(self._picked)
        setting.whom.checked()
        if self._from and self._sliding:
            self._slide = self._proposed(self._picked, setting)
        elif self._from:
            self._amount = self._proposed(self._picked, setting)

    def _take(self) -> None:
        if self._picked:
            self._from = (self.pointer, self._slide if self._sliding else self._amount)
            self.moving = self._setting(self._picked).whom.ids

    def _proposed(self, picked: Picked, setting: _Setting) -> float:
        assert self._from is not None
        (start, before), view, normal = self._from, self.view, np.array(setting.plane.normal)
        if (typed := self.typed_length()) is not None:
            return typed
        grabbed, placement = view.relative(picked.point), picked.member.placement
        free, corner = rise(view, grabbed, normal, start.pixel, self.pointer.pixel), picked.face.points[:1]
        if not self._sliding and (target := self.find_target()):
            snapped = target.distance_along(placement, corner @ placement.linear.T, normal, before + free)
            if snapped is not None:
                self.target = target
                return snapped
        if self.state.options.snap_to_grid_lines and not self._sliding:
            return self.state.to_grid_line(before + free, placement, corner @ placement.linear.T, normal)
        step = self.state.visible_step(0.0 if self.pointer.ctrl else view.length_of(_STEP_PIXELS, grabbed))
        return decimal_sum(before, to_step(free, step))

    def option(self, key: str) -> bool:
        if key == "TAB" and self._picked and not self.problem:
            self._sliding, self.typed = not self._sliding, ""
            self._take()
        elif key == "J":
            self._other_scope = not self._other_scope
        return key in ("TAB", "J")

    def is_ready(self) -> bool:
        return self._from is not None and bool(self._amount)

    def press_again(self) -> bool:
        if self._from is None:
            self._take()
        elif self._sliding:
            self.key("TAB")
        else:
            return super().press_again()
        return False

    def release(self) -> bool:
        """After a mere click it goes on, with no button held."""
        dragged = self._from is not None and self.pointer.is_away_from(self._from[0], self.view)
        return dragged and not self._sliding and not self.problem

    def _slid(self, setting: _Setting) -> _Setting:
        if not self._slide:
            return setting
        plane = setting.plane._replace(point=vec3(setting.plane.point + np.multiply(setting.plane.normal, self._slide)))
        return self._settings.setdefault((setting, self._slide), _Setting(setting.whom, plane, setting.metre))

    def finish(self) -> Step | None:
        if not (self._picked and self._amount):
            return None
        setting = self._slid(self._setting(self._picked))
        edits.stretch(self.state, setting.whom, setting.plane, self._amount)
        scope = {"affect": "JOINED" if self._joined else "SELECTION", "block": self._picked.member.name}
        return Step("Stretch", self.values_of(setting.plane, amount=self._amount) | scope)

    def readout(self) -> str:
        if self._picked is None:
            return "Stretch: point at a wall, floor or ceiling"
        count, text = len(self._setting(self._picked).whom.members), self.state.readout
        value = f"Slide the plane: {text(self._slide)}" if self._sliding else f"Stretch: {text(self._amount)}"
        return f"{value}    {count} {'joined' if self._joined else 'selected'}"

    def marks(self, view: View) -> list[Mark]:
        if self._picked is None:
            return []
        setting = self._slid(self._setting(self._picked))
        point, normal = setting.plane.point, np.array(setting.plane.normal)
        marks = [*outlines.sheet_marks(view, point, setting.sheet), *self._picked.marks(view)]
        if self._amount:
            edges, moving = setting.edges
            marks += outlines.edge_marks(view, point, edges + moving[..., None] * (normal * self._amount))
        foot = view.relative(self._picked.point) + normal * self._amount
        if view.in_front(foot) and not points_at_eye(view, foot, normal):
            marks += arrow_marks(view, foot, normal, Tone.CHOSEN, gap=0)
        return [*marks, *super().marks(view)]
