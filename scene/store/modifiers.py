"""What Setout knows of a block's modifiers."""

from collections.abc import Iterator, Mapping

import bpy

# These dress a surface, and leave the solid much as it was.
FINISHES = frozenset({"BEVEL", "EDGE_SPLIT", "TRIANGULATE", "WEIGHTED_NORMAL"})
_WITHOUT_DIRECTION = FINISHES | {"SUBSURF", "SOLIDIFY", "WIREFRAME", "WELD", "BOOLEAN"}


def can_be_mirrored(obj: bpy.types.Object) -> bool:
    """Whether `mirror` makes them act on the block's mirror image as they did on the block."""
    return all(
        each.type in _WITHOUT_DIRECTION or (each.type in ("ARRAY", "MIRROR") and not any(_objects_of(each)))
        for each in obj.modifiers
    )


def mirror(obj: bpy.types.Object, axis: int) -> None:
    for modifier in obj.modifiers:
        if modifier.type == "ARRAY":
            modifier.relative_offset_displace[axis] *= -1
            modifier.constant_offset_displace[axis] *= -1
        elif modifier.type == "MIRROR":
            modifier.use_bisect_flip_axis[axis] ^= True


def shaping(obj: bpy.types.Object) -> set[bpy.types.Object]:
    """The other objects that its modifiers use, such as Boolean cutters."""
    found: set[bpy.types.Object] = set()
    for modifier in obj.modifiers:
        if modifier.type == "BOOLEAN" and modifier.operand_type == "COLLECTION":
            found.update(modifier.collection.all_objects if modifier.collection else ())
        else:
            found.update(other for _, other in _objects_of(modifier))
    return found


def point_at_copies(copy: bpy.types.Object, copies: Mapping[bpy.types.Object, bpy.types.Object]) -> None:
    for modifier in copy.modifiers:
        for name, other in _objects_of(modifier):
            if other in copies:
                setattr(modifier, name, copies[other])


def _objects_of(modifier: bpy.types.Modifier) -> Iterator[tuple[str, bpy.types.Object]]:
    for name in (each.identifier for each in modifier.bl_rna.properties if each.type == "POINTER"):
        if isinstance(other := getattr(modifier, name), bpy.types.Object):
            yield name, other
