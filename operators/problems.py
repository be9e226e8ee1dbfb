"""Going to a problem."""

CLASSES: tuple[type, ...] = ()
