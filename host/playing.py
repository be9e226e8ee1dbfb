"""Play in a viewport. It borrows the view, which is no data, and gives it back."""

import math
import time
from typing import Any

import bpy
import numpy as np
from mathutils import Euler, Vector

from ..checks.ground import Collision
from ..model.errors import Reason, SetoutError
from ..model.vectors import Vec2, Vec3, vec3
from ..model.walk.controller import Controller
from ..model.walk.player import NAMES
from ..scene.snapshot import level
from ..scene.store import markers
from ..session import playing
from ..session.picking import surface_under
from . import live, readouts, views

BACK, STAY = "BACK", "STAY"
# What the keys of Blender's walk mode do here. The player has no use for flying or teleporting.
_ACTIONS = {
    **{name: name for name in (playing.FORWARD, playing.BACKWARD, playing.LEFT, playing.RIGHT, playing.JUMP)},
    "TELEPORT": playing.JUMP,
    "DOWN": playing.CROUCH,
    "SLOW_ENABLE": playing.SLOW,
    "CANCEL": BACK,
    "CONFIRM": STAY,
}
_SPARE_KEYS = {"LEFT_CTRL": playing.CROUCH, "RIGHT_CTRL": playing.CROUCH, "ESC": BACK}
_KEY_NAMES = {"RET": "ENTER", "LEFT_CTRL": "CTRL", "LEFT_ALT": "ALT"}
# As in walk mode, at a mouse speed of 1.
_TURN_PER_PIXEL = math.radians(0.15)
# 90 degrees across, as in most games.
_LENS = 36
# Blender goes on calling a view "Top", wherever it is turned, until this is cleared.
_ALONG_AN_AXIS = "is_orthographic_side_view"
_FRAME_SECONDS = 1 / 120
# In player's heights: how far ahead the view turns about, once it is left where the player stood.
_PIVOT = 2

current: "Play | None" = None


class Play:
    def __init__(self, context: bpy.types.Context, pixel: Vec2 | None, under_pointer: bool) -> None:
        """`pixel` is the pointer's place in the view, if it is in the view."""
        global current
        space, snapshot = context.space_data, level.current()
        region = next(each for each in context.area.regions if each.type == "WINDOW" and each.data == space.region_3d)
        player, (low, _) = markers.player(context.scene), snapshot.extents.index.bounds
        feet, heading = _beginning(context, pixel, under_pointer, snapshot)
        self._origin = snapshot.extents.origin
        body = Controller(Collision(snapshot), player, feet, snapshot.metre)
        self.game = playing.Playing(body, heading, float(np.fmin(low[2] + self._origin[2], feet[2])))
        self.view_id, self.shows_overlays = region.as_pointer(), space.overlay.show_overlays
        self._keys, self._held = _keys(), set[str]()
        self._pointer: tuple[int, int] | None = None
        borrowed: dict[str, dict[str, object]] = {
            "region_3d": {
                "view_perspective": "PERSP",
                "view_distance": 0,
                "use_clip_planes": False,
                _ALONG_AN_AXIS: False,
            },
            "overlay": {"show_overlays": False},
            "": {"lens": _LENS, "show_gizmo": False, "lock_cursor": False, "clip_start": player.radius / 10},
        }
        self._lock = space.lock_object and space.lock_object.name
        self._place = (space.region_3d.view_location.copy(), space.region_3d.view_rotation.copy())
        self._settings = {
            (part, name): getattr(_part(space, part), name) for part in borrowed for name in borrowed[part]
        }
        for part, name in self._settings:
            setattr(_part(space, part), name, borrowed[part][name])
        space.lock_object, current = None, self
        self._timer = context.window_manager.event_timer_add(_FRAME_SECONDS, window=context.window)
        self._shown: object = None
        self._time = time.perf_counter()
        context.window.cursor_modal_set("NONE")
        readouts.hold_status(self._hints())
        self._show()

    def handle(self, event: bpy.types.Event) -> bool:
        """Whether it goes on."""
        action, found = self._keys.get(event.type), views.find(self.view_id)
        if current is not self or not found or event.type == "WINDOW_DEACTIVATE":
            self.end()
        elif action in (BACK, STAY) and event.value == "PRESS":
            self.end(stay=action == STAY)
        elif event.type == "MOUSEMOVE":
            self._look(event, found[0], found[2])
        elif action or event.type == "TIMER":
            now = time.perf_counter()
            self.game.advance(now - self._time, {self._keys[key] for key in self._held})
            self._time = now
            if action and event.value in ("PRESS", "RELEASE"):
                (self._held.add if event.value == "PRESS" else self._held.discard)(event.type)
                if action == playing.JUMP and event.value == "PRESS":
                    self.game.press_jump()
            self._show()
        return current is self

    def end(self, *, stay: bool = False) -> None:
        global current
        if current is not self:
            return
        current = None
        bpy.context.window_manager.event_timer_remove(self._timer)
        readouts.hold_status(())
        for window in bpy.context.window_manager.windows:
            window.cursor_modal_restore()
        if not (found := views.find(self.view_id)):
            return
        area, space = found[1], found[1].spaces.active
        area.header_text_set(None)
        view = space.region_3d
        if not stay:
            view.view_location, view.view_rotation = self._place
            space.lock_object = bpy.data.objects.get(self._lock or "")
        for (part, name), value in self._settings.items():
            if not (stay and name == _ALONG_AN_AXIS):
                setattr(_part(space, part), name, value)
        if stay:
            # A section would cut the room away, and a lock take the eye from there.
            view.view_perspective, view.use_clip_planes, space.lock_cursor = "PERSP", False, False
            view.view_distance = _PIVOT * self.game.body.player.height
            view.view_location += view.view_rotation @ Vector((0, 0, -view.view_distance))
        area.tag_redraw()

    def _look(self, event: bpy.types.Event, window: bpy.types.Window, region: bpy.types.Region) -> None:
        inputs, last, self._pointer = bpy.context.preferences.inputs, self._pointer, (event.mouse_x, event.mouse_y)
        if last:
            turn = _TURN_PER_PIXEL * inputs.walk_navigation.mouse_speed
            up = -turn if inputs.walk_navigation.use_mouse_reverse else turn
            self.game.turn((last[0] - event.mouse_x) * turn, (event.mouse_y - last[1]) * up)
        middle = (region.x + region.width // 2, region.y + region.height // 2)
        # Without Continuous Grab, the pointer would stop at the screen's edge.
        if not inputs.use_mouse_continuous and math.dist(self._pointer, middle) > min(region.width, region.height) / 3:
            window.cursor_warp(*middle)
            self._pointer = None

    def _show(self) -> None:
        game, found = self.game, views.find(self.view_id)
        shown = (game.eye, game.heading, game.pitch, int(game.seconds))
        if found and shown != self._shown:
            self._shown, view = shown, found[1].spaces.active.region_3d
            view.view_location = np.subtract(game.eye, self._origin)
            view.view_rotation = Euler((math.pi / 2 + game.pitch, 0, game.heading)).to_quaternion()
            found[1].header_text_set(f"Playing as {NAMES[game.body.player.preset]}   {int(game.seconds)} s")

    def _hints(self) -> tuple[tuple[str, str], ...]:
        names = bpy.types.Event.bl_rna.properties["type"].enum_items

        def key(action: str, liked: str) -> str:
            own = [key for key, its in self._keys.items() if its == action]
            best = liked if liked in own else next(iter(own), "")
            return _KEY_NAMES.get(best) or (best and names[best].name.upper())

        player = self.game.body.player
        ways = zip((playing.FORWARD, playing.LEFT, playing.BACKWARD, playing.RIGHT), "WASD", strict=True)
        hints = [(" ".join(key(*each) for each in ways), "Move"), (key(playing.SLOW, "LEFT_ALT"), "Slow")]
        hints += [(key(playing.JUMP, "SPACE"), "Jump")] * bool(player.hop)
        hints += [(key(playing.CROUCH, "LEFT_CTRL"), "Crouch")] * bool(player.crouch)
        return tuple(each for each in (*hints, (key(STAY, "RET"), "Edit Here"), (key(BACK, "ESC"), "Back")) if each[0])


def stop() -> None:
    if current:
        current.end()


def _part(space: bpy.types.SpaceView3D, name: str) -> Any:
    return getattr(space, name) if name else space


def _keys() -> dict[str, str]:
    keymap = bpy.context.window_manager.keyconfigs.user.keymaps.get("View3D Walk Modal")
    items = [item for item in keymap.keymap_items if item.active and item.value != "RELEASE"] if keymap else []
    return _SPARE_KEYS | {item.type: _ACTIONS[item.propvalue] for item in items if item.propvalue in _ACTIONS}


def _beginning(
    context: bpy.types.Context, pixel: Vec2 | None, under_pointer: bool, snapshot: level.Snapshot
) -> tuple[Vec3, float]:
    """The feet and the heading: of the active Start, or else the first, or under the pointer."""
    starts = snapshot.marked(markers.START)
    if starts and not under_pointer:
        start = next((each for each in starts if each.object == context.active_object), starts[0]).member.shown
        return start.position, math.atan2(-start.linear[0, 1], start.linear[1, 1])
    if pixel is None:
        raise SetoutError(Reason.BAD_VALUE, "Add a Player Start to play from")
    world, view = live.world, views.view_of(context.region, context.scene)
    if not (hit := surface_under(world, view, pixel, lambda id: world.is_visible(id, view))):
        advice = "" if starts else ", or add a Player Start"
        raise SetoutError(Reason.BAD_VALUE, f"Point at a floor to play from{advice}")
    feet, player = view.eye + hit.point, markers.player(context.scene)
    if hit.normal is not None and abs(hit.normal[2]) < player.least_level:
        # In front of a wall.
        feet[:2] -= hit.normal[:2] * np.sign(hit.normal @ view.ray(pixel).direction) * 1.1 * player.radius
    # From above, forward is up the screen.
    x, y, _ = view.rotation[0]
    return vec3(feet), math.atan2(y, x)
