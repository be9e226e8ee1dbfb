"""Setout for scripts.

Functions take Blender objects, need no UI context, push no undo step, and speak Python floats. Lengths are scene
units. World positions are true coordinates, origin included. A refusal is a `SetoutError`, and changes nothing.
"""

from ..model.errors import Reason, SetoutError
from ..model.solids import Face, Feature
from .blocks import (
    add_block,
    add_blocks,
    add_convex,
    add_cylinder,
    add_prism,
    add_stairs,
    add_walls,
    add_wedge,
    duplicate,
    edit_shape,
    is_block,
    make_plain,
    move_side,
    points,
    rebuild,
    resize,
    shape,
    size,
    volume,
)
from .checks import Problem, check
from .converting import *  # noqa: F403
from .exporting import Exported, export
from .features import (
    bevel,
    cut_opening,
    edit_feature,
    extrude,
    face_material,
    faces,
    features,
    grid_material,
    hollow,
    inset,
    remove_feature,
    set_base_material,
    set_face_material,
    skipped_features,
)
from .frames import is_locked, lock, move, orientation, position, rotate, set_orientation, set_position, unlock
from .level import carve, cut_through, reflect, repeat, split, stretch
from .loading import Loaded, load
from .previews import Preview, preview
from .roles import collision, set_collision
from .scene import (
    Selection,
    crs,
    format_length,
    on_selection_changed,
    origin,
    parse_length,
    place_scene,
    revision,
    set_crs,
    set_origin,
)
from .walking import Route, add_marker, walk

__all__ = [
    "Route",
    "add_marker",
    "walk",

    "collision",
    "set_collision",

    "Loaded",
    "load",

    "carve",
    "cut_through",
    "reflect",
    "repeat",
    "split",
    "stretch",

    "Problem",
    "check",

    "Exported",
    "Face",
    "Feature",
    "Preview",
    "Reason",
    "Selection",
    "SetoutError",
    "add_block",
    "add_blocks",
    "add_convex",
    "add_cylinder",
    "add_prism",
    "add_stairs",
    "add_walls",
    "add_wedge",
    "bevel",
    "crs",
    "cut_opening",
    "duplicate",
    "edit_feature",
    "edit_shape",
    "export",
    "extrude",
    "face_material",
    "faces",
    "features",
    "format_length",
    "grid_material",
    "hollow",
    "inset",
    "is_block",
    "is_locked",
    "lock",
    "make_plain",
    "move",
    "move_side",
    "on_selection_changed",
    "orientation",
    "origin",
    "parse_length",
    "place_scene",
    "points",
    "position",
    "preview",
    "rebuild",
    "remove_feature",
    "resize",
    "revision",
    "rotate",
    "set_base_material",
    "set_crs",
    "set_face_material",
    "set_orientation",
    "set_origin",
    "set_position",
    "shape",
    "size",
    "skipped_features",
    "unlock",
    "volume",
]
