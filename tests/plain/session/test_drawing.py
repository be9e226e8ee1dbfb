import numpy as np
import pytest
from setout.model.lengths import Units
from setout.model.solids import Block, Box
from setout.session.marks import Dot
from setout.session.options import Tool

from plain.session.desk import CUBE, ELL, MAP, Desk, in_both_projections, near, orthographic, perspective, top


def drawing(view=None, **more):
    return Desk(view, Tool.DRAW, **more)


def draw(desk, start, end, rise):
    desk.drag(start, end)
    desk.click(np.add(end, rise))
    return desk.world.active


def click_out(desk, *points):
    for x, y in points:
        desk.click((x, y, 0))


@in_both_projections
@pytest.mark.parametrize("height", [1.5, -1.5])
@pytest.mark.parametrize(
    ("shape", "name"), [("BOX", "Block"), *((s, s.title()) for s in ("PRISM", "WEDGE", "CYLINDER", "CONVEX"))]
)
def test_each_shape_fills_the_snapped_footprint_and_height(lens, shape, name, height):
    desk = drawing(lens(), shape=shape)
    desk.drag((1.01, 1.99, 0), (-0.98, -1.02, 0))
    desk.move((-0.98, -1.02, height + 0.01))
    assert (desk.world.things, desk.header().partition("   ")[0]) == ({}, f"Height: {height} m")
    desk.click(desk.at)
    made = desk.world.active
    assert desk.extent(made) == near((-1, -1, min(height, 0), 1, 2, max(height, 0)))
    assert (desk.block(made).shape.kind, desk.world.names[made], desk.steps) == (shape, name, ["Draw"])


@pytest.mark.parametrize("end", [(3, 1, 0), (-3, 1, 0), (1, 3, 0), (1, -3, 0)])
def test_a_ramp_rises_the_way_it_was_dragged(end):
    desk = drawing(shape="WEDGE")
    made = draw(desk, (0, 0, 0), end, (0, 0, 1.8))
    assert desk.world.placement(made).linear[:, 1] == near(np.trunc(np.divide(end, 3)))


@pytest.mark.parametrize("locked", [False, True])
def test_on_a_top_face_the_grid_starts_at_its_corner(locked):
    desk = drawing(origin=MAP)
    desk.put(CUBE, MAP, locked=locked)
    made = draw(desk, np.add(MAP, (-0.51, -0.49, 1)), np.add(MAP, (0.49, 0.76, 1)), (0, 0, 0.5))
    assert desk.block(made).shape == Box((1, 1.25, 0.5))
    assert desk.position(made) == tuple(np.add(MAP, (0, 0.125, 1.25)))


@in_both_projections
@pytest.mark.parametrize("scale", [(1, 1, 1), (-1, 1, 1), (1, -1, -1)])
def test_on_a_wall_the_block_stands_out_and_stays_upright(lens, scale):
    desk = drawing(lens())
    desk.put(CUBE, scale=scale)
    desk.drag((-0.5, -1, -0.5), (0.5, -1, 0.25))
    desk.type("2\n")
    made = desk.world.active
    assert desk.extent(made) == near((-0.5, -3, -0.5, 0.5, -1, 0.25))
    assert desk.world.placement(made).linear[:, 2] == near((0, 0, 1))


@pytest.mark.parametrize(
    ("start", "end", "rise", "size"),
    [
        ((-0.5, -0.5, 1), (0.5, 0.25, 1), (0, 0, 2), (1, 0.75, 2)),
        ((1, -0.5, -0.5), (1, 0.5, 0.25), (2, 0, 0), (2, 1, 0.75)),
    ],
)
def test_on_a_turned_block_the_new_one_is_turned_with_it(start, end, rise, size):
    desk = drawing()
    host = desk.world.placement(desk.put(CUBE, turn=("Z", -17.5)))
    made = draw(desk, *host.to_world((start, end)), host.linear @ rise)
    assert (desk.block(made).shape, desk.frame(made).rotation) == (Box(size), near(host.frame.rotation))


@pytest.mark.parametrize("host", [{"mesh": Block(CUBE)}, {"shape": CUBE, "at": (0, 0, 1), "scale": (1, 1, 0)}])
def test_another_mesh_or_a_flattened_block_can_be_drawn_on(host):
    desk = drawing()
    desk.put(**host)
    made = draw(desk, (-0.5, -0.5, 1), (0.5, 0.5, 1), (0, 0, 1))
    assert desk.extent(made) == near((-0.5, -0.5, 1, 0.5, 0.5, 2), 1e-6)


@pytest.mark.parametrize("ui_scale", [1, 2])
def test_in_a_top_view_the_height_follows_the_pointer_up_the_screen(ui_scale):
    desk = drawing(top(ui_scale=ui_scale))
    assert desk.extent(draw(desk, (0, 0, 0), (2, 3, 0), (0, 1.5, 0))) == near((0, 0, 0, 2, 3, 1.5))


@pytest.mark.parametrize(
    "keys", ["4.01\t3.02\n2.03\n", "9\t3.02\t4.01\n2.03\n", "\t3.02\t4.01\n0\n\b2.03\n", "4.01\t3x\t\n\b.02\n2.03\n"]
)
def test_sizes_are_typed_with_tab_between_them_and_grow_toward_the_pointer(keys):
    desk = drawing()
    desk.click((1, 1, 0))
    desk.move((0, 2, 0))
    desk.type(keys)
    assert desk.block(desk.world.active).shape == Box((4.01, 3.02, 2.03))
    assert desk.extent(desk.world.active) == near((-3.01, 1, 0, 1, 4.02, 2.03))


def test_a_footprint_without_a_depth_is_refused_and_can_be_completed():
    desk = drawing()
    desk.click((0, 0, 0))
    desk.type("4\n")
    assert "a width and a depth" in desk.header()
    desk.type("\t3\n2\n")
    assert desk.block(desk.world.active).shape == Box((4, 3, 2))


def test_no_height_makes_no_block():
    desk = drawing()
    draw(desk, (0, 0, 0), (1, 1, 0), (0, 0, 0))
    assert desk.world.things == {} and "type a height" in desk.header()


@pytest.mark.parametrize("keys", ["1e300\t", "1\t1\n1e300\n", "1000001\t1\n"])
def test_a_size_beyond_the_limit_is_refused_as_it_is_typed(keys):
    desk = drawing()
    desk.click((0, 0, 0))
    desk.type(keys)
    assert "at most" in desk.header() and np.isfinite(desk.packet().positions).all()


def test_a_size_at_the_limit_is_taken():
    desk = drawing()
    desk.click((0, 0, 0))
    desk.type("1e6\t1\n2\n")
    assert desk.block(desk.world.active).shape.size == (1e6, 1, 2)


@pytest.mark.parametrize("closing", ["first point", "enter", "double click"])
def test_a_polygon_is_clicked_out_and_closed(closing):
    desk = drawing(shape="PRISM")
    click_out(desk, (1, 1), (3, 1), (3, 2), (2, 2), (2, 3), (1, 3))
    if closing == "enter":
        desk.type("\n")
    else:
        desk.click((1.03, 1, 0) if closing == "first point" else desk.at, double=closing == "double click")
    desk.type("2\n")
    made = desk.world.active
    assert desk.block(made).shape.points == ((0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2))
    assert desk.extent(made) == near((1, 1, 0, 3, 3, 2))


def test_typed_sides_run_toward_the_pointer_and_close_on_the_first_point():
    desk = drawing(top(), shape="PRISM")
    click_out(desk, (0, 0))
    for toward, length in (((1, 0), "4.05"), ((4.05, 1), "3"), ((2, 3), "4.05"), ((0, 2), "3")):
        desk.move((*toward, 0))
        desk.type(length + "\n")
    desk.type("2\n")
    assert desk.block(desk.world.active).shape.points == ((0, 0), (4.05, 0), (4.05, 3), (0, 3))


@pytest.mark.parametrize(
    ("points", "problem"), [([(0, 0), (2, 0)], "three points"), ([(0, 0), (2, 0), (0, 2), (2, 2)], "cross")]
)
def test_a_bad_polygon_is_refused_and_can_be_mended(points, problem):
    desk = drawing(top(), shape="PRISM")
    click_out(desk, *points)
    desk.type("\n")
    assert problem in desk.header()
    desk.type("\b" * (len(points) - 2))
    click_out(desk, (1, 1))
    desk.type("\n1\n")
    assert desk.block(desk.world.active).shape.points == ((0, 0), (2, 0), (1, 1))


def test_cancel_makes_nothing_and_keeps_the_selection():
    desk = drawing()
    cube = desk.chosen(CUBE, (-4, 4, 0))
    desk.drag((0, 0, 0), (2, 2, 0))
    desk.move((2, 2, 1))
    desk.editor.escape()
    assert (desk.world.revision, desk.world.selection, desk.steps) == (0, {cube}, [])


def test_the_new_block_does_not_inherit_the_selected_face():
    desk = drawing()
    desk.chosen(CUBE, (-4, 4, 0))
    desk.state.choose_face("+Z")
    draw(desk, (0, 0, 0), (1, 1, 0), (0, 0, 1))
    assert desk.state.face is None


@pytest.mark.parametrize("view", [perspective((0, -9, 2), (0, 0, 2)), orthographic((0, -9, 0))])
def test_the_sky_cannot_be_drawn_on(view):
    desk = drawing(view)
    desk.press((500, 900))
    assert desk.editor.gesture is None and "ground" in desk.state.notices[0]


def test_hovering_shows_where_the_footprint_would_start():
    desk = drawing()
    desk.hover((1.01, 0.27, 0))
    (dot,) = desk.shown(Dot)
    assert dot.point + desk.view.eye == near((1, 0.25, 0))


def test_the_grid_follows_the_unit_scale():
    desk = drawing(orthographic(across=1200))
    desk.world.units = Units(0.01, "cm")
    assert desk.block(draw(desk, (0, 0, 0), (101, 299, 0), (0, 0, 179))).shape.size == (100, 300, 180)


def test_a_block_drawn_at_map_coordinates_gets_round_coordinates():
    desk = drawing(perspective(around=MAP), origin=MAP)
    made = draw(desk, MAP, np.add(MAP, (2, 1, 0)), (0, 0, 0.3))
    assert desk.position(made) == (500001.123, 5400000.956, 212.45)


def test_a_closed_polygon_rises_from_the_point_that_closed_it():
    desk = drawing(shape="PRISM")
    click_out(desk, (0, 0), (3, 0), (0, 3), (0, 0))
    desk.click((0, 0, 2))
    assert desk.block(desk.world.active).shape.height == 2


@pytest.mark.parametrize("ending", ["enter", "double click", "first point"])
def test_walls_are_clicked_out_open_or_closed_with_typed_lengths(ending):
    desk = drawing(top(), shape="WALLS", thickness_in_metres=0.3)
    click_out(desk, (1, 1))
    desk.move((3, 1, 0))
    desk.type("4.05\n")
    click_out(desk, (5, 4))
    if ending == "enter":
        desk.type("\n")
    else:
        desk.click((1, 1, 0) if ending == "first point" else desk.at, double=ending == "double click")
    desk.type("2.8\n")
    made = desk.world.active
    storey, rows = desk.block(made).shape, [(0, 0, 4.05, 0, 0.3), (4.05, 0, 4.05, 3, 0.3), (4.05, 3, 0, 0, 0.3)]
    assert ([wall[1:6] for wall in storey.walls], storey.height) == (rows[: 2 + (ending == "first point")], 2.8)
    assert (desk.position(made), desk.world.names[made]) == ((1, 1, 0), "Storey")


def test_one_wall_is_dragged_and_reaches_through_both_slabs():
    desk = drawing(shape="WALLS")
    assert desk.extent(draw(desk, (0, 0, 0), (3, 0, 0), (0, 0, 2))) == near((0, -0.1, -0.15, 3, 0.1, 2.15))


def test_a_room_has_the_last_thickness_and_the_next_takes_its_height():
    desk = drawing(shape="ROOM")
    desk.chosen(CUBE, (-9, 9, 0))
    desk.open("HOLLOW", None).change(amount=0.25)
    desk.apply_operation()
    desk.drag((0, 0, 0), (0, 2, 0))
    assert "needs a width" in desk.header()
    desk.click((3, 2, 0))
    desk.type("2.73\n")
    made = draw(desk, (0, -1, 0), (2, -3, 0), (0, 0, 0))
    assert len(desk.world.things) == 3 and desk.extent(made) == near((-0.25, -3.25, -0.15, 2.25, -0.75, 2.88))


@pytest.mark.parametrize(
    ("size", "name"),
    [((4, 0.25, 3), "Wall"), ((4, 3, 0.2), "Floor"), ((0.5, 0.5, 3), "Pillar"), ((2, 0.5, 1), "Block")],
)
def test_a_new_block_is_named_for_what_it_is(size, name):
    desk = drawing()
    assert desk.world.names[draw(desk, (0, 0, 0), (*size[:2], 0), (0, 0, size[2]))] == name


@pytest.mark.parametrize("clicked", [False, True])
def test_a_hole_is_drawn_in_a_turned_prism(clicked):
    desk = drawing(top(), shape="HOLE")
    prism = desk.put(ELL, (1, 1, 0), turn=("Z", 30))
    corners = desk.world.placement(prism).to_world([(0.5, 0.5, 2), (1.5, 0.5, 2), (1.5, 1.5, 2), (0.5, 0.5, 2)])
    if clicked:
        for corner in corners:
            desk.click(corner)
    else:
        desk.drag(corners[0], corners[2])
    assert desk.block(prism).shape.holes == (((0.5, 0.5), (1.5, 0.5), (1.5, 1.5), (0.5, 1.5))[: 4 - clicked],)
    assert (desk.steps, desk.editor.gesture) == (["Edit Points"], None)


def test_a_hole_needs_a_prism_and_has_to_lie_inside_it():
    desk = drawing(top(), shape="HOLE")
    desk.put(ELL)
    desk.press((-3, -3, 0))
    assert "top of a prism" in desk.state.notices[0]
    desk.drag((1, 1, 2), (3, 3, 2))
    assert desk.editor.gesture.problem and desk.world.revision == 0
