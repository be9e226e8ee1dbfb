"""The only ways in which an object's model changes. Each carries the absolute new value, never an increment."""

from dataclasses import dataclass

from .frames import Frame
from .solids import Block


@dataclass(frozen=True)
class SetFrame:
    frame: Frame


@dataclass(frozen=True)
class SetBlock:
    block: Block


Command = SetFrame | SetBlock
