"""What the editor knows besides the scene. None of it is ever saved."""

from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np

from ..model import lengths
from ..model.commands import SetBlock
from ..model.errors import Reason, SetoutError
from ..model.solids import Block, Feature, build
from ..model.vectors import Array, Vec3
from .groups import Group
from .operation import OpenOperation, new_feature
from .options import Options, Tool
from .world import Subject, World

READOUT_DECIMALS = 4


@dataclass(frozen=True)
class Hover:
    view_id: int = 0
    handle: Hashable = None
    # The block under the pointer, and its face.
    block: int | None = None
    face: str | None = None
    # Where the Draw tool would start, as a true position.
    point: Vec3 | None = None


@dataclass
class State:
    world: World
    options: Options = field(default_factory=Options)
    # None while one of Blender's own tools is active.
    tool: Tool | None = Tool.SELECT
    hover: Hover = field(default_factory=Hover)
    # The object that the four below belong to.
    owner: int | None = None
    face: str | None = None
    point: int | None = None
    corner: Vec3 | None = None
    operation: OpenOperation | None = None
    # What the user should be told, for the host to collect.
    notices: list[str] = field(default_factory=list)

    @property
    def grid_step(self) -> float:
        return float(f"{self.options.grid_step_in_metres / self.world.units.metres_per_unit:.15g}")

    @property
    def metre(self) -> float:
        return 1 / self.world.units.metres_per_unit

    def readout(self, length: float) -> str:
        return lengths.format_length(length, self.world.units, READOUT_DECIMALS)

    def group_led_by(self, lead: Subject) -> Group:
        return Group(self.world, lead, self.world.selected() if self.options.affect == "SELECTION" else ())

    def to_pivot(self, primary: Subject) -> Array:
        """From the primary to the point that Rotate turns about."""
        if self.options.pivot == "CURSOR":
            return np.subtract(self.world.cursor, primary.shown.position)
        if self.options.pivot == "CORNER" and primary.solid:
            vertices = primary.solid.vertices
            # The nearest one, so that the choice survives a resize.
            wanted = primary.solid.bounds[0] if self.corner is None else self.corner
            return primary.shown.linear @ vertices[np.argmin(np.linalg.norm(vertices - wanted, axis=1))]
        return np.zeros(3)

    def follow_scene(self) -> None:
        """Drops whatever no longer has a primary, a face or a point to belong to."""
        primary = self.world.primary()
        if self.operation and (self.world.playing or not self.operation.is_open):
            self.close_operation()
        if (primary.id if primary else None) != self.owner:
            self.close_operation()
            self.owner = primary.id if primary else None
            self.face = self.point = self.corner = None
            self.hover = Hover()
        if primary is None or (self.face is None and self.point is None):
            return
        if self.face is not None and (primary.locked or not (primary.solid and primary.solid.find(self.face))):
            self.face = None
        points = getattr(primary.block.shape, "points", ()) if primary.block else ()
        if self.point is not None and self.point >= len(points):
            self.point = None

    def choose_face(self, name: str | None) -> None:
        self.follow_scene()
        self.face, self.point = name, None

    def open_operation(self, kind: str) -> None:
        """Starts a kind of feature on the selected face."""
        self.close_operation()
        self.follow_scene()
        feature = new_feature(kind, self.face, self.metre)
        defaulted = self.face is None and feature.face is not None
        self.open_feature(feature.having(face=self._default_face()) if defaulted else feature)
        if defaulted and not feature.needs_placing:
            self.notices.append(f"No face was selected, so {kind.title()} takes {self._default_face()}")

    def open_feature(self, feature: Feature) -> None:
        """Starts on a new feature, or reopens one from the list."""
        self.close_operation()
        self.follow_scene()
        (id, baseline), world = self._primary_block(), self.world
        self.operation = OpenOperation(
            baseline, feature, lambda: world.open_preview(id), lambda block: world.apply([(id, SetBlock(block))])
        )
        self.hover = Hover()

    def apply_operation(self) -> None:
        if self.operation:
            self.face = self.operation.apply()
            self.operation = None

    def close_operation(self, *, keep_frame: bool = False) -> None:
        operation, self.operation = self.operation, None
        if operation:
            operation.cancel(keep_frame=keep_frame)

    def _primary_block(self) -> tuple[int, Block]:
        primary = self.world.primary()
        if primary is None or primary.block is None:
            raise SetoutError(Reason.NOT_A_BLOCK, "Select a Setout block first")
        return primary.id, primary.block

    def _default_face(self) -> str:
        """+X or, on a shape without it, the face that looks most nearly that way."""
        solid = build(self._primary_block()[1]).solid
        return (solid.find("+X") or max(solid.faces, key=lambda face: (face.normal[0], face.area))).name
