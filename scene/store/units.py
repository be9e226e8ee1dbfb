"""The scene's length unit."""

import bpy
import numpy as np

from ...model.lengths import Units

_SYMBOLS = {
    "KILOMETERS": "km",
    "METERS": "m",
    "CENTIMETERS": "cm",
    "MILLIMETERS": "mm",
    "MICROMETERS": "µm",
    "MILES": "mi",
    "FEET": "ft",
    "INCHES": "in",
    "THOU": "thou",
}


def as_typed(single: float) -> float:
    """The shortest decimal that a float32 property could have been given: 0.1 rather than 0.10000000149."""
    return float(str(np.float32(single)))


def of_scene(scene: bpy.types.Scene) -> Units:
    settings = scene.unit_settings
    if settings.system == "NONE":
        return Units(1.0, "")
    adaptive = "ft" if settings.system == "IMPERIAL" else "m"
    return Units(as_typed(settings.scale_length), _SYMBOLS.get(settings.length_unit, adaptive))


def metre() -> float:
    """In the current scene's units."""
    return 1 / of_scene(bpy.context.scene).metres_per_unit
