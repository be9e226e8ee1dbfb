"""What every base shape can be asked."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal, Self

from ...errors import Reason, SetoutError
from ...geometry.planes import Plane
from ...vectors import AXIS_NAMES, ZERO, Vec3, Vector, vec3
from .. import limits
from ..brep.solid import Face, Solid
from ..brep.topology import Defect
from ..brep.validate import validate
from ..cutouts import Cutout
from ..kernel.manifold import Soup
from ..parameters import Declared, Length

XYZ = (("size_x", "X"), ("size_y", "Y"), ("size_z", "Z"))
SIZE = Length("Size", parts=XYZ, start=(2, 2, 2))


class Shape(Declared):
    # What a new object of this shape is called.
    title: ClassVar[str]
    # How Draw takes it: dragged as a rectangle (upright, standing on the face, or rising along the drag), or clicked.
    footprint: ClassVar[Literal["RECTANGLE", "ROUND", "RISING", "POLYGON", "PATH", "PLAN"]] = "RECTANGLE"

    @property
    def bounds(self) -> tuple[Vec3, Vec3]:
        raise NotImplementedError

    @cached_property
    def size(self) -> Vec3:
        return vec3(limits.tidy(high - low) for low, high in zip(*self.bounds, strict=True))

    @property
    def derived(self) -> dict[str, float]:
        """Lengths that follow from its parameters, by label, to be shown beside them."""
        return {}

    def solid(self) -> Solid:
        raise NotImplementedError

    def resized(self, size: Vector) -> Self:
        raise NotImplementedError

    @classmethod
    def drawn(cls, metre: float, **given: Any) -> Self:
        """As Draw makes it, from a size, or from points and a height."""
        return cls.started(metre, **given)

    def edited(self, **values: Any) -> Self:
        self.check_names(values, "size")
        size = values.pop("size", self)
        shape = self.having(**values) if values else self
        return shape if size is self else shape.resized(size)

    def resized_from(self, axis: int, high: bool, length: float) -> tuple[Self, Vec3]:
        """With its high or low side moved, and how far the origin has to shift for the opposite side to stay."""
        shape = self.resized([length if each == axis else size for each, size in enumerate(self.size)])
        shift = self.bounds[not high][axis] - shape.bounds[not high][axis]
        return shape, vec3(limits.tidy(shift) * (each == axis) + 0.0 for each in range(3))

    def with_side_moved(self, name: str, amount: float) -> tuple[Self, Vec3]:
        """A side of its box, such as "+X", or a face that can move alone. Also returns the origin's shift."""
        if len(name) == 2 and name[0] in "+-" and (axis := AXIS_NAMES.find(name[1].upper())) >= 0:
            return self.resized_from(axis, name[0] == "+", limits.tidy(self.size[axis] + amount))
        return self.with_face_moved(self.solid().face(name), amount), ZERO

    def with_face_moved(self, face: Face, amount: float) -> Self:
        message = f"That face of a {self.kind.lower()} cannot move alone. Move +X, -X, +Y, -Y, +Z or -Z"
        raise SetoutError(Reason.BAD_VALUE, message)

    def stretched(self, plane: Plane, amount: float) -> tuple[Self, Vec3]:
        """With what lies beyond a plane that crosses it moved along the normal, and the origin's shift."""
        return self.stretched_box(plane, amount)

    def stretched_box(self, plane: Plane, amount: float) -> tuple[Self, Vec3]:
        if (axis := plane.axis) is None:
            raise self.cannot_stretch()
        if (length := limits.tidy(self.size[axis] + amount)) < limits.NEAR_MISS:
            raise SetoutError(Reason.TOO_LARGE, "That would crush it")
        return self.resized_from(axis, plane.normal[axis] > 0, length)

    def cannot_stretch(self) -> SetoutError:
        return SetoutError(Reason.BAD_VALUE, f"A {self.kind.lower()} cannot be stretched at an angle to its own axes")

    def reflected(self, axis: int) -> Self | None:
        """Its mirror image along one of its own axes, if that is a shape of this kind."""
        raise NotImplementedError

    def cutouts(self, metre: float) -> list[Cutout]:
        """The doors and windows that are part of the shape itself."""
        return []

    def with_cutouts(self, changes: Mapping[Hashable, Cutout | None]) -> Self:
        """With those of these keys at a new `centre` and `size`, or removed."""
        raise NotImplementedError

    def interior(self) -> tuple[Soup, Soup] | None:
        """If it has rooms of its own: the space in them, and that space together with its walls and slabs."""
        return None

    def check(self) -> None:
        """For a shape that is new. One that is stored already has to open, whatever its proportions."""
        try:
            validate(self.solid())
        except Defect as defect:
            message = f"The {self.kind.lower()} is too slender or too fine to be a sound solid ({defect})"
            raise SetoutError(Reason.KERNEL_FAILED, message) from None


@dataclass(frozen=True)
class Centred(Shape):
    """A shape that fills a box around the block's origin."""

    # The axes along which it is its own mirror image.
    symmetry: ClassVar[tuple[int, ...]] = (0,)

    size: Annotated[Vec3, SIZE] = field()  # Or the property of that name would be taken for its default.

    @property
    def bounds(self) -> tuple[Vec3, Vec3]:
        x, y, z = self.size
        return (-x / 2, -y / 2, -z / 2), (x / 2, y / 2, z / 2)

    def resized(self, size: Vector) -> Self:
        return self.having(size=size)

    def reflected(self, axis: int) -> Self | None:
        return self if axis in self.symmetry else None
