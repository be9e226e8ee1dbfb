"""Edits across blocks."""

CLASSES: tuple[type, ...] = ()
