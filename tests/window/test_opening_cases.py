"""Doors and windows by mouse: where they start, what is typed for them, and what they are called."""

import bpy
from setout import api
from setout.host import feature_rows, live

from greybox import box, holes, room
from harness import each
from stagehand import begin, fields, run, select, show_sidebar, steps

INSIDE = (3.2, 0.6, 2.0), (3, 4.8, 0.9)
# In the sidebar, from its top left: the rows of a block that is not turned, and the width under two of them.
TITLES, FIRST_ROW, ROW, WIDTH = 60, 196, 20, (180, 284)


def hall(built="hollow"):
    """Its floor is at 0.2, and the inside of its north wall at y = 4.8."""
    if built == "hollow":
        return room("Hall", (0, 0, 0), (6, 5, 3))
    box("Floor", (0, 0, 0), (6, 5, 0.2))
    return box("Hall", (0, 4.8, 0 if built == "sunk" else 0.2), (6, 5, 3))


def with_two_doors():
    block = hall()
    for left in (1, 4):
        api.cut_opening(block, "-Y", (1, 2.1), (left, 0.2))
    return block


def start_inside(ui, built="hollow"):
    yield from begin(ui, "select", hall(built))
    ui.look(*INSIDE)
    yield from ui.key("EIGHT")


@each(("hollow", -3), ("hollow", 0), ("hollow", 3), ("standing", -3), ("sunk", -3), ("sunk", 3))
def test_d6_a_drag_up_from_where_wall_meets_floor_is_a_door(ui, built, pixels_up):
    yield from start_inside(ui, built)
    x, y = ui.pixel((1.5, 4.8, 0.2))
    yield from ui.drag((x, y + pixels_up), ui.pixel((2.5, 4.8, 2.3)))
    yield from ui.key("RET")
    assert holes("Hall") == [(1.5, 4.8, 0.2, 2.5, 5, 2.3)]
    assert feature_rows.rows()[-1].title.startswith("Door")


def test_d6_a_drag_from_there_onto_the_floor_is_a_hole_in_that(ui):
    yield from start_inside(ui)
    x, y = ui.pixel((1.5, 4.8, 0.2))
    yield from ui.drag((x, y + 3), ui.pixel((2.5, 3.8, 0.2)))
    yield from ui.key("RET")
    assert holes("Hall") == [(1.5, 3.8, 0, 2.5, 4.8, 0.2)]


@each((2.2, 1.5), (1.0, 0.6), (1.5, 1.05))
def test_d7_a_width_and_a_height_can_be_typed_during_the_drag(ui, toward, left):
    yield from start_inside(ui)
    yield from ui.drag(ui.pixel((1.5, 4.8, 0.2)), ui.pixel((toward, 4.8, 1.4)), release=False)
    yield from ui.type("0.9")
    yield from ui.key("TAB")
    yield from ui.type("2.1")
    yield from ui.let_go()
    yield from ui.key("RET")
    assert holes("Hall") == [(left, 4.8, 0.2, round(left + 0.9, 2), 5, 2.3)] and steps(ui) == ["Opening"]


def test_a_click_places_a_door_and_then_one_of_the_last_size(ui):
    yield from start_inside(ui)
    yield from ui.click(ui.pixel((1.45, 4.8, 1.5)))
    fields().width = "1.1"
    yield from ui.click(ui.pixel((3.45, 4.8, 0.9)))
    yield from ui.key("RET")
    assert holes("Hall") == [(0.9, 4.8, 0.2, 2, 5, 2.3), (2.9, 4.8, 0.2, 4, 5, 2.3)]
    assert steps(ui) == ["Opening"] * 2


def test_d7_a_typed_width_is_kept_about_the_centre_when_the_next_row_is_clicked(ui):
    yield from show_sidebar(ui)
    yield from begin(ui, "select", with_two_doors())
    sidebar = ui.on(ui.regions("UI")[0])

    def click(x, down):
        yield from sidebar.click((x, sidebar.region.height - down))
        yield from sidebar.tick(2)

    yield from click(TITLES, FIRST_ROW + ROW)
    yield from click(WIDTH[0], WIDTH[1] + ROW)
    yield from sidebar.type("1.4")
    yield from sidebar.key("RET")
    yield from click(TITLES, FIRST_ROW + 2 * ROW)
    assert holes("Hall") == [(0.8, 0, 0.2, 2.2, 0.2, 2.3), (4, 0, 0.2, 5, 0.2, 2.3)]
    assert live.state.operation.feature.id == 3 and steps(ui) == ["Edit Feature"]


@each("click away", "outliner", "tool", "toolbar", "button", "stretch", "mute", "play", "grab", "escape", "undo")
def test_d7_going_on_to_something_else_applies_what_was_typed_and_backing_out_does_not(ui, how):
    block, other = with_two_doors(), box("Other", (-3, 0, 0), (-2, 1, 1))
    yield from begin(ui, "select", block)
    run(ui, "setout.edit_feature", id=2)
    fields().width = "1.4"
    yield from ui.move(ui.pixel((-2.5, 0, 0.5)))
    if how == "click away":
        yield from ui.click(ui.pixel((-2.5, 0, 0.5)))
    elif how == "outliner":
        select(other)
    elif how in ("escape", "undo"):
        yield from ui.key("ESC" if how == "escape" else "Z", ctrl=how == "undo")
    elif how == "grab":
        yield from ui.key("G")
        yield from ui.wait(0.2)
        yield from ui.key("ESC")
    else:
        operator, values = {
            "tool": ("setout.choose_tool", {"tool": "MOVE"}),
            "toolbar": ("wm.tool_set_by_id", {"name": "builtin.cursor"}),
            "button": ("setout.bevel", {"invoke": True}),
            "stretch": ("setout.stretch", {"invoke": True}),
            "mute": ("setout.mute_feature", {"id": 3}),
            "play": ("screen.animation_play", {}),
        }[how]
        run(ui, operator, **values)
    yield from ui.wait(0.3)
    yield from ui.key("ESC")
    kept = how not in ("escape", "undo")
    assert api.features(bpy.data.objects["Hall"])[1].size == (1.4 if kept else 1, 2.1)
    assert steps(ui)[:1] == ["Edit Feature"] * kept


def test_d7_an_amount_typed_at_the_keys_is_applied_and_a_slip_is_not(ui):
    block = api.add_block()
    yield from begin(ui, "select", block)
    for typed in ("0.5", "0.7x"):
        run(ui, "setout.select_face", face="+Z")
        yield from ui.key("FIVE")
        yield from ui.type(typed)
        run(ui, "setout.choose_tool", tool="MOVE")
    assert [feature.amount for feature in api.features(block)] == [0.5] and steps(ui) == ["Extrude"]
