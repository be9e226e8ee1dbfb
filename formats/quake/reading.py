"""A .map as a level: a block for each brush, an empty for each entity, and a collection for each layer or group."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...model import rotations
from ...model.errors import Reason, SetoutError
from ...model.frames import WORLD, Frame, Mount, Placement, coordinates
from ...model.solids import Block, Solid
from ...model.vectors import ZERO, Array, vec3
from ..level import MAP_KEY, Group, Item, Level, Setting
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
    world = Group(name, properties={"classname": keys.WORLD})
    world.properties[MAP_KEY] = {"units_per_metre": scale, "zero": list(scene.origin)}
    if game := syntax.game_of(text):
        world.properties[MAP_KEY]["game"] = game
    homes = _homes(entities, world, level)
    brushes = [brush for entity in entities for brush in entity.brushes]
    maker, solids = _Maker(level, scale * scene.metres_per_unit, len(brushes)), iter(polytopes(brushes))
    for entity, home in zip(entities, homes, strict=True):
        own = [next(solids) for _ in entity.brushes]
        classname = entity.keys.get("classname", "")
        parent = None if classname in (keys.WORLD, keys.GROUPING) else maker.add_empty(entity, own, home)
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


def _homes(entities: list[Entity], world: Group, level: Level) -> list[Group]:
    """The collection that each entity's objects go in. Those of the layers and groups are added to the level."""
    groups = {
        index: Group(entity.keys.get(keys.NAME) or "Group", world, _own_keys(entity, level))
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
        elif entity.keys.get("classname") == keys.WORLD:
            world.properties |= _own_keys(entity, level)
        homes.append(groups.get(index, container))

    def depth(index: int) -> int:
        group: Group | None = groups[index]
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


class _Maker:
    def __init__(self, level: Level, per_unit: float, total: int) -> None:
        self._level, self._per_unit, self._digits = level, per_unit, len(str(total))
        self._zero = np.array(level.setting.origin)
        # Maps repeat their brushes.
        self._made: dict[tuple[Any, ...], tuple[Block, Solid]] = {}
        self._places: dict[Item, Array] = {}
        self.count = 0

    def add_empty(self, entity: Entity, solids: list[Polytope | str], home: Group) -> Item:
        origin = keys.triple(entity.keys.get("origin"))
        if origin is None:
            self._level.warnings.append(f"The origin of the entity at line {entity.line} is not three numbers")
        at = np.array(origin or ZERO)
        corners = [each.corners for each in solids if isinstance(each, Polytope)]
        if corners and "origin" not in entity.keys:
            points = np.concatenate(corners)
            at = np.rint((points.min(axis=0) + points.max(axis=0)) / 2)
        name = " ".join(filter(None, map(entity.keys.get, ("classname", "targetname")))) or "Entity"
        position = coordinates((self._zero + at / self._per_unit).tolist(), f"The entity at line {entity.line}")
        item = Item(name, Placement(Frame(position)), groups=(home,), properties=_own_keys(entity, self._level))
        self._places[item] = at
        self._level.items.append(item)
        return item

    def add_block(
        self, brush: Brush, polytope: Polytope | str, classname: str, parent: Item | None, home: Group
    ) -> None:
        self.count += 1
        if isinstance(polytope, str):
            raise SetoutError(Reason.BAD_VALUE, polytope)
        fit = shapes.simplest(polytope, self._per_unit)
        if fit.values not in self._made:
            shape = fit.kind(*fit.values)
            self._made[fit.values] = Block(shape), shape.solid()
        block, solid = self._made[fit.values]

        rotation = rotations.IDENTITY if fit.axes is shapes.UNTURNED else rotations.from_matrix(fit.axes)
        if parent is None:
            position, mount = self._zero + fit.at / self._per_unit, WORLD
        else:
            position, mount = (fit.at - self._places[parent]) / self._per_unit, Mount(parent.placement.position)
        frame = Frame(coordinates(vec3(position), "Its position"), rotation)
        item = Item(f"Brush {self.count:0{self._digits}}", Placement(frame, mount), block, (home,), parent=parent)
        item.solid = solid
        item.brush = alignment.remembered(brush, fit.at, fit.axes * self._per_unit, block.shape.size)

        textures = [brush.textures[face] for face in polytope.faces]
        distinct = dict.fromkeys(textures)
        base = max(distinct, key=textures.count)
        item.material, item.collision = _material(base), keys.collision_of(classname, distinct)
        if len(distinct) > 1:
            nearest = (solid.topology.normals @ (polytope.normals[polytope.faces] @ fit.axes).T).argmax(axis=1).tolist()
            painted = zip(solid.face_names, nearest, strict=True)
            item.face_materials = {name: _material(textures[at]) for name, at in painted if textures[at] != base}
        self._level.items.append(item)


def _material(texture: str) -> str | None:
    return None if texture in ("", keys.NO_TEXTURE) else texture
