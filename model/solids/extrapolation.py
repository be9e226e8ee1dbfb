"""Previews that only move vertices, for as long as that gives the same solid as doing the operation again."""

import math
from functools import cached_property

import numpy as np

from ..geometry.arrays import crosses, dots, lengths
from ..geometry.tolerances import TINY
from ..vectors import Array
from . import limits
from .brep.ngons import Layout, divided_faces
from .brep.solid import Solid
from .features.outcome import Motion, Outcome


class Extrapolation:
    """One real result, and the amounts that can be reached from it."""

    def __init__(self, outcome: Outcome, amount: float) -> None:
        self.outcome, self.amount = outcome, amount
        self._bridged: tuple[Layout, float, float] | None = None

    def solid_at(self, amount: float) -> Solid | None:
        solid = self.outcome.solid
        if amount == self.amount:
            return solid
        if amount * self.amount < 0 or abs(amount) < limits.NEAR_MISS:
            return None
        motion = self._motion
        if motion is None or not motion.least < amount < motion.most:
            return None
        vertices = solid.vertices + (amount - self.amount) * motion.velocities
        if self._bridged is None:
            self._bridged = _bridged(solid, self.amount, motion.velocities)
        layout, least, most = self._bridged
        if least < amount < most:
            return Solid(vertices, solid.topology, layout)
        moved = Solid(vertices, solid.topology)
        self._bridged = _bridged(moved, amount, motion.velocities)
        return moved

    @cached_property
    def _motion(self) -> Motion | None:
        motion = self.outcome.motion()
        if motion is None or not motion.may_cross:
            return motion
        solid = self.outcome.solid
        least, most = _upright_range(solid, self.amount, motion.velocities, np.ones(len(solid.faces), bool))
        return motion._replace(least=max(least, motion.least), most=min(most, motion.most))


def _bridged(solid: Solid, amount: float, velocities: Array) -> tuple[Layout, float, float]:
    """The layout, and the amounts over which the edges that divide its faces with holes stay clear of the rest."""
    return solid.layout, *_upright_range(solid, amount, velocities, divided_faces(solid.vertices, solid.topology))


def _upright_range(solid: Solid, amount: float, velocities: Array, faces: Array) -> tuple[float, float]:
    """The amounts over which no triangle of these faces turns over. Each one's area is quadratic in the amount."""
    if not faces.any():
        return -math.inf, math.inf
    chosen = faces[solid.triangle_faces] & velocities.any(axis=1)[solid.triangles].any(axis=1)
    triangles, normals = solid.triangles[chosen].T, solid.topology.normals[solid.triangle_faces[chosen]]
    a, b = solid.vertices[triangles[1:]] - solid.vertices[triangles[0]]
    da, db = velocities[triangles[1:]] - velocities[triangles[0]]
    square, linear = dots(crosses(da, db), normals), dots(crosses(a, db) + crosses(da, b), normals)
    area = dots(crosses(a, b), normals)
    area = np.maximum(area - 4 * solid.tolerance * (lengths(a) + lengths(b)), np.abs(area) / 2 + TINY)
    discriminant = linear**2 - 4 * square * area
    real = discriminant >= 0
    # Solved for the reciprocal, which stays finite when the area changes linearly or not at all.
    rates = (np.sqrt(discriminant[real]) * np.array(((1,), (-1,))) - linear[real]) / (2 * area[real])
    return amount + 1 / float(rates.min(initial=-TINY)), amount + 1 / float(rates.max(initial=TINY))
