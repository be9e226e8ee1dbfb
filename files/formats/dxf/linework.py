"""The lines of a drawing's model space by layer, with its blocks inserted. Lengths are the file's own numbers."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ....model.errors import Reason, SetoutError
from ....model.vectors import Array
from ..limits import MAX_NESTING, unreadable
from . import library
from .strokes import RUNS

MAX_LINES = 2_000_000
# What a block draws on this layer is drawn on the layer of its insert.
_INHERITING = "0"


@dataclass
class Linework:
    # (n, 2, 3) for each.
    layers: dict[str, Array]
    hidden: set[str]
    # The code of $INSUNITS.
    unit: int
    # The radii of quarter circles, which in a plan are mostly door swings.
    swings: list[float]
    skipped: Counter[str]
    missing_blocks: set[str]


@dataclass(eq=False)
class _Block:
    """Layers go by their names in lower case, as CAD programs compare them."""

    own: dict[str, Array] = field(default_factory=dict)
    # The matrices of its inserts, by their block and layer.
    inserts: dict[tuple["_Block", str], list[Array]] = field(default_factory=lambda: defaultdict(list))
    count: int = 0
    depth: int = 0
    _lines: dict[str, Array] | None = None

    def lines(self) -> dict[str, Array]:
        if self._lines is None:
            parts = defaultdict(list, {layer: [lines] for layer, lines in self.own.items()})
            for (block, home), found in self.inserts.items():
                matrices = np.concatenate(found)
                for layer, lines in block.lines().items():
                    placed = lines.reshape(-1, 3) @ matrices[:, :3, :3] + matrices[:, 3:, :3]
                    parts[home if layer == _INHERITING else layer].append(placed.reshape(-1, 2, 3))
            self._lines = {layer: np.concatenate(each) for layer, each in parts.items()}
        return self._lines


def read(path: Path) -> Linework:
    document = library.opened(path)
    try:
        with np.errstate(all="ignore"):
            return _Reader(document).linework()
    except SetoutError:
        raise
    except Exception as error:  # ezdxf checks little of an entity until that is used.
        raise library.damaged(error) from None


class _Reader:
    def __init__(self, document: Any) -> None:
        self._document = document
        self._blocks: dict[str, _Block] = {}
        self._open: list[str] = []
        self._names = {layer.dxf.name.lower(): layer.dxf.name for layer in document.layers}
        self._found = Linework({}, set(), 0, [], Counter(), set())

    def linework(self) -> Linework:
        found, document = self._found, self._document
        for layer, lines in sorted(self._read(document.modelspace()).lines().items()):
            name = library.ezdxf().decode_dxf_unicode(self._names[layer])
            if not np.isfinite(lines).all():
                raise unreadable(f"A point on the layer '{name}' is not a finite number")
            if len(lines := lines[(lines[:, 0] != lines[:, 1]).any(axis=1)]):
                found.layers[name] = lines
            if layer in document.layers and ((entry := document.layers.get(layer)).is_off() or entry.is_frozen()):
                found.hidden.add(name)
        # Release 12 has no such variable, and ezdxf fills in metres where a file has no header at all.
        found.unit = document.header.get("$INSUNITS", 0) if document.dxfversion > "AC1009" else 0
        return found

    def _read(self, entities: Any) -> _Block:
        block, straight, runs = _Block(), defaultdict(list), defaultdict(list)
        for entity in entities:
            kind, values = entity.DXFTYPE, entity.dxf
            if kind not in RUNS and kind != "INSERT":
                self._found.skipped[entity.dxftype()] += 1
                continue
            if values.hasattr("invisible") and values.invisible:
                continue
            self._names.setdefault(layer := values.layer.lower(), values.layer)
            if kind == "LINE":
                straight[layer].append(values.start.xyz + values.end.xyz)
                block.count += 1
            elif kind == "INSERT":
                self._insert(entity, block, layer)
            else:
                for run in RUNS[kind](entity):
                    runs[layer].append(run)
                    block.count += len(run)
                _check_count(block.count)
                if kind == "ARC" and abs((values.end_angle - values.start_angle) % 360 - 90) < 10:
                    self._found.swings.append(values.radius)
        _check_count(block.count)
        for layer in {*straight, *runs}:
            starts, ends = ([run[part] for run in runs[layer]] or [np.empty((0, 3))] for part in np.s_[:-1, 1:])
            chords = np.stack((np.concatenate(starts), np.concatenate(ends)), axis=1)
            block.own[layer] = np.concatenate((np.reshape(straight[layer], (-1, 2, 3)), chords))
        return block

    def _insert(self, insert: Any, host: _Block, layer: str) -> None:
        values = insert.dxf
        block = self._named(values.name)
        host.depth = max(host.depth, block.depth + 1)
        _check_depth(host.depth)
        if not block.count:
            return
        columns = max(values.column_count, 1) if values.column_spacing else 1
        rows = max(values.row_count, 1) if values.row_spacing else 1
        host.count += block.count * columns * rows
        _check_count(host.count)
        matrices = np.reshape(list(insert.matrix44()), (1, 4, 4))
        if columns * rows > 1:
            row, column = np.divmod(np.arange(columns * rows), columns)
            steps = (column * values.column_spacing + 1j * row * values.row_spacing) * 1j ** (values.rotation / 90)
            matrices, axes = np.repeat(matrices, len(steps), axis=0), insert.ocs()
            matrices[:, 3, :3] += np.outer(steps.real, axes.ux.xyz) + np.outer(steps.imag, axes.uy.xyz)
        host.inserts[block, layer].append(matrices)

    def _named(self, name: str) -> _Block:
        if (key := name.lower()) not in self._blocks:
            if key in self._open:
                raise SetoutError(Reason.OVER_LIMIT, f"The block '{name:.80}' is nested in itself, without end")
            self._open.append(key)
            _check_depth(len(self._open))
            layout = self._document.blocks.get(name)
            if layout is None or (layout.block_record.is_xref and not len(layout)):
                self._found.missing_blocks.add(name[:80])
            self._blocks[key] = self._read(layout or ())
            self._open.pop()
        return self._blocks[key]


def _check_depth(depth: int) -> None:
    if depth > MAX_NESTING:
        raise SetoutError(Reason.OVER_LIMIT, f"Its blocks are nested more than {MAX_NESTING} deep. Explode some")


def _check_count(count: int) -> None:
    if count > MAX_LINES:
        message = f"With its blocks and curves it has over {MAX_LINES:,} lines. Save the part that you need"
        raise SetoutError(Reason.OVER_LIMIT, message)
