"""Levels whose answers are known by construction. The benchmarks use them too."""

import math
import random
from typing import NamedTuple

import numpy as np
from setout.model.walk import Player
from setout.model.walk.heap import walk

MARGIN = 0.05
LANE = 3.0
_FACES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))
_TRIANGLES = np.array([triangle for a, b, c, d in _FACES for triangle in ((a, b, c), (a, c, d))])


def box(x, y, z, *, rise=0.0, lift=0.0):
    """From three ranges. Toward +X, its top climbs by `rise` and its bottom by `lift`."""
    points = np.array([(i, j, k) for i in x for j in y for k in z], dtype=float)
    points[[5, 7], 2] += rise
    points[[4, 6], 2] += lift
    return points, _TRIANGLES


def turned(points, degrees, shift=(0, 0, 0)):
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.asarray(points) @ np.array(((cos, sin, 0), (-sin, cos, 0), (0, 0, 1))) + shift


class Fault(NamedTuple):
    kind: str
    reason: str
    # The meshes that may be blamed, and the figure that should be reported.
    meshes: range
    measure: float | None


class Course:
    """A walled lane along X over a lower storey, with obstacles that the player just passes or just fails."""

    KINDS = ("door", "lintel", "step", "ramp", "stairs", "drop", "corridor", "gap")

    def __init__(self, seed, player=None):
        self.random, self.player = random.Random(seed), player or Player()
        self.meshes, self.obstacles, self.fault = [], [], None
        self.x, self.z = 0.0, 6.0
        self._floor(2)
        kinds = self.random.sample(self.KINDS, 3)
        failing = self.random.choice((None, None, None, 0, 1, 2))
        for index, kind in enumerate(kinds):
            first = len(self.meshes)
            margin = self.random.choice((MARGIN, self.random.uniform(MARGIN, 2 * MARGIN)))
            reason, measure = getattr(self, f"_{kind}")(-margin if index == failing else margin)
            self._floor(self.random.uniform(2.5, 3.5))
            self.obstacles.append(f"{kind} {measure:.3f}" if measure else kind)
            if index == failing:
                self.fault = Fault(kind, reason, range(first - 1, len(self.meshes)), measure)
        ends = (-0.2, self.x + 0.2)
        self.meshes += [box(ends, side, (-9, 20)) for side in ((-0.2, 0), (LANE, LANE + 0.2))]
        self.meshes.append(box(ends, (0, LANE), (-9.2, -9)))
        if self.random.random() < 0.7:
            # Fences at another angle, so that the samples do not line up with the lane.
            angle = self.random.uniform(0, 90)
            for row in range(12):
                points, triangles = box((0, 5), (0, 0.1), (row, row + 0.5))
                self.meshes.append((turned(points, angle, (0, 8, 0)), triangles))
        self.shift = self.random.choice(((0, 0, 0), (500000.123, 5400000.456, 212.3)))
        angle = self.random.uniform(0, 360)
        self.meshes = [(turned(points, angle, self.shift), triangles) for points, triangles in self.meshes]
        marks = turned([(1, LANE / 2, 6), (self.x - 1, LANE / 2, self.z)], angle, self.shift)
        self.start, self.goal = map(tuple, marks.tolist())

    def walked(self):
        return walk(self.meshes, self.start, [self.goal], self.player).trails[0]

    def _floor(self, length, rise=0.0):
        self.meshes.append(box((self.x, self.x + length), (0, LANE), (self.z - 2, self.z), rise=rise))
        self.x, self.z = self.x + length, self.z + rise

    def _opening(self, width, height, thickness):
        left, x = self.random.uniform(0.2, LANE - width - 0.2), (self.x, self.x + thickness)
        self.meshes += [box(x, y, (self.z, self.z + 5)) for y in ((0, left), (left + width, LANE))]
        self.meshes.append(box(x, (left, left + width), (self.z + height, self.z + 5)))
        self._floor(thickness)

    def _door(self, margin):
        width = 2 * self.player.radius + margin
        self._opening(width, self.player.height + MARGIN, self.random.choice((0.01, 0.1, 0.3)))
        return "NARROW", width

    def _corridor(self, margin):
        width = 2 * self.player.radius + margin
        self._opening(width, self.player.height + 0.5, self.random.uniform(1, 4))
        return "NARROW", width

    def _lintel(self, margin):
        height = self.player.height + margin
        width = 2 * self.player.radius + self.random.choice((MARGIN, 0.6))
        self._opening(width, height, self.random.choice((0.01, 0.2, 1.5)))
        return "LOW", height

    def _step(self, margin):
        self.z += self.player.step - margin
        return "STEP", self.player.step - margin

    def _stairs(self, margin):
        tread = self.random.uniform(0.25, 0.4)
        for _ in range(5):
            self._step(margin)
            self._floor(tread)
        return "STEP", self.player.step - margin

    def _ramp(self, margin):
        rise = 1.2
        run = rise / math.tan(math.radians(self.player.slope)) + margin
        self._floor(run, rise)
        return "STEEP", math.degrees(math.atan2(rise, run))

    def _drop(self, margin):
        self.z -= self.player.drop - margin
        return "NO_WAY", self.player.drop - margin

    def _gap(self, margin):
        self.x += 0.1 if margin > 0 else 2 * self.player.radius - margin
        return "NO_WAY", None


class Assault(Course):
    """For a player who jumps, leaps and crouches."""

    KINDS = (
        "ledge",
        "shelf",
        "hurdle",
        "leap",
        "leap_down",
        "leap_up",
        "tunnel",
        "vent",
        "high_vent",
        "stairs",
        "door",
    )

    def _ledge(self, margin):
        self.meshes.append(box((self.x, self.x + 1), (0, LANE), (self.z - 2, self.z + self.player.jump - margin)))
        self.x, self.z = self.x + 1, self.z + self.player.jump - margin
        return "STEP", self.player.jump - margin

    def _shelf(self, margin):
        """A ledge under a ceiling."""
        self.z += self.player.jump * self.random.uniform(0.6, 0.9)
        top = self.z + self.player.lowest + margin
        self.meshes.append(box((self.x, self.x + 2), (0, LANE), (top, top + 5)))
        self._floor(2)
        return "LOW", self.player.lowest + margin

    def _hurdle(self, margin):
        top = self.z + self.player.jump - margin
        self.meshes.append(box((self.x, self.x + self.random.choice((0.05, 0.3))), (0, LANE), (self.z, top)))
        self._floor(0.3)
        return "STEP", self.player.jump - margin

    def _leap(self, margin, rise=0.0):
        # A parabola whose top is `jump` high and whose foot is `leap` wide.
        gap = self.player.leap / 2 * (1 + math.sqrt(1 - rise / self.player.jump)) - margin
        self.x, self.z = self.x + gap, self.z + rise
        return "NO_WAY", gap

    def _leap_down(self, margin):
        return self._leap(margin, -self.random.uniform(0.3, 1.2))

    def _leap_up(self, margin):
        return self._leap(margin, self.player.jump * self.random.uniform(0.2, 0.7))

    def _tunnel(self, margin):
        """An easy leap, under a ceiling that leaves all the room for it or next to none."""
        gap, top = 0.9 * self.player.leap, self.z + self.player.height + (self.player.jump if margin > 0 else 0.05)
        self.meshes.append(box((self.x - 1, self.x + gap + 1), (0, LANE), (top, top + 5)))
        self.x += gap
        return "LOW", None

    def _vent(self, margin):
        height = self.player.lowest + margin
        self._opening(2 * self.player.radius + self.random.uniform(MARGIN, 0.6), height, self.random.uniform(0.2, 3))
        return "LOW", height

    def _high_vent(self, margin):
        self.z += self.player.jump * self.random.uniform(0.5, 0.9)
        return self._vent(margin)

    def _stairs(self, margin):
        """Too high to step is no fault for one who jumps."""
        super()._stairs(abs(margin))
        self._floor(2)
        return self._ledge(margin)


def office(*, door=0.9, angle=17.5, ground=0.0):
    """Three storeys of nine rooms, in 200 blocks or so. Returns the meshes, a start, and a goal in the top corner."""
    meshes, room, storey, side = [], 5.0, 3.0, 15.0
    for level in range(3):
        z = level * storey
        meshes.append(box((-3, side + 0.1), (-0.1, side + 0.1), (z - 0.2, z)))
        for line in range(4):
            for bay in range(3):
                across, low = (line * room - 0.1, line * room + 0.1), bay * room
                jambs = (low + 2, low + 2 + (door if level == 2 and line == 2 else 0.9))
                parts = [((low, jambs[0]), 0), ((jambs[1], low + room), 0), (jambs, 2.1)]
                for along, bottom in parts:
                    meshes.append(box(across, along, (z + bottom, z + 2.8)))
                for along, bottom in parts if line in (1, 2) else [((low, low + room), 0)]:
                    meshes.append(box(along, across, (z + bottom, z + 2.8)))
        if level:
            x = -3 - 1.5 * level
            meshes.append(box((x, -3), (12, 14), (z - 0.2, z)))
            meshes.append(box((x, -3), (4, 6), (z - storey - 0.2, z - storey)))
            points, triangles = box((6, 12), (-x - 1.5, -x), (z - storey - 0.2, z - storey), rise=storey, lift=storey)
            meshes.append((turned(points, 90), triangles))
    meshes += [box((1 + n, 1.5 + n), (0.5, 1), (0, 0.8)) for n in range(200 - len(meshes))]
    meshes = [(turned(points, angle), triangles) for points, triangles in meshes]
    if ground:
        meshes.append(box((-ground / 2, ground / 2), (-ground / 2, ground / 2), (-1.2, -0.2)))
    start, goal = map(tuple, turned([(2.5, 2.5, 0), (12.5, 12.5, 6)], angle).tolist())
    return meshes, start, goal
