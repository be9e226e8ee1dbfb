"""Reads Blender's undo stack, which it only ever prints."""

import ctypes
import os
import re
import tempfile
from typing import NamedTuple

import bpy


class UndoSteps(NamedTuple):
    names: list[str]
    current: int


def undo_steps():
    libc = ctypes.CDLL(None)
    with tempfile.TemporaryFile("w+") as capture:
        libc.fflush(None)
        stdout = os.dup(1)
        os.dup2(capture.fileno(), 1)
        try:
            bpy.context.window_manager.print_undo_steps()
            libc.fflush(None)
        finally:
            os.dup2(stdout, 1)
            os.close(stdout)
        capture.seek(0)
        steps = re.findall(r"^\[(.).*name='(.*)'$", capture.read(), re.MULTILINE)
    return UndoSteps([name for _, name in steps], [flag for flag, _ in steps].index("*"))
