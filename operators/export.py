"""File > Export, doing the same again in one click, and collision roles."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty
from bpy_extras.io_utils import ExportHelper

from .. import api
from ..api.exporting import file_path
from ..files import table
from ..host import exports
from .objects import SelectionEdit

_FORMATS = [
    (each.suffix[1:].upper(), f"{each.title} ({each.suffix})", each.about) for each in table.FORMATS if each.saver
]
_ROLES = (
    ("EXACT", "Exact", "Collides as it looks, with doorways open"),
    ("RAMP", "Ramp", "Stairs collide as a slope, and anything else as its convex hull"),
    ("NONE", "None", "Is seen, but does not collide"),
    ("ONLY", "Collision Only", "Collides, but is not seen in the engine"),
    ("NEITHER", "Neither", "Is not seen in the engine and does not collide, as a trigger or a guide"),
)
_BLEND_RELATIVE = ("PATH_SUPPORTS_BLEND_RELATIVE",) if bpy.app.version >= (4, 5) else ()
_MOST_REPORTED = 20
_RARE_OPTIONS = ("world_uvs", "keep_names", "candela")


def _format_of(path: str) -> str | None:
    suffix = Path(path).suffix[1:].upper()
    return suffix if any(suffix == name for name, _, _ in _FORMATS) else None


def _options_of(name: str | None) -> list[str]:
    saver = table.SAVERS.get(f".{name}".lower())
    return [option for option in saver.options if option not in saver.idle_options] if saver else []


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
    options: dict[str, Any],
    on_save: bool,
) -> None:
    manager, scene = context.window_manager, context.scene
    manager.progress_begin(0, 1)
    try:
        exported = api.export(path, objects, progress=manager.progress_update, **options)
    finally:
        manager.progress_end()
    chosen = None if objects is None else tuple((obj.session_uid, obj.name_full) for obj in objects)
    path, warnings = str(file_path(path)), exported.warnings
    if (before := exports.last()) and before.on_save and before.path != path:
        warnings = (f"'{Path(before.path).name}' is no longer exported on each save", *warnings)
    exports.remember(
        exports.Job(path, options, chosen, on_save, bpy.data.filepath, scene.session_uid, scene.name, warnings)
    )
    for warning in warnings[:_MOST_REPORTED]:
        operator.report({"WARNING"}, warning)
    # The status bar shows only the last report.
    first, *more = map(str, exported.files)
    others = f" and {_counted(len(more), 'more file')}" if more and first != path else ""
    done = f"Exported {_counted(len(exported.names), 'object')} to {first}{others}"
    if warnings:
        operator.report({"WARNING"}, f"{done}, with {_counted(len(warnings), 'warning')}: see the Export panel")
    else:
        operator.report({"INFO"}, done)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _flag(name: str, description: str) -> Any:
    return BoolProperty(name=name, description=description, options={"SKIP_SAVE"})


class SETOUT_OT_export(bpy.types.Operator, ExportHelper):
    """Export to a game engine or a USD pipeline, with collision and the true origin, or as a dimensioned plan"""

    bl_idname = "setout.export"
    bl_label = "Export"

    # Nothing is saved between calls: Blender would carry the path over into the next .blend.
    filepath: StringProperty(name="File Path", subtype="FILE_PATH", options={"SKIP_SAVE", *_BLEND_RELATIVE})
    filter_glob: StringProperty(default=";".join(f"*.{name.lower()}" for name, _, _ in _FORMATS), options={"HIDDEN"})
    format: EnumProperty(name="Format", items=_FORMATS, options={"SKIP_SAVE"})
    selection_only: _flag("Selection Only", "Export the selected objects, not all visible ones")
    collision: _flag("Collision", "Add convex pieces that leave doorways open, for Godot, UsdPhysics or Unreal")
    world_uvs: _flag("World UVs", "Map blocks by world position, in metres, so that textures run on across them")
    keep_names: _flag("Keep Engine Names", "Keep names that instruct the engine, such as Ground-col or UCX_Rock_00")
    candela: _flag("Lamps in Candela", "Use glTF's physical units, which Godot takes as thousands of times too bright")
    units_per_metre: FloatProperty(
        name="Units per Metre",
        description="The map's scale. Zero takes the one that it was loaded with, or else 32",
        min=0,
        options={"SKIP_SAVE"},
    )
    cut: FloatProperty(
        name="Cut Height",
        description="How far over each storey's floor the plan is cut",
        default=1.2,
        min=0.001,
        unit="LENGTH",
        options={"SKIP_SAVE"},
    )
    scale: IntProperty(
        name="Scale 1 to",
        description="The scale on paper, which the text is sized for",
        default=50,
        min=1,
        options={"SKIP_SAVE"},
    )
    on_save: _flag("Again on Each Save", "Repeat this export whenever the file is saved, until Blender closes")

    @property
    def filename_ext(self) -> str:
        return f".{self.format.lower()}"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        offered: dict[str, Any] = {"collision": True, "cut": api.parse_length("1.2 m")}
        if job := exports.last():
            offered |= {"filepath": job.path, "selection_only": job.objects is not None, "on_save": job.on_save}
            offered |= job.options
        for name, value in offered.items():
            if not self._is_given(name):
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
        self._shown_format = self.format
        self.filepath = _with_format(self.filepath, self.format)
        return before != (self.filepath, self.format)

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.prop(self, "format", text="")
        column, options = layout.column(), _options_of(self.format)
        rare = [name for name in options if name in _RARE_OPTIONS]
        for name in ("selection_only", *(name for name in options if name not in rare), "on_save"):
            column.prop(self, name)
        if rare:
            header, body = layout.panel("SETOUT_export_more", default_closed=True)
            # What is on must not be out of sight.
            chosen = [self.properties.bl_rna.properties[name].name for name in rare if getattr(self, name)]
            header.label(text=f"More: {', '.join(chosen)}" if chosen and not body else "More")
            for name in rare if body else ():
                body.prop(self, name)

    def execute(self, context: bpy.types.Context) -> set[str]:
        path = self.filepath
        # A script that gives only a path means its suffix, and is told if that is unknown.
        if self._is_given("format") or not Path(path).suffix:
            path = _with_format(path, self.format)
        options = {name: getattr(self, name) for name in _options_of(_format_of(path)) if self._is_given(name)}
        if options.get("units_per_metre") == 0:
            del options["units_per_metre"]
        if "cut" in options:
            options["cut"] = float(f"{self.cut:.7g}")
        try:
            _export(self, context, path, self._objects(), options, self.on_save)
        except api.SetoutError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}

    def _objects(self) -> list[bpy.types.Object] | None:
        if not self.selection_only:
            return None
        if selected := exports.selected():
            return selected
        raise api.SetoutError(api.Reason.BAD_VALUE, "There is nothing to export: no object is selected")

    def _is_given(self, name: str) -> bool:
        return self.properties.is_property_set(name)


class SETOUT_OT_export_again(bpy.types.Operator):
    """Repeat this file's last export, with the same options"""

    bl_idname = "setout.export_again"
    bl_label = "Export Again"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if exports.last() is None:
            cls.poll_message_set("This file has not been exported yet. Use File > Export first")
            return False
        return True

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        job = exports.last()
        return f"Export to {job.path} again, with the same options" if job else ""

    def execute(self, context: bpy.types.Context) -> set[str]:
        job = exports.last()
        if job is None:
            return {"CANCELLED"}
        try:
            _export(self, context, job.path, self._objects(job, context.scene), job.options, job.on_save)
        except api.SetoutError as error:
            job.failure = str(error)
            self.report({"ERROR"}, job.failure)
            return {"CANCELLED"}
        return {"FINISHED"}

    def _objects(self, job: exports.Job, scene: bpy.types.Scene) -> list[bpy.types.Object] | None:
        """The same objects, not today's selection: that is usually the one block that was just changed."""
        if not job.is_of(scene):
            message = f"The last export was of the scene '{job.scene_name}'. Go back to it, or use File > Export"
            raise api.SetoutError(api.Reason.BAD_VALUE, message)
        if job.objects is None:
            return None
        by_uid = {obj.session_uid: obj for obj in scene.objects}
        by_name = {obj.name_full: obj for obj in scene.objects}
        if objects := [obj for uid, name in job.objects if (obj := by_uid.get(uid) or by_name.get(name))]:
            return objects
        raise api.SetoutError(api.Reason.BAD_VALUE, "None of the objects that were exported is in this scene any more")


class SETOUT_OT_set_collision(SelectionEdit, bpy.types.Operator):
    """Choose how the selected objects collide, in an export and in the walk check"""

    bl_idname = "setout.set_collision"
    bl_label = "Collision"
    bl_property = "role"

    role: EnumProperty(name="Role", items=_ROLES)

    def change_one(self, obj: bpy.types.Object) -> None:
        api.set_collision(obj, self.role)


CLASSES = (SETOUT_OT_export, SETOUT_OT_export_again, SETOUT_OT_set_collision)
