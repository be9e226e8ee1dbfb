"""A .map as a level: a block for each brush, an empty for each entity, and a collection for each layer or group."""

import operator
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

from ....model import own_keys, rotations
from ....model.errors import Reason, SetoutError
from ....model.frames import MAX_COORDINATE, WORLD, Frame, Mount, Placement
from ....model.solids import Block
from ....model.solids.recognition import recognise_convex
from ....model.vectors import ZERO, Vec3, vec3
from ....model.walk import PRESETS
from ..level import MAP_KEY, Collection, Item, Level, Setting
from ..limits import MAX_NESTING
from . import alignment, contents, facing, keys, linking, syntax
from .brushes import Polytope, polytopes
from .syntax import Brush, Entity


def read(
    text: str, name: str, scene: Setting, progress: Callable[[float], object], *, units_per_metre: object = None
) -> Level:
    """The map's zero is at the working origin."""
    scale = keys.checked_scale(keys.UNITS_PER_METRE if units_per_metre is None else units_per_metre)
    level, text = Level(scene), syntax.with_glyphs(text)
    entities = syntax.Parser(text, level.warnings).entities()
    progress(0.2)
    if not any(entity.keys.get("classname") == keys.WORLD for entity in entities):
        entities.insert(0, Entity(keys={"classname": keys.WORLD}))
    game, family = syntax.heading(text, "Game"), _family(text)
    if not game or "quake" in game.lower():
        player = PRESETS["QUAKE"].scaled(keys.UNITS_PER_METRE / scale / scene.metres_per_unit)
        level.setting = replace(scene, player=player)
    world_keys = next(entity.keys for entity in entities if entity.keys.get("classname") == keys.WORLD)
    homes = _homes(entities, Collection(name), level)
    brushes = [brush for entity in entities for brush in entity.brushes]
    maker, solids = _Maker(level, scale * scene.metres_per_unit, len(brushes)), iter(polytopes(brushes))
    for entity, home in zip(entities, homes, strict=True):
        own = [next(solids) for _ in entity.brushes]
        classname = entity.keys.get("classname", "")
        parent, omitted = None, contents.is_omitted(home, world_keys)
        if classname == keys.WORLD:
            world = maker.add_empty(entity, ZERO, home)
            world.properties[MAP_KEY] = {"units_per_metre": scale}
            world.properties[MAP_KEY] |= {key: value for key, value in (("game", game), ("format", family)) if value}
        elif (kind := _marker_of(entity)) and not omitted:
            maker.add_marker(entity, kind, _place_of(entity, own, level), keys.above_feet(game), home)
        elif classname != keys.GROUPING:
            parent = maker.add_empty(entity, _place_of(entity, own, level), home)
        for brush, polytope in zip(entity.brushes, own, strict=True):
            try:
                maker.add_block(brush, polytope, entity, parent, home, omitted)
            except SetoutError as error:
                if error.reason is Reason.NO_KERNEL:
                    raise
                level.warnings.append(f"The brush at line {brush.line} was skipped: {error}")
            if maker.count % 200 == 0:
                progress(0.3 + 0.7 * maker.count / len(brushes))
    linking.fold(level, scale * scene.metres_per_unit, world_keys)
    return level


def _family(text: str) -> str:
    """Quake 2's faces and Quake 3's look alike. Radiant names no format, but only Quake 3 has a `common` folder."""
    if said := syntax.heading(text, "Format"):
        return next((family for family in ("Quake2", "Quake3") if said.startswith(family)), "")
    return "Quake3" if any(sign in text for sign in (" common/", "patchDef", "brushDef")) else ""


def _marker_of(entity: Entity) -> str | None:
    kind = entity.keys.get(keys.MARKER, "START" if entity.keys.get("classname") == keys.START else None)
    return kind if kind in ("START", "GOAL") and "classname" in entity.keys and not entity.brushes else None


def _homes(entities: list[Entity], world: Collection, level: Level) -> list[Collection]:
    """The collection that each entity's objects go in. Those of the layers and groups are added to the level."""
    groups = {
        index: Collection(entity.keys.get(keys.NAME) or "Group", world, _own_keys(entity, level))
        for index, entity in enumerate(entities)
        if entity.keys.get("classname") == keys.GROUPING
    }
    by_id = {(group.properties.get(keys.TYPE), group.properties.get(keys.ID)): group for group in groups.values()}
    homes = []
    for index, entity in enumerate(entities):
        named = (by_id.get((kind, entity.keys[kind])) for kind in (keys.GROUP, keys.LAYER) if kind in entity.keys)
        container = next(filter(None, named), world)
        if index in groups:
            groups[index].parent = container
        homes.append(groups.get(index, container))

    def depth(index: int) -> int:
        group: Collection | None = groups[index]
        for steps in range(MAX_NESTING + 1):
            if group is world or group is None:
                return steps
            group = group.parent
        message = f"The group at line {entities[index].line} is inside itself, or nested over {MAX_NESTING} deep"
        raise SetoutError(Reason.OVER_LIMIT, message)

    level.groups = [world, *(groups[index] for index in sorted(groups, key=depth))]
    return homes


def _own_keys(entity: Entity, level: Level) -> dict[str, Any]:
    """Its collection says which layer or group it is in."""
    ours = [key for key in (MAP_KEY, keys.MIRRORED, own_keys.KEY, own_keys.TOKEN) if key in entity.keys]
    for key in ours:
        level.warnings.append(f"The key '{key}' of the entity at line {entity.line} was left out: it is Setout's")
    return {key: value for key, value in entity.keys.items() if key not in (keys.LAYER, keys.GROUP, *ours)}


def _place_of(entity: Entity, solids: list[Polytope | str], level: Level) -> Vec3:
    """Its origin or, if it has none, the middle of its brushes."""
    sound = [each for each in solids if isinstance(each, Polytope)]
    if sound and "origin" not in entity.keys:
        spans = [[each.low[axis] + far * each.size[axis] for each in sound for far in (0, 1)] for axis in range(3)]
        return vec3(round((min(span) + max(span)) / 2) for span in spans)
    origin = keys.triple(entity.keys.get("origin"))
    if origin is None:
        level.warnings.append(f"The origin of the entity at line {entity.line} is not three numbers")
    return origin or ZERO


@lru_cache(maxsize=64)
def _axes_text(rotation: rotations.Quat, per_unit: float) -> str:
    return syntax.spelled(*(rotations.to_matrix(rotation) * per_unit).ravel().tolist())


class _Pattern:
    """What all the brushes of one shape have in common, wherever they are. Maps repeat their brushes."""

    def __init__(self, polytope: Polytope, per_unit: float) -> None:
        self._faces, self._normals = polytope.faces, polytope.normals.take(polytope.faces, axis=0)
        shape, frame = recognise_convex(polytope.corners, polytope.size, self._normals, per_unit)
        self.block, self.solid, self.rotation = Block(shape), shape.solid(), frame.rotation
        # From the brush's lowest corner to the block's origin, in the map's units.
        self.offset = [size / 2 + step * per_unit for size, step in zip(polytope.size, frame.translation, strict=True)]
        self.axes = _axes_text(frame.rotation, per_unit)
        if frame.rotation != rotations.IDENTITY:
            self._normals = self._normals @ rotations.to_matrix(frame.rotation)

    @cached_property
    def brush_faces(self) -> dict[str, int]:
        """The brush's face for each of the block's."""
        faces, alike = self._faces, self.solid.topology.normals @ self._normals.T
        return {name: faces[at] for name, at in zip(self.solid.face_names, alike.argmax(axis=1).tolist(), strict=True)}


class _Maker:
    def __init__(self, level: Level, per_unit: float, total: int) -> None:
        self._level, self._per_unit, self._digits = level, per_unit, len(str(total))
        self._patterns: dict[bytes, _Pattern] = {}
        self._places: dict[Item | None, tuple[Vec3, Mount]] = {None: (ZERO, WORLD)}
        self.count = 0

    def add_empty(self, entity: Entity, at: Vec3, home: Collection) -> Item:
        name = " ".join(filter(None, map(entity.keys.get, ("classname", "targetname")))) or "Entity"
        placement = self._placement(at, rotations.IDENTITY, None, f"The entity at line {entity.line}")
        item = Item(name, placement, groups=(home,), properties=_own_keys(entity, self._level))
        self._places[item] = at, Mount(placement.frame.translation)
        self._level.items.append(item)
        return item

    def add_marker(self, entity: Entity, kind: str, at: Vec3, above_feet: float, home: Collection) -> None:
        """A marker is at the player's feet, and faces its +Y."""
        item = self.add_empty(entity, (at[0], at[1], at[2] - above_feet), home)
        turn = rotations.about((0, 0, 1), facing.yaw_of(entity.keys) - 90)
        item.marker, item.placement = kind, Placement(Frame(item.placement.position, turn))
        if item.properties.pop(keys.MARKER, None):
            item.name = entity.keys.get("targetname") or item.name

    def add_block(
        self,
        brush: Brush,
        polytope: Polytope | str,
        entity: Entity,
        parent: Item | None,
        home: Collection,
        omitted: bool,
    ) -> None:
        self.count += 1
        if isinstance(polytope, str):
            raise SetoutError(Reason.BAD_VALUE, polytope)
        key = polytope.corners.tobytes() + polytope.normals.tobytes()
        pattern = self._patterns.get(key) or self._patterns.setdefault(key, _Pattern(polytope, self._per_unit))
        at = vec3(map(operator.add, polytope.low, pattern.offset))
        placement = self._placement(at, pattern.rotation, parent, "Its position")
        item = Item(f"Brush {self.count:0{self._digits}}", placement, pattern.block, (home,), parent=parent)
        owner = entity.keys.get("classname", "") if parent else ""
        item.solid, item.brush = pattern.solid, alignment.remembered(brush, at, pattern.axes, owner)

        textures = [brush.textures[face] for face in polytope.faces]
        distinct = dict.fromkeys(textures)
        base = max(distinct, key=textures.count)
        alignments = [brush.alignments[face] for face in polytope.faces]
        item.material = _material(base)
        item.collision = "NEITHER" if omitted else contents.role_of(entity.keys, textures, alignments)
        if len(distinct) > 1:
            painted = ((name, brush.textures[face]) for name, face in pattern.brush_faces.items())
            item.face_materials = {name: _material(texture) for name, texture in painted if texture != base}
        self._level.items.append(item)

    def _placement(self, at: Vec3, rotation: rotations.Quat, parent: Item | None, what: str) -> Placement:
        (start, mount), base = self._places[parent], ZERO if parent else self._level.setting.origin
        position = vec3([base[axis] + (at[axis] - start[axis]) / self._per_unit for axis in range(3)])
        if max(map(abs, position)) > MAX_COORDINATE:
            raise SetoutError(Reason.OVER_LIMIT, f"{what} is too far away")
        return Placement(Frame(position, rotation), mount)


def _material(texture: str) -> str | None:
    return None if texture in ("", keys.NO_TEXTURE) else texture
