"""The snapshot as the ground that the player walks on, kept from one edit to the next."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile

import numpy as np

from ..model.level.parts import is_part, owner_of
from ..model.vectors import Array
from ..model.walk import Player
from ..model.walk.ground import Ground
from ..model.walk.meshes import Mesh
from ..scene.snapshot.level import Snapshot, Standing

# With more changes than this, it is quicker to look at every tile than to work out which they touch.
_MOST_CHANGES = 200


class Collision:
    """What an export would give, read only where it is asked for."""

    def __init__(self, level: Snapshot) -> None:
        self.level, self._version = level, level.version
        self._meshes: dict[int, list[Mesh]] = {}
        # For each copy, those of its parts that have been given out.
        self._parts: dict[int, set[int]] = defaultdict(set)

    def owners_in(self, low: Array, high: Array) -> list[int]:
        extents = self.level.extents
        x, y, _ = extents.origin
        rows = extents.index.within((low[0] - x, low[1] - y, -np.inf), (high[0] - x, high[1] - y, np.inf))
        owners: list[int] = np.unique(extents.ids[rows]).tolist()
        for part in takewhile(is_part, reversed(owners)):
            self._parts[owner_of(part)].add(part)
        return owners

    def meshes_of(self, owners: Sequence[int]) -> list[Mesh]:
        if unread := [owner for owner in owners if owner not in self._meshes]:
            # A copy's parts stand in the level one by one.
            standings = self.level.standings(owner for owner in unread if not self.level.is_only_parts(owner))
            found = meshes(self.level, [each for each in standings if each.counts])
            self._meshes |= {owner: [] for owner in unread}
            for mesh in found:
                self._meshes[mesh.owner].append(mesh)
        return [mesh for owner in owners for mesh in self._meshes[owner]]

    def catch_up(self) -> tuple[set[int], list[Array]] | None:
        """Whose meshes have changed, and the boxes that they are in now. None if that is too much to tell."""
        changed, self._version = self.level.changed_since(self._version), self.level.version
        if changed is None or len(changed) > _MOST_CHANGES:
            return None
        parts = {part for owner in changed for part in self._parts.pop(owner, ())}
        for owner in changed | parts:
            self._meshes.pop(owner, None)
        extents = self.level.extents
        rows = [row for owner in changed for row in extents.entries_of(owner).tolist()]
        boxes = np.stack((extents.index.lows[:2, rows].T, extents.index.highs[:2, rows].T), axis=1) + extents.origin[:2]
        return (changed | parts, list(boxes)) if len(boxes) <= _MOST_CHANGES else None


def meshes(level: Snapshot, standings: Iterable[Standing]) -> list[Mesh]:
    standings = list(standings)
    found = zip(standings, level.obstacles(standings), strict=True)
    return [Mesh(one.member.serial, *each) for one, own in found for each in own if len(each.triangles)]


class Keeper:
    def __init__(self) -> None:
        self.ground: Ground | None = None

    def of(self, level: Snapshot, player: Player) -> Ground:
        old = self.ground
        source = old.source if old and old.player == player else None
        if old and isinstance(source, Collision) and source.level is level and (changes := source.catch_up()):
            old.change(*changes)
            return old
        self.ground = Ground(Collision(level), player, level.metre, old)
        return self.ground
