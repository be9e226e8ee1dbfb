"""The Export panel and menu entry, and exporting again on each save."""

from collections.abc import Callable
from pathlib import Path

import bpy
from bpy.app.handlers import persistent

from .. import api
from ..host import exports, inspection
from . import widgets

_MOST_WARNINGS = 5
_PLANS = ("DXF", "SVG")
_unsubscribe: list[Callable[[], None]] = []


class SETOUT_PT_export(widgets.Sidebar, bpy.types.Panel):
    bl_label = "Export"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        if (obj := inspection.primary_object()) is not None:
            roles = bpy.ops.setout.set_collision.get_rna_type().properties["role"].enum_items
            split = layout.split(factor=0.35)
            split.label(text="Collision")
            split.operator_menu_enum("setout.set_collision", "role", text=roles[api.collision(obj)].name)
        row = layout.row(align=True)
        row.operator("setout.export", text="Export...", icon="EXPORT")
        row.operator("setout.export_again", text="Again", icon="FILE_REFRESH")
        if job := exports.last():
            layout.prop(context.window_manager, "setout_export_on_save")
            _outcome(layout, context, job)


def _outcome(layout: bpy.types.UILayout, context: bpy.types.Context, job: exports.Job) -> None:
    if why := job.why_out_of_date:
        icon = "CANCEL" if job.failure else "TIME"
        widgets.message(layout, context, f"{Path(job.path).name} is out of date. {why}", icon)
    else:
        layout.label(text=Path(job.path).name, icon="CHECKMARK", translate=False)
    if job.failure:
        return
    for warning in job.warnings[:_MOST_WARNINGS]:
        widgets.message(layout, context, warning)
    if (more := len(job.warnings) - _MOST_WARNINGS) > 0:
        layout.label(text=f"And {more} more", icon="BLANK1")


def _export_entries(menu: bpy.types.Menu, context: bpy.types.Context) -> None:
    """Each offers the last format if that is of its kind, so that a level is not written as a plan."""
    last = Path(job.path).suffix[1:].upper() if (job := exports.last()) else ""
    level, plan = ("GLB", last) if last in _PLANS else (last or "GLB", "DXF")
    menu.layout.operator("setout.export", text="Setout Level (.glb/.usd/.fbx/.map)").format = level
    menu.layout.operator("setout.export", text="Dimensioned Plan (.dxf/.svg)").format = plan


def _is_on_save(_: bpy.types.WindowManager) -> bool:
    job = exports.last()
    return job is not None and job.on_save


def _set_on_save(_: bpy.types.WindowManager, value: bool) -> None:
    if job := exports.last():
        job.on_save = value


@persistent
def _export_after_save(*_: object) -> None:
    job = exports.last()
    if job is None or not job.on_save:
        return
    try:
        bpy.ops.setout.export_again()
    except RuntimeError:
        if not job.failure:
            raise
        # Blender has printed the report, but shows only the save's own.
        if bpy.context.window and not bpy.app.background:
            bpy.context.window_manager.popup_menu(
                lambda menu, _: menu.layout.label(text=job.failure), title="Saved, but not exported", icon="ERROR"
            )


def attach() -> None:
    bpy.types.WindowManager.setout_export_on_save = bpy.props.BoolProperty(
        name="Again on Each Save",
        description="Repeat the last export whenever the file is saved, until Blender closes",
        get=_is_on_save,
        set=_set_on_save,
    )
    bpy.app.handlers.save_post.append(_export_after_save)
    _unsubscribe.append(exports.watch())


def detach() -> None:
    _unsubscribe.pop()()
    bpy.app.handlers.save_post.remove(_export_after_save)
    del bpy.types.WindowManager.setout_export_on_save


CLASSES = (SETOUT_PT_export,)
ENTRIES = (("TOPBAR_MT_file_export", _export_entries),)
