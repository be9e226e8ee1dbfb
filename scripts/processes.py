"""Runs the commands that a make target is made of."""

import os
import shlex
import subprocess
from pathlib import Path


def run(
    *command: str | Path,
    env: dict[str, str] | None = None,
    cwd: Path | None = None,
    quiet: bool = False,
    timeout: float | None = None,
) -> None:
    """Run with `env` added to the environment, and stop on failure. A quiet command shows its output only then."""
    words = [str(word) for word in command]
    result = subprocess.run(
        words,
        env=os.environ | (env or {}),
        cwd=cwd,
        stdout=subprocess.PIPE if quiet else None,
        stderr=subprocess.STDOUT if quiet else None,
        text=True,
        timeout=timeout,
    )
    if result.returncode:
        raise SystemExit(f"{result.stdout or ''}Failed with exit code {result.returncode}: {shlex.join(words)}")
