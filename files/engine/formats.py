"""What differs between the formats, by suffix."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from . import fbx, gltf, names, usd
from .job import Job


@dataclass(frozen=True)
class Format:
    # Why this Blender cannot write it, if it cannot.
    problem: Callable[[], str | None]
    write: Callable[[Job, Path], None]
    # From a numbered stem, and whether the piece is convex. None leaves the piece out.
    collider_name: Callable[..., str | None]
    # A name that the format can hold, and then one that its engine takes for no instruction.
    legal_name: Callable[[str], str] = str
    plain_name: Callable[[str], str] = str
    engine: str = ""
    collision_by_default: bool = False
    # Whether the engine finds a piece by the name of a mesh that is seen.
    collision_by_name: bool = False
    ignores_case: bool = False
    reserved_names: tuple[str, ...] = ()
    # Whether vertices must be converted before the writer sees them.
    in_metres: bool = False


_GLTF = Format(
    gltf.problem, gltf.write, names.godot_collider, plain_name=names.for_godot, engine="Godot", in_metres=True
)
_USD = Format(usd.text_problem, usd.write, names.usd_collider, names.for_usd, reserved_names=usd.RESERVED_NAMES)
_FBX = Format(
    fbx.problem,
    fbx.write,
    names.unreal_collider,
    names.for_fbx,
    names.for_unreal,
    "Unreal",
    collision_by_default=True,
    collision_by_name=True,
    ignores_case=True,
)
BY_SUFFIX = {
    ".glb": _GLTF,
    ".gltf": _GLTF,
    ".usd": _USD,
    ".usda": _USD,
    ".usdc": replace(_USD, problem=usd.binary_problem),
    ".fbx": _FBX,
}
