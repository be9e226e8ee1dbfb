"""What the editor knows besides the scene. None of it is ever saved."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from ..model import lengths
from ..model.errors import Reason, SetoutError
from ..model.frames import Placement
from ..model.geometry.tolerances import NEGLIGIBLE
from ..model.level.members import Member
from ..model.level.parts import closed
from ..model.level.places import place_of
from ..model.solids import Block, Carve, Feature, Opening, build
from ..model.solids.edits import warnings
from ..model.vectors import Array, Vec2, Vec3
from .guides import FirstPoint
from .level.neighbours import Neighbours
from .level.similar import Similar, pointed_out
from .movers import Movers
from .operation import OpenOperation, new_feature
from .options import GRID_STEPS_IN_METRES, IMPERIAL_STEPS_IN_METRES, Options, Tool
from .picking import maker_of
from .reshaping import pointed_shape, points_of
from .snapping import decimal_sum, to_step
from .storeys.parts import Chosen, Part, found
from .workplanes import Workplane
from .world import World

# Enough for a millimetre, by the unit that is shown.
_READOUT_DECIMALS = {"km": 6, "cm": 1, "mm": 0, "µm": 0, "mi": 6, "in": 2, "thou": 0}


@dataclass(frozen=True)
class Hover:
    view_id: int = 0
    handle: Hashable = None
    # The block under the pointer, and its face.
    block: int | None = None
    face: str | None = None
    # Where a footprint or an opening would start: as a true position, and on its plane, whose grid is shown.
    point: Vec3 | None = None
    on_plane: tuple[Workplane, Vec2] | None = field(default=None, compare=False)
    first_point: FirstPoint | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Step:
    """A finished change, which deserves one undo step of this name."""

    name: str
    values: dict[str, Any] = field(default_factory=dict)


class History(Protocol):
    """For a gesture that finishes one change before it starts another."""

    def record(self, step: Step) -> None: ...

    def apply_operation(self) -> None:
        """As the Apply button does. If that is refused, the operation stays open."""


@dataclass(frozen=True)
class Typed:
    """The keys typed at an open operation, with its feature before and after them."""

    text: str
    before: Feature
    after: Feature


@dataclass(frozen=True)
class Sectioned:
    """The scene's bounds, and the objects that a section crosses. Reading them is too dear for each redraw."""

    bounds: tuple[Vec3, Vec3]
    ids: frozenset[int]
    # The true heights of the section, and of the floor that it shows.
    height: float
    floor: float


@dataclass
class State:
    world: World
    history: History
    options: Options = field(default_factory=Options)
    # None while one of Blender's own tools is active.
    tool: Tool | None = Tool.SELECT
    hover: Hover = field(default_factory=Hover)
    # The object that the six below belong to.
    owner: int | None = None
    face: str | None = None
    # The wall, room, opening or stairs of a storey.
    part: Part | None = None
    point: int | None = None
    corner: Vec3 | None = None
    similar: Similar | None = None
    operation: OpenOperation | None = None
    # The other blocks that the operation changes. It means nothing once that is closed.
    neighbours: Neighbours | None = None
    # The operation's feature as it was started from the last one, and what was last typed at it.
    offered: Feature | None = None
    last_typed: Typed | None = None
    # An operation with typed values that was closed when nothing could be written, and its block's id.
    aside: tuple[OpenOperation, int] | None = None
    # The feature whose row in the sidebar is under the pointer.
    highlighted: int | None = None
    cut: Sectioned | None = None
    # The true height that Draw is held to, whatever the pointer is over.
    locked_floor: float | None = None
    # What the user should be told, for the host to collect.
    notices: list[str] = field(default_factory=list)

    @property
    def grid_step(self) -> float:
        return self.in_units(self.grid_step_in_metres)

    @property
    def grid_step_in_metres(self) -> float:
        return self.options.imperial_step_in_metres if self._is_imperial else self.options.grid_step_in_metres

    @grid_step_in_metres.setter
    def grid_step_in_metres(self, step: float) -> None:
        setattr(self.options, "imperial_step_in_metres" if self._is_imperial else "grid_step_in_metres", step)

    @property
    def snaps_to_blocks(self) -> bool:
        """Draw has a setting of its own, because it starts on."""
        return self.options.draw_snaps_to_blocks if self.tool is Tool.DRAW else self.options.snap_to_blocks

    @property
    def _is_imperial(self) -> bool:
        return self.world.units.is_imperial

    @property
    def _grid_steps(self) -> tuple[float, ...]:
        return IMPERIAL_STEPS_IN_METRES if self._is_imperial else GRID_STEPS_IN_METRES

    def step_grid(self, *, coarser: bool) -> None:
        now = self.grid_step_in_metres
        if coarser:
            self.grid_step_in_metres = min((step for step in self._grid_steps if step > now), default=now)
        else:
            self.grid_step_in_metres = max((step for step in self._grid_steps if step < now), default=now)

    def visible_step(self, least: float) -> float:
        """The finest round multiple of the grid step that is at least this long."""
        step = self.grid_step_in_metres
        multiples = [
            each for each in self._grid_steps if each > step and abs(each / step - round(each / step)) < NEGLIGIBLE
        ]
        for each in (step, *multiples):
            if (coarse := self.in_units(each)) >= least:
                return coarse
        return float(coarse * 2 ** math.ceil(math.log2(least / coarse)))

    def stepped(self, free: float, placement: Placement, points: Array, direction: Array) -> float:
        on_lines = self.options.snap_to_grid_lines
        return self.to_grid_line(free, placement, points, direction) if on_lines else to_step(free, self.grid_step)

    def to_grid_line(self, free: float, placement: Placement, points: Array, direction: Array) -> float:
        """The distance nearest to `free` that brings the hindmost of the points onto a line of the world's grid."""
        start = float(((np.subtract(placement.position, self.world.origin) + points) @ direction).min())
        return decimal_sum(to_step(start + free, self.grid_step), -start)

    def in_units(self, metres: float) -> float:
        return float(f"{metres / self.world.units.metres_per_unit:.15g}")

    def in_metres(self, length: float) -> float:
        return float(f"{length * self.world.units.metres_per_unit:.15g}")

    @property
    def metre(self) -> float:
        return 1 / self.world.units.metres_per_unit

    @property
    def typed(self) -> Typed | None:
        """None once the arrow or a field has changed the feature."""
        is_current = self.operation and self.last_typed and self.operation.feature == self.last_typed.after
        return self.last_typed if is_current else None

    @property
    def has_typed(self) -> bool:
        return self.operation is not None and (self.operation.has_typed or self.typed is not None)

    def readout(self, length: float) -> str:
        units = self.world.units
        return lengths.format_length(length, units, _READOUT_DECIMALS.get(units.symbol, 3))

    def group_led_by(self, lead: Member) -> Movers:
        return Movers(self.world, lead, self.world.selected() if self.options.affect == "SELECTION" else ())

    def leaves_others_behind(self) -> bool:
        return self.options.affect == "PRIMARY" and len(self.world.selected()) > 1

    def to_pivot(self, primary: Member) -> Array:
        """From the primary to the point that Rotate turns about."""
        if self.options.pivot == "CURSOR":
            return np.subtract(self.world.cursor, primary.shown.position)
        if self.options.pivot == "CORNER" and primary.shown_solid:
            vertices = primary.shown_solid.vertices
            # The nearest one, so that the choice survives a resize.
            wanted = primary.shown_solid.bounds[0] if self.corner is None else self.corner
            return primary.shown.linear @ vertices[np.argmin(np.linalg.norm(vertices - wanted, axis=1))]
        return np.zeros(3)

    def follow_scene(self) -> None:
        """Drops whatever no longer has a primary, a face or a point to belong to."""
        primary = self.world.primary()
        if self.operation and (self.world.playing or not self.operation.is_open):
            self.set_operation_aside()
        if (primary.id if primary else None) != self.owner:
            self.set_operation_aside()
            self.owner = primary.id if primary else None
            self.face = self.part = self.point = self.corner = self.highlighted = self.similar = None
            self.hover = Hover()
        if self.similar and not self.similar.found:
            self.similar = None
        if primary is None or (self.face is None and self.point is None):
            return
        if self.face is not None and (
            primary.locked or not (primary.shown_solid and primary.shown_solid.find(self.face))
        ):
            self.face = None
        shape = pointed_shape(primary)
        if self.point is not None and (shape is None or self.point >= len(points_of(shape))):
            self.point = None

    def choose_face(self, name: str | None) -> None:
        self.follow_scene()
        self.face, self.part, self.point, self.similar = name, None, None, None

    def choose_part(self, part: Part | None) -> None:
        self.choose_face(None)
        self.part = part

    def chosen(self) -> Chosen | None:
        """The selected part as it is now, if it is still there."""
        primary = self.world.primary() if self.part else None
        return found(primary, self.part) if primary and primary.id == self.owner and not primary.locked else None

    def select_similar(self, *, in_level: bool | None = None) -> None:
        """Like the open opening, or the one whose jamb is selected. Several selected objects confine it to those."""
        self.follow_scene()
        feature = self.operation.feature.id or self.operation.baseline.next_id if self.operation else None
        if self.operation:
            self.history.apply_operation()
        if self.operation:
            raise SetoutError(Reason.BAD_VALUE, self.operation.problem or "The opening could not be applied")
        id, _ = self.primary_block()
        like = self.similar.found[0] if self.similar else pointed_out(self.world, id, feature, self.face, self.chosen())
        similar = Similar(self.world, like, in_level=len(self.world.selected()) < 2 if in_level is None else in_level)
        self.choose_face(None)
        self.similar = similar
        self.notices += similar.notices

    def feature_of_face(self) -> Feature | None:
        """The opening or the carve that made the selected face, such as a jamb."""
        primary, stem = self.world.primary(), maker_of(self.face or "")
        features = primary.block.features if primary and primary.block else ()
        return next((each for each in features if isinstance(each, Opening | Carve) and each.stem == stem), None)

    def open_operation(self, kind: str) -> None:
        """Starts a kind of feature on the selected face."""
        self.close_operation()
        self.follow_scene()
        feature = new_feature(kind, self.face, self.metre)
        door, _ = self.options.last_wall_openings.get("DOOR", (None, None))
        # From above, a door with the size of the last vent would look like any other.
        if isinstance(feature, Opening) and door and door["height"] < self.world.player.height:
            del self.options.last_wall_openings["DOOR"]
        defaulted = self.face is None and feature.face is not None
        self.open_feature(feature.having(face=self._default_face()) if defaulted else feature)
        if defaulted and not feature.needs_placing:
            primary = self.world.primary()
            assert primary and primary.shown_solid
            place = place_of(primary.shown_solid.face(self._default_face()), primary.shown.linear)
            self.notices.append(f"No face was selected, so {kind.title()} takes the {place}")

    def open_feature(self, feature: Feature) -> None:
        """Starts on a new feature, or reopens one from the list."""
        self.close_operation()
        self.follow_scene()
        (id, baseline), world = self.primary_block(), self.world
        neighbours = self.neighbours = Neighbours(world, id, self.options)

        def commit(block: Block) -> None:
            self.notices += neighbours.write(block, operation.feature)

        operation = self.operation = OpenOperation(baseline, feature, lambda: world.open_preview(id), commit)
        self.hover, self.offered, self.last_typed, self.similar = Hover(), None, None, None

    def preview_neighbours(self) -> None:
        if self.operation and self.neighbours and self.operation.is_open:
            self.neighbours.preview(self.operation)

    def apply_operation(self) -> None:
        if self.operation:
            # Applying the last amount that could be taken would pass a typing slip off as what was meant.
            if self.typed and self.operation.problem:
                raise SetoutError(Reason.BAD_VALUE, self.operation.problem)
            baseline, self.face = self.operation.baseline, self.operation.apply()
            self.operation = None
            self.notices += warnings(baseline, self.primary_block()[1])

    def leave_operation(self) -> None:
        """The user goes on to something else. What they have typed is applied, and what they only dragged is not."""
        if self._has_typed_to_keep():
            self.history.apply_operation()
        if self.operation and self.has_typed and self.operation.problem:
            self.notices.append(f"What was typed could not be applied. {self.operation.problem}")
        self.close_operation()

    def set_operation_aside(self, *, keep_frame: bool = False) -> None:
        """As `leave_operation`, at a moment when nothing may be written. The host calls `apply_aside` later."""
        if keeps := self._has_typed_to_keep():
            assert self.operation is not None and self.owner is not None
            self.aside = self.operation, self.owner
        self.close_operation(keep_frame=keep_frame or keeps)

    def apply_aside(self) -> Step | None:
        aside, self.aside = self.aside, None
        subject = self.world.subject(aside[1]) if aside else None
        if aside is None or subject is None or subject.block != aside[0].baseline:
            return None
        aside[0].apply_closed()
        return Step("Edit Feature" if aside[0].changes_solid else "Move")

    def _has_typed_to_keep(self) -> bool:
        """A slip at the keys is taken back first, and leaves what the fields were given."""
        operation = self.operation
        if not (operation and operation.is_open):
            return False
        if (typed := self.typed) and operation.problem:
            self.notices.append(f"'{typed.text}' was not applied. {operation.problem}")
            operation.show(typed.before)
            self.last_typed = None
        return self.has_typed and (operation.changes_solid or operation.changes_frame)

    def close_operation(self, *, keep_frame: bool = False) -> None:
        operation, self.operation = self.operation, None
        if operation:
            operation.cancel(keep_frame=keep_frame)

    def primary_block(self) -> tuple[int, Block]:
        primary = self.world.primary()
        if primary is None or primary.block is None:
            for member in self.world.members([primary.id] if primary else ()):
                if member.is_copy:
                    raise closed(member.name)
            raise SetoutError(Reason.NOT_A_BLOCK, "Select a Setout block first")
        return primary.id, primary.block

    def _default_face(self) -> str:
        """+X or, on a shape without it, the face that looks most nearly that way."""
        solid = build(self.primary_block()[1]).solid
        return (solid.find("+X") or max(solid.faces, key=lambda face: (face.normal[0], face.area))).name
