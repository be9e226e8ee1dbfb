"""What a format's writer is given, and what an export is asked for."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ...scene.origin.origins import Origin
from ...scene.snapshot.nodes import Node
from ...scene.snapshot.scratch import Scratch

_MOST_NAMED = 5


@dataclass(frozen=True)
class ExportOptions:
    # None leaves it to the format.
    collision: bool | None = None
    world_uvs: bool = False
    keep_names: bool = False
    candela: bool = False


@dataclass(frozen=True)
class Job:
    nodes: list[Node]
    origin: Origin
    metres_per_unit: float
    options: ExportOptions
    scratch: Scratch
    warnings: list[str] = field(default_factory=list)

    def warn(self, text: str, nodes: Iterable[Node]) -> None:
        """If there are any nodes. Their labels go in place of `{}`."""
        labels = sorted({f"'{node.label}'" for node in nodes})
        more = f" and {len(labels) - _MOST_NAMED} more" if len(labels) > _MOST_NAMED else ""
        if labels:
            self.warnings.append(text.format(", ".join(labels[:_MOST_NAMED]) + more))
