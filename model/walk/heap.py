"""A level that is given all at once."""

from collections.abc import Sequence

import numpy as np

from ..geometry.index import BoxIndex
from ..level.clearance import is_closed
from ..vectors import Array, Vec3
from .arrays import finish
from .ground import Ground
from .meshes import Mesh
from .player import Player
from .routes import Walked, walking


class Heap:
    """A source of meshes, which knows them by their index."""

    def __init__(self, meshes: Sequence[Mesh]) -> None:
        self._meshes = [mesh for mesh in meshes if len(mesh.corners)]
        boxes = np.array([(*mesh.boxes.min(axis=0), 0) for mesh in self._meshes]).reshape(-1, 5)
        self._index = BoxIndex(boxes[:, (0, 1, 4)], -boxes[:, 2:])

    @staticmethod
    def of(meshes: Sequence[tuple[Array, Array]]) -> "Heap":
        """Each is points and triangles, and its own owner."""
        return Heap([Mesh(index, *each, is_closed(*each)) for index, each in enumerate(meshes)])

    def owners_in(self, low: Array, high: Array) -> list[int]:
        return self._index.within((*low, 0), (*high, 0)).tolist()  # type: ignore[no-any-return]

    def meshes_of(self, owners: Sequence[int]) -> list[Mesh]:
        return [self._meshes[owner] for owner in owners]


def walk(
    meshes: Sequence[tuple[Array, Array]], start: Vec3, goals: Sequence[Vec3], player: Player, metre: float = 1.0
) -> Walked:
    ground = Ground(Heap.of(meshes), player, metre)
    ground.mark([start, *goals])
    return finish(walking(ground, start, goals, shaded=True))
