"""A drag that takes several typed sizes, with Tab between them."""

from ...model.errors import SetoutError
from ..typed_values import TypedValues
from .gesture import Drag


class Tabbing(Drag):
    _sizes: TypedValues

    @property
    def has_typed(self) -> bool:
        return bool(self.typed) or self._sizes.any_kept

    def key(self, key: str) -> bool:
        if key != "TAB":
            return super().key(key)
        try:
            self._sizes.tab(self.typed)
        except SetoutError as error:
            self.problem = str(error)
        else:
            self.typed, self.dragging = "", True
            self.refresh()
        return False
