"""Files are written aside and then moved into place, all or none, so that a failure leaves earlier ones whole."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ..model.errors import Reason, SetoutError


@contextmanager
def draft_for(target: Path) -> Iterator[Path]:
    """Where to write first. Whatever else appears in that folder is delivered with it."""
    try:
        if not target.parent.is_dir():
            raise SetoutError(Reason.EXPORT_FAILED, f"The folder '{target.parent}' does not exist")
        _check_replaceable(target)
        # Beside the target, as only a move within one file system is atomic. Godot does not import from dot folders.
        with tempfile.TemporaryDirectory(prefix=".export-", dir=target.parent, ignore_cleanup_errors=True) as folder:
            draft = Path(folder, "new", target.stem + target.suffix.lower())
            draft.parent.mkdir()
            yield draft
    except OSError as error:
        raise SetoutError(Reason.EXPORT_FAILED, f"Cannot write '{target}': {error.strerror or error}") from error


def deliver(draft: Path, target: Path) -> tuple[Path, ...]:
    """Returns the files, `target` first. It is moved last, so that an engine that watches it finds the rest there."""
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
        draft.replace(target.resolve())
        undo.pop_all()
    return (target, *places)


def _check_replaceable(path: Path) -> None:
    if path.is_dir():
        raise SetoutError(Reason.EXPORT_FAILED, f"'{path}' is a folder")
    # A move would replace it regardless, but version control marks the files that are not checked out this way.
    if path.exists() and not os.access(path, os.W_OK):
        raise SetoutError(Reason.EXPORT_FAILED, f"'{path}' is read-only")
