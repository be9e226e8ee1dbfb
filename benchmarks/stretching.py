"""One update of a stretch's preview with everything selected, beside Blender's G on the same blocks."""

from collections.abc import Iterator

import bpy
from setout.host import live
from setout.overlay import packet
from setout.session import display
from setout.session.gestures.stretching import Stretch
from setout.session.inputs import Pointer
from setout.session.options import Tool
from setout.session.picking import Press

from . import scenes
from .timing import Row, median, on_and_off

_TURNS = 40


def rows(count: int = 1000) -> Iterator[Row]:
    scenes.of_blocks(count)
    for obj in bpy.context.view_layer.objects:
        obj.select_set(True)
    bpy.context.view_layer.update()
    view = scenes.view(eye=(12.0, -12.0, 9.0))
    # The first block's +X side, so that nearly all the others lie beyond the plane.
    x, y = scenes.pixel(view, (bpy.context.object.dimensions.x / 2, 0.0, 0.0))

    def stretch() -> float:
        live.editor.set_tool(Tool.SELECT)
        live.editor.start(Stretch, Press(live.world, view, Pointer((x, y))))
        live.editor.press(view, Pointer((x, y)))

        def event(turn: int) -> None:
            live.editor.move(Pointer((x + 20 + 8 * turn, y)))
            live.changed()
            packet.build(display.marks_in(live.state, live.editor.gesture, view), view)

        taken = median(event, _TURNS)
        assert isinstance(gesture := live.editor.gesture, Stretch) and gesture.is_ready()
        assert f"{count} selected" in gesture.readout()
        live.editor.cancel()
        return taken

    def native() -> float:
        def event(turn: int) -> None:
            bpy.ops.transform.translate(value=(0.01 * (-1) ** turn, 0, 0))
            bpy.context.view_layer.update()

        return median(event, _TURNS - 1)

    yield Row("Stretch preview update, against G", f"{count:,}", *on_and_off(stretch, native, 3), 1.0)
