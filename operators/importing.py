"""File > Import."""

CLASSES: tuple[type, ...] = ()
