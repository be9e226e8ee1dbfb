"""Setout's own text for a level: JSON in a stable order, laid out so that one edit changes a line or two."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

import numpy as np

from ...model import rotations
from ...model.errors import Reason, SetoutError
from ...model.frames import WORLD, Frame, Placement, coordinates
from ...model.geometry.tolerances import FOLDED
from ...model.records import short_text
from ...model.solids import record
from ...model.solids.parameters import one_of
from ...model.vectors import ZERO, Vec3, finite_number, finite_numbers, vec3
from ...model.walk import Player
from . import json_text, level_text_groups
from .level import SHADER_INPUTS, SHOWN_UNITS, Collection, Item, Level, LinkedGroup, Look, Setting
from .limits import MAX_NESTING, check_count, unreadable

VERSION = 2
_UNSCALED = (1.0, 1.0, 1.0)
_GREY = (0.8, 0.8, 0.8, 1.0)
_OF_BLOCK = ("next_id", "shape", "features")
# Each key of a part, with its type.
_FILE = {"setout": int, "blocks": int, "metres_per_unit": object, "origin": list, "crs": str, "player": dict}
_FILE |= {"units": list, "materials": list, "groups": list, "collections": list, "objects": list}
_LOOK = {"name": str, "color": list, "shader": dict}
_LINKED = {"name": str, "properties": dict}
_GROUP = {"name": str, "group": str, "parent": str, "properties": dict}
_ITEM = {**_GROUP, "collections": list, "parent_inverse": list, "marker": str, "collision": str, "locked": bool}
_ITEM |= {"hidden": bool, "material": str, "face_materials": dict, "brush": str, "scale": list, "rotation": list}
_ITEM |= {
    "position": list,
    "solid_of": str,
    "copy_of": str,
    "smooth": bool,
    "next_id": int,
    "shape": dict,
    "features": list,
}
_TYPES = {int: "a whole number", str: "text", bool: "true or false", list: "a list", dict: "a { } of names and values"}
_ONE_A_LINE = ("properties", "face_materials", "features")


def write(level: Level) -> str:
    setting = level.setting
    blocks = {item: record.block_to_plain(item.block) for item in level.all_items if item.block}
    head: dict[str, Any] = {"setout": VERSION, "blocks": record.VERSION}
    head |= {"metres_per_unit": setting.metres_per_unit, "origin": setting.origin}
    head |= _given(units=setting.shown_units, crs=setting.crs, player=setting.player and asdict(setting.player))
    holders: list[tuple[str, Level | LinkedGroup]] = [("", level), *((group.name, group) for group in level.linked)]
    groups = [
        _given(name=group.name, group=home, parent=group.parent and group.parent.name, properties=group.properties)
        for home, holder in holders
        for group in holder.groups
    ]
    linked = [_given(name=group.name, properties=group.properties) for group in level.linked]
    looks = [_given(name=name, shader=look.shader, color=look.color) for name, look in level.looks.items()]
    level.warn_of("The textures and nodes of {} could not be written", level.textured)
    items = [_item_to_plain(item, blocks.get(item), home) for home, holder in holders for item in holder.items]
    hung = (item for item in level.all_items if item.placement.mount is not WORLD)
    level.warn_of("The shear of {} could not be written", (item.name for item in hung if _is_sheared(item)))
    lines = [f"{_json(key)}: {_json(value)}" for key, value in head.items()]
    for key, entries in (("materials", looks), ("groups", linked), ("collections", groups), ("objects", items)):
        if key == "groups" and not entries:
            continue
        entries.sort(key=lambda entry: entry["name"])
        lines.append(f'"{key}": {_nested("[]", map(_entry_text, entries))}')
    return _nested("{}", lines) + "\n"


def _item_to_plain(item: Item, block: dict[str, Any] | None, home: str) -> dict[str, Any]:
    """What is always there comes last, so that adding a key leaves the commas of the others alone."""
    frame, scale = _frame_and_scale(item)
    plain = _given(
        name=item.name,
        group=home,
        copy_of=item.copy_of and item.copy_of.name,
        parent=item.parent and item.parent.name,
        parent_inverse=item.parent_inverse,
        collections=sorted(group.name for group in item.groups),
        marker=item.marker,
        collision=item.collision != "EXACT" and item.collision,
        locked=item.locked,
        hidden=item.hidden,
        properties=item.properties,
    )
    if item.twin:
        plain["solid_of"] = item.twin.name
    else:
        plain |= _given(material=item.material, face_materials=item.face_materials, brush=item.brush)
        plain |= _given(smooth=item.smooth)
    plain |= _given(
        scale=scale != _UNSCALED and scale, rotation=frame.rotation != rotations.IDENTITY and frame.rotation
    )
    plain["position"] = frame.translation
    if block and item.block and not item.twin:
        if item.block.next_id > max((feature.id for feature in item.block.features), default=0) + 1:
            plain["next_id"] = item.block.next_id
        plain |= {"shape": block["shape"], "features": block.get("features", [])}
    return plain


def _frame_and_scale(item: Item) -> tuple[Frame, Vec3]:
    """An object that hangs from something that is not written stays where it is in the world."""
    placement = item.placement
    frame, scale = placement.frame, placement.scale
    if placement.mount is not WORLD and not item.parent:
        frame = Frame(placement.position, placement.orientation)
        scale = vec3(np.diag(rotations.to_matrix(frame.rotation).T @ placement.linear))
    # Blender holds a scale in float32, whose shortest text reads back the same.
    return frame, vec3(float(str(np.float32(each))) for each in scale)


def _is_sheared(item: Item) -> bool:
    frame, scale = _frame_and_scale(item)
    kept = Placement(frame, scale=scale).linear
    return not item.parent and not np.allclose(kept, item.placement.linear, atol=FOLDED)


def _given(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value}


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _nested(brackets: str, lines: Any) -> str:
    body = ",\n".join(lines)
    return brackets[0] + ("\n" + body if body else "").replace("\n", "\n  ") + "\n" + brackets[1]


def _is_table(value: Any) -> bool:
    """Such as a storey's walls. Unlike a point, a row has values of several kinds."""
    rows = value if isinstance(value, tuple) else ()
    return any(isinstance(row, tuple) and len(set(map(type, row))) > 1 for row in rows)


def _rows(value: Any) -> str:
    return _nested("[]", map(_json, value)) if _is_table(value) else _json(value)


def _entry_text(entry: dict[str, Any]) -> str:
    def text(key: str, value: Any) -> str:
        if key == "shape" and any(map(_is_table, value.values())):
            return _nested("{}", (f"{_json(name)}: {_rows(each)}" for name, each in value.items()))
        if key not in _ONE_A_LINE:
            return _json(value)
        if isinstance(value, list):
            return _nested("[]", map(_json, value))
        return _nested("{}", (f"{_json(name)}: {_json(value[name])}" for name in sorted(value)))

    return _nested("{}", (f'"{key}": {text(key, value)}' for key, value in entry.items()))


def read(text: str, name: str, scene: Setting, progress: Callable[[float], object]) -> Level:
    """It is someone's own work, so whatever is wrong in it stops the load."""
    document = json_text.parse(text)
    version = document.get("setout") if isinstance(document, dict) else None
    if version is not None:
        _check_keys({"setout": version}, _FILE)
    if version is None or version < 1:
        raise unreadable(f'It is not a Setout level: it should start with "setout": {VERSION}')
    blocks = document.get("blocks", record.VERSION)
    if version > VERSION or (type(blocks) is int and blocks > record.VERSION):
        raise SetoutError(Reason.NEWER_FORMAT, "It was written by a newer Setout. Update Setout to load it")
    _check_keys(document, _FILE)
    level = Level(_setting(document, scene))
    for entry in _parents_first(document.get("materials", []), "material", _LOOK, None):
        with _naming(f"The material '{entry['name']}'"):
            level.looks[entry["name"]] = _look(entry)
    groups: dict[str, Collection] = {}
    collections = _parents_first(document.get("collections", []), "collection", _GROUP, MAX_NESTING)
    for entry in collections:
        groups[entry["name"]] = Collection(entry["name"], groups.get(entry.get("parent")), entry.get("properties", {}))
    entries = _parents_first(document.get("objects", []), "object", _ITEM, None)
    items: dict[str, Item] = {}
    for index, entry in enumerate(entries):
        with _naming(f"The object '{entry['name']}'"):
            items[entry["name"]] = _item(entry, items.get(entry.get("parent")), groups, blocks, level.warnings)
        if index % 200 == 0:
            progress(index / len(entries))
    for entry in entries:
        if "solid_of" in entry:
            item, twin = items[entry["name"]], items.get(entry["solid_of"])
            if twin is None or twin.block is None or twin.twin or item.block:
                raise unreadable(f"The object '{item.name}' needs either a shape, or solid_of naming one that has one")
            item.twin, item.block = twin, twin.block
    linked = _parents_first(document.get("groups", []), "group", _LINKED, None)
    level_text_groups.sort_into(
        level,
        linked,
        list(zip(collections, groups.values(), strict=True)),
        list(zip(entries, items.values(), strict=True)),
    )
    return level


def _setting(document: dict[str, Any], scene: Setting) -> Setting:
    unit = finite_number(document.get("metres_per_unit", 1.0), "metres_per_unit")
    if not 1e-9 <= unit <= 1e9:
        raise unreadable(f"metres_per_unit must be from 1e-9 to 1e9, not {unit:g}")
    player = None
    if "player" in document:
        with _naming("The player"):
            _check_keys(document["player"], dict.fromkeys(asdict(Player()), object))
        player = Player(**asdict(Player().scaled(1 / unit)) | document["player"])
    origin = coordinates(document.get("origin", scene.origin), "The origin")
    shown = None
    if (given := document.get("units")) is not None:
        if len(given) != 2:
            raise unreadable('units must be a system and a unit, such as ["IMPERIAL", "FEET"]')
        system = one_of(given[0], tuple(SHOWN_UNITS), "The unit system")
        shown = system, one_of(given[1], SHOWN_UNITS[system], "The unit")
        if system == "NONE" and unit != 1:
            raise unreadable("With no unit system, metres_per_unit must be 1")
    return Setting(unit, origin, short_text(document.get("crs", ""), "The CRS name"), player, shown)


def _look(entry: dict[str, Any]) -> Look:
    _check_keys(given := entry.get("shader", {}), dict.fromkeys(SHADER_INPUTS, object))
    shader: dict[str, Any] = {
        key: finite_number(value, key) if SHADER_INPUTS[key][1] == 1 else finite_numbers(value, 4, key)
        for key, value in given.items()
    }
    return Look(finite_numbers(entry.get("color", shader.get("color", _GREY)), 4, "color"), shader)


def _parents_first(entries: list[Any], noun: str, known: dict[str, Any], deepest: int | None) -> list[Any]:
    check_count(len(entries), f"{noun}s")
    children: dict[str | None, list[Any]] = {None: []}
    for number, entry in enumerate(entries, 1):
        name = entry.get("name") if isinstance(entry, dict) else None
        if not isinstance(name, str) or not name:
            raise unreadable(f"The {noun} number {number} has no name")
        with _naming(f"The {noun} {name!r:.80}"):
            _check_keys(entry, known)
            if short_text(name, "Its name") in children:
                raise unreadable("Another has the same name")
        children[name] = []
    for entry in entries:
        if entry.get("parent") not in children:
            raise unreadable(f"The {noun} '{entry['name']}' has the parent {entry['parent']!r:.80}, which is not there")
        children[entry.get("parent")].append(entry)
    ordered: list[Any] = []
    generation, depth = children.pop(None), 0
    while generation and depth != deepest:
        ordered += generation
        generation, depth = [child for entry in generation for child in children.pop(entry["name"])], depth + 1
    if children:
        why = f"is nested over {deepest} deep" if generation else "is among its own parents, or hangs from one that is"
        raise unreadable(f"The {noun} '{generation[0]['name'] if generation else min(map(str, children))}' {why}")
    return ordered


def _item(entry: Any, parent: Item | None, groups: dict[str, Collection], version: int, warnings: list[str]) -> Item:
    frame = Frame.checked(entry.get("position", ZERO), entry.get("rotation", rotations.IDENTITY))
    inverse = finite_numbers(entry["parent_inverse"], 16, "parent_inverse") if "parent_inverse" in entry else None
    hang = np.reshape(inverse, (4, 4)) if inverse else np.identity(4)
    mount = parent.placement.carrying(hang[:3, :3], hang[:3, 3]) if parent else WORLD
    placement = Placement(frame, mount, coordinates(entry.get("scale", _UNSCALED), "A scale"))
    coordinates(placement.position, "Its true position")
    item = Item(entry["name"], placement, None, (), entry.get("properties", {}), parent, inverse if parent else None)
    for name in entry.get("collections", []):
        if not isinstance(name, str) or name not in groups:
            raise unreadable(f"It is in the collection {name!r:.80}, which is not there")
        item.groups += () if groups[name] in item.groups else (groups[name],)
    item.locked, item.hidden, item.brush = (
        entry.get("locked", False),
        entry.get("hidden", False),
        entry.get("brush", ""),
    )
    item.smooth = entry.get("smooth", False)
    item.collision = one_of(entry.get("collision", "EXACT"), ("EXACT", "RAMP", "NONE", "ONLY", "NEITHER"), "collision")
    item.material, item.face_materials = entry.get("material") or None, entry.get("face_materials", {})
    if not all(name is None or (isinstance(name, str) and name) for name in item.face_materials.values()):
        raise unreadable("face_materials must give each face the name of a material, or null")
    if plain := {key: entry[key] for key in _OF_BLOCK if key in entry}:
        item.block = record.block_from_plain({"version": version} | plain)
        record.block_to_text(item.block)
        _ = item.solid.mesh
        for face in item.face_materials:
            if not item.solid.find(face) and not face.startswith("#"):
                warnings.append(f"'{item.name}' has a material for {face!r:.80}, but no face of that name")
    elif item.material or item.face_materials:
        raise unreadable("It has materials, but no shape")
    if "marker" in entry:
        if plain or "solid_of" in entry:
            raise unreadable("A marker cannot have a shape")
        item.marker = one_of(entry["marker"], ("START", "GOAL"), "marker")
    return item


def _check_keys(entry: dict[str, Any], known: dict[str, Any]) -> None:
    for key, value in entry.items():
        if key not in known:
            raise unreadable(f"The key {key!r:.80} is unknown. The keys are {', '.join(known)}")
        if known[key] not in (object, type(value)):
            raise unreadable(f"{key} must be {_TYPES[known[key]]}, not {json.dumps(value):.80}")


@contextmanager
def _naming(what: str) -> Iterator[None]:
    try:
        yield
    except SetoutError as error:
        raise SetoutError(error.reason, f"{what}: {error}") from None
