"""What is typed for the primary's base shape. Its features keep their meaning, and its children their place."""

from collections.abc import Callable, Sequence
from typing import Any

from ..api.blocks import reshape
from ..host import inspection, live
from ..model.solids import Shape
from ..model.vectors import ZERO, Vec3

_VERTICAL = 0.98


def shape() -> Shape | None:
    primary = live.world.primary()
    return primary.block.shape if primary and primary.block else None


def points() -> Sequence[Sequence[Sequence[float]]]:
    """Ring by ring. Empty for a shape that has none."""
    base: Any = shape()
    return getattr(base, "rings", None) or ([base.points] if hasattr(base, "points") else [])


def set_values(**values: Any) -> None:
    _reshape(lambda base: _resized(base, values["size"]) if "size" in values else (base.edited(**values), ZERO))


def set_point(index: int, point: Sequence[float]) -> None:
    _reshape(lambda base: (base.with_point_moved(index, point), ZERO))


def _reshape(change: Callable[[Any], tuple[Shape, Vec3]]) -> None:
    warnings = reshape(inspection.primary_object(), change)
    live.field_message = " ".join(warnings[:1] + [f"({len(warnings) - 1} more under Features)"] * (len(warnings) > 1))


def _resized(base: Shape, size: Sequence[float]) -> tuple[Shape, Vec3]:
    """It goes on standing on its base, or on the side that it has been tipped onto. Other sides move evenly."""
    primary = live.world.primary()
    axis = next((each for each in range(3) if size[each] != base.size[each]), None)
    if axis is None or primary is None:
        return base, ZERO
    if axis == 2 or abs(primary.shown.directions[2, axis]) > _VERTICAL:
        return base.resized_from(axis, bool(axis == 2 or primary.shown.linear[2, axis] > 0), size[axis])
    return base.resized(size), ZERO
