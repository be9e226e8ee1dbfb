"""Solids into the kernel, and its triangles back into validated solids."""

from contextlib import suppress
from functools import lru_cache

from ...errors import Reason, SetoutError
from ...vectors import Array
from ..brep.assemble import Assembly, Edges, Labels, assemble
from ..brep.solid import Solid
from ..brep.topology import Defect
from ..brep.validate import validate
from . import manifold
from .manifold import Body, Soup
from .repair import repairs


@lru_cache(maxsize=2)  # Every preview of a session starts from the same solid.
def body_of(solid: Solid) -> Body:
    return manifold.body(Soup(solid.vertices, *solid.triangulation), solid.tolerance)


def solid_from(soup: Soup, labels: Labels, changed: Array | None = None) -> Assembly:
    try:
        triangles = soup.triangles
        edges = Edges(soup.vertices, triangles.ravel(), triangles[:, (1, 2, 0)].ravel(), soup.labels.repeat(3))
        # Parts that touch are joined as the kernel happens to leave them. The repair joins them in one way only.
        return _validated(edges, labels, changed, may_touch=False)
    except Defect:
        for edges in repairs(soup, labels):
            with suppress(Defect):
                return _validated(edges, labels, changed, may_touch=True)
        raise


def _validated(edges: Edges, labels: Labels, changed: Array | None, may_touch: bool) -> Assembly:
    if not len(edges.starts):
        raise SetoutError(Reason.NOTHING_LEFT, "That would leave nothing of the block")
    assembly = assemble(edges, labels)
    validate(assembly.solid, changed, may_touch=may_touch)
    return assembly
