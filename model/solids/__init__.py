"""Blocks as values, and the solids that they build. Block-local, float64, and free of bpy."""

from .block import Block
from .convex import convex_pieces
from .draft import Draft
from .features import Bevel, Extrude, Feature, Hollow, Inset, Opening
from .history import Built, add_feature, build, edit_feature, forget_builds, remove_feature, with_shape
from .kernel import kernel_problem
from .ngons import MeshData
from .record import block_from_text, block_to_text
from .shapes import Box, Cylinder, Prism, Shape, Stairs, Wedge
from .solid import Face, Solid

__all__ = [
    "Bevel",
    "Block",
    "Box",
    "Built",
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
    "Shape",
    "Solid",
    "Stairs",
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
