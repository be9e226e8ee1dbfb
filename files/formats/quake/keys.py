"""What some keys and textures mean, to both the reader and the writer."""

import math
from collections.abc import Collection

from ....model.errors import Reason, SetoutError
from ....model.vectors import ZERO, Vec3, finite_number, vec3

UNITS_PER_METRE = 32.0
WORLD, GROUPING = "worldspawn", "func_group"
# TrenchBroom's: each is a value of TYPE, and the key with which an entity names its container's ID.
LAYER, GROUP = "_tb_layer", "_tb_group"
TYPE, ID, NAME = "_tb_type", "_tb_id", "_tb_name"
NO_TEXTURE = "__TB_empty"
CLIP = "clip"


def checked_scale(units_per_metre: object) -> float:
    number = finite_number(units_per_metre, "units_per_metre")
    if not 1e-3 <= number <= 1e6:
        raise SetoutError(Reason.BAD_VALUE, f"units_per_metre must be from 0.001 to 1,000,000, not {number:g}")
    return number


def triple(text: str | None) -> Vec3 | None:
    """The value of a key such as `origin`, if it is three numbers. No key is zero."""
    try:
        values = ZERO if text is None else vec3(map(float, text.split()))
    except ValueError:
        return None
    return values if all(math.isfinite(value) and abs(value) < 1e9 for value in values) else None


def collision_of(classname: str, textures: Collection[str]) -> str:
    """A clip brush only collides. Triggers, illusions and liquids do not."""
    if classname.startswith("trigger_") or classname.endswith("_illusionary"):
        return "NONE"
    names = [texture.rpartition("/")[2].lower() for texture in textures]
    if all(name == CLIP for name in names):
        return "ONLY"
    return "NONE" if all(name.startswith("*") for name in names) else "EXACT"
