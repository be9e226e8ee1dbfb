"""Files are written aside and then moved into place, all or none, so that a failure leaves earlier ones whole."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ..model.errors import Reason, SetoutError
from . import sources

# Godot does not import from dot folders.
_PREFIX = ".export-"
_PROBE_BYTES, _CHUNK = 64_000_000, 2**16


@contextmanager
def writing(target: Path) -> Iterator[None]:
    """Refuses a target that is not to be replaced, and gives a failure its true cause."""
    try:
        if not target.parent.is_dir():
            raise SetoutError(Reason.EXPORT_FAILED, f"The folder '{target.parent}' does not exist")
        _check_replaceable(target)
        for folder in target.parent.glob(f"{_PREFIX}*"):
            if _is_abandoned(folder):
                shutil.rmtree(folder, ignore_errors=True)
        yield
    except OSError as error:
        raise SetoutError(Reason.EXPORT_FAILED, f"Cannot write '{target}': {error.strerror or error}") from error


@contextmanager
def draft_for(target: Path) -> Iterator[Path]:
    """Where to write first. Whatever else appears in that folder is delivered with it."""
    with (
        writing(target),
        # Beside the target, as only a move within one file system is atomic.
        tempfile.TemporaryDirectory(prefix=_PREFIX, dir=target.parent, ignore_cleanup_errors=True) as folder,
        Path(folder, "lock").open("wb") as lock,
    ):
        with suppress(OSError):  # Some network drives have no locks.
            _lock(lock.fileno())
        draft = Path(folder, "new", target.stem + target.suffix.lower())
        draft.parent.mkdir()
        with blaming_the_disk(draft.parent):
            yield draft


@contextmanager
def blaming_the_disk(folder: Path) -> Iterator[None]:
    """Blender and USD give a full disk other names."""
    try:
        yield
    except SetoutError as error:
        if error.reason is Reason.EXPORT_FAILED:
            check_room(folder, _PROBE_BYTES)
        raise


def check_room(folder: Path, size: int) -> None:
    """Raises the system's own error, which also knows of quotas."""
    with tempfile.TemporaryFile(dir=folder) as probe:
        # Not zeros, which some disks store in no space.
        probe.writelines([os.urandom(_CHUNK)] * (size // _CHUNK + 1))


def texture_folder(path: Path) -> str:
    """Its own, beside the file, as another export's images may have the same names. USD quotes a path with @."""
    return f"{path.stem}_{path.suffix[1:]}_textures".replace("@", "(at)")


def deliver(draft: Path, target: Path) -> tuple[Path, ...]:
    """Returns the files, `target` first. It is moved last, so that an engine that watches it finds the rest there.

    The plans of several storeys are named after it, and it is not written itself.
    """
    sidecars = sorted(path for path in draft.parent.rglob("*") if path.is_file() and path != draft)
    places = [target.parent / path.relative_to(draft.parent) for path in sidecars]
    with ExitStack() as undo:
        for index, (path, place) in enumerate(zip(sidecars, places, strict=True)):
            _check_replaceable(place)
            if not place.parent.is_dir():
                place.parent.mkdir(parents=True)
                undo.callback(place.parent.rmdir)
            if place.exists():
                undo.callback(os.replace, place.replace(draft.parent.with_name(f"old-{index}")), place)
            undo.callback(os.unlink, path.replace(place))
        if is_written := draft.exists() or not places:
            draft.replace(target.resolve())
        undo.pop_all()
    return (target, *places) if is_written else tuple(places)


def _check_replaceable(path: Path) -> None:
    if path.is_dir():
        raise SetoutError(Reason.EXPORT_FAILED, f"'{path}' is a folder")
    # A move would replace it regardless, but version control marks the files that are not checked out this way.
    if path.exists() and not os.access(path, os.W_OK):
        raise SetoutError(Reason.EXPORT_FAILED, f"'{path}' is read-only")
    sources.check_spared(path)


def _is_abandoned(folder: Path) -> bool:
    """A draft whose export was killed. One that is running holds its lock from before there is a "new"."""
    try:
        if not re.fullmatch(r"\w{8}", folder.name.removeprefix(_PREFIX)) or not (folder / "new").is_dir():
            return False
        with (folder / "lock").open("ab") as lock:
            _lock(lock.fileno())
    except OSError:
        return False
    return True


def _lock(descriptor: int) -> None:
    """Until the file is closed, or the process ends. Raises OSError if another holds it."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
