"""The objects that a move or a turn takes along, and the commands that do it."""

from collections.abc import Iterable

from ..model.commands import SetFrame
from ..model.level.members import Member
from ..model.rigid import turned_together
from ..model.rotations import Quat
from ..model.vectors import Vector
from .snapping import tidied
from .world import Change, World


class Movers:
    def __init__(self, world: World, lead: Member, others: Iterable[int] = ()) -> None:
        self.lead = lead
        found = (world.subject(id) for id in sorted(others) if id != lead.id)
        self.members = [lead, *(subject for subject in found if subject and not subject.locked)]
        if lead.locked and len(self.members) > 1:
            del self.members[0]
        ids = {member.id for member in self.members}
        # A child of a moving parent is carried by it.
        self.movers = [member for member in self.members if ids.isdisjoint(member.ancestors)]

    def moved(self, delta: Vector) -> list[Change]:
        return [
            (mover.id, SetFrame(tidied(mover.placement.moved(delta), mover.placement.frame))) for mover in self.movers
        ]

    def turned(self, turn: Quat, *, local: bool, to_pivot: Vector) -> list[Change]:
        placements = [mover.placement for mover in self.movers]
        frames = turned_together(self.lead.placement, placements, turn, local=local, to_pivot=to_pivot)
        return [(mover.id, SetFrame(frame)) for mover, frame in zip(self.movers, frames, strict=True)]
