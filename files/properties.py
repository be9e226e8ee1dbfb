"""An object's custom properties, as values that JSON can hold."""

import math
from typing import Any

import bpy

from ..model import own_keys
from ..scene import store
from ..scene.store import maps, markers

# Older Blenders and Cycles left these in files.
_BLENDERS_OWN = ("_RNA_UI", "cycles", "cycles_visibility")
# Setout's own that travel among the user's.
CARRIED = (maps.MIRRORED_KEY, own_keys.KEY, own_keys.TOKEN)


def storable(text: str) -> str:
    return text.encode(errors="replace").decode().replace("\0", "?")


def of(obj: bpy.types.Object) -> dict[str, Any]:
    """Without Setout's records, and without the settings of add-ons, which Blender 4 keeps in the same place."""
    keys = [key for key in obj.keys() if not _is_record(key)]  # noqa: SIM118
    return {key: _plain(obj[key]) for key in sorted(keys) if not _is_registered(obj, key)}


def _is_record(key: str) -> bool:
    return (key.partition("_")[0] == store.KEY and key not in (markers.KEY, *CARRIED)) or key in _BLENDERS_OWN


def _is_registered(obj: bpy.types.Object, key: str) -> bool:
    declared = obj.bl_rna.properties.get(key)
    return declared is not None and declared.is_runtime


def _plain(value: Any) -> Any:
    if isinstance(value, bpy.types.ID):
        return value.name
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if hasattr(value, "keys"):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list) or hasattr(value, "to_list"):
        return [_plain(each) for each in value]
    return value
