"""Unit quaternions (w, x, y, z) in float64, and their conversions. `mathutils` would round them to float32."""

import math

import numpy as np

from .errors import Reason, SetoutError
from .geometry.tolerances import LAST_DIGITS, NEGLIGIBLE, SLIGHT
from .vectors import AXIS_NAMES, Array, Vec3, Vector, finite_numbers, vec3

Quat = tuple[float, float, float, float]

IDENTITY: Quat = (1.0, 0.0, 0.0, 0.0)


def normalised(values: object) -> Quat:
    w, x, y, z = finite_numbers(values, 4, "An orientation")
    length = math.hypot(w, x, y, z)
    if not NEGLIGIBLE <= length < math.inf:
        raise SetoutError(Reason.BAD_VALUE, f"A quaternion of length {length:g} is no orientation")
    # Dividing again would flip last bits, and writing back what was read must change nothing.
    if abs(length - 1.0) < LAST_DIGITS:
        return (w, x, y, z)
    return (w / length, x / length, y / length, z / length)


def compose(a: Quat, b: Quat) -> Quat:
    """The turn `b`, then the turn `a`."""
    aw, ax, ay, az = a
    bw, bx, by, bz = b
    return (
        aw * bw - ax * bx - ay * by - az * bz,
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
    )


def inverse(q: Quat) -> Quat:
    return (q[0], -q[1], -q[2], -q[3])


def gap(a: Quat, b: Quat) -> float:
    """About half the angle between two orientations, in radians. `q` and `-q` are the same one."""
    return min(math.dist(a, b), math.dist(a, (-b[0], -b[1], -b[2], -b[3])))


def about(axis: Vector, degrees: float) -> Quat:
    length = math.hypot(*axis)
    if not 0.0 < length < math.inf:
        raise SetoutError(Reason.BAD_VALUE, "The axis of a turn needs a direction")
    # Reduced in degrees, where it is exact: a whole turn is then no turn at all.
    reduced = math.remainder(degrees, 360.0)
    half = math.radians(reduced) / 2
    sine, cosine = math.sin(half), (0.0 if abs(reduced) == 180.0 else math.cos(half))
    return (cosine, *vec3(component / length * sine for component in axis))


def to_matrix(q: Quat) -> Array:
    w, x, y, z = q
    matrix = np.array(
        (
            (1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)),
            (2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)),
            (2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)),
        )
    )
    # A quarter turn must map axes onto axes, or a move along one would leak 1e-16 into the others.
    whole = np.rint(matrix)
    return whole + 0.0 if np.abs(matrix - whole).max() < LAST_DIGITS else matrix


def from_matrix(m: Array) -> Quat:
    """The quaternion of a rotation matrix, from the row of its outer product that is best conditioned."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = m.tolist()
    rows = (
        (1 + xx + yy + zz, zy - yz, xz - zx, yx - xy),
        (zy - yz, 1 + xx - yy - zz, xy + yx, xz + zx),
        (xz - zx, xy + yx, 1 - xx + yy - zz, yz + zy),
        (yx - xy, xz + zx, yz + zy, 1 - xx - yy + zz),
    )
    return normalised(rows[max(range(4), key=lambda i: rows[i][i])])


def nearest_rotation(linear: Array) -> Quat:
    """The turn in a matrix that may also scale, shear and mirror. A mirror is negated first, as Blender does."""
    if not np.isfinite(linear).all():
        return IDENTITY
    left, _, right = np.linalg.svd(linear)
    orthogonal = left @ right
    return from_matrix(orthogonal if np.linalg.det(orthogonal) > 0 else -orthogonal)


def from_euler(angles: Vector, order: str = "XYZ") -> Quat:
    result = IDENTITY
    for name in order:
        axis = AXIS_NAMES.index(name)
        if angles[axis]:
            turn = [math.cos(angles[axis] / 2), 0.0, 0.0, 0.0]
            turn[axis + 1] = math.sin(angles[axis] / 2)
            result = compose((turn[0], turn[1], turn[2], turn[3]), result)
    return result


def to_euler(q: Quat, order: str = "XYZ", near: Vector = (0.0, 0.0, 0.0)) -> Vec3:
    """Of all the angles that give `q`, those closest to `near`, so that keyframes do not flip."""
    i, j, k = (AXIS_NAMES.index(name) for name in order)
    parity = 1.0 if (j - i) % 3 == 1 else -1.0
    m = to_matrix(q).tolist()
    cosine = math.hypot(m[i][i], m[j][i])
    second = math.atan2(-parity * m[k][i], cosine)
    if cosine > SLIGHT**2:
        first = math.atan2(parity * m[k][j], m[k][k])
        third = math.atan2(parity * m[j][i], m[i][i])
        solutions = [(first, second, third), (first + math.pi, math.pi - second, third + math.pi)]
    else:
        # Gimbal lock: only the sum or the difference of the outer angles is known, so the first one stays.
        third = math.atan2(-parity * m[i][j], m[j][j]) + parity * math.copysign(1.0, second) * near[i]
        solutions = [(near[i], second, third)]
    candidates = []
    for solution in solutions:
        angles = [0.0, 0.0, 0.0]
        for axis, angle in zip((i, j, k), solution, strict=True):
            angles[axis] = angle + math.tau * round((near[axis] - angle) / math.tau)
        candidates.append(vec3(angles))
    return min(candidates, key=lambda angles: math.dist(angles, near))


def to_axis_angle(q: Quat) -> tuple[Vec3, float]:
    sine = math.hypot(q[1], q[2], q[3])
    if sine == 0.0:
        return (0.0, 1.0, 0.0), 0.0
    return (q[1] / sine, q[2] / sine, q[3] / sine), 2 * math.atan2(sine, q[0])
