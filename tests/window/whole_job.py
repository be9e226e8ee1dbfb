"""A level built, revised, exported and played by mouse and keys alone, from Blender's default scene.

The guide's section "A level" follows it.
"""

import bpy
from setout.host import playing

from greybox import Hands
from stagehand import pull
from test_walking import until

# In the sidebar, from its top left corner.
TAB, CEILING, FLOOR, HEIGHT, OVERHANG = (268, 165), (137, 374), (23, 374), (183, 332), (190, 237)
START = (6.5, 2, 0)
# Behind the vent, in the divided room, up the ramp, on the ledge and on the balcony.
GOALS = [(1.5, 14, 0), (-2.5, 1.5, 0), (24, 17, 1), (27, 12, 1.1), (4, 3, 3.3)]


class Job(Hands):
    def whole(self):
        yield from self.build()
        before = len(self.done)
        yield from self.revisions()
        self.revised_in = len(self.done) - before
        for part in (self.markers, self.export, self.play):
            yield from part()
            yield from self.pause(part.__name__)

    def build(self):
        for part in (self.rooms, self.upstairs, self.yard, self.openings, self.slabs, self.pillar, self.colonnade):
            yield from part()
            yield from self.pause(part.__name__)

    def above(self, x, y, distance=32):
        self.ui.look((x, y - 0.1, distance), (x, y, 0), ortho=True)
        yield from self.point((x, y, 0))

    def keys(self, *keys, **held):
        for key in keys:
            yield from self.key(key, **held)

    def enter(self, text=None):
        if text:
            yield from self.type(text)
        yield from self.key("RET")

    def draw(self, start, end, height=None):
        yield from self.drag(start, end)
        yield from self.enter(height)

    def clicks(self, *points):
        for x, y in points:
            yield from self.click((x, y, 0))

    def next_shape(self, times=1):
        yield from self.keys(*["ZERO"] * times, shift=True)

    def sidebar(self, control, text=None):
        sidebar = self.ui.on(self.ui.regions("UI")[0])
        yield from self.click((control[0], sidebar.region.height - control[1]), on=sidebar)
        if text:
            yield from self.enter(text)
        yield from self.point((400, 300))

    def search(self, text):
        yield from self.key("F3")
        yield from self.enter(text)
        yield from self.ui.tick(2)

    def rooms(self):
        yield from self.above(13, 8, 42)
        yield from self.take_draw()
        if not self.ui.space.show_region_ui:
            yield from self.key("N")
            yield from self.ui.wait(0.5)
            yield from self.sidebar(TAB)
        yield from self.next_shape()
        yield from self.clicks((0, 0), (12, 0), (12, 6), (6, 6), (6, 12), (0, 12), (0, 0))
        yield from self.enter("3")
        yield from self.draw((17, 0, 0), (12.2, 6, 0), "4")
        yield from self.draw((-5, 0, 0), (-0.2, 6, 0), "2.6")
        yield from self.draw((-5, 12, 0), (-0.2, 6.2, 0), "3.5")
        yield from self.above(14, 8)
        yield from self.clicks((13, 6.2), (16, 6.2), (20, 10.2), (17, 10.2), (13, 6.2))
        yield from self.enter()
        yield from self.draw((3, 15, 0), (0, 12.2, 0))
        yield from self.above(20, 12)
        yield from self.draw((25, 18, 0), (15, 10.4, 0))

    def upstairs(self):
        self.ui.look((8, -8, 25), (8, 5, 0))
        yield from self.draw((0, 0, 3.15), (12, 6, 3.15))
        yield from self.next_shape()
        yield from self.key("C")
        yield from self.above(9, 5, 22)
        yield from self.draw((6, -0.1, 3.3), (6, 6.1, 3.3), "1")
        yield from self.next_shape()
        yield from self.key("PAGE_DOWN")
        yield from self.clicks((4.5, 0.5), (0.5, 0.5), (0.5, 4))
        yield from self.keys("RET", "RET")

    def yard(self):
        yield from self.above(22, 14, 20)
        yield from self.next_shape(2)
        yield from self.draw((16, 16, 0), (20, 18, 0), "1")
        yield from self.next_shape(4)
        yield from self.draw((20, 16, 0), (22, 18, 0))
        yield from self.draw((23, 10.4, 0), (25, 13, 0), "1.1")

    def openings(self):
        yield from self.above(11, 8)
        yield from self.key("EIGHT")
        yield from self.clicks((9, -0.1), (12.1, 3), (-0.1, 5), (-0.1, 10), (-2.5, 6.1), (14.5, 6.1), (18.5, 10.3))
        yield from self.clicks((6.1, 9))
        yield from self.key("TAB")
        yield from self.clicks((-2.5, -0.1), (-5.1, 10), (14.5, -0.1))
        self.ui.look((2, 5, 4), (2.5, 12, 0.5))
        yield from self.draw((1, 12, 0), (2.25, 12, 1))

    def slabs(self):
        yield from self.above(20, 12)
        yield from self.click((17, 13, 0))
        yield from self.sidebar(CEILING)
        yield from self.above(9, 5, 22)
        yield from self.key("PAGE_UP")
        yield from self.click((10, 1.5, 3.3))
        yield from self.sidebar(FLOOR)

    def pillar(self):
        yield from self.keys("C", "ZERO")
        self.ui.look((8.5, 0.5, 4.5), (10.5, 4.5, 1))
        yield from self.draw((10, 4, 0), (11, 5, 0), "0.25")
        yield from self.draw((10.2, 4.2, 0.25), (10.8, 4.8, 0.25), "2.5")
        yield from self.key("ONE")
        yield from self.click((10.5, 4.5, 2.75))
        yield from self.key("FIVE")
        yield from self.type("0.25")
        yield from self.sidebar(OVERHANG, "0.2")

    def colonnade(self):
        ui = self.ui
        yield from self.click((10.5, 4, 0.1), shift=True)
        yield from self.key("G", ctrl=True)
        yield from self.key("TWO")
        self.done.append("drag")
        yield from pull(ui, (10.5, 4.5, 0), "X", -0.5, alt=True, release=False)
        yield from self.type("-1.5")
        yield from ui.let_go()
        yield from self.keys(*"RRRR", shift=True)
        yield from self.key("ONE")
        self.done.append("double-click")
        yield from ui.double_click(ui.pixel((10.5, 4.2, 1.5)))
        yield from self.click((10.5, 4.1, 0.25))
        yield from self.key("SEVEN")
        yield from self.enter("0.1")
        yield from self.keys("ESC", "ESC")

    def revisions(self):
        ui = self.ui
        yield from self.above(9, 8)
        yield from self.key("C")
        yield from self.click((16, 1.5, 0))
        yield from self.sidebar(HEIGHT, "5")

        self.done.append("drag")
        yield from ui.drag(ui.pixel((-4, 6.1, 0)), ui.pixel((-4, 7, 0)), steps=1, release=False)
        yield from self.type("1.5")
        yield from ui.let_go()

        yield from self.next_shape(2)
        yield from self.draw((-5.1, 3, 0), (-0.1, 3, 0))
        yield from self.key("EIGHT")
        yield from self.clicks((-2.5, 3))
        yield from self.enter()

        yield from self.key("G", shift=True)
        yield from self.enter("1.4")
        yield from self.pause("before-merging")

        yield from self.clicks((-4.2, 7.6))
        yield from self.key("DEL")

        yield from self.point((12.03, 1, 0))
        yield from self.key("FIVE", shift=True)
        yield from self.type("3")
        yield from self.pause("stretch")
        yield from self.enter()

    def cursor_to(self, place):
        yield from self.above(*place[:2])
        yield from self.click(place, button="RIGHTMOUSE", shift=True)

    def markers(self):
        yield from self.cursor_to(START)
        yield from self.search("player start")
        yield from self.key("U")
        yield from self.cursor_to(GOALS[0])
        yield from self.search("player goal")
        for goal in GOALS[1:]:
            if goal[2] > 3:
                yield from self.above(*goal[:2])
                yield from self.key("PAGE_UP")
            yield from self.cursor_to(goal)
            yield from self.key("R", shift=True)

    def export(self):
        ui = self.ui
        yield from self.search("export setout")
        yield from ui.wait(1)
        browser = bpy.context.window_manager.windows[-1].screen.areas[0]
        # In place of browsing to the folder and typing a name, which are counted.
        self.done += ["folder", "name"]
        browser.spaces.active.params.directory = bytes(ui.folder)
        browser.spaces.active.params.filename = "level.glb"
        yield from ui.on(browser.regions[-1]).move((100, 100))
        yield from self.key("RET")
        yield from ui.tick(4)

    def play(self):
        """Each key is held until a wall stops the player, so the way does not depend on the frame rate."""
        yield from self.point((400, 300))
        yield from self.key("P")
        body = playing.current.game.body
        self.played = [body.feet]
        for key, axis, stop in (("S", 1, 0.42), ("A", 0, 0.42), ("W", 1, 5.58), ("D", 0, 5.48)):
            self.done.append(key)
            yield from self.ui.event(key, "PRESS")
            yield from until(self.ui, lambda axis=axis, stop=stop: abs(body.feet[axis] - stop) < 0.02)
            yield from self.ui.event(key, "RELEASE")
            self.played.append(body.feet)
        yield from self.pause("balcony")
        yield from self.key("ESC")
