"""Which objects are part of the level."""

from collections.abc import Iterable

import bpy

from ..store import roles


def visible() -> list[bpy.types.Object]:
    view_layer = bpy.context.view_layer
    # What a script has just linked or hidden is not in the view layer's list until then.
    view_layer.update()
    return without_cutters(shown(view_layer.objects))


def shown(objects: Iterable[bpy.types.Object]) -> list[bpy.types.Object]:
    """In the view layer. Blender would answer for the viewport under the pointer, which may be in Local View."""
    with bpy.context.temp_override(area=None, region=None):
        return [obj for obj in objects if obj.visible_get()]


def without_cutters(objects: Iterable[bpy.types.Object]) -> list[bpy.types.Object]:
    leaving = cutters()
    return [obj for obj in objects if obj not in leaving]


def cutters() -> set[bpy.types.Object]:
    """Meshes with two of a cutter's three signs: shown as wire, disabled in renders, used by a Boolean modifier."""
    signs = {
        obj: count
        for obj in bpy.data.objects
        if (count := obj.hide_render + (obj.display_type in ("WIRE", "BOUNDS"))) and obj.type == "MESH"
    }
    operands = _operands() if signs else set()
    return {obj for obj, count in signs.items() if count + (obj in operands) > 1 and roles.read(obj) in roles.SEEN}


def _operands() -> set[bpy.types.Object]:
    found = set()
    for boolean in (each for obj in bpy.data.objects for each in obj.modifiers if each.type == "BOOLEAN"):
        if boolean.operand_type == "OBJECT":
            found.add(boolean.object)
        elif boolean.collection:
            found.update(boolean.collection.all_objects)
    return found
