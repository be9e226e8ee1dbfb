"""The sidebar at its default width, by mouse and keys. Places are pixels from its top left."""

import bpy
import pytest
from setout import api
from setout.host import feature_rows, live

from stagehand import begin, fields, run, show_sidebar, steps

EYES, TITLES, FIRST_ROW, ROW = 207, 60, 241, 20


def sidebar_of(ui, obj):
    yield from show_sidebar(ui)
    yield from begin(ui, "select", obj)
    return ui.on(ui.regions("UI")[0])


def click(sidebar, x, down):
    yield from sidebar.click((x, sidebar.region.height - down))
    yield from sidebar.tick(2)


def test_the_eyes_are_in_one_column_however_long_a_row_is_and_a_title_opens_its_feature(ui):
    room = api.add_block((16, 14, 3))
    api.hollow(room, 0.25)
    api.cut_opening(room, "+Y", (10.123456, 1.123456), (1, 1))
    api.rotate(room, "Z", 45)
    sidebar = yield from sidebar_of(ui, room)
    assert [row.title for row in feature_rows.rows()] == ["Hollow", "Window, north-west wall"]
    for row, muted in ((1, [False, True]), (1, [False, False]), (0, [True, False]), (0, [False, False])):
        yield from click(sidebar, EYES, FIRST_ROW + row * ROW)
        assert [feature.muted for feature in api.features(room)] == muted
    yield from click(sidebar, TITLES, FIRST_ROW + ROW)
    assert live.state.operation.feature.id == 2


def test_tabbing_through_rounded_fields_changes_nothing_and_typing_changes_one(ui):
    place = (-7.0833330154418945, 1 / 3, 2 / 3)
    block = api.add_block((1 / 3, 2 / 3, 4 / 3), place)
    sidebar = yield from sidebar_of(ui, block)
    yield from click(sidebar, 100, 88)
    for _ in range(7):
        yield from sidebar.key("TAB")
    assert steps(ui) == []
    yield from sidebar.key("END")
    yield from sidebar.type("*3")
    yield from sidebar.key("RET")
    assert api.size(bpy.context.object) == (1 / 3, 2 / 3, 4 / 3) and steps(ui) == ["Move"]
    assert api.position(bpy.context.object) == pytest.approx((place[0], 1, place[2]), abs=1e-15)


def test_a_long_feature_list_has_pages_and_turns_to_what_is_opened_or_added(ui):
    wall = api.add_block((20, 0.2, 3))
    for index in range(8):
        api.cut_opening(wall, "-Y", (1, 1), (1 + 2 * index, 1))
    yield from sidebar_of(ui, wall)

    def listed():
        return [row.feature.id for row in feature_rows.rows_on_page()]

    assert listed() == [1, 2, 3, 4, 5, 6]
    run(ui, "setout.edit_feature", id=8)
    assert listed() == [7, 8]
    fields().feature_page = 1
    assert listed() == [1, 2, 3, 4, 5, 6] and live.state.operation.feature.id == 8
    run(ui, "setout.cancel")
    run(ui, "setout.opening", face="-Y", size=(1, 1), offset=(18, 1))
    assert listed() == [7, 8, 9]
