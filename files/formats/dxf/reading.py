"""A drawing as a level: one object of lines for each layer."""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from ....model.errors import Reason, SetoutError
from ....model.frames import Frame, Placement, coordinates
from ..level import Collection, Item, Level, Setting
from ..limits import unreadable
from ..units import metres_in
from . import linework
from .sizes import Extent

MAX_LAYERS = 5_000
# Nobody misses these in lines to trace, so they get no warning.
_NOTES = {"TEXT", "MTEXT", "ATTDEF", "DIMENSION", "ARC_DIMENSION", "LEADER", "MULTILEADER", "POINT", "VIEWPORT"}
_MOST_LISTED = 40


def measure(path: Path) -> Extent:
    return Extent.of(linework.read(path))


def read(
    path: Path,
    setting: Setting,
    progress: Callable[[float], object],
    *,
    unit: str | None = None,
    layers: Iterable[str] | None = None,
) -> Level:
    metres_in(unit)
    found = linework.read(path)
    progress(0.9)
    extent = Extent.of(found)
    warnings = extent.check(unit)
    names = _chosen(layers, list(found.layers))
    if len(names) > MAX_LAYERS:
        raise SetoutError(Reason.OVER_LIMIT, f"It has over {MAX_LAYERS:,} layers. Choose some of them")
    factor = extent.metres_per_number(unit) / setting.metres_per_unit
    # Blender's meshes have single precision, so they start from a whole metre in the middle of the drawing.
    middle = np.round((extent.low + extent.high) * (0.5, 0.5, 0) * factor * setting.metres_per_unit)
    at = coordinates(middle / setting.metres_per_unit + 0.0, "The drawing's position")
    group = Collection(path.stem)
    level = Level(Setting(setting.metres_per_unit, _origin_for(at, setting)), groups=[group], warnings=warnings)
    for name in names:
        lines = found.layers[name] * factor - at
        if np.abs(lines).max() > 1e12:
            raise unreadable(f"A point on the layer '{name}' is impossibly far from the rest")
        is_hidden = layers is None and name in found.hidden
        level.items.append(Item(name, Placement(Frame(at)), groups=(group,), hidden=is_hidden, lines=lines))
    level.warn_of("These blocks are not in the file, as with an unbound external reference: {}", found.missing_blocks)
    level.warn_of("These kinds of entity were left out: {}", found.skipped.keys() - _NOTES)
    return level


def _origin_for(at: tuple[float, float, float], setting: Setting) -> tuple[float, float, float]:
    """A plan at map coordinates brings its own working origin."""
    is_far = np.abs(np.subtract(at, setting.origin)).max() * setting.metres_per_unit > 2000
    return at if is_far else setting.origin


def _chosen(layers: object, there: list[str]) -> list[str]:
    if layers is None:
        return there
    given = [layers] if isinstance(layers, str) else list(layers) if isinstance(layers, Iterable) else []
    if not given or not all(isinstance(name, str) for name in given):
        raise unreadable("layers must be a list of one or more names")
    wanted = {name.lower() for name in given}
    if unknown := [name for name in given if name.lower() not in map(str.lower, there)]:
        listed = ", ".join(there[:_MOST_LISTED]) + " and more" * (len(there) > _MOST_LISTED)
        raise unreadable(f"It has no lines on a layer '{unknown[0]:.80}'. Its layers are {listed}")
    return [name for name in there if name.lower() in wanted]
