"""Closing the open groups for a moment, and opening them again."""

from collections.abc import Container, Iterator
from contextlib import ExitStack, contextmanager
from itertools import dropwhile

import bpy
from bpy.types import Collection, Object

from ..origin import origins
from ..store import groups
from ..transform import transforms
from . import open_groups

_CHANNELS = ("scale", "delta_location", "delta_rotation_euler", "delta_rotation_quaternion", "delta_scale")


class _Held:
    """An object's raw values. One that has joined the group gets them back, so an open preview stays good."""

    def __init__(self, obj: Object) -> None:
        self._obj, self._frame = obj, transforms.snapshot(obj)
        self._hanging = obj.parent, obj.parent_type, obj.matrix_parent_inverse.copy()
        self._channels = [getattr(obj, name)[:] for name in _CHANNELS]

    def put_back(self) -> None:
        obj = self._obj
        obj.parent, obj.parent_type, obj.matrix_parent_inverse = self._hanging
        for name, values in zip(_CHANNELS, self._channels, strict=True):
            setattr(obj, name, values)
        transforms.restore(obj, self._frame)


class Suspension:
    """For saving or exporting, after which all is as it was. With `changing`, it is for an edit of those groups.

    Groups around the outermost of them then stay open, and what has joined them is settled in for good.
    """

    def __init__(self, changing: Container[Collection] | None = None) -> None:
        layer, self._is_exact = bpy.context.view_layer, changing is None
        self._stack = list(dropwhile(lambda each: not (changing is None or each.group in changing), groups.opened()))
        if not self._stack:
            return
        own = set(self._stack[0].stage.all_objects) if self._stack[0].stage else set()
        shown = own.intersection(layer.objects)
        self._selected, self._hidden = (
            [obj for obj in shown if obj.select_get()],
            [obj for obj in shown if obj.hide_get()],
        )
        self._active, self._own = layer.objects.active, own
        self._held = list(map(_Held, own)) if self._is_exact else []
        self._solids_back = ExitStack()
        for _ in self._stack:
            open_groups.close(afterwards=self._solids_back if self._is_exact else None)

    def resume(self) -> None:
        if not self._stack:
            return
        for each in self._stack:
            if each.copy is None or not origins.holds(bpy.context.scene, each.copy):
                # It stays closed.
                bpy.data.batch_remove(
                    [root for _, _, _, _, root, _ in self._stack if root and self._is_exact and not root.children]
                )
                return
            open_groups.reopen(each.copy, each.root if self._is_exact else None)
        if self._is_exact:
            stage = groups.opened()[0].stage
            needed_meanwhile = set(stage.all_objects if stage else ()) - self._own
            self._solids_back.close()
            for held in self._held:
                held.put_back()
            bpy.data.batch_remove(needed_meanwhile)
        bpy.context.view_layer.update()
        shown = set(bpy.context.view_layer.objects)
        for obj in shown.intersection(self._selected):
            obj.select_set(True)
        for obj in shown.intersection(self._hidden):
            obj.hide_set(True)
        if self._active in shown:
            bpy.context.view_layer.objects.active = self._active


@contextmanager
def of(changing: Container[Collection] | None = None) -> Iterator[None]:
    suspension = Suspension(changing)
    try:
        yield
    finally:
        suspension.resume()


@contextmanager
def for_export(objects: list[Object] | None) -> Iterator[list[Object] | None]:
    """Gives the objects, with the open copy in place of its own. If only some of those are given, it stays open."""
    stack = groups.opened()
    own = set(stack[0].stage.all_objects) if stack and stack[0].stage else set()
    if objects is not None and not own.isdisjoint(objects):
        if stack[0].copy is None or not own.issubset(objects):
            yield objects
            return
        objects = list(dict.fromkeys(stack[0].copy if obj in own else obj for obj in objects))
    with of():
        yield objects
