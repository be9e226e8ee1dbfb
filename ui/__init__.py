"""Tools, panels, menus and keymaps. Operators are known here by their idnames only."""

from . import fields, keymaps, menus, options, panels, tools

CLASSES = (*options.CLASSES, *fields.CLASSES, *menus.CLASSES, *panels.CLASSES)

_PARTS = (options, fields, menus, tools, keymaps)


def attach() -> None:
    for part in _PARTS:
        part.attach()


def detach() -> None:
    for part in reversed(_PARTS):
        part.detach()
