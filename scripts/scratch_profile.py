"""A throwaway Blender profile with the extension's zip installed and enabled."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from blender_program import in_background
from build_zip import build_zip
from locations import IN_BLENDER
from processes import run


@contextmanager
def scratch_profile(blender: str | None) -> Iterator[dict[str, str]]:
    """Yields the environment variables that select the profile."""
    with tempfile.TemporaryDirectory(prefix="setout-profile-") as folder:
        env = {"BLENDER_USER_RESOURCES": folder}
        run(*in_background(blender, IN_BLENDER / "install.py", build_zip(Path(folder))), env=env, quiet=True)
        yield env
