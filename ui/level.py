"""Edits across blocks, in menus."""
