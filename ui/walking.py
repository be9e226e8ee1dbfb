"""The Walk panel: markers, what became of each goal, and the player."""

import math
from dataclasses import replace
from typing import Any

import bpy
from bpy.props import BoolProperty, FloatProperty

from .. import api
from ..host import inspection, live, views, walking
from ..host.survey import survey
from ..model.lengths import format_length
from ..model.walk.player import NAMES, Player
from . import fields, widgets

_MOST_GOALS = 8
_PLAYER = {
    "height": "The player's height",
    "radius": "Half of the player's width",
    "step": "The highest step that the player climbs",
    "slope": "The steepest slope that the player climbs",
    "drop": "The longest drop that the player survives",
    "jump": "How high the player jumps. 0 means that it cannot",
    "leap": "The widest gap that the player leaps on the level. 0 means that it cannot",
    "crouch": "The player's height when it crouches. 0 means that it cannot",
    "speed": "How far the player goes in a second",
}


class SETOUT_PT_walk(widgets.Sidebar, bpy.types.Panel):
    bl_label = "Walk"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        shown = context.window_manager.setout_show_walk
        icon = "HIDE_OFF" if shown else "HIDE_ON"
        self.layout.prop(context.window_manager, "setout_show_walk", text="", icon=icon, emboss=False)

    def draw(self, context: bpy.types.Context) -> None:
        survey.refresh(context.window)
        layout, result = self.layout, walking.latest
        row = layout.row(align=True)
        for kind in ("START", "GOAL"):
            row.operator("setout.add_marker", text=kind.title(), icon="ADD").kind = kind
        row.operator("setout.play", icon="PLAY")
        if result.refusal:
            widgets.message(layout.box(), context, result.refusal)
        elif result.outcomes:
            self._draw_goals(context, result)
        column = layout.column(align=True)
        widgets.labelled(column, "Player").operator_menu_enum("setout.set_player", "preset", text=_name(context.scene))
        column.separator()
        for name in _PLAYER:
            widgets.labelled(column, name.title()).prop(context.scene, f"setout_player_{name}", text="")

    def _draw_goals(self, context: bpy.types.Context, result: walking.Result) -> None:
        box, goals = self.layout.box().column(align=True), result.outcomes.values()
        if result.starts:
            reached = sum(not goal.why_not for goal in goals)
            origin = "every Start" if result.starts[1:] else result.starts[0]
            box.label(text=f"{reached} of {len(goals)} reached from {origin}", translate=False)
        for goal in sorted(goals, key=lambda goal: (not goal.why_not, goal.name))[:_MOST_GOALS]:
            row = box.row()
            row.label(text=goal.name, icon="CANCEL" if goal.why_not else "CHECKMARK", translate=False)
            if goal.why_not:
                widgets.message(box, context, goal.why_not, "BLANK1")
            else:
                route, figures = max(goal.routes, key=lambda route: route.seconds), row.row()
                figures.alignment, figures.active = "RIGHT", False
                figures.label(text=f"{format_length(route.length, live.world.units, 1)}, {route.seconds:.0f} s")


def _player(scene: bpy.types.Scene) -> Player:
    """The usual one stands in for a damaged one, so that typing any value repairs it."""
    try:
        return walking.player(scene)
    except api.SetoutError:
        return walking.usual_player(scene)


def _name(scene: bpy.types.Scene) -> str:
    player = _player(scene)
    # A map brings Quake's player at its own scale.
    usual = walking.usual_player(scene, player.preset)
    usual = usual.scaled(player.height / usual.height)
    is_usual = all(math.isclose(getattr(player, name), getattr(usual, name)) for name in _PLAYER)
    return NAMES[player.preset] + ("" if is_usual else ", changed")


def _field(name: str) -> Any:
    is_angle = name == "slope"

    def get(scene: bpy.types.Scene) -> float:
        value: float = getattr(_player(scene), name)
        return math.radians(value) if is_angle else value

    def set(scene: bpy.types.Scene, value: float) -> None:
        typed: Any = round(math.degrees(value), 3) if is_angle else inspection.as_typed(value)
        fields.attempt(lambda: walking.set_player(scene, replace(_player(scene), **{name: typed})))

    subtype, step = ("ANGLE", 100) if is_angle else ("DISTANCE", 1)
    kind = {"unit": "VELOCITY"} if name == "speed" else {"subtype": subtype}
    return FloatProperty(
        name=name.title(), description=_PLAYER[name], min=0, step=step, precision=3, get=get, set=set, **kind
    )


def _add_entries(menu: bpy.types.Menu, context: bpy.types.Context) -> None:
    menu.layout.separator()
    menu.layout.operator_context = "INVOKE_REGION_WIN"
    menu.layout.operator("setout.add_marker", text="Player Start", icon="OUTLINER_OB_ARMATURE").kind = "START"
    menu.layout.operator("setout.add_marker", text="Player Goal", icon="BOOKMARKS").kind = "GOAL"


def _navigation_entry(menu: bpy.types.Menu, context: bpy.types.Context) -> None:
    menu.layout.operator("setout.play", text="Play Level")


CLASSES = (SETOUT_PT_walk,)

ENTRIES = (("VIEW3D_MT_add", _add_entries), ("VIEW3D_MT_view_navigation", _navigation_entry))


def attach() -> None:
    bpy.types.WindowManager.setout_show_walk = BoolProperty(
        name="Show Walk",
        description="Shade the floor that the player can reach, and draw the route to each goal",
        default=True,
        update=lambda manager, context: views.redraw("WINDOW"),
    )
    for name in _PLAYER:
        setattr(bpy.types.Scene, f"setout_player_{name}", _field(name))


def detach() -> None:
    del bpy.types.WindowManager.setout_show_walk
    for name in _PLAYER:
        delattr(bpy.types.Scene, f"setout_player_{name}")
