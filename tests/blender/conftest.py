import bpy
import pytest
import setout
from setout.host import live
from setout.session.options import Options


@pytest.fixture(scope="session", autouse=True)
def registered():
    setout.register()
    yield
    setout.unregister()


@pytest.fixture(autouse=True)
def empty_scene(registered):
    bpy.ops.wm.read_homefile(use_empty=True)
    live.state.options = Options()
