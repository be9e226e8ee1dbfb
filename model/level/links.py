"""Keeping the parts of one opening together. They share a link, which counts for as long as they line up."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

import numpy as np

from ..commands import SetBlock
from ..errors import Reason, SetoutError
from ..geometry.tolerances import FAR_ROUNDING, NOTICEABLE
from ..solids import Block, Opening, add_feature, build, edits
from ..solids.replay import build_first
from ..vectors import Array
from .apertures import GAP, Aperture, Part, in_layers, laid_on, parts_in
from .clearance import Obstacle, Tunnel
from .cutouts import features_on_solids
from .members import Around, Member, Plan
from .through import links_of

# Each edited block, as it is so far.
Blocks = dict[Member, Block]


def linked_parts(member: Member, link: str | None = None) -> Iterator[Part]:
    if member.block is None or not (links_of(member.block) if link is None else link in links_of(member.block)):
        return
    for opening, before in features_on_solids(member.block):
        if isinstance(opening, Opening) and opening.link and link in (None, opening.link):
            with suppress(SetoutError):
                yield Part.of(member, opening, before)


def parts_with(own: Part, around: Around) -> list[Part]:
    """All the parts of its opening, itself first."""
    found, asked = [own], {own.member.id}
    candidates: list[Part] = [own]
    for known in found if own.opening.link else ():
        ends = np.vstack((known.at.corners, known.at.corners - known.depth * known.at.axes[2]))
        fresh = [member for member in around(ends, 2 * GAP)[0] if member.id not in asked]
        asked.update(member.id for member in fresh)
        candidates += [part for member in fresh for part in linked_parts(member, own.opening.link)]
        found += [
            part
            for part in candidates
            if not any(part is each for each in found)
            and _lines_up(known, part)
            and _generation(part, candidates) == _generation(own, candidates)
        ]
    return found


def whole_of(parts: Sequence[Part]) -> Aperture:
    """The rectangle around them all, on the first one's face."""
    first = parts[0].at
    return first.between(first.edges_of(np.vstack([part.at.corners for part in parts]))) if parts[1:] else first


def kept_in_step(before: Member, after: Member, around: Around, settled: Iterable[object] = ()) -> Plan:
    """What the parts of a block's openings must do, now that it has been edited. Its own may have to stay put.

    The `settled` blocks are being edited too, and keep their parts as that leaves them.
    """
    blocks: Blocks = {}
    old, new, left_alone = before.intact, after.intact, set(settled) - {before.id}
    now = {part.opening.id: part for part in linked_parts(after)}
    for own in linked_parts(before):
        id = own.opening.id
        is_removed = all(feature.id != id for feature in new.features)
        if not is_removed and (id not in now or _same(own.at, now[id].at)):
            continue
        _, *others = parts = parts_with(own, around)
        if not (others := [part for part in others if part.member.id not in left_alone]):
            continue
        if is_removed:
            for part in others:
                remove(part, blocks)
            continue
        # Each edge of the whole goes as far as the same edge of the edited part has gone.
        whole, index = whole_of(parts), old.index_of(id)
        moves = whole.edges_of(now[id].at.corners) - whole.edges_of(own.at.corners)
        wanted = whole.between(whole.edges_of(whole.corners) + moves)._replace(like=now[id].opening)
        if (old.shape, old.features[:index]) == (new.shape, new.features[:index]):
            follow([own, *others], wanted, blocks, around, now[id])
        else:
            _follow_or_stay(own, now[id], others, whole, wanted, blocks)
    return [(member.id, SetBlock(block)) for member, block in blocks.items()]


def remove(part: Part, blocks: Blocks) -> None:
    with part.member.editing() as block:
        blocks[part.member] = edits.remove_feature(blocks.get(part.member, block), part.opening.id, follow=True)


def follow(parts: list[Part], wanted: Aperture, blocks: Blocks, around: Around, edited: Part | None = None) -> None:
    """Lays the parts out again, unless the opening would come out smaller in any layer of its wall.

    `edited` is the first part as the user has just set it.
    """
    whole = whole_of(parts)
    for layer in in_layers(parts, whole, -GAP):
        laid = []
        for part in layer:
            is_edited = edited is not None and part is parts[0]
            if is_edited and edited and _same(edited.at, wanted):
                laid.append(edited.at)
            else:
                laid += _lay(edited if is_edited and edited else part, wanted, blocks, whole)
        missing = _missing(whole, [part.at for part in layer])
        allowed = np.where(missing > GAP, missing + np.maximum(wanted.size - whole.size, 0), 0) + GAP
        if (_missing(wanted, laid) > allowed).any():
            laid += _go_on_beside(layer, wanted, blocks, around, {part.member.id for part in parts})
        if (_missing(wanted, laid) > allowed).any():
            message = f"The opening also goes through '{layer[-1].member.name}', and would not fit there"
            raise SetoutError(Reason.OFF_FACE, message)


def _lay(part: Part, wanted: Aperture, blocks: Blocks, whole: Aperture) -> list[Aperture]:
    """Where the part then is, unless the opening has left its block."""
    with part.member.editing() as block:
        block, like = blocks.get(part.member, block), wanted.like
        index = block.index_of(part.opening.id)
        face = block.features[index].face_on(build_first(block, index).solid)
        assert face is not None
        if (opening := laid_on(part.member, face, wanted)) is None:
            blocks[part.member] = edits.remove_feature(block, part.opening.id, follow=True)
            return []
        # Behind a niche there is nothing to go through, for as long as it is one.
        amount = like.amount if abs(part.span(whole)[0]) < GAP else None
        opening = opening.having(id=part.opening.id, amount=amount, muted=like.muted or amount != like.amount)
        blocks[part.member] = edits.with_feature(block, opening, index, follow=True)
        return [Aperture.of(part.member, opening, face)]


def _go_on_beside(
    layer: list[Part], wanted: Aperture, blocks: Blocks, around: Around, cut: set[object]
) -> list[Aperture]:
    """An opening that slides over a joint goes on in the block beyond it."""
    (near, far), added = layer[0].span(wanted), []
    ends = np.vstack([wanted.corners - depth * wanted.axes[2] for depth in (near, far)])
    for member in around(ends, 0.0)[0]:
        for part in parts_in(member, wanted) if member.block and member.id not in cut else ():
            start, end = part.span(wanted)
            if not part.refusal and min(end, far) - max(start, near) > GAP:
                with member.editing() as block:
                    blocks[member] = add_feature(blocks.get(member, block), part.opening)
                added.append(part.at)
                break
    return added


def _follow_or_stay(
    was: Part, own: Part, others: list[Part], whole: Aperture, wanted: Aperture, blocks: Blocks
) -> None:
    """The edit of its block has taken one part along. The others go too if that costs them nothing; or it stays."""
    followed = dict(blocks)
    with suppress(SetoutError):
        if all(_keeps_its_size(part, wanted, followed, whole) for part in others):
            blocks |= followed
            return
    with suppress(SetoutError):
        stayed = whole._replace(like=own.opening)
        laid = _lay(own, stayed, blocks, whole)
        needed = min(_clear_area(part, part.at, part.member.intact) for part in (was, own))
        if laid and _clear_area(own, laid[0], blocks[own.member]) >= needed - GAP:
            return
    message = f"An opening of '{own.member.name}' also goes through '{others[0].member.name}', and cannot follow there"
    raise SetoutError(Reason.TOO_LARGE, message)


def _keeps_its_size(part: Part, wanted: Aperture, blocks: Blocks, whole: Aperture) -> bool:
    laid = _lay(part, wanted, blocks, whole)
    if not laid or (laid[0].size < part.at.size - GAP).any():
        return False
    # Nor may it grow into its block's ceiling or walls, which would notch them from outside.
    blocked, was_blocked = (
        np.prod(at.size) - _clear_area(part, at, block)
        for at, block in ((laid[0], blocks[part.member]), (part.at, part.member.intact))
    )
    return bool(blocked <= was_blocked + GAP)


def _clear_area(part: Part, at: Aperture, block: Block) -> float:
    """Less what the block's own floor or walls take of it, right beside the wall."""
    solid, (width, height) = build(block).solid, at.size
    tunnel = Tunnel(at.centre, at.axes, (width, height), -GAP, part.depth + GAP)
    return float(tunnel.clear_of(Obstacle(part.member.placement.to_world(solid.vertices), solid.triangles)).area())


def _missing(whole: Aperture, parts: Sequence[Aperture]) -> Array:
    """How much of its width and of its height they leave out."""
    if not parts:
        return np.full(2, np.inf)
    edges = whole.edges_of(np.vstack([part.corners for part in parts]))
    missing: Array = whole.size - (edges[1] - edges[0])
    return missing


def _same(a: Aperture, b: Aperture) -> bool:
    def state(opening: Opening) -> object:
        row = opening.count > 1 and (opening.size, opening.slack)
        return opening.outline, opening.count, opening.muted, opening.amount, row

    moves = np.abs(np.append(a.axes[:2] @ (b.centre - a.centre), b.size - a.size))
    return bool(moves.max() < FAR_ROUNDING and state(a.like) == state(b.like))


def _lines_up(a: Part, b: Part) -> bool:
    """Whether they touch, and one lies within the other or each is cut short only by the edge of its block."""
    (near, far), along = b.span(a.at), a.at
    if a.at.axes[2] @ b.at.axes[2] < 0.5 or near > a.depth + GAP or far < -GAP:
        return False
    first, second = along.edges_of(a.at.corners), along.edges_of(b.at.corners)
    if (np.maximum(first[0], second[0]) > np.minimum(first[1], second[1]) + GAP).any():
        return False
    inward = (second - first) * ((1,), (-1,))
    if (inward > -GAP).all() or (inward < GAP).all():
        return True
    trimmed = [
        np.abs(along.edges_of(part.member.placement.to_world(part.face.points)) - edges) < GAP
        for part, edges in ((a, first), (b, second))
    ]
    return bool(np.where(inward > GAP, trimmed[1], trimmed[0] | (inward > -GAP)).all())


def _generation(part: Part, candidates: Sequence[Part]) -> int:
    """How many older copies of its block stand in the same place. A copy's parts go with those of the other copies."""
    own = part.member
    return len(
        {
            other.id
            for other, opening, *_ in candidates
            if other.serial < own.serial
            and opening.id == part.opening.id
            and other.intact.shape == own.intact.shape
            and np.abs(other.placement.offset_to(own.placement)).max() < GAP
            and np.abs(other.placement.linear - own.placement.linear).max() < NOTICEABLE
        }
    )
