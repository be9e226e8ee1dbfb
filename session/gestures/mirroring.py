"""Mirror: the selection's image in a face's plane, or across an axis."""

import numpy as np

from ...model.errors import Reason, SetoutError
from ...model.geometry.planes import Plane, squared
from ...model.level.together import plane_of
from ...model.vectors import AXIS_NAMES, Array, vec3
from ..level import edits, outlines, reach
from ..marks import Mark
from ..picking import Press
from ..state import State
from ..view import View
from .gesture import Step
from .level import LevelGesture, Picked

_MARGIN_IN_METRES = 0.3


class Mirror(LevelGesture):
    hints = (
        ("LMB", "Confirm"),
        ("X Y Z", "Across an Axis"),
        ("TAB", "Copy or In Place"),
        ("0-9", "Move the Plane"),
    )

    def __init__(self, state: State, press: Press) -> None:
        super().__init__(state, press)
        self._whom = reach.selection(self.world)
        lead = self._whom.checked()[0].placement
        self._anchor, self._axes = lead.position, lead.directions.T if state.options.local else np.identity(3)
        self._extent = outlines.extent(self._whom.members, self._anchor, self._axes)
        self._edges = outlines.whole(self._whom.members, Plane(self._anchor, vec3(self._axes[2])))
        self._picked: Picked | None = None
        self._plane: Plane | None = None
        self._sheet: Array = np.empty((0, 3))
        self._axis: int | None = None
        self._copy = True

    def update(self) -> None:
        plane: Plane | None
        if self._axis is not None:
            self._picked, plane = None, self._across(self._axis)
        else:
            self._picked = self._picked if self.typed and self._picked else self.pick()
            plane = self._picked and plane_of(self._picked.member, self._picked.face)
        if plane and (typed := self.typed_length()):
            plane = plane._replace(point=vec3(plane.point + np.multiply(plane.normal, typed)))
        if plane and plane != self._plane:
            self._sheet = outlines.sheet(self._whom.members, plane, _MARGIN_IN_METRES * self.state.metre)
        self._plane = plane
        if self.typed and plane is None:
            raise SetoutError(Reason.BAD_VALUE, "Point at a face first")

    def _across(self, axis: int) -> Plane:
        """In place, through the middle. A copy stands against the side that is nearer to the pointer."""
        middle = self._extent.mean(axis=0)
        places = np.array([np.where(np.arange(3) == axis, side, middle) for side in self._extent])
        pixels, _ = self.view.project(self.view.relative(self._anchor) + places @ self._axes)
        high = int(np.hypot(*(pixels - self.pointer.pixel).T).argmin()) if self._copy else 1
        point = self._anchor + (places[high] if self._copy else middle) @ self._axes
        return Plane(vec3(point), squared(self._axes[axis] * (1 if high else -1)))

    def option(self, key: str) -> bool:
        if key == "TAB":
            self._copy = not self._copy
        elif key in tuple(AXIS_NAMES):
            self._axis = None if self._axis == AXIS_NAMES.index(key) else AXIS_NAMES.index(key)
        return key in ("TAB", *AXIS_NAMES)

    def is_ready(self) -> bool:
        return self._plane is not None

    def finish(self) -> Step | None:
        assert self._plane is not None
        edits.mirror(self.state, self._whom, self._plane, copy=self._copy)
        return Step("Mirror", self.values_of(self._plane) | {"copy": self._copy})

    def readout(self) -> str:
        what = "Mirror a copy" if self._copy else "Mirror in place"
        if self._axis is not None:
            return f"{what} across {'Local' if self.state.options.local else 'World'} {AXIS_NAMES[self._axis]}"
        return f"{what}: click a face for the plane, or press X, Y or Z"

    def marks(self, view: View) -> list[Mark]:
        if self._plane is None:
            return []
        point, normal = self._plane
        edges = self._edges + np.subtract(self._anchor, point)
        return [
            *outlines.sheet_marks(view, point, self._sheet),
            *outlines.edge_marks(view, point, edges - 2 * (edges @ normal)[..., None] * normal),
            *(self._picked.marks(view) if self._picked else ()),
        ]
