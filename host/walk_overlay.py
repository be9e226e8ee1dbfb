"""Draws the markers at the player's size, the floor that can be reached, the routes, and where the player is stuck."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from itertools import product
from typing import Any

import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader
from mathutils import Matrix

from ..model.errors import SetoutError
from ..model.vectors import Array, Vec3, vec3
from ..model.walk import Player
from ..overlay import draw, packet
from ..overlay.colours import colour_of
from ..scene.origin import origins
from ..scene.store import identity, markers
from ..scene.sync import handlers
from ..session.marks import Emphasis, Tone
from ..session.view import View
from ..session.walk_marks import Figure, Way, below_cuts, figure_marks
from . import live, playing, views, walking
from .survey import survey

_FLOOR_COLOUR = (0.1, 0.85, 0.3, 0.3)
_MOST_VIEWS = 8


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


def _visible_markers() -> list[bpy.types.Object]:
    """The file is searched only when the objects may be others, and so never during a drag. Groups' are known too."""
    global _known
    scene = bpy.context.scene
    if _known[0] != (state := (scene.session_uid, len(scene.objects))):
        _known = (state, [identity.of(obj) for obj in bpy.data.objects if markers.kind_of(obj)])
    return [obj for obj in map(identity.find, _known[1]) if obj and obj.visible_get()]


def _on_change(change: handlers.Occasion) -> None:
    global _known
    if change is handlers.Occasion.ABOUT_TO_LOAD:
        _forget()
    elif change is not handlers.Occasion.OBJECTS or not (live.editor.gesture or handlers.transforming()):
        _known = (None, [])


def _forget() -> None:
    global _known
    _known = (None, [])
    playing.stop()
    walking.forget()
    for each in (_floor_batches, _marks_batch, _batches_in_place):
        each.cache_clear()


def _draw() -> None:
    context, play = bpy.context, playing.current
    if context.region_data is None:
        return
    is_playing = bool(play and play.view_id == context.region.as_pointer())
    # The handler also runs with Show Overlays off, and for viewport renders, which have no region of their own.
    if not (play.shows_overlays if play and is_playing else context.space_data.overlay.show_overlays):
        return
    origin, shown = origins.of_scene(context.scene).position, _visible_markers()
    figures = walking.latest.grouped + tuple(
        Figure(identity.of(obj), kind, vec3(np.add(origin, obj.matrix_world.translation)), obj.matrix_world.col[1][:3])
        for obj in shown
        if (kind := markers.kind_of(obj)) and obj.visible_get(viewport=context.space_data)
    )
    result = walking.latest if context.window_manager.setout_show_walk else None
    if not is_playing and (figures or _known[1]) and (result or len(shown) < len(_known[1])):
        survey.refresh(context.window)
    if not figures:
        return
    if result and not is_playing:
        _draw_floor(result, origin)
    view = views.view_of(context.region, context.scene)
    with suppress(SetoutError):
        player = markers.player(context.scene)
        if is_playing:
            _draw_in_place(figures, player, result, origin)
        elif batch := _marks_batch(view, figures, player, result):
            draw.draw(batch, view)


@contextmanager
def _behind_walls() -> Iterator[None]:
    """What is drawn meanwhile is hidden by what is in front of it."""
    state, view = gpu.state, bpy.context.region_data
    blend, depth_test, depth_mask = state.blend_get(), state.depth_test_get(), state.depth_mask_get()
    # A little nearer to the eye and yet in the same pixels, so that it wins against the floor that it lies on.
    nearer = Matrix.Scale(0.997, 4) if view.is_perspective else Matrix.Translation((0, 0, view.view_distance / 500))
    with gpu.matrix.push_pop():
        gpu.matrix.load_matrix(nearer @ view.view_matrix)
        state.blend_set("ALPHA")
        state.depth_test_set("LESS_EQUAL")
        state.depth_mask_set(False)
        try:
            yield
        finally:
            state.blend_set(blend)
            state.depth_test_set(depth_test)
            state.depth_mask_set(depth_mask)


def _draw_floor(result: walking.Result, origin: Vec3) -> None:
    """Unlike the marks, it is always hidden by what is in front of it: storeys would otherwise blend into one."""
    shader = gpu.shader.from_builtin("UNIFORM_COLOR")
    cuts = views.cuts_of(bpy.context.space_data, bpy.context.region_data)
    kept = _floor_batches(origin, cuts)
    # Only the floors of tiles that have changed are sent to the GPU again. Each is held, so that its id stays its own.
    batches = {id(each): kept.get(id(each)) or (each, _floor_batch(each - origin, cuts)) for each in result.floors}
    kept.clear()
    kept.update(batches)
    with _behind_walls():
        shader.uniform_float("color", _FLOOR_COLOUR)
        for _, batch in batches.values():
            if batch:
                batch.draw(shader)


@lru_cache(maxsize=3)
def _floor_batches(origin: Vec3, cuts: views.Rows) -> dict[int, tuple[Array, Any]]:
    return {}


def _floor_batch(pieces: Array, cuts: views.Rows) -> Any:
    """Blender does not clip what add-ons draw, so the storeys above a section are left out here."""
    for *normal, offset in dict.fromkeys(cuts):
        pieces = pieces[pieces.mean(axis=1) @ normal + offset >= 0]
    if not len(pieces):
        return None
    corners = pieces[:, (0, 1, 2, 0, 2, 3)].reshape(-1, 3)
    positions = np.ascontiguousarray(corners, dtype=np.float32)
    return batch_for_shader(gpu.shader.from_builtin("UNIFORM_COLOR"), "TRIS", {"pos": positions})


def _draw_in_place(figures: tuple[Figure, ...], player: Player, result: walking.Result | None, origin: Vec3) -> None:
    shader, region = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR"), bpy.context.region
    with _behind_walls():
        shader.uniform_float("viewportSize", (region.width, region.height))
        shader.uniform_float("lineWidth", 3 * bpy.context.preferences.system.ui_scale)
        for tone, batch in _batches_in_place(figures, player, result, origin):
            shader.uniform_float("color", (*colour_of(tone), 1))
            batch.draw(shader)


@lru_cache(maxsize=1)
def _batches_in_place(
    figures: tuple[Figure, ...], player: Player, result: walking.Result | None, origin: Vec3
) -> list[tuple[Tone, Any]]:
    """A Start is left out, since the player begins inside it. A Goal is drawn as it is seen from two sides."""
    lines = defaultdict(list)
    for figure, side in product(figures, np.identity(3)[:2]):
        for mark in figure_marks(figure, player, _ways(figure, result), origin, partial(_always, side)):
            if figure.kind == markers.GOAL and not mark.dashed and len(mark.ends):
                lines[mark.tone].append(mark.ends.reshape(-1, 3))
    shader, lift = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR"), np.array((0, 0, player.radius / 15))
    points = {tone: (np.concatenate(each) + lift).astype(np.float32) for tone, each in lines.items()}
    return [(tone, batch_for_shader(shader, "LINES", {"pos": each})) for tone, each in points.items()]


@lru_cache(maxsize=_MOST_VIEWS)
def _marks_batch(view: View, figures: tuple[Figure, ...], player: Player, result: walking.Result | None) -> Any:
    marks = (
        below_cuts(mark, view)
        for figure in figures
        for mark in figure_marks(figure, player, _ways(figure, result), view.eye, view.toward_eye)
    )
    built = packet.build(((mark, Emphasis.NORMAL) for mark in marks if len(mark.ends)), view)
    return built and draw.upload(built)


def _ways(figure: Figure, result: walking.Result | None) -> list[Way]:
    routes = outcome.routes if result and (outcome := result.outcomes.get(figure.id)) else []
    return [Way(route.points, route.moves, route.reached) for route in routes if route.points]


def _always(side: Array, _: Array) -> Array:
    return side
