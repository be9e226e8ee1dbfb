"""Keys that must work wherever the pointer is. Each one's poll fails, or it passes, unless Setout has a use for it."""

import bpy

_ITEMS: tuple[tuple[str, str, str, str, dict[str, bool]], ...] = (
    ("3D View Generic", "VIEW_3D", "setout.apply", "RET", {}),
    ("3D View Generic", "VIEW_3D", "setout.apply", "NUMPAD_ENTER", {}),
    ("3D View Generic", "VIEW_3D", "setout.type_amount", "TEXTINPUT", {"any": True}),
    ("3D View Generic", "VIEW_3D", "setout.type_amount", "BACK_SPACE", {}),
    ("3D View Generic", "VIEW_3D", "setout.escape", "ESC", {}),
    # With a preview open, Undo takes back the preview and leaves the step before it.
    ("Screen", "EMPTY", "setout.cancel", "Z", {"ctrl": True}),
    ("Screen", "EMPTY", "setout.cancel", "Z", {"oskey": True}),
    ("Screen", "EMPTY", "setout.leave", "MOUSEMOVE", {"any": True}),
)

_added: list[tuple[bpy.types.KeyMap, bpy.types.KeyMapItem]] = []


def attach() -> None:
    configuration = bpy.context.window_manager.keyconfigs.addon
    if bpy.app.background or configuration is None:
        return
    for name, space, operator, key, modifiers in _ITEMS:
        keymap = configuration.keymaps.new(name=name, space_type=space)
        item = keymap.keymap_items.new(operator, key, "ANY" if key == "MOUSEMOVE" else "PRESS", **modifiers)
        _added.append((keymap, item))


def detach() -> None:
    while _added:
        keymap, item = _added.pop()
        keymap.keymap_items.remove(item)
