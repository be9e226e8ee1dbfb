"""Plans of a level, for .dxf and .svg. Points are complex, in metres from a point near the level.

`sheets` chooses what each plan shows, `section` cuts it, `symbols` draws doors, windows and stairs, and `annotation`
adds the names and dimensions where `layout` finds room for them. The result is a `drawing`.
"""
