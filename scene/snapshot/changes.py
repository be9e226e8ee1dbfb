"""What Blender has said has changed since the snapshot last looked. A scan of the scene finds the rest."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import bpy


@dataclass
class Changes:
    ids: set[int] = field(default_factory=set)
    # An update went unread, in which whatever Blender computes from other objects may have changed.
    missed: bool = False
    everything: bool = False


# Whether the handlers are there to tell. Without them nothing that was read can be kept.
_is_heard = False
# None until there is a snapshot, so that a scene which needs none pays nothing.
_pending: Changes | None = None


def listen(is_heard: bool) -> None:
    global _is_heard, _pending
    if is_heard != _is_heard:
        _is_heard, _pending = is_heard, None


def are_wanted() -> bool:
    return _pending is not None and not _pending.everything


def note(updated: Iterable[bpy.types.ID]) -> None:
    if _pending:
        _pending.ids.update(each.session_uid for each in updated if isinstance(each, bpy.types.Object))


def note_missed() -> None:
    if _pending:
        _pending.missed = True


def note_everything() -> None:
    if _pending:
        _pending.everything = True


def taken() -> Changes:
    global _pending
    found, _pending = _pending, Changes()
    return found if found and _is_heard else Changes(everything=True)
