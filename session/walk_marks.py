"""The lines that show a marker at the player's size, the routes to it, and where the player is stuck."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..model.vectors import Array, Vec3
from ..model.walk import Player
from .marks import Segments, Tone, edges_of
from .view import View

_START, _GOAL, _STUCK = Tone.GUIDE, Tone.Z, Tone.X
_ON_FOOT, _IN_THE_AIR, _CROUCHED = Tone.SNAP, Tone.FEATURE, Tone.SECTION
_ALONG = np.linspace(0, 1, 13)


class Figure(NamedTuple):
    id: int
    kind: str
    feet: Vec3
    facing: Vec3


class Way(NamedTuple):
    points: Sequence[Vec3]
    moves: Sequence[str]
    is_whole: bool


def figure_marks(
    figure: Figure, player: Player, ways: Sequence[Way], origin: Vec3, toward_eye: Callable[[Array], Array]
) -> Iterator[Segments]:
    """Relative to the origin."""
    feet = np.subtract(figure.feet, origin)
    for way in ways:
        points, moves = np.subtract(way.points, origin), np.array(way.moves, dtype=str)
        ends = np.stack((points[:-1], points[1:]), axis=1)
        yield Segments(ends[(moves == "WALK") | (moves == "DROP")], _ON_FOOT, 2.5)
        yield Segments(ends[moves == "CROUCH"], _CROUCHED, 3.5)
        for start, end in ends[(moves == "JUMP") | (moves == "LEAP")]:
            yield Segments(_arc(start, end, player), _IN_THE_AIR, 2.5)
        if not way.is_whole:
            yield Segments(np.array([(points[-1], feet)]), _STUCK, dashed=True)
            yield Segments(points[-1] + _capsule(player, toward_eye(points[-1])), _STUCK, 2.5)
    yield Segments(feet + _capsule(player, toward_eye(feet)), _GOAL if figure.kind == "GOAL" else _START, 2)
    if figure.kind == "START":
        yield Segments(feet + edges_of(_pointer(player, figure.facing))[:2], _START, 2)


def below_cuts(mark: Segments, view: View) -> Segments:
    """Without what a section takes away."""
    ends = mark.ends
    for normal, offset in view.cuts:
        sides = ends @ normal + offset
        ends, sides = ends[(sides > 0).any(axis=1)], sides[(sides > 0).any(axis=1)]
        shares = np.minimum(sides, 0) / np.where(sides < 0, sides - sides[:, ::-1], 1)
        ends = ends + (ends[:, ::-1] - ends) * shares[..., None]
    return replace(mark, ends=ends)


def _arc(start: Array, end: Array, player: Player) -> Array:
    rise = end[2] - start[2]
    up = max(player.hop, rise + player.radius / 2)
    times = _ALONG * (1 + np.sqrt(1 - rise / up))
    points = start + np.outer(_ALONG, end - start)
    points[:, 2] = start[2] + up * times * (2 - times)
    return np.stack((points[:-1], points[1:]), axis=1)


def _capsule(player: Player, toward_eye: Array) -> Array:
    """Its outline as the eye sees it, and rings at the feet and the shoulders."""
    radius, half = player.radius, np.linspace(0, np.pi, 13)
    side = np.exp(1j * np.arctan2(toward_eye[0], -toward_eye[1]))
    across = radius * np.cos(np.append(half, half + np.pi))
    up = np.append(player.height - radius + radius * np.sin(half), radius - radius * np.sin(half))
    ring = radius * np.exp(2j * np.linspace(0, np.pi, 24, endpoint=False))
    loops = ((across * side, up), (ring, np.zeros(24)), (ring, np.full(24, player.height - radius)))
    return np.concatenate([edges_of(np.column_stack((plan.real, plan.imag, z))) for plan, z in loops])


def _pointer(player: Player, facing: Vec3) -> Array:
    plan = player.radius * np.exp(1j * (np.arctan2(facing[1], facing[0]) + np.array((-1, 0, 1)))) * (1, 2, 1)
    return np.column_stack((plan.real, plan.imag, np.zeros(3)))
