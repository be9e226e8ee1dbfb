"""Opening and closing groups by hand, which the selection follows."""

import bpy

from ..scene.edit import grouping, open_groups, previews
from ..scene.store import groups
from . import live

is_copy = groups.of
make_unique, mark_as_asset = grouping.make_unique, grouping.mark_as_asset


def open_copy(copy: bpy.types.Object) -> None:
    open_groups.open_copy(copy)
    select([])
    live.world.show_in_local_view(live.world.objects(live.world.inside() or ()))


def close() -> None:
    previews.cancel_all()
    copy = being_edited()
    live.state.notices += open_groups.close()
    select([copy] if copy else [])


def being_edited() -> bpy.types.Object | None:
    stack = groups.opened()
    return stack[-1].copy if stack else None


def select(objects: list[bpy.types.Object]) -> None:
    there = set(bpy.context.view_layer.objects)
    ids = live.world.show_in_local_view([obj for obj in objects if obj in there])
    live.world.select(ids, ids[0] if ids else None)
