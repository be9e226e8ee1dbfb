"""The linked groups of a .setout, on reading. It lists their objects among the level's own."""

from typing import Any

from ...model.errors import Reason, SetoutError
from ...model.level.parts import DEEPEST
from .level import Collection, Item, Level, LinkedGroup
from .limits import MAX_ITEMS, unreadable

_Entry = dict[str, Any]
# A few lines can ask for more than any machine can draw.
_MOST_SHOWN = 10 * MAX_ITEMS


def sort_into(
    level: Level, groups: list[_Entry], collections: list[tuple[_Entry, Collection]], items: list[tuple[_Entry, Item]]
) -> None:
    """Each entry comes with what was made of it, parents first."""
    linked = {entry["name"]: LinkedGroup(entry["name"], entry.get("properties", {})) for entry in groups}
    homes: dict[Collection | Item, Level | LinkedGroup] = {}

    def named(entry: _Entry, key: str) -> LinkedGroup | None:
        if key in entry and entry[key] not in linked:
            raise unreadable(f"'{entry['name']}' names the group {entry[key]!r:.80}, which is not there")
        return linked.get(entry.get(key))

    def home_of(entry: _Entry, own: Collection | Item, *related: Collection | Item | None) -> Level | LinkedGroup:
        home = homes[own] = named(entry, "group") or level
        if strays := [each.name for each in related if each and homes[each] is not home]:
            raise unreadable(f"'{own.name}' and '{strays[0]}' must be in the same group, or both in none")
        return home

    for entry, collection in collections:
        home_of(entry, collection, collection.parent).groups.append(collection)
    for entry, item in items:
        home_of(entry, item, item.parent, *item.groups).items.append(item)
        item.copy_of = named(entry, "copy_of")
        if item.copy_of and (item.block or item.marker):
            raise unreadable(f"'{item.name}' is a copy of a group, so it cannot have a shape or be a marker")
    level.linked = list(linked.values())
    _check_nesting(level)


def _check_nesting(level: Level) -> None:
    sizes: dict[LinkedGroup | None, int] = {None: 0}
    for _ in range(DEEPEST):
        known = [each for each in level.linked if all(item.copy_of in sizes for item in each.items)]
        sizes |= {each: sum(1 + sizes[item.copy_of] for item in each.items) for each in known}
    if left := [each.name for each in level.linked if each not in sizes]:
        raise unreadable(f"The group '{left[0]}' contains itself, or holds groups over {DEEPEST} deep")
    if sum(sizes[item.copy_of] for item in level.items) > _MOST_SHOWN:
        raise SetoutError(Reason.OVER_LIMIT, f"Its copies of groups show over {_MOST_SHOWN:,} objects")
