"""Markers and the walk check."""

__all__: list[str] = []
