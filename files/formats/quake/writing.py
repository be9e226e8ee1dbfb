"""A level as a Valve 220 .map."""

import json
import math
import re
from itertools import count
from typing import Any

import numpy as np

from ....model import own_keys, rotations
from ....model.errors import SetoutError
from ....model.geometry.tolerances import UNSEEN
from ....model.vectors import ZERO, Array
from ..level import MAP_KEY, Collection, Item, Level
from . import alignment, contents, facing, keys, syntax
from .brushes import on_grid
from .pieces import brushes_of
from .syntax import Brush, Entity, spelled
from .unfolding import unfolded

_MARKERS = {"START": keys.START, "GOAL": keys.GOAL}
# By format: the texture of a block that only collides, and of one that does not even do that.
_UNSEEN_TEXTURES = {
    "": ("clip", "skip"),
    "Quake2": ("e1u1/clip", "e1u1/skip"),
    "Quake3": ("common/clip", "common/skip"),
}
# TrenchBroom's world ends here, and it drops any brush that reaches further.
_FARTHEST = 32768


def write(level: Level, *, units_per_metre: object = None) -> str:
    """The worldspawn of a loaded map gives the zero and the scale. Otherwise the zero is the working origin."""
    worlds = [item for item in level.items if item.properties.get("classname") == keys.WORLD]
    loaded = kept if worlds and isinstance(kept := worlds[0].properties.get(MAP_KEY), dict) else {}
    scale = loaded.get("units_per_metre", keys.UNITS_PER_METRE) if units_per_metre is None else units_per_metre
    zero = worlds[0].placement.position if loaded else level.setting.origin
    game = str(loaded.get("game", "Generic"))
    family = loaded.get("format", "Quake3" if game == "Quake 3" else "")
    family = family if family in ("Quake2", "Quake3") else ""
    per_unit = keys.checked_scale(scale) * level.setting.metres_per_unit
    level = unfolded(level, np.array(zero), per_unit)
    writer = _Writer(level, np.array(zero), per_unit, game, family)
    writer.add_groups(worlds)
    for item in level.items:
        writer.add(item)
    level.warn_of("A map has one worldspawn, so the keys of {} were left out", (item.name for item in worlds[1:]))
    for text, names in writer.losses.items():
        level.warn_of(text, names)
    return syntax.map_text(writer.entities, game, family)


class _Writer:
    def __init__(self, level: Level, zero: Array, per_unit: float, game: str, family: str) -> None:
        self._level, self._zero, self._per_unit = level, zero, per_unit
        self._above_feet, self._family = keys.above_feet(game), family
        self._world = Entity(keys={"classname": keys.WORLD})
        self.entities = [self._world]
        self.losses: dict[str, list[str]] = {}
        # Which entity takes the brushes of a collection or of an object's children, and the key that puts one in it.
        self._owners: dict[Collection | Item | None, Entity] = {}
        self._memberships: dict[Collection | None, dict[str, str]] = {}
        # The blocks of each object that is an entity and has any.
        self._brushes_of: dict[Item | None, list[Item]] = {}
        entities: dict[Item | None, Item | None] = {}
        for item in level.items:
            entities[item] = item if "classname" in item.properties else entities.get(item.parent)
            if item.block:
                self._brushes_of.setdefault(entities[item], []).append(item)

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
        if brushes and not contents.is_omitted(group, self._world.keys):
            owner, brushes = self._in_role(item, owner, brushes, membership)
        owner.brushes += brushes

    def _in_role(
        self, item: Item, owner: Entity, brushes: list[Brush], membership: dict[str, str]
    ) -> tuple[Entity, list[Brush]]:
        """A role takes away from what a block's entity and textures make it, and adds nothing."""

        def roles() -> set[str]:
            return {contents.role_of(owner.keys, brush.textures, brush.alignments) for brush in brushes}

        if item.collision in ("ONLY", "NEITHER") and roles() & {"EXACT", "NONE"}:
            tool = _UNSEEN_TEXTURES[self._family][item.collision == "NEITHER"]
            brushes = [_all_of(brush, tool) for brush in brushes]
        if item.collision in ("NONE", "NEITHER") and roles() & {"EXACT", "ONLY"} and item not in self._owners:
            owner = self._entity({"classname": "func_illusionary"} | membership)
        if item.collision != "EXACT" and roles() - {item.collision, "NEITHER"}:
            self._lose("The collision role of {} was left out", item.name)
        return owner, brushes

    def _brushes(self, item: Item, at: Array) -> list[Brush]:
        linear = item.placement.linear * self._per_unit
        if not _is_sound(linear):
            self._lose("Left out, being scaled to nothing: {}", item.name)
            return []
        try:
            brushes, merged = brushes_of(item, at, linear)
        except SetoutError as error:
            raise SetoutError(error.reason, f"'{item.name}': {error}") from None
        if np.abs(at + item.solid.vertices @ linear.T).max() > _FARTHEST:
            self._lose(f"Editors and compilers stop at {_FARTHEST:,} units from the zero. Beyond that: {{}}", item.name)
        if merged:
            self._lose("A brush has one texture on each side, so flush faces of {} now share one", item.name)
        for name in {name for brush in brushes for name in brush.textures if syntax.usable_texture(name) != name}:
            self._lose("Characters that a texture's name cannot hold were replaced in {}", name)
        return [brush._replace(textures=tuple(map(syntax.usable_texture, brush.textures))) for brush in brushes]

    def _placed_keys(self, item: Item, classname: str, at: Array) -> dict[str, str]:
        """Its place gives `origin`, and its direction is turned as it has been. Brushes carry their own place."""
        own, turn = self._keys(item) | {"classname": classname}, self._turn_of(item, classname)
        is_point = item not in self._brushes_of
        if item.marker:
            at = at + np.array((0, 0, self._above_feet))
            # It faces its own +Y, whatever its keys say, and the player stands upright.
            yaw = math.degrees(math.atan2(turn[1, 1], turn[0, 1])) - facing.yaw_of(own)
            turn = rotations.to_matrix(rotations.about((0, 0, 1), yaw))
            if item.marker == "GOAL" or classname != keys.START:
                own[keys.MARKER] = item.marker
                own.setdefault("targetname", item.name)
        elif is_point:
            at = at + facing.origin_shift(own, turn)
        if (is_point or "origin" in own) and np.abs(at - (keys.triple(own.get("origin")) or ZERO)).max() > UNSEEN:
            own["origin"] = spelled(*at.round(6).tolist())
        if (changed := facing.turned(own, turn, is_point=is_point)) is None:
            self._lose("The rotation of {} was left out. Set its angle keys instead", item.name)
        return own | (changed or {})

    def _turn_of(self, item: Item, classname: str) -> Array:
        """A door whose brushes have all been turned alike has turned with them, even if its empty has not."""
        blocks = self._brushes_of.get(item, [])
        turns = [alignment.turn_since_loaded(each.brush, each.placement.linear, classname) for each in blocks]
        known = [turn for turn in turns if turn is not None]
        if known and len(known) == len(turns) and np.ptp(known, axis=0).max() < UNSEEN and _is_sound(known[0]):
            return known[0]
        mirrored = str(item.properties.get(keys.MIRRORED, ""))
        turn = item.placement.directions * np.copysign(1, item.placement.scale)
        return turn * [-1 if axis in mirrored else 1 for axis in "XYZ"] if _is_sound(turn) else np.identity(3)

    def _entity(self, own: dict[str, str]) -> Entity:
        self.entities.append(Entity(keys={"classname": own["classname"]} | own))
        return self.entities[-1]

    def _keys(self, owner: Item | Collection) -> dict[str, str]:
        left_out = ("", MAP_KEY, keys.MIRRORED, keys.LAYER, keys.GROUP, own_keys.KEY, own_keys.TOKEN)
        own = {key: _value(value) for key, value in owner.properties.items() if key not in left_out}
        if any(
            syntax.quotable(text, is_value=bool(side)) != text for pair in own.items() for side, text in enumerate(pair)
        ):
            self._lose("Quotes, line breaks or a last backslash were replaced in the keys of {}", owner.name)
        return own

    def _lose(self, text: str, name: str) -> None:
        self.losses.setdefault(text, []).append(name)


def _is_sound(linear: Array) -> bool:
    return bool(np.isfinite(linear).all() and np.linalg.matrix_rank(linear) == 3)


def _all_of(brush: Brush, texture: str) -> Brush:
    """Without flags, so that the texture's own apply."""
    alignments = tuple(" ".join(each.split()[:15]) for each in brush.alignments)
    return brush._replace(textures=(texture,) * len(alignments), alignments=alignments)


def _value(value: Any) -> str:
    if isinstance(value, int | float):
        return spelled(float(value))
    if isinstance(value, list):
        return " ".join(map(_value, value))
    return value if isinstance(value, str) else json.dumps(value)
