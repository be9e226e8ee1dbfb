"""Start and Goal markers, and the player that a scene is checked for.

Each has a custom property of its own, apart from Setout's records, so a release without markers leaves them be.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict

import bpy

from ...model.errors import Reason, SetoutError
from ...model.walk import PRESETS, Player
from .. import store
from ..edit import guards
from . import units

KEY, PLAYER_KEY = "setout_marker", "setout_player"
START, GOAL = KINDS = ("START", "GOAL")


def kind_of(obj: bpy.types.Object) -> str | None:
    """A marker is an empty whose origin is at the player's feet. The player faces its +Y."""
    stored = obj.get(KEY) if obj.type == "EMPTY" else None
    return stored.upper() if isinstance(stored, str) and stored.upper() in KINDS else None


def among(objects: Iterable[bpy.types.Object], kind: str) -> list[bpy.types.Object]:
    return sorted((obj for obj in objects if kind_of(obj) == kind), key=lambda obj: obj.name_full)


def mark(empty: bpy.types.Object, kind: str) -> None:
    empty[KEY] = kind
    empty.empty_display_type = "PLAIN_AXES"
    empty.empty_display_size = usual_player(bpy.context.scene).radius


def player(scene: bpy.types.Scene) -> Player:
    """In scene units. Raises if the stored values are damaged."""
    stored = scene.get(PLAYER_KEY, {})
    if not hasattr(stored, "keys"):
        raise SetoutError(Reason.DAMAGED_RECORD, "The stored player is damaged: it is not a group of values")
    try:
        return Player(**{name: stored.get(name, usual) for name, usual in asdict(usual_player(scene)).items()})
    except SetoutError as error:
        raise SetoutError(Reason.DAMAGED_RECORD, f"The stored player is damaged. {error}") from None


def set_player(scene: bpy.types.Scene, new: Player) -> None:
    if guards.is_linked(scene):
        raise SetoutError(Reason.LINKED, f"The scene '{scene.name}' is linked from another file")
    with suppress(SetoutError):
        if has_player(scene) and player(scene) == new:
            return
    # Assigning over an old value would keep its type.
    scene.pop(PLAYER_KEY, None)
    scene[PLAYER_KEY] = asdict(new)
    store.raise_revision()


def has_player(scene: bpy.types.Scene) -> bool:
    """Whether one has been chosen."""
    return PLAYER_KEY in scene


def usual_player(scene: bpy.types.Scene, preset: str = "PERSON") -> Player:
    return PRESETS[preset].scaled(1 / units.of_scene(scene).metres_per_unit)
