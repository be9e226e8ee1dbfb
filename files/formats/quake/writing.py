"""A level as a Valve 220 .map."""

import json
import math
import re
from itertools import count
from typing import Any

import numpy as np

from ....model.errors import SetoutError
from ....model.geometry.tolerances import UNSEEN
from ....model.vectors import ZERO, Array
from ..level import MAP_KEY, Collection, Item, Level
from . import keys, syntax
from .brushes import on_grid
from .pieces import brushes_of
from .syntax import Brush, Entity, spelled

_MARKERS = {"START": "info_player_start", "GOAL": "info_notnull"}
# Quake's player has its origin this many units above its feet.
_ABOVE_FEET = 24


def write(level: Level, *, units_per_metre: object = None) -> str:
    """The worldspawn of a loaded map gives the zero and the scale. Otherwise the zero is the working origin."""
    worlds = [item for item in level.items if item.properties.get("classname") == keys.WORLD]
    loaded = kept if worlds and isinstance(kept := worlds[0].properties.get(MAP_KEY), dict) else {}
    scale = loaded.get("units_per_metre", keys.UNITS_PER_METRE) if units_per_metre is None else units_per_metre
    zero = worlds[0].placement.position if loaded else level.setting.origin
    writer = _Writer(level, np.array(zero), keys.checked_scale(scale) * level.setting.metres_per_unit)
    writer.add_groups(worlds)
    for item in level.items:
        writer.add(item)
    level.warn_of("A map has one worldspawn, so the keys of {} were left out", (item.name for item in worlds[1:]))
    for text, names in writer.losses.items():
        level.warn_of(text, names)
    return syntax.map_text(writer.entities, str(loaded.get("game", "Generic")))


class _Writer:
    def __init__(self, level: Level, zero: Array, per_unit: float) -> None:
        self._level, self._zero, self._per_unit = level, zero, per_unit
        self._world = Entity(keys={"classname": keys.WORLD})
        self.entities = [self._world]
        self.losses: dict[str, list[str]] = {}
        # Which entity takes the brushes of a collection or of an object's children, and the key that puts one in it.
        self._owners: dict[Collection | Item | None, Entity] = {}
        self._memberships: dict[Collection | None, dict[str, str]] = {}
        self._with_brushes: set[Item | None] = set()
        for item in reversed(level.items):
            if item.block or item in self._with_brushes:
                self._with_brushes |= {item} if "classname" in item.properties else {item, item.parent}

    def add_groups(self, worlds: list[Item]) -> None:
        """The collection that holds the worldspawn is the default layer, and so are those above it."""
        if worlds:
            self._world.keys |= self._keys(worlds[0])
        self._world.keys["mapversion"] = "220"
        above: set[Collection | None] = {group for item in worlds for group in item.groups}
        for group in reversed(self._level.groups):
            if group in above:
                above.add(group.parent)
        taken = {str(group.properties.get(keys.ID)) for group in self._level.groups}
        fresh, given = (name for name in map(str, count(1)) if name not in taken), set()
        for group in self._level.groups:
            if group in above:
                continue
            own, container = self._keys(group), self._memberships.get(group.parent, {})
            self._memberships[group] = container
            if own.get("classname") != keys.GROUPING or keys.TYPE in own:
                kind = keys.GROUP if container or own.get(keys.TYPE) == keys.GROUP else keys.LAYER
                if not re.fullmatch("[1-9][0-9]*", own.get(keys.ID, "")) or own[keys.ID] in given:
                    own[keys.ID] = next(fresh)
                given.add(own[keys.ID])
                # Blender numbers namesakes, and cuts long names short.
                if own.get(keys.NAME, "")[:50] != re.sub(r"\.\d{3,}$", "", group.name)[:50]:
                    own[keys.NAME] = group.name
                own[keys.TYPE], self._memberships[group] = kind, {kind: own[keys.ID]}
            self._owners[group] = self._entity(own | {"classname": keys.GROUPING} | container)

    def add(self, item: Item) -> None:
        at = on_grid((item.placement.position - self._zero) * self._per_unit)
        group = item.groups[0] if item.groups else None
        membership = self._memberships.get(group, {})
        classname = str(item.properties.get("classname") or _MARKERS.get(item.marker or "", ""))
        if classname and classname != keys.WORLD:
            self._owners[item] = self._entity(self._placed_keys(item, classname, at) | membership)
        elif item.parent in self._owners:
            self._owners[item] = self._owners[item.parent]
        if item.block is None:
            return
        owner = self._owners.get(item) or self._owners.get(group, self._world)
        brushes = self._brushes(item, at)
        textures = {texture for brush in brushes for texture in brush.textures}
        if brushes and keys.collision_of(owner.keys["classname"], textures) != item.collision:
            if item.collision == "ONLY":
                brushes = [brush._replace(textures=(keys.CLIP,) * len(brush.textures)) for brush in brushes]
            elif item.collision == "NONE" and item not in self._owners:
                owner = self._entity({"classname": "func_illusionary"} | membership)
            elif item.collision != "EXACT":
                self._lose("The collision role of {} was left out", item.name)
        owner.brushes += brushes

    def _brushes(self, item: Item, at: Array) -> list[Brush]:
        linear = item.placement.linear * self._per_unit
        if not np.isfinite(linear).all() or np.linalg.matrix_rank(linear) < 3:
            self._lose("Left out, being scaled to nothing: {}", item.name)
            return []
        try:
            brushes, merged = brushes_of(item, at, linear)
        except SetoutError as error:
            raise SetoutError(error.reason, f"'{item.name}': {error}") from None
        if merged:
            self._lose("A brush has one texture on each side, so flush faces of {} now share one", item.name)
        for name in {name for brush in brushes for name in brush.textures if syntax.usable_texture(name) != name}:
            self._lose("Characters that a texture's name cannot hold were replaced in {}", name)
        return [brush._replace(textures=tuple(map(syntax.usable_texture, brush.textures))) for brush in brushes]

    def _placed_keys(self, item: Item, classname: str, at: Array) -> dict[str, str]:
        """Its place gives `origin`, and its turn about Z is added to its angle. Brushes carry their own."""
        own = self._keys(item) | {"classname": classname}
        if item.marker and "classname" not in item.properties:
            at, own = at + np.array((0, 0, _ABOVE_FEET)), {"angle": "90"} | own
            if item.marker == "GOAL":
                own.setdefault("targetname", item.name)
        is_point = item not in self._with_brushes
        if (is_point or "origin" in own) and np.abs(at - (keys.triple(own.get("origin")) or ZERO)).max() > UNSEEN:
            own["origin"] = spelled(*at.tolist())
        axes = item.placement.directions
        if is_point and not np.allclose(axes, np.identity(3), atol=UNSEEN):
            key = "angles" if "angles" in own else "angle"
            angles = keys.triple(own["angles"] if key == "angles" else f"0 {own.get(key, 0)} 0")
            # An angle of -1 or -2 is up or down, and which part of `mangle` is the turn depends on the class.
            if angles is None or angles[1] in (-1, -2) or "mangle" in own or axes[2, 2] < 1 - UNSEEN:
                self._lose("The rotation of {} was left out. Set its angle keys instead", item.name)
            else:
                yaw = round(angles[1] + math.degrees(math.atan2(axes[1, 0], axes[0, 0])), 4) % 360
                own[key] = spelled(angles[0], yaw, angles[2]) if key == "angles" else spelled(yaw)
        return own

    def _entity(self, own: dict[str, str]) -> Entity:
        self.entities.append(Entity(keys={"classname": own["classname"]} | own))
        return self.entities[-1]

    def _keys(self, owner: Item | Collection) -> dict[str, str]:
        left_out = ("", MAP_KEY, keys.LAYER, keys.GROUP)
        own = {key: _value(value) for key, value in owner.properties.items() if key not in left_out}
        if any(syntax.quotable(text) != text for pair in own.items() for text in pair):
            self._lose("Quotes, line breaks or a last backslash were replaced in the keys of {}", owner.name)
        return own

    def _lose(self, text: str, name: str) -> None:
        self.losses.setdefault(text, []).append(name)


def _value(value: Any) -> str:
    if isinstance(value, int | float):
        return spelled(float(value))
    if isinstance(value, list):
        return " ".join(map(_value, value))
    return value if isinstance(value, str) else json.dumps(value)
