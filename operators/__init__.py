"""Blender's events and operator calls in; reports and undo steps out."""

from . import (
    adding,
    buildings,
    export,
    features,
    groups,
    importing,
    level,
    objects,
    operations,
    pointer,
    problems,
    similar,
    steps,
    storeys,
    tools,
    tracing,
    transforms,
    walking,
)

_MODULES = (
    adding,
    buildings,
    groups,
    export,
    features,
    importing,
    level,
    problems,
    walking,
    operations,
    objects,
    pointer,
    similar,
    steps,
    storeys,
    tools,
    tracing,
    transforms,
)

CLASSES = tuple(operator for module in _MODULES for operator in module.CLASSES)
