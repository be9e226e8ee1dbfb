from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np

from ...errors import Reason, SetoutError
from ...geometry.arrays import face_axes
from ...geometry.planes import Plane
from ...geometry.tolerances import LAST_DIGITS, SQUARE
from ...vectors import ZERO, Array, Vec3, finite_vec3, unit, vec3
from .. import limits
from ..brep.solid import Solid
from ..kernel.manifold import Soup
from ..parameters import SIGNED, Data, Length
from ..shapes import Box
from ..shapes.rings import checked_points
from .cutter import without
from .drift import Drift
from .feature import Feature, Grip
from .outcome import Outcome
from .scaling import Scaling


def _direction(value: object) -> Vec3:
    given = finite_vec3(value, "The normal")
    # Normalising again would flip last bits, and a record must read back as it was.
    return given if abs(np.linalg.norm(given) - 1) < LAST_DIGITS else Plane.checked(ZERO, given, "The normal").normal


def _axes(normal: Array) -> Array:
    return np.vstack((face_axes(normal[None])[0], normal))


@dataclass(frozen=True)
class Split(Feature):
    """Takes away all that lies in front of a plane: the one through `point`, moved by `amount` along its normal."""

    kind, icon, since = "SPLIT", "MOD_EDGESPLIT", 2
    about = "Cut the block off along a plane"
    works_at_zero, opens, face = True, False, None

    point: Annotated[Vec3, Data("Point", lambda point: checked_points([point], 3)[0])]
    normal: Annotated[Vec3, Data("Normal", _direction)]
    amount: Annotated[float, Length("Amount", SIGNED, about="How far the plane is moved outward")] = 0.0

    @property
    def plane(self) -> Plane:
        return Plane(vec3(self.point + np.multiply(self.normal, self.amount)), self.normal)

    @property
    def measures(self) -> tuple[float, ...]:
        return (self.amount,) if self.amount else ()

    def apply(self, solid: Solid) -> Outcome:
        normal = np.array(self.normal)
        normals = np.roll(Box((1, 1, 1)).solid().topology.normals, 1, axis=0) @ _axes(normal)
        names = [self.stem, *(f"{self.stem}.{side}" for side in range(5))]
        return without(solid, self.cutter(solid), names, normals, self.id)

    def cutter(self, solid: Solid) -> Soup:
        """A box around all of the solid that is in front of the plane."""
        middle, normal = np.mean(solid.bounds, axis=0), np.array(self.normal)
        heights, reach = self.plane.heights(solid.vertices), 1.125 * float(np.linalg.norm(np.ptp(solid.bounds, axis=0)))
        # A plane that nearly passes through a corner would leave a crumb there.
        nearest = float(heights[np.abs(heights).argmin()])
        level = (nearest if abs(nearest) < limits.NEAR_MISS else 0.0) - float(self.plane.heights(middle))
        box, axes = Box((1, 1, 1)).solid(), _axes(normal)
        corners = (
            middle
            + level * normal
            + ((box.vertices + np.array((0, 0, 0.5))) * (reach, reach, reach + abs(level))) @ axes
        )
        # The underside comes first, as the resulting face.
        return Soup(corners, box.triangles, (box.triangle_faces + 1) % 6)

    def carried(self, drift: Drift) -> Self:
        """It goes with the side that holds the middle of the cut. A slope that a stretch crosses keeps both ends."""
        carry, section = drift.carry, self._section(drift.before)
        if carry.plane and len(section) and SQUARE < abs(rise := np.dot(self.normal, carry.plane.normal)) < 1 - SQUARE:
            way, heights = np.array(carry.plane.normal), carry.plane.heights(section)
            low, high = carry.spread or (heights.min(), heights.max())
            if low < -limits.NEAR_MISS and high > limits.NEAR_MISS:
                if (growth := carry.amount / (high - low)) <= -1:
                    raise SetoutError(Reason.TOO_LARGE, "That would crush its cut")
                point = self.plane.point + way * growth * (carry.plane.heights(self.plane.point) - low) - carry.shift
                normal = unit(self.normal - way * rise * growth / (1 + growth))
                return self.having(point=list(map(limits.tidy, (point - normal * self.amount).tolist())), normal=normal)
        middle = self.handle(drift.before).foot
        point = carry.place(middle) + carry.direction(self.point - middle)
        return self.having(point=list(map(limits.tidy, point.tolist())), normal=carry.direction(self.normal) + 0.0)

    def mapped(self, scaling: Scaling) -> Self:
        linear = scaling.linear
        normal = unit(self.normal @ np.linalg.inv(linear))
        amount = scaling.length(self.amount * (linear @ self.normal @ normal))
        return self.having(point=scaling.lengths(linear @ self.point), normal=vec3(normal), amount=amount)

    def handle(self, solid: Solid) -> Grip:
        section = self._section(solid)
        middle = (section.min(axis=0) + section.max(axis=0)) / 2 if len(section) else np.array(self.point)
        normal, facing = np.array(self.normal), solid.faces[int((solid.topology.normals @ self.normal).argmax())]
        return Grip(facing, middle - normal * self.plane.heights(middle), normal)

    def _section(self, solid: Solid) -> Array:
        """Where the plane crosses the solid's edges."""
        topology, heights = solid.topology, self.plane.heights(solid.vertices)
        a, b = heights[topology.corners], heights[topology.ends]
        cut = (a <= 0) & (b > 0)
        starts, ends = solid.vertices[topology.corners[cut]], solid.vertices[topology.ends[cut]]
        section: Array = starts + (ends - starts) * (a[cut] / (a[cut] - b[cut]))[:, None]
        return section
