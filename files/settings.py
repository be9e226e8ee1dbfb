"""A scene's units, origin, CRS and player, and what a load may change of them."""

import math

import bpy

from ..model.errors import Reason, SetoutError
from ..model.vectors import ZERO
from ..scene.edit import guards
from ..scene.origin import origins, recentring
from ..scene.store import blocks, groups, markers, units
from ..scene.transform import placements
from .formats import projection
from .formats.level import Level, Setting

# From here on, float32's steps are over a millimetre.
_FAR_IN_METRES = 16_000
_USUAL_UNITS = ("METRIC", "METERS")


def of_scene(scene: bpy.types.Scene) -> Setting:
    origin = origins.of_scene(scene)
    player = markers.player(scene) if markers.PLAYER_KEY in scene else None
    system = scene.unit_settings.system
    shown = (system, "ADAPTIVE" if system == "NONE" else scene.unit_settings.length_unit)
    metres = units.of_scene(scene).metres_per_unit
    return Setting(metres, origin.position, origin.crs, player, None if shown == _USUAL_UNITS else shown)


def check_fits(given: Setting, scene: bpy.types.Scene) -> None:
    if guards.is_linked(scene) or scene.override_library:
        raise SetoutError(Reason.LINKED, f"The scene '{scene.name}' is linked from another file")
    own = of_scene(scene)
    projection.check_same(given.crs, own.crs)
    if given.metres_per_unit != own.metres_per_unit and _has_blocks(scene):
        scales = f"Its unit is {given.metres_per_unit:g} m, but that of the scene's blocks is {own.metres_per_unit:g} m"
        raise SetoutError(Reason.BAD_VALUE, f"{scales}. Change the Unit Scale, or load it into another scene")


def adopt(level: Level, scene: bpy.types.Scene) -> None:
    """The scene takes from the level what it has not settled for itself. Only the first step can be refused."""
    given, own = level.setting, of_scene(scene)
    distance = math.dist(given.origin, own.origin) * given.metres_per_unit
    takes_crs, has_blocks = bool(given.crs and not own.crs), _has_blocks(scene)
    if distance and own.origin == ZERO and (takes_crs or not has_blocks):
        reader = placements.Reader()
        places = (reader.read(obj).position for obj in scene.objects if not obj.parent)
        if distance < _FAR_IN_METRES or any(math.dist(at, given.origin) < math.hypot(*at) for at in places):
            recentring.move_origin(scene, given.origin)
        else:
            # What is there was made with no place on the map in mind, and should stay in view.
            recentring.place_scene(scene, given.origin)
            if has_blocks:
                level.warnings.append(
                    "The scene now stands at the file's origin, and its blocks' true positions with it"
                )
    elif distance > _FAR_IN_METRES and takes_crs:
        recentring.move_origin(scene, given.origin)
    elif distance > _FAR_IN_METRES:
        level.warnings.append(
            f"It lies {distance / 1000:,.0f} km from the working origin. Move the origin to work on it"
        )
    if takes_crs:
        recentring.set_crs(scene, given.crs)
    if given.metres_per_unit != own.metres_per_unit:
        scene.unit_settings.scale_length = given.metres_per_unit
        if scene.unit_settings.system == "NONE":
            scene.unit_settings.system = "METRIC"
    if given.shown_units and not own.shown_units and not has_blocks:
        scene.unit_settings.system, unit = given.shown_units
        if scene.unit_settings.system != "NONE":
            scene.unit_settings.length_unit = unit
    if given.player and not own.player:
        markers.set_player(scene, given.player)


def _has_blocks(scene: bpy.types.Scene) -> bool:
    return any(blocks.has_record(obj) or groups.of(obj) for obj in scene.objects)
