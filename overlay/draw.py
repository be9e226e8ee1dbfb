"""Puts a packet, and any labels, on the screen."""

from collections.abc import Iterable
from typing import Any

import blf
import gpu
from gpu_extras.batch import batch_for_shader
from mathutils import Matrix

from ..session.marks import LINE_OF_TEXT_PIXELS, Label, box_on_screen
from ..session.view import View
from .packet import Packet

_LABEL_POINTS = 11


def upload(packet: Packet) -> Any:
    attributes = {"pos": packet.positions, "color": packet.colours}
    return batch_for_shader(_shader(), "TRIS", attributes, indices=packet.indices)


def draw(batch: Any, view: View) -> None:
    """Leaves the GPU's state as it found it."""
    state = gpu.state
    blend, depth_test, depth_mask = state.blend_get(), state.depth_test_get(), state.depth_mask_get()
    with gpu.matrix.push_pop(), gpu.matrix.push_pop_projection():
        gpu.matrix.load_matrix(Matrix(view.rotation.tolist()).to_4x4())
        gpu.matrix.load_projection_matrix(_projection(view))
        state.blend_set("ALPHA")
        state.depth_test_set("NONE")
        state.depth_mask_set(False)
        try:
            batch.draw(_shader())
        finally:
            state.blend_set(blend)
            state.depth_test_set(depth_test)
            state.depth_mask_set(depth_mask)


def draw_labels(labels: Iterable[Label], view: View) -> None:
    """Their plates are in the packet."""
    blf.size(0, _LABEL_POINTS * view.ui_scale)
    blf.color(0, 1.0, 1.0, 1.0, 1.0)
    line = LINE_OF_TEXT_PIXELS * view.ui_scale
    # By a digit's height, so that every text sits on the same baseline.
    drop = blf.dimensions(0, "0")[1] / 2
    for label in labels:
        (x, y), texts = box_on_screen(label, view).mean(axis=0), label.text.split("\n")
        for index, text in enumerate(texts):
            middle = y + line * ((len(texts) - 1) / 2 - index)
            blf.position(0, round(x - blf.dimensions(0, text)[0] / 2), round(middle - drop), 0)
            blf.draw(0, text)


def _shader() -> Any:
    # Asked for at draw time: in background mode there is no GPU to make it on.
    return gpu.shader.from_builtin("SMOOTH_COLOR")


def _projection(view: View) -> Matrix:
    """The view's projection with its third row zero, so that no clip plane cuts the overlay."""
    zoom_x, zoom_y = (2 * zoom / size for zoom, size in zip(view.zoom, view.size, strict=True))
    x, y = (2 * centre / size - 1 for centre, size in zip(view.centre, view.size, strict=True))
    if view.perspective:
        return Matrix(((zoom_x, 0, -x, 0), (0, zoom_y, -y, 0), (0, 0, 0, 0), (0, 0, -1, 0)))
    return Matrix(((zoom_x, 0, 0, x), (0, zoom_y, 0, y), (0, 0, 0, 0), (0, 0, 0, 1)))
