"""The option `unit`, for lengths whose unit a file does not give."""

from .limits import unreadable

# The metres in each.
UNITS = {"mm": 0.001, "cm": 0.01, "m": 1.0, "in": 0.0254, "ft": 0.3048, "us-ft": 1200 / 3937}


def metres_in(unit: object) -> float | None:
    if unit is None:
        return None
    if not isinstance(unit, str) or unit.strip().lower() not in UNITS:
        raise unreadable(f"unit must be one of {', '.join(UNITS)}, not {unit!r:.80}")
    return UNITS[unit.strip().lower()]
