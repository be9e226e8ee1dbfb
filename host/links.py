"""What an object is linked with: the other copies of its group, or its Alt+D twins."""

from typing import NamedTuple

import bpy
import numpy as np

from ..model.geometry.rays import box_corners
from ..model.vectors import Array
from ..scene.store import blocks, groups, identity
from ..scene.transform.instancing import Layouts


class Link(NamedTuple):
    # The group's, or the first twin's.
    name: str
    id: int
    # Itself included, by name.
    ids: list[int]
    is_group: bool
    is_read_only: bool = False

    @property
    def text(self) -> str:
        return f"{self.name}, {self.ids.index(self.id) + 1} of {len(self.ids)}"


_edited: tuple[object, Link | None] = (None, None)


def of(obj: bpy.types.Object | None) -> Link | None:
    if obj and (group := groups.of(obj)):
        return Link(group.name, obj.session_uid, _ids(groups.copies(group)), True, groups.is_read_only(group))
    if obj and blocks.has_record(obj) and obj.data.users > 1:
        twins = [each for each in bpy.data.objects if each.data == obj.data and each.users]
        if len(twins) > 1:
            return Link(twins[0].name, obj.session_uid, _ids(twins), False)
    return None


def being_edited() -> Link | None:
    """The sidebar asks at each step of a drag, so the file is searched only when the copies may be others."""
    global _edited
    stack = groups.opened()
    if not stack or (copy := stack[-1].copy) is None:
        return None
    group = stack[-1].group
    if _edited[0] != (key := (group.name, group.users, copy.session_uid, copy.name, len(bpy.data.objects))):
        _edited = key, of(copy)
    return _edited[1]


def boxes(link: Link | None) -> Array:
    """The corners of the others that are shown, from Blender's zero."""
    others = (
        [obj for id in link.ids if id != link.id and (obj := identity.find(id)) and obj.visible_get()] if link else []
    )
    if not others:
        return np.empty((0, 8, 3))
    matrices = np.array([obj.matrix_world for obj in others])
    corners: Array = box_corners(*Layouts().bounds(others[0])) @ matrices[:, :3, :3].transpose(0, 2, 1)
    return corners + matrices[:, None, :3, 3]


def _ids(objects: list[bpy.types.Object]) -> list[int]:
    return [identity.of(obj) for obj in sorted(objects, key=lambda obj: obj.name_full) if obj.users]
