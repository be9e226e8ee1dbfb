"""Starts a Blender window and has it run scenarios, one at a time."""

import json
import multiprocessing
import os
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from blender_packages import pytest_folder, python_version
from locations import IN_BLENDER, ROOT
from scratch_profile import scratch_profile

from .display import virtual_display

START_UP_SECONDS = 120
GRACE_SECONDS = 10


class BlenderWindow:
    def __init__(self, blender, real_input, size):
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="setout-window-")))
            self._env = os.environ | stack.enter_context(scratch_profile(blender))
            self._env |= {"DISPLAY": stack.enter_context(virtual_display(folder, *size)), "TMPDIR": str(folder)}
            self._env["SETOUT_SCREEN"] = "x".join(map(str, size))
            self._env["WAYLAND_DISPLAY"] = ""  # or Blender would open on the desktop
            self._channel, far_end = multiprocessing.Pipe()
            stack.enter_context(self._channel)

            paths = [pytest_folder(python_version(blender)), IN_BLENDER, ROOT / "tests", ROOT / "tests" / "window"]
            settings = {"channel": far_end.fileno(), "folder": str(folder), "real_input": real_input}
            start = (
                f"import sys; sys.path[:0] = {json.dumps([str(path) for path in paths])}; "
                f"from harness.runner import serve; serve(**{settings!r})"
            )
            command = [blender, "--window-geometry", "0", "0", *map(str, size), "-noaudio"]
            command += [] if real_input else ["--enable-event-simulate"]
            log = folder / "blender.log"
            with far_end, log.open("w") as output:
                self._process = subprocess.Popen(
                    [*command, "--python-expr", start],
                    env=self._env,
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    pass_fds=[far_end.fileno()],
                )
            stack.callback(self._kill)
            self._log = stack.enter_context(log.open(errors="replace"))

            outcome, detail = self._await_outcome(START_UP_SECONDS)
            if outcome != "ready":
                raise RuntimeError(f"{detail}\n{self._log.read()}")
            self.close = stack.pop_all().close

    @property
    def alive(self):
        return self._process.poll() is None

    def run(self, path, function, arguments, seconds):
        """Returns "passed", "failed" or "skipped", the reason, and what Blender has printed since the last run."""
        self._channel.send((str(path), function, arguments, seconds))
        return *self._await_outcome(seconds + GRACE_SECONDS), self._log.read()

    def _await_outcome(self, seconds):
        deadline = time.monotonic() + seconds
        try:
            while self._channel.poll(max(0, deadline - time.monotonic())):
                kind, detail = self._channel.recv()
                if kind != "xdotool":
                    return kind, detail
                # Run from here, because Blender may be in a container that has no xdotool.
                done = subprocess.run(["xdotool", *detail], env=self._env, capture_output=True, text=True, timeout=30)
                self._channel.send(done.stderr or "xdotool failed" if done.returncode else None)
            problem = f"Blender did not answer within {seconds} s"
        except (EOFError, ConnectionError):
            problem = "Blender quit or crashed"
        self._kill()
        return "failed", problem

    def _kill(self):
        self._process.kill()
        self._process.wait()
