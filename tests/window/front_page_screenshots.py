"""The README's picture: one house under a section, under its roof, and in Play."""

import bpy
import numpy as np
from setout import api
from setout.host import playing, sections

from harness import timeout
from harness.screen import save_png
from screenshots import PICTURES, dress
from stagehand import begin
from test_walking import until, why_not

WIDTH, HEIGHT, GAP = 940, 740, 4
OUTLINE = (0, 0), (7, 0), (7, -2), (8.5, -3.5), (10.5, -3.5), (12, -2), (12, 7), (0, 7)
PARTITIONS = ((3.6, 0), (3.6, 7)), ((7, 0), (7, 7)), ((0, 3.4), (3.6, 3.4)), ((7, 3.4), (12, 3.4))
DOORS = (5.3, 0), (3.6, 1.4), (7, 1.4), (1.6, 3.4), (10.4, 3.4)
WINDOWS = (1.8, 0), (7.75, -2.75), (9.5, -3.5), (11.25, -2.75), (12, 1), (12, 5.2), (9.5, 7), (1.8, 7), (0, 1.7)
ROOMS = {"Study": (1, 1), "Store": (1, 5), "Hall": (5.3, 1), "Living Room": (9.5, 0), "Kitchen": (9.5, 5)}


def house():
    ground = api.add_storey(name="Ground Floor")
    api.set_base_material(ground, api.grid_material())
    api.draw_walls(ground, OUTLINE, 0.3, closed=True)
    for ends in PARTITIONS:
        api.draw_walls(ground, ends, 0.12)
    for at in DOORS:
        api.add_door(ground, at)
    for at in WINDOWS:
        api.add_window(ground, at)
    for name, at in ROOMS.items():
        api.edit_room(ground, at, name=name)
    api.draw_stairs(ground, [(4.26, 3), (4.26, 6.25), (6.34, 6.25), (6.34, 4)], width=1.2, railing=True)
    upper = api.add_storey(on=ground, name="First Floor")
    api.roof(upper, pitch=35, overhang=0.5, gables=[(0, 3.5, 5)])
    tiles = bpy.data.materials.new("Tiles")
    tiles.diffuse_color = (0.9, 0.3, 0.1, 1)
    for face in api.faces(upper):
        if face.name.startswith("roof") and face.normal[2] > 0.1:
            api.set_face_material(upper, face, tiles)
    api.add_block((2, 3, 0.15), (5.3, -1.65, -0.075), "Path")
    return ground


def middle(ui):
    pixels, region = (yield from ui.window_image()), ui.region
    x, y = region.x + (region.width - WIDTH) // 2, region.y + 10
    return pixels[y : y + HEIGHT, x : x + WIDTH]


def halved(pixels):
    return pixels.reshape(HEIGHT // 2, 2, WIDTH // 2, 2, 3).mean(axis=(1, 3))


@timeout(300)
def test_the_front_page(ui):
    ground = house()
    api.add_marker("START", (5.3, -2.2, 0))
    goal = api.add_marker("GOAL", (8.6, -1.6, 0))
    yield from dress(ui)
    ui.space.show_region_ui = ui.space.overlay.show_text = ui.space.overlay.show_cursor = False
    ui.space.shading.color_type, ui.space.shading.studio_light = "TEXTURE", "paint.sl"
    yield from begin(ui, "select")
    yield from until(ui, lambda: why_not(goal) == "")
    ui.look((-4, -14.5, 7.5), (5.8, 1.5, 3.6))
    yield from ui.tick(2)
    outside = yield from middle(ui)

    sections.cut(ui.window, ui.area, 1.6)
    yield from begin(ui, "select", ground)
    ui.look((7.4, -6.8, 14.8), (6.2, 1.1, 0.6))
    yield from ui.tick(2)
    yield from ui.click(ui.pixel((10.5, -1, 0)))
    yield from ui.wait(1)
    cut = yield from middle(ui)

    yield from ui.move(ui.pixel((5.3, 0.9, 0)))
    yield from ui.key("P", shift=True)
    yield from ui.wait(1)
    inside = yield from middle(ui)
    assert playing.current
    yield from ui.key("ESC")

    # The lowest row comes first.
    side = np.vstack((halved(inside), halved(outside)))
    side[:, :GAP] = side[(HEIGHT - GAP) // 2 : (HEIGHT + GAP) // 2] = 24
    save_png(np.hstack((cut, side)), PICTURES / "setout.png")
