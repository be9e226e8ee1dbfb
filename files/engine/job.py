"""What a format's writer is given, and what an export is asked for."""

from dataclasses import dataclass

from ...scene.origin.origins import Origin
from ...scene.snapshot.nodes import Node
from ...scene.snapshot.scratch import Scratch
from ..formats.report import Report


@dataclass(frozen=True)
class ExportOptions:
    # None leaves it to the format.
    collision: bool | None = None
    world_uvs: bool = False
    keep_names: bool = False
    candela: bool = False


@dataclass
class Job(Report):
    nodes: list[Node]
    origin: Origin
    metres_per_unit: float
    options: ExportOptions
    scratch: Scratch
