"""Taking objects from one space to another, as between the world and a group. Blocks stay blocks, at a scale of 1."""

from collections.abc import Collection
from contextlib import ExitStack, suppress
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Object

from ...model import rotations
from ...model.commands import Reshape
from ...model.errors import Reason, SetoutError
from ...model.frames import WORLD, Frame, Mount, Placement, standing_as
from ...model.geometry.planes import Plane
from ...model.geometry.tolerances import SQUARE
from ...model.level import copies
from ...model.solids import limits
from ...model.vectors import ZERO, Array, Vec3, vec3
from .. import store
from ..origin import origins
from ..snapshot import members
from ..store import blocks, locks, maps, modifiers
from ..transform import keyframes, placements, transforms
from . import batch, commands, creation

_SAME = np.identity(3)


class Way(NamedTuple):
    """What is at `start` goes to `end`, and is turned, mirrored and scaled about it."""

    start: Vec3
    end: Vec3
    linear: Array = _SAME

    def of(self, placement: Placement) -> tuple[Vec3, Array]:
        offset = self.linear @ Placement(Frame(self.start)).offset_to(placement)
        return vec3(map(limits.tidy, (self.end + offset).tolist())), self.linear @ placement.linear


def check_sound(copy: Object, linear: Array) -> None:
    sizes = np.linalg.svd(linear, compute_uv=False) if np.isfinite(linear).all() else np.zeros(3)
    if sizes[2] <= SQUARE * sizes[0]:
        raise SetoutError(Reason.BAD_VALUE, f"'{copy.name}' is scaled to nothing along an axis")


def is_sheared(linear: Array) -> bool:
    """No object can be that by itself, but only under an unevenly scaled parent."""
    products = linear.T @ linear
    return bool(np.abs(products - np.diag(np.diag(products))).max() > 10 * SQUARE * products.max())


def put(obj: Object, placement: Placement, origin: Vec3) -> None:
    """As a root."""
    if obj.parent:
        obj.parent = None
    if (*obj.delta_location, *obj.delta_rotation_euler, *obj.delta_rotation_quaternion) != (0,) * 6 + (1, 0, 0, 0):
        obj.delta_location = obj.delta_rotation_euler = ZERO
        obj.delta_rotation_quaternion = rotations.IDENTITY
    if (*obj.scale, *obj.delta_scale) != (*placement.scale, 1, 1, 1):
        obj.scale, obj.delta_scale = placement.scale, (1, 1, 1)
    transforms.write(obj, placement, origin)


def hang(obj: Object, parent: Object) -> None:
    """A root gets a parent, and stays where it is."""
    own, above = placements.read(obj), placements.shown(parent)
    with suppress(np.linalg.LinAlgError, SetoutError):
        back = np.identity(4)
        back[:3, :3] = np.linalg.inv(above.linear)
        obj.parent, obj.matrix_parent_inverse = parent, back.T.tolist()
        mount = placements.mount_of(obj)
        transforms.write(obj, Placement(Frame(mount.to_local(own.position), own.frame.rotation), mount, own.scale))


def unhang(objects: Collection[Object]) -> list[Object]:
    """They become roots, and stay where they are. Returns the empties that were needed for that."""
    reader, holders = placements.Reader(), []
    for obj, placement, origin in [(obj, reader.read(obj), reader.origin(obj)) for obj in objects]:
        if _is_tied(obj, placement):
            holders.append(_holder(obj, placement, origin))
        elif obj.parent:
            put(obj, standing_as(placement.position, placement.linear, placement.scale), origin)
    return holders


def carry(objects: Collection[Object], way: Way, origin: Vec3, *, afterwards: ExitStack | None = None) -> list[Object]:
    """One that hangs from none of the others becomes a root. Returns them, and any empties that were needed.

    Closing `afterwards` gives those that were mirrored their own solids back.
    """
    family = list(objects)
    own = set(family)
    family += unhang([obj for obj in family if obj.parent not in own])
    ways = dict.fromkeys(family, way)
    if np.linalg.det(way.linear) < 0:
        # A block that has a negative scale loses it on the way.
        upright = [obj for obj in family if np.linalg.det(placements.read(placements.lineage(obj)[-1]).linear) > 0]
        ways |= dict.fromkeys(upright, _mirrored(upright, way, afterwards) if upright else way)
    reader = placements.Reader()
    for obj, was, way in [(obj, reader.read(obj), ways[obj]) for obj in family if not obj.parent]:
        position, linear = way.of(was)
        if is_sheared(linear):
            put(obj, Placement(Frame(ZERO, was.orientation), scale=was.scale), ZERO)
            family.append(
                _holder(
                    obj, Placement(Frame(ZERO, was.orientation), Mount(position, linear=way.linear), was.scale), origin
                )
            )
            continue
        placement = standing_as(position, linear, was.scale)
        if np.array_equal(way.linear, _SAME) and not any(obj.delta_rotation_euler):
            placement = Placement(Frame(placement.position, was.orientation), scale=was.scale)
        put(obj, placement, origin)
    renew_children(family, origin)
    return family


def renew_children(objects: Collection[Object], origin: Vec3) -> None:
    """A child's record names its origin and its place in the world."""
    reader = placements.Reader(origins.Origin(origin))
    for obj, placement in [(obj, reader.read(obj)) for obj in objects if obj.parent and store.readable_record(obj)]:
        transforms.write(obj, placement, origin)


def _mirrored(family: list[Object], way: Way, afterwards: ExitStack | None) -> Way:
    """Returns the rest of the way. If they cannot be reflected that is all of it, and gives a negative scale."""
    axis = int(np.argmin(np.diag(way.linear)))
    locked = list(filter(locks.is_locked, family))
    for obj in locked:
        locks.write(obj, False)
    try:
        plan = copies.reflect(members.read(family), Plane(way.start, vec3(_SAME[axis])), copy=False)
        if afterwards:
            _give_stand_ins(family, afterwards)
        commands.apply(plan)
        for obj, image in plan:
            assert isinstance(image, Reshape) and image.flip is not None
            if afterwards and (image.block or not batch.has_form(obj)):
                afterwards.callback(maps.note_mirrored, obj, image.flip)
                afterwards.callback(modifiers.mirror, obj, image.flip)
    except SetoutError:
        return way
    finally:
        for obj in locked:
            locks.write(obj, True)
    return way._replace(linear=way.linear * (1 - 2 * _SAME[axis]))


def _give_stand_ins(family: list[Object], afterwards: ExitStack) -> None:
    """Their own meshes are left untouched, with any preview that is open on them. No file keeps an unused mesh."""
    owners: dict[bpy.types.Mesh, list[Object]] = {}
    for obj in family:
        if blocks.has_record(obj) and not (obj.data.is_editmode or obj.data.library):
            owners.setdefault(obj.data, []).append(obj)
    for mesh, objects in owners.items():
        stand_in = mesh.copy()
        afterwards.callback(bpy.data.meshes.remove, stand_in)
        afterwards.callback(_exchange, objects, stand_in, mesh)
        _exchange(objects, mesh, stand_in)


def _exchange(objects: list[Object], old: bpy.types.Mesh, new: bpy.types.Mesh) -> None:
    for obj in objects:
        obj.data = new
    name, old.name = old.name, f"~{old.session_uid}"
    new.name = name


def _is_tied(obj: Object, placement: Placement) -> bool:
    """Whether keyframes would put its own values back, or its parent shears it."""
    drivers = obj.animation_data.drivers if obj.animation_data else ()
    if any(each.data_path.startswith(("location", "rotation", "scale")) for each in (*keyframes.curves(obj), *drivers)):
        return True
    return is_sheared(placement.linear)


def _holder(obj: Object, placement: Placement, origin: Vec3) -> Object:
    """An empty that it hangs from just as it hung before, and that can be moved in its place."""
    holder, hang = creation.empty(f"{obj.name} Base"), np.identity(4)
    for collection in obj.users_collection:
        collection.objects.link(holder)
    frame, mount = placement.frame, placement.mount
    if obj.parent or mount.linear is not WORLD.linear:
        hang[:3, :3] = mount.linear
        base = vec3(mount.to_world(ZERO) - mount.linear @ obj.delta_location[:])
    else:
        base, frame = origin, Frame(vec3(np.subtract(frame.translation, origin)), frame.rotation)
    put(holder, Placement(Frame(base)), origin)
    obj.parent, obj.matrix_parent_inverse = holder, hang.T.tolist()
    transforms.write(obj, Placement(frame, placements.mount_of(obj), placement.scale), origin)
    return holder


def part_data(objects: Collection[Object]) -> None:
    """Twins among them stay twins, but no longer those of any other object."""
    sharing: dict[bpy.types.Mesh, list[Object]] = {}
    for obj in objects:
        if obj.type == "MESH" and obj.data.users > 1 and store.KEY in obj.data and not obj.data.library:
            sharing.setdefault(obj.data, []).append(obj)
    for mesh, (first, *rest) in sharing.items():
        if mesh.users > 1 + len(rest) + mesh.use_fake_user:
            creation.unshare(first)
            for obj in rest:
                obj.data = first.data
