"""The block that is a given one scaled, turned or mirrored about its origin, if a shape and its features can say so."""

from contextlib import suppress
from functools import lru_cache

import numpy as np

from ..errors import SetoutError
from ..geometry.arrays import lengths
from ..geometry.tolerances import TINY
from ..vectors import Array, Vec3, unit, vec3
from .block import Block
from .brep.solid import Solid
from .features import Feature
from .features.scaling import Scaling
from .recognition import meant, noise_of
from .replay import build, build_first
from .shapes import Convex, Shape, Storey, Walls
from .shapes.outlined import Outlined
from .shapes.shape import Centred


@lru_cache(maxsize=64)
def mapped(block: Block, rows: tuple[Vec3, ...]) -> Block | None:
    """`rows` is a matrix that is known to float32's precision. Each guess is built, and kept only if it is right."""
    linear = np.array(rows)
    solid = build(block).solid
    if not np.isfinite(linear).all() or abs(np.linalg.det(linear)) < TINY:
        return None
    base = build_first(block, 0).solid
    noise = 2 * noise_of(np.concatenate((solid.vertices, base.vertices)) @ linear.T)
    for guess in _SHAPE_GUESSES:
        with suppress(SetoutError):
            shape = guess(block.shape, linear, noise)
            if shape is None or not _matches(shape.solid(), base, linear, noise):
                continue
            new = Block(shape, (), block.next_id)
            for index, feature in enumerate(block.features):
                feature = _feature(feature, Scaling(build_first(block, index).solid, build(new).solid, linear, noise))
                new = Block(shape, (*new.features, feature), block.next_id)
            built = build(new)
            if built.problems.keys() == build(block).problems.keys() and _matches(built.solid, solid, linear, noise):
                return new
    return None


def _own_kind(shape: Shape, linear: Array, noise: float) -> Shape | None:
    if isinstance(shape, Centred):
        return shape.having(size=vec3(meant(np.abs(linear) @ shape.size, noise)))
    if isinstance(shape, Storey):
        return shape.transformed(linear, lambda length: float(meant(length, noise)))
    if not isinstance(shape, Outlined):
        return None
    points = np.array(shape.all_points)
    values = {"height": float(meant(shape.height * linear[2, 2], noise))}
    if isinstance(shape, Walls):
        along = linear[:2, :2] @ unit(points[1] - points[0])
        values["thickness"] = float(meant(shape.thickness * abs(np.linalg.det(linear[:2, :2])) / lengths(along), noise))
    return shape.moved(meant(points @ linear[:2, :2].T, noise), **values)


def _hull(shape: Shape, linear: Array, noise: float) -> Shape:
    return Convex(tuple(map(vec3, meant(shape.solid().vertices @ linear.T, noise))))


def _exact_hull(shape: Shape, linear: Array, _: float) -> Shape:
    """Rounding the corners can fold a slanted face."""
    return Convex(tuple(map(vec3, shape.solid().vertices @ linear.T)))


_SHAPE_GUESSES = (_own_kind, _hull, _exact_hull)


def _feature(feature: Feature, scaling: Scaling) -> Feature:
    try:
        return feature.mapped(scaling)
    except SetoutError:  # Its face is gone, so it is skipped before and after.
        return feature


def _matches(solid: Solid, original: Solid, linear: Array, noise: float) -> bool:
    wanted, slack = original.vertices @ linear.T, 8 * noise
    volume = original.volume * abs(np.linalg.det(linear))
    if len(solid.faces) != len(original.faces) or abs(solid.volume - volume) > slack * solid.areas.sum():
        return False
    return _all_near(solid.vertices, wanted, slack) and _all_near(wanted, solid.vertices, slack)


def _all_near(points: Array, others: Array, slack: float) -> bool:
    chunks = np.array_split(points, 1 + len(points) // 128)
    return all((np.abs(chunk[:, None] - others).max(axis=2).min(axis=1) <= slack).all() for chunk in chunks)
