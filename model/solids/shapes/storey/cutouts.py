"""A storey's doors and windows as the cutouts that any block has. A key is an opening's id and its place in its row."""

from collections.abc import Hashable, Mapping
from itertools import count
from typing import TYPE_CHECKING

import numpy as np

from ... import limits
from ...cutouts import Cutout
from .fabric import Gap
from .fitting import with_openings
from .parts import WallOpening
from .questions import wall_at
from .runs import are_parallel

if TYPE_CHECKING:
    from .shape import Storey


def of(storey: "Storey") -> list[Cutout]:
    return [_cutout(gap) for gap in storey.fabric.gaps if gap.top > gap.bottom]


def _cutout(gap: Gap) -> Cutout:
    doorway, opening = gap.doorway, gap.doorway.opening
    way, depth = doorway.strip.way, (doorway.high - doorway.low).imag
    front = doorway.middle - 1j * way * depth / 2
    centre = np.array((front.real, front.imag, (gap.bottom + gap.top) / 2))
    axes = np.array(((way.real, way.imag, 0), (0, 0, 1), (way.imag, -way.real, 0))) + 0.0
    size = opening.width, limits.tidy(gap.top - gap.bottom)
    return Cutout((opening.id, doorway.copy), opening.kind, centre, axes, size, depth, opening.sill, opening.outline)


def changed(storey: "Storey", changes: Mapping[Hashable, Cutout | None]) -> "Storey":
    """Those of a row that still are alike and evenly spaced stay one row."""
    ids, openings, touched = count(storey.first_free_id), list[WallOpening](), set[int]()
    for opening in storey.openings:
        if all((opening.id, copy) not in changes for copy in range(opening.copies)):
            openings.append(opening)
            continue
        rows: list[WallOpening] = []
        for copy, along in enumerate(opening.middles):
            one = opening._replace(along=limits.tidy(along), copies=1)
            if (key := (opening.id, copy)) in changes:
                if (cutout := changes[key]) is None:
                    continue
                one = _as_cut(storey, one, cutout)
            if rows and _goes_on(rows[-1], one):
                rows[-1] = rows[-1]._replace(copies=rows[-1].copies + 1)
            else:
                rows.append(one._replace(id=next(ids)) if rows else one)
        openings += [row.checked() for row in rows]
        touched.update(row.id for row in rows)
    return with_openings(storey, openings, touched)


def _as_cut(storey: "Storey", opening: WallOpening, cutout: Cutout) -> WallOpening:
    """One that slides past the end of its wall belongs to the next in line."""
    wall = storey.walls[storey.plan.index[opening.wall]]
    along = wall.strip.local(complex(*cutout.centre[:2].tolist())).real
    middle = wall.strip.placed(along)
    index = None if 0 <= along <= wall.strip.length else wall_at(storey, middle)
    if index is not None and are_parallel(wall.strip, storey.walls[index].strip):
        wall = storey.walls[index]
    width, height = cutout.size
    along = limits.tidy(round(wall.strip.local(middle).real, 8))
    return opening._replace(wall=wall.id, along=along, width=width, height=height, sill=cutout.sill)


def _goes_on(row: WallOpening, one: WallOpening) -> bool:
    is_alike = row._replace(id=one.id, along=one.along, copies=1) == one
    return is_alike and abs(row.along + row.copies * row.spacing - one.along) < limits.NEAR_MISS / 10
