"""Markers and the walk check."""

CLASSES: tuple[type, ...] = ()
