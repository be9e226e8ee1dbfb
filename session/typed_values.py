"""Several values that are typed one after the other during a drag, with Tab between them."""

from collections.abc import Callable


class TypedValues:
    """The drag holds the text of the current one. Each reader turns text into a value, or refuses it."""

    def __init__(self, *readers: Callable[[str], float]) -> None:
        self._readers = readers
        self._kept: list[float | None] = [None] * len(readers)
        self.current = 0

    @property
    def any_kept(self) -> bool:
        return any(each is not None for each in self._kept)

    def values(self, text: str) -> list[float | None]:
        """None for each that the pointer still decides."""
        values = self._kept.copy()
        if text:
            values[self.current] = self._readers[self.current](text)
        return values

    def tab(self, text: str) -> None:
        self._kept, self.current = self.values(text), (self.current + 1) % len(self._readers)
