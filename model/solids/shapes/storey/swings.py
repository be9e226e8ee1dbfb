"""A door's leaves, as both the viewport and a plan draw them."""

from ..flat.polygons import Outline
from .fabric import Gap
from .plan import FloorPlan

# In metres. A wider door has two leaves, and one that is too wide for two has none.
_WIDEST_LEAF = 1.25
_CHORDS = 18


def _leaf_width(width: float, metre: float) -> float:
    """Zero for a door that has no leaf."""
    return next((width / count for count in (1, 2) if round(width / count / metre, 6) <= _WIDEST_LEAF), 0.0)


def leaves(hinge: complex, latch: complex, out: complex, metre: float = 1.0) -> list[Outline]:
    """Each is its hinge, its tip when it is open towards `out`, and the arc from there to where it shuts."""
    width, found = abs(latch - hinge), []
    if leaf := _leaf_width(width, metre):
        for pivot, other in ((hinge, latch), (latch, hinge))[: round(width / leaf)]:
            opened, shut = out / abs(out) * leaf, (other - pivot) / width * leaf
            turns = (1j ** (step / _CHORDS) for step in range(_CHORDS + 1))
            found.append([pivot, *(pivot + opened * turn.real + shut * turn.imag for turn in turns)])
    return found


def leaves_of(gap: Gap, metre: float = 1.0) -> list[Outline]:
    way, opening = gap.doorway, gap.doorway.opening
    face, side = (way.high.imag, 1j) if opening.swing == "LEFT" else (way.low.imag, -1j)
    jambs = (way.low.real, way.high.real)[:: 1 if opening.hinge == "START" else -1]
    hinge, latch = (way.strip.placed(complex(jamb, face)) for jamb in jambs)
    return leaves(hinge, latch, way.strip.way * side, metre)


def sides_with_room(plan: FloorPlan, wall: int, along: float, width: float, metre: float) -> list[str]:
    """The sides to which a door would open without going through a wall, as it would in a cupboard. Or else both."""
    strip, leaf, found = plan.strips[wall], _leaf_width(width, metre), []
    for name, side in (("LEFT", 1j), ("RIGHT", -1j)):
        points = [strip.placed(along + side * (strip.half + leaf * share)) for share in (0.05, 0.5, 0.999)]
        if len(set(plan.spaces_at(points))) == 1:
            found.append(name)
    return found or ["LEFT", "RIGHT"]
