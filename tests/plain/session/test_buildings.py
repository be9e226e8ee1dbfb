"""Stairs, and several storeys, by mouse."""

import numpy as np
import pytest
from setout.model.commands import SetBlock
from setout.model.lengths import Units
from setout.model.solids import Block, Roof, Storey
from setout.model.solids.shapes.storey import drawing, fitting, stairways
from setout.model.walk import Player
from setout.session.gestures.stretching import Stretch
from setout.session.inputs import Pointer
from setout.session.marks import Fill, Tone
from setout.session.options import Tool
from setout.session.picking import Press
from setout.session.storeys import edits

from plain.session.desk import Desk, near, orthographic, perspective
from plain.session.test_storeys import at_work, click_text, oblique, plan, rooms, storey, two_rooms

L, U = [(0.5, 0.75), (0.5, 3.5), (3, 3.5)], [(0.5, 1.25), (0.5, 3.5), (1.75, 3.5), (1.75, 1.25)]


def click_out(desk, points, z=0):
    for x, y in points:
        desk.click((x, y, z))


def path(desk):
    return [tuple(point) for point in storey(desk).stairs[-1].points]


@pytest.mark.parametrize("lens", [plan, lambda: oblique(0.1)])
@pytest.mark.parametrize("points", [L, U])
def test_stairs_are_clicked_out_flush_with_the_walls_and_reach_the_next_floor(lens, points):
    desk = at_work(lens, "STAIRS", Tool.DRAW)
    click_out(desk, [(x - 0.22 * (x == 0.5), y + 0.22 * (y == 3.5)) for x, y in points])
    desk.type("\n\n")
    (stairs,) = storey(desk).stairs
    assert path(desk) == points
    assert (stairs.rise, desk.steps, desk.state.chosen().title) == (None, ["Draw"], "Stairs")


def test_a_short_path_says_what_it_needs_and_takes_a_typed_rise():
    desk = at_work(plan, "STAIRS", Tool.DRAW)
    desk.press((2, 1, 0))
    desk.move((2, 3, 0))
    assert "need a path 2.9" in desk.header()
    desk.release()
    desk.type("\n")
    assert "need a path 2.9" in desk.header() and not storey(desk).stairs
    desk.type("0.5\n")
    assert storey(desk).stairs[0].rise == 0.5


@pytest.mark.parametrize("metre", [1, 100])
@pytest.mark.parametrize("end", [(3, 0), (-3, 0), (0, 3), (2, -2)])
def test_stairs_stand_alone_and_rise_the_way_they_were_dragged(end, metre):
    desk = Desk(orthographic(across=12 * metre), Tool.DRAW, shape="STAIRS")
    desk.world.units = Units(1 / metre, "cm")
    desk.drag((0, 0, 0), (*np.multiply(end, metre), 0))
    desk.type("1.8 m\n")
    (climb,) = storey(desk).fabric.climbs
    assert (climb.risers, climb.head, climb.stairway.width) == (10, near(1.8 * metre), metre)
    assert path(desk)[1] == tuple(np.multiply(end, metre)) and desk.world.names[desk.world.active] == "Stairs"


def test_doors_and_stairs_are_sized_for_the_player(monkeypatch):
    desk = at_work(plan, "STAIRS", Tool.DRAW)
    monkeypatch.setattr(type(desk.world), "player", Player(2.0, 0.5))
    desk.drag((0.6, 2, 0), (3.6, 2, 0), ctrl=True)
    desk.type("1\n")
    desk.state.open_operation("OPENING")
    desk.click((6, -0.1, 1))
    assert (storey(desk).stairs[0].width, storey(desk).openings[0][4:6]) == (1.2, (1.2, 2.2))


def with_stairs():
    desk = at_work(plan, "STAIRS", Tool.DRAW)
    click_out(desk, L)
    desk.type("\n\n")
    desk.editor.set_tool(Tool.SELECT)
    desk.state.choose_face(None)
    desk.click((2, 3.7, 0))
    return desk


def test_the_points_of_stairs_are_dragged_and_a_refused_place_holds_the_last():
    desk = with_stairs()
    start = desk.pull(("stairs", 2), (-0.5, 0.03, 0))
    desk.move(np.add(start, (-2, -2.7, 0)))
    assert "double back" in desk.header()
    desk.release()
    assert path(desk)[2] == (2.5, 3.5) and desk.steps == ["Draw", "Edit Stairs"]


def test_stairs_are_slid_typed_given_a_railing_and_removed():
    desk = with_stairs()
    click_text(desk, "2.5 m")
    desk.type("2\n")
    desk.drag((0.7, 2, 1.2), (1.2, 2.02, 1.2))
    assert path(desk) == [(1, 0.75), (1, 3.5), (3, 3.5)]
    edits.set_values(desk.state, railing=True, width=0.9)
    assert storey(desk).stairs[0][2:5] == (0.9, None, 1) and edits.last_stairs(desk.state)["railing"]
    edits.remove_chosen(desk.state)
    assert not storey(desk).stairs


def building(tool=Tool.SELECT, **options):
    """The first two have a window and a partition in common. The second is turned round, and the third has neither."""
    shape = fitting.with_opening(two_rooms(), "WINDOW", 0, 2 + 0j, width=1.2, height=1.2, sill=0.9)
    turned = fitting.with_opening(two_rooms(), "WINDOW", 2, 6 + 4j, width=1.2, height=1.0, sill=0.9)
    desk = Desk(plan(), tool, **options)
    ids = [desk.put(shape)]
    ids.append(desk.put(turned, (8, 4, 2.9), turn=("Z", 180), parent=ids[0]))
    ids.append(desk.put(drawing.without_piece(two_rooms(), 4, 4 + 1j), (0, 0, 2.9), parent=ids[1]))
    desk.select(*ids[::-1])
    return desk, lambda: [desk.block(id).shape for id in ids], ids


def areas(shape):
    return [round(space.area, 6) for space in sorted(shape.plan.spaces, key=lambda each: each.middle.real)]


def test_a_wall_is_moved_and_removed_in_all_selected_storeys_that_have_it():
    desk, shapes, ids = building()
    desk.click((4.05, 1, 1.2))
    assert desk.world.selected() == set(ids) and edits.count_alike(desk.world, desk.state.chosen()) == 2
    desk.drag((4.05, 3, 1.2), (5.05, 3, 1.2))
    assert list(map(areas, shapes())) == [[19.6, 11.6], [11.6, 19.6], [32]] and desk.steps == ["Move Wall"]
    edits.set_values(desk.state, thickness=0.1)
    assert [each.walls[-1].thickness for each in shapes()] == [0.1, 0.1, 0.2]
    edits.remove_chosen(desk.state)
    assert list(map(areas, shapes())) == [[32]] * 3
    desk.click((1, 1, 0), double=True)
    assert desk.world.selected() == {ids[0]}


def test_a_window_is_edited_in_all_and_keeps_what_was_not_asked():
    desk, shapes, _ = building()
    desk.click((2, -0.1, 0.9))
    edits.set_values(desk.state, width=0.8)
    desk.drag((2, -0.1, 1.2), (2.5, -0.1, 1.2))
    found = [(gap.doorway.middle.real, *gap.doorway.opening[4:6]) for each in shapes() for gap in each.fabric.gaps]
    assert found == [(near(2.5), 0.8, 1.2), (near(5.5), 0.8, 1.0)]
    desk.state.open_operation("OPENING")
    desk.click((6, 4.1, 1.2))
    assert [len(each.openings) for each in shapes()] == [2, 2, 1]


def test_an_edit_that_one_storey_refuses_changes_none_and_a_locked_one_is_named():
    desk, shapes, ids = building()
    desk.world.apply([(ids[1], SetBlock(Block(fitting.with_opening(shapes()[1], "DOOR", 0, 3 + 0j, height=2))))])
    before = desk.model()
    desk.press((4.05, 1, 1.2))
    desk.move((5.05, 1, 1.2))
    assert f"'{ids[1]}'" in desk.header() and desk.model() == before
    desk.editor.escape()
    desk.world.alter(ids[1], locked=True)
    desk.drag((4.05, 1, 1.2), (5.05, 1, 1.2))
    assert list(map(areas, shapes()))[:2] == [[19.6, 11.6], [15.6, 15.6]] and "locked" in desk.state.notices[-1]


def test_walls_go_into_all_selected_storeys_and_stairs_into_all_but_the_top():
    desk, shapes, _ = building(Tool.DRAW, shape="WALLS")
    desk.drag((7, 4.05, 1.2), (7, -0.05, 1.2))
    desk.type("\n")
    desk.state.options.shape = "STAIRS"
    click_out(desk, L)
    desk.type("\n\n")
    assert [(len(each.plan.spaces), len(each.stairs)) for each in shapes()] == [(3, 1), (3, 1), (2, 0)]


def test_the_storey_below_shows_faintly_and_is_traced_into_an_empty_one():
    desk = Desk(plan(4.1), Tool.DRAW, shape="ROOM")
    lower = desk.put(two_rooms())
    upper = desk.chosen(Storey.empty(), (0, 0, 2.9), parent=lower)
    assert [len(fill.triangles) for fill in desk.shown(Fill, Tone.CAP) if fill.opacity < 1] == [10]
    desk.drag((4.1, 0, 2.9), (8, 4, 2.9))
    desk.type("\n")
    assert areas(desk.block(upper).shape) == [15.6] and len(desk.world.things) == 2


def test_a_room_drawn_on_a_storeys_top_stands_on_it_and_on_its_walls():
    desk = at_work(lambda: oblique(None), "ROOM", Tool.DRAW)
    desk.drag((3, 3, 2.75), (-0.19, -0.19, 2.75))
    desk.type("3\n")
    made = desk.world.active
    assert desk.world.things[made].parent == desk.id and desk.block(made).shape.height == 3
    assert desk.extent(made) == near((-0.2, -0.2, 2.75, 3.2, 3.2, 6.05))


@pytest.mark.parametrize("roofs", [0, 1, 2])
def test_a_room_between_two_storeys_joins_them_unless_each_has_more_to_lose(roofs):
    desk = Desk(plan(), Tool.DRAW, shape="ROOM")
    tall = two_rooms(door=True).edited(height=3)
    desk.put(tall, (10, 7, 0), *[Roof()][: roofs > 0], turn=("Z", 180))
    desk.chosen(two_rooms(), (2, -3, 0), *[Roof()][: roofs > 1])
    desk.drag((3, 1.2, 0), (5, 2.8, 0))
    desk.type("\n")
    if roofs == 2:
        assert len(desk.world.things) == 2 and "stays a storey of its own" in desk.state.notices[-1]
    else:
        own = storey(desk)
        heights = sorted(own.fabric.ceiling_of(room) for room in own.rooms)
        assert (len(rooms(desk)), len(own.walls), len(own.fabric.gaps)) == (5, 12, 1)
        assert (heights[:2], heights[3:]) == ([2.6] * 2, [3] * 2) and len({room.name for room in own.rooms}) == 5


def stretch(desk, place, distance):
    desk.editor.start(Stretch, Press(desk.world, desk.view, Pointer(desk.pixel(place))))
    desk.type(f"{distance}\n")


def test_a_stretch_from_outside_grows_the_room_though_a_wing_faces_it_and_stairs_follow_unremarked():
    shape = drawing.with_path(two_rooms(), [1 + 0j, 1 - 4j, 3 - 4j, 3 + 0j], 0.2)
    shape = drawing.with_path(shape, [6 + 0j, 6 - 4j, 8 - 4j, 8 + 0j], 0.2)
    desk = Desk(perspective((7, -14, 6), (4, 0, 0)))
    desk.chosen(stairways.with_stairs(shape, [4.6 + 3.5j, 8 + 3.5j], Player(), 1.0))
    stretch(desk, (3.1, -3.5, 1), 0.5)
    assert (1.1, -3.9, 3.4, -0.2) in rooms(desk)
    stretch(desk, (2, -2, 2.75), 0.2)
    assert (storey(desk).height, desk.state.notices) == (2.8, [])
