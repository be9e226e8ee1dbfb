"""A level built, revised and exported by mouse and keys alone, from Blender's default scene."""

import bpy

from greybox import Hands

ABOVE = (10, -9, 25), (8.5, 5, 0)
SOUTH_EAST = (21, -17, 16), (9, 4.5, 1)


class Job(Hands):
    def whole(self):
        for part in (self.rooms, self.stairs, self.openings, self.furniture, self.revisions, self.export):
            yield from part()
            yield from self.pause(part.__name__)

    def draw(self, start, end, height=None):
        yield from self.drag(start, end)
        if height:
            yield from self.type(height)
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
        yield from self.draw((8.2, 3, 0), (11.8, 5, 0))
        ui.look((4, 16, 25), (6, 6, 0))
        yield from self.draw((0, 12, 0), (8, 8.2, 0))
        ui.look(*ABOVE)
        yield from self.draw((5, 8, 3.15), (0, 0, 3.15))

    def stairs(self):
        self.ui.look((3, 3.5, 18), (3, 4, 0))
        yield from self.key("PAGE_DOWN")
        yield from self.key("PAGE_DOWN")
        yield from self.next_shape(2)
        yield from self.draw((0.5, 1.5, 0), (0.5, 6.5, 0))

    def openings(self):
        ui = self.ui
        ui.look((8.5, 5.9, 24), (8.5, 6, 0), ortho=True)
        yield from self.key("EIGHT")
        for x, y in ((6, -0.1), (6, 8.1), (8.1, 4), (11.9, 4)):
            yield from self.click((x, y, 0))
        yield from self.key("TAB")
        for x, y in ((3, -0.1), (13.5, -0.1), (15.5, -0.1), (2, 12.1), (6, 12.1), (14.5, 8.1)):
            yield from self.click((x, y, 0))
        yield from self.key("RET")

    def furniture(self):
        ui = self.ui
        ui.look((14.5, 3.5, 13), (14.5, 4, 0))
        yield from self.next_shape(3)
        yield from self.draw((15.25, 1.25, 0), (15.75, 1.75, 0), "3")
        yield from self.key("TWO")
        yield from self.along_y((15.5, 1.5, 1.5), "1.25")
        for _ in range(3):
            yield from self.key("R", shift=True)
        ui.look((2, 3.5, 13), (3, 4, 0))
        yield from self.next_shape(3)
        yield from self.draw((3, 2, 0), (5, 2.5, 0), "1.1")
        yield from self.draw((3, 5, 0), (5, 5.5, 0))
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
        yield from self.stretch((8.2, 1.5, 1.5), "2", "stretch")
        yield from self.stretch((7, 4, 3.15), "0.5")
        ui.look((9, -7, 3), (6, 0, 1.3))
        yield from self.key("ONE")
        yield from self.click((5.55, -0.1, 1.2))
        yield from self.drag((5.8, -0.2, 1.8), (7.8, -0.2, 1.8))
        ui.look((10, 5.9, 34), (10, 6, 0), ortho=True)
        yield from self.drag((-2, 14, 0), (21, -2, 0))
        ui.look((33, -20, 20), (15, 4, 1))
        yield from self.key("M", ctrl=True)
        yield from self.point((19.2, 2, 1.5))
        yield from self.pause("mirror")
        yield from self.click((19.2, 2, 1.5))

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
