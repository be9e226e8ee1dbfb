"""Blender owns the selection. This reads it, sets it, and announces each change once, whoever made it."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import bpy

from ...model.events import MAX_CHAINED_EVENTS, Announcer
from ..store import identity


@dataclass(frozen=True)
class Selected:
    selected: frozenset[int] = frozenset()
    primary: int | None = None


# Quoted for the reason given in `handlers`.
changes: "Announcer[Selected]" = Announcer()

_announced = Selected()
_revision = 0
_quiet = False


def revision() -> int:
    return _revision


def primary() -> bpy.types.Object | None:
    """Blender's active object, if it is selected."""
    active = bpy.context.view_layer.objects.active
    return active if active is not None and active.select_get() else None


def objects() -> list[bpy.types.Object]:
    # A deleted object's place reads as None until the view layer is synchronised.
    return [obj for obj in bpy.context.view_layer.objects.selected if obj is not None]


def read() -> Selected:
    active = primary()
    return Selected(frozenset(identity.of(obj) for obj in objects()), active.session_uid if active else None)


def replace(selected: Collection[bpy.types.Object], active: bpy.types.Object | None) -> None:
    """With no `active`, Blender's active object stays, as it does when a native click deselects."""
    wanted, current = set(selected), set(objects())
    for obj in current ^ wanted:
        obj.select_set(obj in wanted)
    if active is not None:
        bpy.context.view_layer.objects.active = active
    notice()


@contextmanager
def unannounced() -> Iterator[None]:
    """For a selection that is borrowed, and put back before the block ends."""
    global _quiet
    was, _quiet = _quiet, True
    try:
        yield
    finally:
        _quiet = was


def notice() -> None:
    global _announced, _revision
    if _quiet:
        return
    # Blender sends no update for what a listener selects from inside one, so it is looked for here.
    for _ in range(MAX_CHAINED_EVENTS):
        state = read()
        if state == _announced:
            return
        _announced = state
        _revision += 1
        changes.announce(state)
