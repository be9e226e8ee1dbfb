"""What every gesture can be asked, and what the drags have in common."""

import json
from collections.abc import Hashable
from typing import Any

from ...model import lengths
from ...model.errors import SetoutError
from ..inputs import Pointer, typed_on
from ..marks import Mark
from ..picking import Press
from ..revertible import Revertible
from ..state import State
from ..state import Step as Step
from ..targets import Snapper, Target
from ..view import View

Hint = tuple[str, str]

ONLY_THE_ACTIVE: Hint = ("INFO", "Only the active object moves: set Affect to Selection for all")


def exactly(**lengths: Any) -> dict[str, Any]:
    """For a step's values. An operator's properties are float32, so the doubles go with them as text."""
    return lengths | {"exact": json.dumps(lengths)}


class Gesture:
    # The key of the handle that is being dragged.
    handle: Hashable = None
    # Keys and what they do, for the status bar.
    hints: tuple[Hint, ...] = ()
    # Whether it is shown in place of the primary's outline and handles.
    stands_alone = False

    def __init__(self, state: State, press: Press) -> None:
        self.state, self.world, self.view = state, state.world, press.view
        self.start = self.pointer = press.pointer
        self.dragging = False
        self.problem: str | None = None

    def move(self, pointer: Pointer) -> None:
        self.pointer = pointer
        self.dragging = self.dragging or pointer.is_away_from(self.start, self.view)

    def release(self) -> bool:
        """Whether letting go of the button ends the gesture."""
        return True

    def press_again(self) -> bool:
        """Whether this further press ends it."""
        return False

    def key(self, key: str) -> bool:
        """Takes a character, "BACKSPACE", "TAB" or "ENTER". Returns whether that ends it."""
        return False

    def finish(self) -> Step | None:
        return None

    def cancel(self) -> None:
        """The user takes the gesture back."""

    def interrupt(self) -> None:
        """The window or the view has changed under the gesture."""
        self.cancel()

    def header(self) -> str | None:
        return None

    def marks(self, view: View) -> list[Mark]:
        return []


class Drag(Gesture):
    """Each update works its whole value out anew from the press. A refused one leaves the last good value."""

    def __init__(self, state: State, press: Press) -> None:
        super().__init__(state, press)
        self.typed = ""
        self.target: Target | None = None
        self.moving: list[int] = []
        self.snapper: Snapper | None = None

    def update(self) -> None:
        raise NotImplementedError

    def readout(self) -> str:
        raise NotImplementedError

    def move(self, pointer: Pointer) -> None:
        super().move(pointer)
        if self.dragging:
            self.refresh()

    def key(self, key: str) -> bool:
        if key == "ENTER":
            return not (self.typed and self.problem)
        if (typed := typed_on(self.typed, key)) is None:
            return False
        self.typed, self.dragging = typed, True
        self.refresh()
        return False

    def refresh(self) -> None:
        self.target = None
        try:
            self.update()
            self.problem = None
        except SetoutError as error:
            self.problem = str(error)

    def typed_length(self) -> float | None:
        return lengths.parse_length(self.typed, self.world.units) if self.typed else None

    def find_target(self) -> Target | None:
        if not self.state.snaps_to_blocks:
            return None
        self.snapper = self.snapper or Snapper(self.world, self.view, self.moving)
        return self.snapper.target(self.pointer.pixel)

    def header(self) -> str | None:
        parts = (self.readout(), f"[{self.typed}|]" if self.typed else None, self.problem)
        return "    ".join(part for part in parts if part)

    def marks(self, view: View) -> list[Mark]:
        return self.target.marks(view) if self.target else []


class EditDrag(Drag):
    """A drag that changes the model as it goes."""

    edit: Revertible

    def step(self) -> Step:
        raise NotImplementedError

    def finish(self) -> Step | None:
        # Committing the last value that could be read would pass a typing slip off as what was meant.
        if self.edit.changed and not (self.typed and self.problem):
            return self.step()
        self.cancel()
        return None

    def cancel(self) -> None:
        self.edit.revert()
