"""The tree that goes into a file, in doubles."""

from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np

from ...model import rotations
from ...model.geometry.tolerances import NEGLIGIBLE, ROUNDING, SQUARE
from ...model.solids import Block
from ...model.vectors import ZERO, Array, Vec3, Vector, vec3
from ..store import roles
from ..transform.instancing import Inside
from .surfaces import Surface

IDENTITY = np.identity(3)
UNSCALED = (1.0, 1.0, 1.0)
# From Blender's axes to those of glTF and FBX.
Y_UP = np.array(((1.0, 0, 0), (0, 0, 1), (0, -1, 0)))


@dataclass(eq=False, slots=True)
class Node:
    """An object, an instance or a collision piece. A parent is always listed before its children."""

    label: str
    parent: "Node | None"
    position: Vec3
    # In the parent's space. A root's translation is its true position.
    translation: Vec3 = ZERO
    rotation: Array = field(default_factory=lambda: IDENTITY)
    scale: Vec3 = UNSCALED
    # What has to go into the vertices: glTF and FBX cannot say a shear, and physics engines take no negative scale.
    baked: Array | None = None
    # From the node's space to the world's. It always has an inverse, and never mirrors.
    linear: Array = field(default_factory=lambda: IDENTITY)
    source: bpy.types.Object | None = None
    # The source's, unless its mesh was edited.
    block: Block | None = None
    is_instance: bool = False
    # For a part of a copy: its number, and where it is in the group.
    part: int | None = None
    inside: Inside | None = None
    surface: Surface | None = None
    # A throwaway light or camera.
    device: bpy.types.ID | None = None
    role: str = roles.EXACT
    # None, unless it is a collision piece.
    convex: bool | None = None
    properties: dict[str, Any] = field(default_factory=dict)
    name: str = ""

    def under(self, parent: "Node", position: Vec3, linear: Array) -> "Node":
        """The same part, in another copy. `dataclasses.replace` would take most of an export's time."""
        place = (self.translation, self.rotation, self.scale, self.baked, linear)
        source = (self.source, self.block, self.is_instance, self.part, self.inside)
        return Node(self.label, parent, position, *place, *source, self.surface, self.device, self.role)

    def relative_to(self, origin: Vec3) -> Vec3:
        """The translation in a file whose zero is `origin`."""
        x, y, z = self.translation
        return self.translation if self.parent else (x - origin[0], y - origin[1], z - origin[2])


def placed(label: str, parent: Node | None, position: Vector, linear: Array) -> Node:
    """The node that has this true position and these world axes."""
    position = vec3(position)
    node = Node(label, parent, position, position)
    if parent is not None:
        node.translation = vec3(np.linalg.solve(parent.linear, np.subtract(position, parent.position)))
        linear, node.linear = np.linalg.solve(parent.linear, linear), parent.linear
    if linear is not IDENTITY and (linear != IDENTITY).any():
        node.rotation, node.scale, node.baked = _split(linear)
        node.linear = node.linear @ (node.rotation * node.scale)
    return node


def _split(linear: Array) -> tuple[Array, Vec3, Array | None]:
    mirror = np.diag((-1.0, 1.0, 1.0)) if np.linalg.det(linear) < 0 else None
    if mirror is None and np.abs(linear.T @ linear - IDENTITY).max() < ROUNDING:
        return linear, UNSCALED, None
    upright = linear if mirror is None else linear @ mirror
    rotation = rotations.to_matrix(rotations.nearest_rotation(upright))
    rest = rotation.T @ upright
    scale = np.diag(rest)
    if (np.abs(rest - np.diag(scale)) < SQUARE * scale).all() and scale.min() > NEGLIGIBLE:
        return rotation, vec3(np.where(np.abs(scale - 1) < ROUNDING, 1.0, scale)), mirror
    return rotation, UNSCALED, rotation.T @ linear
