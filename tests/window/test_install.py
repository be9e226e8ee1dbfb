"""The zip works in a real window, and the harness drives that window. Only Blender's own tools are used."""

import os
import sys
from pathlib import Path

import bpy
import pytest
import setout
from setout.model import errors

from harness import each, real_input
from harness.display import HEIGHT, WIDTH
from installed_extension import MODULE


def add_cube(ui, at=(0, 0, 0)):
    with ui.override():
        bpy.ops.mesh.primitive_cube_add("EXEC_DEFAULT", True, location=at)
        bpy.ops.object.select_all(action="DESELECT")
    return bpy.context.view_layer.objects.active


def test_the_extension_and_its_kernel_come_from_the_profile(ui):
    import manifold3d

    profile = os.environ["BLENDER_USER_RESOURCES"]
    assert setout is sys.modules[MODULE]
    assert errors is sys.modules[f"{MODULE}.model.errors"]
    assert Path(setout.__file__).is_relative_to(profile)
    assert Path(manifold3d.__file__).is_relative_to(profile)
    assert manifold3d.Manifold.cube((1, 2, 3)).volume() == pytest.approx(6)


def test_the_extension_can_be_disabled_and_enabled(ui):
    bpy.ops.preferences.addon_disable(module=MODULE)
    yield from ui.tick(2)
    assert not setout.__addon_enabled__
    bpy.ops.preferences.addon_enable(module=MODULE)
    yield from ui.tick(2)
    assert setout is sys.modules[MODULE]
    assert setout.__addon_enabled__


@each("first", "after a mess")
def test_every_scenario_starts_afresh(ui, _turn):
    assert not bpy.data.objects
    assert not bpy.data.filepath
    assert bpy.context.mode == "OBJECT"
    assert ui.undo_steps() == (["Original"], 0)
    assert (ui.window.width, ui.window.height) == (WIDTH, HEIGHT)
    assert len(bpy.context.window_manager.windows) == len(ui.regions("WINDOW")) == 1
    assert not ui.window.modal_operators
    assert bpy.context.preferences.view.ui_scale == 1
    assert MODULE in bpy.context.preferences.addons
    assert ui.pixel((0, 0, 0)) == pytest.approx((ui.region.width / 2, ui.region.height / 2), abs=1)

    add_cube(ui).select_set(True)
    ui.look((5, 0, 5), (5, 5, 0))
    bpy.context.preferences.view.ui_scale = 1.25
    bpy.ops.preferences.addon_disable(module=MODULE)
    yield from ui.key("TAB")
    yield from ui.key("Q", ctrl=True, alt=True)
    yield from ui.key("G")
    assert bpy.context.mode == "EDIT_MESH"
    assert len(ui.regions("WINDOW")) == 4
    assert ui.window.modal_operators


def select_type_and_undo(ui):
    left, right = add_cube(ui, (-3, 0, 0)), add_cube(ui, (3, 0, 0))
    yield from ui.click(ui.pixel(left.location))
    assert bpy.context.selected_objects == [left]
    yield from ui.click(ui.pixel(right.location), shift=True)
    assert len(bpy.context.selected_objects) == 2

    x, y = ui.pixel(left.location)
    yield from ui.drag((x - 40, y - 40), (x + 40, y + 40), ctrl=True)
    assert bpy.context.selected_objects == [right]

    yield from ui.type("gz1.5")
    yield from ui.key("RET")
    assert right.location[:] == (3, 0, 1.5)
    names, current = ui.undo_steps()
    assert names[current] == names[-1] == "Move"

    yield from ui.key("Z", ctrl=True)
    assert bpy.data.objects["Cube.001"].location.z == 0
    assert ui.undo_steps() == (names, current - 1)


def test_simulated_input(ui):
    yield from select_type_and_undo(ui)


@real_input
def test_real_input(ui):
    yield from select_type_and_undo(ui)


@real_input
def test_a_double_click_is_not_two_clicks(ui):
    add_cube(ui)
    keymap = bpy.context.window_manager.keyconfigs.addon.keymaps.new("Object Mode")
    item = keymap.keymap_items.new("object.delete", "MIDDLEMOUSE", "DOUBLE_CLICK")
    item.properties.confirm = False
    try:
        middle = ui.pixel((0, 0, 0))
        yield from ui.click(middle)
        yield from ui.click(middle, button="MIDDLEMOUSE")
        yield from ui.click(middle, button="MIDDLEMOUSE")
        assert len(bpy.context.scene.objects) == 1
        yield from ui.double_click(middle, button="MIDDLEMOUSE")
        assert not bpy.context.scene.objects
    finally:
        keymap.keymap_items.remove(item)


@real_input
def test_real_input_reaches_numpad_emulation(ui):
    bpy.context.preferences.inputs.use_emulate_numpad = True
    yield from ui.key("SEVEN")
    assert ui.rv3d.view_rotation[:] == pytest.approx((1, 0, 0, 0))


def test_a_native_modal_outlives_losing_focus_but_not_esc(ui):
    add_cube(ui).select_set(True)
    yield from ui.key("G")
    yield from ui.event("WINDOW_DEACTIVATE")
    assert [operator.bl_idname for operator in ui.window.modal_operators] == ["TRANSFORM_OT_translate"]
    yield from ui.key("ESC")
    assert not ui.window.modal_operators


@each(False, True)
def test_an_object_shows_at_its_pixel(ui, ortho):
    add_cube(ui, (3, 0, 3)).color = (1, 0, 0, 1)
    ui.space.shading.light, ui.space.shading.color_type = "FLAT", "OBJECT"
    ui.look((0, -25, 0), (0, 0, 0), ortho=ortho)
    image = yield from ui.image()
    assert image.shape == (ui.region.height, ui.region.width, 3)
    ys, xs = ((image[..., 0] > 200) & (image[..., 1] < 10)).nonzero()
    assert (xs.max(), ys.max()) == pytest.approx(ui.pixel((4, -1, 4)), abs=2)

    yield from ui.screenshot(ui.folder / "window.png")
    assert bpy.data.images.load(str(ui.folder / "window.png")).size[:] == (WIDTH, HEIGHT)


def test_a_scenario_outlives_opening_a_file(ui):
    add_cube(ui)
    path = str(ui.folder / "cube.blend")
    bpy.ops.wm.save_as_mainfile(filepath=path)
    bpy.ops.wm.read_homefile(use_empty=True)
    yield from ui.tick(2)
    assert not bpy.data.objects
    bpy.ops.wm.open_mainfile(filepath=path)
    yield from ui.tick(2)
    yield from ui.click(ui.pixel((0, 0, 0)))
    assert bpy.data.objects["Cube"].select_get()


def test_each_quarter_of_a_quad_view_takes_input(ui):
    cube = add_cube(ui, (2, 2, 2))
    yield from ui.key("Q", ctrl=True, alt=True)
    assert len(ui.regions("WINDOW")) == 4
    for quarter in map(ui.on, ui.regions("WINDOW")):
        cube.select_set(False)
        yield from quarter.click(quarter.pixel(cube.location))
        assert cube.select_get()


def test_a_second_window_takes_input(ui):
    cube = add_cube(ui)
    with ui.override():
        bpy.ops.wm.window_new()
    yield from ui.tick(3)
    second = ui.on(bpy.context.window_manager.windows[1].screen.areas[0].regions[-1])
    before = yield from second.image()
    yield from second.click(second.pixel((0, 0, 0)))
    assert cube.select_get()
    assert ((yield from second.image()) != before).any()
