"""A private X server whose screen is also a file."""

import os
import subprocess
from contextlib import contextmanager

# Software rendering pays by the pixel, so the screen is small unless pictures are wanted.
WIDTH, HEIGHT = map(int, os.environ.get("SETOUT_SCREEN", "1120x720").split("x"))


@contextmanager
def virtual_display(folder, width, height):
    """Yields the value for DISPLAY. The pixels are in `folder`/Xvfb_screen0."""
    command = [
        "Xvfb",
        "-screen",
        "0",
        f"{width}x{height}x24",
        "-dpi",
        "96",
        "-fbdir",
        folder,
        "-nocursor",
        "-nolisten",
        "tcp",
    ]
    # Xvfb picks a free display and prints its number when ready. Without -r, a held key would repeat.
    command += ["-displayfd", "1", "-noreset", "-r"]
    log = folder / "xvfb.log"
    with log.open("w") as errors, subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors) as server:
        try:
            number = os.fsdecode(server.stdout.readline()).strip()
            if not number:
                raise RuntimeError(f"Xvfb did not start:\n{log.read_text()}")
            yield f":{number}"
        finally:
            server.terminate()
