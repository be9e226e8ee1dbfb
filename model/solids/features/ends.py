"""Where a push or a pull ends after an edit."""

from typing import NamedTuple

import numpy as np

from .. import limits
from ..brep.solid import Face
from .drift import Drift
from .profile import Profile
from .sweep import facing_triangles


class _Crossing(NamedTuple):
    """A face in the way of a sweep, and how far along the sweep it starts and ends."""

    near: float
    far: float
    face: Face
    # Whether the sweep comes out of material there.
    exits: bool


def carried_amount(old: Profile, new: Profile, amount: float, drift: Drift, *, blind: bool = False) -> float:
    """A push that went through stays through. Another end keeps its distance from the nearer face, behind or ahead.

    `blind` is for a push that went through without being meant to.
    """
    way, depth = (1 if amount > 0 else -1), abs(amount)
    before = _crossings(old, way)
    if amount < 0 and (passed := _passed(before, depth)):
        return amount if blind else _through_amount(new, depth - passed.far, drift.counterpart(passed.face))
    ahead = next((each for each in before if each.near > depth - limits.NEAR_MISS and each.exits == (way < 0)), None)
    # A stretch lengthens what its plane crosses.
    middle = old.points.mean(axis=0)
    start, end = drift.carry.place(np.array((middle, middle + amount * old.normal)))
    stretched = limits.tidy(float((end - start) @ drift.carry.direction(old.normal)))
    if ahead is None:
        return stretched if stretched * way > limits.NEAR_MISS and abs(stretched - amount) > 1e-9 else amount
    if (gap := ahead.near - depth) > depth - limits.NEAR_MISS and abs(stretched - amount) < 1e-9:
        return amount
    face = drift.counterpart(ahead.face)
    reach = next((each.near for each in _crossings(new, way) if each.face == face), None)
    return amount if reach is None or reach - gap < limits.NEAR_MISS else way * limits.tidy(reach - gap)


def goes_through(profile: Profile, amount: float) -> bool:
    return amount < 0 and _passed(_crossings(profile, -1), -amount) is not None


def kept_through(old: Profile, new: Profile, amount: float) -> float:
    """The amount as it is, unless a push that went through would no longer."""
    if goes_through(new, amount) or not (passed := _passed(_crossings(old, -1), -amount)):
        return amount
    return _through_amount(new, -amount - passed.far, new.face.solid.find(passed.face.name))


def _through_amount(profile: Profile, overshoot: float, last_face: Face | None) -> float:
    """So far past that face, or else past the first wall, but never into what lies behind."""
    crossings = _crossings(profile, -1)
    wall = next((each.near for each in crossings if not each.exits and each.near > limits.NEAR_MISS), np.inf)
    depth = max((each.far for each in crossings if each.exits and each.near < wall), default=0.0)
    depth = max([depth, *(each.far for each in crossings if each.face == last_face)])
    wall = next((each.near for each in crossings if not each.exits and each.near >= depth), np.inf)
    return -limits.tidy(min(depth + (overshoot if overshoot > limits.NEAR_MISS else 0.0), wall))


def _passed(crossings: list[_Crossing], depth: float) -> _Crossing | None:
    """The last face that a push came out of, if all of it ends in the open."""
    exits = [each for each in crossings if each.exits and each.far < depth + limits.NEAR_MISS]
    last = max(exits, key=lambda each: each.far, default=None)
    following = next((each for each in crossings if each not in exits and last and each.far > last.far), None)
    in_the_open = following is None or (not following.exits and following.near > depth - limits.NEAR_MISS)
    return last if in_the_open else None


def _crossings(profile: Profile, way: int) -> list[_Crossing]:
    """Nearest first."""
    triangles, facing, faces = facing_triangles(profile, way)
    distances, found = way * profile.heights(triangles), []
    for index in np.unique(faces).tolist():
        own = faces == index
        near, far = float(distances[own].min()), float(distances[own].max())
        if far > limits.NEAR_MISS:
            found.append(_Crossing(near, far, profile.face.solid.faces[index], bool(way * facing[own][0] > 0)))
    return sorted(found, key=lambda each: each[:2])
