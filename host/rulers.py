"""A line between clicked points, drawn for as long as an operator measures."""

from collections.abc import Callable, Sequence

import bpy
import numpy as np

from ..model.vectors import Array
from ..overlay import draw, packet
from ..session.marks import Dot, Emphasis, Line, Mark, Tone
from . import views


def show(positions: Callable[[], Sequence[Array]]) -> Callable[[], None]:
    """Returns the function that takes it away."""
    handler = bpy.types.SpaceView3D.draw_handler_add(lambda: _draw(positions()), (), "WINDOW", "POST_VIEW")
    return lambda: bpy.types.SpaceView3D.draw_handler_remove(handler, "WINDOW")


def _draw(positions: Sequence[Array]) -> None:
    if not positions or bpy.context.region_data is None:
        return
    view = views.view_of(bpy.context.region, bpy.context.scene)
    points = view.relative(np.array(positions))
    marks: list[Mark] = [Line(points, Tone.SNAP)] if len(points) > 1 else []
    marks += [Dot(point, Tone.SNAP, hollow=True) for point in points]
    if built := packet.build([(mark, Emphasis.NORMAL) for mark in marks], view):
        draw.draw(draw.upload(built), view)
