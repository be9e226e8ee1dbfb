"""A house of three flats, built by mouse and keys alone from Blender's default scene. The guide follows it."""

import bpy
from setout.host import live, views
from setout.session import display
from setout.session.handles import handles_in
from setout.session.marks import Label, box_on_screen

from greybox import Hands

PLAN = (5.9, 3.58, 14), (5.9, 3.6, 0)
# Along the tool header.
THICKNESS = 420


def labels(ui):
    """The texts in the viewport, each with its pixel."""
    view = views.view_of(ui.region, bpy.context.scene)
    marks = (mark for mark, _ in display.marks_in(live.state, live.editor.gesture, view))
    return {
        mark.text: tuple(map(int, box_on_screen(mark, view).mean(axis=0))) for mark in marks if isinstance(mark, Label)
    }


class Flat(Hands):
    def whole(self):
        for part in (self.outside, self.partitions, self.openings, self.revisions, self.storeys, self.roof):
            yield from part()

    def enter(self, text):
        yield from self.type(text)
        yield from self.key("RET")

    def thickness(self, text):
        header = self.ui.on(self.ui.regions("TOOL_HEADER")[0])
        yield from self.click((THICKNESS, header.region.height // 2), on=header)
        yield from self.enter(text)
        yield from self.point((2, 2, 0))

    def outside(self):
        self.ui.look(*PLAN, ortho=True)
        yield from self.take_draw()
        yield from self.key("ZERO", shift=True)
        yield from self.thickness("0.3")
        yield from self.click((0, 0, 0))
        yield from self.point((5, 5, 0))
        yield from self.type("9.8")
        yield from self.key("TAB")
        yield from self.enter("7.2")
        yield from self.enter("2.6")
        yield from self.key("C")

    def partitions(self):
        yield from self.key("ZERO", shift=True)
        yield from self.thickness("0.1")
        for start, end in (((4, -0.1), (4, 7.3)), ((6.5, -0.1), (6.5, 7.3)), ((-0.1, 4), (4, 4)), ((6.5, 4), (9.9, 4))):
            yield from self.drag((*start, 0), (*end, 0))
            yield from self.key("RET")

    def openings(self):
        yield from self.key("EIGHT")
        for x, y in ((5.75, -0.15), (4, 0.75), (4, 6.5), (6.5, 1.5), (6.5, 6)):
            yield from self.click((x, y, 0))
        yield from self.key("TAB")
        for x, y in ((2, -0.15), (-0.15, 2), (2, 7.35), (8.2, -0.15), (8.2, 7.35)):
            yield from self.click((x, y, 0))
        yield from self.pause("flat-openings")
        yield from self.key("RET")

    def revisions(self):
        yield from self.key("ONE")
        self.read = [text for text in labels(self.ui) if "m²" in text]
        self.done.append("drag")
        yield from self.ui.drag(self.ui.pixel((1, 4, 0)), self.ui.pixel((1, 4.6, 0)), steps=1, release=False)
        yield from self.enter("0.4")
        yield from self.ui.let_go()
        yield from self.click((9, 3, 0))
        yield from self.click(labels(self.ui)["3.95 m"])
        yield from self.type("3.2")
        yield from self.pause("flat-size")
        yield from self.key("RET")

    def storeys(self):
        yield from self.key("ZERO", shift=True)
        for _ in range(2):
            yield from self.drag((4.5, 1.5, 0), (4.5, 5.75, 0))
            yield from self.key("RET")
            yield from self.pause("flat-stairs")
            yield from self.key("PAGE_UP", shift=True)

    def roof(self):
        ui = self.ui
        ui.look((21, -15, 14), (4.9, 3.6, 4.8))
        yield from self.key("NINE", shift=True)
        yield from self.type("30")
        self.done.append("drag")
        arrow = next(each for kind in handles_in(live.state, self.view()) for each in kind if each.key == "overhang")
        x, y = map(int, self.view().project(arrow.marks[-1].base)[0])
        yield from ui.drag((x, y), (x + 8, y - 8), steps=1, release=False)
        yield from self.type("0.5")
        yield from ui.let_go()
        yield from self.pause("flat-roof")
        yield from self.key("RET")

    def view(self):
        return views.view_of(self.ui.region, bpy.context.scene)
