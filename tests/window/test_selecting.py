import bpy
import numpy as np
from setout import api
from setout.host import live

from harness import each, real_input
from stagehand import (
    LOCK,
    RED,
    along,
    around,
    begin,
    count,
    mesh_span,
    options,
    pull,
    raw,
    run,
    select,
    selected,
    steps,
)


def three_blocks():
    return [api.add_block(size=(1, 1, 1), at=(x, x, 0), name=name) for x, name in ((-2, "A"), (0, "B"), (2, "C"))]


def on(ui, name):
    return ui.pixel(np.add(bpy.data.objects[name].location, (0.3, -0.3, 0.5)))


def rectangle(ui, first, last):
    """From outside one block, to the middle of another."""
    (x0, y0), (x1, y1) = on(ui, first), on(ui, last)
    return (x0 + (-90 if x0 < x1 else 90), y0 - 140), (x1, y1 + 140)


def test_p4_e1_clicks_replace_add_and_toggle_and_each_is_announced_once(ui):
    three_blocks()
    yield from begin(ui, "select")
    heard = []
    stop = api.on_selection_changed(lambda selection: heard.append(sorted(obj.name for obj in selection.objects)))
    revision, nothing = api.revision(), (300, 120)
    for pixel, keys, expected in (
        (on(ui, "A"), {}, ["A"]),
        (on(ui, "B"), {"shift": True}, ["A", "B"]),
        (nothing, {"shift": True}, ["A", "B"]),
        (nothing, {"ctrl": True}, ["A", "B"]),
        (on(ui, "A"), {"ctrl": True, "shift": True}, ["B"]),
        (on(ui, "C"), {}, ["C"]),
        (nothing, {}, []),
    ):
        yield from ui.click(pixel, **keys)
        assert selected() == expected
    yield from ui.key("Z", ctrl=True)
    stop()
    assert heard == [["A"], ["A", "B"], ["B"], ["C"], [], ["C"]] and api.revision() == revision


@real_input
def test_p5_a_click_takes_the_face_and_a_double_click_the_whole_block(ui):
    yield from begin(ui, "select")
    api.add_block()
    yield from ui.click(ui.pixel((0.6, -0.6, 1)))
    assert (selected(), live.state.face) == (["Block"], "+Z")
    yield from ui.wait(0.6)
    yield from ui.double_click(ui.pixel((0.6, -1, -0.6)))
    assert (selected(), live.state.face) == (["Block"], None)


def test_q1_to_q3_the_two_marquees(ui):
    three_blocks()
    yield from begin(ui, "select")
    looks = []
    for first, last, expected in (("A", "C", ["A", "B"]), ("C", "A", ["A", "B", "C"])):
        start, end = rectangle(ui, first, last)
        yield from ui.drag(start, end, steps=2, release=False)
        image = yield from ui.image(redraw=False)
        edge = image[start[1], min(start[0], end[0]) : max(start[0], end[0])]
        looks.append((edge.sum(axis=1) > 450).mean())
        yield from ui.let_go()
        assert selected() == expected
    assert looks[0] > 0.95 and 0.4 < looks[1] < 0.8
    yield from ui.drag(*rectangle(ui, "A", "B"), steps=2, ctrl=True)
    assert selected() == ["B", "C"]
    yield from ui.drag(*rectangle(ui, "A", "B"), steps=2, release=False)
    yield from ui.key("ESC")
    yield from ui.let_go()
    yield from ui.key("TWO")
    yield from ui.drag(*rectangle(ui, "A", "B"), steps=2)
    assert selected() == ["B", "C"]
    yield from ui.key("ONE")
    yield from ui.drag(on(ui, "A"), np.add(on(ui, "A"), (-30, 10)), steps=2, shift=True)
    assert selected() == ["A", "B", "C"]


def test_p3_what_is_hidden_or_unselectable_lets_the_click_through(ui):
    ui.look((0, -20, 0.5), (0, 0, 0))
    hidden, unselectable, locked, filed = (api.add_block(at=(0, y, 0)) for y in (-9, -6, -3, 0))
    api.add_block(at=(0, 3, 0), name="Behind")
    hidden.hide_set(True)
    unselectable.hide_select = True
    api.lock(locked)
    collection = bpy.data.collections.new("Unselectable")
    bpy.context.scene.collection.children.link(collection)
    bpy.context.scene.collection.objects.unlink(filed)
    collection.objects.link(filed)
    collection.hide_select = True
    yield from begin(ui, "select")
    yield from ui.click(ui.pixel((0.3, 0, 0.3)))
    assert selected() == ["Behind"]
    yield from ui.drag((100, 60), (750, 450), steps=2)
    assert selected() == ["Behind"]


def test_p1_p3_instances_origins_bone_heads_text_and_modifiers(ui):
    part = api.add_block(size=(1, 1, 1))
    collection = bpy.data.collections.new("Parts")
    bpy.context.scene.collection.objects.unlink(part)
    collection.objects.link(part)
    collection.instance_offset = (0, 0, -2)
    bpy.ops.object.collection_instance_add(collection="Parts", location=(-4, 0, 0))
    bpy.ops.object.light_add(location=(4, 0, 0))
    bpy.ops.object.camera_add(location=(4, 3, 0))
    bpy.ops.object.armature_add()
    bpy.ops.object.text_add(location=(0, -5, 0), radius=3)
    bpy.context.object.data.body = "█"
    api.add_block().modifiers.new("Array", "ARRAY").relative_offset_displace = (0, 0, 1.5)
    yield from begin(ui, "select")
    for point, name in (
        ((-4, 0, 2), "Parts"),
        ((4, 0, 0), "Point"),
        ((4, 3, 0), "Camera"),
        ((0, 0, 0), "Armature"),
        ((0.8, -4.2, 0), "Text"),
        ((0, -1, 3), "Block.001"),
    ):
        yield from ui.click(ui.pixel(point))
        assert selected() == [name]


def test_l1_to_l4_a_locked_block_shows_a_dashed_box_and_nothing_moves_it(ui):
    a, b, _ = three_blocks()
    yield from begin(ui, "move", b)
    run(ui, "setout.lock")
    before = raw(b)
    image = yield from ui.image()
    assert count(image, LOCK, 20) > 50 and not count(around(image, along(ui, (0, 0, 0), "X")), RED)
    yield from ui.drag(on(ui, "B"), on(ui, "C"), steps=2)
    for key in "GRS":
        yield from ui.key(key)
        yield from ui.type("2")
        yield from ui.key("RET")
    yield from ui.key("ONE")
    yield from ui.key("FIVE")
    yield from ui.key("ESC")
    yield from ui.drag(on(ui, "B"), on(ui, "A"), steps=2, shift=True)
    yield from ui.click(on(ui, "B"))
    assert (raw(b), selected(), live.state.operation) == (before, ["B"], None)
    select(a)
    yield from ui.click(on(ui, "B"))
    assert selected() == []
    select(b)
    run(ui, "setout.unlock")
    assert not count((yield from ui.image()), LOCK, 20) > 50
    b.hide_set(True)
    assert count((yield from ui.image()), LOCK, 20) > 50


def test_l5_l7_a_resize_keeps_the_opposite_side(ui):
    block = api.add_block()
    yield from begin(ui, "select", block)
    before = raw(block)
    yield from ui.drag(ui.pixel((1, 0, 0)), ui.pixel((2.5, 0, 0)), steps=2, release=False)
    assert mesh_span(block, "X") == (-1.75, 1.75)
    yield from ui.key("ESC")
    yield from ui.let_go()
    assert raw(block) == before
    yield from ui.drag(ui.pixel((1, 0, 0)), ui.pixel((2.5, 0, 0)), steps=2)
    assert (api.size(block), api.position(block), block.scale[:]) == ((3.5, 2, 2), (0.75, 0, 0), (1, 1, 1))
    assert steps(ui) == ["Resize"]


def test_l6_prism_points_move_add_and_delete(ui):
    prism = api.add_prism([(-2, -2), (2, -2), (0, 2)], 1)
    yield from begin(ui, "select", prism)
    options().grid_step = "0.25"
    yield from ui.click(ui.pixel((0, 2, 1)))
    yield from ui.key("DEL")
    yield from ui.key("ESC")
    assert len(api.points(prism)) == 3
    yield from ui.drag(ui.pixel((0, 2, 1)), ui.pixel((2, 2, 1)), steps=2, ctrl=True)
    yield from ui.drag(ui.pixel((0, -2, 1)), ui.pixel((0, -3, 1)), steps=2, ctrl=True)
    assert api.points(prism) == [(-2, -2), (0, -3), (2, -2), (2, 2)]
    yield from ui.drag(ui.pixel((0, -3, 1)), ui.pixel((-1, 3, 1)), steps=1)
    assert api.points(prism)[1] == (0, -3)
    yield from ui.click(ui.pixel((2, -2, 1)))
    yield from ui.key("DEL")
    assert api.points(prism) == [(-2, -2), (0, -3), (2, 2)]
    assert steps(ui) == ["Edit Points", "Edit Points", "Delete Point"]


@each("quad view", "local view", "second window", "large interface")
def test_picking_the_marquee_and_handles_work_in(ui, place):
    a, b, c = three_blocks()
    yield from begin(ui, "select", a, b)
    if place == "quad view":
        run(ui, "screen.region_quadview")
        yield from ui.tick(3)
        ui = ui.on(next(region for region in ui.regions("WINDOW") if region.data.view_rotation.w > 0.999))
        ui.rv3d.view_distance = 12
    elif place == "local view":
        run(ui, "view3d.localview", frame_selected=False)
    elif place == "second window":
        run(ui, "wm.window_new")
        yield from ui.wait(1)
        ui = ui.on(next(r for r in bpy.context.window_manager.windows[1].screen.areas[0].regions if r.type == "WINDOW"))
    else:
        bpy.context.preferences.view.ui_scale = 2
    yield from ui.tick(3)
    x, y = on(ui, "A")
    yield from ui.drag((x, y), (x + (7 if place == "large interface" else 4), y), steps=1)
    assert selected() == ["A"]
    yield from ui.click(on(ui, "C"))
    assert selected() == ([] if place == "local view" else ["C"])
    x1, y1 = on(ui, "B")
    yield from ui.drag(ui.pixel((3.2, 2.2, 0.5)), (x1, y1 - 5), steps=2)
    assert selected() == (["B"] if place == "local view" else ["B", "C"])
    select(b)
    yield from ui.key("TWO")
    assert count(around((yield from ui.image()), along(ui, (0, 0, 0), "X")), RED)
    yield from pull(ui, (0, 0, 0), "X", 1)
    assert abs(api.position(b)[0] - 1) < 0.06 and api.position(c) == (2, 2, 0)
