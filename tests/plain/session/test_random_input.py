"""Random input. SETOUT_SEEDS raises the number of sessions for a longer run."""

import contextlib
import os
import random

import numpy as np
import pytest
from setout.model.errors import SetoutError
from setout.model.solids import Cylinder, Opening, Stairs
from setout.session.drawables import DRAWABLES
from setout.session.gestures.new_openings import StartOpening
from setout.session.gestures.points import remove_chosen_point
from setout.session.marks import Cone, Dot, Fill, Label, Line
from setout.session.options import Tool

from plain.session.desk import CUBE, ELL, MAP, WALL, Desk, orthographic, perspective

EYES = [(6, -9, 5), (0, 0, 12), (0, -10, 0), (1e-6, -10, 0), (-4, 3, -6), (0.3, 0.2, 0.1), (9, 0, 1), (300, 200, 90)]
TEXTS = ["1", "0", "-0.3", "2.5\n", "\n", "\t", "\b", "1\t2\n", "1e300", "1e-300", "1/0", "x", "(", "99999", "1e11"]
OPTIONS = {
    "local": (False, True),
    "affect": ("PRIMARY", "SELECTION"),
    "pivot": ("OBJECT", "CURSOR", "CORNER"),
    "grid_step_in_metres": (0.001, 0.05, 1.0),
    "snap_to_blocks": (False, True),
    "show_dimensions": (False, True),
    "snap_to_grid_lines": (False, True),
    "plane_handles": (False, True),
    "shape": tuple(DRAWABLES),
}


class Monkey:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.origin = self.pick([(0, 0, 0), MAP])
        self.desk = desk = Desk(origin=self.origin)
        scales = [(1, 1, 1), (1, 1, 1), (-1, 2, 0.5), (1, 1, 0), (0, 0, 0)]
        parent = desk.put(None, self.origin, turn=("Z", 30), scale=self.pick(scales), bone_heads=((0, 0, 3),))
        desk.put(CUBE, (0, 2, 0), parent=parent, locked_axes=self.pick([(), (0,)]))
        desk.put(ELL, self._at(-4, -3, 0), scale=self.pick(scales))
        desk.put(WALL, self._at(0, -2, 1.5), Opening("-Y", (1, 2), (0.5, 0)))
        desk.put(Stairs((1, 2, 1), 3), self._at(3, 0, 0), turn=("X", 17.5), instances=((0, 3, 0),))
        self.locked = desk.put(Cylinder((1, 1, 2), 6), self._at(-2, 3, 0), locked=True)
        self.model_at_press = None
        self.look(), self.tool(), self.select()

    def pick(self, choices):
        return self.random.choice(list(choices))

    def act(self):
        """As in Blender, only the pointer, the keys and cancels reach a live gesture."""
        weights = {self.move: 5, self.release: 2, self.key: 2, self.cancel: 0.7, self.press: 1, self.option: 0.3}
        if self.desk.editor.gesture is None:
            weights = {self.press: 8, self.hover: 1, self.select: 1, self.operate: 2, self.look: 1, self.option: 2}
            # Most gestures need a block to work on.
            primary = self.desk.world.primary()
            if primary is None or primary.block is None or primary.locked:
                weights[self.select] = 20
        live, steps = self.desk.editor.gesture, len(self.desk.steps)
        self.random.choices([*weights, self.tool], [*weights.values(), 0.4 if live else 1])[0]()
        # The drag of a further opening applies the last one and selects its block, in steps that a cancel leaves.
        if isinstance(live, StartOpening) and self.desk.editor.gesture is live and len(self.desk.steps) > steps:
            self.model_at_press = (*self._model()[:2], None)

    def press(self):
        live = self.desk.editor.gesture
        if live is None:
            self.model_at_press = self._model()
        self.desk.press(self._place(), double=self.random.random() < 0.1, **self._held())
        assert live is None or self.desk.editor.gesture in (live, None)

    def move(self):
        nearby = np.add(self.desk.at, [self.random.gauss(0, 40) for _ in range(2)])
        self.desk.move(self.pick([nearby, nearby, self._place()]), **self._held())

    def release(self):
        gesture, steps = self.desk.editor.gesture, len(self.desk.steps)
        self.desk.release()
        if self.desk.editor.gesture is not gesture:
            changed = self.desk.model() != self.model_at_press[0]
            assert changed == (self.desk.steps[steps:] not in ([], ["Select"]))

    def key(self):
        self.desk.type(self.pick(TEXTS))

    def cancel(self):
        interrupted = self.random.random() < 0.3
        self.desk.editor.interrupt() if interrupted else self.desk.editor.escape()
        # An interruption also takes an open operation back to its baseline.
        kept = 2 if interrupted else 3
        assert (self.desk.editor.gesture, self._model()[:kept]) == (None, self.model_at_press[:kept])

    def hover(self):
        before = self._model()
        self.desk.hover(self._place())
        assert self._model() == before

    def tool(self):
        live, tool = self.desk.editor.gesture, self.pick([Tool.SELECT, *Tool])
        self.desk.editor.set_tool(tool)
        if live and self.desk.editor.gesture is None:
            assert self._model()[:2] == self.model_at_press[:2]

    def option(self):
        name = self.pick(OPTIONS)
        setattr(self.desk.state.options, name, self.pick(OPTIONS[name]))

    def select(self):
        self.desk.select(*self.random.sample(list(self.desk.world.things), self.pick([1, 1, 3])))

    def look(self):
        lens = self.pick([perspective, orthographic])
        self.desk.view = lens(self.pick(EYES), around=self.origin, ui_scale=self.pick([1, 2]))

    def operate(self):
        state, primary = self.desk.state, self.desk.world.primary()
        with contextlib.suppress(SetoutError):
            if state.operation:
                self.pick([state.apply_operation, state.apply_operation, self.desk.editor.escape])()
            elif state.point is not None:
                remove_chosen_point(state)
            elif primary and primary.block and primary.block.features and self.random.random() < 0.4:
                state.open_feature(self.pick(primary.block.features))
            else:
                state.open_operation(self.pick(["EXTRUDE", "INSET", "BEVEL", "OPENING", "HOLLOW"]))

    def check(self):
        desk = self.desk
        for thing in desk.world.things.values():
            assert np.isfinite((*thing.frame.translation, *thing.frame.rotation)).all()
        if packet := desk.packet():
            assert np.isfinite(packet.positions).all() and np.isfinite(packet.colours).all()
            assert packet.indices.max() < len(packet.positions)
        assert all(np.isfinite(label.point).all() for label in desk.shown(Label))
        header = desk.editor.gesture and desk.header()
        assert "nan" not in (header or "")
        assert len(desk.world.stages) == (desk.state.operation is not None)

    def _model(self):
        operation = self.desk.state.operation
        preview = operation.feature if operation and operation.placed else None
        return self.desk.model(), (self.desk.world.selection, self.desk.world.active), preview

    def _at(self, *offset):
        return np.add(self.origin, offset)

    def _held(self):
        return {name: self.random.random() < 0.15 for name in ("shift", "ctrl", "alt")}

    def _place(self):
        """Mostly on a handle or an object, since blind presses would nearly all be marquees."""
        desk, roll = self.desk, self.random.random()
        if roll < 0.7 and (handles := desk.handles()):
            mark = self.pick(self.pick(handles.values()).marks)
            names = {Dot: "point", Cone: "base", Line: "points", Fill: "triangles"}
            point = self.pick(np.reshape(getattr(mark, names.get(type(mark), "ends")), (-1, 3)))
        elif roll < 0.92:
            id = self.pick([desk.world.active or self.locked, self.pick(desk.world.things)])
            point = desk.view.relative(desk.position(id)) + [self.random.uniform(-1, 1) for _ in range(3)]
        else:
            return (self.random.randint(-200, 1200), self.pick([500, self.random.randint(-200, 1200)]))
        return np.clip(desk.view.project(point)[0], -3000, 3000)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(int(os.environ.get("SETOUT_SEEDS", 10))))
def test_random_input_breaks_nothing(seed):
    monkey = Monkey(seed)
    locked = monkey.desk.world.things[monkey.locked]
    for _ in range(150):
        monkey.act()
        monkey.check()
    assert monkey.desk.world.things[monkey.locked] == locked
