"""Reading a scene's working origin, which BlenderGIS may have moved since Setout stored it."""

import re
from dataclasses import dataclass

import bpy

from ...model.errors import SetoutError
from ...model.frames import coordinates
from ...model.records import MAX_TEXT_LENGTH, ObjectRecord, OriginRecord
from ...model.vectors import ZERO, Vec3
from .. import store

# BlenderGIS's scene properties: map = origin + scale * Blender, in X and Y.
GIS_X, GIS_Y, GIS_CRS, GIS_SCALE = "crs x", "crs y", "SRID", "scale"
# A code, an authority and a code, or a PROJ string. With any other CRS, BlenderGIS calls the scene broken.
_GIS_READS = re.compile(r"([^:]+:)?[0-9]+|(\+[^ :]+( +|$))+")
_NEVER_SET = OriginRecord()


@dataclass(frozen=True)
class Origin:
    position: Vec3 = ZERO
    crs: str = ""
    # What Setout last wrote. Its position differs after BlenderGIS has moved the origin.
    record: OriginRecord = _NEVER_SET
    problem: SetoutError | None = None

    @property
    def stored(self) -> Vec3:
        return self.record.position


def of_scene(scene: bpy.types.Scene) -> Origin:
    plain = store.read(scene)
    problem = None
    try:
        record = _NEVER_SET if plain is None else OriginRecord.from_plain(plain)
    except SetoutError as error:
        # Falling back to zero would send every object to its map coordinates.
        records = (store.readable_record(obj) for obj in scene.objects)
        record, problem = OriginRecord(next((each.origin for each in records if each), ZERO)), error
    gis = gis_origin(scene)
    if gis is None:
        return Origin(record.position, record.crs, record, problem)
    srid = _srid(scene)
    crs = srid if srid and srid != record.srid else record.crs
    return Origin((gis[0], gis[1], record.position[2]), crs, record, problem)


def of_object(obj: bpy.types.Object, record: ObjectRecord | None) -> Origin:
    """The origin of the object's scene. Of several scenes, the one that it was last mirrored in wins.

    An object in no scene, such as one of a kit that is only instanced, keeps the origin that it was mirrored against.
    """
    current = bpy.context.scene
    here = of_scene(current)
    if record.origin == here.position if record else len(bpy.data.scenes) == 1 or holds(current, obj):
        return here
    known = {current: here} | {scene: of_scene(scene) for scene in bpy.data.scenes if scene != current}
    last = record.origin if record else here.position
    likeliest_first = sorted(known, key=lambda scene: last not in (known[scene].position, known[scene].stored))
    return next((known[scene] for scene in likeliest_first if holds(scene, obj)), Origin(last))


def holds(scene: bpy.types.Scene, obj: bpy.types.Object) -> bool:
    # Only `visible_get` is a hash look-up. A name is searched for, and `users_scene` walks every scene in Python.
    if obj.visible_get(view_layer=scene.view_layers[0]):
        return True
    namesake = scene.objects.get(obj.name)
    return namesake is not None and (namesake == obj or obj in scene.objects[:])


def in_no_scene() -> set[bpy.types.Object]:
    return set(bpy.data.objects).difference(*(scene.objects for scene in bpy.data.scenes))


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


def is_stored(scene: bpy.types.Scene, origin: Origin) -> bool:
    return origin.position == origin.stored and origin.record.srid == _srid(scene)


def write(scene: bpy.types.Scene, position: Vec3, crs: str, placed: Vec3) -> None:
    if gis_origin(scene) is not None:
        shared: dict[str, object] = {GIS_X: position[0], GIS_Y: position[1]}
        if GIS_CRS in scene and _GIS_READS.fullmatch(crs):
            shared[GIS_CRS] = crs
        for key, value in shared.items():
            if scene[key] != value:
                scene[key] = value
                # BlenderGIS prefers its longitude and latitude to nothing, and they would now be stale.
                scene.pop("longitude", None)
                scene.pop("latitude", None)
    store.write(scene, OriginRecord(position, crs, _srid(scene), placed).to_plain())


def _srid(scene: bpy.types.Scene) -> str | None:
    if gis_origin(scene) is None:
        return None
    srid = scene.get(GIS_CRS)
    return srid[:MAX_TEXT_LENGTH] if isinstance(srid, str) else ""
