"""One entity as runs of points. The common kinds are worked out here, which is several times quicker than by ezdxf."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ....model.vectors import Array

# The same for every radius, so that the chords of a curved wall's two faces stay parallel.
_CHORD_IN_DEGREES = 5
# Of its size, how far a spline may be from its chords.
_SAG = 0.002
_UP = (0.0, 0.0, 1.0)


def _turns(sweep: float) -> Array:
    """From 1, along the unit circle."""
    chords = max(math.ceil(abs(math.degrees(sweep)) / _CHORD_IN_DEGREES - 0.01), 1)
    return np.exp(np.arange(chords + 1) * (1j * sweep / chords))


def _in_world(entity: Any, points: Array, height: float) -> Array:
    """A flat entity lies in the plane of its extrusion, which CAD programs turn over to mirror it."""
    run = np.empty((len(points), 3))
    run[:, 0], run[:, 1], run[:, 2] = points.real, points.imag, height
    if entity.dxf.extrusion.xyz == _UP:
        return run
    axes = entity.ocs()
    turned: Array = run @ np.array((axes.ux.xyz, axes.uy.xyz, axes.uz.xyz))
    return turned


def _bulged(corners: Array, bulges: Array, closed: bool) -> Array:
    points = np.append(corners, corners[:closed])
    parts, done = [], 0
    for at in np.flatnonzero(np.abs(bulges[: len(points) - 1]) > 1e-9).tolist():
        turns = _turns(4 * math.atan(bulges[at]))[1:] - 1
        parts += [points[done : at + 1], points[at] + (points[at + 1] - points[at]) * turns[:-1] / turns[-1]]
        done = at + 1
    return np.concatenate((*parts, points[done:])) if parts else points


def _light_polyline(entity: Any) -> Iterator[Array]:
    rows = np.reshape(entity.lwpoints.values, (-1, 5))
    yield _in_world(entity, _bulged(rows[:, 0] + 1j * rows[:, 1], rows[:, 4], entity.closed), entity.dxf.elevation)


def _polyline(entity: Any) -> Iterator[Array]:
    if not (entity.is_2d_polyline or entity.is_3d_polyline):
        yield from _parts(entity)
        return
    # One that is fitted to a spline also lists the frame of that.
    vertices = [each.dxf for each in entity.vertices if not each.dxf.flags & each.SPLINE_FRAME_CONTROL_POINT]
    rows = np.reshape([(*each.location.xyz, each.bulge) for each in vertices], (-1, 4))
    if entity.is_3d_polyline:
        yield np.concatenate((rows, rows[: entity.is_closed]))[:, :3]
    else:
        points = _bulged(rows[:, 0] + 1j * rows[:, 1], rows[:, 3], entity.is_closed)
        yield _in_world(entity, points, entity.dxf.elevation.z)


def _arc(entity: Any) -> Iterator[Array]:
    values = entity.dxf
    start, end = (values.start_angle, values.end_angle) if entity.DXFTYPE == "ARC" else (0, 360)
    sweep = (end - start) % 360 or (0 if start == end else 360)
    x, y, z = values.center.xyz
    spoke = abs(values.radius) * np.exp(1j * math.radians(start))
    yield _in_world(entity, complex(x, y) + spoke * _turns(math.radians(sweep)), z)


def _flattened(path: Any) -> Iterator[Array]:
    for part in path.sub_paths() if len(path) else ():
        size = np.ptp([each.xyz for each in part.control_vertices()], axis=0).max()
        if not math.isfinite(size):
            raise ValueError("a curve's point is not a finite number")
        if size:
            yield np.array([each.xyz for each in part.flattening(_SAG * size)])


def _curve(entity: Any) -> Iterator[Array]:
    from ezdxf.path import make_path

    return _flattened(make_path(entity))


def _hatch(entity: Any) -> Iterator[Array]:
    from ezdxf.path import from_hatch

    return (run for path in from_hatch(entity) for run in _flattened(path))


def _parts(entity: Any) -> Iterator[Array]:
    return (run for part in entity.virtual_entities() if part.DXFTYPE in RUNS for run in RUNS[part.DXFTYPE](part))


RUNS: dict[str, Callable[[Any], Iterator[Array]]] = {
    "LINE": lambda entity: iter([np.array((entity.dxf.start.xyz, entity.dxf.end.xyz))]),
    "LWPOLYLINE": _light_polyline,
    "POLYLINE": _polyline,
    "ARC": _arc,
    "CIRCLE": _arc,
    "MLINE": _parts,
    "HATCH": _hatch,
    **dict.fromkeys(("ELLIPSE", "SPLINE", "SOLID", "TRACE", "3DFACE"), _curve),
}
