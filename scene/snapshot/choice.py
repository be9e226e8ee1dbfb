"""Which objects are part of the level."""

from collections.abc import Iterable

import bpy

from ..store import identity, modifiers, roles
from ..store.modifiers import FINISHES
from ..transform.instancing import WITHOUT_EXTENT


def shown(objects: Iterable[bpy.types.Object]) -> list[bpy.types.Object]:
    """In the view layer. Blender would answer for the viewport under the pointer, which may be in Local View."""
    with bpy.context.temp_override(area=None, region=None):
        return [obj for obj in objects if obj.visible_get()]


def hidden(ids: Iterable[int]) -> set[int]:
    found = {obj: id for id in ids if (obj := identity.find(id))}
    return {found[obj] for obj in found.keys() - shown(found)} if found else set()


def cutters(objects: Iterable[bpy.types.Object]) -> set[bpy.types.Object]:
    """Meshes with two of a cutter's three signs: shown as wire, disabled in renders, used by a Boolean modifier."""
    signs = {obj: count for obj in objects if (count := _signs(obj))}
    used = operands() if 1 in signs.values() else set()
    return {obj for obj, count in signs.items() if count + (obj in used) > 1 and roles.read(obj) in roles.SEEN}


def depends_on_others(obj: bpy.types.Object) -> bool:
    """Whether another object, or the frame, can change its geometry or whether it is a cutter."""
    if obj.type != "MESH":
        return obj.type not in WITHOUT_EXTENT
    return _signs(obj) == 1 or bool(obj.data.shape_keys) or any(each.type not in FINISHES for each in obj.modifiers)


def _signs(obj: bpy.types.Object) -> int:
    return obj.hide_render + (obj.display_type in ("WIRE", "BOUNDS")) if obj.type == "MESH" else 0


def operands() -> set[bpy.types.Object]:
    cut = (obj for obj in bpy.data.objects if obj.modifiers and any(each.type == "BOOLEAN" for each in obj.modifiers))
    return set().union(*map(modifiers.shaping, cut))
