"""The other selected storeys, which take an edit of a wall, an opening or stairs that they have in the same place."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from ...model.geometry.tolerances import SQUARE
from ...model.solids import Storey
from ...model.solids.shapes.flat.polygons import along
from ...model.solids.shapes.storey import drawing, fitting, moving, questions
from ...model.solids.shapes.storey.moving import Rearranged
from ...model.solids.shapes.storey.parts import HINGES, WallOpening
from ...model.solids.shapes.storey.runs import are_parallel
from ..world import Subject, World
from .parts import on_plan, storey_of


class Twin(NamedTuple):
    subject: Subject
    storey: Storey
    # What take a point of the edited storey's plan to this one's.
    turn: complex
    shift: complex

    def at(self, point: complex) -> complex:
        return point * self.turn + self.shift

    def wall(self, lead: Storey, wall: int, point: complex) -> int | None:
        """Its own that runs the same way there. The two need not be equally thick."""
        own = lead.plan.strips[wall]
        there = own.between(self.at(own.start), self.at(own.end), 2 * own.half)
        spot = self.at(own.placed(own.local(point).real))
        near = [(each.gap_to(spot), at) for at, each in enumerate(self.storey.plan.strips) if are_parallel(each, there)]
        return min(near)[1] if near and min(near)[0] <= own.half else None

    def opening(self, lead: Storey, opening: WallOpening) -> WallOpening | None:
        middle = self.at(_middle(lead, opening))
        alike = (each for each in self.storey.openings if each.kind == opening.kind)
        depth = lead.walls[lead.plan.index[opening.wall]].thickness
        return next((each for each in alike if abs(_middle(self.storey, each) - middle) <= depth), None)


class Edit(NamedTuple):
    own: Storey | Rearranged
    # Gives what a twin becomes, or None if it does not have the part.
    echo: Callable[[Twin], Storey | None] = lambda _: None

    def storey(self) -> Storey:
        return self.own.storey() if isinstance(self.own, Rearranged) else self.own


def twins_of(world: World, lead: Subject) -> list[Twin]:
    selected, found = world.selected(), []
    for id in sorted(selected - {lead.id}) if lead.id in selected else ():
        subject = world.subject(id)
        if subject and (storey := storey_of(subject)) and storey.walls:
            turn, _ = on_plan(subject, lead.shown.linear[:, 0])
            left, _ = on_plan(subject, lead.shown.linear[:, 1])
            if abs(abs(turn) - 1) < SQUARE**0.5 and abs(left - turn * 1j) < SQUARE**0.5:
                found.append(Twin(subject, storey, turn, on_plan(subject, subject.shown.offset_to(lead.shown))[0]))
    return found


def wall_moved(storey: Storey, wall: int, at: complex, way: complex) -> Edit:
    def echo(twin: Twin) -> Storey | None:
        own = twin.wall(storey, wall, at)
        return None if own is None else moving.wall_moved(twin.storey, own, way * twin.turn).storey()

    return Edit(moving.wall_moved(storey, wall, way), echo)


def corner_moved(storey: Storey, end: int, to: complex) -> Edit:
    start = questions.corner_of(storey, end)

    def echo(twin: Twin) -> Storey | None:
        if (own := questions.corner_at(twin.storey, twin.at(start))) is None:
            return None
        there = questions.corner_of(twin.storey, own) + (to - start) * twin.turn
        return moving.corner_moved(twin.storey, own, there).storey()

    return Edit(moving.corner_moved(storey, end, to), echo)


def piece_edited(storey: Storey, wall: int, at: complex, **values: Any) -> Edit:
    """With no values, the piece is removed."""
    change = partial(drawing.with_piece_edited, **values) if values else drawing.without_piece

    def echo(twin: Twin) -> Storey | None:
        own = twin.wall(storey, wall, at)
        return None if own is None else change(twin.storey, own, twin.at(at))

    return Edit(change(storey, wall, at), echo)


def refitted(old: Storey, new: Storey) -> Edit:
    """For a change to one opening or to one stairway, which may have been added or removed."""
    return Edit(new, partial(_opening_alike, old, new))


def _middle(storey: Storey, opening: WallOpening) -> complex:
    return storey.plan.strips[storey.plan.index[opening.wall]].placed(opening.along)


def _opening_alike(old: Storey, new: Storey, twin: Twin) -> Storey | None:
    was, now = (next(iter(set(a.openings) - set(b.openings)), None) for a, b in ((old, new), (new, old)))
    own = was and twin.opening(old, was)
    if now is None or (was and own is None):
        return own and fitting.without_opening(twin.storey, own.id)
    index, middle = new.plan.index[now.wall], _middle(new, now)
    if (wall := twin.wall(new, index, middle)) is None or (was is None and twin.opening(new, now)):
        return None
    # Only what has changed, so that a window which is lower there stays lower.
    names = ("width", "height", "sill", "outline", "copies", "spacing", "hinge", "swing")
    changed = [name for name in names if was is None or getattr(was, name) != getattr(now, name)]
    if along(twin.storey.plan.strips[wall].way, new.plan.strips[index].way * twin.turn) < 0:
        now = now._replace(hinge=HINGES[now.hinge == HINGES[0]], swing=now.mirrored().swing)
        middle = new.plan.strips[index].placed(list(now.middles)[-1])
    values = {"count" if name == "copies" else name: getattr(now, name) for name in changed}
    if own is None:
        return fitting.with_opening(twin.storey, now.kind, wall, twin.at(middle), **values)
    return with_opening_edited(twin.storey, own.id, (wall, twin.at(middle)), **values)


def with_opening_edited(storey: Storey, id: int, place: tuple[int, complex] | None = None, **values: Any) -> Storey:
    """A door that is lifted off the floor is a window, and a window that comes down to it a door."""
    old = fitting.opening_numbered(storey, id)
    new = fitting.with_opening_edited(storey, id, place, **values)
    if bool(sill := values.get("sill", old.sill)) == bool(old.sill):
        return new
    return new.having(openings=[each._replace(kind=kind_at(sill)) if each.id == id else each for each in new.openings])


def kind_at(sill: float) -> str:
    return "WINDOW" if sill else "DOOR"
