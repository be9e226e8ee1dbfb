"""Doors, windows and holes, listed and edited whatever blocks they go through."""

import pytest
from pytest import approx
from setout import api
from setout.api import Reason

from blender.scenes import refused
from blender.test_level_edits import DOOR, Site, X, Y, Z


def measures(opening):
    return approx((opening.width, opening.height, opening.sill), abs=1e-6)


@pytest.fixture
def site():
    site = Site(31)
    site.rooms = [site.room((x, 0, 0), (x + 12, 5, 3)) for x in (0, 12)]
    api.cut_through(site.rooms, site.at(12, 2, 1.3), site.way(X), DOOR)
    api.cut_opening(site.rooms[0], "-Y", (1.2, 1), (1, 1.25), count=3, spacing=3)
    api.cut_through(site.rooms, site.at(14, 2, 3), Z, (1, 2))
    return site


def test_each_is_listed_once_with_its_kind(site):
    assert [each.kind for each in api.openings()] == ["DOOR", "WINDOW", "WINDOW", "WINDOW", "HOLE"]
    (door,) = api.openings([site.rooms[1]], "door")
    assert (door.object, door.center, measures(door)) == (site.rooms[1], approx(site.at(12, 2, 1.3)), (1, 2.1, 0))
    assert measures(api.openings(kind="WINDOW")[2]) == (1.2, 1, 1)


def test_a_width_grows_about_the_centre_and_a_height_from_the_sill(site):
    before = [each.center[:2] for each in api.openings()]
    api.edit_openings(api.openings(kind="DOOR") + api.openings(kind="WINDOW"), width=1.4, height=1.5)
    assert [approx(each.center[:2], abs=1e-6) for each in api.openings()] == before
    assert [measures(each) for each in api.openings()[:2]] == [(1.4, 1.5, 0), (1.4, 1.5, 1)]
    assert [len(api.features(each)) for each in site.rooms] == [3, 3] and api.check() == []


def test_one_of_a_row_is_changed_moved_and_removed_alone(site):
    api.edit_openings([api.openings(kind="WINDOW")[1]], width=2, sill=0.5)
    windows = sorted(api.openings(kind="WINDOW"), key=lambda each: each.center @ site.way(X))
    assert [measures(each) for each in windows] == [(1.2, 1, 1), (2, 1, 0.5), (1.2, 1, 1)]
    api.edit_openings([windows[2]], at=site.at(10, 0, 0)[:2])
    api.remove_openings([windows[0]])
    places = sorted((each.center - site.corner) @ site.way(X) for each in api.openings(kind="WINDOW"))
    assert places == approx([4.6, 10], abs=1e-6)


def test_a_door_is_removed_from_both_walls_and_is_then_unknown(site):
    doors = api.openings(kind="DOOR")
    api.remove_openings(doors)
    assert [len(api.features(each)) for each in site.rooms] == [2, 2]
    with refused(Reason.NO_SUCH_FEATURE, "no longer"):
        api.edit_openings(doors, width=2)


def test_what_cannot_be_done_is_refused_and_changes_nothing(site):
    doors, windows = api.openings(kind="DOOR"), api.openings(kind="WINDOW")
    for reason, call in (
        (Reason.OFF_FACE, lambda: api.edit_openings(doors, width=9)),
        (Reason.OFF_FACE, lambda: api.edit_openings(doors, width=3.8)),
        (Reason.OFF_FACE, lambda: api.edit_openings(doors, height=2.7)),
        (Reason.OFF_FACE, lambda: api.edit_openings(windows[1:2], at=site.at(2.5, 0, 0)[:2])),
        (Reason.OFF_FACE, lambda: api.edit_openings(doors, at=site.at(3, 3, 0)[:2])),
        (Reason.BAD_VALUE, lambda: api.edit_openings(windows, at=site.way(Y)[:2])),
        (Reason.BAD_VALUE, lambda: api.edit_openings(site.rooms, width=1)),
        (Reason.BAD_VALUE, lambda: api.openings(kind="ARCH")),
    ):
        with refused(reason):
            call()
    api.lock(site.rooms[1])
    with refused(Reason.LOCKED):
        api.edit_openings(doors, width=1.2)
