"""A storey: walls that join, the rooms that they close, and their doors and windows.

`parts` is what is stored. `joints`, `plan`, `fabric` and `building` take that to a solid, in that order. `questions`
says what is where, and `drawing`, `moving`, `fitting`, `stairways` and `reshaping` are the edits, which all end in
`matching`. `climbs` lays stairs out, `steps` builds them, and `headroom` says what is in their way.
"""

from .shape import Storey

__all__ = ["Storey"]
