"""Face operations, and the feature list that they are kept in."""

from collections.abc import Callable, Iterable
from typing import Any

import bpy

from ..model.commands import SetBlock
from ..model.errors import naming
from ..model.frames import coordinates
from ..model.level import together
from ..model.solids import Bevel, Block, Extrude, Face, Feature, Hollow, Inset, Opening, Roof, build, edits
from ..model.vectors import Vector
from ..scene.edit import commands
from ..scene.snapshot import members
from ..scene.store import blocks, materials
from ..scene.store import grid_material as grid
from .arguments import flag, listed, live, live_object, live_objects


def faces(obj: bpy.types.Object) -> list[Face]:
    """Each has `.name`, `.normal`, `.center` and `.area`, in the block's own space."""
    return list(build(_block(obj)).solid.faces)


def extrude(
    obj: bpy.types.Object,
    face: str | Face,
    amount: float,
    keep_seam: bool = False,
    others: Iterable[bpy.types.Object] = (),
    overhang: float = 0,
) -> str | None:
    """Pulls the face out, or pushes it in. Returns the resulting face, or None if it was cut away.

    With `overhang`, it reaches that far past the face's edges, as a pillar's cap does.
    Here and below, `others` get the same: on their faces in the same plane, or on all of them if there is no face.
    """
    return _operate(obj, Extrude(face=face_name(face), amount=amount, keep_seam=keep_seam, overhang=overhang), others)


def inset(obj: bpy.types.Object, face: str | Face, amount: float) -> str | None:
    """Splits the face into a rim and an inner face, and returns the inner one."""
    return _operate(obj, Inset(face=face_name(face), amount=amount))


def bevel(
    obj: bpy.types.Object,
    face: str | Face | None,
    amount: float,
    segments: int = 1,
    others: Iterable[bpy.types.Object] = (),
) -> str | None:
    """Chamfers the face's convex edges or, with `face=None`, every convex edge."""
    return _operate(obj, Bevel(face=face_name(face), amount=amount, segments=segments), others)


def hollow(obj: bpy.types.Object, thickness: float, others: Iterable[bpy.types.Object] = ()) -> int:
    """Turns the block into a closed room with walls of this thickness. Returns the feature's id."""
    return _append(obj, Hollow(amount=thickness), others).features[-1].id


def cut_opening(
    obj: bpy.types.Object,
    face: str | Face,
    size: Any,
    offset: Any,
    amount: float | None = None,
    outline: str = "RECTANGLE",
    count: int = 1,
    spacing: float = 0,
) -> int:
    """A rectangle (w, h) at (u, v) from the face's lower left, seen from outside. Returns the feature's id.

    It is cut through to the first open space or, given an `amount`, pulled out (positive) or pushed in (negative).
    `outline` may be "ARCH" or "ROUND", within that rectangle. A row has `spacing` from one's left side to the next's.
    """
    return _append(obj, Opening(face_name(face), size, offset, amount, outline, count, spacing)).features[-1].id


def roof(obj: bpy.types.Object, pitch: float = 30, overhang: float = 0, gables: Iterable[Vector] = ()) -> int:
    """A solid roof on the block's top, whose slopes start `overhang` outside its outline. Returns the feature's id.

    `pitch` is in degrees. `gables` holds a true point, or its x and y, near each side that stays upright.
    """
    walls = _walls_near(obj, points) if (points := listed(gables, "The gables")) else ()
    return _append(obj, Roof(pitch, overhang, walls)).features[-1].id


def _walls_near(obj: bpy.types.Object, points: list[Any]) -> tuple[str, ...]:
    (member,) = members.read([live_object(obj)])
    with member.editing():
        top, walls = Roof(id=member.intact.next_id).top_on(member.solid), []
        for given in points:
            if len(point := listed(given, "A gable's point")) == 2:
                point.append(member.placement.to_world(top.face.inner_point)[2])
            walls.append(top.wall_near(member.local(coordinates(point, "A gable's point"))))
    return tuple(dict.fromkeys(walls))


def features(obj: bpy.types.Object) -> list[Feature]:
    """In order, each with `.id`, `.kind` and `.values`. The base shape is not listed."""
    return list(_block(obj).features)


def skipped_features(obj: bpy.types.Object) -> dict[int, str]:
    """The features that no longer apply, by id, each with its reason."""
    return dict(build(_block(obj)).problems)


def edit_feature(obj: bpy.types.Object, id: int, *, follow: bool = True, **values: Any) -> list[str]:
    """Changes any of the feature's `values`, such as amount, size, offset or muted. For the rest, see `edit_shape`."""
    named = {name: face_name(value) for name, value in values.items()}
    return _edit(obj, lambda block: edits.edit_feature(block, id, follow=flag(follow, "follow"), **named))


def remove_feature(obj: bpy.types.Object, id: int, follow: bool = True) -> list[str]:
    return _edit(obj, lambda block: edits.remove_feature(block, id, follow=flag(follow, "follow")))


def face_material(obj: bpy.types.Object, face: str | Face) -> bpy.types.Material | None:
    name = build(_block(obj)).solid.face(face_name(face)).name
    return materials.material_of(obj.data, name)


def set_face_material(obj: bpy.types.Object, face: str | Face, material: bpy.types.Material | None) -> None:
    commands.paint(live_object(obj), face_name(face), _material(material))


def set_base_material(obj: bpy.types.Object, material: bpy.types.Material | None) -> None:
    """Sets the first slot, which is the material of every face that has not been given its own."""
    commands.paint_base(live_object(obj), _material(material))


def grid_material() -> bpy.types.Material:
    """The metre-grid material, made on first use."""
    return grid.get_or_make()


def face_name(face: object) -> Any:
    return face.name if isinstance(face, Face) else face


def _material(material: object) -> bpy.types.Material | None:
    return None if material is None else live(material, bpy.types.Material, "material")


def _block(obj: bpy.types.Object) -> Block:
    return blocks.read(live_object(obj))


def _intact(obj: bpy.types.Object) -> Block:
    return blocks.read_intact(live_object(obj))


def _write(obj: bpy.types.Object, block: Block) -> None:
    commands.apply([(obj.original, SetBlock(block))])


def _edit(obj: bpy.types.Object, change: Callable[[Block], Block]) -> list[str]:
    old = _intact(obj)
    with naming(obj.name):
        block = change(old)
    _write(obj, block)
    return edits.warnings(old, block)


def _append(obj: bpy.types.Object, feature: Feature, others: object = ()) -> Block:
    lead, *rest = members.read(live_objects([live_object(obj), *listed(others, "The others")]))
    with lead.editing() as old:
        block = edits.add_feature(old, feature)
    commands.apply([(lead.id, SetBlock(block)), *together.with_feature_alike(lead, feature, rest)])
    return block


def _operate(obj: bpy.types.Object, feature: Feature, others: object = ()) -> str | None:
    if feature.amount == 0:
        # Nothing to add, but a wrong face or a locked block is still refused.
        block = _intact(obj)
        _write(obj, block)
        return None if feature.face is None else build(block).solid.face(feature.face).name
    block = _append(obj, feature, others)
    return build(block).results[block.features[-1].id]
