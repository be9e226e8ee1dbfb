"""What a group holds, read once for all of its copies."""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np
from bpy.types import Collection, DepsgraphObjectInstance, Object

from ...model.frames import Placement
from ...model.geometry.tolerances import SLIGHT
from ...model.level.parts import part_id, role_in_copy
from ..store import groups, markers, meshes, roles
from ..transform.instancing import WITHOUT_EXTENT, Inside, Layouts
from . import standing
from .standing import Standing

# A number for each way from a group to an object, so that a part keeps its id through edits.
_numbers: dict[tuple[object, ...], int] = {}


class Leaf(NamedTuple):
    """One of a group's objects, however deep. Each copy shows it as a part."""

    number: int
    # With the role that it has in the group.
    standing: Standing
    inside: Inside
    marker: str | None
    # The numbers of its parent, and so on up.
    above: tuple[int, ...]

    def shown_by(self, copy: Standing) -> Standing:
        (source, member, role, _, is_cutter, _), matrix = self.standing, self.inside.matrix
        id, outer = part_id(copy.member.serial, self.number), copy.member
        part = replace(
            member,
            id=id,
            serial=id,
            name=f"{outer.name}/{member.name}",
            placement=Placement(mount=outer.shown.carrying(matrix[:3, :3], matrix[:3, 3])),
            ancestors=(*(part_id(outer.serial, number) for number in self.above), outer.id, *outer.ancestors),
            locked=outer.locked,
            constrained=None,
            part_of=outer.name,
        )
        return Standing(copy.object, part, role_in_copy(copy.role, role), copy.is_shown, is_cutter, source)


class Contents:
    def __init__(self, group: Collection, layouts: Layouts) -> None:
        layout = layouts.of(group)
        # How many instances Blender lists for a copy, unless curves or modifiers add more.
        self.count = len(layout)
        self.ids = {obj.session_uid for each in layout for obj in each.path}
        own = [each for each in layout if _is_leaf(each.path[-1])]
        read = standing.read([each.path[-1] for each in own])
        self.leaves = {leaf.number: leaf for leaf in map(_leaf, own, read)}
        self.numbers = np.array(list(self.leaves), np.int64)
        self.matrices = np.array([each.matrix for each in own]).reshape(-1, 4, 4)
        self.bounds = np.array([each.member.bounds for each in read], np.float32).reshape(-1, 2, 3)
        is_mesh = np.array([each.object.type == "MESH" for each in read], bool)
        self.has_surface = is_mesh & (self.bounds[:, 0] != self.bounds[:, 1]).any(axis=1)
        self._collections = {group, *(inner for each in layout if (inner := groups.of(each.path[-1])))}
        self._state = _state(self._collections)
        self.by_source: dict[Object, list[Leaf]] = {}
        for leaf in self.leaves.values():
            if leaf.standing.object.type in ("MESH", *WITHOUT_EXTENT):
                self.by_source.setdefault(leaf.standing.object, []).append(leaf)

    @property
    def is_stale(self) -> bool:
        """Its objects are in no view layer, so no scan finds what has become of them."""
        try:
            return _state(self._collections) != self._state
        except ReferenceError:
            return True


class Claims:
    """Tells the parts in Blender's list of instances from the rest, such as a curve's surface and what is scattered."""

    def __init__(self) -> None:
        self._seen: set[tuple[Object, int]] = set()

    def is_part(self, instance: DepsgraphObjectInstance, contents: Contents | None) -> bool:
        if contents is None or not (leaves := contents.by_source.get(instance.object.original)):
            return False
        copy, matrix = instance.parent.original, np.array(instance.matrix_world)
        of_copy, near = np.array(instance.parent.matrix_world), SLIGHT * max(1.0, np.abs(matrix).max())
        for leaf in leaves:
            if (copy, leaf.number) not in self._seen and np.abs(of_copy @ leaf.inside.matrix - matrix).max() < near:
                self._seen.add((copy, leaf.number))
                return True
        return False


def _is_leaf(obj: Object) -> bool:
    """What is repeated on its parent's faces or vertices is not shown in its own place."""
    return not groups.of(obj) and not (obj.parent and obj.parent.instance_type in ("VERTS", "FACES"))


def _leaf(inside: Inside, own: Standing) -> Leaf:
    way = tuple(obj.session_uid for obj in inside.path[:-1])
    number, *above = (_numbers.setdefault((*way, id), len(_numbers)) for id in (own.member.id, *own.member.ancestors))
    role = reduce(role_in_copy, map(roles.read, inside.path))
    return Leaf(number, own._replace(role=role), inside, markers.kind_of(own.object), tuple(above))


def _state(collections: Iterable[Collection]) -> list[object]:
    state: list[object] = []
    for collection in collections:
        objects = collection.all_objects
        state += [collection.instance_offset[:], [each.hide_viewport for each in collection.children_recursive]]
        state += [collection.hide_viewport, meshes.values(objects, "hide_viewport", np.bool_).tobytes()]
        state.append(meshes.values(objects, "session_uid", np.int32).tobytes())
        state += [meshes.values(objects, name, np.float32, size).tobytes() for name, size in _ARRAYS]
    return state


_ARRAYS = (("matrix_world", 16), ("bound_box", 24))
