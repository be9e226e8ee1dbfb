"""An edit of a storey, with all that goes along."""

from collections.abc import Callable, Sequence

from ..commands import SetBlock
from ..solids import Block, Storey
from .floors import carried_by_floors
from .members import Member, Plan


def storey_changed(lead: Member, block: Block, others: Callable[[], Sequence[Member]]) -> Plan:
    """Gives the storey its new block. `others` reads the scene's objects, and is called only if it has to be."""
    along = carried_by_floors(lead, block.shape, others) if isinstance(block.shape, Storey) else []
    return [(lead.id, SetBlock(block)), *along]
