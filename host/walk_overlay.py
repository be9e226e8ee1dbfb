"""Draws the markers at the player's size, the floor that can be reached, the routes, and where the player is stuck."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader
from mathutils import Matrix

from ..model.errors import SetoutError
from ..model.vectors import Array, Vec3, vec3
from ..model.walk import Player
from ..overlay import draw, packet
from ..scene.origin import origins
from ..scene.store import identity, markers
from ..scene.sync import handlers
from ..session.marks import Dot, Emphasis, Line, Mark, Segments, Tone, edges_of
from ..session.view import View
from . import live, views, walking
from .survey import survey

_START, _GOAL, _ROUTE, _STUCK = Tone.GUIDE, Tone.Z, Tone.SNAP, Tone.X
_FLOOR_COLOUR = (0.1, 0.85, 0.3, 0.3)
_MOST_VIEWS = 8


class _Figure(NamedTuple):
    id: int
    kind: str
    feet: Vec3
    facing: Vec3


_undo: list[Callable[[], object]] = []
_known: tuple[object, list[int]] = (None, [])


def start() -> None:
    if not bpy.app.background:
        handler = bpy.types.SpaceView3D.draw_handler_add(_draw, (), "WINDOW", "POST_VIEW")
        _undo.append(lambda: bpy.types.SpaceView3D.draw_handler_remove(handler, "WINDOW"))
        _undo.append(handlers.changes.subscribe(_on_change))


def stop() -> None:
    while _undo:
        _undo.pop()()
    _forget()


def visible_markers() -> list[bpy.types.Object]:
    """The scene is searched only when its objects may be others, and so never during a drag."""
    global _known
    scene = bpy.context.scene
    if _known[0] != (state := (scene.session_uid, len(scene.objects))):
        _known = (state, [identity.of(obj) for obj in scene.objects if markers.kind_of(obj)])
    return [obj for obj in map(identity.find, _known[1]) if obj and obj.visible_get()]


def _on_change(change: handlers.Occasion) -> None:
    global _known
    if change is handlers.Occasion.ABOUT_TO_LOAD:
        _forget()
    elif change is not handlers.Occasion.OBJECTS or not (live.editor.gesture or handlers.transforming()):
        _known = (None, [])


def _forget() -> None:
    global _known
    walking.latest, _known = walking.Result(), (None, [])
    _floor_batch.cache_clear()
    _marks_batch.cache_clear()


def _draw() -> None:
    context = bpy.context
    # The handler also runs with Show Overlays off, and for viewport renders, which have no region of their own.
    if context.region_data is None or not context.space_data.overlay.show_overlays:
        return
    origin = origins.of_scene(context.scene).position
    figures = tuple(
        _Figure(identity.of(obj), kind, vec3(np.add(origin, obj.matrix_world.translation)), obj.matrix_world.col[1][:3])
        for obj in visible_markers()
        if (kind := markers.kind_of(obj)) and obj.visible_get(viewport=context.space_data)
    )
    if not figures:
        return
    result = walking.latest if context.window_manager.setout_show_walk else None
    if result:
        survey.refresh(context.window)
        _draw_floor(result, origin)
    view = views.view_of(context.region, context.scene)
    with suppress(SetoutError):
        if batch := _marks_batch(view, figures, markers.player(context.scene), result):
            draw.draw(batch, view)


def _draw_floor(result: walking.Result, origin: Vec3) -> None:
    """Unlike the marks, it is hidden by what is in front of it: storeys would otherwise blend into one."""
    state, shader, view = gpu.state, gpu.shader.from_builtin("UNIFORM_COLOR"), bpy.context.region_data
    if not (batch := _floor_batch(result, origin, views.cuts_of(bpy.context.space_data, view))):
        return
    blend, depth_test, depth_mask = state.blend_get(), state.depth_test_get(), state.depth_mask_get()
    # A little nearer to the eye and yet in the same pixels, so that it wins against the floor that it lies on.
    nearer = Matrix.Scale(0.997, 4) if view.is_perspective else Matrix.Translation((0, 0, view.view_distance / 500))
    with gpu.matrix.push_pop():
        gpu.matrix.load_matrix(nearer @ view.view_matrix)
        state.blend_set("ALPHA")
        state.depth_test_set("LESS_EQUAL")
        state.depth_mask_set(False)
        try:
            shader.uniform_float("color", _FLOOR_COLOUR)
            batch.draw(shader)
        finally:
            state.blend_set(blend)
            state.depth_test_set(depth_test)
            state.depth_mask_set(depth_mask)


@lru_cache(maxsize=_MOST_VIEWS)
def _floor_batch(result: walking.Result, origin: Vec3, cuts: views.Rows) -> Any:
    """Blender does not clip what add-ons draw, so the storeys above a section are left out here."""
    pieces = result.floor - origin
    for *normal, offset in cuts:
        pieces = pieces[pieces.mean(axis=1) @ normal + offset >= 0]
    if not len(pieces):
        return None
    corners = pieces[:, (0, 1, 2, 0, 2, 3)].reshape(-1, 3)
    positions = np.ascontiguousarray(corners, dtype=np.float32)
    return batch_for_shader(gpu.shader.from_builtin("UNIFORM_COLOR"), "TRIS", {"pos": positions})


@lru_cache(maxsize=_MOST_VIEWS)
def _marks_batch(view: View, figures: tuple[_Figure, ...], player: Player, result: walking.Result | None) -> Any:
    built = packet.build(((mark, Emphasis.NORMAL) for mark in _marks(view, figures, player, result)), view)
    return built and draw.upload(built)


def _marks(view: View, figures: tuple[_Figure, ...], player: Player, result: walking.Result | None) -> Iterator[Mark]:
    for figure in figures:
        feet, outcome = view.relative(figure.feet), result.outcomes.get(figure.id) if result else None
        if outcome and outcome.points:
            route = view.relative(np.array(outcome.points))
            if len(route) > 1:
                yield Line(route, _ROUTE, 2.5)
            if outcome.why_not:
                yield Segments(np.array([(route[-1], feet)]), _STUCK, dashed=True)
                yield Segments(route[-1] + _capsule(player, view.toward_eye(route[-1])), _STUCK, 2.5)
                yield Dot(route[-1], _STUCK)
        yield Segments(
            feet + _capsule(player, view.toward_eye(feet)), _GOAL if figure.kind == markers.GOAL else _START, 2
        )
        if figure.kind == markers.START:
            yield Line(feet + _pointer(player, figure.facing), _START)


def _capsule(player: Player, toward_eye: Array) -> Array:
    """Its outline as the eye sees it, and rings at the feet and the shoulders."""
    radius, half = player.radius, np.linspace(0, np.pi, 13)
    side = np.exp(1j * np.arctan2(toward_eye[0], -toward_eye[1]))
    across = radius * np.cos(np.append(half, half + np.pi))
    up = np.append(player.height - radius + radius * np.sin(half), radius - radius * np.sin(half))
    ring = radius * np.exp(2j * np.linspace(0, np.pi, 24, endpoint=False))
    loops = ((across * side, up), (ring, np.zeros(24)), (ring, np.full(24, player.height - radius)))
    return np.concatenate([edges_of(np.column_stack((plan.real, plan.imag, z))) for plan, z in loops])


def _pointer(player: Player, facing: Vec3) -> Array:
    plan = player.radius * np.exp(1j * (np.arctan2(facing[1], facing[0]) + np.array((-1, 0, 1)))) * (1, 2, 1)
    return np.column_stack((plan.real, plan.imag, np.zeros(3)))
