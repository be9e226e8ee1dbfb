"""D2, D6 and D7 by mouse."""

import bpy
import numpy as np
import pytest
from setout import api
from setout.host import live, sections

from harness import each
from stagehand import begin, options, picture, run, select, selected, steps


def room(x=0, size=(6, 4, 3), name="Room"):
    obj = api.add_block(size=size, at=(x, 0, size[2] / 2), name=name)
    api.hollow(obj, 0.2)
    return obj


def from_above(ui, x=0):
    ui.look((x, -0.02, 14), (x, 0, 0), ortho=True)


def extent(obj):
    """The lowest and then the highest world coordinates."""
    bpy.context.view_layer.update()
    points = np.array([obj.matrix_world @ vertex.co for vertex in obj.data.vertices])
    return pytest.approx((*points.min(axis=0), *points.max(axis=0)), abs=1e-5)


def cut(ui, height):
    with ui.override():
        options().section_height = height
    yield from ui.tick(2)


def enter(ui, *texts):
    for text in texts:
        yield from ui.type(text)
        yield from ui.key("RET")


@each("WALLS", "PRISM")
def test_d6_from_above_a_drawing_that_starts_on_a_wall_stands_on_the_floor(ui, shape):
    api.add_block(size=(8, 6, 0.2), at=(0, 0, 0.1))
    api.add_block(size=(6, 0.2, 3), at=(0, 2, 1.7))
    from_above(ui)
    yield from begin(ui, "draw")
    options().shape = shape
    yield from ui.click(np.add(ui.pixel((-1, 1.9, 0)), (0, 1)))
    yield from ui.click(ui.pixel((-1, -1, 0)))
    yield from ui.move(ui.pixel((1.95, 1.83, 0)))
    yield from picture(ui, f"on-a-wall-{shape}")
    yield from ui.click(ui.pixel((1.95, 1.83, 0)))
    yield from enter(ui, "", "2")
    assert api.position(bpy.context.object) == (-1, 1.9, 0.2)


def test_d6_a_cut_wall_is_clicked_and_stretched_as_a_wall(ui):
    slab = api.add_block(size=(6.2, 4.2, 0.2), at=(0, 0, 0.1), name="Slab")
    walls = api.add_walls([(-3, -2), (3, -2), (3, 2), (-3, 2)], 3, 0.2, closed=True, at=(0, 0, 0.2), name="Walls")
    from_above(ui)
    yield from begin(ui, "select", slab)
    yield from cut(ui, 1.4)
    yield from ui.click(ui.pixel((0.7, 2.03, 1.4)))
    assert selected() == ["Walls"]
    yield from ui.key("FIVE", shift=True)
    yield from ui.type("0.4")
    yield from picture(ui, "cut-wall")
    yield from ui.key("RET")
    assert extent(slab) == (-3.1, -2.1, 0, 3.1, 2.5, 0.2) and extent(walls) == (-3.1, -2.1, 0.2, 3.1, 2.5, 3.2)


def test_d2_a_box_against_a_wall_with_a_door_is_flush_and_shows_the_grid(ui):
    api.cut_opening(room(33), "-X", (1, 2), (0.5, 0.2))
    ui.look((37, -4, 8), (32, 0, 0))
    yield from begin(ui, "draw")
    yield from cut(ui, 1.4)
    yield from ui.drag(ui.pixel((30.23, -1.25, 0.2)), ui.pixel((31.5, 0, 0.2)), steps=1)
    yield from ui.type("1")
    yield from picture(ui, "flush")
    yield from ui.key("RET")
    box = bpy.context.object
    assert extent(box) == (30.2, -1.25, 0.2, 31.5, 0, 1.2) and steps(ui) == ["Draw"]
    assert (box.active_material, ui.space.shading.color_type) == (api.grid_material(), "TEXTURE")
    run(ui, "ed.undo")
    assert (len(bpy.data.objects), len(bpy.data.materials)) == (1, 0)


def test_d7_the_first_point_is_typed_from_the_walls_and_a_locked_floor_outlasts_the_section(ui):
    room()
    from_above(ui)
    yield from begin(ui, "draw")
    yield from ui.move(ui.pixel((1.5, -1, 0)))
    yield from ui.key("C")
    with ui.override():
        options().lock_floor = True
    yield from ui.move(ui.pixel((1.5, -0.8, 0)))
    yield from ui.key("RET")
    yield from ui.type("0.9")
    yield from ui.key("TAB")
    yield from ui.type("2.1")
    yield from picture(ui, "first-point")
    yield from ui.key("RET")
    yield from ui.click(ui.pixel((-1, 1, 0)))
    yield from enter(ui, "1")
    assert extent(bpy.context.object) == (-1, -0.9, 0.2, 0.7, 1, 1.2)
    yield from ui.key("C")
    ui.look((8, -10, 7), (0, 0, 0))
    yield from ui.drag(ui.pixel((1, -1, 0.2)), ui.pixel((5, -4, 0.2)), steps=1)
    yield from enter(ui, "4")
    assert api.position(bpy.context.object)[2] == 2.2
    yield from picture(ui, "grid-material")
    bpy.ops.wm.read_homefile(use_empty=True)
    yield from ui.tick(2)
    assert live.state.locked_floor is None


@each(False, True)
def test_l5_of_two_rooms_that_share_a_wall_one_grows_and_the_other_shrinks(ui, parented):
    first, second = room(-2, (4, 4, 3)), room(2, (4, 4, 3), "Other")
    api.cut_through([first, second], (0, 0, 1.2), (1, 0, 0), (1, 2))
    if parented:
        second.parent, second.location = first, (4, 0, 0)
    from_above(ui)
    yield from begin(ui, "select", first, second)
    yield from cut(ui, 1.4)
    yield from ui.drag(ui.pixel((0, 0, 1.5)), ui.pixel((1, 0, 1.5)), steps=2, release=False)
    yield from picture(ui, "shared-wall")
    yield from ui.release(ui.pixel((1, 0, 1.5)))
    assert (extent(first), extent(second), api.check()) == ((-4, -2, 0, 1, 2, 3), (1, -2, 0, 4, 2, 3), [])
    bpy.context.window_manager.operators[-1].properties.amount = -1
    run(ui, "ed.undo_redo")
    assert extent(bpy.data.objects["Other"]) == (-1, -2, 0, 4, 2, 3)


@each("ceiling", "taller")
def test_c_cuts_through_the_rooms(ui, chosen):
    room(-2, (4, 4, 3))
    taller = room(2, (4, 4, 3.2), "Taller")
    ceiling = api.add_block(size=(4, 4, 0.2), at=(-2, 0, 3.1))
    yield from begin(ui, "select", ceiling if chosen == "ceiling" else taller)
    yield from ui.key("C")
    yield from picture(ui, f"section-{chosen}")
    assert sections.height(ui.space) == 1.4


def test_move_sides_moves_the_selected_floor_by_a_number(ui):
    obj = room()
    ui.look((4, -6, 9), (0, 0, 0))
    yield from begin(ui, "select", obj)
    yield from ui.key("C")
    yield from ui.click(ui.pixel((0.5, 0.8, 0.2)))
    run(ui, "setout.resize", invoke=True)
    yield from ui.move(ui.pixel((1, 1, 2)))
    assert extent(obj) == (-3, -2, 0, 3, 2, 3)
    yield from ui.type("0.5")
    yield from picture(ui, "move-sides")
    yield from ui.key("RET")
    assert (extent(obj), steps(ui)) == ((-3, -2, -0.5, 3, 2, 3), ["Resize"])
    bpy.context.window_manager.operators[-1].properties.amount = 1
    run(ui, "ed.undo_redo")
    assert extent(bpy.data.objects["Room"]) == (-3, -2, -1, 3, 2, 3)


def test_d7_j_changes_what_a_stretch_takes_after_a_digit(ui):
    first, second = room(-2, (4, 4, 3)), room(2, (4, 4, 3), "Other")
    yield from begin(ui, "select")
    select(second)
    yield from ui.move(ui.pixel((2, -2, 1.5)))
    yield from ui.key("FIVE", shift=True)
    yield from ui.type("1")
    yield from ui.key("J")
    yield from picture(ui, "stretch-j")
    yield from ui.key("RET")
    assert (extent(first), extent(second)) == ((-4, -2, 0, 0, 2, 3), (0, -3, 0, 4, 2, 3))
