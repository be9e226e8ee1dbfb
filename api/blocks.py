"""Making blocks, and changing their base shapes."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import bpy
import numpy as np

from ..model.commands import Add, Copy, Reshape, SetBlock
from ..model.errors import Reason, SetoutError, naming
from ..model.frames import Frame, coordinates
from ..model.level import together
from ..model.level.members import Plan
from ..model.records import short_text
from ..model.solids import (
    Block,
    Box,
    Convex,
    Cylinder,
    Face,
    Prism,
    Shape,
    Stairs,
    Walls,
    Wedge,
    build,
    edits,
    limits,
)
from ..model.solids.shapes.prism import cleaned_holes
from ..model.solids.shapes.rings import cleaned, items
from ..model.vectors import ZERO, Vec3, Vector, finite_vec3
from ..scene.edit import commands
from ..scene.snapshot import members
from ..scene.store import blocks, units
from ..scene.sync import outside_edits
from ..scene.transform import placements
from .arguments import flag, listed, live_object, live_objects
from .features import face_name

_FAR_IN_METRES = 1000


def add_block(size: Vector = (2, 2, 2), at: Vector = (0, 0, 0), name: str = "Block") -> bpy.types.Object:
    """A box whose centre is `at`."""
    return _add(Box(_given(size)), at, name)


def add_prism(
    points: Sequence[Vector],
    height: float,
    at: Vector = (0, 0, 0),
    name: str = "Prism",
    holes: Sequence[Sequence[Vector]] = (),
) -> bpy.types.Object:
    """A polygon of xy points around `at`, in either winding, rising from it. Far points bring the origin along."""
    (outline, *inner), at = near_origin([cleaned(points), *cleaned_holes(holes)], at)
    return _add(Prism(outline, height, holes=tuple(inner)), at, name)


def add_walls(
    points: Sequence[Vector],
    height: float,
    thickness: float,
    at: Vector = (0, 0, 0),
    name: str = "Walls",
    closed: bool = False,
) -> bpy.types.Object:
    """Centred on a path of xy points around `at`, and mitred. A path that ends where it starts is closed."""
    path = cleaned(points, closed=False)
    if len(ring := cleaned(path)) < len(path) and isinstance(closed, bool):
        path, closed = ring, True
    (path,), at = near_origin([path], at)
    return _add(Walls(path, height, thickness, closed), at, name)


def add_convex(points: Sequence[Vector], at: Vector = (0, 0, 0), name: str = "Block") -> bpy.types.Object:
    """The convex hull of xyz points around `at`."""
    given = [finite_vec3(point, f"Point {index}") for index, point in enumerate(items(points, "The points"))]
    (near,), at = near_origin([tuple(dict.fromkeys(given))], at)
    return _add(Convex(near), at, name)


def add_wedge(size: Vector = (2, 4, 1), at: Vector = (0, 0, 0), name: str = "Wedge") -> bpy.types.Object:
    """A ramp that rises toward +Y. `at` is the centre of its box."""
    return _add(Wedge(_given(size)), at, name)


def add_cylinder(
    size: Vector = (2, 2, 2), at: Vector = (0, 0, 0), name: str = "Cylinder", segments: int = 24
) -> bpy.types.Object:
    return _add(Cylinder(_given(size), segments), at, name)


def add_stairs(
    size: Vector = (1, 3, 2), at: Vector = (0, 0, 0), name: str = "Stairs", steps: int = 12
) -> bpy.types.Object:
    """Solid stairs that rise toward +Y. `at` is the centre of their box."""
    return _add(Stairs(_given(size), steps), at, name)


def add_blocks(
    sizes: Iterable[Vector], at: Iterable[Vector], names: str | Iterable[str] = "Block"
) -> list[bpy.types.Object]:
    """Many boxes in one call: a size and a centre for each, and one name for all or one for each."""
    all_sizes, centres = listed(sizes, "The sizes"), listed(at, "The positions")
    all_names = [names] * len(centres) if isinstance(names, str) else listed(names, "The names")
    if not len(all_sizes) == len(centres) == len(all_names):
        counts = f"{len(all_sizes)} sizes, {len(centres)} positions and {len(all_names)} names"
        raise SetoutError(Reason.BAD_VALUE, f"Each block needs one of each, but there are {counts}")
    added = []
    for index, (each, centre, name) in enumerate(zip(all_sizes, centres, all_names, strict=True)):
        try:
            added.append((None, _entry(Box(each), centre, name)))
        except SetoutError as error:
            raise SetoutError(error.reason, f"Block {index}: {error}") from None
    return commands.apply(added)


def duplicate(obj: bpy.types.Object) -> bpy.types.Object:
    """An independent copy of any object, in the same place."""
    return commands.apply([(live_object(obj), Copy())])[0]


def is_block(obj: bpy.types.Object) -> bool:
    return blocks.has_record(live_object(obj))


def shape(obj: bpy.types.Object) -> Shape:
    """The base shape: `.kind`, `.size`, and `.points`, `.height`, `.segments` or `.steps` where it has them."""
    return blocks.read(live_object(obj)).shape


def size(obj: bpy.types.Object) -> Vec3:
    """The base shape's dimensions."""
    return shape(obj).size


def points(obj: bpy.types.Object) -> list[Any]:
    """Of a prism's outline, a path of walls or a convex block, from the block's origin."""
    values = shape(obj).values
    if "points" not in values:
        raise SetoutError(Reason.BAD_VALUE, f"'{obj.name}' is not a prism, walls or a convex block")
    return list(values["points"])


def volume(obj: bpy.types.Object) -> float:
    """Of the finished solid, before the object's scale and modifiers."""
    return float(build(blocks.read(live_object(obj))).solid.volume)


def resize(obj: bpy.types.Object, size: Vector, follow: bool = True) -> list[str]:
    """Sets the base shape's dimensions about their middle; a prism or walls keep their floor. See `edit_shape`."""
    return edit_shape(obj, size=size, follow=follow)


def edit_shape(obj: bpy.types.Object, *, follow: Any = True, **values: Any) -> list[str]:
    """Changes `size`, or any other of the shape's `values`. Returns what it had to skip or mark.

    Later features keep their meaning. With `follow=False` they keep their numbers, but through stays through.
    """
    return reshape(obj, lambda base: (base.edited(**values), ZERO), follow=flag(follow, "follow"))


def move_side(
    obj: bpy.types.Object, side: str | Face, amount: float, others: Iterable[bpy.types.Object] = ()
) -> list[str]:
    """Moves one side of the base shape outward, such as "+X" or a prism's "side2". All else stays in the world.

    The sides of `others` that lie in the same plane go along.
    """
    name, distance = limits.face_name(face_name(side)), limits.coordinate(amount, "The amount")
    lead, *rest = members.read(live_objects([obj, *listed(others, "The others")]))
    along = []
    if rest:
        with lead.editing():
            plane = together.side_plane(lead, name)
        along = together.sides_moved(rest, plane, distance / float(np.linalg.norm(lead.inverse @ plane.normal)))
    return reshape(obj, lambda base: base.with_side_moved(name, distance), along=along)


def reshape(
    obj: bpy.types.Object,
    change: Callable[[Shape], tuple[Shape, Vec3]],
    *,
    follow: bool = True,
    along: Plan | tuple[()] = (),
) -> list[str]:
    """`change` gives the new base shape, and how far the origin shifts along the block's own axes."""
    obj = live_object(obj)
    old = blocks.read_intact(obj)
    with naming(obj.name):
        base, shift = change(old.shape)
        block = edits.reshaped(old, base, shift, follow=follow)
    commands.apply(
        [(obj, Reshape.shifted(block, placements.read(obj), shift) if any(shift) else SetBlock(block)), *along]
    )
    return edits.warnings(old, block)


def rebuild(obj: bpy.types.Object) -> None:
    """Rebuilds the mesh from the features, discarding whatever was done to it outside Setout."""
    outside_edits.rebuild(live_object(obj))


def make_plain(obj: bpy.types.Object) -> None:
    """Keeps the mesh as it is, and drops the shape and features."""
    outside_edits.make_plain(live_object(obj))


def _given(value: object) -> Any:
    """The shapes check and convert whatever they are given; their fields are typed as what they then hold."""
    return value


def near_origin(rings: list[Any], at: Vector) -> tuple[list[Any], Vector]:
    """A mesh is float32 around its object, which must therefore stand near it."""
    far = min(_FAR_IN_METRES / units.of_scene(bpy.context.scene).metres_per_unit, limits.MAX_SIZE)
    first = rings[0][0] if rings[0] else ()
    anchor = [round(value) if abs(value) >= far else 0 for value in first]
    if not any(anchor):
        return rings, at
    # A double at a northing is uncertain in its ninth decimal, and the rest would only be noise.
    near = [
        tuple(tuple(round(a - b, 9) for a, b in zip(point, anchor, strict=True)) for point in ring) for ring in rings
    ]
    return near, np.add(coordinates(at, "A position"), [*anchor, 0][:3])


def _entry(base: Shape, at: Vector, name: str) -> Add:
    return Add(short_text(name, "A name"), Block(base), Frame(coordinates(at, "A position")))


def _add(base: Shape, at: Vector, name: str) -> bpy.types.Object:
    return commands.apply([(None, _entry(base, at, name))])[0]
