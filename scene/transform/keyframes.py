"""Keyframes on an object's transform: finding them, and inserting them as Blender's auto keying does."""

from collections.abc import Iterable, Iterator

import bpy

from . import channels, constraints


def animates_location(obj: bpy.types.Object) -> bool:
    if not obj.animation_data:
        return False
    return bool(constraints.driven_indices(obj, "location")) or any(
        curve.data_path == "location" for curve in curves(obj)
    )


def curves(obj: bpy.types.Object) -> Iterator[bpy.types.FCurve]:
    animation = obj.animation_data
    if animation is None:
        return
    for user in (animation, *(strip for track in animation.nla_tracks for strip in track.strips)):
        if user.action is None:
            continue
        # Blender 4.4 put curves into slots, and 5.0 removed the older way to them.
        if getattr(user, "action_slot", None) is not None:
            bags = (strip.channelbag(user.action_slot) for layer in user.action.layers for strip in layer.strips)
            yield from (curve for bag in bags if bag for curve in bag.fcurves)
        else:
            yield from getattr(user.action, "fcurves", ())


def auto_key(objects: Iterable[bpy.types.Object], *, moved: bool, turned: bool) -> None:
    settings = bpy.context.scene.tool_settings
    if not settings.use_keyframe_insert_auto:
        return
    if settings.use_keyframe_insert_keyingset and bpy.context.scene.keying_sets_all.active:
        bpy.ops.anim.keyframe_insert_by_name(type=bpy.context.scene.keying_sets_all.active.bl_idname)
        return
    preferences = bpy.context.preferences.edit
    only_needed = preferences.use_auto_keyframe_insert_needed
    options = {"INSERTKEY_NEEDED"} if only_needed else set()
    replacing = settings.auto_keying_mode == "REPLACE_KEYS"
    if replacing:
        options.add("INSERTKEY_REPLACE")
    for obj in objects:
        if not obj.is_editable or (obj.override_library and obj.override_library.is_system_override):
            continue
        keyed = {curve.data_path for curve in curves(obj)}
        for path, changed in (("location", moved), (channels.rotation_path(obj), turned), ("scale", False)):
            available = path in keyed or not (replacing or preferences.use_keyframe_insert_available)
            if available and (changed or not only_needed):
                obj.keyframe_insert(path, group="Object Transforms", options=options)
