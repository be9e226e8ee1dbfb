"""Moving one side of a block, with the selected blocks that have a side there too."""

import numpy as np

from ...model.errors import Reason, SetoutError
from ...model.geometry.arrays import face_axes
from ...model.geometry.planes import Plane
from ...model.geometry.tolerances import SQUARE
from ...model.level.members import TOUCH, Member, Plan
from ...model.level.together import side_plane, sides_moved
from ...model.solids import Block, Face, Hollow, limits
from ...model.vectors import AXIS_NAMES, vec3
from ..reshaping import reshape
from ..world import World
from . import edits, reach

SIDES = [sign + axis for axis in AXIS_NAMES for sign in "+-"]


def side_of(block: Block, face: Face) -> str:
    """The face of the base shape that moves this one. For a room's floor, that is its underside."""
    base = block.shape.solid()
    for name in (face.name, *face.sources):
        if (found := base.find(name)) and abs(np.dot(found.normal, face.normal)) > 1 - SQUARE:
            return name
    raise SetoutError(Reason.BAD_VALUE, "That face was made by a feature. Select a wall, a floor or a ceiling")


class SharedSide:
    """Selected blocks that share the side from beyond it give way. If `together`, those beside it go along."""

    def __init__(self, world: World, subject: Member, side: str, *, together: bool) -> None:
        assert subject.block is not None
        self._subject, self._shape, self._side = subject, subject.block.shape, side
        self.plane = side_plane(subject, side)
        self.scale = 1 / float(np.linalg.norm(subject.inverse @ self.plane.normal))
        others = reach.of(world, world.selected() - {subject.id})
        self._beside = others.members if together else ()
        movers = [subject, *(each for each in self._beside if abs(self._heights(each).max()) < TOUCH)]
        self._beyond = {each: plane for each in (*others.members, *others.left) if (plane := self._met(each, movers))}
        self.whom = others if together else others.where(self._beyond.get)

    def _heights(self, member: Member) -> np.ndarray:
        heights: np.ndarray = member.seen_from(self.plane.point) @ self.plane.normal
        return heights

    def _met(self, member: Member, movers: list[Member]) -> Plane | None:
        """Its side that faces the moving one. Two rooms stand back to back, or overlap by the wall that they share."""
        (point, normal), heights = self.plane, self._heights(member)
        if member.block is None or heights.max() < TOUCH or heights.min() > TOUCH:
            return None
        across = face_axes(np.array([normal]))[0].T
        own = member.seen_from(point) @ across
        for mover in (each for each in movers if each.block):
            walls = (each.amount * self.scale for each in mover.intact.features if isinstance(each, Hollow))
            wall, other = max(walls, default=0.0), mover.seen_from(point) @ across
            shared = np.minimum(own.max(axis=0), other.max(axis=0)) - np.maximum(own.min(axis=0), other.min(axis=0))
            if heights.min() > -wall - TOUCH and (shared > wall + TOUCH).all():
                return Plane(vec3(point + np.multiply(normal, heights.min())), vec3(np.negative(normal) + 0.0))
        return None

    def moved(self, amount: float) -> tuple[Block, Plan]:
        """Outward, by a length in the block's own space."""
        if self._side in SIDES:
            return self.resized(limits.tidy(self._shape.size[AXIS_NAMES.index(self._side[1])] + amount))
        block, plan = reshape(self._subject, *self._shape.with_side_moved(self._side, amount))
        return block, [*plan, *sides_moved(self._beside, self.plane, amount * self.scale), *self._giving_way(amount)]

    def resized(self, length: float) -> tuple[Block, Plan]:
        block, plan = edits.resized(self._subject, self._beside, self._side, length)
        return block, [*plan, *self._giving_way(length - self._shape.size[AXIS_NAMES.index(self._side[1])])]

    def _giving_way(self, amount: float) -> Plan:
        free = ((each, plane) for each, plane in self._beyond.items() if each in self.whom.members)
        return [change for member, plane in free for change in sides_moved([member], plane, -amount * self.scale)]
