"""The selected wall, room, door, window or stairs of a storey, for the sidebar."""

from typing import Any

from ..model.level.remains import remains_of
from ..session.storeys import edits
from ..session.storeys.parts import Kind
from ..session.storeys.sheets import area_text
from . import live


def title() -> str | None:
    """What is selected: "Wall", "Room", "Door", "Window" or "Stairs". An open operation's values take its place."""
    state, chosen = live.state, live.state.chosen()
    is_shown = chosen and (state.operation is None or (chosen.kind is Kind.OPENING and edits.is_placing(state)))
    return chosen.title if chosen and is_shown else None


def heading() -> str:
    chosen = edits.chosen_in(live.state)
    if chosen.kind is Kind.ROOM:
        assert chosen.subject.block is not None
        return f"Room, {area_text(remains_of(chosen.subject.block).area_of(chosen.index), live.world.units)}"
    count = edits.count_alike(live.world, chosen)
    return f"{chosen.title}, in {count} Storeys" if count > 1 else chosen.title


def risers() -> str:
    climb = edits.chosen_in(live.state).climb
    return f"{climb.risers} of {live.state.readout(climb.riser)}"


def values() -> dict[str, Any]:
    chosen = live.state.chosen()
    return edits.values_of(chosen) if chosen else {}


def step_name() -> str | None:
    chosen = live.state.chosen()
    return f"Edit {chosen.kind.value}" if chosen else None


def set_values(**new: Any) -> None:
    edits.set_values(live.state, **new)
    live.field_message = " ".join(live.state.notices)
    live.state.notices.clear()
