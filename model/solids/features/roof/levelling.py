"""A storey whose rooms differ in height has a stepped top. One roof covers it all, so the low parts are built up."""

import re
from functools import lru_cache
from typing import NamedTuple

from ...brep.solid import Solid
from .. import sweep
from ..drift import FURTHER

# What a storey calls its top over a room with a height of its own.
_OVER_A_ROOM = re.compile(r"over\d")


class _Step(NamedTuple):
    id: int
    stem: str


@lru_cache(maxsize=4)
def levelled(solid: Solid, id: int) -> Solid:
    if not any(map(_OVER_A_ROOM.match, solid.face_names)):
        return solid
    # Each push lifts one face for good, though it may rename the others.
    for rank in range(1, len(solid.faces)):
        tops = [face for face in solid.faces if face.name.startswith("+Z") or _OVER_A_ROOM.match(face.name)]
        low, level = min(tops, key=lambda face: face.center[2]), max(face.center[2] for face in tops)
        if (rise := level - low.center[2]) <= 4 * solid.tolerance:
            break
        maker = _Step(step := id + rank * FURTHER, f"roof{step}")
        solid = sweep.push(sweep.face_profile(solid, low.name), rise, maker, low.tag._replace(seam=None)).solid
    return solid
