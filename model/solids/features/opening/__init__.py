"""Doors, windows, pockets and bosses: an outline on a face, pushed, pulled or cut through."""

from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np

from ....errors import Reason, SetoutError
from ....records import short_text
from ....vectors import Array, Vec2
from ... import limits
from ...brep.solid import Face, Solid
from ...cutouts import noun_in_a_wall
from ...figures import OUTLINES, Figure
from ...parameters import SIGNED, Choice, Count, Data, Length
from .. import sweep
from ..drift import Drift, face_named
from ..feature import FACE, Feature, Grip
from ..outcome import Outcome
from ..profile import Profile
from ..scaling import Scaling
from . import anchors, passage, placing

_OFFSET = (("offset_u", "From Left"), ("offset_v", "From Bottom"))


def _slack(values: object) -> tuple[float, ...]:
    if not isinstance(values, tuple | list) or len(values) > limits.MAX_ROW:
        raise SetoutError(Reason.BAD_VALUE, "A row's gaps must be a short list")
    return tuple(limits.coordinate(value, "A gap") for value in values)


@dataclass(frozen=True)
class Opening(Feature):
    """Cut through (amount None), pushed in (negative) or pulled out (positive)."""

    kind, icon = "OPENING", "MOD_BOOLEAN"
    about = "Drag a rectangle on a face, then cut it through, or push or pull it"
    pushes = needs_placing = True

    face: Annotated[str, FACE]
    size: Annotated[Vec2, Length("Size", parts=(("width", "Width"), ("height", "Height")), start=(1, 1))]
    offset: Annotated[
        Vec2, Length("Offset", SIGNED, _OFFSET, about="From the face's lower left, seen from outside")
    ] = (0.0, 0.0)
    amount: Annotated[
        float | None,
        Length("Amount", SIGNED, unset="Through", about="How far to pull. A negative amount pushes", start=0.0),
    ] = None
    outline: Annotated[str, Choice("Outline", OUTLINES, about="What is cut within the rectangle", since=2)] = (
        "RECTANGLE"
    )
    count: Annotated[int, Count("Count", 1, limits.MAX_ROW, about="How many there are in a row", since=2)] = 1
    spacing: Annotated[float, Length("Spacing", 0, about="From one's left side to the next one's", since=2)] = 0.0
    # Shared with its other parts, where it goes on through neighbouring blocks.
    link: Annotated[str, Data("Link", lambda text: short_text(text, "A link"), since=2, hidden=True)] = ""
    # A stretch through a row widens one of its gaps. Setting the spacing makes them alike again.
    slack: Annotated[tuple[float, ...], Data("Slack", _slack, since=3, hidden=True)] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        slack = (*self.slack, *[0.0] * self.count)[: self.count - 1] if self.slack else ()
        object.__setattr__(self, "slack", slack if any(slack) else ())
        width, height = self.size
        if self.count > 1 and self.spacing + min(self.slack, default=0.0) < width + limits.NEAR_MISS:
            raise SetoutError(Reason.BAD_VALUE, f"Openings {width:g} wide need a spacing of more than that")
        if self.outline == "ARCH" and height < width / 2 - limits.NEAR_MISS:
            raise SetoutError(Reason.BAD_VALUE, f"An arch {width:g} wide must be at least {width / 2:g} high")

    @property
    def figure(self) -> Figure:
        return Figure(self.size, self.offset, self.outline, self.count, self.spacing, self.slack)

    def drawing(self, figure: Figure) -> Self:
        size, offset, outline, count, spacing, slack = figure
        return self.having(size=size, offset=offset, outline=outline, count=count, spacing=spacing, slack=slack)

    def uses(self, name: str) -> bool:
        return name != "spacing" or self.count > 1

    def edited(self, **values: Any) -> Self:
        becomes_a_row = self.count == 1 and isinstance(values.get("count"), int) and values["count"] > 1
        if becomes_a_row and self.spacing <= self.size[0]:
            values.setdefault("spacing", 2 * self.size[0])
        respaced = values.get("spacing", self.spacing) != self.spacing
        return Feature.edited(self.having(slack=()) if respaced else self, **values)

    def profile(self, solid: Solid) -> Profile:
        return placing.placed(solid, self.face, self.figure).profile

    def outlines(self, face: Face) -> list[Array]:
        """Closed loops, in the block's own space."""
        return [face.lifted(face.frame[0] + loop) for loop in self.figure.loops()]

    def apply(self, solid: Solid) -> Outcome:
        profile, overhang = placing.placed(solid, self.face, self.figure)
        end, step = profile.face.tag.child(self.stem), min(self.size)
        if self.amount is None:
            way = passage.through(profile, step)
            tool = passage.tool(profile, way)
            return Outcome(
                sweep.push(profile, -way.tool_depth, self, end, tool=tool, front=way.front, pins=True).solid, None
            )
        if overhang and self.amount > 0:
            raise SetoutError(Reason.OFF_FACE, "Only a cut can reach past the edge of its face")
        front = passage.in_front(profile, step) if overhang else 0.0
        return sweep.push(profile, self.amount, self, end, front=front, pins=True)

    def lone_cut(self, solid: Solid) -> sweep.Cut | None:
        if self.amount is not None or (face := face_named(solid, self.face)) is None:
            return None
        return passage.wall_of(face).lone_cut(self.figure)

    def way_through(self, solid: Solid) -> passage.Passage | None:
        """How deep it goes, if it is cut through."""
        if self.amount is not None:
            return None
        if cut := self.lone_cut(solid):
            return passage.Passage(cut.depth, cut.exit)
        return passage.through(self.profile(solid), min(self.size))

    def carried(self, drift: Drift) -> Self:
        old = placing.find_face(drift.before, self.face)
        # In a mirror image each edge still lies on what it touched. A well keeps to its stairs, not to a wall.
        is_free = drift.carry.flip is not None or self.id in dict(drift.carry.tied)
        reach = self._reach(drift.before) if old and not is_free else None
        if old is None or (found := anchors.carried(old, self.figure, reach, drift, self.id)) is None:
            return self
        face, figure = found
        return self.having(face=face.name).drawing(figure).with_end_carried(self, drift)

    def mapped(self, scaling: Scaling) -> Self:
        face, starts = self.face_on(scaling.before), self.figure.starts
        new, widening = scaling.counterpart(face), float(np.linalg.norm(scaling.linear @ face.u))
        steps = np.array(((0, 0), (starts[-1] - starts[0], 0)))[:, None]
        ends = face.frame[0] + self.offset + steps + ((0, 0), self.size)
        flat: Array = face.lifted(ends) @ scaling.linear.T @ new.axes.T - new.frame[0]
        moved = super().mapped(scaling)
        return moved.having(
            offset=scaling.lengths(flat.min(axis=(0, 1))),
            size=scaling.lengths(np.ptp(flat[0], axis=0)),
            spacing=scaling.length(self.spacing * widening),
            slack=[each * widening for each in self.slack],
        )

    def change_in(self, old: Feature, drift: Drift) -> str:
        if (
            not isinstance(old, Opening)
            or not (was := old.way_through(drift.before))
            or not (now := self.way_through(drift.after))
        ):
            return ""
        back = was.exit and drift.counterpart(was.exit)
        if back is None or back == now.exit:
            return ""
        host = self.face_on(drift.after)
        middle = host.lifted(host.frame[0] + np.mean(self.figure.span, axis=0))
        expected = float((back.points[0] - middle) @ back.normal / -np.dot(back.normal, host.normal))
        return "" if abs(now.depth - expected) <= min(self.size) else "TUNNEL" if now.depth > expected else "SHORT"

    def _reach(self, solid: Solid) -> tuple[float, float] | None:
        """The heights over its face that it spans, or None if it touches nothing."""
        if self.lone_cut(solid):
            return None
        try:
            way = self.way_through(solid)
        except SetoutError:
            way = None
        return (-way.depth, 0.0) if way else (min(self.amount or 0.0, 0.0), max(self.amount or 0.0, 0.0))

    @property
    def measures(self) -> tuple[float, ...]:
        return self.size

    def noun(self, solid: Solid, metre: float) -> str:
        face = placing.find_face(solid, self.face)
        if self.amount is not None and self.amount > 0:
            return "Boss"
        if self.amount and not self.goes_through(solid):
            return "Pocket" if face and abs(face.normal[2]) > 0.7 else "Niche"
        if face is None or abs(face.normal[2]) > 0.7:
            return "Hole" if face else "Opening"
        return noun_in_a_wall(self.size[1] / metre, self.offset[1] / metre)

    def face_on(self, solid: Solid) -> Face:
        return placing.find_face(solid, self.face) or solid.face(self.face)

    def handle(self, solid: Solid) -> Grip:
        face = self.face_on(solid)
        middle, normal = face.frame[0] + self.offset + np.divide(self.size, 2), np.array(face.normal)
        return Grip(face, face.lifted(middle) + normal * (self.amount or 0.0), normal)
