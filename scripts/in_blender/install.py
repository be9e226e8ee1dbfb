"""Installs and enables the zip named after "--", as Install from Disk does."""

import sys

import bpy

bpy.ops.extensions.package_install_files(filepath=sys.argv[-1], repo="user_default", enable_on_install=True)
if "bl_ext.user_default.setout" not in bpy.context.preferences.addons:
    raise RuntimeError("The zip did not install, or the extension could not be enabled")
bpy.context.preferences.view.show_splash = False
bpy.ops.wm.save_userpref()
