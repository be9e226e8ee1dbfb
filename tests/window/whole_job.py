"""A level built, revised and exported by mouse and keys alone, from Blender's default scene. The guide follows it."""

import bpy

from greybox import Hands

ABOVE = (10, -9, 25), (8.5, 5, 0)
SOUTH_EAST = (21, -17, 16), (9, 4.5, 1)


class Job(Hands):
    def whole(self):
        for part in (self.rooms, self.stairwell, self.openings, self.furniture, self.revisions, self.export):
            yield from part()
            yield from self.pause(part.__name__)

    def draw(self, start, end, height=None, pause=None):
        yield from self.drag(start, end)
        if height:
            yield from self.type(height)
        if pause:
            yield from self.pause(pause)
        yield from self.key("RET")

    def next_shape(self, times=1):
        for _ in range(times):
            yield from self.key("ZERO", shift=True)

    def rooms(self):
        ui = self.ui
        ui.look(*ABOVE)
        yield from self.take_draw()
        yield from self.next_shape()
        yield from self.draw((0, 0, 0), (8, 8, 0), "3")
        yield from self.draw((12, 0, 0), (17, 8, 0))
        ui.look((10, 3.9, 25), (10, 4, 0))
        yield from self.draw((8.1, 3, 0), (12, 5, 0))
        ui.look((4, 16, 25), (6, 6, 0))
        yield from self.draw((0, 12, 0), (8, 8, 0))
        ui.look(*ABOVE)
        yield from self.draw((5, 7.9, 3), (0, 0, 3), pause="draw")

    def stairwell(self):
        self.ui.look((3, -3, 18), (4, 4, 3))
        yield from self.key("C")
        yield from self.key("EIGHT")
        yield from self.drag((1.4, 2, 3.2), (0.2, 6, 3.2))
        yield from self.key("RET")

    def openings(self):
        ui = self.ui
        ui.look(*ABOVE)
        yield from self.drag((-0.5, -0.5, 5.75), (-0.5, -0.5, 2.5))
        ui.look((6, -9, 9), (6, 3, 1))
        yield from self.key("EIGHT")
        yield from self.drag((5.5, 0, 2.3), (6.5, 0, 0.2))
        yield from self.click((6, 7.8, 1.5))
        ui.look((0, 1, 10), (8, 4, 1))
        yield from self.click((7.8, 4, 1.5))
        ui.look((19, 1, 10), (12, 4, 1))
        yield from self.click((12.2, 4, 1.5))
        ui.look((11, -14, 9), (9, 2, 1))
        yield from self.drag((2.5, 0, 2.3), (4, 0, 1.1))
        yield from self.click((13.5, 0, 1.7))
        yield from self.click((15.5, 0, 1.7))
        yield from self.pause("opening")
        ui.look((9, 26, 9), (9, 9, 1))
        for place in ((2, 12, 1.7), (6, 12, 1.7), (14.5, 8, 1.7)):
            yield from self.click(place)
        yield from self.key("RET")

    def furniture(self):
        ui = self.ui
        ui.look((14.5, 3.5, 13), (14.5, 4, 0))
        yield from self.next_shape(4)
        yield from self.draw((15.2, 1.2, 0.2), (15.7, 1.7, 0.2), "2.6")
        yield from self.key("TWO")
        yield from self.along_y((15.45, 1.45, 1.5), "1.25")
        for _ in range(3):
            yield from self.key("R", shift=True)
        ui.look((2, 3.5, 13), (3, 4, 0))
        yield from self.next_shape()
        yield from self.draw((0.25, 1.2, 0.2), (1.4, 6, 0.2), "3")
        yield from self.next_shape(3)
        yield from self.draw((3.2, 2.2, 0.2), (5.2, 2.7, 0.2), "1.1")
        yield from self.draw((3.2, 5.2, 0.2), (5.2, 5.7, 0.2))
        ui.look(*ABOVE)

    def along_y(self, place, distance):
        self.done.append("drag")
        x, y = self.ui.pixel(place)
        yield from self.ui.drag((x, y + 50), (x, y + 90), steps=1, release=False, alt=True)
        yield from self.type(distance)
        yield from self.ui.let_go()

    def stretch(self, place, distance, pause=None):
        yield from self.point(place)
        yield from self.key("FIVE", shift=True)
        yield from self.type(distance)
        if pause:
            yield from self.pause(pause)
        yield from self.key("RET")

    def revisions(self):
        ui = self.ui
        ui.look(*SOUTH_EAST)
        yield from self.key("C")
        yield from self.stretch((8, 1.5, 1.5), "2", "stretch")
        yield from self.stretch((7, 4, 3), "0.5")
        ui.look((9, -7, 3), (6, 0, 1.3))
        yield from self.key("ONE")
        self.done += ["click", "click"]
        yield from ui.double_click(ui.pixel((5.5, 0.1, 1.2)))
        yield from self.drag((5.8, 0, 1.8), (7.8, 0, 1.8))
        yield from self.key("RET")
        ui.look((29, 4, 28), (15, 4, 0))
        yield from self.drag((9.4, -1.5, 3.5), (20.5, 9.5, 0))
        ui.look((33, -20, 20), (15, 4, 1))
        yield from self.key("M", ctrl=True)
        yield from self.point((19, 2, 1.5))
        yield from self.pause("mirror")
        yield from self.click((19, 2, 1.5))

    def export(self):
        ui = self.ui
        yield from self.key("F3")
        yield from self.type("export setout")
        yield from self.key("RET")
        yield from ui.wait(1)
        browser = bpy.context.window_manager.windows[-1].screen.areas[0]
        # In place of browsing to the folder and typing a name, which are counted.
        self.done += ["folder", "name"]
        browser.spaces.active.params.directory = bytes(ui.folder)
        browser.spaces.active.params.filename = "level.glb"
        yield from ui.on(browser.regions[-1]).move((100, 100))
        yield from self.key("RET")
        yield from ui.tick(4)
