"""Furnished levels, edited twice over: by Setout, and as plain numbers from which they are built afresh."""

import random
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np
from setout.model import rotations
from setout.model.commands import SetFrame
from setout.model.errors import SetoutError
from setout.model.frames import Frame
from setout.model.geometry.planes import Plane
from setout.model.level import copies, openings, together
from setout.model.level.members import among
from setout.model.level.stretch import stretch
from setout.model.level.through import cut_through
from setout.model.solids import Block, Box, Hollow, Opening, Stairs, add_feature, build

from plain.session.memory_world import MemoryWorld

WALL = 0.25
AXES = np.identity(3)
SITES = ((0, 0, 0), (334123.456, 6601234.567, 12.345))
EDITS, STEPS = 12, 16


@dataclass
class Cut:
    """Through one side of each of its rooms. The box is flat along the axis of those sides."""

    sides: dict[str, str]
    box: np.ndarray
    row: bool = False

    @property
    def axis(self):
        return "XYZ".index(next(iter(self.sides.values()))[1])


@dataclass
class Layout:
    # The low and the high corner of each thing, by a name that begins with what it is.
    boxes: dict[str, np.ndarray]
    cuts: list[Cut]
    # The room that each piece of furniture stands in.
    homes: dict[str, str]


def span(x, y, z, size=(0, 0, 0)):
    return np.array(((x, y, z), np.add((x, y, z), size)), float)


def generated(rng):
    """A row of rooms with doors between, a row of doors in front, a room upstairs, and furniture."""
    depth, height, edges = rng.randint(28, 36) / 4, rng.randint(12, 15) / 4, [0.0]
    layout = Layout({}, [], {})
    for index in range(rng.randint(2, 3)):
        edges.append(edges[-1] + rng.randint(26, 40) / 4)
        layout.boxes[f"room{index}"] = span(edges[-2], 0, 0, (edges[-1] - edges[-2], depth, height))
        if index:
            sides = {f"room{index - 1}": "+X", f"room{index}": "-X"}
            layout.cuts.append(Cut(sides, span(edges[-2], rng.randint(4, 20) / 4, WALL, (0, 1, 2.1))))
    layout.boxes["room upstairs"] = span(0, 0, height, (edges[1], depth, 3))
    for start in (0.7, 2.7, 4.7):
        layout.cuts.append(Cut({"room1": "-Y"}, span(edges[1] + start, 0, WALL, (0.9, 0, 2.1)), row=True))
    layout.cuts.append(Cut({"room0": "-X"}, span(0, rng.randint(4, 20) / 4, 1.2, (0, 1.2, 1))))
    x, y = rng.randint(8, 16) / 4, rng.randint(6, 10) / 4
    layout.boxes["stairs"], layout.homes["stairs"] = span(x, y, WALL, (1.2, 4, height)), "room0"
    layout.cuts.append(Cut({"room0": "+Z", "room upstairs": "-Z"}, span(x, y, height, (1.2, 4, 0))))
    rooms = [name for name in layout.boxes if name.startswith("room")]
    for number in range(rng.randint(5, 9)):
        kind, home = rng.choice(("table", "table", "column", "partition", "lamp")), rng.choice(rooms)
        low, high = layout.boxes[home] + ((WALL,), (-WALL,))
        x, y = (round(rng.uniform(low[axis] + 0.3, high[axis] - 1.5), 1) for axis in range(2))
        box = {
            "table": span(x, y, low[2], (1.2, 0.8, 0.75)),
            "column": span(x, y, low[2], (0.4, 0.4, high[2] - low[2])),
            "partition": span(x, high[1] - 3, low[2], (0.1, 3, high[2] - low[2])),
            "lamp": span(x, y, high[2] - 0.3),
        }[kind]
        if not any(overlap(box, layout.boxes[name], -0.2) for name in layout.homes):
            layout.boxes[f"{kind}{number}"], layout.homes[f"{kind}{number}"] = box, home
    return layout


def overlap(a, b, depth=1e-6):
    return bool(((a[1] > b[0] + depth) & (b[1] > a[0] + depth)).all())


def is_sound(layout):
    """Whether all the furniture is in its room, and out of each other."""
    for name, home in layout.homes.items():
        inside = (layout.boxes[name] - layout.boxes[home]) * ((1,), (-1,))
        if inside[:, :2].min() < WALL - 1e-6 or (name != "stairs" and inside[:, 2].min() < WALL - 1e-6):
            return False
    pairs = combinations(layout.homes, 2)
    return not any(overlap(a, b) for pair in pairs for a, b in product(*(filled(layout, name) for name in pair)))


def filled(layout, name):
    """The boxes that a thing is made of. A lamp may hang over the lower steps."""
    low, size = layout.boxes[name][0], np.ptp(layout.boxes[name], axis=0)
    if name != "stairs":
        return [layout.boxes[name]]
    return [low + size * ((0, step / STEPS, 0), (1, (step + 1) / STEPS, (step + 1) / STEPS)) for step in range(STEPS)]


def block_of(layout, name, *, as_drawn=False):
    """As it is drawn, a row is one feature, and what goes through two rooms is still to be cut."""
    box = layout.boxes[name]
    if name.startswith("lamp"):
        return None
    size = tuple(np.ptp(box, axis=0).round(9).tolist())
    block = Block(Stairs(size, STEPS) if name == "stairs" else Box(size))
    if name.startswith("room"):
        block = add_feature(block, Hollow(amount=WALL))
    row = [cut for cut in layout.cuts if cut.row and as_drawn]
    for cut in layout.cuts:
        if name in cut.sides and not any(cut is each for each in row[1:]) and not (as_drawn and len(cut.sides) > 1):
            face = build(block).solid.face(cut.sides[name])
            flat = ((cut.box - box.mean(axis=0)) @ face.axes.T - face.frame[0]).round(9)
            opening = Opening(face.name, np.ptp(flat, axis=0).round(9).tolist(), flat.min(axis=0).tolist())
            opening = opening.having(count=len(row), spacing=2) if row and cut is row[0] else opening
            block = add_feature(block, opening)
    return block


def stretched(layout, axis, place, amount):
    """Rooms, and the partitions and columns that run across the plane, grow. All else goes by its centre."""
    after, up = deepcopy(layout), axis == 2
    for name, box in after.boxes.items():
        grows = name.startswith(("room", *("partition",) * (axis > 0), *("column", "stairs") * up))
        if grows:
            box[:, axis] += amount * (box[:, axis] > place)
        else:
            box[:, axis] += amount * ((box[0, 2] if up else box[:, axis].mean()) > place)
    for cut in after.cuts:
        stands = up and cut.axis < 2 and cut.box[0, 2] < WALL + 1e-6
        cut.box[:, axis] += amount * ((cut.box[0, 2] if stands else cut.box[:, axis].mean()) > place)
    return after


def has_two_answers(layout, axis, place):
    """A door from floor to ceiling grows by N2 and not by V2. What is half on the top step may go with the stairs."""
    if axis == 2:
        tops = ((cut.box[1, 2], layout.boxes[name][1, 2]) for cut in layout.cuts for name in cut.sides)
        return any(abs(top - WALL - head) < 1e-6 for head, top in tops)
    stairs, step = layout.boxes["stairs"], filled(layout, "stairs")[-1] + ((0, 0, 0), (0, 0, 0.01))
    on_step = any(overlap(step, layout.boxes[name]) for name in layout.homes if name != "stairs")
    return on_step and stairs[0, axis] < place < stairs[1, axis]


class Level:
    """A layout in a world. `site` and `axes` take the layout's coordinates to the world's."""

    def __init__(self, seed, world, put, set_parent):
        self.rng = rng = random.Random(seed)
        self.world, self.layout = world, generated(rng)
        turn = rotations.about(AXES[2], rng.choice((0, 90, rng.uniform(0, 360))))
        self.site, self.axes = np.array(rng.choice(SITES), float), rotations.to_matrix(turn)
        self.ids = {
            name: put(name, block_of(self.layout, name, as_drawn=True), Frame(tuple(self.at(box.mean(axis=0))), turn))
            for name, box in self.layout.boxes.items()
        }
        for cut in (cut for cut in self.layout.cuts if len(cut.sides) > 1):
            size, way = np.delete(np.ptp(cut.box, axis=0), cut.axis), AXES[cut.axis] * rng.choice((1, -1))
            world.apply(cut_through(among(self.members), self.plane(cut.box.mean(axis=0), way), size.tolist()))
        order = rng.sample(list(self.ids.values()), len(self.ids))
        for index, id in enumerate(order):
            if index and rng.random() < 0.7:
                (was,) = world.members([id])
                set_parent(id, order[rng.choice((index - 1, rng.randrange(index)))])
                (now,) = world.members([id])
                frame = Frame(now.placement.placed_at(was.placement.position).translation)
                world.apply([(id, SetFrame(replace(frame, rotation=now.placement.oriented(turn).rotation)))])
        # An empty that others hang from is their pivot, which may lie inside a wall.
        parents = {id for member in self.members for id in member.ancestors}
        for name in (name for name, id in self.ids.items() if name.startswith("lamp") and id in parents):
            del self.layout.homes[name]

    @property
    def members(self):
        return self.world.members(self.ids.values())

    def at(self, point):
        return (self.site + self.axes @ point).tolist()

    def plane(self, point, normal):
        return Plane.checked(self.at(point), self.axes @ normal)

    def differences(self, layout):
        """The names of those that are not as a fresh build of the layout."""
        wrong = []
        for name, member in zip(self.ids, self.members, strict=True):
            block = block_of(layout, name)
            fresh = (build(block).solid.vertices if block else np.zeros((1, 3))) + layout.boxes[name].mean(axis=0)
            own = member.seen_from(self.site, None if block else np.zeros((1, 3))) @ self.axes
            if len(own) != len(fresh) or np.abs(own[:, None] - fresh).max(axis=2).min(axis=0).max() > 1e-6:
                wrong.append(name)
        return wrong

    # Each edit gives a function for its plan, and the layout that should come of it.

    def stretch(self):
        rng, axis = self.rng, self.rng.choice((0, 0, 1, 1, 2))
        rooms = [box for name, box in self.layout.boxes.items() if name.startswith("room")]
        low, high = rng.choice(rooms)[:, axis]
        # In a room's space, or else right through something. Never at a centre, which could go either way.
        box = rng.choice([*self.layout.boxes.values(), *(cut.box for cut in self.layout.cuts)])
        place = rng.uniform(low + WALL, high - WALL) if rng.random() < 0.5 else rng.uniform(*box[:, axis])
        if any(np.abs(room[:, axis] - place).min() < WALL + 0.03 for room in rooms) or not np.ptp(box[:, axis]):
            return self.stretch()
        if has_two_answers(self.layout, axis, place):
            return self.stretch()
        amount = rng.choice((-1.5, -0.4, -0.1, 0.3, 0.6, 2))
        plane = self.plane(AXES[axis] * place, AXES[axis])
        return lambda: stretch(self.members, plane, amount).plan, stretched(self.layout, axis, place, amount)

    def reflect(self):
        normal = self.rng.choice((AXES[0], AXES[1], np.array((0.6, 0.8, 0))))
        plane = self.plane(np.array((self.rng.uniform(-5, 15), 3, 0)), normal)
        plan = copies.reflect(self.members, plane, copy=False)
        mirror = AXES - 2 * np.outer(plane.normal, plane.normal)
        self.site, self.axes = plane.point + mirror @ (self.site - plane.point), mirror @ self.axes
        return lambda: plan, self.layout

    def move_side(self):
        """One room grows, at a side that nothing is against. Its neighbours' doors stay whole."""
        name = self.rng.choice([name for name in self.ids if name[:4] == "room" and name[4] in "12"])
        axis, end = self.rng.choice(((1, 0), (1, 1), (2, 1)))
        after, amount = deepcopy(self.layout), self.rng.choice((0.25, 0.5, 2.5))
        after.boxes[name][end, axis] += amount * (2 * end - 1)
        is_propped = any(home == name and thing[:3] in ("par", "col") for thing, home in after.homes.items())
        if is_propped or (axis == 2 and has_two_answers(self.layout, axis, 0)):
            return self.edit_openings()
        for cut in after.cuts:
            if cut.sides.get(name) == "-+"[end] + "XYZ"[axis]:
                cut.box[:, axis] = after.boxes[name][end, axis]
        plane = self.plane(self.layout.boxes[name][end], AXES[axis] * (2 * end - 1))
        return lambda: together.sides_moved(self.world.members([self.ids[name]]), plane, amount), after

    def edit_openings(self):
        after, members = deepcopy(self.layout), self.members
        if not (upright := [cut for cut in after.cuts if cut.axis < 2]):
            return self.stretch()
        chosen, width = self.rng.sample(upright, min(len(upright), self.rng.randint(1, 2))), self.rng.choice((0.8, 1.4))
        listed = openings.find(members, among(members), 1.0)
        centres = [cut.box.mean(axis=0) + AXES[cut.axis] * _inward(cut) for cut in chosen]
        found = [next(each for each in listed if each.holds(self.at(centre))) for centre in centres]
        if self.rng.random() < 0.15:
            after.cuts = [cut for cut in after.cuts if not any(cut is each for each in chosen)]
            return lambda: openings.removed(found, among(members)), after
        for cut in chosen:
            cut.box[:, 1 - cut.axis] = cut.box[:, 1 - cut.axis].mean() + np.array((-width, width)) / 2
        return lambda: openings.edited(found, among(members), 1.0, width=width), after

    def verdict(self):
        """Of one random edit."""
        edit = self.rng.choice((*[self.stretch] * 6, self.reflect, self.move_side, *[self.edit_openings] * 2))
        plan, layout = edit()
        try:
            self.world.apply(plan())
        except SetoutError as refusal:
            is_named = any(f"'{member.name}'" in str(refusal) for member in self.members)
            if not is_named or self.differences(self.layout):
                return f"wrong: {edit.__name__} was refused without a name, or changed something: {refusal}"
            return "refused" if not _fits(layout) else f"refused though it fits: {refusal}"
        self.layout = layout
        if not _fits(layout):
            return f"wrong: {edit.__name__} pushed things into each other"
        return f"wrong: {edit.__name__} of {wrong}" if (wrong := self.differences(layout)) else "same"


def _inward(cut):
    return -WALL / 2 if next(iter(cut.sides.values()))[0] == "+" else WALL / 2


def _fits(layout):
    """Whether it is sound, with every opening whole, apart from the others, and within the space of its rooms."""
    for cut in layout.cuts:
        for name in cut.sides:
            inside = np.delete((cut.box - layout.boxes[name]) * ((1,), (-1,)), cut.axis, axis=1)
            if inside.min() < WALL - 1e-6:
                return False
    pairs = ((a, b) for a, b in combinations(layout.cuts, 2) if a.sides == b.sides)
    return is_sound(layout) and not any(overlap(a.box, b.box, -1e-6) for a, b in pairs)


def in_memory(seed):
    world = MemoryWorld()
    return Level(seed, world, world.add, lambda id, parent: world.alter(id, parent=parent))


def verdicts(level):
    """They end at a wrong one, after which the two sides have parted."""
    assert not level.differences(level.layout)
    for _ in range(EDITS):
        yield (verdict := level.verdict())
        if verdict.startswith("wrong"):
            return
