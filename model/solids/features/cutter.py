"""Taking a whole solid away from a block: the work of both Split and Carve."""

from collections.abc import Sequence

import numpy as np

from ...errors import Reason, SetoutError
from ...vectors import Array
from ..brep.assemble import labels_after
from ..brep.naming import Tag, shortened
from ..brep.solid import Solid
from ..kernel import manifold
from ..kernel.booleans import body_of, solid_from
from .outcome import Outcome
from .sweep import with_frames_pinned


def without(solid: Solid, tool: manifold.Soup, names: Sequence[str], normals: Array, feature_id: int) -> Outcome:
    """The tool's labels index `names`, which the faces that it leaves behind get, and its own outward `normals`."""
    source = max(solid.faces, key=lambda face: round(float(solid.areas[face.index]), 9)).tag
    tags = [Tag(shortened(name), (source.name, *source.sources), None) for name in names]
    labels = labels_after(solid, tags, -normals + 0.0, feature_id)
    body = manifold.body(tool._replace(labels=tool.labels + labels.first_new), solid.tolerance)
    assembly = solid_from(manifold.soup(manifold.subtract(body_of(solid), body)), labels, tool.vertices)
    if solid.volume - assembly.solid.volume < solid.tolerance * np.abs(solid.areas).max():
        raise SetoutError(Reason.OFF_FACE, "The cut misses the block")
    return Outcome(with_frames_pinned(solid, assembly, True), assembly.face_from(labels.first_new))
