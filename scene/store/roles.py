"""What an object is for collision.

The role has a custom property of its own: the first release rewrites the object's record whole, and would drop it.
"""

from collections.abc import Iterable

import bpy

from ...model.errors import Reason, SetoutError
from ...model.solids import Stairs
from ...model.solids.parameters import one_of
from .. import store
from ..edit import guards
from . import blocks

KEY = f"{store.KEY}_collision"
EXACT, RAMP, NONE, ONLY, NEITHER = ROLES = ("EXACT", "RAMP", "NONE", "ONLY", "NEITHER")
# The roles that an engine draws, and those that collide.
SEEN, SOLID = (EXACT, RAMP, NONE), (EXACT, RAMP, ONLY)


def read(obj: bpy.types.Object) -> str:
    """The property shows in Blender's own panel, where it may have been typed in any case."""
    stored = obj.get(KEY)
    role = stored.strip().upper() if isinstance(stored, str) else None
    return role if role in ROLES else EXACT


def write(objects: Iterable[bpy.types.Object], role: object) -> None:
    """All or none."""
    role = one_of(role, ROLES, "The collision role")
    changing = [obj for obj in objects if read(obj) != role]
    for obj in changing:
        guards.check_object(obj)
        if obj.override_library:
            raise SetoutError(Reason.LINKED, f"'{obj.name}' is a library override, whose role would not be saved")
    for obj in changing:
        obj.pop(KEY, None)
        if role != EXACT:
            obj[KEY] = role
        obj.update_tag()
        store.raise_revision()


def give_defaults(new_blocks: Iterable[bpy.types.Object]) -> None:
    """For blocks made in the interface. Most engines' characters stall on real steps."""
    write([obj for obj in new_blocks if isinstance(blocks.read(obj).shape, Stairs)], RAMP)
