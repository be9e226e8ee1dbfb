"""Blender's events and operator calls in; reports and undo steps out."""

from . import adding, export, features, objects, operations, pointer, steps, tools, transforms

_MODULES = (adding, export, features, operations, objects, pointer, steps, tools, transforms)

CLASSES = tuple(operator for module in _MODULES for operator in module.CLASSES)
