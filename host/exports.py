"""Each file's last export, for as long as Blender runs.

It is kept out of the .blend, or a file from someone else could name what one click, or a save, overwrites.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import bpy

from ..scene import store
from ..scene.snapshot import level
from ..scene.store import units
from ..scene.sync import handlers
from ..scene.sync.handlers import Occasion


@dataclass
class Job:
    path: str
    # For `api.export`.
    options: dict[str, Any]
    # The `session_uid` and name of each object that was selected, or None for whatever is visible.
    objects: tuple[tuple[int, str], ...] | None
    on_save: bool
    blend_path: str
    # A `session_uid` is new each time a file is loaded, so this tells one unsaved file from the next.
    scene_uid: int
    scene_name: str
    # Of the latest attempt.
    warnings: tuple[str, ...] = ()
    failure: str = ""
    # Whether the level has changed since, and what tells so where Blender names no object.
    is_stale: bool = False
    outline: object = None

    @property
    def why_out_of_date(self) -> str:
        return self.failure or ("The level has changed since" if self.is_stale else "")

    def is_of(self, scene: bpy.types.Scene) -> bool:
        return bool(scene.session_uid == self.scene_uid or scene.name == self.scene_name)


# Oldest first.
_jobs: list[Job] = []


def last() -> Job | None:
    return next(filter(_is_of_this_file, reversed(_jobs)), None)


def remember(job: Job) -> None:
    # The export's own temporary objects are heard of now, and not taken for a change later.
    job.outline = _outline(bpy.context.evaluated_depsgraph_get())
    _jobs[:] = [*(other for other in _jobs if not _is_of_this_file(other)), job]


def watch() -> Callable[[], None]:
    """Returns the function that stops it."""
    return handlers.changes.subscribe(_on_change)


def _on_change(occasion: Occasion) -> None:
    job = last()
    if job is None or job.is_stale or not job.is_of(bpy.context.scene):
        return
    if occasion is Occasion.SCENE:
        job.is_stale = job.outline != _outline(bpy.context.view_layer.depsgraph)
    elif occasion is Occasion.ABOUT_TO_LOAD:
        job.is_stale = bpy.data.is_dirty
    else:
        job.is_stale = occasion in (Occasion.OBJECTS, Occasion.UNDONE)


def _outline(depsgraph: bpy.types.Depsgraph) -> object:
    return store.revision(), len(depsgraph.objects), units.of_scene(bpy.context.scene).metres_per_unit


def selected() -> list[bpy.types.Object]:
    """What Selection Only exports. Select All takes the Boolean cutters too."""
    objects = list(bpy.context.view_layer.objects.selected)
    return [each.object for each in level.current().of(objects) if not each.is_cutter] or objects


def _is_of_this_file(job: Job) -> bool:
    reopened = bool(job.blend_path) and job.blend_path == bpy.data.filepath
    return reopened or any(scene.session_uid == job.scene_uid for scene in bpy.data.scenes)
