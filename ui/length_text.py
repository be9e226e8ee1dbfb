"""A length in a field: short enough to read, and still the whole double when the field is left or added to."""

import math
import re
from functools import lru_cache

from .. import api
from ..host import live
from ..model import lengths
from ..model.geometry.tolerances import NEGLIGIBLE

_SHOWN_METRES = 1e-4
# So that what was typed to a micrometre is shown as typed.
_MORE_DECIMALS_IF_EXACT = 2


def shown(value: float) -> str:
    return _shown(value, live.world.units)


# The sidebar is drawn for every update of a drag, and exact decimals are slow.
@lru_cache(maxsize=4096)
def _shown(value: float, units: lengths.Units) -> str:
    unit_in_metres = lengths.parse_length(f"1 {units.symbol}")
    decimals = max(0, math.ceil(math.log10(unit_in_metres / _SHOWN_METRES) - NEGLIGIBLE))
    exact = lengths.format_length(value, units)
    if exact == lengths.format_length(value, units, decimals + _MORE_DECIMALS_IF_EXACT):
        return exact
    return lengths.format_length(value, units, decimals)


def typed(text: str, old: float | None) -> float:
    """What the field showed stands for its whole value, alone or at the start of a sum or a product."""
    if old is not None and (found := re.fullmatch(rf"\s*{re.escape(shown(old))}\s*([-+*/].*)?", text)):
        text = f"{api.format_length(old)} {found[1] or ''}"
    return api.parse_length(text)
