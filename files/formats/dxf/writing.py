"""A drawing as DXF, at true coordinates."""

import cmath
import math
import re
from pathlib import Path
from typing import Any

from ....model.solids.shapes.flat.polygons import Outline, area_of
from ..plans.drawing import CAPITAL, DIMENSION, LAYERS, WALL, Dimension, Drawing, Text
from ..units import UNITS
from . import library
from .sizes import CODES

_STYLE, _GREY = "Setout", 8


def write(drawing: Drawing, path: Path) -> None:
    writer = _Writer(drawing)
    writer.fill(drawing.walls)
    for layer in LAYERS:
        rings = [ring + ring[:1] for ring in drawing.walls] if layer == WALL else []
        for run in (*rings, *drawing.strokes.get(layer, ())):
            writer.line(run, layer.name)
    for text in drawing.texts:
        writer.text(text)
    for dimension in drawing.dimensions:
        writer.dimension(dimension)
    writer.document.saveas(path)


class _Writer:
    def __init__(self, drawing: Drawing) -> None:
        unit = drawing.measures.unit
        self._drawing, self._metres = drawing, UNITS[unit]
        code = next(code for code, name in CODES.items() if name == unit)
        self.document = document = library.ezdxf().new("R2013", units=code)
        self._space = document.modelspace()
        for layer in LAYERS:
            document.layers.add(layer.name, color=layer.cad_colour, lineweight=round(100 * layer.weight))
        document.styles.add(_STYLE, font="arial.ttf")
        # Its sizes are millimetres of paper. A label may be moved off the middle without a leader.
        sizes = {"dimscale": drawing.mm / self._metres, "dimtsz": 1.0, "dimexo": 1.5, "dimexe": 1.5, "dimgap": 0.3}
        text = {
            "dimtxsty": _STYLE,
            "dimtxt": 2.5 * CAPITAL,
            "dimtmove": 2,
            "dimtad": 0,
            "dimdsep": ord("."),
            "dimzin": 0,
        }
        document.dimstyles.new(_STYLE, dxfattribs=sizes | text | {"dimlfac": 1.0, "dimtih": 0, "dimtoh": 0})
        low, high = map(self._xy, drawing.bounds)
        self._space.reset_extents((*low, 0), (*high, 0))
        document.set_modelspace_vport(1.1 * math.dist(low, high), self._xy(sum(drawing.bounds) / 2))

    def fill(self, rings: list[Outline]) -> None:
        if rings:
            hatch = self._space.add_hatch(color=_GREY, dxfattribs={"layer": WALL.name})
            for ring in rings:
                hatch.paths.add_polyline_path(map(self._xy, ring), flags=int(area_of(ring) > 0))

    def line(self, run: Outline, layer: str) -> None:
        is_closed = len(run) > 2 and run[0] == run[-1]
        points = map(self._xy, run[: len(run) - is_closed])
        self._space.add_lwpolyline(points, "xy", close=is_closed, dxfattribs={"layer": layer})

    def text(self, text: Text) -> None:
        from ezdxf.enums import TextEntityAlignment

        height, values = text.size * CAPITAL / self._metres, {"layer": text.layer.name, "style": _STYLE}
        entity = self._space.add_text(
            _literal(text.text), height=height, rotation=_degrees(text.way), dxfattribs=values
        )
        align = TextEntityAlignment.MIDDLE_LEFT if text.is_flush_left else TextEntityAlignment.MIDDLE_CENTER
        entity.set_placement(self._xy(text.anchor), align=align)

    def dimension(self, dimension: Dimension) -> None:
        """It measures for itself, so it stays right if someone stretches it. Feet and inches are given as text."""
        label = dimension.label
        values: dict[str, Any] = {"dimtxt": label.size * CAPITAL / self._drawing.mm}
        values["dimdec"] = len(label.text.partition(".")[2])
        if abs(dimension.line[0] - dimension.start) < self._drawing.mm:
            values |= {"dimse1": 1, "dimse2": 1}
        self._space.add_linear_dim(
            *map(self._xy, (dimension.through, dimension.start, dimension.end)),
            location=self._xy(label.at),
            text=label.text if self._drawing.measures.is_imperial else "<>",
            angle=_degrees(dimension.way),
            dimstyle=_STYLE,
            override=values,
            dxfattribs={"layer": DIMENSION.name},
        ).render()

    def _xy(self, point: complex) -> tuple[float, float]:
        true = (point + self._drawing.origin) / self._metres
        return round(true.real, 7) + 0.0, round(true.imag, 7) + 0.0


def _degrees(way: complex) -> float:
    return round(math.degrees(cmath.phase(way)), 9) + 0.0


def _literal(text: str) -> str:
    """To CAD programs %%d is a degree sign, %< starts a field, ^J is a new line, and \\U+00B2 is a letter."""
    text = re.sub(r"\\(?=[UuMm]\+)", r"\\U+005C", text).replace("^", "^ ")
    return text.replace("%", "%%%") if re.search("%[%<]", text) else text
