"""The real draw code without a window, on a Blender that can start its GPU module in background mode."""

import os
import re
from pathlib import Path

import bpy
import gpu
import numpy as np
import pytest
from setout import api
from setout.host import live, readouts
from setout.model.solids import FEATURES, SHAPES
from setout.overlay import draw, packet
from setout.session import display
from setout.session.options import Tool
from setout.session.view import View
from setout.ui import widgets

SIZE = 256
RED, BLUE = (255, 51, 82, 255), (40, 144, 255, 255)
LOOKING_ALONG_Y = np.array(((1.0, 0, 0), (0, 0, 1), (0, -1, 0)))


@pytest.fixture(scope="module")
def gpu_started():
    if not hasattr(gpu, "init"):
        pytest.skip("This Blender cannot draw in background mode")
    try:
        gpu.init()
    except SystemError as error:
        (pytest.fail if os.environ.get("SETOUT_REQUIRE_ALL") else pytest.skip)(f"No GPU context: {error}")


def rendered(place, *, perspective=True, clip=(0.1, 1000)):
    bpy.ops.object.empty_add()
    api.set_position(bpy.context.object, place)
    live.editor.set_tool(Tool.MOVE)
    eye, zoom = (place[0], place[1] - 10, place[2]), 300 if perspective else 30
    view = View(eye, LOOKING_ALONG_Y, (zoom, zoom), (128.5, 128.5), (SIZE, SIZE), perspective, clip)
    target = gpu.types.GPUOffScreen(SIZE, SIZE)
    with target.bind():
        framebuffer = gpu.state.active_framebuffer_get()
        framebuffer.clear(color=(0, 0, 0, 0), depth=0.0)
        gpu.state.depth_test_set("LESS")
        draw.draw(draw.upload(packet.build(display.marks_in(live.state, None, view), view)), view)
        assert (gpu.state.depth_test_get(), gpu.state.blend_get()) == ("LESS", "NONE")
        pixels = np.array(framebuffer.read_color(0, 0, SIZE, SIZE, 4, 0, "UBYTE").to_list(), dtype=int)
    target.free()
    return pixels


@pytest.mark.parametrize("perspective", [True, False])
def test_g2_g3_g4_arrows_are_drawn_past_the_depth_test_and_the_far_plane(gpu_started, perspective):
    pixels = rendered((0, 0, 0), perspective=perspective, clip=(0.1, 2))
    assert tuple(pixels[128, 178]) == pytest.approx(RED, abs=4)
    assert tuple(pixels[178, 128]) == pytest.approx(BLUE, abs=4)
    assert 88 <= np.flatnonzero(pixels[128, :, 3] > 128).max() - 128 <= 92
    assert not pixels[:120, :120].any()


def test_g4_the_picture_is_the_same_at_map_coordinates(gpu_started):
    assert np.abs(rendered((1e9, 6601234.567, 212.3)) - rendered((0, 0, 0))).max() <= 1


def test_every_icon_exists_in_this_blender():
    """An unknown one would raise as its panel is drawn, and only one version is tested in a window."""
    source = "".join(path.read_text(encoding="utf-8") for path in Path(widgets.__file__).parent.glob("*.py"))
    named = re.findall(r'icon(?:: str)? ?= ?"(\w+)"(?: if [^"\n]+ else "(\w+)")?', source)
    used = {name for pair in named for name in pair if name}
    used |= {*(kind.icon for kind in (*FEATURES.values(), *SHAPES.values())), *readouts._ICONS.values()}
    known = bpy.types.UILayout.bl_rna.functions["label"].parameters["icon"].enum_items.keys()
    assert len(used) > 25 and used <= set(known)
