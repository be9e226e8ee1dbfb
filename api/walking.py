"""Markers and the walk check."""

import bpy

from ..mirror import markers
from ..model.frames import coordinates
from ..model.records import short_text
from ..model.solids.parameters import one_of
from ..model.vectors import Vector

__all__ = ["add_marker"]


def add_marker(kind: str, at: Vector = (0, 0, 0), name: str | None = None) -> bpy.types.Object:
    """An empty that marks a "START" or a "GOAL". `at` is at the player's feet."""
    kind = one_of(kind, markers.KINDS, "A marker's kind")
    label = kind.title() if name is None else short_text(name, "A name")
    return markers.add(kind, coordinates(at, "A position"), label)
