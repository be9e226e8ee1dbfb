"""Stretch: what lies beyond a plane moves, and the fabric that the plane crosses grows."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..commands import SetBlock
from ..errors import Reason, SetoutError
from ..geometry.planes import Plane
from ..geometry.tolerances import NOTICEABLE, SQUARE
from ..solids import Block, Box, Carve, Roof, build
from ..solids.edits import with_carried
from ..solids.features.drift import Carry, maker
from ..solids.shapes.shape import Centred
from ..vectors import ZERO, Array, unit, vec3
from .crowding import check_free
from .fabric import Fate, Sort, fates, sort_of
from .facing import Seen, gaps
from .members import TOUCH, Member, Plan, check_follows, check_some, in_frames
from .stacks import are_stacked
from .studies import study


class Stretched(NamedTuple):
    plan: Plan
    # What it could not do quite as asked.
    warnings: list[str]


class _Grown(NamedTuple):
    block: Block
    # Of its origin, along its own axes.
    shift: Array


def stretch(members: Sequence[Member], plane: Plane, amount: float, metre: float = 1.0) -> Stretched:
    members = check_some(members)
    seen = Seen.all(members, plane)
    if all(each.high[2] <= TOUCH for each in seen):
        whom = f"'{members[0].name}'" + (f" and the {len(members) - 1} others" if len(members) > 1 else "")
        raise SetoutError(Reason.BAD_VALUE, f"The plane misses {whom}: nothing crosses it or lies beyond it")
    if not amount:
        return Stretched([], [])
    decided = fates(members, plane, metre)
    grown = {
        member.id: _grown(member, plane, fate, amount, metre)
        for member in members
        if (fate := decided[member.id]).grows_at is not None
    }
    _check_apart(seen, decided, grown, plane, amount)
    steps = {id: amount * fate.goes * np.array(plane.normal) for id, fate in decided.items()}
    plan = in_frames(members, steps, grown)
    # Said outright, so that a twin which has to grow is refused.
    plan += [(each.id, SetBlock(each.intact)) for each in members if each.shared and each.id not in grown]
    return Stretched(plan, [text for each in seen if each.is_crossed for text in _warnings(each, grown, plane, metre)])


def _grown(member: Member, world_plane: Plane, fate: Fate, world_amount: float, metre: float) -> _Grown:
    point = world_plane.point + np.multiply(world_plane.normal, fate.grows_at or 0.0)
    plane, way = member.local_plane(world_plane._replace(point=vec3(point))), member.inverse @ world_plane.normal
    with member.editing() as block:
        if np.abs(unit(way) - plane.normal).max() > 10 * SQUARE:
            raise SetoutError(Reason.BAD_VALUE, "It is scaled unevenly, and cannot be stretched at an angle")
        amount = float(f"{world_amount * np.linalg.norm(way):.14g}")
        # The plane may cross only what a feature has added.
        heights = plane.heights(build(Block(block.shape)).solid.vertices)
        low, high = float(heights.min()), float(heights.max())
        shape, shift, spread = block.shape, vec3(np.multiply(plane.normal, amount)) if high > TOUCH else ZERO, None
        if is_crossed := low < -TOUCH and high > TOUCH:
            shape, shift = shape.stretched(plane, amount)
            spread = (low, high) if isinstance(shape, Centred) and not isinstance(shape, Box) else None
        grown = check_follows(block, with_carried(block, shape, Carry(shift, None, plane, amount, fate.tied, spread)))
        solid = build(grown).solid
        if amount < 0 and not spread:
            _check_uncrowded(block, grown, plane, -amount, metre)
        growth = np.ptp(solid.vertices @ plane.normal) - np.ptp(member.corners @ plane.normal)
        if not is_crossed and abs(growth) < abs(amount) * SQUARE and not _crosses_only_roof(block, plane):
            raise SetoutError(Reason.BAD_VALUE, "The plane crosses a part of it that cannot grow that way")
    return _Grown(grown, np.array(shift))


def _crosses_only_roof(block: Block, plane: Plane) -> bool:
    """Eaves reach over a neighbour's wall. They go with their own, and must not keep that neighbour from growing."""
    rest = tuple(feature for feature in block.features if not isinstance(feature, Roof))
    if len(rest) == len(block.features):
        return False
    heights = plane.heights(build(Block(block.shape, rest, block.next_id)).solid.vertices)
    return not (heights.min() < -TOUCH and heights.max() > TOUCH)


def _check_uncrowded(old: Block, new: Block, plane: Plane, reach: float, metre: float) -> None:
    """An opening may end flush with a wall. Any other cut must keep all its faces."""
    was, now = ({each.key: each for each in study(block, metre).cutouts if each.feature} for block in (old, new))
    ids = {feature.id for feature in old.features if feature.pushes or isinstance(feature, Carve)}
    ids -= {each.feature for each in was.values()}
    faces = {sum(maker(face) in ids for face in build(block).solid.faces) if ids else 0 for block in (old, new)}
    if len(faces) > 1 or was.keys() - now.keys():
        raise SetoutError(Reason.TOO_LARGE, "That would push its features into each other")
    for key, each in was.items():
        if abs(plane.heights(each.centre)) <= reach + max(*each.size, each.depth):
            check_free(each, old, now[key], new, metre, Reason.TOO_LARGE)


def _check_apart(
    seen: list[Seen], decided: dict[Hashable, Fate], grown: dict[Hashable, _Grown], plane: Plane, amount: float
) -> None:
    """No face may be pushed past one that it looks at: that puts a table in a wall, or in the next room."""
    rigid = [each for each in seen if each.is_crossed and each.member.id not in grown]
    reach = abs(amount) + max((max(-each.low[2], each.high[2]) for each in rigid), default=0.0)
    parents = {id for each in seen for id in each.member.ancestors}
    near = [
        each
        for each in seen
        # An empty that others hang from is only their pivot.
        if each.low[2] < reach and each.high[2] > -reach and (each.member.has_extent or each.member.id not in parents)
    ]
    sides = []
    for sign in (1, -1):
        # Those that look forward close a gap by going forward, or by staying while the others come back.
        closing, triangles, owners = (amount > 0) == (sign > 0), [np.empty((0, 3, 3))], []
        for each in near:
            id = each.member.id
            if id in grown or decided[id].goes == closing:
                own, which = each.looking(sign)
                if id in grown:
                    own = own[np.abs(_travel(each.member, grown[id], plane)[which] - amount * closing) < TOUCH]
                triangles.append(own)
                owners += [each.member] * len(own)
        sides.append((np.concatenate(triangles), owners))
    (fronts, behind), (backs, ahead) = sides
    for front, back, _ in gaps(fronts, backs, -TOUCH, abs(amount) - 10 * TOUCH):
        first, second = behind[front], ahead[back]
        # The well of one storey follows the stairs of the other only once the edit is applied.
        if first is not second and (first.has_extent or second.has_extent) and not are_stacked(first, second):
            small, large = sorted((first, second), key=lambda member: np.ptp(member.corners, axis=0).prod())
            message = f"That would push '{small.name}' into '{large.name}', or through it"
            raise SetoutError(Reason.TOO_LARGE, message)


def _travel(member: Member, grown: _Grown, plane: Plane) -> Array:
    """How far each triangle of a block's solid goes along the normal. NaN if its face turns, or is no more."""
    old, new, way = member.solid, build(grown.block).solid, member.inverse @ plane.normal
    rows = np.array([new.topology.index.get(name, -1) for name in old.face_names])
    normals = old.topology.normals
    rises = normals @ way
    is_kept = (rows >= 0) & (np.abs(new.topology.normals[rows] - normals).max(axis=1) < SQUARE) & (rises != 0)
    travel: Array = (new.offsets[rows] + normals @ grown.shift - old.offsets) / np.where(is_kept, rises, np.nan)
    return travel[old.triangle_faces]


def _warnings(one: Seen, grown: dict[Hashable, _Grown], plane: Plane, metre: float) -> Iterator[str]:
    member = one.member
    if member.id not in grown:
        if not member.block and sort_of(member, np.array(plane.normal), metre) is Sort.ACROSS:
            yield f"'{member.name}' is not a block, so it has not grown"
        return
    if grown[member.id].block == member.block and _crosses_only_roof(member.intact, member.local_plane(plane)):
        yield f"The plane crosses only the roof of '{member.name}', so it has not grown"
    old, new = member.solid, build(grown[member.id].block).solid
    # A storey's stairs and their well are laid out anew between its floors.
    shared = [
        (index, new.topology.index[name])
        for name, index in old.topology.index.items()
        if name in new.topology.index and not name.startswith(("stairs", "well", "railing"))
    ]
    if not shared:
        return
    was, now = (
        solid.topology.normals[list(rows)] @ member.inverse
        for solid, rows in zip((old, new), zip(*shared, strict=True), strict=True)
    )
    turns = np.degrees(
        np.arccos(np.clip((was * now).sum(axis=1) / np.linalg.norm(was, axis=1) / np.linalg.norm(now, axis=1), -1, 1))
    )
    if (most := float(turns.max())) > np.degrees(NOTICEABLE):
        yield f"'{member.name}' has a side at a slant to the stretch, which has turned by {most:.3g}°"
