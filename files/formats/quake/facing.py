"""The keys that say which way an entity faces, and how they turn. The rules are TrenchBroom's."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ....model import rotations
from ....model.geometry.tolerances import UNSEEN
from ....model.vectors import ZERO, Array, cross, unit
from . import keys
from .syntax import spelled

KEYS = ("angles", "mangle", "angle")
_UP, _DOWN = -1.0, -2.0
# TrenchBroom knows these from a game's definitions: brush entities that move along `angle`, even with no such key.
_MOVERS = ("func_door", "func_door_secret", "func_button", "func_conveyor", "trigger_push", "trigger_monsterjump")
# And these: Quake's boxes, whose origin is a corner and which cannot turn.
_BOXES = ("item_health", "item_shells", "item_spikes", "item_rockets", "item_cells", "misc_explobox", "misc_explobox2")
_TO_MIDDLE_OF_BOX = np.array((16.0, 16.0, 0.0))


class _Key(NamedTuple):
    name: str
    # Where the yaw and the pitch are among three numbers, and the sign of a pitch that is downward.
    yaw: int = 1
    pitch: int = 0
    down: float = 1.0


def origin_shift(own: Mapping[str, str], turn: Array) -> Array:
    """What to add to a point entity's place, so that a box still stands where its middle has gone."""
    if own["classname"] not in _BOXES:
        return np.zeros(3)
    shift: Array = (turn @ _TO_MIDDLE_OF_BOX - _TO_MIDDLE_OF_BOX) * (1, 1, 0)
    return shift


def turned(own: Mapping[str, str], turn: Array, *, is_point: bool) -> dict[str, str] | None:
    """The keys that change when the entity is turned or mirrored, or None if they cannot say it."""
    key = _key_of(own, is_point)
    if key is None or np.abs(turn - np.identity(3)).max() < UNSEEN:
        return {}
    if (before := _axes(key, own)) is None:
        return None
    forward, up = unit(turn @ before[:, 0]), unit(turn @ before[:, 2])
    if key.name != "angle":
        # A mirror image still looks forward and stands upright, with its sides swapped.
        left = unit(cross(up, forward))
        after = np.column_stack((forward, left, cross(forward, left)))
        roll, pitch, yaw = np.degrees(rotations.to_euler(rotations.from_matrix(after))).round(4).tolist()
        if abs(pitch) > 90:
            roll, pitch, yaw = math.remainder(roll + 180, 360), math.copysign(180, pitch) - pitch, yaw + 180
        values = [0.0, 0.0, roll]
        values[key.yaw], values[key.pitch] = yaw % 360, pitch * key.down
        same = np.abs(after - before).max() < UNSEEN
        return {} if same else {key.name: spelled(*(round(value, 4) for value in values))}
    if np.abs(forward - before[:, 0]).max() < UNSEEN:
        return {} if abs(forward[2]) > 0.5 or not is_point or up[2] > 1 - UNSEEN else None
    if abs(forward[2]) > 1 - UNSEEN and not _is_light(own):
        return {"angle": spelled(_UP if forward[2] > 0 else _DOWN)}
    if abs(forward[2]) > UNSEEN or (is_point and abs(before[2, 0]) < 0.5 and up[2] < 1 - UNSEEN):
        return None
    yaw = round(math.degrees(math.atan2(forward[1], forward[0])), 4) % 360
    # To Quake, a trigger whose angle is 0 has no direction.
    return {"angle": spelled(round(yaw, 4) or 360.0 * own["classname"].startswith("trigger_"))}


def yaw_of(own: Mapping[str, str]) -> float:
    """Of a point entity, in degrees."""
    key = _key_of(own, True)
    values = _values(key, own) if key else None
    return values[key.yaw] if key and values else 0.0


def _is_light(own: Mapping[str, str]) -> bool:
    return own["classname"].startswith("light")


def _key_of(own: Mapping[str, str], is_point: bool) -> _Key | None:
    if _is_light(own) and "mangle" in own:
        return _Key("mangle", yaw=0, pitch=1, down=-1.0)
    # A spotlight aims at its target, and its `angle` is its cone.
    if (_is_light(own) and "target" in own) or own["classname"] in _BOXES:
        return None
    name = next((name for name in KEYS if name in own), None)
    return _Key(name or "angle") if name or is_point or own["classname"] in _MOVERS else None


def _values(key: _Key, own: Mapping[str, str]) -> tuple[float, ...] | None:
    text = own.get(key.name, "").strip()
    return keys.triple(f"0 {text} 0" if key.name == "angle" else text) if text else ZERO


def _axes(key: _Key, own: Mapping[str, str]) -> Array | None:
    """Forward, left and up, as columns."""
    if (values := _values(key, own)) is None:
        return None
    angles = (values[2], values[key.pitch] * key.down, values[key.yaw])
    if key.name == "angle" and values[1] in (_UP, _DOWN):
        angles = (0.0, -90.0 if values[1] == _UP else 90.0, 0.0)
    return rotations.to_matrix(rotations.from_euler(np.radians(angles)))
