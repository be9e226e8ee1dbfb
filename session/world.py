"""What a session needs from the scene. Objects are known by an identity that is neither a name nor an index."""

from collections.abc import Collection, Iterable, Sequence
from typing import Protocol

from ..model.commands import Command
from ..model.frames import Frame
from ..model.lengths import Units
from ..model.level.members import Member
from ..model.solids import Block, Storey
from ..model.vectors import Array, Vec3
from ..model.walk import Player
from .operation import PreviewMesh
from .pick_index import PickIndex
from .view import View

Change = tuple[int, Command]


class Undoable(Protocol):
    def revert(self) -> None:
        """Puts back, bit for bit, the frames and blocks that were changed under it."""


class World(Protocol):
    @property
    def units(self) -> Units: ...

    @property
    def origin(self) -> Vec3: ...

    @property
    def cursor(self) -> Vec3: ...

    @property
    def player(self) -> Player: ...

    @property
    def playing(self) -> bool: ...

    @property
    def is_in_group(self) -> bool:
        """Whether a group is open."""

    def subject(self, id: int) -> Member | None: ...

    def members(self, ids: Iterable[int], *, parts: bool = False) -> list[Member]:
        """The parts of copies, which no edit changes, are left out unless they are asked for."""

    def primary(self) -> Member | None: ...

    def selected(self) -> frozenset[int]: ...

    def out_of_reach(self) -> Sequence[Member]:
        """The selected objects that are locked, and the active one if it is hidden."""

    def pick_index(self) -> PickIndex: ...

    def wire(self, id: int) -> tuple[Array, Array]:
        """The local points of a plain mesh or a curve, and its edges as pairs of their indices."""

    def cut_section(self, view: View, height: float) -> None: ...

    def is_visible(self, id: int, view: View) -> bool: ...

    def can_select(self, id: int, view: View) -> bool:
        """Visible in this view, and selectable."""

    def is_outside(self, id: int) -> bool:
        """Whether a group is open, and it is neither in that nor selected."""

    def linked_boxes(self) -> Array:
        """Around the other copies of the primary or of the open group, or its twins: (n, 8, 3), from the origin."""

    def is_hidden(self, id: int) -> bool: ...

    def is_locked(self, id: int) -> bool: ...

    def select(self, ids: Collection[int], active: int | None) -> None: ...

    def apply(self, changes: Iterable[Change], *, yielding: bool = False, journal: Undoable | None = None) -> list[int]:
        """All or nothing. A `yielding` change gives way to per-axis locks. Returns the objects that it made."""

    def journal(self) -> Undoable: ...

    def open_preview(self, id: int) -> PreviewMesh: ...

    def add(self, name: str, block: Block, frame: Frame) -> int: ...

    def add_storey_on(self, lower: int, shape: Storey) -> int:
        """The shape is in the plan of the storey below."""

    def join_storeys(self, id: int, block: Block, others: Sequence[int]) -> None:
        """The block has all that the others had. They go, and leave it their materials and their children."""

    def duplicate(self, ids: Sequence[int]) -> list[int]: ...

    def remove(self, ids: Sequence[int]) -> None: ...
