"""What every base shape can be asked."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, Self

from ...errors import Reason, SetoutError
from ...vectors import Vec3, Vector
from ..brep.solid import Solid
from ..brep.topology import Defect
from ..brep.validate import validate
from ..parameters import Declared, Length

XYZ = (("size_x", "X"), ("size_y", "Y"), ("size_z", "Z"))
SIZE = Length("Size", parts=XYZ, start=(2, 2, 2))


class Shape(Declared):
    # What a new object of this shape is called.
    title: ClassVar[str]
    # How Draw takes it: dragged as a rectangle (upright, standing on the face, or rising along the drag), or clicked.
    footprint: ClassVar[Literal["RECTANGLE", "ROUND", "RISING", "POLYGON", "PATH"]] = "RECTANGLE"
    size: Vec3

    @property
    def bounds(self) -> tuple[Vec3, Vec3]:
        raise NotImplementedError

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

    size: Annotated[Vec3, SIZE]

    @property
    def bounds(self) -> tuple[Vec3, Vec3]:
        x, y, z = self.size
        return (-x / 2, -y / 2, -z / 2), (x / 2, y / 2, z / 2)

    def resized(self, size: Vector) -> Self:
        return self.having(size=size)
