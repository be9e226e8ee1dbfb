"""File > Export, and doing the same again in one click."""

from dataclasses import dataclass
from pathlib import Path

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy_extras.io_utils import ExportHelper

from .. import api

_FORMATS = (
    ("GLB", "glTF Binary (.glb)", "One file, in metres around the working origin. For Godot and the web"),
    ("GLTF", "glTF Separate (.gltf)", "Text, with its geometry and textures in files beside it"),
    ("USDA", "USD Text (.usda)", "True positions, as doubles"),
    ("USDC", "USD Binary (.usdc)", "True positions, as doubles"),
    ("FBX", "FBX (.fbx)", "Around the working origin. For Unreal"),
)
_WITHOUT_COLLISION = ("USDA", "USDC")
_BLEND_RELATIVE = ("PATH_SUPPORTS_BLEND_RELATIVE",) if bpy.app.version >= (4, 5) else ()


@dataclass(frozen=True)
class _Job:
    path: str
    collision: bool | None
    # The `session_uid` and name of each object that was selected, or None for whatever is visible.
    objects: tuple[tuple[int, str], ...] | None
    blend_path: str
    # A `session_uid` is new each time a file is loaded, so this tells one unsaved file from the next.
    scene_uid: int


# The latest of each file, oldest first. Kept out of the .blend, or a file from someone else could name what one click
# overwrites.
_jobs: list[_Job] = []


def _is_of_this_file(job: _Job) -> bool:
    reopened = bool(job.blend_path) and job.blend_path == bpy.data.filepath
    return reopened or any(scene.session_uid == job.scene_uid for scene in bpy.data.scenes)


def _last_job() -> _Job | None:
    return next(filter(_is_of_this_file, reversed(_jobs)), None)


def _format_of(path: str) -> str | None:
    suffix = Path(path).suffix[1:].upper()
    return suffix if any(suffix == name for name, _, _ in _FORMATS) else None


def _with_format(path: str, name: str) -> str:
    known = _format_of(path)
    if known == name or not bpy.path.basename(path):
        return path
    return f"{path[: -len(known) - 1] if known else path}.{name.lower()}"


def _export(
    operator: bpy.types.Operator,
    context: bpy.types.Context,
    path: str,
    objects: list[bpy.types.Object] | None,
    collision: bool | None,
) -> set[str]:
    manager = context.window_manager
    manager.progress_begin(0, 1)
    try:
        exported = api.export(path, objects, collision=collision, progress=manager.progress_update)
    except api.SetoutError as error:
        operator.report({"ERROR"}, str(error))
        return {"CANCELLED"}
    finally:
        manager.progress_end()
    chosen = None if objects is None else tuple((obj.session_uid, obj.name_full) for obj in objects)
    job = _Job(str(exported.files[0]), collision, chosen, bpy.data.filepath, context.scene.session_uid)
    _jobs[:] = [*(other for other in _jobs if not _is_of_this_file(other)), job]
    count = len(exported.names)
    operator.report({"INFO"}, f"Exported {count} {'object' if count == 1 else 'objects'} to {job.path}")
    for warning in exported.warnings:
        operator.report({"WARNING"}, warning)
    return {"FINISHED"}


class SETOUT_OT_export(bpy.types.Operator, ExportHelper):
    """Export to a game engine or a USD pipeline, with collision and the true origin"""

    bl_idname = "setout.export"
    bl_label = "Export"

    # Nothing is saved between calls: Blender would carry the path over into the next .blend.
    filepath: StringProperty(name="File Path", subtype="FILE_PATH", options={"SKIP_SAVE", *_BLEND_RELATIVE})
    filter_glob: StringProperty(default=";".join(f"*.{name.lower()}" for name, _, _ in _FORMATS), options={"HIDDEN"})
    format: EnumProperty(name="Format", items=_FORMATS, options={"SKIP_SAVE"})
    selection_only: BoolProperty(
        name="Selection Only", description="Export the selected objects, not all visible ones", options={"SKIP_SAVE"}
    )
    collision: BoolProperty(
        name="Collision",
        description="Add convex pieces that leave doorways open, named for Godot in glTF and for Unreal in FBX",
        options={"SKIP_SAVE"},
    )

    @property
    def filename_ext(self) -> str:
        return f".{self.format.lower()}"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if job := _last_job():
            last = {"filepath": job.path, "selection_only": job.objects is not None, "collision": job.collision}
            for name, value in last.items():
                if value is not None and not self._is_given(name):
                    setattr(self, name, value)
        if not self._is_given("format"):
            self.format = _format_of(self.filepath) or self.format
        self._shown_format = None
        self.check(context)
        return ExportHelper.invoke(self, context, event)

    def check(self, context: bpy.types.Context) -> bool:
        """Keeps the file's suffix and the format in step: whichever was changed last wins."""
        before = (self.filepath, self.format)
        if self.format == getattr(self, "_shown_format", None):
            self.format = _format_of(self.filepath) or self.format
        elif self.format == "FBX" and not self._is_given("collision"):
            self.collision = True
        self._shown_format = self.format
        self.filepath = _with_format(self.filepath, self.format)
        return before != (self.filepath, self.format)

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.use_property_split = True
        layout.use_property_decorate = False
        layout.prop(self, "format")
        layout.prop(self, "selection_only")
        row = layout.row()
        row.enabled = self.format not in _WITHOUT_COLLISION
        row.prop(self, "collision")

    def execute(self, context: bpy.types.Context) -> set[str]:
        path = self.filepath
        # A script that gives only a path means its suffix, and is told if that is unknown.
        if self._is_given("format") or not Path(path).suffix:
            path = _with_format(path, self.format)
        objects = list(context.view_layer.objects.selected) if self.selection_only else None
        if objects == []:
            self.report({"ERROR"}, "There is nothing to export: no object is selected")
            return {"CANCELLED"}
        applies = self._is_given("collision") and _format_of(path) not in _WITHOUT_COLLISION
        return _export(self, context, path, objects, self.collision if applies else None)

    def _is_given(self, name: str) -> bool:
        return self.properties.is_property_set(name)


class SETOUT_OT_export_again(bpy.types.Operator):
    """Repeat this file's last export, with the same options"""

    bl_idname = "setout.export_again"
    bl_label = "Export Again"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if _last_job() is None:
            cls.poll_message_set("This file has not been exported yet. Use File > Export first")
            return False
        return True

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        job = _last_job()
        return f"Export to {job.path} again, with the same options" if job else ""

    def execute(self, context: bpy.types.Context) -> set[str]:
        job = _last_job()
        if job is None:
            return {"CANCELLED"}
        objects = None
        if job.objects is not None:
            # The same objects, not today's selection: that is usually the one block that was just changed.
            by_uid = {obj.session_uid: obj for obj in context.scene.objects}
            by_name = {obj.name_full: obj for obj in context.scene.objects}
            objects = [obj for uid, name in job.objects if (obj := by_uid.get(uid) or by_name.get(name))]
            if not objects:
                self.report({"ERROR"}, "None of the objects that were exported is in this scene any more")
                return {"CANCELLED"}
        return _export(self, context, job.path, objects, job.collision)


CLASSES = (SETOUT_OT_export, SETOUT_OT_export_again)
