import ctypes
import sys
from pathlib import Path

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


def pytest_unconfigure():
    """The bpy wheel hangs or crashes on exit if a cache, such as Hypothesis's, still leads to it through a test."""
    folder = str(Path(__file__).parent)
    modules = [each for each in list(sys.modules.values()) if str(getattr(each, "__file__", "")).startswith(folder)]
    # Python empties the modules that are still alive when it exits.
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(modules))
