"""The doors, windows and holes of a level: each found once, and edited as one whatever blocks it goes through."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from ..commands import SetBlock
from ..errors import Reason, SetoutError
from ..geometry.rays import first_triangles
from ..solids import Block, Feature, Opening, Solid, add_feature, edits, limits
from ..solids.cutouts import DOOR, HOLE, WINDOW, Cutout, noun_in_a_wall
from ..solids.replay import build_first
from ..vectors import Array, Vec2, Vector
from . import links
from .apertures import CORNERS, GAP, Aperture, Part
from .crowding import check_free
from .cutouts import cutouts_of, of_opening
from .members import Around, Member, Plan
from .through import link_for

_FARTHEST_IN_METRES = 1.0
# How far from a wall a floor is looked for. A ledge is under the first only.
_UNDERFOOT_IN_METRES = (0.1, 0.55)


class Found(NamedTuple):
    """In the world. Its centre is in the middle of the wall, and the rows of `axes` are right, up and back."""

    member: Member
    cutout: Cutout
    centre: Array
    axes: Array
    size: Vec2
    depth: float
    sill: float

    @staticmethod
    def of(member: Member, cutout: Cutout) -> "Found":
        along = cutout.axes @ member.shown.linear.T
        x, y, z = scales = np.linalg.norm(along, axis=1)
        centre = member.shown.to_world(cutout.centre - cutout.axes[2] * cutout.depth / 2)
        size = (float(cutout.size[0] * x), float(cutout.size[1] * y))
        return Found(member, cutout, centre, along / scales[:, None], size, cutout.depth * z, cutout.sill * y)

    @property
    def kind(self) -> str:
        return self.cutout.kind

    @property
    def corners(self) -> Array:
        """Around it, in the middle of the wall."""
        corners: Array = self.centre + CORNERS * self.size @ self.axes[:2]
        return corners

    def holds(self, point: Vector) -> bool:
        reach = np.abs(self.axes @ np.subtract(point, self.centre))
        return bool((reach <= np.divide((*self.size, self.depth), 2) + GAP).all())


def find(members: Sequence[Member], around: Around, metre: float) -> list[Found]:
    """One that goes through several blocks comes with the first of them, and has the size of all its parts."""
    found: list[Found] = []
    listed: set[tuple[Hashable, int | None]] = set()
    for member in (each for each in members if each.block):
        cutouts = [each for each in cutouts_of(member.intact, metre) if (member.id, each.feature) not in listed]
        wanted = {cutout.feature for cutout in cutouts}
        linked = (part for part in links.linked_parts(member) if part.opening.id in wanted)
        wholes = {own.opening.id: links.parts_with(own, around) for own in linked}
        listed.update((part.member.id, part.opening.id) for parts in wholes.values() for part in parts)
        found += [_with_parts(Found.of(member, each), wholes.get(each.feature or 0, []), metre) for each in cutouts]
    return [over_floors(each, around, metre) for each in found]


def noun_in_level(member: Member, feature: Feature, before: Solid, around: Around, metre: float) -> str:
    """As the feature's own noun, but with the floors around it in mind. `before` is the solid that it starts from."""
    noun = feature.noun(before, metre)
    if isinstance(feature, Opening) and may_be_a_door(feature, metre) and noun == "Window":
        row = (over_floors(Found.of(member, each), around, metre) for each in of_opening(feature, before, metre))
        return "Door" if any(each.kind == DOOR for each in row) else noun
    return noun


def may_be_a_door(opening: Opening, metre: float) -> bool:
    """Whether it is a window by itself, and would be a door with a floor beside it."""
    height, sill = opening.size[1] / metre, opening.offset[1] / metre
    return (noun_in_a_wall(height, sill), noun_in_a_wall(height, 0.0)) == ("Window", "Door")


def over_floors(found: Found, around: Around, metre: float) -> Found:
    """A tall window that opens onto a balcony or an upper floor, of any block, is a door."""
    height = found.size[1] / metre
    if found.kind != WINDOW or found.cutout.feature is None or noun_in_a_wall(height, 0.0) != "Door":
        return found
    reaches = found.depth / 2 + np.multiply(_UNDERFOOT_IN_METRES, metre)
    starts, down = np.outer((*reaches, *-reaches), found.axes[2]), np.array((0.0, 0.0, -1.0))
    drops = np.full(len(starts), np.inf)
    for member in around(found.centre + np.vstack((starts, starts + down * found.size[1])), GAP)[0]:
        if member.block:
            triangles = member.seen_from(found.centre)[member.solid.triangles]
            drops = np.minimum(drops, first_triangles(starts, down, triangles)[0])
    sills = (drops - found.size[1] / 2).reshape(2, -1).round(8) + 0.0
    level = [float(each.max()) for each in sills if each.min() > -_UNDERFOOT_IN_METRES[0] * metre]
    if not level or noun_in_a_wall(height, min(level) / metre) != "Door":
        return found
    return found._replace(cutout=found.cutout._replace(kind=DOOR), sill=min(level))


def _with_parts(own: Found, parts: list[Part], metre: float) -> Found:
    if len(parts) < 2:
        return own
    first, whole = parts[0], links.whole_of(parts)
    spans = np.array([part.span(whole) for part in parts])
    grown, moved = whole.size - first.at.size, whole.centre - first.at.centre
    centre = own.centre + moved - own.axes[2] * ((spans.min() + spans.max()) / 2 - own.depth / 2)
    width, height = map(limits.tidy, (own.size + grown).round(8).tolist())
    # A floor is on one side only, so each block knows of one at most.
    floors = [
        other.centre[2] - other.size[1] / 2 - other.sill
        for part in parts
        for cutout in cutouts_of(part.member.intact, metre)
        if cutout.feature == part.opening.id and (other := Found.of(part.member, cutout))
    ]
    sill = round(float(centre[2] - height / 2 - max(floors)), 8) + 0.0 if abs(own.axes[1, 2]) > 0.5 else 0.0
    return own._replace(centre=centre, size=(width, height), depth=float(np.ptp(spans)), sill=sill)


def edited(
    openings: Sequence[Found],
    around: Around,
    metre: float,
    *,
    width: float | None = None,
    height: float | None = None,
    sill: float | None = None,
    at: Vector | None = None,
) -> Plan:
    """A width grows about the centre, and so does the height of a hole in a floor. Any other grows from the sill."""
    moves = []
    for each in openings:
        size = np.array((width or each.size[0], height or each.size[1]))
        shift, is_upright = np.zeros(2), each.kind != HOLE or abs(each.axes[1, 2]) > 0.5
        if at is not None:
            step = each.axes @ (at[0] - each.centre[0], at[1] - each.centre[1], 0.0)
            if abs(step[2]) > each.depth / 2 + _FARTHEST_IN_METRES * metre:
                raise SetoutError(Reason.OFF_FACE, f"That point is not on the same wall of '{each.member.name}'")
            shift += step[:2]
        if is_upright:
            shift[1] += (size[1] - each.size[1]) / 2 + (0.0 if sill is None else sill - each.sill)
        moves.append(shift + np.outer((-0.5, 0.5), size - each.size))
    plan = _changed(openings, moves, around)
    blocks = {id: command.block for id, command in plan if isinstance(command, SetBlock)}
    for each, move in zip(openings, moves, strict=True):
        if each.cutout.feature is not None and each.member.id in blocks:
            with each.member.editing() as block:
                check_free(each.cutout, block, _moved(each, move), blocks[each.member.id], metre, Reason.OFF_FACE)
    return plan


def removed(openings: Sequence[Found], around: Around) -> Plan:
    return _changed(openings, [None] * len(openings), around)


def _changed(openings: Sequence[Found], moves: Sequence[Array | None], around: Around) -> Plan:
    """Each move is that of an opening's lower left and upper right. None removes it."""
    of_shapes: dict[Hashable, dict[Hashable, Cutout | None]] = defaultdict(dict)
    of_features: dict[tuple[Hashable, int], dict[int, Array | None]] = defaultdict(dict)
    members = {each.member.id: each.member for each in openings}
    for each, move in zip(openings, moves, strict=True):
        if each.cutout.feature is None:
            of_shapes[each.member.id][each.cutout.key] = None if move is None else _moved(each, move)
        else:
            assert isinstance(each.cutout.key, tuple)
            of_features[each.member.id, each.cutout.feature][each.cutout.key[1]] = move

    def nearby(points: Array, margin: float) -> tuple[Sequence[Member], bool]:
        found, is_all = around(points, margin)
        return [members.setdefault(member.id, member) for member in found], is_all

    blocks: links.Blocks = {}
    done: set[tuple[Hashable, int]] = set()
    for (id, feature), by_copy in of_features.items():
        if (id, feature) not in done:
            parts = links.parts_with(_part(members[id], members[id].intact, feature), nearby)
            done.update((part.member.id, part.opening.id) for part in parts)
            _change_row(parts, by_copy, blocks, nearby)
    for id, changes in of_shapes.items():
        with members[id].editing() as block:
            block = blocks.get(members[id], block)
            blocks[members[id]] = edits.reshaped(block, block.shape.with_cutouts(changes), follow=True)
    return [(member.id, SetBlock(block)) for member, block in blocks.items()]


def _moved(found: Found, move: Array) -> Cutout:
    cutout = found.cutout
    own = move / np.linalg.norm(cutout.axes[:2] @ found.member.placement.linear.T, axis=1)
    width, height = map(limits.tidy, (cutout.size + own[1] - own[0]).tolist())
    rise = cutout.axes[1, 2] * own[0, 1]
    centre = cutout.centre + own.mean(axis=0) @ cutout.axes[:2]
    return cutout._replace(centre=centre, size=(width, height), sill=limits.tidy(float(cutout.sill + rise)))


def _part(member: Member, block: Block, feature: int) -> Part:
    index = block.index_of(feature)
    opening = block.features[index]
    assert isinstance(opening, Opening)
    return Part.of(member, opening, build_first(block, index).solid)


def _change_row(parts: list[Part], moves: dict[int, Array | None], blocks: links.Blocks, around: Around) -> None:
    """Copies that change alike stay in one row. Each other lot becomes a row of its own."""
    lots: dict[object, list[int]] = defaultdict(list)
    for copy in range(parts[0].opening.count):
        move = moves.get(copy, np.zeros((2, 2)))
        lots[None if move is None else move.round(9).tobytes()].append(copy)
    lots.pop(None, None)
    if not lots:
        for part in parts:
            links.remove(part, blocks)
    for rank, copies in enumerate(lots.values()):
        row = parts if len(copies) == parts[0].opening.count else _only(parts, copies, blocks, is_new=rank > 0)
        move, whole = moves.get(copies[0]), links.whole_of(row)
        if move is not None and move.any():
            scale = float(np.ptp(whole.like.figure.span, axis=0)[0]) / row[0].at.size[0]
            width = limits.tidy(whole.like.size[0] + float(move[1, 0] - move[0, 0]) * scale)
            with row[0].member.editing():
                like = whole.like.having(size=(width, whole.like.size[1])) if len(copies) > 1 else whole.like
            wanted = whole.between(whole.edges_of(whole.corners) + move)._replace(like=like)
            links.follow(row, wanted, blocks, around)


def _only(parts: list[Part], copies: list[int], blocks: links.Blocks, *, is_new: bool) -> list[Part]:
    """The parts with just these copies of their row: in their place, or as further features."""
    row: list[Part] = []
    link = parts[0].opening.link
    for part in parts:
        figure = part.opening.figure
        opening = part.opening.drawing(figure.starting([figure.starts[copy] for copy in copies]))
        with part.member.editing() as block:
            block = blocks.get(part.member, block)
            if is_new:
                link = link_for(Aperture.of(part.member, opening, part.face)) if link and not row else link
                block = add_feature(block, opening.having(link=link))
            else:
                block = edits.with_feature(block, opening, block.index_of(opening.id), follow=True)
            blocks[part.member] = block
            row.append(_part(part.member, block, block.features[-1].id if is_new else opening.id))
    return row
