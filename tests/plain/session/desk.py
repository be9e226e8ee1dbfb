"""Views, and a user who works in one. Places are given as true positions and turned into pixels here."""

from contextlib import suppress

import numpy as np
import pytest
from setout.model.errors import SetoutError
from setout.model.solids import Box, Prism, build
from setout.model.vectors import ZERO, cross, unit, vec3
from setout.overlay import packet
from setout.session import amounts, display
from setout.session.editor import Editor
from setout.session.handles import handles_in
from setout.session.inputs import Pointer
from setout.session.marks import Cone, Dot, Fill
from setout.session.options import Tool
from setout.session.view import View

from plain.session.memory_world import MemoryWorld

UNIT_CUBE, CUBE, WALL = Box((1, 1, 1)), Box((2, 2, 2)), Box((4, 0.3, 3))
ELL = Prism([(0, 0), (4, 0), (4, 2), (2, 2), (2, 4), (0, 4)], 2)
MAP = (500000.123, 5400000.456, 212.3)


def perspective(eye=(6, -9, 5), target=ZERO, *, around=ZERO, zoom=1000.0, **more):
    """1000 pixels square; a zoom of 500 is a 90 degree view. `eye` and `target` are given from `around`."""
    back = unit(np.subtract(eye, target))
    right = unit(cross((0, 0, 1), back)) if abs(back[2]) < 1 else np.array((1.0, 0.0, 0.0))
    rotation = np.array((right, cross(back, right), back))
    values = {"clip": (0.01, 1000.0), "id": 1} | more
    return View(vec3(np.add(around, eye)), rotation, (zoom, zoom), (500.0, 500.0), (1000, 1000), **values)


def orthographic(eye=(6, -9, 5), target=ZERO, *, across=12.0, **more):
    return perspective(eye, target, zoom=1000 / across, perspective=False, **{"clip": (-1000.0, 1000.0)} | more)


def top(**more):
    """20 m over 1000 pixels."""
    return orthographic((0, 0, 10), across=20.0, **more)


def down_z(**more):
    return perspective(ZERO, (0, 0, -1), zoom=500.0, **more)


in_both_projections = pytest.mark.parametrize("lens", [perspective, orthographic])


def near(value, tolerance=1e-9):
    return pytest.approx(value, abs=tolerance, rel=0)


class Desk:
    def __init__(self, view=None, tool=Tool.SELECT, origin=ZERO, **options):
        self.view = view or perspective(around=origin)
        self.world = MemoryWorld(origin)
        self.editor = Editor(self.world, self)
        self.state = self.editor.state
        self.editor.set_tool(tool)
        for name, value in options.items():
            setattr(self.state.options, name, value)
        # The undo steps that the host would have pushed.
        self.steps = []
        self.at = (0.0, 0.0)

    def put(self, *values, **more):
        return self.world.put(*values, **more)

    def chosen(self, *values, **more):
        id = self.put(*values, **more)
        self.select(id)
        return id

    def select(self, *ids):
        """As from the Outliner. The last is the primary."""
        self.world.select(ids, ids[-1] if ids else None)
        self.state.follow_scene()

    def open(self, kind, face):
        self.state.choose_face(face)
        self.state.open_operation(kind)
        return self.state.operation

    def pixel(self, place):
        """Of a position. A pair is a pixel already."""
        if len(place) == 3:
            place, _ = self.view.project(self.view.relative(place))
        return (float(place[0]), float(place[1]))

    def handles(self):
        return {handle.key: handle for handles in handles_in(self.state, self.view) for handle in handles}

    def grip(self, key):
        """Where a dot, an arrow's head or the middle of a square is."""
        mark = next(mark for mark in self.handles()[key].marks if isinstance(mark, Dot | Cone | Fill))
        if isinstance(mark, Fill):
            return self.view.eye + mark.triangles.mean(axis=(0, 1))
        return self.view.eye + (mark.point if isinstance(mark, Dot) else mark.base)

    def hover(self, place):
        return self.editor.hover(self.view, self._pointer(place))

    def press(self, place, **held):
        return self.record(self.editor.press(self.view, self._pointer(place, **held)))

    def move(self, place, **held):
        self.editor.move(self._pointer(place, **held))

    def release(self, **held):
        return self.record(self.editor.release(Pointer(self.at, **held)))

    def click(self, place, **held):
        return self.press(place, **held) or self.release(**held)

    def drag(self, start, end, **held):
        self.press(start, **held)
        self.move(end, **held)
        return self.release(**held)

    def pull(self, key, way, **held):
        """Presses a handle and moves it by a world vector, without letting go."""
        start = self.grip(key)
        self.press(start)
        self.move(start + way, **held)
        return start

    def ring_point(self, axis, degrees):
        """On a ring, counted from the axis after its own."""
        points = self.handles()["ring", axis].marks[0].points
        centre, angle = points.mean(axis=0), np.radians(degrees)
        spokes = points[[0, len(points) // 4]] - centre
        return self.view.eye + centre + np.array((np.cos(angle), np.sin(angle))) @ spokes

    def type(self, text):
        names = {"\n": "ENTER", "\t": "TAB", "\b": "BACKSPACE"}
        for key in text:
            self.record(self.editor.key(names.get(key, key)))

    def shown(self, kind=object, tone=None):
        marks = [mark for mark, _ in display.marks_in(self.state, self.editor.gesture, self.view)]
        return [mark for mark in marks if isinstance(mark, kind) and tone in (None, mark.tone)]

    def packet(self):
        return packet.build(display.marks_in(self.state, self.editor.gesture, self.view), self.view)

    def header(self):
        return self.editor.gesture.header()

    def model(self):
        """As text, which tells -0.0 from 0.0 as `==` does not."""
        return repr(self.world.things)

    def frame(self, id):
        return self.world.things[id].frame

    def block(self, id):
        return self.world.things[id].block

    def position(self, id):
        return self.world.placement(id).position

    def solid(self, id):
        return build(self.block(id)).solid

    def extent(self, id):
        """The lowest and then the highest world coordinates of what the object shows."""
        points = self.world.placement(id).to_world(self.world.shown_solid(id).vertices)
        return (*points.min(axis=0), *points.max(axis=0))

    def _pointer(self, place, **held):
        self.at = self.pixel(place)
        return Pointer(self.at, **held)

    def apply_operation(self):
        operation = self.state.operation
        with suppress(SetoutError):
            amounts.apply_and_remember(self.state)
            self.steps += [operation.feature.kind.title()] * operation.changes_solid

    def record(self, step):
        if step:
            self.steps.append(step.name)
        return step
