"""Seeded outlines like those of a city map, for the tests and the benchmark."""

import cmath
import random

from setout.model.solids import Prism

SURVEY = 0.01


def footprint(seed, height=9.0):
    """Wings and shallow jogs, at any bearing, with points in a row. Rounding leaves nothing straight or square."""
    rng = random.Random(seed)
    half = complex(rng.uniform(8, 40), rng.uniform(8, 25))
    corners = [-half, half.conjugate(), half, -half.conjugate()]
    outline = []
    for start, end in zip(corners, corners[1:] + corners[:1], strict=True):
        along, depth = (end - start) / abs(end - start), 0.0
        outline.append(start)
        stops = sorted(rng.sample(range(3, int(abs(end - start)) - 2), rng.randint(0, 4)))
        for stop in stops:
            new = 0.0 if stop == stops[-1] else rng.choice((depth, depth, 0.0, 0.3, 0.6, 2.0, 6.0))
            outline += [start + along * (stop - 1j * out) for out in dict.fromkeys((depth, new))]
            depth = new
    rings = [outline] + [[0.4 * corner for corner in corners]] * (seed % 7 == 3)
    turn = cmath.rect(1, rng.uniform(0, cmath.tau))
    surveyed = [[(_rounded((z * turn).real), _rounded((z * turn).imag)) for z in ring] for ring in rings]
    return Prism(surveyed[0], height, holes=surveyed[1:])


def _rounded(value):
    return round(value / SURVEY) * SURVEY


def tiled(seed, tile=2):
    """Squares that have grown side by side from one, with courtyards where they happen to close."""
    rng, cells = random.Random(seed), {0j}
    for _ in range(rng.randint(3, 60)):
        cell = rng.choice(sorted(cells, key=lambda z: (z.real, z.imag))) + 1j ** rng.randrange(4)
        corners = (1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j)
        if not any(cell + z in cells and not {cell + z.real, cell + z.imag * 1j} & cells for z in corners):
            cells.add(cell)
    onward = {}
    for cell in sorted(cells, key=lambda z: (z.real, z.imag)):
        for way in (1, 1j, -1, -1j):
            if cell - 1j * way not in cells:
                onward[2 * cell - way - 1j * way] = 2 * way
    rings = []
    while onward:
        point, path = next(iter(onward)), []
        while point in onward:
            path.append((point, step := onward.pop(point)))
            point += step
        bends = (z * tile / 2 for at, (z, step) in enumerate(path) if step != path[at - 1][1])
        rings.append([(z.real, z.imag) for z in bends])
    return Prism(rings[0], 3, holes=rings[1:])
