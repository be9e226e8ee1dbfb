"""The manual's pictures. The house is made the way the guide says, by mouse and keys."""

from pathlib import Path

import bpy

from flat import Flat
from greybox import greybox
from harness import real_input, timeout
from harness.screen import save_png
from stagehand import begin, fields, show_sidebar, start_blender
from test_roofing import house
from whole_job import Job

PICTURES = Path(__file__).parents[2] / "docs" / "images"
# From where each pause is seen, clear of the sidebar.
VIEWS = {
    "flat-openings": None,
    "flat-size": None,
    "flat-stairs": ((13, -5.5, 14), (6.2, 4, 2.5)),
    "flat-roof": ((21, -15, 12), (6.7, 4.8, 5)),
    "furniture": ((11.8, 0.4, 5.2), (4, 5, 2)),
    "stretch": ((19, -20, 24), (15, 7, 0)),
}


def dress(ui):
    preferences = bpy.context.preferences
    preferences.system.viewport_aa, preferences.system.use_overlay_smooth_wire = "FXAA", True
    overlay = ui.space.overlay
    overlay.show_floor = overlay.show_axis_x = overlay.show_axis_y = overlay.show_text = True
    overlay.show_relationship_lines = False
    ui.space.shading.show_cavity, ui.space.shading.cavity_type = True, "SCREEN"
    yield from show_sidebar(ui)


def viewport(ui):
    """With its headers and sidebar."""
    pixels, area = (yield from ui.window_image()), ui.area
    return pixels[area.y : area.y + area.height, area.x : area.x + area.width]


def picture(ui, name):
    save_png((yield from viewport(ui)), PICTURES / f"{name}.png")


def start(ui):
    yield from start_blender(ui)
    for name in ("Camera", "Light"):
        bpy.data.objects.remove(bpy.data.objects[name])
    yield from dress(ui)


class Photographed:
    def pause(self, name):
        ui = self.ui
        if name not in VIEWS:
            return
        before = ui.rv3d.view_location.copy(), ui.rv3d.view_rotation.copy(), ui.rv3d.view_distance
        if VIEWS[name]:
            ui.look(*VIEWS[name])
        yield from ui.tick(2)
        yield from picture(ui, name)
        ui.rv3d.view_location, ui.rv3d.view_rotation, ui.rv3d.view_distance = before
        yield from ui.tick(2)


class PhotographedFlat(Photographed, Flat):
    pass


class PhotographedJob(Photographed, Job):
    pass


@real_input
@timeout(900)
def test_the_guides_house(ui):
    yield from start(ui)
    yield from PhotographedFlat(ui).whole()


@real_input
@timeout(900)
def test_the_guides_level(ui):
    yield from start(ui)
    job = PhotographedJob(ui)
    yield from job.build()
    yield from job.pause("furniture")
    yield from job.revisions()


def test_the_mirror(ui):
    yield from start(ui)
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    yield from begin(ui, "select", *greybox())
    ui.look((33, -29, 25), (22, 5, 1.5))
    yield from ui.key("M", ctrl=True)
    yield from ui.move(ui.pixel((17, 2, 1.5)))
    yield from picture(ui, "mirror")
    yield from ui.key("ESC")


def test_the_roof(ui):
    yield from start(ui)
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    yield from begin(ui, "select", house())
    ui.look((21, 17, 10), (3.3, 6.2, 2.5))
    yield from ui.key("NINE", shift=True)
    yield from ui.type("40")
    for wall in ((10.1, 1, 1), (1, 9.1, 1)):
        yield from ui.click(ui.pixel(wall))
    fields().overhang = "0.4"
    yield from ui.move((200, 100))
    yield from picture(ui, "roof")
