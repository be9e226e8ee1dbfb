"""What several storeys of a building have in common: a copy, the roof, and the walls and openings in one place."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from ..commands import SetBlock
from ..errors import Reason, SetoutError
from ..solids import Block, Feature, Roof, Split, Storey, build, edits, limits
from ..solids.features.drift import maker
from ..solids.replay import build_first
from ..solids.shapes.flat.footprints import Strip
from ..solids.shapes.storey import questions
from ..solids.shapes.storey.doorways import Doorway
from ..solids.shapes.storey.matching import checked_against
from ..solids.shapes.storey.parts import RoomSetting, WallOpening
from ..solids.shapes.storey.runs import are_parallel
from .members import Member, Plan
from .stacks import Seat, joined


def copied(lower: Storey, **values: float) -> Storey:
    """Its walls, windows and inner doors, with another `height` or `slab`. Its rooms keep only their names."""
    outer = {each.opening.id for each in lower.fabric.doorways if _leads_out(lower, each)}
    bare = lower.having(
        rooms=[RoomSetting(*room[:4]) for room in sorted(lower.fabric.settings)],
        openings=[each for each in lower.openings if each.kind != "DOOR" or each.id not in outer],
        stairs=(),
        wells=(),
        voids=(),
        **values,
    )
    return checked_against(lower, bare)


def split_alike(copy: Block, lower: Block) -> Block:
    """A copy of a storey's plan has all of its walls, also those that an upright split has taken away."""
    for each in lower.features:
        if isinstance(each, Split) and not (each.muted or each.normal[2] or each.id in build(lower).problems):
            copy = edits.add_feature(copy, Split(each.point, each.normal, each.amount))
    return copy


def _leads_out(storey: Storey, doorway: Doorway) -> bool:
    middle, out = doorway.middle, doorway.strip.way * 1j * ((doorway.high - doorway.low).imag / 2 + storey.reach)
    return None in storey.plan.spaces_at([middle + out, middle - out])


def as_top(lower: Member, gone: Member) -> Block:
    """Once the only storey on it has gone, and has left it its roof."""
    with lower.editing() as block:
        assert isinstance(block.shape, Storey)
        bare = edits.reshaped(block, joined(block.shape, []), follow=True)
    with gone.editing() as own:
        return roof_moved(own, bare, Seat.between(lower.placement, gone.placement))[1]


def roof_moved(source: Block, target: Block, seat: Seat | None = None) -> tuple[Block, Block]:
    """Both, once the roof and what stands on its faces has gone from one to the other.

    `seat` is where the source is in the target's space, if not right over or under it.
    """
    moving = _roof_of(source)
    if not moving or _roof_of(target):
        return source, target
    left = source
    for feature in reversed(moving):
        left = edits.remove_feature(left, feature.id, follow=True)
    roofed = Block(source.shape, tuple(moving), source.next_id)
    is_in_line = seat is None or (np.array_equal(seat.linear, np.identity(3)) and not seat.offset[:2].any())
    if is_in_line and {each.id for each in moving}.isdisjoint(each.id for each in target.features):
        with suppress(SetoutError):
            carried = edits.reshaped(roofed, target.shape, follow=True).features
            return left, Block(target.shape, (*target.features, *carried), max(source.next_id, target.next_id))
    # Faces are named after their features' ids, so only the roof itself can take a new one.
    roof, *rest = moving
    assert isinstance(roof, Roof)
    if rest:
        raise SetoutError(Reason.OFF_FACE, f"{rest[0].called} is on the roof, and cannot move with it")
    return left, edits.add_feature(target, roof.having(gables=_gables(roof, source, target, seat)))


def _gables(roof: Roof, source: Block, target: Block, seat: Seat | None) -> list[str]:
    """The sides of the target that are nearest to the roof's gables."""
    top, names = roof.top_on(build(target).solid), []
    for face in roof.walls_on(build(Block(source.shape)).solid):
        point = face.inner_point if seat is None else seat.linear @ face.inner_point + seat.offset
        with suppress(SetoutError):
            names.append(top.wall_near(np.array(point)))
    return names


def _roof_of(block: Block) -> list[Feature]:
    found: list[Feature] = []
    for index, feature in enumerate(block.features):
        face = build_first(block, index).solid.find(feature.face) if found and feature.face else None
        if (isinstance(feature, Roof) and not found) or (face and maker(face) in {each.id for each in found}):
            found.append(feature)
    return found


class Twin:
    """A storey that is edited along with the lead. Points, directions and parts are given as the lead has them."""

    def __init__(self, lead: Member, member: Member) -> None:
        self.member, self._seat = member, Seat.between(lead.placement, member.placement)
        own, shape = lead.intact.shape, member.intact.shape
        assert isinstance(own, Storey) and isinstance(shape, Storey)
        self._lead, self.storey, self._is_lead = own, shape, member is lead

    @staticmethod
    def among(lead: Member, members: Sequence[Member]) -> list["Twin"]:
        """The lead itself, and then the other upright storeys."""
        others = (
            each for each in members if each.id != lead.id and each.block and isinstance(each.block.shape, Storey)
        )
        return [Twin(lead, lead), *(twin for each in others if (twin := Twin(lead, each))._seat.is_upright)]

    def point(self, point: complex) -> complex:
        own = point if self._is_lead else self._seat.up(point)
        return complex(limits.tidy(own.real), limits.tidy(own.imag))

    def step(self, step: complex) -> complex:
        own = self._seat.up(step) - self._seat.up(0j)
        return complex(limits.tidy(own.real), limits.tidy(own.imag))

    def wall(self, wall: int, point: complex) -> int | None:
        """Its wall that runs the same way, and overlaps the lead's abreast of the point."""
        if self._is_lead:
            return wall
        lead = self._lead.plan.strips[wall]
        own = Strip.between(self.point(lead.start), self.point(lead.end), 2 * lead.half)
        middle = self.point(lead.placed(min(max(lead.local(point).real, 0.0), lead.length)))
        near = [
            (strip.gap_to(middle), at) for at, strip in enumerate(self.storey.plan.strips) if are_parallel(own, strip)
        ]
        return min(near)[1] if near and min(near)[0] < own.half else None

    def corner(self, end: int) -> int | None:
        return (
            end if self._is_lead else questions.corner_at(self.storey, self.point(questions.corner_of(self._lead, end)))
        )

    def opening(self, id: int) -> WallOpening | None:
        """Its door or window of the same kind, whose middle is where the lead's is."""
        lead = next(each for each in self._lead.fabric.doorways if each.opening.id == id)
        if self._is_lead:
            return lead.opening
        middle = self.point(lead.middle)
        for each in self.storey.fabric.doorways:
            off = each.strip.local(middle) - (each.low + each.high) / 2
            is_there = abs(off.real) <= self.storey.reach and abs(off.imag) <= (each.high - each.low).imag
            if is_there and not each.copy and each.opening.kind == lead.opening.kind:
                return each.opening
        return None


def edited_alike(lead: Member, members: Sequence[Member], change: Callable[[Twin], Storey | None]) -> Plan:
    """One edit of the lead and of the other storeys. `change` gives None for one that lacks the part."""
    plan: Plan = []
    for twin in Twin.among(lead, members):
        with twin.member.editing() as block:
            if (shape := change(twin)) is not None:
                plan.append((twin.member.id, SetBlock(edits.reshaped(block, shape, follow=True))))
    return plan
