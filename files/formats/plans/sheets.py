"""Which plans a level has, and what each one shows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ....model.errors import Reason, SetoutError
from ....model.solids import Stairs
from ....model.solids.cutouts import DOOR as IS_DOOR
from ....model.solids.shapes.flat.polygons import Outline, area_of
from ....model.vectors import Array
from . import regions, section, symbols
from .annotation import Annotator
from .bodies import Body, Gap, Room
from .drawing import BLOCKED, DOOR, HEAD, LOW_WALL, ROUTE, STAIRS, WALL, WINDOW, Drawing, one_line
from .regions import HAIR, Region
from .section import Patch

# In metres: how far under its floor a storey's plan looks, and how far from a floor the end of stairs may be.
_DEPTH, _STEP = 1.0, 0.5
_SMALLEST_ROOM = 1.0
# What reaches this many times further than a storey is the ground that it stands on.
_GROUND = 4


class Route(NamedTuple):
    start: str
    goal: str
    # The points at the feet, and the goal's own place.
    points: Array
    target: Array
    reached: bool


class Sheet(NamedTuple):
    """Of one storey or, with none, of whatever there is."""

    storey: Body | None
    floor: float


def sheets_of(bodies: Sequence[Body], zero: float, cut: float) -> list[Sheet]:
    """From the lowest up. A group's copies are drawn on the plan of their level, and get one only if it has none."""
    storeys = sorted((body for body in bodies if body.storey), key=lambda body: (body.level(0), body.name))
    sheets = [Sheet(body, body.level(0)) for body in storeys if not body.is_instance]
    for body in storeys:
        if all(abs(sheet.floor - body.level(0)) > _STEP for sheet in sheets):
            sheets.append(Sheet(body, body.level(0)))
    return sorted(sheets, key=lambda sheet: sheet.floor) or [Sheet(None, _floor_of(bodies, zero, cut))]


def _floor_of(bodies: Sequence[Body], zero: float, cut: float) -> float:
    """`zero`, unless nothing would be cut. Then the lowest of the wide floors, or else the lowest point."""
    if any(body.heights[0] < zero + cut < body.heights[1] for body in bodies):
        return zero
    areas: Counter[float] = Counter()
    for corners, is_level in map(section.upward, bodies):
        for ring in corners[is_level]:
            areas[round(float(ring[0, 2]), 3)] += round(1e4 * area_of((ring[:, :2] @ (1, 1j)).tolist()))
    top = max(body.heights[1] for body in bodies)
    floors = (height for height, area in areas.items() if height + cut < top and 4 * area > max(areas.values()))
    return min(floors, default=min(body.heights[0] for body in bodies))


def draw(drawing: Drawing, sheet: Sheet, everything: Sequence[Body], cut: float, routes: Sequence[Route]) -> None:
    height = sheet.floor + cut + HAIR / 2
    lowest = -np.inf
    if sheet.storey:
        lowest = min([sheet.floor, *(room.floor for room in sheet.storey.rooms())]) - _DEPTH
    bodies = [body for body in everything if body is sheet.storey or _belongs(body, sheet, lowest, height)]
    solids = [body for body in bodies if not isinstance(body.shape, Stairs)]
    gaps = symbols.merged(gap for body in bodies for gap in body.gaps() if body.storey or gap.bottom < height < gap.top)
    plugs = [gap.outline(10 * HAIR) for gap in gaps]

    cuts: dict[Body, Region] = {}
    for body in (each for each in solids if each.heights[1] > height):
        region, runs = section.cut_through(body, height)
        cuts[body] = _walls_only(body, region, height) if body.storey else region
        drawing.strokes[WALL] += runs
    drawing.walls = regions.seamless(regions.without([ring for each in cuts.values() for ring in each], plugs))
    heads = [ring for body in bodies for ring in _heads(body, plugs)]
    heads += [
        gap.outline() for body in bodies if not body.storey for gap in body.gaps() if gap.bottom < height < gap.top
    ]
    drawing.strokes[HEAD] += [ring + ring[:1] for ring in regions.seamless(heads)]
    for gap in gaps:
        drawing.strokes[DOOR if gap.kind == IS_DOOR else WINDOW] += symbols.strokes_of(gap)

    patches = list(section.patches(solids, lowest, height))
    if sheet.storey:
        reach = _GROUND * np.ptp(sheet.storey.points[:, :2], axis=0).max()
        patches = [each._replace(region=_without_ground(each.region, reach)) for each in patches]
    patches += [Patch(np.inf, drawing.walls + plugs, None), *_low_walls(bodies, height)]
    patches += _stairs(drawing, sheet, everything, bodies, height)
    for layer, run in section.edges_seen(patches):
        drawing.strokes[layer].append(run)
    if not drawing.walls and not any(drawing.strokes.values()):
        raise SetoutError(Reason.BAD_VALUE, "There is nothing to draw at that height or under it")

    marks = _routes(drawing, routes, (lowest, sheet.storey.heights[1] - _STEP) if sheet.storey else (-np.inf, np.inf))
    notes = Annotator(drawing)
    notes.overall()
    for point, name in marks.items():
        notes.point_out(one_line(name), point, ROUTE, gap=3)
    plain = {body: region for body, region in cuts.items() if region and not body.storey}
    notes.rooms([*(room for body in bodies for room in body.rooms()), *_closed_by(plain, gaps, sheet)])
    notes.title(cut)


def _belongs(body: Body, sheet: Sheet, lowest: float, height: float) -> bool:
    if body.storey:
        return body.is_instance and abs(body.level(0) - sheet.floor) <= _STEP
    return body.heights[0] < height and body.heights[1] > lowest


def _walls_only(storey: Body, region: Region, height: float) -> Region:
    """Stairs, and a floor that is raised past the cut, are not walls."""
    rooms = [room.rings for room in storey.rooms() if not room.floor < height < room.ceiling]
    treads = [[tread] for flight in storey.flights() for tread in flight.treads]
    if not (others := [ring for rings in (*rooms, *treads) for ring in regions.region_of(rings)]):
        return region
    walls = [ring for outline, _ in storey.walls() for ring in regions.region_of([outline])]
    if any(room.floor >= height for room in storey.rooms()):
        # The walls of such a room start over the cut.
        tall = (outline for outline, top in storey.walls() if top is None or top > height)
        region = region + [ring for outline in tall for ring in regions.region_of([outline])]
    return regions.without(region, regions.without(regions.grown(others, 10 * HAIR), walls))


def _heads(storey: Body, plugs: Region) -> Region:
    """The walls over a storey's openings."""
    walls = [ring for outline, _ in storey.walls() for ring in regions.region_of([outline])]
    return regions.seamless(regions.without(walls, regions.without(walls, plugs)))


def _without_ground(region: Region, reach: float) -> Region:
    """Its outline is left out, so that the sheet stays the size of the building."""
    low, high = regions.boxes(region)
    return [] if region and (high - low).max() > reach else region


def _low_walls(bodies: Sequence[Body], height: float) -> Iterator[Patch]:
    for body in bodies:
        low = [(regions.region_of([ring])[0], top) for ring, top in body.walls() if top is not None and top < height]
        for level in {top for _, top in low}:
            yield Patch(level + 20 * HAIR, regions.seamless([ring for ring, top in low if top == level]), LOW_WALL)


def _stairs(
    drawing: Drawing, sheet: Sheet, everything: Sequence[Body], shown: Sequence[Body], height: float
) -> Iterator[Patch]:
    """Those that start here are drawn whole, with an arrow. Those from below are seen through their well."""
    own = set(shown)
    for body in everything:
        for flight in body.flights():
            arrives = sheet.storey and flight.foot < sheet.floor - _DEPTH and flight.head < height
            if arrives and abs(flight.head - sheet.floor) < _STEP:
                level = sheet.floor - _STEP
            elif body in own and not arrives:
                level = flight.head + 20 * HAIR
                drawing.strokes[STAIRS] += symbols.arrow(flight.path, 2.5 * drawing.mm)
            else:
                continue
            yield from (Patch(level, regions.region_of([tread]), STAIRS) for tread in flight.treads)


def _routes(drawing: Drawing, routes: Sequence[Route], levels: tuple[float, float]) -> dict[complex, str]:
    """Returns the markers that are on this sheet."""
    marks = {}
    for route in routes:
        layer, points = ROUTE if route.reached else BLOCKED, np.concatenate((route.points, [route.target]))
        places: Outline = (points[:, :2] @ (1, 1j)).tolist()
        is_here = (points[:, 2] > levels[0]) & (points[:, 2] < levels[1])
        steps = np.flatnonzero(is_here[:-2] | is_here[1:-1])
        for run in np.split(steps, np.flatnonzero(np.diff(steps) > 1) + 1) if len(steps) else ():
            drawing.strokes[layer].append(places[run[0] : run[-1] + 2])
        if len(route.points) and is_here[0]:
            marks[places[0]] = route.start
        if len(route.points) and is_here[-2] and not route.reached:
            drawing.strokes[BLOCKED] += symbols.cross(places[-2], 1.2 * drawing.mm)
        if is_here[-1]:
            marks[places[-1]] = route.goal + " (not reached)" * (not route.reached)
    drawing.strokes[ROUTE] += [symbols.ring(place, 1.2 * drawing.mm) for place in marks]
    return marks


def _closed_by(cuts: dict[Body, Region], gaps: Sequence[Gap], sheet: Sheet) -> Iterator[Room]:
    """The rooms of blocks that are not storeys. One that has a block to itself takes that one's name."""
    if not cuts:
        return
    solid = regions.seamless([*(ring for each in cuts.values() for ring in each), *(gap.outline() for gap in gaps)])
    holes = [ring[::-1] for ring in solid if area_of(ring) < -_SMALLEST_ROOM]
    bodies, (low, high) = (
        list(cuts),
        regions.boxes([[point for ring in each for point in ring] for each in cuts.values()]),
    )
    sizes, (lows, highs), owners = np.prod(high - low, axis=1), regions.boxes(solid), []
    for least, most in zip(*regions.boxes(holes), strict=True):
        around = np.flatnonzero(((low <= least + HAIR) & (high >= most - HAIR)).all(axis=1))
        owners.append(bodies[around[sizes[around].argmin()]] if len(around) else None)
    counts = Counter(owners)
    for hole, owner, least, most in zip(holes, owners, *regions.boxes(holes), strict=True):
        within = [solid[at] for at in np.flatnonzero(((lows > least) & (highs < most)).all(axis=1))]
        islands = [ring for ring in regions.without([hole], within) if area_of(ring) < 0]
        yield Room(owner.name if owner and counts[owner] == 1 else "", [hole, *islands], sheet.floor, sheet.floor)
