"""What differs between the formats, by suffix."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from ..model.errors import Reason, SetoutError
from . import fbx, gltf, names, usd
from .staging import Stage


@dataclass(frozen=True)
class Format:
    # Why this Blender cannot write it, if it cannot.
    problem: Callable[[], str | None]
    write: Callable[[Stage, Path], None]
    plain_name: Callable[[str], str]
    # From a numbered stem, and whether the piece is convex. None leaves the piece out.
    collider_name: Callable[[str, bool], str | None] | None = None
    collision_by_default: bool = False
    ignores_case: bool = False
    reserved_names: tuple[str, ...] = ()
    # Whether lengths must be converted before Blender's exporter sees them.
    in_meters: bool = False


_GLTF = Format(gltf.problem, gltf.write, names.for_godot, names.godot_collider, in_meters=True)
_USD = Format(usd.text_problem, usd.write, names.for_usd, reserved_names=usd.RESERVED_NAMES)
_FBX = Format(
    fbx.problem, fbx.write, names.for_unreal, names.unreal_collider, collision_by_default=True, ignores_case=True
)
_BY_SUFFIX = {
    ".glb": _GLTF,
    ".gltf": _GLTF,
    ".usda": _USD,
    ".usdc": replace(_USD, problem=usd.binary_problem),
    ".fbx": _FBX,
}


def of(path: Path) -> Format:
    found = _BY_SUFFIX.get(path.suffix.lower())
    if found is None:
        raise SetoutError(Reason.BAD_VALUE, f"'{path.name}' must end in one of {', '.join(_BY_SUFFIX)}")
    if problem := found.problem():
        raise SetoutError(Reason.EXPORT_FAILED, problem)
    return found
