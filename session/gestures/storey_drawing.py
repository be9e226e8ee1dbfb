"""Draw's Room and Walls. They go into the storey that they meet, or start one."""

from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ...model.errors import SetoutError
from ...model.geometry.tolerances import UNSEEN
from ...model.level.members import Member
from ...model.level.stacks import storey_in
from ...model.level.storeys import Twin
from ...model.solids import Block, Storey, build, limits
from ...model.solids.shapes.flat.polygons import Outline, sides_of
from ...model.solids.shapes.storey.drawing import ALIGNMENTS
from ...model.solids.shapes.storey.plan import plan_of
from ...model.vectors import Vec2
from ..marks import Fill, Mark, Segments, Tone
from ..picking import Press
from ..state import State
from ..storeys import edits
from ..storeys.additions import LOW_WALL_IN_METRES, Addition, absorbing, fitted
from ..storeys.landing import carries_a_storey, in_storey, is_met, on_plane
from ..storeys.parts import seen, storey_below, storey_of
from ..storeys.twins import Edit
from ..view import View
from .drawing import Draw, DrawHole
from .footprints import Footprint
from .gesture import Hint, Step
from .in_storeys import DrawInStorey
from .stairs import DrawStairs

_ALIGNED = {"CENTER": "Centred", "LEFT": "Left", "RIGHT": "Right"}


def drawing(state: State, press: Press, *, by_keys: bool = False) -> Footprint:
    kind = {"ROOM": DrawStorey, "WALLS": DrawStorey, "STAIRS": DrawStairs, "HOLE": DrawHole}.get(
        state.options.shape, Draw
    )
    return kind(state, press, by_keys=by_keys)


class DrawStorey(DrawInStorey):
    def __init__(self, state: State, press: Press, *, by_keys: bool = False) -> None:
        super().__init__(state, press, by_keys=by_keys)
        options = state.options
        self._is_room, self._thickness = options.shape == "ROOM", state.in_units(options.thickness_in_metres)
        self._blank = Storey.empty(state.metre)
        last = options.last_clear_height_in_metres if options.start_from_last else None
        # The other storeys that it meets, and whether it starts one on top of `into`.
        self._others: list[Member] = []
        self._is_on_top = False
        self.last_height = state.in_units(last) if last else self._blank.height

    @property
    def hints(self) -> tuple[Hint, ...]:  # type: ignore[override]
        if self.height is not None:
            return (("ENTER", "Finish"), ("0-9", "Type the Clear Height" if self._is_room else "Type a Height"))
        if not self._is_room:
            return (*super().hints, ("J", "Left, Right or Centred"))
        return super().hints if self.by_points else (*super().hints, ("SHIFT", "Click On for Any Outline"))

    def _met(self, outline: list[Vec2], closed: bool) -> list[Member]:
        return self.met(outline, closed, self._thickness)

    def aimed(self, point: Vec2) -> Vec2:
        """A centred wall that is in line with one as thick continues its centre line, not one of its faces."""
        is_centred = not (self._is_room or self.pointer.ctrl) and self.state.options.align == "CENTER"
        for subject in self._met([point, point], False)[:1] if is_centred else ():
            (own,), storey = in_storey(subject, self.plane, [point]), storey_of(subject)
            for strip in storey.plan.strips if storey else ():
                at, half = strip.local(own), strip.half + UNSEEN
                if (
                    abs(2 * strip.half - self._thickness) < UNSEEN
                    and abs(at.imag) < half
                    and not 0 < at.real < strip.length
                ):
                    own = strip.placed(at.real)
            return on_plane(subject, self.plane, [own])[0]
        return point

    def is_complete(self) -> bool:
        """Walls that have just divided a room, or closed one against the storey, need no Enter."""
        into = next(iter(self._met(self.points, False)), None)
        with suppress(SetoutError):
            if (storey := storey_of(into)) and not self._is_room:
                new = self._addition(into, self.points, False).added_to(storey, storey.height, self.state.metre)
                return len(new.plan.spaces) > len(storey.plan.spaces)
        return False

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
        met = self._met(outline, True)
        below = [storey_below(self.world, each) for each in met] or [self._roof_under(outline)]
        # A room that is traced over one below has its walls on those.
        for subject in (*filter(None, below), *met):
            storey = storey_of(subject)
            assert storey is not None
            outline = on_plane(subject, self.plane, fitted(storey, in_storey(subject, self.plane, outline)))
        return outline

    def take(self, outline: list[Vec2], *, closed: bool) -> bool:
        if self._is_room and self.by_points:
            outline = self._fitted(outline)
        met = sorted(self._met(outline, closed), key=self._can_be_absorbed)
        self.go_into(next(iter(met), None) or self._roof_under(outline))
        self._others, self._is_on_top = met[1:], bool(self.into and not met)
        if storey := storey_of(self.into):
            self.last_height = storey.height
        return super().take(outline, closed=closed)

    def _roof_under(self, outline: list[Vec2]) -> Member | None:
        """The storey on whose top it is drawn."""
        subject = self.plane.block
        if subject is None or (storey := storey_in(subject.block)) is None:
            return None
        is_top = abs(self.plane.height - subject.shown.position[2] - storey.top) < limits.NEAR_MISS
        is_over = is_top and is_met(storey, in_storey(subject, self.plane, outline), False, 0.0)
        return subject if is_over else None

    def _can_be_absorbed(self, subject: Member) -> bool:
        """By the storey that a drawing joins it to. One with features, or in a building, has more to lose."""
        (member,) = self.world.members([subject.id])
        is_tied = subject.locked or subject.ancestors or member.shared or carries_a_storey(self.world, member)
        return not (is_tied or member.intact.features)

    def _absorbed(self) -> list[Member]:
        floor = self.into.shown.position[2] if self.into else 0.0
        level = (each for each in self._others if abs(each.shown.position[2] - floor) < limits.NEAR_MISS)
        return list(filter(self._can_be_absorbed, level))

    def proposed_height(self) -> float:
        """In a storey that is there, a slip of the hand must not leave a wall short of the ceiling."""
        if self.into and not (self.typed or self._is_on_top):
            return self.last_height
        return super().proposed_height()

    def foot(self) -> float:
        if self._is_on_top and (lower := storey_of(self.into)):
            return lower.slab
        if self.into:
            return super().foot()
        # A floor slab lies on what is there already. On bare ground it is sunk, so that doors have no step.
        is_on_a_block = self.plane.block is not None and not self.plane.in_the_open
        return self._blank.slab if is_on_a_block and (self.closed or storey_of(self.plane.block)) else 0.0

    def _addition(self, into: Member | None, outline: list[Vec2], closed: bool) -> Addition:
        path = self.path(into, outline)
        if self._is_room and closed:
            return Addition.room(path, self._thickness)
        align = self.state.options.align
        return Addition(path, closed, self._thickness, into.shown.hand(align) if into else align, False)

    def _storey(self, height: float) -> Storey:
        addition, metre = self._addition(self.into, self.footprint, self.closed), self.state.metre
        storey = storey_of(self.into)
        if self.into and storey:
            for other in self._absorbed():
                lead, own = self.world.members((other.id, self.into.id))
                storey = absorbing(Twin(lead, replace(own, block=Block(storey))), storey_of(other) or self._blank)
        if storey is None or self._is_on_top:
            blank = self._blank.having(slab=storey.slab) if storey else self._blank
            is_low = not self._is_room and height < LOW_WALL_IN_METRES * metre
            storey = blank if is_low else blank.having(height=limits.length(height, "The height"))
        return addition.added_to(storey, height, metre)

    def check(self, height: float | None) -> None:
        build(Block(self._storey(self.last_height if height is None else height)))

    def finish(self) -> Step | None:
        assert self.height is not None
        state, height, addition = self.state, self.height, self._addition(self.into, self.footprint, self.closed)
        storey, is_typed = self._storey(height), bool(self.typed)

        def echo(twin: Twin) -> Storey | None:
            own = addition._replace(path=[twin.point(point) for point in addition.path])
            if not is_met(twin.storey, own.path, own.closed, own.thickness + twin.storey.reach):
                return None
            return own.added_to(twin.storey, height if is_typed else twin.storey.height, state.metre)

        if self.into and (self._is_on_top or self._absorbed()):
            return self._restructure(self.into, storey)
        if self._others:
            state.notices.append(self._apart(self._others))
        if self.into is None:
            state.options.last_clear_height_in_metres = state.in_metres(storey.height)
        return self.commit(Storey.title, Edit(storey, echo))

    def _restructure(self, into: Member, storey: Storey) -> Step:
        world, id, gone = self.world, into.id, self._absorbed()
        if self._is_on_top:
            id = world.add_storey_on(id, storey)
        else:
            own, *others = (each.name for each in world.members(each.id for each in (into, *gone)))
            world.join_storeys(id, edits.rebuilt(into, Edit(storey), ())[0], [each.id for each in gone])
            self.state.notices += [f"'{name}' is now part of '{own}'" for name in others]
        world.select((id,), id)
        self.state.choose_face(None)
        return Step("Draw")

    def _apart(self, others: list[Member]) -> str:
        name = self.world.members([others[0].id])[0].name
        return f"'{name}' stays a storey of its own, so a door into it has to be made in both"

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
        return self._wall_marks(view, None if self._is_on_top else self.into, self.footprint, self.closed, height)

    def _wall_marks(
        self, view: View, into: Member | None, outline: list[Vec2], closed: bool, height: float = 0.0
    ) -> list[Mark]:
        """The walls that would be new. One that is shared is not among them."""
        rings: list[Outline] = []
        with suppress(SetoutError):
            if walls := self._addition(into, outline, closed).walls(storey_of(into) or self._blank):
                rings = [ring for _, ring in plan_of(tuple(walls), self._blank.reach).joints.footprints.outlines()]
        if not rings:
            return []
        subject = into or self.stand_in(outline)
        fans = [(ring[0], a, b) for ring in rings for a, b in pairwise(ring[1:])]
        sides = [side for ring in rings for side in sides_of(ring)]
        marks: list[Mark] = [Fill(seen(view, subject, fans, height), Tone.BOX, 0.45)]
        edges = [seen(view, subject, sides, height)]
        if height:
            faces = seen(view, subject, [(a, b, b, a) for a, b in sides], (0, 0, height, height))
            marks.insert(0, Fill(faces[:, ((0, 1, 2), (0, 2, 3))].reshape(-1, 3, 3), Tone.BOX, 0.07))
            edges += [faces[:, (0, 1)], faces[:, (0, 3)]]
        return [*marks, Segments(np.concatenate(edges), Tone.BOX, 1.0)]
