"""One update of a drag, and Blender's own operators with Setout enabled."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import bpy
from setout.host import live
from setout.session.inputs import Pointer
from setout.session.options import Tool

from . import scenes
from .timing import Row, median, on_and_off, sample


def grab(tool: Tool) -> tuple[float, float]:
    view = scenes.view()
    reach = view.length_of(90, view.relative((0, 0, 0)))
    grip = scenes.pixel(view, (0.0, 0.0, reach * 0.7) if tool is Tool.MOVE else (-reach * 0.6, -reach * 0.8, 0.0))
    live.editor.set_tool(tool)
    live.editor.press(view, Pointer(grip))
    assert live.editor.gesture is not None and live.editor.gesture.handle is not None
    return grip


def rows(count: int) -> Iterator[Row]:
    scenes.of_blocks(count)
    turns = 15 if count > 1000 else 60

    def dragged(tool: Tool, *, with_update: bool = True) -> float:
        x, y = grab(tool)

        def event(turn: int) -> None:
            live.editor.move(Pointer((x + 10 + turn, y + 10 + turn)))
            live.changed()
            if with_update:
                bpy.context.view_layer.update()

        taken = median(event, turns if with_update else 200)
        live.editor.cancel()
        return taken

    def bare() -> float:
        obj = bpy.context.object

        def assign(turn: int) -> None:
            obj.location = (0, 0, (turns - 1 - turn) / 100)
            bpy.context.view_layer.update()

        return median(assign, turns)

    ours, baseline = on_and_off(partial(dragged, Tool.MOVE), bare, 7)
    yield Row("Move update", f"{count:,}", ours, baseline, 1.15 if count >= 1000 else None)
    yield Row("Move update, Setout's own share", f"{count:,}", dragged(Tool.MOVE, with_update=False), baseline, None)


def native_rows(count: int) -> Iterator[Row]:
    scenes.of_blocks(count)

    def translate() -> float:
        return median(lambda turn: bpy.ops.transform.translate(value=(0, 0, 0.01)), 9)

    def undo() -> float:
        bpy.ops.ed.undo_push()
        bpy.ops.transform.translate("EXEC_DEFAULT", True, value=(0, 0, 0.01))
        return sample(lambda turn: (bpy.ops.ed.undo(), bpy.context.view_layer.update()), 0)

    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "scene.blend")
        bpy.ops.wm.save_as_mainfile(filepath=path, copy=True)

        def open_file() -> float:
            return sample(lambda turn: (bpy.ops.wm.open_mainfile(filepath=path), bpy.context.view_layer.update()), 0)

        for name, work in (("Native G", translate), ("Undo", undo), ("File open", open_file)):
            yield Row(name, f"{count:,}", *on_and_off(work, work, 5 if count > 1000 else 15), 1.1)
