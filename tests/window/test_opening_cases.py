"""Doors and windows by mouse: where they start, what is typed for them, and what they are called."""

import bpy
from setout import api
from setout.host import feature_rows, live

from greybox import Hands, box, holes, room, through
from harness import each
from stagehand import begin, fields, picture, run, select, show_sidebar, steps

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
    yield from picture(ui, "door-from-the-floor")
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
    yield from picture(ui, "door-typed")
    yield from ui.let_go()
    yield from ui.key("RET")
    assert holes("Hall") == [(left, 4.8, 0.2, round(left + 0.9, 2), 5, 2.3)] and steps(ui) == ["Opening"]


def test_a_click_places_a_door_and_then_one_of_the_last_size(ui):
    yield from start_inside(ui)
    yield from ui.click(ui.pixel((1.45, 4.8, 1.5)))
    fields().width = "1.1"
    yield from ui.click(ui.pixel((3.45, 4.8, 0.9)))
    yield from picture(ui, "door-clicked")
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
    yield from picture(ui, "door-row")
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


def titles():
    return [row.title.partition(",")[0] for row in feature_rows.rows()]


def test_a_door_onto_a_balcony_and_a_vent_are_not_called_windows(ui):
    wall = box("Wall", (0, 0, 0), (8, 0.3, 6))
    balcony = box("Balcony", (0.5, -1.5, 2.8), (3, 0, 3))
    box("Ledge", (4.8, -0.2, 2.8), (6.2, 0, 3))
    yield from show_sidebar(ui)
    yield from begin(ui, "select", wall)
    ui.look((5, -13, 6), (5, 0, 3))
    yield from ui.key("EIGHT")
    for left, right, low, high in ((1, 2, 3, 5.1), (5, 6, 3, 5.1), (3, 3.6, 0, 0.3)):
        yield from ui.drag(ui.pixel((left, 0, high)), ui.pixel((right, 0, low)), shift=True)
    yield from ui.key("RET")
    yield from picture(ui, "balcony")
    assert titles() == ["Door", "Window", "Vent"]
    assert [(each.kind, each.sill) for each in api.openings()] == [("DOOR", 0), ("WINDOW", 3), ("HOLE", 0)]
    bpy.data.objects.remove(balcony)
    yield from ui.tick(2)
    assert titles() == ["Window", "Window", "Vent"]


def four_rooms():
    """Each has a door to the south and one to the east, which three share with the next. A window is as wide."""
    rooms = [room(f"Room {x}", (4 * x, 0, 0), (4 * x + 4, 4, 3)) for x in range(4)]
    for x in range(4):
        through((4 * x + 1.5, 0, 1.25), (0, 1, 0), (0.9, 2.1))
        through((4 * x + 4, 2, 1.25), (1, 0, 0), (0.9, 2.1))
    through((3, 0, 1.6), (0, 1, 0), (0.9, 1))
    return rooms


def doors():
    return sorted((each.center, each.width, each.height) for each in api.openings(kind="DOOR"))


def on_the_first_jamb(ui, *selected):
    yield from show_sidebar(ui)
    yield from begin(ui, "select", *selected)
    ui.look((4.5, -5, 2), (1.5, 0, 1.2))
    return (1.05, 0.1, 1.2)


def test_eight_doors_get_one_width_about_their_centres_in_four_actions(ui):
    four_rooms()
    before, hands = doors(), Hands(ui)
    yield from hands.click((yield from on_the_first_jamb(ui)))
    yield from hands.key("G", shift=True)
    ui.look((19, -13, 9), (9.5, 2, 1))
    yield from picture(ui, "similar")
    yield from hands.type("1.2")
    yield from picture(ui, "similar-typing")
    yield from hands.key("RET")
    assert len(before) == 8 and doors() == [(centre, 1.2, 2.1) for centre, *_ in before] and len(hands.done) == 4
    assert [each.width for each in api.openings(kind="WINDOW")] == [0.9] and api.check() == []
    assert steps(ui) == ["Select", "Edit Opening"]
    yield from ui.key("Z", ctrl=True)
    assert doors() == before


def test_select_similar_keeps_to_a_selection_and_leaves_what_is_locked(ui):
    rooms = four_rooms()
    yield from on_the_first_jamb(ui, *rooms[:2])
    run(ui, "setout.edit_feature", id=2)
    run(ui, "setout.select_similar")
    assert live.state.similar.title == "4 Doors" and fields().similar_width == "0.9 m"
    fields().similar_height = "2.3"
    assert [height for *_, height in doors()] == [2.3] * 4 + [2.1] * 4
    run(ui, "setout.select_similar", within="LEVEL")
    fields().similar_height = "2.1"
    api.lock(rooms[3])
    run(ui, "setout.select_similar", within="LEVEL")
    assert live.state.similar.title == "5 Doors"
    yield from ui.key("DEL")
    assert len(doors()) == 3 and live.state.similar is None and len(bpy.data.objects) == 4


@each(
    ("1.2\t2.4", "RET", (1.2, 2.4)),
    ("1.2", "click", (1.2, 2.1)),
    ("1.2", "ESC", None),
    ("1.2x", "click", None),
    ("9", "RET", None),
)
def test_a_size_typed_for_similar_doors_is_taken_whole_or_not_at_all(ui, typed, ending, size):
    four_rooms()
    yield from ui.click(ui.pixel((yield from on_the_first_jamb(ui))))
    yield from ui.key("G", shift=True)
    for index, text in enumerate(typed.split("\t")):
        yield from ui.key("TAB") if index else ()
        yield from ui.type(text)
    yield from ui.click((200, 200)) if ending == "click" else ui.key(ending)
    assert {each[1:] for each in doors()} == {size or (0.9, 2.1)} and live.editor.gesture is None


def test_select_similar_takes_a_storeys_doors_too(ui):
    storey = api.add_storey()
    api.draw_walls(storey, [(0, 0), (6, 0), (6, 4), (0, 4)], 0.2, closed=True)
    for x in (1.5, 4.5):
        api.add_door(storey, (x, 0), 0.9, 2.1)
    api.cut_opening(room("Shed", (8, 0, 0), (12, 4, 3)), "-Y", (0.9, 2.1), (1, 0.2))
    before = doors()
    yield from on_the_first_jamb(ui)
    yield from ui.click(ui.pixel((1.05, 0, 1.2)))
    yield from ui.key("G", shift=True)
    yield from ui.type("1.1")
    yield from ui.key("RET")
    assert len(before) == 3 and doors() == [(centre, 1.1, 2.1) for centre, *_ in before]
