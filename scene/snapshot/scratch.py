"""The data blocks that exist only while an export runs."""

import secrets
from typing import Any

import bpy


class Scratch:
    def __init__(self) -> None:
        # Blender keeps data blocks sorted by name, and adding one at the end is its fast case.
        self._prefix = f"zz{secrets.token_hex(6)}n"
        self._made: list[bpy.types.ID] = []
        self.name_pattern = rf"{self._prefix}\d{{8}}"

    def __enter__(self) -> "Scratch":
        return self

    def __exit__(self, *_: object) -> None:
        if self._made:
            # Each single `remove` searches the whole file. Even this walks the queue of notifiers once per block.
            bpy.data.batch_remove(self._made)
            # Until then the view layer lists None for each object that has gone.
            bpy.context.view_layer.update()

    def next_name(self) -> str:
        """A stand-in that no exporter alters, and that nothing else in a file can be mistaken for."""
        return f"{self._prefix}{len(self._made):08d}"

    def keep(self, data: Any) -> Any:
        if data.name != self.next_name():
            data.name = self.next_name()
        self._made.append(data)
        return data

    def collection(self) -> bpy.types.Collection:
        return self.keep(bpy.data.collections.new(self.next_name()))
