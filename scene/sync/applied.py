"""Apply and Set Origin, which move a block's mesh within its object and the object the other way."""

import bpy
import numpy as np

from ...model import rotations
from ...model.errors import SetoutError
from ...model.frames import Frame, Placement
from ...model.geometry.tolerances import FOLDED
from ...model.solids import build
from ...model.solids.recognition import meant, meant_rotation, noise_of
from ...model.vectors import Array, Vec3, finite_numbers, vec3
from .. import store
from ..edit import guards
from ..store import blocks, locks, meshes
from ..transform import pivots, placements, transforms

# On the mesh's record: where the block is within the mesh, as three rows of four.
_KEY = "applied"


def repair(obj: bpy.types.Object) -> None:
    """For a block whose mesh Blender has just changed."""
    if not blocks.has_record(obj) or obj.data.is_editmode or guards.is_linked(obj.data) or guards.is_linked(obj):
        return
    try:
        if blocks.is_as_written(obj.data):
            return
        note(obj)
        if not locks.is_locked(obj):
            guards.check_mesh(obj)
            blocks.catch_up(obj.data)
        # Blender's transform locks do not stop these operators. Nothing is lost by taking them back.
        elif _has_left_its_frame(obj) and blocks.moved_within(obj.data) is not None and _within(obj.data) is not None:
            rebuild(obj)
    except SetoutError:
        # A damaged record, or a locked twin. The sidebar says so.
        return


def note(obj: bpy.types.Object) -> None:
    """Only the object's having moved at the same time tells these from a move of the points in Edit Mode."""
    record, mesh = store.readable_record(obj), obj.data
    if record is None or not len(mesh.vertices) or not (placements.has_moved(obj) or _is_turned_by_mirror(obj)):
        return
    matrix = blocks.moved_within(mesh)
    if matrix is None:
        # It was edited as well, so only the object can tell. Its mesh must bear that out.
        now, before = placements.read(obj), _within(mesh)
        step = now.mount.linear @ np.subtract(placements.last_location(record), obj.location)
        was = Placement(record.frame, now.mount, now.scale)
        before = np.identity(4)[:3] if before is None else before
        matrix = np.linalg.pinv(now.linear) @ np.column_stack((was.linear, step)) @ np.vstack((before, (0, 0, 0, 1)))
        centre, points = (*np.mean(build(blocks.stored(mesh)).solid.bounds, axis=0), 1), meshes.points(mesh)
        seen = (points.min(axis=0) + points.max(axis=0)) / 2
        if not np.linalg.norm(matrix @ centre - seen) < np.linalg.norm(before @ centre - seen):
            return
    mesh[store.KEY][_KEY] = matrix.ravel().tolist()


def rebuild(obj: bpy.types.Object) -> None:
    """Writes the block's own mesh. The objects that show it take back what was applied, so that it stays in place."""
    mesh = obj.data
    block, matrix = blocks.stored(mesh), _within(mesh)
    if matrix is None:
        blocks.write(mesh, block, blocks.writable_solid(block))
        return
    points, users = build(block).solid.vertices, [user for user in bpy.data.objects if user.data == mesh]
    noise = noise_of(points @ matrix[:, :3].T + matrix[:, 3]) + noise_of(points)
    rotation = meant_rotation(_unmirrored(matrix[:, :3]), 4 * noise / float(np.ptp(points, axis=0).max()))
    inner = Frame(vec3(meant(matrix[:, 3], noise)), rotation)
    # Without a note or a lock it may as well have been scaled in Edit Mode, which a rebuild discards.
    keeps_size = _KEY in mesh[store.KEY] or any(map(locks.is_locked, users))
    stretch = np.diag(rotations.to_matrix(rotation).T @ matrix[:, :3]) if keeps_size else np.ones(3)
    scale = [
        float(meant(factor, 4 * noise / size)) for factor, size in zip(stretch, np.ptp(points, axis=0), strict=True)
    ]
    seats = [(user, _seat(user, inner, vec3(scale), noise)) for user in users]
    blocks.write(mesh, block, blocks.writable_solid(block))
    for user, seat in seats:
        if not guards.is_linked(user):
            pivots.write(user, seat)


def _is_turned_by_mirror(obj: bpy.types.Object) -> bool:
    """A child gets its parent's applied mirror as a half turn, and a mesh that is mirrored along all three axes."""
    matrix = blocks.moved_within(obj.data) if obj.parent and _has_left_its_frame(obj) else None
    return matrix is not None and bool((np.diag(matrix) < 0).all())


def _has_left_its_frame(obj: bpy.types.Object) -> bool:
    record = store.readable_record(obj)
    return record is not None and placements.read(obj).frame != record.frame


def _within(mesh: bpy.types.Mesh) -> Array | None:
    fitted = blocks.moved_within(mesh)
    if _KEY not in mesh[store.KEY]:
        # Applying rotation or scale alone leaves the location as it is, and the block around its origin.
        return None if fitted is None or fitted[:, 3].any() else fitted
    noted = np.reshape(finite_numbers(mesh[store.KEY][_KEY], 12, "The applied transform"), (3, 4))
    return noted if fitted is None else fitted


def _unmirrored(linear: Array) -> Array:
    """A mirror is put down to the axis that has gone furthest the other way."""
    if np.linalg.det(linear) > 0:
        return linear
    flipped: Array = linear * (1 - 2 * np.identity(3)[(np.diag(linear) / np.linalg.norm(linear, axis=0)).argmin()])
    return flipped


def _seat(obj: bpy.types.Object, inner: Frame, scale: Vec3, noise: float) -> Placement:
    """With the stored doubles, if that is where it comes back to."""
    now, record = placements.read(obj), store.readable_record(obj)
    inner = Frame(vec3(np.multiply(inner.translation, now.scale)), inner.rotation)
    seat = pivots.within(now, inner, vec3(np.multiply(now.scale, scale)))
    transforms.check_storable(obj, seat)
    if record is None:
        return seat
    stored, frame = record.frame, seat.frame
    slack = noise + noise_of(np.array(obj.location))
    near = np.abs(np.subtract(stored.translation, frame.translation)) <= slack
    rotation = stored.rotation if rotations.gap(stored.rotation, frame.rotation) < FOLDED else frame.rotation
    return Placement(
        Frame(vec3(np.where(near, stored.translation, frame.translation)), rotation), now.mount, seat.scale
    )
