"""What differs between the engines' formats. Each format's package describes its own."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .job import Job


@dataclass(frozen=True)
class Engine:
    # Why this Blender cannot write a file with that suffix, if it cannot.
    problem: Callable[[str], str | None]
    write: Callable[[Job, Path], None]
    # From a numbered stem, and whether the piece is convex. None leaves the piece out.
    collider_name: Callable[..., str | None]
    # A name that the format can hold, and then one that its engine takes for no instruction.
    legal_name: Callable[[str], str] = str
    plain_name: Callable[[str], str] = str
    # Of the program that takes instructions from names, if there is one.
    name: str = ""
    collision_by_default: bool = False
    # Whether the engine finds a piece by the name of a mesh that is seen.
    collision_by_name: bool = False
    # Whether it wraps a mesh that has no pieces in a hull.
    makes_up_collision: bool = False
    ignores_case: bool = False
    reserved_names: tuple[str, ...] = ()
    # Whether vertices must be converted before the writer sees them.
    in_metres: bool = False
