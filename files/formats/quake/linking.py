"""TrenchBroom's linked groups, on reading. A map has every copy in full, so those that agree are folded into one."""

from collections import defaultdict
from functools import cached_property
from typing import Any

import numpy as np

from ....model import own_keys
from ....model.frames import standing_as
from ....model.geometry.arrays import units
from ....model.geometry.tolerances import NEGLIGIBLE, NOTICEABLE, SLIGHT
from ....model.level.parts import DEEPEST
from ....model.solids import limits
from ....model.vectors import Array, vec3
from ..level import Collection, Item, Level, LinkedGroup
from . import contents, facing, keys
from .syntax import spelled

# In the map's units. Editors round the corners of a turned brush by less.
_SAME_PLACE = 0.002


def fold(level: Level, per_unit: float, world_keys: dict[str, str]) -> None:
    """A set with one member stays a collection, which keeps its id."""
    sets: dict[str, list[Collection]] = defaultdict(list)
    heights = dict.fromkeys(level.groups, 0)
    for group in reversed(level.groups):
        if group.properties.get(keys.TYPE) == keys.GROUP and group.properties.get(keys.LINK):
            sets[group.properties[keys.LINK]].insert(0, group)
        if group.parent:
            heights[group.parent] = max(heights[group.parent], heights[group] + 1)
    if shared := [each for each in sets.values() if len(each) > 1]:
        folder = _Folder(level, per_unit, world_keys)
        # Inner groups first, so that an outer one holds copies of them.
        for homes in sorted(shared, key=lambda homes: max(heights[home] for home in homes)):
            folder.fold(homes)
        level.items = [item for item in level.items if item not in folder.gone]
        level.groups = [group for group in level.groups if group not in folder.gone]


class _Copy:
    """A group as the map has it."""

    def __init__(self, home: Collection, inner: list[Collection], items: list[Item], is_omitted: bool) -> None:
        self.home, self.inner, self.items, self.is_omitted = home, inner, items, is_omitted

    @cached_property
    def transformation(self) -> Array | None:
        try:
            matrix = np.array(
                self.home.properties.get(keys.TRANSFORMATION, "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1").split(), float
            )
            matrix = matrix.reshape(4, 4)
        except ValueError:
            return None
        is_affine = np.abs(matrix).max() < 1e9 and np.abs(matrix[3] - (0, 0, 0, 1)).max() < NEGLIGIBLE
        return matrix if is_affine and abs(np.linalg.det(matrix)) > SLIGHT else None

    @cached_property
    def middles(self) -> Array:
        return np.reshape([_middle(item) for item in self.items], (-1, 3))


# From the first copy to another: a true position goes to `linear @ (position - zero) + zero + shift`.
_Way = tuple[Array, Array]
_Match = tuple[_Copy, _Way, dict[Item, Item]]


class _Folder:
    def __init__(self, level: Level, per_unit: float, world_keys: dict[str, str]) -> None:
        self._level, self._per_unit, self._world_keys = level, per_unit, world_keys
        self._zero, self._near = np.array(level.setting.origin), _SAME_PLACE / per_unit
        self.gone: set[Item | Collection] = set()
        self._items: dict[Collection, list[Item]] = defaultdict(list)
        self._children: dict[Collection | None, list[Collection]] = defaultdict(list)
        self._depths: dict[LinkedGroup | None, int] = {None: 0}
        for item in level.items:
            self._items[item.groups[0]].append(item)
        for group in level.groups:
            self._children[group.parent].append(group)

    def fold(self, homes: list[Collection]) -> None:
        copies = [self._copy(home) for home in homes if home not in self.gone]
        # The one that the group is made from should be whole, and as its brushes were drawn.
        left = sorted(copies, key=lambda each: (each.is_omitted, _is_mirrored(each)))
        best: list[_Match] = []
        while len(left) > len(best):
            alike = [match for each in left if (match := self._match(left[0], each))]
            best, taken = max(best, alike, key=len), {left[0], *(each for each, _, _ in alike)}
            left = [each for each in left if each not in taken]
        depth = 1 + max((self._depths[item.copy_of] for each, _, _ in best[:1] for item in each.items), default=0)
        linked = best if len(best) > 1 and depth <= DEEPEST else []
        why = (
            "it differs from its linked copies, or is sheared"
            if depth <= DEEPEST
            else f"groups nest at most {DEEPEST} deep"
        )
        for home in (each.home for each in copies if each not in {match[0] for match in linked}):
            # With these, TrenchBroom would overwrite it at the next edit of another.
            home.properties.pop(keys.LINK)
            home.properties.pop(keys.TRANSFORMATION, None)
            number = home.properties.get(keys.ID, "?")
            self._level.warnings.append(f"The group '{home.name}' (id {number}) was loaded unlinked: {why}")
        if linked:
            self._depths[self._link(linked)] = depth

    def _copy(self, home: Collection) -> _Copy:
        inner = [home]
        for each in inner:
            inner += [child for child in self._children[each] if child not in self.gone]
        items = [item for each in inner for item in self._items[each]]
        return _Copy(home, inner[1:], items, contents.is_omitted(home, self._world_keys))

    def _match(self, first: _Copy, other: _Copy) -> _Match | None:
        """Which of the other's objects each of the first's is, if they are the same."""
        if first.transformation is None or other.transformation is None or len(first.items) != len(other.items):
            return None
        matrix = other.transformation @ np.linalg.inv(first.transformation)
        matrix = np.where(np.abs(matrix - matrix.round()) < NEGLIGIBLE, matrix.round(), matrix) + 0.0
        linear, _ = way = matrix[:3, :3], matrix[:3, 3] / self._per_unit
        # Blender has no shear.
        if np.abs(standing_as((0, 0, 0), linear).linear - linear).max() > NEGLIGIBLE:
            return None
        pairs: dict[Item, Item] = {}
        owners = {item.parent for item in (*first.items, *other.items)}
        is_free = np.array([item not in owners for item in other.items], bool)
        for item, middle in zip(first.items, self._moved(first.middles, way), strict=True):
            if item in owners:
                continue
            # A box's origin is at a corner, which does not turn with it.
            middle = middle + _origin_shift(item, linear) / self._per_unit
            rows = np.flatnonzero(is_free & (np.abs(other.middles - middle).max(axis=1) < self._near)).tolist()
            rows = [row for row in rows if self._is_alike(item, other.items[row], way, first, other)]
            if not rows:
                return None
            row = min(rows, key=lambda row: len(own_keys.differences(item.properties, other.items[row].properties)))
            is_free[row], pairs[item] = False, other.items[row]
            if item.parent and pairs.setdefault(item.parent, pairs[item].parent or item) is not pairs[item].parent:
                return None
        return (other, way, pairs) if len(set(pairs.values())) == len(first.items) else None

    def _is_alike(self, item: Item, other: Item, way: _Way, first: _Copy, second: _Copy) -> bool:
        kinds = [
            (each.block is None, each.parent is None, each.marker, each.copy_of, _class(each)) for each in (item, other)
        ]
        if kinds[0] != kinds[1] or (item.collision != other.collision and first.is_omitted == second.is_omitted):
            return False
        turned = way[0] @ item.placement.linear
        if item.copy_of or item.marker:
            axes = slice(None) if item.copy_of else 1
            return bool(np.abs(turned - other.placement.linear)[:, axes].max() < SLIGHT)
        if item.block is None:
            return True
        corners, others = self._moved(_corners(item), way), _corners(other)
        if len(corners) != len(others) or np.abs(corners[:, None] - others).max(axis=2).min(axis=1).max() > self._near:
            return False
        normals = units(item.solid.topology.normals @ np.linalg.inv(turned))
        leans = normals @ (other.solid.topology.normals @ np.linalg.inv(other.placement.linear)).T
        names = [other.solid.face_names[index] for index in leans.argmax(axis=1).tolist()]
        is_parallel = leans.max(axis=1).min() > 1 - NOTICEABLE
        return bool(is_parallel and _textures(item, item.solid.face_names) == _textures(other, names))

    def _moved(self, points: Array, way: _Way) -> Array:
        moved: Array = (points - self._zero) @ way[0].T + way[1] + self._zero
        return moved

    def _link(self, matches: list[_Match]) -> LinkedGroup:
        first = matches[0][0]
        points = np.concatenate([_corners(item) for item in first.items if item.block] or [first.middles])
        points = (points - self._zero) * self._per_unit if len(points) else np.zeros((1, 3))
        low, high = points.min(axis=0), points.max(axis=0)
        pivot = self._zero + np.round((*(low + high)[:2] / 2, low[2])) / self._per_unit
        tokens = {item: str(number) for number, item in enumerate(first.items, 1)}
        made = []
        for copy, way, pairs in matches:
            own = {item: found for item in first.items if (found := _own_keys(item, pairs[item], way[0]))}
            properties = {key: value for key, value in copy.home.properties.items() if key not in _OF_THE_LINK}
            if own:
                properties[own_keys.KEY] = own_keys.text_of({tokens[item]: found for item, found in own.items()})
            placement = standing_as(vec3(map(limits.tidy, self._moved(pivot, way).tolist())), way[0])
            if vec3(np.array(placement.scale, np.float32)) != placement.scale:
                properties[keys.SCALE] = spelled(*placement.scale)
            assert copy.home.parent is not None
            item = Item(copy.home.name, placement, groups=(copy.home.parent,), properties=properties)
            item.collision = "NEITHER" if copy.is_omitted else "EXACT"
            made.append((item, own))
            self.gone.update((copy.home, *copy.inner, *copy.items))
        for item in {item for _, own in made for item in own}:
            item.properties[own_keys.TOKEN] = tokens[item]
        group = LinkedGroup(first.home.name, {keys.LINK: first.home.properties[keys.LINK]}, first.items, first.inner)
        for item in first.items:
            item.placement = item.placement.seen_from(pivot)
            item.groups = () if item.groups == (first.home,) else item.groups
        for inner in first.inner:
            inner.parent = None if inner.parent is first.home else inner.parent
        for item, _ in made:
            item.copy_of = group
            self._items[item.groups[0]].append(item)
            self._level.items.append(item)
        self._level.linked.append(group)
        return group


_OF_THE_LINK = ("classname", keys.TYPE, keys.LINK, keys.TRANSFORMATION)


def _own_keys(item: Item, other: Item, linear: Array) -> dict[str, Any]:
    """A direction is kept as it would be in the first copy, so that it turns with this one."""
    own = dict(other.properties)
    if "origin" in own and "origin" in item.properties:
        own["origin"] = item.properties["origin"]
    if "classname" in own and not item.marker:
        is_point = "origin" in own
        expected = item.properties | (facing.turned(item.properties, linear, is_point=is_point) or {})
        if any(own.get(key) != expected.get(key) for key in facing.KEYS):
            own |= facing.turned(own, np.linalg.inv(linear), is_point=is_point) or {}
        else:
            own = {key: value for key, value in own.items() if key not in facing.KEYS}
            own |= {key: item.properties[key] for key in facing.KEYS if key in item.properties}
    return own_keys.differences(item.properties, own)


def _is_mirrored(copy: _Copy) -> bool:
    return copy.transformation is None or bool(np.linalg.det(copy.transformation) < 0)


def _class(item: Item) -> Any:
    return (item.parent or item).properties.get("classname")


def _origin_shift(item: Item, linear: Array) -> Array:
    return facing.origin_shift(item.properties, linear) if "classname" in item.properties else np.zeros(3)


def _corners(item: Item) -> Array:
    return item.placement.to_world(item.solid.vertices)


def _middle(item: Item) -> Array:
    middle: Array = _corners(item).mean(axis=0) if item.block else np.array(item.placement.position)
    return middle


def _textures(item: Item, faces: Any) -> list[str | None]:
    return [item.face_materials.get(face, item.material) for face in faces]
