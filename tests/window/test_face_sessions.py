import bpy
import pytest
from setout import api
from setout.host import live

from harness import each
from stagehand import BLUE, along, around, begin, count, fields, mesh_span, pull, raw, run, select, steps

TOP = (0, 0, 1)


def block():
    return bpy.data.objects["Block"]


def preview_a_pull(ui, tool="select"):
    """A cube whose top is previewed one metre higher."""
    api.add_block(at=(-4, 0, 0), name="Other")
    yield from begin(ui, tool, api.add_block())
    run(ui, "setout.select_face", face="+Z")
    yield from ui.key("FIVE")
    yield from pull(ui, TOP, "Z", 1)
    assert mesh_span(block(), "Z") == (-1, 2) and api.features(block()) == []


def test_f3_to_f6_inset_extrude_and_bevel_chain_and_each_undoes(ui):
    yield from begin(ui, "select", api.add_block())
    yield from ui.click(ui.pixel((-0.6, -0.6, 1)))
    yield from ui.key("SIX")
    assert count(around((yield from ui.image(redraw=False)), along(ui, TOP, (0, 0, -1))), BLUE)
    yield from pull(ui, TOP, (0, 0, -1), 0.5)
    assert fields().amount == "0.5 m"
    yield from ui.key("RET")
    yield from ui.key("FIVE")
    yield from ui.drag(ui.pixel((0.3, 0.3, 1)), ui.pixel((0.3, 0.3, 2)), steps=2)
    yield from ui.key("RET")
    assert api.volume(block()) == pytest.approx(9)
    yield from ui.key("SEVEN")
    fields().amount = "123 mm"
    yield from ui.key("RET")
    yield from ui.key("FIVE")
    yield from ui.key("RET")
    assert steps(ui) == ["Inset", "Extrude", "Bevel"]
    assert [feature.values["amount"] for feature in api.features(block())] == [0.5, 1, 0.123]
    for keys, remaining in [({}, n) for n in (2, 1, 0)] + [({"shift": True}, n) for n in (1, 2, 3)]:
        yield from ui.key("Z", ctrl=True, **keys)
        assert len(api.features(block())) == remaining
        assert mesh_span(block(), "Z") == (-1, 2 if remaining > 1 else 1)


@each(
    "escape",
    "cancel",
    "undo key",
    "undo menu",
    "click away",
    "outliner",
    "play",
    "edit mode",
    "move button",
    "toolbar",
    "inset",
)
def test_f7_each_way_out_restores_the_baseline(ui, how):
    yield from preview_a_pull(ui)
    keys = {"escape": "ESC", "edit mode": "TAB"}
    if how in keys:
        yield from ui.key(keys[how])
    elif how == "undo key":
        yield from ui.key("Z", ctrl=True)
    elif how == "click away":
        yield from ui.click(ui.pixel((-4, 0, 1)))
    elif how == "outliner":
        select(bpy.data.objects["Other"])
    elif how == "move button":
        run(ui, "setout.choose_tool", tool="MOVE")
    elif how == "inset":
        run(ui, "setout.inset", invoke=True)
    elif how == "toolbar":
        run(ui, "wm.tool_set_by_id", name="setout.rotate_tool")
    else:
        run(ui, {"cancel": "setout.cancel", "undo menu": "ed.undo", "play": "screen.animation_play"}[how])
    yield from ui.wait(0.25)
    if how == "edit mode":
        yield from ui.key("TAB")
    assert mesh_span(block(), "Z") == (-1, 1) and api.features(block()) == []
    assert (live.state.operation is None) == (how != "inset")
    assert steps(ui) == {"click away": ["Select"], "edit mode": ["Toggle Edit Mode"] * 2}.get(how, [])
    if how == "escape":
        assert live.state.face == "+Z"


@each(("move", True), ("rotate", True), ("select", False))
def test_f7_choosing_the_active_tool_again_on_the_toolbar_closes_the_preview(ui, tool, closes):
    yield from preview_a_pull(ui, tool)
    yield from ui.wait(0.1)
    assert live.state.operation
    run(ui, "wm.tool_set_by_id", name=f"setout.{tool}_tool")
    yield from ui.tick(2)
    assert (live.state.operation is None, mesh_span(block(), "Z")[1], steps(ui)) == (closes, 1 if closes else 2, [])


@each(1, 2)
def test_a_jump_in_the_undo_history_lands_on_the_chosen_step(ui, back):
    yield from begin(ui, "select", api.add_block())
    for _ in range(3):
        run(ui, "setout.extrude", face="+Z", amount=1)
    for operator, values in (("ed.undo_history", {"item": ui.undo_steps().current - back}), ("ed.undo", {})):
        run(ui, "setout.inset", invoke=True)
        fields().amount = "0.2"
        run(ui, operator, **values)
        yield from ui.wait(0.15)
        assert (len(api.features(block())), len(steps(ui)), live.state.operation) == (3 - back, 3 - back, None)


@each("select", "duplicate", "edit mode")
def test_f10_a_preview_that_a_native_step_caught_never_shows_again(ui, how):
    yield from preview_a_pull(ui)
    if how == "select":
        run(ui, "object.select_all", action="INVERT")
    elif how == "duplicate":
        yield from ui.key("D", shift=True)
        yield from ui.type("y3")
        yield from ui.key("RET")
    else:
        yield from ui.key("TAB")
        yield from ui.wait(0.2)
        yield from ui.key("TAB")
    taken = len(steps(ui))
    for operator in [None] + ["ed.undo"] * taken + ["ed.redo"] * taken:
        if operator:
            run(ui, operator)
        yield from ui.wait(0.2)
        for obj in bpy.data.objects:
            obj.update_from_editmode()
            assert mesh_span(obj, "Z") == (-1, 1)
    assert taken and all(api.extrude(obj, "+X", 1) for obj in bpy.data.objects)


def test_f10_saving_leaves_the_preview_out_and_open(ui):
    yield from preview_a_pull(ui)
    path = str(ui.folder / "a.blend")
    bpy.ops.wm.save_as_mainfile(filepath=path, copy=True)
    assert mesh_span(block(), "Z") == (-1, 2)
    with bpy.data.libraries.load(path) as (_, loaded):
        loaded.meshes = ["Block"]
    assert max(vertex.co.z for vertex in loaded.meshes[0].vertices) == 1


def test_f5_f8_an_impossible_amount_holds_and_focus_loss_keeps_the_session(ui):
    yield from preview_a_pull(ui)
    fields().amount = "-3"
    assert mesh_span(block(), "Z") == (-1, 2) and live.state.operation.problem
    yield from pull(ui, (0, 0, 2), "Z", 0.5, release=False)
    yield from ui.event("WINDOW_DEACTIVATE")
    yield from ui.let_go()
    assert mesh_span(block(), "Z") == (-1, 1) and fields().amount == "0 m"


@each("apply", "cancel")
def test_f9_a_move_during_the_preview_belongs_to_it(ui, end):
    yield from preview_a_pull(ui)
    fields().position_y = "0.123"
    api.rotate(block(), "Z", 10)
    run(ui, f"setout.{end}")
    if end == "apply":
        assert api.position(block()) == (0, 0.123, 0) and len(api.features(block())) == 1 and len(steps(ui)) == 1
        yield from ui.key("Z", ctrl=True)
    assert raw(block())[:2] == ((0, 0, 0), (0, 0, 0)) and mesh_span(block(), "Z") == (-1, 1) and steps(ui) == []


def test_adjust_last_operation_changes_an_applied_amount(ui):
    yield from preview_a_pull(ui, "move")
    yield from ui.key("RET")
    bpy.context.window_manager.operators[-1].properties.amount = 0.3
    run(ui, "ed.undo_redo")
    assert [(each.values["face"], each.values["amount"]) for each in api.features(block())] == [("+Z", 0.3)]


def test_a_feature_reopens_with_its_arrow_and_later_ones_follow(ui):
    obj = api.add_block()
    api.extrude(obj, "+Z", 1)
    api.bevel(obj, "+Z", 0.25)
    yield from begin(ui, "select", obj)
    run(ui, "setout.edit_feature", id=api.features(obj)[0].id)
    yield from pull(ui, (0, 0, 2), "Z", 0.5)
    yield from ui.key("RET")
    assert api.volume(obj) == pytest.approx(7.7708333 + 6) and steps(ui) == ["Edit Feature"]


def test_a_right_click_selects_the_face_and_offers_its_operations(ui):
    yield from begin(ui, "select", api.add_block())
    yield from ui.click(ui.pixel((0.6, -1, 0.6)), button="RIGHTMOUSE")
    yield from ui.key("I")
    assert (live.state.operation.feature.kind, live.state.operation.feature.face) == ("INSET", "-Y")


def test_typing_in_a_field_is_one_undo_step_and_a_slip_loses_nothing(ui):
    yield from begin(ui, "select", api.add_block())
    fields().position_x = "6 601 234,567"
    fields().size_z = "3'4\""
    fields().size_y = "1,500"
    assert "1500" in live.field_message.replace(" ", "") and steps(ui) == ["Move", "Resize"]
    assert (api.position(block())[0], api.size(block())) == (6601234.567, (2, 2, 1.016))
    yield from ui.key("Z", ctrl=True)
    assert api.size(block()) == (2, 2, 2)
