"""Typing one size for all the openings that Select Similar has taken."""

from ...model import lengths
from ...model.solids import limits
from ..marks import Mark
from ..picking import Press
from ..state import State
from ..typed_values import TypedValues
from ..view import View
from .gesture import Step
from .tabbing import Tabbing


class TypeSizes(Tabbing):
    """Only outlines follow the keys. The blocks are cut once, at the end."""

    hints = (("ENTER", "Apply"), ("TAB", "Width, Height"))
    stands_alone = True

    def __init__(self, state: State, press: Press) -> None:
        super().__init__(state, press)
        assert state.similar is not None
        self._similar, self._sizes = state.similar, TypedValues(self._read, self._read)
        self._size: list[float | None] = [None, None]

    def _read(self, text: str) -> float:
        return limits.length(lengths.parse_length(text, self.world.units), "The size")

    def update(self) -> None:
        self._size = self._sizes.values(self.typed)

    def release(self) -> bool:
        return False

    def press_again(self) -> bool:
        return True

    def finish(self) -> Step | None:
        width, height = self._size
        if self.problem or not (width or height):
            return None
        self._similar.edit(width=width, height=height)
        self.state.similar = None
        return Step("Edit Opening")

    def readout(self) -> str:
        present = self._similar.found[0].size
        sizes = (self.state.readout(new or old) for new, old in zip(self._size, present, strict=True))
        return f"{self._similar.title}: {' by '.join(sizes)}    {('Width', 'Height')[self._sizes.current]}:"

    def marks(self, view: View) -> list[Mark]:
        return self._similar.marks(view, *self._size)
