"""Edits across blocks, as the viewport and the operators make them: whom they reach, and how they are shown."""
