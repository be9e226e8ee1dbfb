"""Giving an object a new origin, axes and scale within its own space, while its children stay where they are."""

from contextlib import suppress

import bpy
import numpy as np

from ...model import rotations
from ...model.commands import moved
from ...model.errors import Reason, SetoutError
from ...model.frames import Frame, Placement
from ...model.vectors import Vec3
from ..edit import guards
from . import channels, keyframes, placements, transforms


def within(placement: Placement, inner: Frame, scale: Vec3) -> Placement:
    """`inner` is along the object's own axes, in lengths that already have its scale."""
    rotation = rotations.normalised(rotations.compose(placement.frame.rotation, inner.rotation))
    translation = moved(placement, placement.axes @ inner.translation).translation
    return Placement(Frame(translation, rotation), placement.mount, scale)


def check(obj: bpy.types.Object, old: Placement, new: Placement) -> None:
    guards.allowed_frame(obj, old.frame, new.frame, yielding=False)
    transforms.check_storable(obj, new)
    changes = {
        "location": new.frame.translation != old.frame.translation,
        channels.rotation_path(obj): new.frame.rotation != old.frame.rotation,
        "scale": new.scale != old.scale,
    }
    drivers = obj.animation_data.drivers if obj.animation_data else ()
    for curve in (*keyframes.curves(obj), *drivers):
        if changes.get(curve.data_path):
            raise SetoutError(Reason.CONTROLLED, f"The {curve.data_path} of '{obj.name}' is animated, and would change")


def write(obj: bpy.types.Object, new: Placement) -> None:
    reader = placements.Reader()
    old = reader.read(obj)
    local = [child for child in obj.children if not guards.is_linked(child)]
    children = [(child, reader.read(child)) for child in local if (old.frame, old.scale) != (new.frame, new.scale)]
    transforms.write(obj, new)
    if new.scale != old.scale:
        obj.scale, obj.delta_scale = new.scale, (1, 1, 1)
    back = np.identity(4)
    back[:3] = np.linalg.pinv(new.linear) @ np.column_stack((old.linear, new.offset_to(old)))
    for child, was in children:
        # As Blender's Apply does, so that the child's own values and keyframes stay good.
        child.matrix_parent_inverse = (back @ np.array(child.matrix_parent_inverse)).T.tolist()
        with suppress(SetoutError):
            mount = placements.mount_of(child)
            transforms.write(
                child, Placement(Frame(mount.to_local(was.position), was.frame.rotation), mount, was.scale)
            )
