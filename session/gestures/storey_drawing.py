"""Draw's Room and Walls. They go into the storey that they meet, or start one."""

from contextlib import suppress
from functools import cached_property
from itertools import pairwise

import numpy as np

from ...model.errors import Reason, SetoutError
from ...model.frames import Frame, Placement
from ...model.solids import Block, Storey, build, limits
from ...model.solids.shapes.flat.polygons import Outline, sides_of
from ...model.solids.shapes.storey.drawing import ALIGNMENTS
from ...model.solids.shapes.storey.plan import plan_of
from ...model.vectors import Vec2
from ..marks import Fill, Mark, Segments, Tone
from ..picking import Press
from ..snapping import decimal_sum
from ..state import State
from ..storeys import edits
from ..storeys.additions import LOW_WALL_IN_METRES, Addition, fitted
from ..storeys.landing import in_storey, is_met, storeys_at
from ..storeys.parts import seen, storey_of
from ..storeys.twins import Edit
from ..view import View
from ..world import Subject
from .drawing import Draw, DrawHole
from .footprints import Footprint
from .gesture import Hint, Step

_ALIGNED = {"CENTER": "Centred", "LEFT": "Left", "RIGHT": "Right"}


def drawing(state: State, press: Press, *, by_keys: bool = False) -> Footprint:
    kind = {"ROOM": DrawStorey, "WALLS": DrawStorey, "HOLE": DrawHole}.get(state.options.shape, Draw)
    return kind(state, press, by_keys=by_keys)


class DrawStorey(Draw):
    def __init__(self, state: State, press: Press, *, by_keys: bool = False) -> None:
        super().__init__(state, press, by_keys=by_keys)
        if not self.plane.is_level:
            raise SetoutError(Reason.BAD_VALUE, "Rooms and walls stand on the ground or on a floor")
        options = state.options
        self._is_room, self._thickness = options.shape == "ROOM", state.in_units(options.thickness_in_metres)
        self._blank = Storey.empty(state.metre)
        last = options.last_clear_height_in_metres if options.start_from_last else None
        self.last_height = state.in_units(last) if last else self._blank.height
        self._into: Subject | None = None

    @property
    def hints(self) -> tuple[Hint, ...]:  # type: ignore[override]
        if self.height is not None:
            return (("ENTER", "Finish"), ("0-9", "Type the Clear Height" if self._is_room else "Type a Height"))
        if not self._is_room:
            return (*super().hints, ("J", "Left, Right or Centred"))
        return super().hints if self.by_points else (*super().hints, ("SHIFT", "Click On for Any Outline"))

    @cached_property
    def _storeys(self) -> list[Subject]:
        return storeys_at(self.world, self.view, self.plane, self.points[0])

    def _met(self, outline: list[Vec2], closed: bool) -> list[Subject]:
        return [
            each
            for each in self._storeys
            if (storey := storey_of(each))
            and is_met(storey, in_storey(each, self.plane, outline), closed, self._thickness + storey.reach)
        ]

    def key(self, key: str) -> bool:
        # After a space, a letter starts a unit.
        if key.upper() == "J" and not self._is_room and not self.typed.endswith(" "):
            options = self.state.options
            options.align = ALIGNMENTS[(ALIGNMENTS.index(options.align) + 1) % len(ALIGNMENTS)]
            return False
        return super().key(key)

    def press_again(self) -> bool:
        """A second corner in line with the first makes no rectangle, so it is the start of an outline."""
        is_in_line = (self.points[0][0] == self.points[1][0]) != (self.points[0][1] == self.points[1][1])
        if self.height is None and not (self.by_points or self.has_typed) and (is_in_line or self.pointer.shift):
            self.go_by_points()
        return super().press_again()

    def outline(self) -> list[Vec2]:
        outline = super().outline()
        if self.by_points or len(set(outline)) < 4:
            return outline
        outline = self._fitted(outline)
        # A typed size is the clear one, from the face on which the room starts.
        (x0, y0), (x1, y1) = outline[0], self.rectangle_from(outline[0], outline[2])
        return [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]

    def _fitted(self, outline: list[Vec2]) -> list[Vec2]:
        for subject in self._met(outline, True):
            storey = storey_of(subject)
            assert storey is not None
            corners = fitted(storey, in_storey(subject, self.plane, outline))
            offsets = np.array([(each.real, each.imag, 0.0) for each in corners]) @ subject.shown.linear.T
            outline = [(x, y) for x, y, _ in self.plane.coordinates(subject.shown, offsets).tolist()]
        return outline

    def take(self, outline: list[Vec2], *, closed: bool) -> bool:
        if self._is_room and self.by_points:
            outline = self._fitted(outline)
        self._into = next(iter(self._met(outline, closed)), None)
        if self._into and self._into.locked:
            raise SetoutError(Reason.LOCKED, "The storey is locked")
        if storey := storey_of(self._into):
            self.last_height = storey.height
        return super().take(outline, closed=closed)

    def proposed_height(self) -> float:
        """In a storey that is there, a slip of the hand must not leave a wall short of the ceiling."""
        if self._into and not self.typed:
            return self.last_height
        return super().proposed_height()

    def foot(self) -> float:
        if self._into:
            return self._into.shown.position[2] - self.plane.height
        # A floor slab lies on what is there already. On bare ground it is sunk, so that doors have no step.
        is_on_a_block = self.plane.block is not None and not self.plane.in_the_open
        return self._blank.slab if is_on_a_block and (self.closed or storey_of(self.plane.block)) else 0.0

    def _addition(self, into: Subject | None, outline: list[Vec2], closed: bool) -> Addition:
        x0, y0 = outline[0]
        own = [complex(decimal_sum(x, -x0), decimal_sum(y, -y0)) for x, y in outline]
        path: Outline = in_storey(into, self.plane, outline) if into else own
        if self._is_room and closed:
            return Addition.room(path, self._thickness)
        return Addition(path, closed, self._thickness, self.state.options.align, False)

    def _storey(self, height: float) -> Storey:
        addition, metre = self._addition(self._into, self.footprint, self.closed), self.state.metre
        storey = storey_of(self._into)
        if storey is None:
            is_low = not self._is_room and height < LOW_WALL_IN_METRES * metre
            storey = self._blank if is_low else self._blank.having(height=limits.length(height, "The height"))
        return addition.added_to(storey, height, metre)

    def check(self, height: float | None) -> None:
        build(Block(self._storey(self.last_height if height is None else height)))

    def finish(self) -> Step | None:
        assert self.height is not None
        state, storey = self.state, self._storey(self.height)
        if self._into:
            id = self._into.id
            if not edits.rebuild(state, self._into, Edit(storey)):
                state.notices.append("There are walls there already")
                return None
        else:
            id = self.world.add(Storey.title, Block(storey), self._frame(self.footprint))
            state.options.last_clear_height_in_metres = state.in_metres(storey.height)
        self.world.select((id,), id)
        state.choose_face(None)
        return Step("Draw")

    def _frame(self, outline: list[Vec2]) -> Frame:
        return self.plane.frame((*outline[0], self.foot()), np.identity(3))

    def readout(self) -> str:
        lying = "" if self._is_room else f"   Walls: {_ALIGNED[self.state.options.align]}"
        return super().readout() + lying

    def marks(self, view: View) -> list[Mark]:
        if self.height is not None:
            return super().marks(view)
        outline, walls = self.outline(), []
        # Which side a room's walls lie on is not known until its outline has an inside.
        if len(set(outline)) > 1 + self._is_room:
            walls = self._wall_marks(view, next(iter(self._met(outline, self._is_room)), None), outline, self._is_room)
        return [*walls, *super().marks(view)]

    def solid_marks(self, view: View, height: float) -> list[Mark]:
        return self._wall_marks(view, self._into, self.footprint, self.closed, height)

    def _wall_marks(
        self, view: View, into: Subject | None, outline: list[Vec2], closed: bool, height: float = 0.0
    ) -> list[Mark]:
        """The walls that would be new. One that is shared is not among them."""
        rings: list[Outline] = []
        with suppress(SetoutError):
            if walls := self._addition(into, outline, closed).walls(storey_of(into) or self._blank):
                rings = [ring for _, ring in plan_of(tuple(walls), self._blank.reach).joints.footprints.outlines()]
        if not rings:
            return []
        placement = Placement(self._frame(outline))
        subject = into or Subject(0, placement, placement)
        fans = [(ring[0], a, b) for ring in rings for a, b in pairwise(ring[1:])]
        sides = [side for ring in rings for side in sides_of(ring)]
        marks: list[Mark] = [Fill(seen(view, subject, fans, height), Tone.BOX, 0.45)]
        edges = [seen(view, subject, sides, height)]
        if height:
            faces = seen(view, subject, [(a, b, b, a) for a, b in sides], (0, 0, height, height))
            marks.insert(0, Fill(faces[:, ((0, 1, 2), (0, 2, 3))].reshape(-1, 3, 3), Tone.BOX, 0.07))
            edges += [faces[:, (0, 1)], faces[:, (0, 3)]]
        return [*marks, Segments(np.concatenate(edges), Tone.BOX, 1.0)]
