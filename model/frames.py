"""Where an object is: its own frame, what that frame is mounted on, and the moves and turns between the two."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from . import rotations
from .errors import Reason, SetoutError
from .geometry.tolerances import ROUNDING, SQUARE
from .rotations import IDENTITY, Quat
from .vectors import ZERO, Array, Vec3, Vector, finite_vec3, vec3

# A double still resolves about a tenth of a millimetre here, and the Earth is 1e7 m across.
MAX_COORDINATE = 1e12

_NO_CHANGE = np.identity(3)
_NO_CHANGE.flags.writeable = False


def coordinates(values: object, what: str) -> Vec3:
    x, y, z = point = finite_vec3(values, what)
    if max(abs(x), abs(y), abs(z)) > MAX_COORDINATE:
        raise SetoutError(Reason.OVER_LIMIT, f"{what} must be within {MAX_COORDINATE:g} of zero")
    return point


@dataclass(frozen=True)
class Frame:
    """A local translation and rotation. Without a parent the translation is the true position, origin included."""

    translation: Vec3 = ZERO
    rotation: Quat = IDENTITY

    @staticmethod
    def checked(translation: object, rotation: object = IDENTITY) -> "Frame":
        return Frame(coordinates(translation, "A position"), rotations.normalised(rotation))


@dataclass(frozen=True, eq=False)
class Mount:
    """All that lies between a frame and the world: parents, the parent inverse and delta transforms.

    A local point is at `anchor + (offset + linear @ point)`. The large part, `anchor`, is kept apart from the small
    ones so that it is added once, last, and costs them no digits.
    """

    anchor: Vec3 = ZERO
    offset: Vec3 = ZERO
    linear: Array = field(default_factory=lambda: _NO_CHANGE)
    delta_rotation: Quat = IDENTITY

    @cached_property
    def rotation(self) -> Quat:
        """What a frame's rotation is composed with to give the world orientation."""
        if self.linear is _NO_CHANGE:
            return self.delta_rotation
        return rotations.compose(rotations.nearest_rotation(self.linear), self.delta_rotation)

    @cached_property
    def inverse(self) -> Array:
        if self.linear is _NO_CHANGE:
            return _NO_CHANGE
        sizes = np.linalg.svd(self.linear, compute_uv=False) if np.isfinite(self.linear).all() else np.zeros(3)
        if sizes[2] <= ROUNDING * sizes[0]:
            raise SetoutError(Reason.FLAT_PARENT, "The object's parent is scaled to nothing along an axis")
        return np.linalg.inv(self.linear)

    def reach(self, translation: Vector) -> Array:
        """From the anchor to a local point, in world axes."""
        return self.offset + self.linear @ translation

    def to_world(self, translation: Vector) -> Vec3:
        return vec3(self.anchor + self.reach(translation))

    def to_local(self, position: Vector) -> Vec3:
        return vec3(self.inverse @ (np.subtract(position, self.anchor) - self.offset))


WORLD = Mount()


@dataclass(frozen=True, eq=False)
class Placement:
    """A frame on its mount. The methods that change it return the new, absolute frame."""

    frame: Frame = Frame()
    mount: Mount = WORLD
    scale: Vec3 = (1.0, 1.0, 1.0)

    @cached_property
    def position(self) -> Vec3:
        return self.frame.translation if self.mount is WORLD else self.mount.to_world(self.frame.translation)

    @cached_property
    def orientation(self) -> Quat:
        if self.mount is WORLD:
            return self.frame.rotation
        return rotations.normalised(rotations.compose(self.mount.rotation, self.frame.rotation))

    @cached_property
    def axes(self) -> Array:
        """The object's own axes as world columns, before its scale. A scaled parent stretches and shears them."""
        return self.mount.linear @ rotations.to_matrix(
            rotations.compose(self.mount.delta_rotation, self.frame.rotation)
        )

    @cached_property
    def directions(self) -> Array:
        """`axes`, each at length one."""
        lengths = np.linalg.norm(self.axes, axis=0)
        return self.axes / np.where(lengths > 0, lengths, 1.0)

    @cached_property
    def linear(self) -> Array:
        """Maps the directions of the object's mesh to the world's."""
        return _NO_CHANGE if self.is_square else self.axes * self.scale

    @property
    def is_square(self) -> bool:
        """Whether `linear` is the identity, as it is for most blocks. That is quicker to tell than to work out."""
        return self.mount is WORLD and self.frame.rotation == IDENTITY and self.scale == (1.0, 1.0, 1.0)

    def hand(self, side: str) -> str:
        """A "LEFT" or "RIGHT" as seen in the world, in the object's own space. A mirror swaps them."""
        is_swapped = side in ("LEFT", "RIGHT") and np.linalg.det(self.linear[:2, :2]) < 0
        return {"LEFT": "RIGHT", "RIGHT": "LEFT"}[side] if is_swapped else side

    def to_world(self, points: Vector) -> Array:
        return self.position + np.asarray(points) @ self.linear.T

    def offset_to(self, other: "Placement") -> Array:
        """From this object to another, without passing through two large world positions."""
        anchors = np.subtract(other.mount.anchor, self.mount.anchor)
        return anchors + (other.mount.reach(other.frame.translation) - self.mount.reach(self.frame.translation))

    def seen_from(self, point: Vector) -> "Placement":
        """In a space whose zero is at that position."""
        if self.mount is WORLD:
            return replace(self, frame=Frame(vec3(np.subtract(self.position, point)), self.frame.rotation))
        return replace(self, mount=replace(self.mount, anchor=vec3(np.subtract(self.mount.anchor, point))))

    def carrying(self, linear: Array, offset: Vector) -> Mount:
        """The mount of a child that hangs from this object by the given local transform."""
        reach = self.linear @ offset
        if self.mount is WORLD:
            return Mount(self.frame.translation, vec3(reach), self.linear @ linear)
        anchor = self.mount.anchor
        return Mount(anchor, vec3(self.mount.reach(self.frame.translation) + reach), self.linear @ linear)

    def moved(self, delta: Vector) -> Frame:
        return Frame(vec3(self.frame.translation + self.mount.inverse @ delta), self.frame.rotation)

    def placed_at(self, position: Vector) -> Frame:
        if vec3(position) == self.position:
            return self.frame
        # The way through a large world position would round the local axes that the change does not touch.
        untouched = self.mount.inverse @ np.subtract(position, self.position) == 0
        local = np.where(untouched, self.frame.translation, self.mount.to_local(position))
        return Frame(vec3(local), self.frame.rotation)

    def oriented(self, orientation: Quat) -> Frame:
        if orientation == self.orientation:
            return self.frame
        return Frame(self.frame.translation, rotations.compose(rotations.inverse(self.mount.rotation), orientation))

    def turned(self, turn: Quat, to_pivot: Vector = ZERO) -> Frame:
        """Turned in world axes, about a pivot given relative to the object."""
        if turn == IDENTITY:
            return self.frame
        rotation = self.oriented(rotations.compose(turn, self.orientation)).rotation
        return Frame(self._swung(turn, to_pivot), rotation)

    def turned_locally(self, turn: Quat, to_pivot: Vector = ZERO) -> Frame:
        """Turned about the object's own axes."""
        if turn == IDENTITY:
            return self.frame
        return Frame(self._swung(self.in_world(turn), to_pivot), rotations.compose(self.frame.rotation, turn))

    def in_world(self, local_turn: Quat) -> Quat:
        return rotations.compose(rotations.compose(self.orientation, local_turn), rotations.inverse(self.orientation))

    def _swung(self, turn: Quat, to_pivot: Vector) -> Vec3:
        if not any(to_pivot):
            return self.frame.translation
        return self.moved(to_pivot - rotations.to_matrix(turn) @ to_pivot).translation


def standing_as(position: Vec3, linear: Array, like: Vec3 = (1.0, 1.0, 1.0)) -> Placement:
    """Without any shear. A mirror is in the signs of `like` if those give one, else on the axis that turns it least."""
    scale = np.linalg.norm(linear, axis=0)
    signs = np.where(np.less(like, 0), -1.0, 1.0)
    if np.linalg.det(linear * signs) < 0:
        signs = np.ones(3)
        signs[np.argmin(np.diag(linear))] = np.sign(np.linalg.det(linear))
    rotation = rotations.nearest_rotation(linear * signs / np.where(scale > 0, scale, 1))
    if rotations.gap(rotation, rotations.IDENTITY) < ROUNDING:
        rotation = rotations.IDENTITY
    return Placement(Frame(position, rotation), scale=vec3(signs * np.where(np.abs(scale - 1) < SQUARE, 1.0, scale)))
