"""Rounding lengths to steps, in decimal."""

import math
from decimal import Context, Decimal

from ..model.frames import Frame
from ..model.vectors import vec3

_STEPS = Context(prec=14)


def to_step(value: float, step: float) -> float:
    """The nearest multiple, in decimal: three steps of 0.05 are 0.15, not 0.15000000000000002."""
    # Fourteen digits, so that six steps of two inches are a foot in a scene whose unit is the foot.
    return float(_STEPS.multiply(round(value / step), Decimal(repr(step)))) + 0.0


def decimal_sum(a: float, b: float) -> float:
    return float(Decimal(repr(float(a))) + Decimal(repr(float(b))))


def tidied(frame: Frame, before: Frame | None = None) -> Frame:
    """212.3 + 0.15 is 212.45000000000002 in doubles. A new coordinate one step off a round one becomes that."""
    old = before.translation if before else (None, None, None)
    translation = vec3(
        round(new, 6) if new != was and abs(round(new, 6) - new) <= math.ulp(new) else new
        for new, was in zip(frame.translation, old, strict=True)
    )
    return Frame(translation, frame.rotation)
