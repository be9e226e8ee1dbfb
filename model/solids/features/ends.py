"""Where a push or a pull ends after an edit."""

from typing import NamedTuple

import numpy as np

from ...geometry.tolerances import NEGLIGIBLE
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
    if amount < 0 and (passed := _passed(old, before, depth)):
        return amount if blind else _through_amount(new, depth - passed.far, drift.counterpart(passed.face))
    ahead = next((each for each in before if each.near > depth - limits.NEAR_MISS and each.exits == (way < 0)), None)
    # A stretch lengthens what its plane crosses.
    middle = old.points.mean(axis=0)
    start, end = drift.carry.place(np.array((middle, middle + amount * old.normal)))
    stretched = limits.tidy(float((end - start) @ drift.carry.direction(old.normal)))
    if ahead is None:
        return stretched if stretched * way > limits.NEAR_MISS and abs(stretched - amount) > NEGLIGIBLE else amount
    if (gap := ahead.near - depth) > depth - limits.NEAR_MISS and abs(stretched - amount) < NEGLIGIBLE:
        return amount
    face = drift.counterpart(ahead.face)
    reach = next((each.near for each in _crossings(new, way) if each.face == face), None)
    return amount if reach is None or reach - gap < limits.NEAR_MISS else way * limits.tidy(reach - gap)


def goes_through(profile: Profile, amount: float) -> bool:
    return amount < 0 and _passed(profile, _crossings(profile, -1), -amount) is not None


def kept_through(old: Profile, new: Profile, amount: float) -> float:
    """The amount as it is, unless a push that went through would no longer."""
    if goes_through(new, amount) or not (passed := _passed(old, _crossings(old, -1), -amount)):
        return amount
    return _through_amount(new, -amount - passed.far, new.face.solid.find(passed.face.name))


def _through_amount(profile: Profile, overshoot: float, last_face: Face | None) -> float:
    """So far past that face, or else past the first wall, but never into what lies behind or along a side wall."""
    crossings, expected = _crossings(profile, -1), _depth_of(last_face, profile)
    wall = next((each.near for each in crossings if not each.exits and each.near > limits.NEAR_MISS), np.inf)
    reach = min(wall, expected + _greatest_step(profile))
    depths = [each.far for each in crossings if each.face == last_face or (each.exits and each.near < reach)]
    depth = max(depths, default=expected if expected < np.inf else 0.0)
    wall = next((each.near for each in crossings if not each.exits and each.near >= depth), np.inf)
    return -limits.tidy(min(depth + (overshoot if overshoot > limits.NEAR_MISS else 0.0), wall))


def _depth_of(back: Face | None, profile: Profile) -> float:
    """How far a push must go to clear that face's plane, or infinity if it never would."""
    if back is None or (rate := -float(profile.normal @ back.normal)) < 0.1:
        return np.inf
    depth = float(((back.points[0] - profile.points) @ back.normal).max()) / rate
    return depth if depth > limits.NEAR_MISS else np.inf


def _greatest_step(profile: Profile) -> float:
    """As for a through-cut: what goes on for longer than this behind a wall is another wall."""
    return float(np.ptp(profile.points @ profile.face.axes.T, axis=0).min())


def _passed(profile: Profile, crossings: list[_Crossing], depth: float) -> _Crossing | None:
    """The last face that a push came out of, if it ends in the open, or in a wall that runs on beside it."""
    exits = [each for each in crossings if each.exits and each.far < depth + limits.NEAR_MISS]
    if (last := max(exits, key=lambda each: each.far, default=None)) is None:
        return None
    following = next((each for each in crossings if each not in exits and each.far > last.far), None)
    if following is None:
        return last
    least = max(depth, last.far + _greatest_step(profile)) if following.exits else depth
    return last if following.near > least - limits.NEAR_MISS else None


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
