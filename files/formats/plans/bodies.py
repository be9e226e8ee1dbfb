"""An object as a plan sees it: its surface, and the rooms, openings and stairs that it is known to have."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ....model.geometry.tolerances import SLIGHT
from ....model.level.cutouts import cutouts_of
from ....model.level.remains import Remains, remains_of
from ....model.solids import Block, Stairs, Storey
from ....model.solids.cutouts import HOLE
from ....model.solids.shapes.flat.polygons import Outline, hull_of, rectangle
from ....model.vectors import Array


class Room(NamedTuple):
    name: str
    # Its outline, and then its holes.
    rings: list[Outline]
    floor: float
    ceiling: float


class Gap(NamedTuple):
    """A door or a window. A door hangs at `hinge`, shuts at `latch`, and opens away from `back`."""

    kind: str
    hinge: complex
    latch: complex
    # Through the wall.
    back: complex
    bottom: float
    top: float

    def outline(self, margin: float = 0.0) -> Outline:
        """The margin is before and behind it."""
        more = self.back / abs(self.back) * margin
        return hull_of(jamb + step for jamb in (self.hinge, self.latch) for step in (-more, self.back + more))


class Flight(NamedTuple):
    treads: list[Outline]
    # Along its middle, upward.
    path: Outline
    foot: float
    head: float


@dataclass(eq=False)
class Body:
    name: str
    # In its own space.
    vertices: Array
    triangles: Array
    # From that to the plan's metres.
    linear: Array
    position: Array
    block: Block | None
    # One metre, in the block's numbers.
    metre: float
    is_instance: bool = False

    @cached_property
    def points(self) -> Array:
        # Finer than a plan shows, and coarser than what single precision does to a mesh.
        points: Array = (self.vertices @ self.linear.T + self.position).round(5) + 0.0
        return points

    @cached_property
    def heights(self) -> tuple[float, float]:
        return float(self.points[:, 2].min()), float(self.points[:, 2].max())

    @cached_property
    def shape(self) -> object:
        """None if it is tipped over, since its plan is then not the one that is seen."""
        tilt = max(np.abs(self.linear[2, :2]).max(), np.abs(self.linear[:2, 2]).max())
        return self.block.shape if self.block and tilt < SLIGHT * self.linear[2, 2] else None

    @property
    def storey(self) -> Storey | None:
        return self.shape if isinstance(self.shape, Storey) else None

    @property
    def left(self) -> Remains:
        assert self.block is not None
        return remains_of(self.block)

    def placed(self, ring: Outline) -> Outline:
        (xx, xy), (yx, yy) = self.linear[:2, :2].tolist()
        zero = complex(*self.position[:2])
        return [zero + complex(xx, yx) * point.real + complex(xy, yy) * point.imag for point in ring]

    def level(self, height: float) -> float:
        return float(self.position[2] + self.linear[2, 2] * height)

    def rooms(self) -> Iterator[Room]:
        if storey := self.storey:
            for _, room, rings, *_ in self.left.rooms:
                levels = self.level(room.level), self.level(storey.fabric.ceiling_of(room))
                yield Room(room.name, [self.placed(ring) for ring in rings], *levels)

    def walls(self) -> Iterator[tuple[Outline, float | None]]:
        """A storey's footprints, and the tops of those that do not reach the ceiling."""
        if (storey := self.storey) and storey.walls:
            for index, ring in storey.plan.joints.footprints.outlines():
                top = storey.walls[index].height
                if top is not None:
                    floors = (storey.fabric.settings[space].level for space in storey.plan.bounded[index])
                    top = self.level(max(floors, default=0.0) + top)
                yield from ((self.placed(piece), top) for piece in self.left.within(ring))

    def gaps(self) -> Iterator[Gap]:
        for gap in self.left.gaps() if self.storey else ():
            way, own = gap.doorway, gap.doorway.opening
            jambs = (way.low.real, way.high.real)[:: 1 if own.hinge == "START" else -1]
            front, back = (way.high.imag, way.low.imag)[:: 1 if own.swing == "LEFT" else -1]
            corners = complex(jambs[0], front), complex(jambs[1], front), complex(jambs[0], back)
            hinge, latch, behind = self.placed([way.strip.placed(corner) for corner in corners])
            yield Gap(own.kind, hinge, latch, behind - hinge, self.level(gap.bottom), self.level(gap.top))
        for cutout in cutouts_of(self.block, self.metre) if self.block and self.block.features else ():
            right, up, out = cutout.axes @ self.linear.T
            if cutout.feature is not None and cutout.kind != HOLE and abs(out[2]) < SLIGHT * np.abs(out).max():
                centre, (wide, high) = self.linear @ cutout.centre + self.position, np.divide(cutout.size, 2)
                side = max((right * wide, up * high), key=lambda each: np.hypot(*each[:2]))
                rise = abs(right[2] * wide) + abs(up[2] * high)
                # A door opens away from the face that it was put on, which is mostly into the room.
                middle, through = complex(*(centre - out * cutout.depth)[:2]), complex(*out[:2]) * cutout.depth
                jamb = complex(*side[:2])
                yield Gap(cutout.kind, middle - jamb, middle + jamb, through, centre[2] - rise, centre[2] + rise)

    def flights(self) -> Iterator[Flight]:
        if isinstance(stairs := self.shape, Stairs):
            (left, near, foot), (right, far, head) = stairs.bounds
            edges = pairwise(np.linspace(near, far, stairs.steps + 1).tolist())
            treads = [self.placed(rectangle(complex(left, low), complex(right, high))) for low, high in edges]
            path = [complex((left + right) / 2, end) for end in (near, far)]
            yield Flight(treads, self.placed(path), self.level(foot), self.level(head))
        for climb in filter(self.left.has_stairs, self.storey.fabric.climbs) if self.storey else ():
            treads = []
            for leg, count in zip(climb.legs, climb.counts, strict=True):
                edges = pairwise(np.linspace(leg.first, leg.last, max(count, leg.run > 0) + 1).tolist())
                treads += [hull_of(leg.at(at, side) for at in ends for side in (-1, 1)) for ends in edges]
            for before, after in pairwise(climb.legs):
                corners = ((before.at(before.last, s), after.corner(0, s), after.at(after.first, s)) for s in (-1, 1))
                treads.append(hull_of(point for side in corners for point in side))
            levels = self.level(climb.foot), self.level(climb.head)
            yield Flight([self.placed(tread) for tread in treads], self.placed(climb.stairway.path), *levels)
