"""Split, along a line on a face or a face's own plane; and Carve, with the active block."""

import math
from typing import Any

import numpy as np

from ...model import lengths
from ...model.errors import Reason, SetoutError
from ...model.geometry.planes import Plane, squared
from ...model.geometry.tolerances import ROUNDING
from ...model.level.together import plane_of
from ...model.vectors import Vec2, cross, unit, vec3
from ..aiming import point_on
from ..grids import grid_marks
from ..level import edits, outlines, reach
from ..level.reach import Reach
from ..marks import Dot, Mark, Segments, Tone
from ..picking import Press
from ..state import State
from ..targets import Snapper
from ..view import View
from ..workplanes import Workplane, workplane_of
from .gesture import Hint, Step
from .level import LevelGesture, Picked

# The plane is turned so that the smaller part is its front.
_KEEPS = {"BOTH": "both parts", "BACK": "the larger part", "FRONT": "the smaller part"}


class Splitting(LevelGesture):
    def __init__(self, state: State, press: Press) -> None:
        super().__init__(state, press)
        self._selection = reach.selection(self.world)
        self._snapper = Snapper(self.world, self.view)
        self._picked: Picked | None = None
        self._surface: Workplane | None = None
        # On the face: where the line starts, once that is clicked, and where the pointer is.
        self._first: Vec2 | None = None
        self._point: Vec2 | None = None
        self._plane: Plane | None = None
        self._whom = Reach(())
        self._keep = "BOTH"

    @property
    def hints(self) -> tuple[Hint, ...]:  # type: ignore[override]
        if self._first is None:
            own = (("LMB", "Start a Line"), ("ENTER", "Use the Face's Plane"), ("0-9", "Move That Plane"))
        else:
            own = (("LMB", "Confirm"), ("0-9", "Type an Angle"), ("CTRL", "Finer"))
        return (*own, ("TAB", "Which Part Stays"))

    def update(self) -> None:
        self._plane = None
        if self._first is None and not (self.typed and self._picked):
            self._picked = self.pick(to_draw_on=True)
            subject = self.world.subject(self._id) if self._picked else None
            self._surface = workplane_of(self.world, subject, self._picked.face) if subject and self._picked else None
        if self._picked is None or self._surface is None:
            return
        # Corners and midpoints always draw the pointer: a ridge is in the middle, wherever the grid is.
        target = self._snapper.target(self.pointer.pixel)
        self.target = target if target and target.normal is None else None
        self._point = point_on(self.state, self._surface, self.view, self.pointer, self.target) or self._point
        if plane := self._along_face(self._picked) if self._first is None else self._along_line(self._surface):
            # A line is drawn on the block that it is meant for, but a face's plane is seldom meant for its own.
            takes_selection = self._id in self.world.selected() or (self._first is None and self.world.selected())
            self._whom = self._selection if takes_selection else reach.of(self.world, [self._id])
            self._plane = self._facing_the_smaller_part(plane)

    @property
    def _id(self) -> Any:
        return self._picked and self._picked.member.id

    def _along_face(self, picked: Picked) -> Plane:
        point, normal = plane_of(picked.member, picked.face)
        return Plane(vec3(point + np.multiply(normal, self.typed_length() or 0.0)), normal)

    def _along_line(self, surface: Workplane) -> Plane | None:
        assert self._first is not None and self._point is not None
        way = np.subtract(self._point, self._first)
        if self.typed:
            angle = math.radians(lengths.parse_number(self.typed))
            way = np.where(way < 0, -1, 1) * (math.cos(angle), math.sin(angle))
        if not way.any():
            return None
        point = surface.host.position + (surface.corner + self._first @ surface.axes[:2])
        return Plane(vec3(point), squared(unit(cross(way @ surface.axes[:2], surface.axes[2])), ROUNDING))

    def _facing_the_smaller_part(self, plane: Plane) -> Plane:
        crossed = edits.crossed(self._whom, plane).members
        lean = sum(
            float(member.seen_from(plane.point, np.mean(member.solid.bounds, axis=0)) @ plane.normal)
            for member in crossed
            if member.block
        )
        return plane._replace(normal=vec3(0.0 - np.array(plane.normal))) if lean > 0 else plane

    def option(self, key: str) -> bool:
        if key == "TAB":
            keeps = list(_KEEPS)
            self._keep = keeps[(keeps.index(self._keep) + 1) % len(keeps)]
        return key == "TAB"

    def is_ready(self) -> bool:
        return self._plane is not None

    def press_again(self) -> bool:
        if self._first is not None or self.typed:
            return super().press_again()
        if self._surface:
            self._first, self.start = self._point, self.pointer
            self.refresh()
        return False

    def release(self) -> bool:
        """The line can be dragged, too."""
        return self._first is not None and self.pointer.is_away_from(self.start, self.view) and super().press_again()

    def finish(self) -> Step | None:
        if self._plane is None or self._picked is None:
            raise SetoutError(Reason.BAD_VALUE, "Point at a face first")
        block = "" if self._whom is self._selection else self._picked.member.name
        edits.split(self.state, self._whom, self._plane, self._keep)
        return Step("Split", self.values_of(self._plane) | {"keep": self._keep, "block": block})

    def readout(self) -> str:
        what = f"Split, and keep {_KEEPS[self._keep]}"
        if self._first is None or self._point is None:
            return f"{what}: click twice on a face"
        run, rise = np.abs(np.subtract(self._point, self._first))
        return what if self.typed else f"{what}: {round(math.degrees(math.atan2(rise, run)), 2):g}°"

    def marks(self, view: View) -> list[Mark]:
        if self._picked is None or self._surface is None or self._point is None:
            return []
        marks = [*grid_marks(self.state, view, self._surface, self._point), *self._picked.marks(view)]
        if self._plane and (crossed := edits.crossed(self._whom, self._plane).members):
            point, normal = self._plane
            dropped = Plane(point, vec3(np.negative(normal))) if self._keep == "FRONT" else self._plane
            rim, lost = outlines.cut(crossed, dropped)
            marks += outlines.edge_marks(view, point, lost, Tone.X) if self._keep != "BOTH" else []
            marks += [Segments(view.relative(point) + rim, Tone.FEATURE, 2.5)] if len(rim) else []
        points = [each for each in (self._first, None if self.typed else self._point) if each]
        dots = [Dot(self._surface.relative(view, (*each, 0)), Tone.POINT, 3.5) for each in points]
        return [*marks, *dots, *super().marks(view)]


class Carving(LevelGesture):
    hints = (("LMB", "Confirm"), ("TAB", "Keep or Delete the Cutter"))

    def __init__(self, state: State, press: Press) -> None:
        super().__init__(state, press)
        self._cutter, whom, plan = edits.carving(state)
        self._edges = outlines.of_changes(plan, whom.members, self._cutter.placement.position)
        self._count, self._keep = len(plan), False

    def update(self) -> None:
        self.typed = ""

    def option(self, key: str) -> bool:
        self._keep ^= key == "TAB"
        return key == "TAB"

    def is_ready(self) -> bool:
        return True

    def finish(self) -> Step | None:
        edits.carve(self.state, keep_cutter=self._keep)
        return Step("Carve", {"keep_cutter": self._keep})

    def readout(self) -> str:
        blocks = f"{self._count} block{'s' * (self._count > 1)}"
        return f"Carve {blocks} with '{self._cutter.name}', and {'keep' if self._keep else 'delete'} it"

    def marks(self, view: View) -> list[Mark]:
        return outlines.edge_marks(view, self._cutter.placement.position, self._edges)
