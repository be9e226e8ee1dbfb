"""Giving an object another parent, with nothing seen to move."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from bpy.types import Object

from ...model.frames import Frame
from ...model.solids import limits
from ...model.vectors import vec3
from ..transform import placements, transforms
from . import guards


def hang(
    obj: Object, parent: Object | None, if_refused: Callable[[Callable[[], None]], object] = lambda _: None
) -> None:
    """`if_refused` is given what puts it back."""
    guards.check_object(obj)
    before = obj.parent, obj.parent_type, obj.matrix_parent_inverse.copy(), obj.scale[:], transforms.snapshot(obj)
    if_refused(partial(_put_back, obj, *before))
    old = placements.read(obj)
    obj.parent = parent
    obj.matrix_parent_inverse.identity()
    placement = placements.read(obj)
    mount = placement.mount
    reach = np.subtract(old.mount.anchor, mount.anchor) + old.mount.reach(old.frame.translation) - mount.offset
    frame = Frame(
        vec3(map(limits.tidy, (mount.inverse @ reach).tolist())), placement.oriented(old.orientation).rotation
    )
    placement = replace(placement, frame=frame)
    gains = np.linalg.norm(old.linear, axis=0) / np.linalg.norm(placement.linear, axis=0)
    if not np.allclose(gains, 1) and np.isfinite(gains).all():
        obj.scale = gains * obj.scale
    transforms.write(obj, placement)


def _put_back(
    obj: Object, parent: Object, kind: str, inverse: object, scale: object, frame: transforms.Snapshot
) -> None:
    obj.parent, obj.parent_type, obj.matrix_parent_inverse, obj.scale = parent, kind, inverse, scale
    transforms.restore(obj, frame)
