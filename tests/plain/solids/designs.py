"""Walls, tubs, rooms, cornices and partitions, built afresh from world measurements, and random edits of them."""

import random
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from setout.model.solids import Block, Box, Extrude, Hollow, Inset, Opening, build, edits

KINDS = ("wall", "four walls", "tub", "room")
TUB_FLOOR = 0.3


class Item(NamedTuple):
    kind: str
    side: str
    # World coordinates: along the wall, and of a sill.
    along: float
    sill: float


@dataclass(frozen=True)
class Design:
    kind: str
    low: tuple
    high: tuple
    thickness: float
    items: tuple

    @property
    def centre(self):
        return np.add(self.low, self.high) / 2

    def block(self):
        size, thickness = np.subtract(self.high, self.low), self.thickness
        depth = size[2] - (TUB_FLOOR if self.kind == "tub" else 0)
        shell = {"wall": (), "room": (Hollow(thickness, id=1),)}.get(
            self.kind, (Inset("+Z", thickness, id=1), Extrude("inset1", -depth, id=2))
        )
        block = Block(Box(size), shell)
        for id, item in enumerate(self.items, 3):
            block = Block(block.shape, (*block.features, self._opening(build(block).solid, item, id)))
        return block

    def _opening(self, solid, item, id):
        axis = "YX".index(item.side[1])
        wall = self.high[1] - self.low[1] if self.kind == "wall" else self.thickness
        floor = self.low[2] + {"room": self.thickness, "tub": TUB_FLOOR}.get(self.kind, 0)
        face, span, heights, amount = item.side, (item.along, item.along + 0.8), (item.sill, item.sill + 0.5), None
        if item.kind in ("door", "pushed door"):
            heights, amount = (floor, floor + 1.37), None if item.kind == "door" else -wall
        elif item.kind == "niche":
            amount = -0.1
        elif item.kind == "cornice":
            span, heights, amount = (self.low[axis], self.high[axis]), (item.sill + 1.5, item.sill + 1.6), 0.1
        elif item.kind == "partition":
            face, span = f"hollow1.{item.side}", (item.along, item.along + 0.1)
            heights = (floor, self.high[2] - self.thickness)
            amount = self.high[1 - axis] - self.low[1 - axis] - 2 * self.thickness
        host = solid.face(face)
        corners = np.zeros((2, 3))
        corners[:, axis], corners[:, 2] = span, heights
        flat = (corners - self.centre - host.corner) @ host.axes.T
        return Opening(face, np.ptp(flat, axis=0), flat.min(axis=0), amount, id=id)


def random_design(rng):
    kind = rng.choice(KINDS)
    size = [rng.randint(28, 44) / 4, 0.25 if kind == "wall" else rng.randint(28, 40) / 4, rng.randint(13, 18) / 4]
    places = [
        (side, along) for side in ("-Y", "+Y", "-X", "+X")[: 1 if kind == "wall" else 4] for along in (1.13, 3.13, 5.13)
    ]
    kinds = ("door", "pushed door", "window", "niche")
    items = [
        Item(rng.choice(kinds), *place, rng.choice((0.97, 1.22))) for place in rng.sample(places, rng.randint(1, 3))
    ]
    if rng.random() < 0.4:
        # At a height that no lintel can have: one that it touched would rightly take it along.
        items.append(Item("cornice", "-Y", 0, 1.04))
    if kind == "room" and rng.random() < 0.6:
        items.append(Item("partition", "-Y", 2.43, 0))
    return Design(kind, (0, 0, 0), tuple(size), rng.choice((0.25, 0.4)), tuple(rng.sample(items, len(items))))


def edited(rng, design, block):
    """The design with one measurement changed, and the block after the edit that should have the same effect."""
    if design.kind != "wall" and rng.random() < 0.3:
        thickness = rng.choice([each for each in (0.25, 0.3, 0.4, 0.5) if each != design.thickness])
        return replace(design, thickness=thickness), edits.edit_feature(block, 1, follow=True, amount=thickness)
    axis, high = rng.randrange(3), rng.random() < 0.5
    least = (5, 0.25 if design.kind == "wall" else 5, 2.5)[axis]
    steps = [step / 4 for step in range(-6, 9) if step and design.high[axis] - design.low[axis] + step / 4 >= least]
    amount = rng.choice(steps)
    bound = list(design.high if high else design.low)
    bound[axis] += amount if high else -amount
    shape, shift = block.shape.with_side_moved("-+"[high] + "XYZ"[axis], amount)
    return replace(design, **{"high" if high else "low": tuple(bound)}), edits.reshaped(
        block, shape, shift, follow=True
    )


def corners_of(solid, offset=(0, 0, 0)):
    return sorted(map(tuple, (solid.vertices + offset).round(6).tolist()))


def verdicts(seed, count=4):
    """For each of a run of edits: "same" as a fresh build, "reported", "skipped but fits" or "silently wrong"."""
    rng = random.Random(seed)
    design = random_design(rng)
    block = design.block()
    for _ in range(count):
        design, block = edited(rng, design, block)
        ours, fresh = build(block), build(design.block())
        if ours.problems.keys() - fresh.problems.keys():
            yield "skipped but fits"
        elif corners_of(ours.solid) == corners_of(fresh.solid):
            yield "same"
        else:
            yield "reported" if ours.marks or ours.problems else "silently wrong"
        if ours.problems or ours.marks:
            return
