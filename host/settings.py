"""Keeping the tool options between runs, as one text in the add-on's preferences."""

import json
from contextlib import suppress
from dataclasses import fields
from typing import Any

import bpy

from ..session.options import Options

ADD_ON = __name__.removesuffix(".host.settings")
_KEPT = [field.name for field in fields(Options) if not field.name.startswith("last_")]


def keep(options: Options) -> None:
    preferences, text = _preferences(), json.dumps({name: getattr(options, name) for name in _KEPT})
    if preferences is not None and preferences.options != text:
        preferences.options = text
        # Or Blender would not save them as it quits.
        bpy.context.preferences.is_dirty = True


def restore(options: Options) -> None:
    """What another version has stored, and this one cannot use, is left at its default."""
    if (preferences := _preferences()) is not None:
        with suppress(ValueError, TypeError):
            for name, value in dict(json.loads(preferences.options)).items():
                if name in _KEPT and options.allows(name, value):
                    setattr(options, name, value)


def _preferences() -> Any:
    """None when Setout is imported as a module, and not enabled as an add-on."""
    add_on = bpy.context.preferences.addons.get(ADD_ON)
    return add_on.preferences if add_on else None
