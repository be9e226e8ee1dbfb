"""Reading where an object is: the stored doubles where they still stand, Blender's values where it has edited them.

Reading never writes.
"""

from dataclasses import replace

import bpy
import numpy as np

from ..model import rotations
from ..model.errors import SetoutError
from ..model.frames import WORLD, Frame, Mount, Placement
from ..model.records import ObjectRecord
from ..model.vectors import ZERO, Array, Vec3, Vector, vec3
from . import channels, constraints, origins, store

# The relative error of a few float32 matrix products: what parenting or shifting costs a value in Blender.
ARITHMETIC_NOISE = 5e-7


def read(obj: bpy.types.Object, *, follow_history: bool = True) -> Placement:
    """The object's frame and mount. A constraint that overrides them is not included: see `shown`."""
    record = store.readable_record(obj)
    origin = origins.of_object(obj, record)
    mount = _mount(obj, origin.position, follow_history)
    scale = vec3(own * delta for own, delta in zip(obj.scale, obj.delta_scale, strict=True))
    return Placement(_reconciled(obj, record, origin, mount, follow_history), mount, scale)


def mount_of(obj: bpy.types.Object) -> Mount:
    return _mount(obj, origins.of_object(obj, store.readable_record(obj)).position, follow_history=True)


def shown(obj: bpy.types.Object, *, follow_history: bool = True) -> Placement:
    """Where the object really is. Only float32 is known of what a constraint decides."""
    placement = read(obj, follow_history=follow_history)
    if not obj.constraints:
        return placement
    moves, turns = constraints.overriding(obj, "location"), constraints.overriding(obj, "rotation")
    if not (moves or turns):
        return placement
    matrix = np.array(obj.matrix_world, dtype=np.float64)
    origin = origins.of_object(obj, store.readable_record(obj)).position
    position = vec3(origin + matrix[:3, 3]) if moves else placement.position
    return Placement(mount=Mount(anchor=position, linear=matrix[:3, :3]))


def needs_evaluation(obj: bpy.types.Object) -> bool:
    """Whether reading it uses something that Blender computes, which is stale until the view layer is updated."""
    return any(each.constraints or (each.parent and not _hangs_plainly(each)) for each in lineage(obj))


def note_native_move(obj: bpy.types.Object) -> None:
    """Far from the origin, a small move could not be told from the rounding of a reparenting that follows it."""
    stored = obj[store.KEY]
    location = obj.location[:]
    try:
        base = ZERO if obj.parent else stored["origin"]
        written = np.array([a - b for a, b in zip(stored["frame"], base, strict=False)], dtype=np.float32)
        if location == tuple(stored.get("seen", written.tolist())):
            return
    except (KeyError, TypeError, ValueError):
        return
    if not obj.animation_data and not obj.library and np.isfinite(location).all() and store.readable_record(obj):
        stored.pop("seen", None)
        if location != tuple(written.tolist()):
            stored["seen"] = location


def lineage(obj: bpy.types.Object | None) -> list[bpy.types.Object]:
    """The object, its parent, and so on up."""
    found = []
    while obj:
        found.append(obj)
        obj = obj.parent
    return found


def parent_inverse(obj: bpy.types.Object) -> tuple[float, ...]:
    return tuple(value for row in obj.matrix_parent_inverse for value in row)


def hangs_as_recorded(obj: bpy.types.Object, record: ObjectRecord) -> bool:
    if not (obj.parent and record.parent):
        return not obj.parent and not record.parent
    return obj.parent.name == record.parent.name and parent_inverse(obj) == record.parent.inverse


def _hangs_plainly(obj: bpy.types.Object) -> bool:
    parent = obj.parent
    follows_path = parent.type == "CURVE" and parent.data.use_path and obj.parent_type == "OBJECT"
    return obj.parent_type in ("OBJECT", "ARMATURE", "LATTICE") and not follows_path


def _mount(obj: bpy.types.Object, origin: Vec3, follow_history: bool) -> Mount:
    delta_location, delta_rotation = vec3(obj.delta_location), channels.read_delta_rotation(obj)
    parent = obj.parent
    carried = bool(obj.constraints) and constraints.carrying(obj) is not None
    if not parent and not carried:
        if delta_location == ZERO and delta_rotation == rotations.IDENTITY:
            return WORLD
        return Mount(offset=delta_location, delta_rotation=delta_rotation)
    hang = None if carried else _hang(obj)
    if hang is not None:
        base = shown(parent, follow_history=follow_history).carrying(hang[:3, :3], hang[:3, 3])
    else:
        hang = _evaluated_mount(obj)
        # A root's translation is stored with the origin in it, which Blender's matrix must not be applied to.
        inside = ZERO if parent else hang[:3, :3] @ origin
        base = Mount(origin, vec3(hang[:3, 3] - inside), hang[:3, :3])
    return Mount(base.anchor, vec3(base.reach(delta_location)), base.linear, delta_rotation)


def _hang(obj: bpy.types.Object) -> Array | None:
    """From the parent's space to the one that the object's location is in, where that is known exactly."""
    inverse = np.array(obj.matrix_parent_inverse, dtype=np.float64)
    if _hangs_plainly(obj):
        return inverse
    if obj.parent_type != "BONE":
        return None
    bone = obj.parent.pose.bones.get(obj.parent_bone) if obj.parent.pose else None
    if bone is None:
        return inverse
    if bone.bone.use_relative_parent:
        return np.array(bone.matrix_channel, dtype=np.float64) @ inverse
    tail = np.array(bone.matrix, dtype=np.float64)
    tail[:3, 3] += tail[:3, 1] * bone.bone.length
    return tail @ inverse


def _evaluated_mount(obj: bpy.types.Object) -> Array:
    # Both matrices come from the evaluated copy, so they agree even when the original has been moved since.
    evaluated = obj.evaluated_get(bpy.context.view_layer.depsgraph) if bpy.context.view_layer.depsgraph else obj
    basis = np.array(evaluated.matrix_basis, dtype=np.float64)
    return np.array(evaluated.matrix_world, dtype=np.float64) @ np.linalg.pinv(basis)


def _reconciled(
    obj: bpy.types.Object, record: ObjectRecord | None, origin: origins.Origin, mount: Mount, follow_history: bool
) -> Frame:
    location = vec3(obj.location)
    rotation, noise = channels.read_rotation(obj)
    base = ZERO if obj.parent else origin.position
    # An override gets its library's record back on loading, and that knows nothing of this file's origin.
    if record is None or (obj.override_library and not obj.parent and record.origin != base):
        return Frame(vec3(np.add(base, location)), rotation)

    stored = record.frame
    stored_base = ZERO if record.parent else record.origin
    written = np.subtract(stored.translation, stored_base)
    untouched = written.astype(np.float32) == np.array(location, dtype=np.float32)
    if rotations.gap(rotation, stored.rotation) <= noise:
        rotation = stored.rotation

    rehung = not hangs_as_recorded(obj, record)
    if rehung and obj.parent and record.parent and parent_inverse(obj) == record.parent.inverse:
        # The parent has only been renamed, unless Blender has also rewritten the location.
        rehung = not (untouched.all() or location == record.seen)
    if not rehung and (obj.parent or record.origin == base or _came_from_elsewhere(obj, record, origin, untouched)):
        return Frame(vec3(np.where(untouched, stored.translation, np.add(stored_base, location))), rotation)

    # Blender has reparented the object, or BlenderGIS has shifted it. Either means to leave it where it was.
    translation = base + np.where(untouched, written, location)
    if record.seen is not None:
        unmoved = written.astype(np.float32) == record.seen
        stored = Frame(vec3(np.where(unmoved, stored.translation, np.add(stored_base, record.seen))), stored.rotation)
    former = _former_place(replace(record, frame=stored), follow_history)
    if former is None:
        return Frame(vec3(translation), rotation)
    try:
        kept = np.array(mount.to_local(former.translation))
    except SetoutError:
        return Frame(vec3(translation), rotation)
    if not rehung:
        kept = np.array(stored.translation)
    gaps = np.abs(kept - base - location)
    stayed = gaps <= ARITHMETIC_NOISE * np.maximum(np.maximum(np.abs(written), np.abs(location)), 1.0)
    if rehung:
        # Blender's matrix products spread the largest number's rounding over all three axes, once per ancestor.
        ancestors = lineage(obj.parent) + lineage(bpy.data.objects.get(record.parent.name) if record.parent else None)
        steps = 2 + len(ancestors)
        places = (np.subtract(former.translation, origin.position), *(each.location[:] for each in ancestors))
        stretch = float(np.abs(mount.inverse).sum(axis=1).max())
        size = max(_largest(written, location), stretch * _largest(*places, written, mount.offset))
        stayed |= gaps.max() <= ARITHMETIC_NOISE * size * steps / 2
        kept_rotation = rotations.normalised(rotations.compose(rotations.inverse(mount.rotation), former.rotation))
        if rotations.gap(rotation, kept_rotation) <= 2 * steps * noise:
            rotation = kept_rotation
    return Frame(vec3(np.where(stayed, kept, translation)), rotation)


def _came_from_elsewhere(obj: bpy.types.Object, record: ObjectRecord, origin: origins.Origin, untouched: Array) -> bool:
    """Appended or pasted from under another origin, and still mirrored against that one.

    A linked object can never be mirrored anew, so it counts as being where it is seen.
    """
    shifted_by_gis = origin.position != origin.stored and not untouched.all()
    return record.origin != origin.stored and not obj.library and not shifted_by_gis


def _former_place(record: ObjectRecord, follow_history: bool) -> Frame | None:
    """The world frame that the object would have, had it been left hanging as recorded, if that is known."""
    parentage = record.parent
    if parentage is None:
        return record.frame
    # Only one step back is followed: the former parent may by now be this object's child.
    parent = bpy.data.objects.get(parentage.name) if follow_history and parentage.name else None
    if parent is None or parent.type == "ARMATURE":
        return parentage.world if record.seen is None else None
    inverse = np.reshape(parentage.inverse, (4, 4))
    former = Placement(record.frame, shown(parent, follow_history=False).carrying(inverse[:3, :3], inverse[:3, 3]))
    return Frame(former.position, former.orientation)


def _largest(*vectors: Vector) -> float:
    return max(1.0, float(np.abs(np.array(vectors)).max()))
