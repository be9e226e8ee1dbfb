"""TrenchBroom's linked groups, on writing. A map has every copy in full, as a group that says where it stands."""

import uuid
from dataclasses import replace

import numpy as np

from ....model import own_keys
from ....model.frames import Placement
from ....model.geometry.tolerances import LAST_DIGITS
from ....model.level.parts import role_in_copy
from ....model.vectors import Array
from ..level import Collection, Item, Level, LinkedGroup
from . import keys
from .brushes import on_grid
from .syntax import spelled


def unfolded(level: Level, zero: Array, per_unit: float) -> Level:
    """It shares the level's warnings."""
    items, collections, links = list(level.items), list(level.groups), _links(level)
    # It grows as inner copies come to light.
    for copy in items:
        if (group := copy.copy_of) is None:
            continue
        exact = keys.triple(str(copy.properties.pop(keys.SCALE, "")))
        if exact and np.array_equal(*np.array((exact, copy.placement.scale), np.float32)):
            copy.placement = replace(copy.placement, scale=exact)
        is_entity = copy.properties.get("classname", keys.GROUPING) != keys.GROUPING
        own = {keys.TYPE: keys.GROUP, keys.LINK: links[group], keys.TRANSFORMATION: _text(copy, zero, per_unit)}
        home = Collection(
            copy.name, copy.groups[0] if copy.groups else None, ({} if is_entity else copy.properties) | own
        )
        homes: dict[Collection | None, Collection] = {None: home}
        for inner in group.groups:
            homes[inner] = replace(inner, parent=homes[inner.parent])
        collections += homes.values()
        # What hangs from the copy knows it by identity, so it is changed in place.
        made: dict[Item | None, Item] = {None: copy}
        for item in (each for each in group.items if not each.hidden):
            made[item] = _part(item, copy, made.get(item.parent, copy), homes[item.groups[0] if item.groups else None])
            items.append(made[item])
        copy.groups, copy.properties = (home,), copy.properties if is_entity else {}
    result = replace(level, items=items, groups=collections, linked=[])
    result.warnings = level.warnings
    return result


def _part(item: Item, copy: Item, parent: Item, home: Collection) -> Item:
    own = item.placement
    unscaled = copy.placement.carrying(own.axes, own.position)
    placement = Placement(mount=unscaled, scale=own.scale)
    part = replace(item, placement=placement, parent=parent, groups=(home,))
    part.properties = own_keys.in_copy(copy.properties, item.properties)
    part.collision = role_in_copy(copy.collision, item.collision)
    if item.block:
        part.solid = item.solid
    return part


def _links(level: Level) -> dict[LinkedGroup, str]:
    """One that was loaded keeps its id. A new one's comes from its name, so that the file is the same each time."""
    taken, found = {str(group.properties.get(keys.LINK)) for group in level.groups}, {}
    for group in level.linked:
        link = str(group.properties.get(keys.LINK, ""))
        while not link or link in taken:
            link = str(uuid.uuid5(uuid.NAMESPACE_OID, ascii(group.name) + link))
        taken.add(link)
        found[group] = link
    return found


def _text(copy: Item, zero: Array, per_unit: float) -> str:
    """Row by row, from the group's own space to the map's."""
    matrix, linear = np.identity(4), copy.placement.linear
    matrix[:3, :3] = np.where(np.abs(linear - linear.round()) < 10 * LAST_DIGITS, linear.round(), linear)
    matrix[:3, 3] = on_grid((copy.placement.position - zero) * per_unit)
    return spelled(*(matrix + 0.0).ravel().tolist())
