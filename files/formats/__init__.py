"""Text in, a `Level` of plain values out, and back. No bpy.

A reader is `read(text, name, scene, progress, **options) -> Level`, and a writer `write(level, **options) -> str`.
Their options are their keyword-only arguments. What either skips or loses, it adds to the level's warnings.
"""
