"""Changing the scene: commands, their guards, the journal and previews."""
