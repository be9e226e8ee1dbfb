"""Walls from the lines of a plan.

`lines` tidies them, `pairs` finds the two faces of each wall, `junctions` joins those bands, and `gaps` closes what
was left open for doors and windows. Points are complex, in metres, and turned so that most walls lie along the axes.
"""

from .storey import Traced, traced

__all__ = ["Traced", "traced"]
