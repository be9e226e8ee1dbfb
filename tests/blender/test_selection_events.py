import bpy
import pytest
from setout import api
from setout.host import live

from blender.scenes import load, named, push, save, select, update


@pytest.fixture
def listen():
    subscriptions = []

    def subscribe(listener):
        subscriptions.append(api.on_selection_changed(listener))
        return subscriptions[-1]

    yield subscribe
    for unsubscribe in subscriptions:
        unsubscribe()


@pytest.fixture
def heard(listen):
    for name in "AB":
        api.add_block(name=name)
    log = []
    listen(lambda now: log.append(("".join(obj.name for obj in now.objects), now.primary and now.primary.name)))
    return log


def test_e1_each_change_is_heard_once_whoever_made_it(heard):
    select(named("A"))
    select(named("A"))
    api.move(named("A"), (1, 0, 0))
    bpy.ops.object.select_all(action="SELECT")
    live.world.select([named("B").session_uid], named("B").session_uid)
    update()
    bpy.ops.object.delete()
    assert heard == [("A", "A"), ("AB", "A"), ("B", "B"), ("", None)]


def test_e1_a_change_of_the_active_object_alone_is_heard(heard):
    select(named("A"), named("B"))
    bpy.context.view_layer.objects.active = named("A")
    update()
    assert heard == [("AB", "B"), ("AB", "A")]


def test_e1_undo_and_redo_are_heard_once(heard):
    for name in "AB":
        select(named(name))
        push()
    heard.clear()
    bpy.ops.ed.undo()
    bpy.ops.ed.redo()
    assert heard == [("A", "A"), ("B", "B")]


def test_e1_listeners_outlive_loading_a_file(heard, tmp_path):
    select(named("A"))
    path = save(tmp_path / "selected.blend")
    select(named("B"))
    heard.clear()
    load(path)
    update()
    assert heard == [("A", "A")]


def test_e2_the_face_is_dropped_before_the_change_is_announced(heard, listen):
    select(named("A"))
    bpy.ops.setout.select_face(face="+X")
    faces = []
    listen(lambda now: faces.append(live.state.face))
    select(named("B"), named("A"))
    select(named("B"))
    assert faces == ["+X", None]


def test_e2_a_listener_that_selects_is_not_re_entered(heard, listen):
    calls = []

    def prefer_b(now):
        calls.append("in")
        live.world.select([named("B").session_uid], named("B").session_uid)
        calls.append("out")

    listen(prefer_b)
    select(named("A"))
    update()
    assert calls == ["in", "out", "in", "out"] and heard == [("A", "A"), ("B", "B")]


def test_e2_a_listener_that_selects_through_blender_is_heard_in_turn(heard, listen):
    listen(lambda now: named("B").select_set(True))
    select(named("A"))
    update()
    assert heard == [("A", "A"), ("AB", "A")]


def test_e2_a_listener_that_raises_stops_no_other(listen, caplog):
    block, primaries = api.add_block(), []
    listen(lambda now: 1 / 0)
    listen(lambda now: primaries.append(now.primary))
    select(block)
    assert primaries == [block] and "ZeroDivisionError" in caplog.text


def test_an_unsubscribed_listener_hears_no_more(heard, listen):
    calls = []
    unsubscribe = listen(calls.append)
    select(named("A"))
    unsubscribe()
    unsubscribe()
    select(named("B"))
    assert len(calls) == 1 and len(heard) == 2
