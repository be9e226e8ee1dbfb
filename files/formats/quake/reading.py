"""A .map as a level: a block for each brush, an empty for each entity, and a collection for each layer or group."""

import operator
from collections.abc import Callable
from functools import cached_property
from typing import Any

from ....model import rotations
from ....model.errors import Reason, SetoutError
from ....model.frames import MAX_COORDINATE, WORLD, Frame, Mount, Placement
from ....model.solids import Block
from ....model.vectors import ZERO, Vec3, vec3
from ..level import MAP_KEY, Collection, Item, Level, Setting
from ..limits import MAX_NESTING
from . import alignment, keys, shapes, syntax
from .brushes import Polytope, polytopes
from .syntax import Brush, Entity


def read(
    text: str, name: str, scene: Setting, progress: Callable[[float], object], *, units_per_metre: object = None
) -> Level:
    """The map's zero is at the working origin."""
    scale = keys.checked_scale(keys.UNITS_PER_METRE if units_per_metre is None else units_per_metre)
    level = Level(scene)
    entities = syntax.Parser(text, level.warnings).entities()
    progress(0.2)
    if not any(entity.keys.get("classname") == keys.WORLD for entity in entities):
        entities.insert(0, Entity(keys={"classname": keys.WORLD}))
    game = syntax.game_of(text)
    homes = _homes(entities, Collection(name), level)
    brushes = [brush for entity in entities for brush in entity.brushes]
    maker, solids = _Maker(level, scale * scene.metres_per_unit, len(brushes)), iter(polytopes(brushes))
    for entity, home in zip(entities, homes, strict=True):
        own = [next(solids) for _ in entity.brushes]
        classname = entity.keys.get("classname", "")
        parent = None
        if classname == keys.WORLD:
            world = maker.add_empty(entity, ZERO, home)
            world.properties[MAP_KEY] = {"units_per_metre": scale} | ({"game": game} if game else {})
        elif classname != keys.GROUPING:
            parent = maker.add_empty(entity, _place_of(entity, own, level), home)
        for brush, polytope in zip(entity.brushes, own, strict=True):
            try:
                maker.add_block(brush, polytope, classname, parent, home)
            except SetoutError as error:
                if error.reason is Reason.NO_KERNEL:
                    raise
                level.warnings.append(f"The brush at line {brush.line} was skipped: {error}")
            if maker.count % 200 == 0:
                progress(0.3 + 0.7 * maker.count / len(brushes))
    return level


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
    if MAP_KEY in entity.keys:
        level.warnings.append(f"The key '{MAP_KEY}' of the entity at line {entity.line} was left out: it is Setout's")
    return {key: value for key, value in entity.keys.items() if key not in (keys.LAYER, keys.GROUP, MAP_KEY)}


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


class _Pattern:
    """What all the brushes of one shape have in common, wherever they are. Maps repeat their brushes."""

    def __init__(self, polytope: Polytope, per_unit: float) -> None:
        shape, self.offset, axes = shapes.simplest(polytope, per_unit)
        self.block, self.solid = Block(shape), shape.solid()
        self.rotation = rotations.IDENTITY if axes is None else rotations.from_matrix(axes)
        linear = (
            (per_unit, 0, 0, 0, per_unit, 0, 0, 0, per_unit) if axes is None else (axes * per_unit).ravel().tolist()
        )
        self.axes_and_size = " ".join(map(str, (*linear, *shape.size)))
        self._polytope, self._axes = polytope, axes

    @cached_property
    def brush_faces(self) -> dict[str, int]:
        """The brush's face for each of the block's."""
        faces = self._polytope.faces
        normals = self._polytope.normals.take(faces, axis=0)
        alike = self.solid.topology.normals @ (normals if self._axes is None else normals @ self._axes).T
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

    def add_block(
        self, brush: Brush, polytope: Polytope | str, classname: str, parent: Item | None, home: Collection
    ) -> None:
        self.count += 1
        if isinstance(polytope, str):
            raise SetoutError(Reason.BAD_VALUE, polytope)
        key = polytope.corners.tobytes() + polytope.normals.tobytes()
        pattern = self._patterns.get(key) or self._patterns.setdefault(key, _Pattern(polytope, self._per_unit))
        at = vec3(map(operator.add, polytope.low, pattern.offset))
        placement = self._placement(at, pattern.rotation, parent, "Its position")
        item = Item(f"Brush {self.count:0{self._digits}}", placement, pattern.block, (home,), parent=parent)
        item.solid, item.brush = pattern.solid, alignment.remembered(brush, at, pattern.axes_and_size)

        textures = [brush.textures[face] for face in polytope.faces]
        distinct = dict.fromkeys(textures)
        base = max(distinct, key=textures.count)
        item.material, item.collision = _material(base), keys.collision_of(classname, distinct)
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
