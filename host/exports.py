"""Each file's last export, for as long as Blender runs.

It is kept out of the .blend, or a file from someone else could name what one click, or a save, overwrites.
"""

from dataclasses import dataclass
from typing import Any

import bpy

from ..scene.snapshot import choice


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

    def is_of(self, scene: bpy.types.Scene) -> bool:
        return bool(scene.session_uid == self.scene_uid or scene.name == self.scene_name)


# Oldest first.
_jobs: list[Job] = []


def last() -> Job | None:
    return next(filter(_is_of_this_file, reversed(_jobs)), None)


def remember(job: Job) -> None:
    _jobs[:] = [*(other for other in _jobs if not _is_of_this_file(other)), job]


def selected() -> list[bpy.types.Object]:
    """What Selection Only exports. Select All takes the Boolean cutters too."""
    objects = list(bpy.context.view_layer.objects.selected)
    return choice.without_cutters(objects) or objects


def _is_of_this_file(job: Job) -> bool:
    reopened = bool(job.blend_path) and job.blend_path == bpy.data.filepath
    return reopened or any(scene.session_uid == job.scene_uid for scene in bpy.data.scenes)
