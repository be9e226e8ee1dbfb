"""The two ways to deliver an event: Blender's event simulation, and the X server."""

import time

import bpy

from .display import HEIGHT
from .keys import KEYS, MODIFIERS, X_BUTTONS, character_of


class Input:
    """Remembers the pointer, in window pixels, and which buttons and keys are down."""

    def __init__(self):
        self.pointer = (0, 0)
        self.down = set()

    def send(self, window, kind, value):
        if value == "PRESS":
            self.down.add(kind)
        elif value == "RELEASE":
            self.down.discard(kind)
        yield from self._deliver(window, kind, value)


class SimulatedInput(Input):
    def _deliver(self, window, kind, value):
        held = {name: key in self.down for name, key in MODIFIERS.items()}
        types = value == "PRESS" and not held["ctrl"] and not held["alt"]
        character = character_of(kind, held["shift"]) if types else ""
        x, y = self.pointer
        window.event_simulate(kind, value, x=x, y=y, **held, **({"unicode": character} if character else {}))
        yield

    def double_click(self, window, button):
        raise RuntimeError("Blender cannot simulate a double-click: mark the scenario @real_input")


class RealInput(Input):
    def __init__(self, channel):
        super().__init__()
        self._channel = channel
        self._last_press = (None, 0.0)

    def _deliver(self, window, kind, value):
        if value == "PRESS":
            yield from self._avoid_double_click(kind)
        if kind == "MOUSEMOVE":
            x, y = self.pointer
            yield from self._xdotool("mousemove", window.x + x, HEIGHT - 1 - (window.y + y))
        elif kind in X_BUTTONS:
            yield from self._xdotool("mousedown" if value == "PRESS" else "mouseup", X_BUTTONS[kind])
        elif kind in KEYS:
            yield from self._xdotool("keydown" if value == "PRESS" else "keyup", KEYS[kind][0])
        else:
            raise ValueError(f"{kind} cannot be sent as real input")
        if value == "PRESS":
            self._last_press = (kind, time.monotonic())

    def double_click(self, window, button):
        yield from self._avoid_double_click(button)
        # One command, because a slow redraw between two could outlast the double-click time.
        yield from self._xdotool("click", "--repeat", 2, "--delay", 20, X_BUTTONS[button])
        self._last_press = (button, time.monotonic())

    def _avoid_double_click(self, kind):
        last, when = self._last_press
        while kind == last and time.monotonic() < when + bpy.context.preferences.inputs.mouse_double_click_time / 1000:
            yield

    def _xdotool(self, *arguments):
        self._channel.send(("xdotool", [str(argument) for argument in arguments]))
        if problem := self._channel.recv():
            raise RuntimeError(problem)
        # X has the event by now. Blender reads it in the next round of its loop.
        yield
        yield
