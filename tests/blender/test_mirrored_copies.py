"""K2: in a mirrored copy every block hangs from a mirror, and each edit still does what it does to mirror images."""

import bpy
import numpy as np
import pytest
from setout import api
from setout.host import live
from setout.scene.edit import open_groups
from setout.scene.transform import placements
from setout.session import display
from setout.session.editor import Editor
from setout.session.gestures.mirroring import Mirror
from setout.session.gestures.stretching import Stretch
from setout.session.inputs import Pointer
from setout.session.marks import Fill, Tone
from setout.session.options import Tool
from setout.session.picking import Press

from blender.grouped import assert_same, drawn
from blender.scenes import named, select, start_afresh, update
from plain.session.desk import Desk, perspective, top


def build():
    """Mirrored, it has the rooms A and B from x = 0 to 6 and 10, with a door between, and a storey from 12 to 20."""
    a, b = api.add_block((6, 5, 3), (-3, 2.5, 1.5), "A"), api.add_block((4, 5, 3), (-8, 2.5, 1.5), "B")
    api.hollow(a, 0.2, [b])
    api.cut_through([a, b], (-6, 1.5, 1.25), (1, 0, 0), (0.9, 2.1))
    api.cut_through([a], (-1.5, 0, 1.6), (0, 1, 0), (1, 1))
    corners = [(-12, 0), (-20, 0), (-20, 5), (-12, 5)]
    walls = [(*corners[index - 1], *corner, 0.2) for index, corner in enumerate(corners)]
    api.add_door(storey := api.add_storey(walls, name="Storey"), (-14, 0))
    prism = api.add_prism([(0, 0), (-2, 0), (-2, 1), (0, 2)], 1, (-2, -5, 0), "Prism")
    halves = [api.add_block((2, 0.2, 3), (x, 8, 1.5), name) for x, name in ((-1, "Left"), (-3, "Right"))]
    return [*halves, a, b, storey, prism, api.add_block((1, 1, 0.8), (-4.5, 3.5, 0.6), "Table")]


def face(name, normal):
    obj = named(name)
    placement = placements.shown(obj)
    facing = [each for each in api.faces(obj) if placement.linear @ each.normal @ normal > 0.999]
    return max(facing, key=lambda each: placement.to_world(each.points[0]) @ normal).name


def rooms():
    return [named("A"), named("B")]


def door():
    return api.openings(rooms(), "DOOR")


def desk(tool=Tool.SELECT, *chosen, view=None, **options):
    made = Desk(view or perspective((13, -16, 12), (8, 1, 1)), tool)
    made.world, made.editor = live.world, Editor(live.world, made)
    made.state = made.editor.state
    made.editor.set_tool(tool)
    vars(made.state.options).update(options)
    select(*map(named, chosen))
    live.world.invalidate()
    made.state.follow_scene()
    return made


def opening_by_mouse(name, *places, eye=(13, -16, 12)):
    own = desk(Tool.SELECT, name, view=perspective(eye, (8, 1, 1)))
    own.open("OPENING", None)
    (own.drag if places[1:] else own.click)(*places)
    own.state.apply_operation()


def opening_handle(index):
    own = desk(Tool.SELECT, "A")
    own.click((1.5, 0.1, 1.1), double=True)
    grips = sorted(map(own.grip, own.handles()), key=lambda at: tuple(np.round(at, 3)))
    own.drag(grips[index], np.add(grips[index], (0.3, 0, 0.2)))
    own.state.apply_operation()


def drawing(shape, start, end, *chosen):
    own = desk(Tool.DRAW, *chosen, shape=shape)
    own.drag(start, end)
    own.type("2.6\n")
    assert own.steps


def handle(tool, name, near, way):
    own = desk(tool, name)
    start = min(map(own.grip, own.handles()), key=lambda at: np.linalg.norm(at - near))
    assert own.drag(start, start + way, ctrl=True)


def turning():
    own = desk(Tool.ROTATE, "Prism")
    assert own.drag(own.ring_point(2, 200), own.ring_point(2, 230), ctrl=True)


def gesture(kind, at, typed, *chosen):
    own = desk(Tool.SELECT, *chosen)
    own.editor.start(kind, Press(live.world, own.view, Pointer(own.pixel(at))))
    own.type(typed)
    assert own.steps


def pushed_wall():
    own = desk(Tool.SELECT, "Storey")
    assert own.drag((17.5, -0.1, 1.9), (17.5, -1.1, 1.9))


def extrusion():
    own = desk(Tool.SELECT, "B")
    own.click((10, 2, 1))
    own.state.open_operation("EXTRUDE")
    own.drag((10, 2, 1), (11, 2, 1))
    own.state.apply_operation()


def section():
    own = desk(Tool.SELECT, view=top(around=(10, 0, 0), section=1.2))
    own.hover((3, 3, 0))
    (caps,) = (
        mark
        for mark, _ in display.marks_in(own.state, None, own.view)
        if isinstance(mark, Fill) and mark.tone is Tone.CAP
    )
    a, b, c = caps.triangles.transpose(1, 0, 2)
    own.click((3, 4.9, 1.2))
    return round(np.linalg.norm(np.cross(b - a, c - a), axis=1).sum(), 6), own.state.cut.floor, bpy.context.object.name


EDITS = {
    "cut_through": lambda: len(api.cut_through(rooms(), (6, 3.5, 1.25), (-1, 0, 0), (0.9, 2.1))),
    "hatch": lambda: len(api.cut_through(rooms(), (2, 2, 3), (0, 0, -1), (1, 2))),
    "trimmed": lambda: len(api.cut_through([named("Left"), named("Right")], (1.8, 8, 1.6), (0, 1, 0), (1, 1))),
    "edit_openings": lambda: api.edit_openings(door(), width=1.3, at=(6, 2)),
    "remove_openings": lambda: api.remove_openings(door()),
    "plug": lambda: api.add_block((0.2, 0.8, 2.4), (5.7, 1.2, 1.4), "Plug").name,
    "thick_plug": lambda: api.add_block((3, 2, 2.6), (6, 1.5, 1.5), "Plug").name,
    "overlap": lambda: api.move(named("B"), (-1, 0.5, 0)),
    "move_side": lambda: api.move_side(named("A"), face("A", (0, 1, 0)), 1, [named("B")]),
    "resize": lambda: api.resize(named("A"), (6, 7, 3)),
    "stretch": lambda: api.stretch([*rooms(), named("Table"), named("Storey")], (3, 0, 0), (1, 0, 0), 2),
    "stretch_storey": lambda: api.stretch([named("Storey")], (16, 0, 0), (1, 0, 0), 2),
    "split": lambda: len(api.split(named("A"), (3, 0, 0), (1, 0.2, 0))),
    "carve": lambda: len(api.carve(rooms(), api.add_wedge((1, 1, 1), (6, 5, 3)))),
    "reflect": lambda: len(api.reflect([*rooms(), named("Prism")], (0, 9, 0), (0.6, 0.8, 0))),
    "repeat": lambda: len(api.repeat(rooms(), 2, (1, 7, 0))),
    "rotate": lambda: api.rotate(named("Prism"), "Z", 30, pivot=(0, 0, 0)),
    "bevel": lambda: bool(api.bevel(named("Prism"), face("Prism", (0, 0, 1)), 0.1)),
    "roof": lambda: api.roof(named("Prism"), gables=[(2, -4)]),
    "storey_above": lambda: (
        api.draw_stairs(named("Storey"), [(13.5, 4), (18.5, 4)]) and api.add_storey(on=named("Storey")).name
    ),
    "storey_walls": lambda: api.draw_walls(named("Storey"), [(16, 0), (16, 5)], align="RIGHT"),
    "rooms": lambda: [round(room.area, 6) for room in api.rooms(named("Storey"))],
    "mouse_opening": lambda: opening_by_mouse("B", (7, 0, 1), (8.5, 0, 2)),
    "mouse_door": lambda: opening_by_mouse("B", (8.5, 0, 0.8)),
    "mouse_through_two": lambda: opening_by_mouse("A", (5.8, 3, 1), (5.8, 4, 2), eye=(1, 1, 2)),
    "mouse_storey_window": lambda: opening_by_mouse("Storey", (16, -0.1, 1), (17.5, -0.1, 2)),
    **{f"mouse_opening_handle_{index}": lambda index=index: opening_handle(index) for index in (0, -1)},
    "mouse_box_on_a_wall": lambda: drawing("BOX", (7, 0, 1), (8.5, 0, 2)),
    "mouse_box_on_a_top": lambda: drawing("BOX", (7, 1, 3), (8.5, 2, 3)),
    "mouse_stairs_on_a_top": lambda: drawing("STAIRS", (7, 1, 3), (8, 4, 3)),
    "mouse_wedge_on_a_wall": lambda: drawing("WEDGE", (7, 0, 1), (8.5, 0, 2)),
    "mouse_room": lambda: drawing("ROOM", (15, -0.1, 0), (18, -3, 0), "Storey"),
    "mouse_resize": lambda: handle(Tool.SELECT, "B", (10, 2.5, 1.5), (1, 0, 0)),
    "mouse_point": lambda: handle(Tool.SELECT, "Prism", (4, -5, 1), (1, -0.5, 0)),
    "mouse_move": lambda: handle(Tool.MOVE, "B", (11, 2.5, 1.5), (1, 0, 0)),
    "mouse_turn": turning,
    "mouse_stretch": lambda: gesture(Stretch, (10, 2, 1), "1\n"),
    "mouse_mirror": lambda: gesture(Mirror, (8, 0, 1), "\n", "A", "B"),
    "mouse_wall": pushed_wall,
    "mouse_extrude": extrusion,
    "section": section,
}


def outcome(edit):
    update()
    before, result = drawn(), edit()
    openings = [
        (each.kind, *np.round((*each.center, each.width, each.height, each.sill), 6)) for each in api.openings()
    ]
    has_changed = len(drawn()) != len(before) or not all(map(np.array_equal, drawn(), before))
    return drawn(), result, has_changed, sorted(openings), sorted(each.message for each in api.check())


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_does_the_same_as_to_mirror_images(name):
    api.reflect(build(), (0, 0, 0), (1, 0, 0), copy=False)
    solids, *plain = outcome(EDITS[name])
    assert plain[1] or name in ("rooms", "section")
    start_afresh()
    open_groups.open_copy(*api.reflect([api.make_group(build())], (0, 0, 0), (1, 0, 0), copy=False))
    own, *grouped = outcome(EDITS[name])
    assert grouped == plain
    assert_same(own, solids)
    open_groups.close()
    assert_same(drawn(), solids)
    assert len(api.check()) == len(plain[-1])
