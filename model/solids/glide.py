"""Previews that only move vertices, for as long as that gives the same solid as doing the operation again."""

import math
from functools import cached_property

import numpy as np

from ..vectors import Array
from . import limits
from .geometry import crosses, dots, lengths
from .ngons import divided_faces
from .outcome import Motion, Outcome
from .solid import Solid


class Glide:
    """One real result, and the amounts that can be reached from it."""

    def __init__(self, outcome: Outcome, amount: float) -> None:
        self.outcome, self.amount = outcome, amount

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
        least, most = self._bridged_range
        return Solid(vertices, solid.topology, solid.layout if least < amount < most else None)

    @cached_property
    def _motion(self) -> Motion | None:
        motion = self.outcome.motion()
        if motion is None or not motion.may_cross:
            return motion
        least, most = self._upright_range(motion.velocities, np.ones(len(self.outcome.solid.faces), bool))
        return motion._replace(least=max(least, motion.least), most=min(most, motion.most))

    @cached_property
    def _bridged_range(self) -> tuple[float, float]:
        """Where the edges that divide faces with holes stay clear of everything else."""
        assert self._motion
        return self._upright_range(self._motion.velocities, divided_faces(self.outcome.solid.topology))

    def _upright_range(self, velocities: Array, faces: Array) -> tuple[float, float]:
        """The amounts over which no triangle of these faces turns over. Each one's area is quadratic in the amount."""
        solid = self.outcome.solid
        if not faces.any():
            return -math.inf, math.inf
        chosen = faces[solid.triangle_faces] & velocities.any(axis=1)[solid.triangles].any(axis=1)
        triangles, normals = solid.triangles[chosen].T, solid.topology.normals[solid.triangle_faces[chosen]]
        a, b = solid.vertices[triangles[1:]] - solid.vertices[triangles[0]]
        da, db = velocities[triangles[1:]] - velocities[triangles[0]]
        square, linear = dots(crosses(da, db), normals), dots(crosses(a, db) + crosses(da, b), normals)
        area = dots(crosses(a, b), normals)
        area -= np.minimum(4 * solid.tolerance * (lengths(a) + lengths(b)), area / 2)
        discriminant = linear**2 - 4 * square * area
        real = discriminant >= 0
        # Solved for the reciprocal, which stays finite when the area changes linearly or not at all.
        rates = (np.sqrt(discriminant[real]) * np.array(((1,), (-1,))) - linear[real]) / (2 * area[real])
        return self.amount + 1 / float(rates.min(initial=-1e-30)), self.amount + 1 / float(rates.max(initial=1e-30))
