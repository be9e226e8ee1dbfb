"""The operations in a block's feature list, one to a file or a folder."""

from .bevel import Bevel
from .extrude import Extrude
from .feature import Feature
from .hollow import Hollow
from .inset import Inset
from .opening import Opening

# In the order of the menus.
FEATURES: dict[str, type[Feature]] = {feature.kind: feature for feature in (Extrude, Inset, Bevel, Opening, Hollow)}

__all__ = ["FEATURES", "Bevel", "Extrude", "Feature", "Hollow", "Inset", "Opening"]
