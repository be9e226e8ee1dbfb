"""The Problems list: what is wrong anywhere in the scene, by kind."""

import bpy

from ..host import live
from ..host.survey import Finding, survey
from . import widgets

# A level that is all far from the origin has thousands of one kind.
_ROWS_OF_A_KIND = 6
_MESSAGES_OF_A_ROW = 2

attach, detach = survey.start, survey.stop


class SETOUT_PT_problems(widgets.Sidebar, bpy.types.Panel):
    bl_label = "Problems"

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        survey.refresh(context.window)
        count = survey.count
        if count or survey.is_behind:
            self.layout.label(text=f"{count or ''}   ", icon="TIME" if survey.is_behind else "ERROR", translate=False)

    def draw(self, context: bpy.types.Context) -> None:
        findings = survey.findings
        if survey.is_behind:
            self.layout.label(text="Looking...", icon="TIME")
        elif not findings:
            self.layout.label(text="None found", icon="CHECKMARK")
        for kind, of_kind in sorted(findings.items()):
            self._draw_kind(context, kind, of_kind)

    def _draw_kind(self, context: bpy.types.Context, kind: str, findings: list[Finding]) -> None:
        column, primary = self.layout.column(align=True), live.world.primary()
        column.label(text=kind.replace("_", " ").capitalize())
        box, room = column.box().column(align=True), widgets.room(context)
        for index, finding in enumerate(findings[:_ROWS_OF_A_KIND]):
            chosen = primary is not None and primary.id == finding.id
            count = str(len(finding.messages)) if len(finding.messages) > 1 else ""
            row = widgets.list_row(box.row(), "setout.show_problem", finding.name, count, room, chosen=chosen)
            row.kind, row.index = kind, index
            for message in finding.messages[:_MESSAGES_OF_A_ROW] if chosen else ():
                widgets.message(box, context, message)
        if (more := len(findings) - _ROWS_OF_A_KIND) > 0:
            row = widgets.list_row(box.row(), "setout.show_problem", f"and {more:,} more", "Select All", room)
            row.kind, row.index = kind, -1


CLASSES = (SETOUT_PT_problems,)
