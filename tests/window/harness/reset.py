"""The state that every scenario starts from."""

import importlib

import bpy

from installed_extension import MODULE

EYE, TARGET = (8, -10, 7), (0, 0, 0)


class StartingPoint:
    def __init__(self, path):
        self._path = str(path)
        self._preferences = {}

    def record(self, ui):
        preferences = bpy.context.preferences
        preferences.use_preferences_save = False
        preferences.view.ui_scale = 1
        preferences.view.show_tooltips = False
        preferences.view.smooth_view = 0
        preferences.view.use_save_prompt = False
        preferences.filepaths.use_auto_save_temporary_files = False
        preferences.filepaths.file_preview_type = "NONE"
        preferences.system.viewport_aa = "OFF"  # software rendering pays for every sample
        preferences.system.use_overlay_smooth_wire = False
        yield from ui.tick(2)
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        yield from ui.tick(2)
        bpy.context.scene.render.engine = "BLENDER_WORKBENCH"
        # The grid is the dearest thing to draw in software, and it and the cursor would lie over pixels under test.
        for overlay in ("show_floor", "show_ortho_grid", "show_axis_x", "show_axis_y", "show_cursor", "show_text"):
            setattr(ui.space.overlay, overlay, False)
        ui.look(EYE, TARGET)
        bpy.ops.wm.save_as_mainfile(filepath=self._path, copy=True)
        self._preferences = {name: _settings(group) for name, group in _preference_groups().items()}

    def restore(self, ui):
        yield from ui.let_go()
        if MODULE not in bpy.context.preferences.addons:
            bpy.ops.preferences.addon_enable(module=MODULE)
        for name, group in _preference_groups().items():
            for key, value in self._preferences[name].items():
                if getattr(group, key) != value:
                    setattr(group, key, value)
        state = importlib.import_module(f"{MODULE}.host.live").state
        state.options = type(state.options)()
        # Loading ends modals, closes menus and other windows, and starts a new undo stack.
        bpy.ops.wm.read_homefile(filepath=self._path, load_ui=True)
        yield from ui.tick(2)
        yield from ui.move((ui.region.width // 2, ui.region.height // 2))


def _preference_groups():
    preferences = bpy.context.preferences
    groups = {name: getattr(preferences, name) for name in ("view", "edit", "inputs", "system", "filepaths")}
    groups["keymap"] = bpy.context.window_manager.keyconfigs.active.preferences
    return {name: group for name, group in groups.items() if group is not None}


def _settings(group):
    return {
        prop.identifier: getattr(group, prop.identifier)
        for prop in group.bl_rna.properties
        if not prop.is_readonly and prop.type != "POINTER" and not getattr(prop, "is_array", False)
    }
