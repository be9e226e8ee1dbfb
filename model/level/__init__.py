"""Edits and checks across blocks."""
