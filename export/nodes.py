"""The tree that goes into a file, in doubles."""

from dataclasses import dataclass, field

import bpy
import numpy as np

from ..model import rotations
from ..model.vectors import ZERO, Array, Vec3, Vector, vec3

_IDENTITY = np.identity(3)
# Scales and parent inverses are float32, so axes that should be square are only about this square.
_SHEAR_NOISE = 1e-6


@dataclass(eq=False)
class Node:
    """An object, an instance or a collision piece. A parent is always listed before its children."""

    label: str
    parent: "Node | None"
    position: Vec3
    # The throwaway mesh, light or camera, and the object that it was taken from.
    data: bpy.types.ID | None = None
    source: bpy.types.Object | None = None
    # In the parent's space. A root's translation is its true position.
    translation: Vec3 = ZERO
    rotation: Array = field(default_factory=lambda: _IDENTITY)
    scale: Vec3 = (1.0, 1.0, 1.0)
    # What glTF and FBX cannot say with a rotation and a scale, and so has to go into the vertices.
    shear: Array | None = None
    # From the node's space to the world's. It always has an inverse.
    linear: Array = field(default_factory=lambda: _IDENTITY)
    name: str = ""

    def relative_to(self, origin: Vec3) -> Array:
        """The translation in a file whose zero is `origin`."""
        return np.subtract(self.translation, ZERO if self.parent else origin)


def placed(label: str, parent: Node | None, position: Vector, linear: Array) -> Node:
    """The node that has this true position and these world axes."""
    node = Node(label, parent, vec3(position), translation=vec3(position))
    if parent is not None:
        node.translation = vec3(np.linalg.solve(parent.linear, np.subtract(position, parent.position)))
        linear = np.linalg.solve(parent.linear, linear)
    if not np.array_equal(linear, _IDENTITY):
        node.rotation, node.scale, node.shear = _split(linear)
    node.linear = (parent.linear if parent else _IDENTITY) @ (node.rotation * node.scale)
    return node


def _split(linear: Array) -> tuple[Array, Vec3, Array | None]:
    mirror = np.array((-1.0 if np.linalg.det(linear) < 0 else 1.0, 1.0, 1.0))
    rotation = rotations.to_matrix(rotations.nearest_rotation(linear * mirror))
    rest = rotation.T @ linear
    scale = np.diag(rest)
    if (np.abs(rest - np.diag(scale)) < _SHEAR_NOISE * np.abs(scale)).all() and np.abs(scale).min() > 1e-9:
        return rotation, vec3(np.where(np.abs(scale - 1) < 1e-14, 1.0, scale)), None
    return rotation, vec3(mirror), mirror[:, None] * rest
