"""What objects were before a run of commands, so that a drag can be taken back bit for bit."""

from typing import NamedTuple

import bpy

from ...model.solids import Block
from .. import store
from ..store import blocks, identity, locks, maps
from ..transform import transforms


class _Before(NamedTuple):
    frame: transforms.Snapshot
    delta_location: tuple[float, ...]


class Journal:
    def __init__(self) -> None:
        self._frames: dict[int, _Before] = {}
        self._blocks: dict[int, tuple[Block, str]] = {}

    def note_frame(self, obj: bpy.types.Object) -> None:
        if obj.session_uid not in self._frames:
            self._frames[identity.of(obj)] = _Before(transforms.snapshot(obj), obj.delta_location[:])

    def note_block(self, obj: bpy.types.Object, block: Block) -> None:
        self._blocks.setdefault(identity.of(obj), (block, maps.alignment_text(obj.data)))

    def revert(self) -> None:
        """Asks no guard: an object that was locked meanwhile is put back too, and stays locked."""
        frames, self._frames = self._frames, {}
        for uid, before in frames.items():
            if (obj := identity.find(uid)) is not None:
                _put_back(obj, before)
        solids, self._blocks = self._blocks, {}
        for uid, (block, alignment) in solids.items():
            if (
                (obj := identity.find(uid)) is not None
                and blocks.has_record(obj)
                and not blocks.edited_outside(obj.data)
            ):
                blocks.write(obj.data, block)
                maps.set_alignment_text(obj.data, alignment)
                store.raise_revision()


def _put_back(obj: bpy.types.Object, before: _Before) -> None:
    if locked_since := locks.is_locked(obj) and "lock" not in (before.frame.record or ()):
        locks.write(obj, False)
    if obj.delta_location[:] != before.delta_location:
        obj.delta_location = before.delta_location
    transforms.restore(obj, before.frame)
    if locked_since:
        locks.write(obj, True)
