"""The text of a .map. It reads Standard and Valve 220, and writes what both TrenchBroom and func_godot read."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from ....model.errors import SetoutError
from ..limits import check_count, unreadable

# Every repeat is possessive, so that no text makes a pattern go back over it.
_GAP = r"\s*+(?:(?://|;).*+\s*+)*+"
_NUMBER = r"[-+]?+(?:\d++\.?+\d*+|\.\d++)(?:[eE][-+]?+\d++)?+"
_POINT = rf"\(\s*+{_NUMBER}\s++{_NUMBER}\s++{_NUMBER}\s*+\)"
_AXIS = rf"\[\s*+{_NUMBER}\s++{_NUMBER}\s++{_NUMBER}\s++{_NUMBER}\s*+\]"
# Later games add flags after the scales.
_ALIGNMENT = rf"(?:{_AXIS}\s*+{_AXIS}\s*+|{_NUMBER}\s++{_NUMBER}\s++){_NUMBER}(?:\s++{_NUMBER}){{2,8}}+"
# As in TrenchBroom, a backslash at the end of a line's last value is part of a path, and escapes nothing.
_QUOTED = r'"((?:[^"\\\n]++|\\\\|\\"(?![ \t]*+(?:[\n}]|\Z))|\\)*+)"'
# A value may run over several lines. It then has no quote in it, and ends a line, unlike one that was left open.
_LINES = r'"([^"]*+)"(?=[ \t]*+(?:[\n}]|//|\Z))'

_FACE = re.compile(rf'{_GAP}({_POINT}\s*+{_POINT}\s*+{_POINT})\s*+("[^"\n]*+"|\S++)\s++({_ALIGNMENT})', re.ASCII)
_PAIR = re.compile(rf"{_GAP}{_QUOTED}[ \t]*+(?:{_QUOTED}|{_LINES})", re.ASCII)
_NEXT = re.compile(rf"{_GAP}(.?)", re.ASCII)
_OTHER_KIND = re.compile(r"(patchDef\d?|brushDef\d?)\s*+\{[^}]*+\}")
_CONTROL = re.compile(r"[\x00-\x1f\x7f\x85\u2028\u2029]")
# To a parser that goes line by line, such a line in a value would be part of the map.
_FALSE_LINE = re.compile(r"\n(?=[ \t]*+[{}(/;])")
# Quake's gold and brown letters are bytes that are not UTF-8. They are held where its modern engines have them: from
# U+E080 on, for private use. Text that really has those characters is held as its bytes.
_AS_GLYPHS = {0xDC00 + byte: chr(0xE000 + byte) for byte in range(128, 256)}
_AS_GLYPHS |= {code: "".join(chr(0xE000 + byte) for byte in chr(code).encode()) for code in range(0xE080, 0xE100)}
_AS_BYTES = {0xE000 + byte: 0xDC00 + byte for byte in range(128, 256)}


class Brush(NamedTuple):
    """The text of each face's three points, of its texture's name, and of its alignment."""

    line: int
    points: tuple[str, ...]
    textures: tuple[str, ...]
    alignments: tuple[str, ...]


@dataclass
class Entity:
    line: int = 0
    keys: dict[str, str] = field(default_factory=dict)
    brushes: list[Brush] = field(default_factory=list)


class Parser:
    def __init__(self, text: str, warnings: list[str]) -> None:
        self._text, self._warnings = text, warnings
        self._at = self._count = self._counted_to = 0
        self._lines = 1

    def entities(self) -> list[Entity]:
        found = []
        while self._peek():
            self._open("'{' to start an entity")
            found.append(self._entity())
        if not found:
            raise unreadable("It has no entities")
        return found

    def _entity(self) -> Entity:
        entity = Entity(self._line())
        while (ahead := self._peek()) != "}":
            if ahead != '"':
                self._open(f"a key, a brush or '}}' in the entity of line {entity.line}")
                entity.brushes += self._brush()
            elif pair := _PAIR.match(self._text, self._at):
                key, value = (part.replace('\\"', '"') for part in pair.groups() if part is not None)
                if entity.keys.get(key, value) != value:
                    self._warnings.append(f"Line {self._line()} gives the key {key!r:.80} again, and its value is used")
                entity.keys[key], self._at = value, pair.end()
            else:
                raise self._expected("a key and its value, each in quotes")
        self._at += 1
        return entity

    def _brush(self) -> list[Brush]:
        line, faces = self._line(), []
        while face := _FACE.match(self._text, self._at):
            faces.append(face.groups())
            self._at = face.end()
        ahead, why = self._peek(), "it has no faces"
        if not faces and (other := _OTHER_KIND.match(self._text, self._at)):
            self._at = other.end()
            ahead, why = self._peek(), f"it is a {other[1]}, which Setout does not read"
        if ahead == "(":
            raise self._expected("three points of three numbers, a texture, and its Standard or Valve 220 alignment")
        if ahead != "}":
            raise self._expected(f"a face or '}}' in the brush of line {line}")
        self._at += 1
        if not faces:
            self._warnings.append(f"The brush at line {line} was skipped: {why}")
            return []
        points, textures, alignments = zip(*faces, strict=True)
        return [Brush(line, points, tuple([texture.strip('"') for texture in textures]), alignments)]

    def _peek(self) -> str:
        """Passes spaces and comments. At the end of the text, the next character is ""."""
        found = _NEXT.match(self._text, self._at)
        assert found is not None
        self._at = found.start(1)
        return found[1]

    def _open(self, what: str) -> None:
        if not self._text.startswith("{", self._at):
            raise self._expected(what)
        self._at += 1
        self._count += 1
        check_count(self._count, "brushes and entities")

    def _line(self) -> int:
        self._lines += self._text.count("\n", self._counted_to, self._at)
        self._counted_to = self._at
        return self._lines

    def _expected(self, what: str) -> SetoutError:
        found = self._text[self._at : self._at + 120].partition("\n")[0].strip()
        return unreadable(
            f"Line {self._line()} should have {what}, but {f'has {found!r}' if found else 'the file ends'}"
        )


def with_glyphs(text: str) -> str:
    """For text that was decoded with "surrogateescape", whose surrogates Blender cannot hold."""
    return text if text.isascii() else text.translate(_AS_GLYPHS)


def heading(text: str, name: str) -> str:
    """TrenchBroom names the Game and the Format in comments before the first entity."""
    found = re.search(rf"//[ \t]*+{name}:(.{{1,80}})", text[:1000].partition("{")[0])
    return found[1].strip() if found else ""


def numbers(text: str) -> list[float]:
    """Of points or an alignment that the parser has accepted."""
    return list(map(float, text.replace("(", " ").replace(")", " ").replace("[", " ").replace("]", " ").split()))


def spelled(*values: float) -> str:
    return " ".join(repr(value + 0.0).removesuffix(".0") for value in values)


def quotable(text: str, *, is_value: bool) -> str:
    """Parsers disagree on escapes, so nothing that would need one is written. Control codes are Quake's symbols."""
    text = re.sub("[\0\u2028\u2029]", " ", re.sub("\r\n?", "\n", text)).replace('"', "'")
    text = _FALSE_LINE.sub(r"\\n", text) if is_value else _CONTROL.sub(" ", text)
    return text[:-1] + "/" if text.endswith("\\") else text


def usable_texture(name: str) -> str:
    """func_godot takes round brackets for those of the points, and compilers see comments anywhere."""
    name = re.sub(r'["()]|//|^;', "_", _CONTROL.sub("_", name))
    return name.replace("\\", "/") if " " in name else name


def brush_text(brush: Brush) -> str:
    textures = (f'"{name}"' if " " in name or not name else name for name in brush.textures)
    return "\n".join(["{", *map(" ".join, zip(brush.points, textures, brush.alignments, strict=True)), "}"])


def map_text(entities: list[Entity], game: str, family: str) -> str:
    """func_godot reads line by line, and needs exactly these spaces."""
    flagged = any(
        len(each.split()) > 15 for entity in entities for brush in entity.brushes for each in brush.alignments
    )
    family = family or "Quake2" * flagged
    lines = [f"// Game: {quotable(game, is_value=False)}", f"// Format: {f'{family} (Valve)' if family else 'Valve'}"]
    for index, entity in enumerate(entities):
        lines += [f"// entity {index}", "{"]
        lines += [
            f'"{quotable(key, is_value=False)}" "{quotable(value, is_value=True)}"'
            for key, value in entity.keys.items()
        ]
        for number, brush in enumerate(entity.brushes):
            lines += [f"// brush {number}", brush_text(brush)]
        lines.append("}")
    text = "\n".join(lines) + "\n"
    return text if text.isascii() else text.translate(_AS_BYTES)
