"""Reading a scene's working origin, which BlenderGIS may have moved since Setout stored it."""

from dataclasses import dataclass

import bpy

from ..model.errors import SetoutError
from ..model.frames import coordinates
from ..model.records import MAX_TEXT_LENGTH, ObjectRecord, OriginRecord
from ..model.vectors import ZERO, Vec3
from . import store

# BlenderGIS's scene properties: map = origin + scale * Blender, in X and Y.
GIS_X, GIS_Y, GIS_CRS, GIS_SCALE = "crs x", "crs y", "SRID", "scale"


@dataclass(frozen=True)
class Origin:
    position: Vec3 = ZERO
    # Where it was when Setout last wrote it. The two differ after BlenderGIS has moved the origin.
    stored: Vec3 = ZERO
    crs: str = ""
    problem: SetoutError | None = None


def of_scene(scene: bpy.types.Scene) -> Origin:
    plain = store.read(scene)
    problem = None
    try:
        record = OriginRecord() if plain is None else OriginRecord.from_plain(plain)
    except SetoutError as error:
        # Falling back to zero would send every object to its map coordinates.
        records = (store.readable_record(obj) for obj in scene.objects)
        record, problem = OriginRecord(next((each.origin for each in records if each), ZERO)), error
    gis = gis_origin(scene)
    if gis is None:
        return Origin(record.position, record.position, record.crs, problem)
    crs = scene.get(GIS_CRS)
    crs = crs[:MAX_TEXT_LENGTH] if isinstance(crs, str) else record.crs
    return Origin((gis[0], gis[1], record.position[2]), record.position, crs, problem)


def of_object(obj: bpy.types.Object, record: ObjectRecord | None) -> Origin:
    """The origin of the object's scene. Of several scenes, the one that it was last mirrored in wins."""
    scenes = bpy.data.scenes
    if len(scenes) == 1:
        return of_scene(scenes[0])
    origins = {scene: of_scene(scene) for scene in scenes}
    # `users_scene` searches every scene, so it is asked only when the answer matters.
    if len({(origin.position, origin.stored) for origin in origins.values()}) == 1:
        return origins[scenes[0]]
    own = [origins[scene] for scene in obj.users_scene]
    last = record.origin if record else ZERO
    return next((origin for origin in own if origin.stored == last), own[0] if own else Origin(last, last))


def gis_origin(scene: bpy.types.Scene) -> Vec3 | None:
    """BlenderGIS's origin, unless it draws the map at a scale: Setout's lengths are full size."""
    if GIS_X not in scene or gis_is_scaled(scene):
        return None
    try:
        return coordinates((scene[GIS_X], scene.get(GIS_Y), 0.0), "BlenderGIS's origin")
    except SetoutError:
        return None


def gis_is_scaled(scene: bpy.types.Scene) -> bool:
    return GIS_X in scene and scene.get(GIS_SCALE, 1) != 1


def write(scene: bpy.types.Scene, record: OriginRecord) -> None:
    if gis_origin(scene) is not None:
        for key, value in ((GIS_X, record.position[0]), (GIS_Y, record.position[1])):
            if scene[key] != value:
                scene[key] = value
                # BlenderGIS prefers its longitude and latitude to nothing, and they would now be stale.
                scene.pop("longitude", None)
                scene.pop("latitude", None)
        if record.crs and scene.get(GIS_CRS, record.crs) != record.crs:
            scene[GIS_CRS] = record.crs
    store.write(scene, record.to_plain())
