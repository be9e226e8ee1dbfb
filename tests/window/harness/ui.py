"""What a scenario sees and does. Points are region pixels from the bottom left.

Methods marked @step take time, and are called with `yield from`. Those that send input accept shift=, ctrl= and alt=.
"""

import copy
import functools
import inspect
import time

import bpy
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Vector

from .keys import MODIFIERS, key_for
from .screen import save_png
from .undo_stack import undo_steps


def step(method):
    @functools.wraps(method)
    def remembered(self, *args, **kwargs):
        steps = method(self, *args, **kwargs)
        self._steps.append(steps)
        return steps

    return remembered


class Ui:
    undo_steps = staticmethod(undo_steps)

    def __init__(self, device, screen, folder):
        self.folder = folder  # empty, and this scenario's own
        self._device, self._screen = device, screen
        self._steps = []
        # Indices and not references, which die when a file loads. None is the first window's largest 3D view.
        self._target = None

    def on(self, region):
        """The same interface for another region: a quad view's, a sidebar, a header, another window's."""
        for w, window in enumerate(bpy.context.window_manager.windows):
            for a, area in enumerate(window.screen.areas):
                if region in area.regions[:]:
                    other = copy.copy(self)
                    other._target = (w, a, area.regions[:].index(region))
                    return other
        raise ValueError("That region is in no window")

    @property
    def window(self):
        return bpy.context.window_manager.windows[self._target[0] if self._target else 0]

    @property
    def area(self):
        areas = self.window.screen.areas
        if self._target:
            return areas[self._target[1]]
        return max((area for area in areas if area.type == "VIEW_3D"), key=lambda area: area.width * area.height)

    @property
    def region(self):
        return self.area.regions[self._target[2]] if self._target else self.regions("WINDOW")[-1]

    def regions(self, kind):
        """The area's regions of one type: "WINDOW", "UI", "TOOLS", "TOOL_HEADER" and so on."""
        return [region for region in self.area.regions if region.type == kind]

    @property
    def space(self):
        return self.area.spaces.active

    @property
    def rv3d(self):
        return self.region.data

    def override(self):
        return bpy.context.temp_override(window=self.window, area=self.area, region=self.region)

    def look(self, eye, target, ortho=False):
        back = Vector(eye) - Vector(target)
        view = self.rv3d
        view.view_perspective = "ORTHO" if ortho else "PERSP"
        view.view_location, view.view_distance = target, back.length
        view.view_rotation = back.to_track_quat("Z", "Y") if back.xy.length or back.z < 0 else (1, 0, 0, 0)
        with self.override():
            view.update()
        self.region.tag_redraw()

    def pixel(self, world_xyz):
        """Where a point in Blender's coordinates shows."""
        point = location_3d_to_region_2d(self.region, self.rv3d, Vector(world_xyz))
        if point is None:
            raise ValueError(f"{tuple(world_xyz)} is behind the view")
        return round(point.x), round(point.y)

    @step
    def move(self, xy, **modifiers):
        """Modifiers stay down until a call leaves them out; likewise for `press`."""
        yield from self._hold(**modifiers)
        yield from self._point_at(xy)
        yield

    @step
    def press(self, xy, button="LEFTMOUSE", **modifiers):
        yield from self.move(xy, **modifiers)
        yield from self.event(button, "PRESS")

    @step
    def release(self, xy, button="LEFTMOUSE", **modifiers):
        yield from self.move(xy, **modifiers)
        yield from self.event(button, "RELEASE")
        yield from self._hold()

    @step
    def click(self, xy, button="LEFTMOUSE", **modifiers):
        yield from self.press(xy, button, **modifiers)
        yield from self.release(xy, button, **modifiers)

    @step
    def double_click(self, xy, button="LEFTMOUSE", **modifiers):
        yield from self.move(xy, **modifiers)
        yield from self._device.double_click(self.window, button)
        yield from self._hold()
        yield

    @step
    def drag(self, a, b, steps=4, release=True, button="LEFTMOUSE", **modifiers):
        yield from self.press(a, button, **modifiers)
        for n in range(1, steps + 1):
            yield from self.move([p + (q - p) * n / steps for p, q in zip(a, b, strict=True)], **modifiers)
        if release:
            yield from self.release(b, button, **modifiers)

    @step
    def key(self, key, **modifiers):
        """Press and release a key, wherever the pointer is."""
        yield from self._hold(**modifiers)
        yield from self.event(key, "PRESS")
        yield from self.event(key, "RELEASE")
        yield from self._hold()

    @step
    def type(self, text):
        for key, shift in map(key_for, text):
            yield from self.key(key, shift=shift)

    @step
    def event(self, kind, value="NOTHING"):
        """One bare event, such as WINDOW_DEACTIVATE, or LEFT_CTRL going down in the middle of a drag."""
        yield from self._device.send(self.window, kind, value)
        yield

    @step
    def let_go(self):
        """Release every button and key that is down."""
        for kind in sorted(self._device.down):
            yield from self.event(kind, "RELEASE")

    @step
    def tick(self, n=1):
        for _ in range(n):
            yield

    @step
    def wait(self, seconds):
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            yield 0.01
        # One slow redraw can outlast the whole wait, and timers that fell due meanwhile must still get their turn.
        yield from self.tick(2)

    @step
    def image(self, redraw=True):
        """The region as RGB integers 0 to 255, indexed [y, x], with whatever overlaps it.

        With redraw=False it is what the user would see if nothing else asked for a redraw.
        """
        pixels = yield from self._window_pixels([self.area] if redraw else [])
        region = self.region
        # Signed, so that two images can be subtracted.
        return pixels[region.y : region.y + region.height, region.x : region.x + region.width].astype("int16")

    @step
    def window_image(self):
        return (yield from self._window_pixels(self.window.screen.areas))

    @step
    def screenshot(self, path):
        save_png((yield from self.window_image()), path)

    def check_all_steps_ran(self):
        forgotten = [steps.__name__ for steps in self._steps if inspect.getgeneratorstate(steps) == "GEN_CREATED"]
        if forgotten:
            raise RuntimeError(f"Called without `yield from`, so never run: ui.{', ui.'.join(forgotten)}")

    def _window_pixels(self, stale_areas):
        for area in stale_areas:
            area.tag_redraw()
        yield from self.tick(3)  # notifiers, the draw, and the X server's copy
        window = self.window
        return self._screen.pixels()[window.y : window.y + window.height, window.x : window.x + window.width]

    def _point_at(self, xy):
        pointer = (self.region.x + round(xy[0]), self.region.y + round(xy[1]))
        if pointer != self._device.pointer or not self._device.down:
            self._device.pointer = pointer
            yield from self._device.send(self.window, "MOUSEMOVE", "NOTHING")

    def _hold(self, shift=False, ctrl=False, alt=False):
        for key, wanted in zip(MODIFIERS.values(), (shift, ctrl, alt), strict=True):
            if wanted != (key in self._device.down):
                yield from self.event(key, "PRESS" if wanted else "RELEASE")
