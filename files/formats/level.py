"""A level as plain values: what every reader gives, and every writer takes. Lengths are in scene units."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ...model.frames import Placement
from ...model.solids import Block, Solid, build
from ...model.vectors import ZERO, Array, Vec3
from ...model.walk import Player
from .report import Report

# On the worldspawn of a loaded .map, which is an empty at the map's zero: its scale and its game.
MAP_KEY = "setout_map"
# What a look holds of a Principled BSDF: each input's name in Blender, and how many numbers it has.
SHADER_INPUTS = {
    "color": ("Base Color", 4),
    "metallic": ("Metallic", 1),
    "roughness": ("Roughness", 1),
    "alpha": ("Alpha", 1),
    "emission_color": ("Emission Color", 4),
    "emission": ("Emission Strength", 1),
}
# Blender's unit systems, and the units that each can show lengths in.
SHOWN_UNITS = {
    "METRIC": ("ADAPTIVE", "KILOMETERS", "METERS", "CENTIMETERS", "MILLIMETERS", "MICROMETERS"),
    "IMPERIAL": ("ADAPTIVE", "MILES", "FEET", "INCHES", "THOU"),
    "NONE": ("ADAPTIVE",),
}


@dataclass(frozen=True)
class Setting:
    """The scene that a level is in, or is to go in."""

    metres_per_unit: float = 1.0
    origin: Vec3 = ZERO
    crs: str = ""
    player: Player | None = None
    # A system and a unit, unless they are a new scene's.
    shown_units: tuple[str, str] | None = None


@dataclass(frozen=True)
class Look:
    """A material's colour in Solid view and, if it has nodes, its shader's values."""

    color: tuple[float, ...]
    shader: dict[str, Any]


@dataclass(eq=False)
class Collection:
    """A collection."""

    name: str
    parent: "Collection | None" = None
    properties: dict[str, Any] = field(default_factory=dict)


@dataclass(eq=False)
class Item:
    """An object: a block, the lines of a drawing or, with neither, an empty."""

    name: str
    placement: Placement
    block: Block | None = None
    groups: tuple[Collection, ...] = ()
    properties: dict[str, Any] = field(default_factory=dict)
    parent: "Item | None" = None
    # Blender's parent inverse, row by row, unless that is the identity.
    parent_inverse: tuple[float, ...] | None = None
    # The item whose solid this one shares, as after Alt+D.
    twin: "Item | None" = None
    material: str | None = None
    # By face name, where they differ from `material`.
    face_materials: dict[str, str | None] = field(default_factory=dict)
    # The brush that the block was read from, which holds its texture alignment.
    brush: str = ""
    collision: str = "EXACT"
    marker: str | None = None
    locked: bool = False
    hidden: bool = False
    smooth: bool = False
    copy_of: "LinkedGroup | None" = None
    # Pairs of points, in its own space.
    lines: Array | None = None

    @cached_property
    def solid(self) -> Solid:
        assert self.block is not None
        return build(self.block).solid


@dataclass(eq=False)
class LinkedGroup:
    """What its copies show. The items are placed from its pivot."""

    name: str
    properties: dict[str, Any] = field(default_factory=dict)
    items: list[Item] = field(default_factory=list)
    groups: list[Collection] = field(default_factory=list)


@dataclass
class Level(Report):
    """A parent comes before its children, among the items and among the groups."""

    setting: Setting
    items: list[Item] = field(default_factory=list)
    groups: list[Collection] = field(default_factory=list)
    # By the name of the material.
    looks: dict[str, Look] = field(default_factory=dict)
    # The materials that have more to them.
    textured: list[str] = field(default_factory=list)
    linked: list[LinkedGroup] = field(default_factory=list)

    @property
    def all_items(self) -> list[Item]:
        return [item for group in self.linked for item in group.items] + self.items
