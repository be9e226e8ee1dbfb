"""Doors, windows and arrows, as plans draw them."""

from collections.abc import Iterable

from ....model.solids.cutouts import DOOR
from ....model.solids.shapes.flat.polygons import Outline
from ....model.solids.shapes.storey.swings import leaves
from .bodies import Gap
from .regions import HAIR


def merged(gaps: Iterable[Gap]) -> list[Gap]:
    """One that goes through the walls of two rooms is a gap in each."""
    found: list[Gap] = []
    by_face: dict[object, int] = {}
    for gap in gaps:
        faces = [(gap.hinge + gap.latch) / 2 + step for step in (0, gap.back)]
        keys = [(gap.kind, round(face.real + HAIR, 2), round(face.imag + HAIR, 2)) for face in faces]
        at = next((by_face[key] for key in keys if key in by_face), len(found))
        if at == len(found):
            found.append(gap)
        else:
            old = found[at]
            way = old.back / abs(old.back)
            depths = [0.0, abs(old.back), *(((face - old.hinge) / way).real for face in faces)]
            step, back = way * min(depths), way * (max(depths) - min(depths))
            found[at] = old._replace(hinge=old.hinge + step, latch=old.latch + step, back=back)
        by_face |= dict.fromkeys(keys, at)
    return found


def strokes_of(gap: Gap) -> list[Outline]:
    if gap.kind == DOOR and (swings := leaves(gap.hinge, gap.latch, -gap.back)):
        return swings
    shares = (0.5,) if gap.kind == DOOR else (0, 0.5, 1)
    return [[gap.hinge + gap.back * share, gap.latch + gap.back * share] for share in shares]


def arrow(path: Outline, size: float) -> list[Outline]:
    way = (path[-1] - path[-2]) / abs(path[-1] - path[-2]) * size
    return [path, [path[-1] - way * (1 + 0.4j), path[-1], path[-1] - way * (1 - 0.4j)]]


def ring(centre: complex, radius: float) -> Outline:
    return [centre + radius * 1j ** (step % 16 / 4) for step in range(17)]


def cross(centre: complex, radius: float) -> list[Outline]:
    return [[centre - radius * arm, centre + radius * arm] for arm in (1 + 1j, 1 - 1j)]
