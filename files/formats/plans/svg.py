"""A drawing as SVG. Its units are millimetres of paper, so it prints to scale."""

import cmath
import math
from collections.abc import Iterable
from pathlib import Path
from xml.etree import ElementTree

from ....model.solids.shapes.flat.polygons import Outline
from .drawing import CAPITAL, DIMENSION, LAYERS, WALL, Drawing, Text, one_line

_MARGIN, _TICK, _FILL = 10, 1.0, "#4a4a4a"


def write(drawing: Drawing, path: Path) -> None:
    paper = _Paper(drawing)
    width, height = paper.size
    root = ElementTree.Element("svg", xmlns="http://www.w3.org/2000/svg", width=f"{width}mm", height=f"{height}mm")
    root.attrib |= {"viewBox": f"0 0 {width} {height}", "font-family": "Arial, Helvetica, sans-serif"}
    ElementTree.SubElement(root, "title").text = one_line(drawing.title)
    ElementTree.SubElement(root, "rect", width=str(width), height=str(height), fill="#ffffff")
    strokes = {**drawing.strokes, DIMENSION: list(_dimension_lines(drawing))}
    texts = drawing.texts + [each.label for each in drawing.dimensions]
    for layer in LAYERS:
        group = ElementTree.Element("g", id=layer.name)
        pen = {"stroke": layer.colour, "stroke-width": str(layer.weight), "stroke-linecap": "round"}
        if layer == WALL and drawing.walls:
            outlines = paper.path(ring + ring[:1] for ring in drawing.walls)
            ElementTree.SubElement(group, "path", pen | {"fill-rule": "evenodd"}, d=outlines, fill=_FILL)
        if runs := strokes.get(layer):
            ElementTree.SubElement(group, "path", pen | {"stroke-linejoin": "round"}, d=paper.path(runs), fill="none")
        group.extend([paper.text(text) for text in texts if text.layer == layer])
        if len(group):
            root.append(group)
    ElementTree.indent(root)
    ElementTree.ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)


def _dimension_lines(drawing: Drawing) -> Iterable[Outline]:
    for dimension in drawing.dimensions:
        yield dimension.line
        tick = dimension.way * (1 + 1j) * _TICK * drawing.mm
        for point, end in zip((dimension.start, dimension.end), dimension.line, strict=True):
            yield [end - tick, end + tick]
            if abs(end - point) > 2 * drawing.mm:
                step = (end - point) / abs(end - point) * 1.5 * drawing.mm
                yield [point + step, end + step]


class _Paper:
    def __init__(self, drawing: Drawing) -> None:
        low, high = drawing.bounds
        self._mm, self._corner = drawing.mm, complex(low.real, high.imag)
        self.size = [math.ceil(side / drawing.mm) + 2 * _MARGIN for side in ((high - low).real, (high - low).imag)]

    def path(self, runs: Iterable[Outline]) -> str:
        parts = []
        for run in runs:
            is_closed = len(run) > 2 and run[0] == run[-1]
            points = (",".join(self._xy(point)) for point in run[: len(run) - is_closed])
            parts.append(f"M {' L '.join(points)}{' Z' * is_closed}")
        return " ".join(parts)

    def text(self, text: Text) -> ElementTree.Element:
        x, y = self._xy(text.anchor - text.way * 1j * text.size * CAPITAL / 2)
        element = ElementTree.Element("text", x=x, y=y, fill=text.layer.colour)
        element.set("font-size", _number(text.size / self._mm))
        element.set("text-anchor", "start" if text.is_flush_left else "middle")
        if (angle := _number(-math.degrees(cmath.phase(text.way)))) != "0":
            element.set("transform", f"rotate({angle} {x} {y})")
        element.text = text.text
        return element

    def _xy(self, point: complex) -> tuple[str, str]:
        place = (point - self._corner) / self._mm
        return _number(_MARGIN + place.real), _number(_MARGIN - place.imag)


def _number(value: float) -> str:
    return f"{round(value, 3) + 0.0:.12g}"
