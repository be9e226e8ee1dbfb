"""Adding walls to a storey, and changing or removing a piece of one."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count, pairwise
from typing import TYPE_CHECKING, Any

from ....errors import Reason, SetoutError
from ....geometry.tolerances import NOTICEABLE, UNSEEN
from ... import limits
from ...parameters import one_of
from ..flat.footprints import Strip
from ..flat.polygons import across
from .matching import with_walls
from .moving import Rearranged
from .parts import PlanWall, WallOpening, check_count
from .runs import WallPiece, are_parallel, crossing, dealt_out, ends_on, kept_in_place, piece_of, tied, with_end

if TYPE_CHECKING:
    from .shape import Storey

ALIGNMENTS = ("CENTER", "LEFT", "RIGHT")


def with_rows(storey: "Storey", rows: Sequence[Sequence[Any]]) -> "Storey":
    """With walls just as given: x1, y1, x2, y2, thickness, and perhaps a height. One of no length is left out."""
    check_count(len(rows), "wall")
    walls, ids = list(storey.walls), count(storey.first_free_id)
    for index, row in enumerate(rows):
        if not abs(complex(row[2] - row[0], row[3] - row[1])) < limits.NEAR_MISS:
            try:
                walls.append(PlanWall(next(ids), *row).checked())
            except SetoutError as error:
                raise SetoutError(error.reason, f"Row {index} of the walls: {error}") from None
    return with_walls(storey, walls, storey.openings)


def drawn_walls(
    storey: "Storey",
    points: Sequence[complex],
    thickness: float,
    height: float | None = None,
    closed: bool = False,
    align: str = "CENTER",
) -> list[PlanWall]:
    """The walls that a path would add, which is quick. Where it runs along a wall that is there, it shares that."""
    thickness = limits.length(thickness, "The thickness")
    offset = (0, 1, -1)[ALIGNMENTS.index(one_of(align, ALIGNMENTS, "align"))] * thickness / 2
    path = [point for at, point in enumerate(points) if not at or abs(point - points[at - 1]) >= limits.MIN_SIZE]
    if len(path) > 2 and abs(path[0] - path[-1]) < limits.MIN_SIZE:
        path, closed = path[:-1], True
    if len(path) < 2 + closed:
        raise SetoutError(Reason.BAD_OUTLINE, f"The walls need at least {'three' if closed else 'two'} points")
    there = [wall.strip for wall in storey.walls if wall.height in (None, height)]
    legs = [_leg(a, b, thickness, offset, there) for a, b in pairwise(path + path[:closed])]
    ids, walls = count(storey.first_free_id), []
    for at, leg in enumerate(legs):
        low = _corner(leg, legs[at - 1], 0.0) if closed or at else 0.0
        high = _corner(leg, legs[(at + 1) % len(legs)], leg.length) if closed or at + 1 < len(legs) else leg.length
        for start, end in _uncovered(leg, low, high, there):
            walls.append(PlanWall(next(ids), 0, 0, 0, 0, thickness, height).between(start, end).checked())
        there += [wall.strip for wall in walls[-2:] if wall.strip not in there[-2:]]
    return walls


def with_path(storey: "Storey", points: Sequence[complex], thickness: float, **options: Any) -> "Storey":
    walls = drawn_walls(storey, points, thickness, **options)
    return with_walls(storey, [*storey.walls, *walls], storey.openings) if walls else storey


def _covering(leg: Strip, there: Sequence[Strip]) -> Iterator[tuple[float, float, float]]:
    """The walls that lie along a leg: from where to where, and how far to its left."""
    for other in there:
        if are_parallel(leg, other):
            a, b = leg.local(other.start), leg.local(other.end)
            if min(abs(a.imag), abs(b.imag)) <= max(leg.half, other.half) + UNSEEN:
                yield min(a.real, b.real), max(a.real, b.real), (a.imag + b.imag) / 2


def _leg(start: complex, end: complex, thickness: float, offset: float, there: Sequence[Strip]) -> Strip:
    """On the centre line of a wall that covers most of it, so that the legs before and after end on that one."""
    leg = Strip.between(start, end, thickness)
    leg = leg._replace(start=leg.placed(offset * 1j), end=end + leg.way * offset * 1j)
    for low, high, aside in _covering(leg, there):
        if low <= thickness and high >= leg.length - thickness and min(high, leg.length) - max(low, 0) > leg.length / 2:
            return leg._replace(start=leg.placed(aside * 1j), end=leg.end + leg.way * aside * 1j)
    return leg


def _corner(leg: Strip, other: Strip, own: float) -> float:
    """How far along a leg it meets the next. Two that are nearly in line, or that double back, end where they do."""
    turn = across(leg.way, other.way)
    at = across(other.start - leg.start, other.way) / turn if abs(turn) > NOTICEABLE else own
    return at if abs(at - own) <= 20 * leg.half else own


def _uncovered(leg: Strip, low: float, high: float, there: Sequence[Strip]) -> Iterator[tuple[complex, complex]]:
    for start, end, _ in [*sorted(_covering(leg, there)), (high, high, 0.0)]:
        a, b = leg.placed(low), leg.placed(stop := min(start, high))
        is_buried = stop - low <= 4 * leg.half and any(max(each.gap_to(a), each.gap_to(b)) < UNSEEN for each in there)
        if stop - low >= limits.MIN_SIZE and not is_buried:
            yield a, b
        low = max(low, end)


def without_piece(storey: "Storey", wall: int, point: complex) -> "Storey":
    """Without the piece between two junctions, and its doors and windows."""
    plan = storey.plan
    piece, walls = piece_of(plan, wall, point), list(storey.walls)
    # Walls that met through its thickness go on to meet each other.
    for end in {end for index in piece.run for end in ends_on(plan, index) if end // 2 not in piece.run}:
        own = plan.strips[end // 2]
        if (at := crossing(own, piece.strip)) is None or (at <= own.length if end % 2 else at >= 0):
            continue
        if piece.low - own.half <= piece.strip.local(own.placed(at)).real <= piece.high + own.half:
            walls[end // 2] = with_end(walls[end // 2], end, own.placed(at))
    return with_walls(storey, *_replaced(storey, walls, piece, lambda _: None))


def with_piece_edited(storey: "Storey", wall: int, point: complex, **values: Any) -> "Storey":
    """With another `thickness`, about its centre line, or `height`, between two junctions."""
    if unknown := sorted(values.keys() - {"thickness", "height"}):
        raise SetoutError(Reason.BAD_VALUE, f"A wall has no value {unknown[0][:80]!r}; it has thickness, height")
    edited = storey.walls[wall]._replace(**values).checked()
    values = {name: getattr(edited, name) for name in values}
    piece = piece_of(storey.plan, wall, point)
    if "thickness" in values:  # A wall that lies flat against it keeps its own.
        in_line = [at for at in piece.run if abs(piece.strip.local(storey.walls[at].start).imag) <= piece.strip.half]
        piece = piece._replace(run=in_line)
    if all(storey.walls[at]._replace(**values) == storey.walls[at] for at in piece.run):
        return storey
    ties = tied(storey, piece.run.__contains__) if "thickness" in values else list(storey.walls)
    # Divided first and changed afterwards, so that each room can be followed through the change.
    chosen: list[int] = []
    divided = with_walls(storey, *_replaced(storey, ties, piece, lambda part: chosen.append(part.id) or part))  # type: ignore[func-returns-value]
    return Rearranged(
        divided, {at: each._replace(**values) for at, each in enumerate(divided.walls) if each.id in chosen}
    ).storey()


def _replaced(
    storey: "Storey", walls: list[PlanWall], piece: WallPiece, change: Callable[[PlanWall], PlanWall | None]
) -> tuple[list[PlanWall], list[WallOpening]]:
    """`walls` are the storey's, perhaps with other ends. Those of the piece are cut where it begins and ends."""
    ids, index = count(storey.first_free_id), storey.plan.index
    parts = [[wall] for wall in walls]
    for at in piece.run:
        own = walls[at].strip
        low, high = sorted(own.local(piece.strip.placed(each)).real for each in (piece.low, piece.high))
        least = own.half + storey.reach
        if min(high, own.length) - max(low, 0) > min(least, own.length / 2):
            marks = [0.0, low if low > least else 0.0, high if high < own.length - least else own.length, own.length]
            cut = {
                rank: walls[at].between(own.placed(a), own.placed(b))
                for rank, (a, b) in enumerate(pairwise(marks))
                if b > a
            }
            stays = [rank for rank in cut if rank != 1] or [1]
            heir = max(stays, key=lambda rank: cut[rank].strip.length)
            named = {rank: part if rank == heir else part._replace(id=next(ids)) for rank, part in cut.items()}
            parts[at] = [each for rank, part in named.items() if (each := change(part) if rank == 1 else part)]
    openings = []
    for opening in storey.openings:
        at = index[opening.wall]
        moved = kept_in_place(opening, storey.walls[at], walls[at])
        openings += [moved] if parts[at] == [walls[at]] else dealt_out(moved, _finder(walls[at], parts[at]), ids)
    return [part for each in parts for part in each], openings


def _finder(whole: PlanWall, parts: list[PlanWall]) -> Callable[[float], tuple[int, float] | None]:
    def place(at: float) -> tuple[int, float] | None:
        found = ((part, part.strip.local(whole.strip.placed(at)).real) for part in parts)
        return next(((part.id, own) for part, own in found if 0 <= own <= part.strip.length), None)

    return place
