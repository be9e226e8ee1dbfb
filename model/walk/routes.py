"""From meshes, a start and some goals to the floor that can be reached, and a trail to each goal."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..vectors import Array, Vec3, vec3
from .arrays import least_of_each, path_to, search
from .causes import NO_WAY, Cause, Scout
from .plan import Plan, too_large
from .player import Player
from .rests import Rests
from .triangles import Triangles

MOST_TRIANGLES = 200_000
# In metres. A passage 5 cm too narrow bars the player's centre for a longer stretch than one hop between such cells.
_LARGEST_CELL = 0.15
_SQUARE = np.array(((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)))


@dataclass(frozen=True)
class Trail:
    """The feet's way to a goal or, if there is a `cause`, to where the player is stuck."""

    points: tuple[Vec3, ...]
    cause: Cause | None = None


@dataclass(frozen=True)
class Walked:
    trails: tuple[Trail, ...]
    # The four corners of each piece of floor that can be reached.
    floor: Array


def walk(
    meshes: Sequence[tuple[Array, Array]],
    start: Vec3,
    goals: Sequence[Vec3],
    player: Player,
    metre: float = 1.0,
    pause: Callable[[], object] = lambda: None,
) -> Walked:
    """Each mesh is points and triangles. `pause` is called every few milliseconds, and may raise to end the work."""
    count = sum(len(triangles) for _, triangles in meshes)
    if count > MOST_TRIANGLES:
        raise too_large()
    turn = _alignment(meshes, 5 * metre) if count else np.identity(3)

    def true(points: Array) -> Array:
        return points @ turn.T + start

    def stranded(cause: Cause) -> Walked:
        return Walked((Trail((start,), cause),) * len(goals), np.empty((0, 4, 3)))

    # Measured from the start, so that map coordinates keep their digits.
    triangles = Triangles([((points - start) @ turn, each) for points, each in meshes]) if count else None
    if triangles is None or not len(triangles.mesh):
        return stranded(Cause(NO_WAY, "START"))
    if (around := triangles.enclosing(np.array((0, 0, player.height / 2)))) is not None:
        return stranded(Cause(NO_WAY, "START", (around,)))
    marks = np.subtract([start, *goals], start) @ turn
    plan = Plan(triangles, player, min(player.radius / 2, _LARGEST_CELL * metre), marks[:, :2], pause)
    rests = Rests(plan, player, *plan.samples(player.radius, marks[:, :2]))
    sources = rests.under(marks[0], max(player.drop, player.height / 2))[:1]
    if not len(sources):
        return stranded(Cause(NO_WAY, "START"))

    tails, heads = rests.moves(rests.feet[sources[0]], player.step, player.drop)
    total, before = search(len(rests.feet), tails, heads, _costs(rests, tails, heads), sources, 8 * plan.cell, pause)
    reached = np.isfinite(total)

    trails, scout = [], None
    for goal in marks[1:]:
        ends, cause = rests.under(goal, player.height / 2), None
        if reached[ends].any():
            end = ends[reached[ends]][0]
        else:
            scout = scout or Scout(rests, reached, marks)
            end, cause = scout.stuck_before(goal)
            cause = replace(cause, place=cause.place and vec3(true(np.array(cause.place))))
        points = rests.straightened(rests.points(path_to(end, before)))
        trails.append(Trail(tuple(map(vec3, true(points))), cause))
    return Walked(tuple(trails), true(_floor(rests, reached)))


def _alignment(meshes: Sequence[tuple[Array, Array]], longest: float) -> Array:
    """The turn that lines the samples up with most of the walls, so that a turned level gives the same answers."""
    corners = np.concatenate([points[triangles] for points, triangles in meshes])
    sides = np.nan_to_num(np.roll(corners, 1, axis=1) - corners).reshape(-1, 3)
    sides = sides[:, 0] + 1j * sides[:, 1]
    degrees = np.round(np.degrees(np.angle(sides)), 2) % 90
    angles, index = np.unique(degrees, return_inverse=True)
    angle = np.radians(angles[np.bincount(index, np.minimum(np.abs(sides), longest)).argmax()])
    return np.array(((np.cos(angle), -np.sin(angle), 0), (np.sin(angle), np.cos(angle), 0), (0, 0, 1)))


def _costs(rests: Rests, tails: Array, heads: Array) -> Array:
    """Length, and more for walls, brinks and steps, which not every engine's character takes well."""
    awkward = (rests.sample >= len(rests.plan.sizes)) | rests.leans
    costs = rests.apart(tails, heads) * np.where(awkward, 1.5, 1.0)[heads]
    uneven = np.flatnonzero(rests.are_uneven(tails, heads))
    uneven = uneven[~rests.is_slope(tails[uneven], heads[uneven])]
    costs[uneven] += 10 * np.abs(rests.rise(tails[uneven], heads[uneven]))
    return costs


def _floor(rests: Rests, reached: Array) -> Array:
    """What lies straight under the player, who may be leaning over a brink or onto the next stair."""
    plan, player = rests.plan, rests.player
    which = np.flatnonzero(reached & (rests.sample < len(plan.sizes)))
    plumb = Rests(plan, Player(plan.cell, plan.cell / 50, 0, player.slope), rests.xy[which], rests.square[which])
    under = np.flatnonzero(np.abs(rests.feet[which][plumb.sample] - plumb.feet) <= player.step + player.radius)
    under = under[least_of_each(plumb.sample[under], -plumb.feet[under])]
    xy = plumb.xy[under, None] + _SQUARE * (plan.sizes[plumb.square[under]] * plan.cell)[:, None, None]
    return np.dstack((xy, np.transpose([plumb.ground(under, xy[:, corner]) for corner in range(4)])))
