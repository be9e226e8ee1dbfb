"""Blocks as values, and the solids that they build. Block-local, float64, and free of bpy."""

from .block import Block
from .brep.ngons import MeshData
from .brep.solid import Face, Solid
from .draft import Draft
from .edits import add_feature, edit_feature, remove_feature, with_shape
from .features import FEATURES, Bevel, Carve, Extrude, Feature, Hollow, Inset, Opening, Roof, Split
from .kernel.manifold import kernel_problem
from .pieces import convex_pieces
from .record import block_from_text, block_to_text
from .replay import Built, build, forget_builds
from .shapes import SHAPES, Box, Convex, Cylinder, Prism, Shape, Stairs, Storey, Walls, Wedge

__all__ = [
    "FEATURES",
    "SHAPES",
    "Bevel",
    "Block",
    "Box",
    "Built",
    "Carve",
    "Convex",
    "Cylinder",
    "Draft",
    "Extrude",
    "Face",
    "Feature",
    "Hollow",
    "Inset",
    "MeshData",
    "Opening",
    "Prism",
    "Roof",
    "Shape",
    "Solid",
    "Split",
    "Stairs",
    "Storey",
    "Walls",
    "Wedge",
    "add_feature",
    "block_from_text",
    "block_to_text",
    "build",
    "convex_pieces",
    "edit_feature",
    "forget_builds",
    "kernel_problem",
    "remove_feature",
    "with_shape",
]
