"""An edit of a storey, with what it does to the other selected ones that have the part in the same place."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from ...model.level.storeys import Twin
from ...model.solids import Storey
from ...model.solids.shapes.flat.polygons import along
from ...model.solids.shapes.storey import drawing, fitting, moving, questions
from ...model.solids.shapes.storey.matching import checked_against
from ...model.solids.shapes.storey.moving import Rearranged
from ...model.solids.shapes.storey.parts import HINGES, Stairway, tidy_xy


class Edit(NamedTuple):
    own: Storey | Rearranged
    # Gives what a twin becomes, or None if it does not have the part.
    echo: Callable[[Twin], Storey | None] = lambda _: None

    def storey(self) -> Storey:
        return self.own.storey() if isinstance(self.own, Rearranged) else self.own


def wall_moved(storey: Storey, wall: int, at: complex, way: complex) -> Edit:
    def echo(twin: Twin) -> Storey | None:
        own = twin.wall(wall, at)
        return None if own is None else moving.wall_moved(twin.storey, own, twin.step(way)).storey()

    return Edit(moving.wall_moved(storey, wall, way), echo)


def corner_moved(storey: Storey, end: int, to: complex) -> Edit:
    def echo(twin: Twin) -> Storey | None:
        if (own := twin.corner(end)) is None:
            return None
        there = questions.corner_of(twin.storey, own) + twin.step(to - questions.corner_of(storey, end))
        return moving.corner_moved(twin.storey, own, there).storey()

    return Edit(moving.corner_moved(storey, end, to), echo)


def piece_edited(storey: Storey, wall: int, at: complex, **values: Any) -> Edit:
    """With no values, the piece is removed."""

    def change(own: Storey, index: int, point: complex) -> Storey:
        if values:
            return drawing.with_piece_edited(own, index, point, **values)
        return drawing.without_piece(own, index, point)

    def echo(twin: Twin) -> Storey | None:
        own = twin.wall(wall, at)
        return None if own is None else change(twin.storey, own, twin.point(at))

    return Edit(change(storey, wall, at), echo)


def refitted(old: Storey, new: Storey) -> Edit:
    """For a change to one opening or to one stairway, which may have been added or removed."""
    return Edit(new, partial(_stairs_alike if old.stairs != new.stairs else _opening_alike, old, new))


def _opening_alike(old: Storey, new: Storey, twin: Twin) -> Storey | None:
    was, now = (next(iter(set(a.openings) - set(b.openings)), None) for a, b in ((old, new), (new, old)))
    own = twin.opening(was.id) if was else None
    if now is None or (was and own is None):
        return fitting.without_opening(twin.storey, own.id) if own else None
    strip = new.plan.strips[index := new.plan.index[now.wall]]
    if (wall := twin.wall(index, middle := strip.placed(now.along))) is None:
        return None
    if own is None and questions.gap_at(twin.storey, twin.point(middle)):
        return None
    # Only what has changed, so that a window which is lower there stays lower.
    names = ("width", "height", "sill", "outline", "copies", "spacing", "hinge", "swing")
    changed = [name for name in names if was is None or getattr(was, name) != getattr(now, name)]
    if along(twin.storey.plan.strips[wall].way, twin.step(strip.way)) < 0:
        now = now._replace(hinge=HINGES[now.hinge == HINGES[0]], swing=now.mirrored().swing)
        middle = strip.placed(list(now.middles)[-1])
    values = {"count" if name == "copies" else name: getattr(now, name) for name in changed}
    if own is None:
        return fitting.with_opening(twin.storey, now.kind, wall, twin.point(middle), **values)
    return with_opening_edited(twin.storey, own.id, (wall, twin.point(middle)), **values)


def stairs_like(stairway: Stairway, twin: Twin) -> Stairway | None:
    path = [twin.point(point) for point in stairway.path]
    for own in (each for each in twin.storey.stairs if len(each.points) == len(path)):
        if all(abs(a - b) <= twin.storey.reach for a, b in zip(own.path, path, strict=True)):
            return own
    return None


def _stairs_alike(old: Storey, new: Storey, twin: Twin) -> Storey | None:
    was, now = (next(iter(set(a.stairs) - set(b.stairs)), None) for a, b in ((old, new), (new, old)))
    if was is None or (own := stairs_like(was, twin)) is None:
        return None
    stairs = [each for each in twin.storey.stairs if each is not own]
    if now:
        changed = {name: value for name, value in now._asdict().items() if value != getattr(was, name)}
        changed["points"] = tuple(tidy_xy(twin.point(point)) for point in now.path)
        stairs.append(own._replace(**changed))
    return checked_against(twin.storey, twin.storey.having(stairs=sorted(stairs)))


def with_opening_edited(storey: Storey, id: int, place: tuple[int, complex] | None = None, **values: Any) -> Storey:
    """A door that is lifted off the floor is a window, and a window that comes down to it a door."""
    old = fitting.opening_numbered(storey, id)
    new = fitting.with_opening_edited(storey, id, place, **values)
    if bool(sill := values.get("sill", old.sill)) == bool(old.sill):
        return new
    return new.having(openings=[each._replace(kind=kind_at(sill)) if each.id == id else each for each in new.openings])


def kind_at(sill: float) -> str:
    return "WINDOW" if sill else "DOOR"
