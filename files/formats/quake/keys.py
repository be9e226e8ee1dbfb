"""What some keys and textures mean, to both the reader and the writer."""

import math

from ....model.errors import Reason, SetoutError
from ....model.vectors import ZERO, Vec3, finite_number, vec3

UNITS_PER_METRE = 32.0
WORLD, GROUPING = "worldspawn", "func_group"
# TrenchBroom's: each is a value of TYPE, and the key with which an entity names its container's ID.
LAYER, GROUP = "_tb_layer", "_tb_group"
TYPE, ID, NAME = "_tb_type", "_tb_id", "_tb_name"
LINK, TRANSFORMATION = "_tb_linked_group_id", "_tb_transformation"
NO_TEXTURE = "__TB_empty"
START, GOAL = "info_player_start", "info_notnull"
# Says that an entity of any other class is a marker. Games pass over keys that start with an underscore.
MARKER = "_setout_marker"
# On a copy of a group: its scale, of which Blender keeps only seven digits.
SCALE = "_setout_scale"
# Among an entity's properties: the axes of its own along which it has been mirrored.
MIRRORED = "setout_mirrored"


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


def above_feet(game: str) -> int:
    """How far a player's origin is above its feet, in the map's units."""
    return 36 if "half" in game.lower() else 24
