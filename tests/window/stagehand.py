"""Setting scenes up for scenarios, and finding Setout's handles from the contract's figures alone."""

import os
from pathlib import Path

import bpy
import numpy as np
from mathutils import Vector
from setout import api

RED, GREEN, BLUE = (255, 51, 82), (139, 220, 0), (40, 144, 255)
BOX, LOCK = (191, 224, 255), (255, 209, 115)
AXES = {"X": Vector((1, 0, 0)), "Y": Vector((0, 1, 0)), "Z": Vector((0, 0, 1))}
THEMES = Path(bpy.utils.system_resource("SCRIPTS")) / "presets" / "interface_theme"


def options():
    return bpy.context.window_manager.setout


def fields():
    return bpy.context.window_manager.setout_fields


def run(ui, idname, /, *, invoke=False, **values):
    """Calls an operator as a button would, undo step included."""
    group, operator = idname.split(".")
    with ui.override():
        return getattr(getattr(bpy.ops, group), operator)(
            "INVOKE_DEFAULT" if invoke else "EXEC_DEFAULT", True, **values
        )


def select(*objects):
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in objects)
    if objects:
        bpy.context.view_layer.objects.active = objects[0]


def selected():
    return sorted(obj.name for obj in bpy.context.view_layer.objects.selected)


def begin(ui, tool, *objects):
    """Selects the objects, the first as primary, takes the tool, and marks the start in the undo stack."""
    bpy.context.view_layer.update()
    select(*objects)
    with ui.override():
        bpy.ops.wm.tool_set_by_id(name=f"setout.{tool}_tool")
        bpy.ops.ed.undo_push(message="Start")
    yield from ui.tick(2)
    yield from ui.move((ui.region.width // 2, 40))


def start_blender(ui):
    bpy.ops.wm.read_homefile(use_factory_startup=True, load_ui=True)
    yield from ui.tick(3)
    assert sorted(bpy.data.objects.keys()) == ["Camera", "Cube", "Light"] and selected() == ["Cube"]
    yield from ui.move((ui.region.width // 2, ui.region.height // 2))


def active_tool(ui):
    return ui.window.workspace.tools.from_space_view3d_mode("OBJECT").idname


def steps(ui):
    """The undo steps since `begin`, up to the present one."""
    names, current = ui.undo_steps()
    return names[names.index("Start") + 1 : current + 1]


def seen_at(obj):
    return Vector(np.subtract(api.position(obj), api.origin()))


def length_of(ui, pixels, at):
    """The world length that covers so many UI pixels at a point."""
    depth = (ui.rv3d.perspective_matrix @ Vector(at).to_4d()).w
    return (
        pixels * bpy.context.preferences.system.ui_scale * depth / (ui.rv3d.window_matrix[1][1] * ui.region.height / 2)
    )


def along(ui, at, direction, pixels=55, further=0.0):
    """A pixel on the arrow that starts at a point or, with `further`, that much more along its line."""
    direction = AXES.get(direction, direction) if isinstance(direction, str) else Vector(direction)
    return ui.pixel(Vector(at) + direction * (length_of(ui, pixels, at) + further))


def pull(ui, at, direction, distance, **keywords):
    yield from ui.drag(along(ui, at, direction), along(ui, at, direction, further=distance), steps=2, **keywords)


def on_ring(ui, at, degrees, first=(1, 0, 0), second=(0, 1, 0)):
    angle = np.radians(degrees)
    spoke = Vector(first) * float(np.cos(angle)) + Vector(second) * float(np.sin(angle))
    return ui.pixel(Vector(at) + spoke * length_of(ui, 90, at))


def count(image, colour, tolerance=4):
    return int((np.abs(image - colour).max(axis=-1) <= tolerance).sum())


def around(image, pixel, reach=3):
    x, y = pixel
    return image[y - reach : y + reach + 1, x - reach : x + reach + 1]


def raw(obj):
    """All that Blender stores of an object's frame and mesh."""
    record = obj.get("setout")
    points = [vertex.co[:] for vertex in obj.data.vertices] if obj.type == "MESH" else None
    return (obj.location[:], obj.rotation_euler[:], obj.scale[:], record and record.to_dict(), points)


def mesh_span(obj, axis):
    values = [vertex.co["XYZ".index(axis)] for vertex in obj.data.vertices]
    return (round(min(values), 5), round(max(values), 5))


def show_sidebar(ui):
    ui.space.show_region_ui = True
    yield from ui.tick(3)
    ui.regions("UI")[0].active_panel_category = "Setout"
    ui.area.tag_redraw()
    yield from ui.tick(2)


def picture(ui, name):
    """With SETOUT_PICTURES naming a folder, it leaves the window there in both themes."""
    if folder := os.environ.get("SETOUT_PICTURES"):
        yield from ui.screenshot(f"{folder}/{name}-dark.png")
        bpy.ops.script.execute_preset(
            filepath=str(THEMES / "Blender_Light.xml"), menu_idname="USERPREF_MT_interface_theme_presets"
        )
        yield from ui.screenshot(f"{folder}/{name}-light.png")
        bpy.ops.preferences.reset_default_theme()
