"""Keeping up with what Blender does: handlers, repairs, and edits made outside Setout."""
