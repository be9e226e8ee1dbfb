"""Steps scenarios from a timer: each `yield` lets Blender's main loop go round once."""

import ctypes
import faulthandler
import inspect
import os
import sys
import tempfile
import time
import traceback
from multiprocessing.connection import Connection
from pathlib import Path

import bpy
import pytest

from installed_extension import alias_as_setout

from .inputs import RealInput, SimulatedInput
from .loading import load_scenarios
from .reset import StartingPoint
from .screen import Screen
from .ui import Ui


def serve(channel, folder, real_input):
    faulthandler.enable()
    alias_as_setout()
    steps = _serve(Connection(channel), Path(folder), real_input)

    def step():
        try:
            return next(steps) or 0.0
        except BaseException:  # pytest has gone, or the harness itself is broken
            traceback.print_exc()
            _flush()
            os._exit(1)

    bpy.app.timers.register(step, persistent=True)


def _serve(channel, folder, real_input):
    device = RealInput(channel) if real_input else SimulatedInput()
    screen = Screen(folder / "Xvfb_screen0")
    start = StartingPoint(folder / "start.blend")
    yield from start.record(Ui(device, screen, folder))
    channel.send(("ready", ""))
    while True:
        # This blocks: with simulated events Blender's loop never sleeps, and would take a core from the window in use.
        path, function, arguments, seconds = channel.recv()
        ui = Ui(device, screen, Path(tempfile.mkdtemp(dir=folder)))
        # Shows where a scenario was, should it block the main loop and be killed.
        faulthandler.dump_traceback_later(seconds + 5)
        outcome = yield from _outcome(_scenario(start, ui, Path(path), function, arguments), seconds)
        faulthandler.cancel_dump_traceback_later()
        _flush()
        channel.send(outcome)


def _scenario(start, ui, path, function, arguments):
    yield from start.restore(ui)
    steps = getattr(load_scenarios(path), function)(ui, *arguments)
    if inspect.isgenerator(steps):
        yield from steps
    ui.check_all_steps_ran()
    yield from ui.tick(2)  # a traceback from the last redraw belongs to this scenario


def _outcome(steps, seconds):
    deadline = time.monotonic() + seconds
    try:
        for pause in steps:
            if time.monotonic() > deadline:
                steps.throw(TimeoutError(f"The scenario took more than {seconds} s"))
            yield pause
    except pytest.skip.Exception as skip:
        return "skipped", skip.msg
    except (Exception, pytest.fail.Exception) as error:
        report = traceback.TracebackException.from_exception(error)
        report.stack[:] = [frame for frame in report.stack if frame.filename != __file__]
        # The message comes first because pytest's summary shows the first line.
        return "failed", "".join([*report.format_exception_only(), "\n", *report.stack.format()])
    return "passed", ""


def _flush():
    sys.stdout.flush()
    sys.stderr.flush()
    ctypes.CDLL(None).fflush(None)
