"""Counting the controls that Setout shows, and finding out whether a region has to be scrolled."""

import bpy


def _controls(items):
    """Whatever can be clicked or typed into. A label has no operator, property or tooltip."""
    for item in items:
        if "items" in item:
            yield from _controls(item["items"])
        elif item.get("operator") or item.get("rna") or item.get("tip"):
            yield item


def _drawn_by(ui, classes):
    drawn, originals = {}, [(cls, name, getattr(cls, name)) for cls, name in classes]

    def watched(original):
        def draw(self, context):
            original(self, context)
            drawn[type(self).__name__, original.__name__] = list(_controls(self.layout.introspect()))

        return draw

    for cls, name, original in originals:
        setattr(cls, name, watched(original))
    try:
        ui.area.tag_redraw()
        yield from ui.tick(3)
    finally:
        for cls, name, original in originals:
            setattr(cls, name, original)
    return drawn


def in_header(ui):
    """Without Blender's own Options, at its right end."""
    (controls,) = (yield from _drawn_by(ui, [(bpy.types.VIEW3D_HT_tool_header, "draw_tool_settings")])).values()
    return controls


def in_sidebar(ui):
    """By open panel, from the top."""
    panels = [getattr(bpy.types, name) for name in dir(bpy.types) if name.startswith("SETOUT_PT_")]
    drawn = yield from _drawn_by(ui, [(panel, "draw") for panel in panels])
    return {name.removeprefix("SETOUT_PT_"): controls for (name, _), controls in drawn.items()}


def overflow(ui, kind):
    """By how many pixels the contents of the area's region are too wide or too high for it."""
    region = ui.regions(kind)[0]
    inside, ways = ui.on(region), ("right", "left") if kind == "TOOL_HEADER" else ("down", "up")
    yield from ui.tick(2)
    corners = []
    for way in ways:
        with inside.override():
            if bpy.ops.view2d.pan.poll():
                far = 5000 if way in ("right", "up") else -5000
                bpy.ops.view2d.pan(**{"deltax" if kind == "TOOL_HEADER" else "deltay": far})
        yield from ui.tick(2)
        corners.append(region.view2d.region_to_view(0, 0))
    return round(max(abs(a - b) for a, b in zip(*corners, strict=True)))
