"""Trying an amount before committing to it."""

import bpy

from ..model.commands import SetBlock
from ..model.solids import Block, Face
from ..model.solids.parameters import one_of
from ..scene.edit import commands, previews
from ..scene.store import blocks
from ..scene.sync import handlers
from ..session.operation import OpenOperation, new_feature
from .arguments import live_object
from .features import face_name


class Preview:
    """Shows an operation on the mesh without storing it. Leaving the `with` block before `apply()` cancels."""

    def __init__(self, operation: OpenOperation) -> None:
        self._operation = operation

    def __enter__(self) -> "Preview":
        return self

    def __exit__(self, *_: object) -> None:
        self.cancel()

    @property
    def amount(self) -> float:
        return self._operation.amount

    @amount.setter
    def amount(self, value: float) -> None:
        self._operation.change(amount=value)

    def apply(self) -> str | None:
        """Commits the feature, and any move or turn of the block since the preview opened. Returns the face."""
        return self._operation.apply()

    def cancel(self) -> None:
        self._operation.cancel()
        previews.heal_edit_mode()


def preview(obj: bpy.types.Object, kind: str, face: str | Face | None = None) -> Preview:
    """Opens "EXTRUDE", "INSET", "BEVEL" or "HOLLOW" at an amount of zero."""
    obj = live_object(obj)
    feature = new_feature(one_of(kind, ("EXTRUDE", "INSET", "BEVEL", "HOLLOW"), "The operation"), face_name(face))

    def commit(block: Block) -> None:
        commands.apply([(obj, SetBlock(block))])

    # They keep the preview out of saved files, and Setout may be in use as a library that nobody has registered.
    handlers.install()
    return Preview(OpenOperation(blocks.read_intact(obj), feature, lambda: previews.MeshPreview(obj), commit))
