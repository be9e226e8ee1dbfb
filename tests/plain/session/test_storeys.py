"""W1 to W5 and T6 by mouse."""

from dataclasses import replace

import numpy as np
import pytest
from setout.files.formats.plans.measures import Measures
from setout.model.solids import Box, Storey
from setout.model.solids.shapes.flat.polygons import bounds_of, rectangle
from setout.model.solids.shapes.storey import drawing, fitting, questions
from setout.model.solids.shapes.storey.swings import leaves_of
from setout.model.vectors import ZERO
from setout.session.gestures.walls import typed_push
from setout.session.inputs import Pointer
from setout.session.marks import Label, Tone
from setout.session.options import Tool
from setout.session.picking import Press
from setout.session.storeys import edits, sheets

from plain.session.desk import MAP, Desk, near, orthographic, perspective


def plan(section=1.2, around=ZERO):
    """12 m over 1000 pixels."""
    return cut(orthographic((4, 2, 10), (4, 2, 0), around=around), section and section + around[2])


def oblique(section=1.2, around=ZERO):
    return cut(perspective((7, -7, 11), (4, 2, 0), around=around), section and section + around[2])


def cut(view, height):
    cuts = ((np.array((0.0, 0.0, -1.0)), height - view.eye[2]),) if height else ()
    return replace(view, section=height, cuts=cuts)


def roofed_plan():
    return plan(None)


in_every_view = pytest.mark.parametrize("lens", [plan, oblique, roofed_plan])


def two_rooms(door=False):
    """8 by 4 clear, with a partition from 3.9 to 4.1."""
    storey = drawing.with_path(Storey.empty(), rectangle(0j, 8 + 4j), 0.2, closed=True, align="RIGHT")
    storey = drawing.with_path(storey, [4 + 0j, 4 + 4j], 0.2)
    return fitting.with_opening(storey, "DOOR", 0, 6 + 0j, width=0.9, height=2.1) if door else storey


def at_work(lens, shape=None, tool=Tool.SELECT, **options):
    desk = Desk(lens(), tool, **{"shape": shape or "BOX"} | options)
    desk.id = desk.chosen(two_rooms(door=options.pop("door", False)))
    return desk


def storey(desk):
    (thing,) = (each for each in desk.world.things.values() if isinstance(each.block.shape, Storey))
    return thing.block.shape


def rooms(desk):
    """The clear extent of each, in the storey's own space."""
    boxes = (bounds_of(space.rings[0]) for space in storey(desk).plan.spaces)
    return sorted(tuple(round(each, 6) for each in (a.real, a.imag, b.real, b.imag)) for a, b in boxes)


def texts(desk):
    return sorted(label.text for label in desk.shown(Label))


def click_text(desk, text):
    label = next(label for label in desk.shown(Label) if label.text == text)
    desk.click(tuple(np.add(desk.view.project(label.point)[0], label.shift)))


def opening(desk):
    return storey(desk).openings[-1]


def middle(desk, index=-1):
    return storey(desk).fabric.gaps[index].doorway.middle


@in_every_view
def test_a_drawn_room_has_the_clear_size_and_height_that_were_typed(lens):
    desk = Desk(lens(), Tool.DRAW, shape="ROOM")
    desk.click((0, 0, 0))
    desk.type("6\t4\n3\n")
    assert (rooms(desk), storey(desk).height, desk.steps) == ([(0, 0, 6, 4)], 3, ["Draw"])
    assert desk.position(desk.world.active) == ZERO and texts(desk) == ["Room 1\n24.00 m²"]


@pytest.mark.parametrize("corners", [[(0, 0), (4, 0), (4, 2), (2, 2), (2, 4), (0, 4)], [(0, 0), (4, 1), (0, 6)]])
@pytest.mark.parametrize("way", [1, -1])
def test_a_room_takes_any_outline_either_way_round(corners, way):
    desk = Desk(plan(), Tool.DRAW, shape="ROOM")
    for x, y in (*corners, corners[0]):
        desk.click((x, 2 + way * (y - 2), 0), shift=len(corners) == 3)
    desk.type("\n")
    assert [space.area for space in storey(desk).plan.spaces] == [near(12, 1e-6)]


@pytest.mark.parametrize("lens", [plan, roofed_plan])
@pytest.mark.parametrize("start", [(8.2, -0.2), (8.2, 0), (8.1, -0.1), (8, 0)])
def test_a_room_drawn_from_any_corner_of_a_wall_shares_it_and_keeps_its_typed_size(lens, start):
    desk = at_work(lens, "ROOM", Tool.DRAW)
    desk.press((*start, 0))
    desk.move((9.5, 4.2, 0))
    desk.type("3\n\n")
    assert rooms(desk)[2:] == [(8.2, 0, 11.2, 4)] and len(storey(desk).walls) == 8


def test_a_room_is_drawn_against_another_in_perspective_with_a_height_of_its_own():
    desk = at_work(lambda: oblique(None), "ROOM", Tool.DRAW)
    desk.drag((1, -0.2, 1), (3, -2, 0))
    desk.type("4\n")
    assert rooms(desk)[1] == (1, -2, 3, -0.2)
    assert [room.height for room in storey(desk).rooms] == [None, None, 4]


@in_every_view
def test_a_wall_drawn_across_a_room_divides_it(lens):
    desk = at_work(lens, "WALLS", Tool.DRAW)
    desk.drag((1, 4.05, 1.2), (1, -0.08, 1.2))
    desk.move((5, 2, 0))
    desk.type("\n")
    assert rooms(desk) == [(0, 0, 0.9, 4), (1.1, 0, 3.9, 4), (4.1, 0, 8, 4)]
    assert storey(desk).walls[-1].height is None and desk.steps == ["Draw"]


@pytest.mark.parametrize(("keys", "west"), [("", 0.9), ("j", 0.8), ("jj", 1)])
def test_walls_lie_centred_left_or_right(keys, west):
    desk = at_work(plan, "WALLS", Tool.DRAW)
    desk.click((1, 0, 0))
    desk.click((1, 4, 0))
    desk.type(f"{keys}\n\n")
    assert rooms(desk)[0] == (0, 0, west, 4)


def test_railings_close_a_balcony_that_has_no_ceiling():
    desk = at_work(plan, "WALLS", Tool.DRAW)
    for point in ((1, -0.2), (1, -2), (3, -2), (3, -0.2)):
        desk.click((*point, 0))
    desk.type("1.1\n")
    assert [wall.height for wall in storey(desk).walls[5:]] == [1.1] * 3
    assert [room.ceiling for room in storey(desk).rooms] == [True, True, False]


def test_a_room_apart_starts_a_storey_and_one_on_a_slab_lies_on_that():
    desk = at_work(plan, "ROOM", Tool.DRAW)
    desk.put(Box((6, 3, 0.2)), (3, -2.5, -0.1))
    desk.drag((1, -3, 0), (3, -1.5, 0))
    desk.type("\n")
    assert desk.world.active != desk.id and desk.position(desk.world.active) == (1, -3, 0.15)


def test_a_room_joins_a_turned_storey_at_map_coordinates_on_its_grid():
    desk = Desk(plan(around=MAP), Tool.DRAW, MAP, shape="ROOM")
    id = desk.chosen(two_rooms(), MAP, turn=("Z", 30))
    to_world = desk.world.placement(id).to_world
    desk.drag(to_world((1, -0.23, 0)), to_world((3, -2, 0)))
    desk.type("\n")
    assert rooms(desk)[1] == (1, -2, 3, -0.2)


def test_a_locked_storey_takes_no_wall_and_no_drag():
    desk = at_work(plan, "WALLS", Tool.DRAW)
    desk.world.alter(desk.id, locked=True)
    before = desk.model()
    desk.drag((2, 0, 0), (2, 4, 0))
    assert "locked" in desk.header()
    desk.type("\n\n")
    desk.editor.set_tool(Tool.SELECT)
    desk.drag((4, 1, 1.2), (5, 1, 1.2))
    assert (desk.model(), desk.steps) == (before, [])


@in_every_view
def test_a_dragged_wall_keeps_its_joins_and_shows_both_rooms(lens):
    desk = at_work(lens)
    desk.press((4.05, 1, 1.2))
    desk.move((5.05, 1, 1.2))
    assert {"4.9 m", "2.9 m", "Room 1\n19.60 m²"} <= set(texts(desk)) or "Room 2\n19.60 m²" in texts(desk)
    desk.release()
    assert rooms(desk) == [(0, 0, 4.9, 4), (5.1, 0, 8, 4)] and desk.steps == ["Move Wall"]
    assert {"4.9 m", "2.9 m"} <= set(texts(desk))


def test_a_wall_moves_by_a_number_during_its_drag_or_after_enter():
    desk = at_work(plan)
    desk.press((4.05, 1, 1.2))
    desk.move((3, 1, 1.2))
    desk.type("0.333\n")
    assert rooms(desk)[0] == (0, 0, 3.567, 4)
    desk.editor.start(typed_push, Press(desk.world, desk.view, Pointer((0, 0))))
    desk.move((0, 0, 0))
    desk.type("1\n")
    assert rooms(desk)[0] == (0, 0, 4.567, 4)


def test_a_wall_stops_short_of_a_door_and_escape_restores():
    desk = Desk(plan())
    desk.chosen(two_rooms(door=True))
    before = desk.model()
    desk.press((4.05, 3, 1.2))
    desk.move((5.05, 3, 1.2))
    desk.move((6.05, 3, 1.2))
    assert "a door 0.9 wide" in desk.header() and rooms(desk)[0] == (0, 0, 4.9, 4)
    desk.editor.escape()
    assert (desk.model(), desk.steps) == (before, [])


def test_a_large_storey_is_built_only_as_the_drag_ends():
    rows = [row for at in range(0, 88, 4) for row in ((at, 0, at, 84, 0.2), (0, at, 84, at, 0.2))]
    desk = Desk(plan())
    desk.chosen(drawing.with_rows(Storey.empty(), rows))
    before = desk.model()
    desk.press((4.05, 1, 1.2))
    desk.move((5.05, 1, 1.2))
    assert desk.model() == before and {"4.8 m", "2.8 m"} <= set(texts(desk))
    assert any(text.endswith("18.24 m²") for text in texts(desk))
    desk.release()
    assert rooms(desk)[0] == (0.1, 0.1, 4.9, 3.9) and desk.steps == ["Move Wall"]


@pytest.mark.parametrize("lens", [plan, oblique])
def test_a_corner_is_dragged(lens):
    desk = at_work(lens)
    desk.drag((8.1, 4.1, 1.2), (9.1, 4.12, 1.2))
    assert 9.1 + 4.1j in {wall.end for wall in storey(desk).walls} and desk.steps == ["Move Corner"]
    assert len(rooms(desk)) == 2


@in_every_view
def test_delete_merges_two_rooms(lens):
    desk = at_work(lens)
    desk.click((4.05, 1, 1.2))
    edits.remove_chosen(desk.state)
    assert rooms(desk) == [(0, 0, 8, 4)] and desk.state.chosen() is None


def test_deleting_a_room_leaves_the_next_whole_and_the_last_takes_the_storey():
    desk = at_work(plan)
    desk.click((7, 3, 0))
    edits.remove_chosen(desk.state)
    assert rooms(desk) == [(0, 0, 3.9, 4)] and storey(desk).size[0] == near(4.3)
    desk.click((1, 3, 0))
    edits.remove_chosen(desk.state)
    assert not desk.world.things


@in_every_view
@pytest.mark.parametrize(("keys", "expected"), [("3.2\n", (4.8, 0, 8, 4)), ("3.2\t\n", (4.1, 0, 7.3, 4))])
def test_a_typed_dimension_moves_the_shared_wall_or_after_tab_the_other(lens, keys, expected):
    desk = at_work(lens)
    desk.click((7, 3, 0))
    click_text(desk, "3.9 m")
    desk.type(keys[:-1])
    assert [label.text for label in desk.shown(Label, Tone.TYPING)] == ["3.2|"]
    desk.type("\n")
    assert rooms(desk)[1] == expected and desk.steps == ["Move Wall"]


@pytest.mark.parametrize(("text", "expected"), [("3", 3), ("30", 3.9), ("3x", 3.9), ("-1", 3.9)])
def test_a_click_elsewhere_keeps_a_typed_dimension_and_a_bad_one_changes_nothing(text, expected):
    desk = at_work(plan)
    desk.click((1, 3, 0))
    click_text(desk, "3.9 m")
    desk.type(text)
    desk.click((10, 7, 0))
    desk.editor.cancel()
    assert rooms(desk)[0] == (0, 0, expected, 4) and len(desk.steps) == (expected == 3)


@pytest.mark.parametrize(("section", "z", "values"), [(1.2, 0, (None, 0.5)), (None, 2.75, (3.1, 0))])
def test_pushing_a_floor_or_a_ceiling_changes_that_room_alone(section, z, values):
    desk = at_work(lambda: oblique(section))
    desk.click((7, 3, z))
    desk.pull("push", (0, 0, 0.5))
    desk.release()
    pairs = sorted(storey(desk).rooms, key=lambda room: room.x)
    assert [(room.height, room.level) for room in pairs] == [(None, 0), values] and desk.steps == ["Edit Room"]


def test_a_piece_of_wall_stays_selected_through_its_edits():
    desk = at_work(plan)
    desk.click((1, 4.1, 1.2))
    edits.set_values(desk.state, height=1.0)
    edits.set_values(desk.state, thickness=0.1)
    walls = [storey(desk).walls[questions.wall_at(storey(desk), complex(x, 4.1))] for x in (1, 7)]
    assert [(wall.thickness, wall.height) for wall in walls] == [(0.1, 1.0), (0.2, None)]


def placing(lens):
    desk = at_work(lens)
    desk.state.open_operation("OPENING")
    return desk


@in_every_view
def test_each_click_of_the_opening_tool_makes_a_door_of_the_storey(lens):
    desk = placing(lens)
    face = -0.2 if lens is oblique else -0.1
    desk.click((2, face, 0.6))
    desk.click((6, face, 0.6), shift=True)
    assert [(each.kind, each.width, each.height) for each in storey(desk).openings] == [("DOOR", 0.9, 2.1)] * 2
    assert (middle(desk, 0), middle(desk)) == (near(2 - 0.1j), near(6 - 0.1j))
    assert desk.steps == ["Add Opening"] * 2 and not desk.block(desk.id).features


def test_a_dragged_window_sets_the_size_of_the_next_and_keeps_clear_of_a_wall():
    desk = placing(lambda: oblique(None))
    desk.drag((1, -0.2, 0.9), (2.2, -0.2, 2))
    desk.click((4.3, -0.2, 0.5))
    sizes = {(each.kind, each.width, each.height, each.sill) for each in storey(desk).openings}
    assert sizes == {("WINDOW", 1.2, 1.1, 0.9)}
    assert (middle(desk, 0), middle(desk)) == (near(1.6 - 0.1j), near(4.7 - 0.1j))


def test_a_window_is_typed_in_plan_and_one_too_tall_is_refused():
    desk = placing(plan)
    desk.press((2, -0.1, 1.2))
    desk.type("1.5\t1\t2\n")
    assert "ceiling" in desk.header()
    desk.type("\b1\n")
    assert (opening(desk).kind, opening(desk).width, opening(desk).sill) == ("WINDOW", 1.5, 1)


def test_a_hole_in_a_storeys_floor_is_a_feature():
    desk = placing(plan)
    desk.drag((1, 1, 0), (2, 3, 0))
    desk.apply_operation()
    assert len(desk.block(desk.id).features) == 1 and not storey(desk).openings


def door_chosen(lens=plan):
    desk = Desk(lens())
    desk.id = desk.chosen(two_rooms(door=True))
    desk.click((6, -0.1, 0))
    return desk


def test_four_clicks_on_a_doors_arc_hang_it_each_way():
    desk, ways = door_chosen(), []
    for _ in range(4):
        point = leaves_of(storey(desk).fabric.gaps[0])[0][7]
        desk.click((point.real, point.imag, 0))
        ways.append((opening(desk).hinge, opening(desk).swing))
    assert len(set(ways)) == 4 and desk.steps == ["Edit Opening"] * 4


@pytest.mark.parametrize("lens", [plan, oblique])
def test_a_door_slides_up_to_a_wall_is_copied_and_is_resized(lens):
    desk = door_chosen(lens)
    grip = np.array((6, -0.1 if lens is plan else -0.2, 0.7))
    desk.drag(grip, np.add(grip, (1.9, 0, 0)))
    assert middle(desk) == near(7.55 - 0.1j)
    desk.drag(np.add(grip, (1.55, 0, 0)), np.add(grip, (-4, 0, 0)), alt=True)
    assert (middle(desk, 0), middle(desk)) == (near(7.55 - 0.1j), near(2 - 0.1j))
    desk.pull(("jamb", 0, 1), (0.3, 0, 0))
    desk.release()
    assert (opening(desk).width, middle(desk)) == (1.2, near(2.15 - 0.1j))


def test_a_doors_distance_from_the_wall_is_typed_and_a_sill_makes_it_a_window():
    desk = door_chosen()
    click_text(desk, "1.45 m")
    desk.type("0.1\n")
    assert middle(desk) == near(4.65 - 0.1j)
    edits.set_values(desk.state, sill=0.4)
    edits.set_values(desk.state, count=2, outline="ARCH")
    assert (opening(desk).kind, len(storey(desk).fabric.gaps)) == ("WINDOW", 2)
    edits.remove_chosen(desk.state)
    assert not storey(desk).openings


def test_a_new_door_opens_indoors_or_away_from_the_hall_and_against_the_nearer_corner():
    desk = placing(plan)
    desk.click((7, -0.1, 0))
    desk.click((4, 3, 0))
    desk.state.options.last_wall_kind = "WINDOW"
    desk.click((2, 4.1, 0))
    leaves = [leaves_of(gap)[0][1] for gap in storey(desk).fabric.gaps[:2]]
    assert leaves == [near(7.45 + 0.9j), near(3 + 3.45j)] and opening(desk)[4:7] == (1.2, 1.2, 0.9)


@pytest.mark.parametrize(("width", "tips"), [(1.25, [1.25]), (1.8, [0.9, 0.9]), (3, [])])
def test_a_wide_door_has_two_leaves_and_a_garage_door_none_as_on_a_plan(width, tips):
    desk = door_chosen()
    edits.set_values(desk.state, width=width)
    (member,) = desk.world.members([desk.id])
    (leaves,) = sheets.swing_marks(sheets.sheet_of(plan(), member)).values()
    assert [np.linalg.norm(each.points[1] - each.points[0]) for each in leaves] == pytest.approx(tips)


def test_a_new_door_opens_out_of_a_cupboard_that_is_too_shallow_for_it():
    desk = Desk(plan(), Tool.SELECT)
    desk.id = desk.chosen(drawing.with_path(two_rooms(), [7.4 + 0j, 7.4 + 4j], 0.1))
    desk.state.open_operation("OPENING")
    desk.click((7.4, 2, 0))
    assert leaves_of(storey(desk).fabric.gaps[0])[0][1].real == pytest.approx(6.45)


@pytest.mark.parametrize(("area", "text"), [(4.25 * 3.9, "16.58 m²"), (12.675 - 2e-14, "12.68 m²"), (3, "3.00 m²")])
def test_half_a_hundredth_of_an_area_rounds_up_in_the_view_and_on_a_plan(area, text):
    assert sheets.area_text(area, Desk(plan()).world.units) == Measures("m").area(area) == text


def test_a_centred_wall_continues_another_across_a_room():
    desk = at_work(plan, "WALLS", Tool.DRAW, thickness_in_metres=0.1)
    for start, end in (((-0.1, 2), (4, 2)), ((4.1, 1.96), (8.1, 1.96))):
        desk.drag((*start, 0), (*end, 0))
        desk.type("\n")
    assert {room[3] for room in rooms(desk)} == {1.95, 4}
