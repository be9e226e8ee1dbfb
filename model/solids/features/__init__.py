"""The operations in a block's feature list, one to a file or a folder."""

from .bevel import Bevel
from .carve import Carve
from .extrude import Extrude
from .feature import Feature
from .hollow import Hollow
from .inset import Inset
from .opening import Opening
from .roof import Roof
from .split import Split

# In the order of the menus.
FEATURES: dict[str, type[Feature]] = {
    feature.kind: feature for feature in (Extrude, Inset, Bevel, Opening, Hollow, Roof, Split, Carve)
}

__all__ = ["FEATURES", "Bevel", "Carve", "Extrude", "Feature", "Hollow", "Inset", "Opening", "Roof", "Split"]
