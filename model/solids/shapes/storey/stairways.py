"""Adding, changing and removing a storey's stairs."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ....errors import Reason, SetoutError
from ....walk.player import Player
from ... import limits
from ...parameters import Flag
from .climbs import Climb
from .matching import checked_against
from .parts import Stairway, tidy_xy

if TYPE_CHECKING:
    from .shape import Storey

# In metres.
_RISER, _HEADROOM, _WIDTH, _RAILING, _MARGIN = 0.19, 2.1, 1.0, 1.0, 0.05
_VALUES = ("points", "width", "rise", "railing")


def usual_width(player: Player, metre: float) -> float:
    return limits.tidy(max(_WIDTH * metre, 2 * player.radius + 4 * _MARGIN * metre))


def with_stairs(storey: "Storey", points: Sequence[complex], player: Player, metre: float, **values: Any) -> "Storey":
    """Along their middle, from the foot. They also take a `width`, a `rise` and a `railing`, and come last."""
    blank = Stairway(storey.first_free_id, (), usual_width(player, metre))
    new = _with_values(blank, values | {"points": points}, player, metre)
    return checked_against(storey, storey.having(stairs=(*storey.stairs, new)))


def with_stairs_edited(storey: "Storey", id: int, player: Player, metre: float, /, **values: Any) -> "Storey":
    """They are sized for the player anew."""
    old = stairs_numbered(storey, id)
    new = _with_values(old, values, player, metre)
    return checked_against(storey, storey.having(stairs=[new if each is old else each for each in storey.stairs]))


def without_stairs(storey: "Storey", id: int) -> "Storey":
    gone = stairs_numbered(storey, id)
    return storey.having(stairs=[each for each in storey.stairs if each is not gone])


def treads_of(climb: Climb) -> list[tuple[complex, complex, float]]:
    """For a plan or a preview: the two ends of each riser's top edge, and its height."""
    edges = [
        (leg, leg.first + leg.run * step / count)
        for leg, count in zip(climb.legs, climb.counts, strict=True)
        for step in range(count)
    ]
    return [(leg.at(at, 1), leg.at(at, -1), climb.level(step)) for step, (leg, at) in enumerate(edges, 1)]


def stairs_numbered(storey: "Storey", id: int) -> Stairway:
    for stairway in storey.stairs:
        if stairway.id == id:
            return stairway
    raise SetoutError(Reason.NO_SUCH_FEATURE, "The storey no longer has those stairs")


def _with_values(old: Stairway, values: dict[str, Any], player: Player, metre: float) -> Stairway:
    if unknown := sorted(values.keys() - set(_VALUES)):
        raise SetoutError(Reason.BAD_VALUE, f"Stairs have no value {unknown[0][:80]!r}; they have {', '.join(_VALUES)}")
    if player.slope < 1:
        raise SetoutError(Reason.BAD_VALUE, "The scene's player cannot walk up any slope, so no stairs would do")
    if "points" in values:
        path = values["points"]
        kept = (point for at, point in enumerate(path) if not at or abs(point - path[at - 1]) >= limits.MIN_SIZE)
        values["points"] = tuple(map(tidy_xy, kept))
    if "railing" in values:
        values["railing"] = limits.tidy(_RAILING * metre) * Flag("railing", name="railing").checked(values["railing"])
    if values.get("width", 0) is None:
        del values["width"]
    # On a slope a capsule stands higher, and needs as much again to pass under an edge.
    tall = player.height + 2 * player.radius * (1 / math.cos(math.radians(min(player.slope, 45))) - 1)
    headroom = round(max(_HEADROOM * metre, tall + _MARGIN * metre), 3)
    new = old._replace(**values, riser=limits.tidy(_RISER * metre), headroom=headroom, slope=player.slope).checked()
    return new if new.rise is None else new._replace(above=None)
