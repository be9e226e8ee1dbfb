"""How the primary's features read in the sidebar."""

import math
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..model.errors import SetoutError
from ..model.level import openings, places
from ..model.level.cutouts import features_on_solids
from ..model.solids import Block, Feature, Opening, Solid, build
from ..model.solids.replay import build_first
from ..session.level import reach
from . import live


class Reading(NamedTuple):
    title: str
    # For the declared labels that would mislead on the feature's face.
    labels: dict[str, str]


class Row(NamedTuple):
    feature: Feature
    title: str
    # Why it is skipped, or how its meaning has changed.
    warning: str


ROWS_ON_A_PAGE = 6

_last: tuple[object, list[Row]] = (None, [])
# The page that is shown, with the block, its next id, and the feature that was open or pointed out at the time.
_page: tuple[int, tuple[int, int] | None, int] = (0, None, 0)


def rows() -> list[Row]:
    """A drag keeps the rows that it began with: a resize would have all of them worded anew for each update."""
    global _last
    block, linear = _primary()
    metre = live.state.metre
    # What these are called depends on other blocks.
    is_open_to_doubt = any(isinstance(each, Opening) and openings.may_be_a_door(each, metre) for each in block.features)
    key = (block, linear, metre, is_open_to_doubt and live.world.generation)
    if _last[0] != key and not (live.editor.gesture and len(_last[1]) == len(block.features)):
        built = build(block)
        warnings = {**built.marks, **{id: f"Skipped. {why}" for id, why in built.problems.items()}}
        titles = ((each, _reading(each, solid, linear).title) for each, solid in features_on_solids(block))
        _last = key, [Row(each, title, warnings.get(each.id, "")) for each, title in titles]
    return _last[1]


def page_count() -> int:
    primary = live.world.primary()
    return max(1, math.ceil(len(primary.block.features) / ROWS_ON_A_PAGE)) if primary and primary.block else 1


def page() -> int:
    """It turns by itself to a feature that is opened or pointed out, and to one that has just been added."""
    global _page
    primary, state = live.world.primary(), live.state
    if not (primary and primary.block and primary.block.features):
        return 0
    ids = [each.id for each in primary.block.features]
    block = (primary.id, primary.block.next_id)
    if block != _page[1]:
        _page = (page_count() - 1 if _page[1] and _page[1][0] == primary.id else 0, block, 0)
    wanted = state.highlighted or (state.operation.feature.id if state.operation else 0)
    if wanted != _page[2]:
        _page = (ids.index(wanted) // ROWS_ON_A_PAGE if wanted in ids else _page[0], block, wanted)
    return min(_page[0], page_count() - 1)


def turn_to(number: int) -> None:
    global _page
    page()
    _page = (min(number, page_count() - 1), *_page[1:])


def rows_on_page() -> list[Row]:
    return rows()[page() * ROWS_ON_A_PAGE :][:ROWS_ON_A_PAGE]


def reading(feature: Feature) -> Reading:
    """For one of the block's features, or for a new one."""
    block, linear = _primary()
    count = block.index_of(feature.id) if feature.id else len(block.features)
    return _reading(feature, build_first(block, count).solid, linear)


def _reading(feature: Feature, solid: Solid, linear: bytes) -> Reading:
    title = feature.kind.title()
    # Its face may be gone.
    with suppress(SetoutError):
        (member,) = live.world.members([live.state.primary_block()[0]])
        title = openings.noun_in_level(member, feature, solid, reach.around(live.world), live.state.metre)
        if face := feature.face_on(solid):
            place, labels = _on_face(solid, face.name, linear)
            return Reading(f"{title}, {place}", labels)
    return Reading(title, {})


def face_title(name: str) -> str:
    block, linear = _primary()
    return _on_face(build(block).solid, name, linear)[0].capitalize()


def _primary() -> tuple[Block, bytes]:
    """Its block, and the matrix of its axes in a form that can be a key."""
    primary = live.world.primary()
    assert primary is not None and primary.block is not None
    return primary.block, np.nan_to_num(primary.shown.linear, posinf=0, neginf=0).tobytes()


@lru_cache(maxsize=64)
def _on_face(solid: Solid, name: str, linear: bytes) -> tuple[str, dict[str, str]]:
    face, matrix = solid.face(name), np.frombuffer(linear).reshape(3, 3)
    return places.place_of(face, matrix), places.labels_on(face, matrix)
