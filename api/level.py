"""Edits across blocks."""

__all__: list[str] = []
