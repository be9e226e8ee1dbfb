"""What a brush is: drawn, solid, both or neither.

The names and flags are those of ericw-tools' qbsp, func_godot, Half-Life's ZHLT and Quake 3's common shaders.
Solid means solid to the player.
"""

import re
from collections.abc import Iterable, Mapping
from fnmatch import translate
from functools import lru_cache
from typing import Any, NamedTuple

from ..level import Collection
from . import keys


class Rule(NamedTuple):
    drawn: bool
    # None leaves it to the brush's other faces.
    solid: bool | None
    # Whether one such face hides its whole brush.
    hides_all: bool = False
    # Patterns, in any case. A texture's may match after any folder.
    classes: str = ""
    textures: str = ""
    # Bits of the first and second of the numbers that Quake 2 and 3 have after a face's scales.
    contents: int = 0
    flags: int = 0


_AUX, _LAVA, _SLIME, _WATER, _MIST = 0x4, 0x8, 0x10, 0x20, 0x40
_AREAPORTAL, _PLAYERCLIP, _MONSTERCLIP, _ORIGIN = 0x8000, 0x10000, 0x20000, 0x1000000
_NODRAW, _HINT, _SKIP = 0x80, 0x100, 0x200

# A face is all that the rules which match it say. What none matches is drawn and solid. So is a face with no texture,
# though ericw-tools 2 hides it: that is how every block without a material is written.
RULES = (
    # For the compiler or the game's logic.
    Rule(
        False,
        False,
        hides_all=True,
        classes="trigger trigger_* func_areaportal func_ladder func_buyzone func_bomb_target func_hostage_rescue",
        textures="hint hintskip origin areaportal clusterportal antiportal lightgrid boundingbox donotenter nodrop",
        contents=_AREAPORTAL | _ORIGIN,
        flags=_HINT,
    ),
    # Nothing by themselves, and an unseen side on any other brush.
    Rule(
        False,
        None,
        textures="trigger aaatrigger common/skip common/nodraw nodrawnonsolid "
        "monsterclip monster_clip clip_mon botclip",
        contents=_MONSTERCLIP,
        flags=_SKIP,
    ),
    # Unseen walls.
    Rule(
        False,
        True,
        textures="clip playerclip player_clip fullclip full_clip weapclip cliphull[123] clipbevel* skip null bevel "
        "solidhint nodraw caulk common/invisible common/slick common/cushion",
        contents=_PLAYERCLIP,
        flags=_NODRAW,
    ),
    # Liquids, mist and illusions.
    Rule(
        True,
        False,
        classes="*_illusionary func_illusionary_visblocker func_water",
        textures="[*]* !* liquids/*",
        contents=_AUX | _LAVA | _SLIME | _WATER | _MIST,
    ),
    # Their unseen sides.
    Rule(False, False, textures="[*]waterskip [*]slimeskip [*]lavaskip contentwater contentempty noclip"),
)
_ROLES = {(True, True): "EXACT", (True, False): "NONE", (False, True): "ONLY", (False, False): "NEITHER"}


def role_of(entity: Mapping[str, str], textures: Iterable[str], alignments: Iterable[str]) -> str:
    """The collision role of a brush with these faces, in an entity with these keys."""
    if entity.get("_omitbrushes", "0") not in ("0", ""):
        return "NEITHER"
    return _role(entity.get("classname", ""), frozenset(zip(textures, map(flags_of, alignments), strict=True)))


def is_drawn(texture: str, flags: tuple[int, int] = (0, 0)) -> bool:
    return all(rule.drawn for rule in _rules_of(texture, flags))


def is_omitted(group: Collection | None, world: Mapping[str, Any]) -> bool:
    """Whether its layer is left out of TrenchBroom's exports. The worldspawn has the default layer's keys."""
    while group and group.properties.get(keys.TYPE) != keys.LAYER:
        group = group.parent
    return str((group.properties if group else world).get("_tb_layer_omit_from_export")) == "1"


def flags_of(alignment: str) -> tuple[int, int]:
    """A face's contents and surface flags."""
    return _flags(*alignment.rpartition("]")[1:])


@lru_cache(maxsize=4096)
def _flags(is_valve: str, numbers: str) -> tuple[int, int]:
    flags = numbers.split()[3 if is_valve else 5 :]
    if len(flags) < 3 or not all(re.fullmatch(r"-?\d{1,10}", each) for each in flags[:2]):
        return 0, 0
    return int(flags[0]), int(flags[1])


@lru_cache(maxsize=4096)
def _role(classname: str, faces: frozenset[tuple[str, tuple[int, int]]]) -> str:
    of_class = [rule for rule in RULES if _pattern(rule.classes).match(classname)]
    of_faces = [_rules_of(*face) for face in faces]
    every = [*of_class, *(rule for rules in of_faces for rule in rules)]
    drawn = not any(rule.hides_all for rule in every) and any(all(rule.drawn for rule in rules) for rules in of_faces)
    # One liquid face makes a liquid, whatever its other sides are.
    solid = all(rule.solid is not False for rule in every) and any(map(_is_solid, faces))
    return _ROLES[drawn, solid]


def _is_solid(face: tuple[str, tuple[int, int]]) -> bool:
    """Quake 2's clip stops both players and monsters, and has both bits."""
    return bool(face[1][0] & _PLAYERCLIP) or all(rule.solid for rule in _rules_of(*face))


@lru_cache(maxsize=4096)
def _rules_of(texture: str, flags: tuple[int, int]) -> list[Rule]:
    name = texture.replace("\\", "/")
    return [
        rule
        for rule in RULES
        if rule.contents & flags[0] or rule.flags & flags[1] or _pattern(rule.textures).match(name)
    ]


@lru_cache
def _pattern(names: str) -> re.Pattern[str]:
    return re.compile(f"(?:.*/)?(?:{'|'.join(map(translate, names.split())) or '(?!)'})", re.IGNORECASE)
