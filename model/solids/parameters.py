"""Shapes and features declare their parameters here. Checks, records, fields and operators are all made from that.

A parameter is a dataclass field, annotated as in `amount: Annotated[float, Length("Amount")]`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from functools import cache
from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from ..errors import Reason, SetoutError
from ..vectors import finite_number, finite_numbers
from . import limits


@dataclass(frozen=True, kw_only=True)
class _Options:
    about: str = ""
    # What a menu entry or a key starts it from, if that is not its default. Lengths are in metres.
    start: Any = ...
    # The first stored format that has it. Older records lack a later one, so at its default it is left out.
    since: int = 1
    # Bookkeeping that no user edits.
    hidden: bool = False
    # Filled in from the field.
    name: str = ""
    default: Any = None


@dataclass(frozen=True)
class Parameter(_Options):
    label: str

    def checked(self, value: Any) -> Any:
        raise NotImplementedError

    def started(self, metre: float = 1.0) -> Any:
        return self.default if self.start is ... else self.start


@dataclass(frozen=True)
class Length(Parameter):
    """One length or, with `parts`, several: each has the name of its field in the sidebar, and a label."""

    least: float = limits.MIN_SIZE
    parts: tuple[tuple[str, str], ...] = ()
    # The label of the flag that stands for None, if None is allowed.
    unset: str = ""

    def checked(self, value: Any) -> Any:
        if value is None and self.unset:
            return None
        if self.parts:
            return tuple([self._one(each) for each in finite_numbers(value, len(self.parts), self.label)])
        return self._one(value)

    def _one(self, value: object) -> float:
        if self.least > 0:
            return limits.length(value, self.label)
        number = limits.coordinate(value, self.label)
        if number < self.least:
            raise SetoutError(Reason.BAD_VALUE, f"{self.label} cannot be negative here, but is {number:g}")
        return number

    def started(self, metre: float = 1.0) -> Any:
        value = super().started()
        return value and (tuple(each * metre for each in value) if self.parts else value * metre)


SIGNED = -limits.MAX_SIZE


@dataclass(frozen=True)
class Angle(Parameter):
    """In degrees."""

    least: float
    most: float

    def checked(self, value: Any) -> float:
        if not self.least <= (number := finite_number(value, self.label)) <= self.most:
            message = f"{self.label} must be from {self.least:g} to {self.most:g} degrees, not {number:g}"
            raise SetoutError(Reason.BAD_VALUE, message)
        return number


@dataclass(frozen=True)
class Count(Parameter):
    least: int
    most: int

    def checked(self, value: Any) -> int:
        return limits.whole_number(value, self.least, self.most, self.label)


@dataclass(frozen=True)
class Flag(Parameter):
    def checked(self, value: Any) -> bool:
        if not isinstance(value, bool | np.bool_):
            raise SetoutError(Reason.BAD_VALUE, f"{self.name} must be True or False, not {type(value).__name__}")
        return bool(value)


@dataclass(frozen=True)
class FaceName(Parameter):
    optional: bool = False

    def checked(self, value: Any) -> str | None:
        return None if value is None and self.optional else limits.face_name(value)


@dataclass(frozen=True)
class Choice(Parameter):
    options: tuple[str, ...]

    def checked(self, value: Any) -> str:
        return one_of(value, self.options, self.label)


@dataclass(frozen=True)
class Data(Parameter):
    """Points, ids and the like: checked by a function, and edited by handles rather than by one field."""

    check: Callable[[Any], Any]

    def checked(self, value: Any) -> Any:
        return self.check(value)

    def started(self, metre: float = 1.0) -> Any:
        return self.default if self.start is ... else np.multiply(self.start, metre).tolist()


@dataclass(frozen=True)
class FaceNames(Parameter):
    def checked(self, value: Any) -> tuple[str, ...]:
        if not isinstance(value, tuple | list) or len(value) > limits.MAX_POINTS:
            raise SetoutError(Reason.BAD_VALUE, f"{self.label} must be a short list of faces")
        return tuple(map(limits.face_name, value))


class Declared:
    """What shapes and features share. Each subclass is a frozen dataclass."""

    kind: ClassVar[str]
    # One line for its tooltip, and the name of one of Blender's icons.
    about: ClassVar[str]
    icon: ClassVar[str]
    since: ClassVar[int] = 1

    def __post_init__(self) -> None:
        for parameter in self.parameters():
            object.__setattr__(self, parameter.name, parameter.checked(getattr(self, parameter.name)))

    @classmethod
    @cache
    def parameters(cls: Any) -> tuple[Parameter, ...]:
        declared: Any = fields(cls)
        return tuple(replace(item.type.__metadata__[0], name=item.name, default=item.default) for item in declared)

    @classmethod
    def editable(cls) -> list[Parameter]:
        return [parameter for parameter in cls.parameters() if not parameter.hidden]

    @classmethod
    def started(cls, metre: float = 1.0, **given: Any) -> Self:
        """With the given values, and the starting values of the rest in a scene where a metre is this long."""
        return cls(**{each.name: each.started(metre) for each in cls.editable() if each.name not in given}, **given)

    @property
    def values(self) -> dict[str, Any]:
        """What a user sees and may edit."""
        return {parameter.name: getattr(self, parameter.name) for parameter in self.editable()}

    def uses(self, name: str) -> bool:
        """Whether a parameter has any effect at present."""
        return True

    def check_names(self, names: Mapping[str, Any], *more: str) -> None:
        known = dict.fromkeys((*self.values, *more))
        if unknown := sorted(names.keys() - known.keys()):
            message = f"{self.kind.title()} has no value {unknown[0][:80]!r}; it has {', '.join(known)}"
            raise SetoutError(Reason.BAD_VALUE, message)

    def edited(self, **values: Any) -> Self:
        """With a user's values, which may bring others along."""
        raise NotImplementedError

    def having(self, **values: Any) -> Self:
        return replace(self, **values)  # type: ignore[type-var]


Kind = TypeVar("Kind", bound=Declared)


def kind_named(kinds: Mapping[str, type[Kind]], name: object, what: str) -> type[Kind]:
    return kinds[one_of(name, tuple(kinds), what)]


def one_of(value: object, choices: tuple[str, ...], what: str) -> str:
    if isinstance(value, str) and value.upper() in choices:
        return value.upper()
    given = repr(value[:40]) if isinstance(value, str) else type(value).__name__
    raise SetoutError(Reason.BAD_VALUE, f"{what} must be one of {', '.join(choices)}, not {given}")
