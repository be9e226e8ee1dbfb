"""Binary FBX as a tree of records. Values that Setout has no need to look into stay bytes."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

_FIRST_RECORD = 27
_FOOTER_BEFORE_PADDING, _FOOTER_AFTER_PADDING = 20, 140
_FIXED_SIZES = {b"B": 1, b"C": 1, b"Z": 1, b"Y": 2, b"I": 4, b"F": 4, b"L": 8, b"D": 8}


class Id(int):
    """A number that is written with 64 bits."""


@dataclass(slots=True)
class Record:
    kind: bytes
    # Each as it stands in the file, from its type code on.
    values: list[bytes]
    # A record with an empty list of children differs from one with none.
    children: list["Record"] | None = None

    def child(self, kind: bytes) -> "Record":
        return next(each for each in self.children or () if each.kind == kind)

    def id(self, index: int = 0) -> Id:
        return Id(struct.unpack_from("<q", self.values[index], 1)[0])

    def text(self, index: int) -> str:
        return self.values[index][5:].decode(errors="replace")


def record(kind: str, *values: Any, children: list[Record] | None = None) -> Record:
    return Record(kind.encode(), [encoded(value) for value in values], children)


def encoded(value: Any) -> bytes:
    if isinstance(value, str):
        data = value.encode()
        return struct.pack("<cI", b"S", len(data)) + data
    if isinstance(value, float):
        return struct.pack("<cd", b"D", value)
    if isinstance(value, np.ndarray):
        code, dtype = (b"d", "<f8") if value.dtype.kind == "f" else (b"i", "<i4")
        data = value.astype(dtype).tobytes()
        return struct.pack("<cIII", code, value.size, 0, len(data)) + data
    return struct.pack("<cq", b"L", value) if isinstance(value, Id) else struct.pack("<ci", b"I", value)


class File:
    def __init__(self, content: bytes) -> None:
        (version,) = struct.unpack_from("<I", content, _FIRST_RECORD - 4)
        self._header = struct.Struct("<QQQB" if version >= 7500 else "<IIIB")
        self._content = content
        records, self._footer_at = self._read(_FIRST_RECORD)
        self.root = Record(b"", [], records)

    def to_bytes(self) -> bytearray:
        content, result = self._content, bytearray(self._content[:_FIRST_RECORD])
        self._write(self.root.children or (), result)
        result += content[self._footer_at : self._footer_at + _FOOTER_BEFORE_PADDING]
        return result + bytes(16 - len(result) % 16) + content[-_FOOTER_AFTER_PADDING:]

    def _read(self, at: int) -> tuple[list[Record], int]:
        """Up to and including the empty record that ends a list."""
        content, found = self._content, list[Record]()
        while True:
            end, count, _, kind_size = self._header.unpack_from(content, at)
            at += self._header.size
            if not end:
                return found, at
            found.append(Record(content[at : at + kind_size], []))
            at += kind_size
            for _ in range(count):
                size = _size_at(content, at)
                found[-1].values.append(content[at : at + size])
                at += size
            if at < end:
                found[-1].children, at = self._read(at)

    def _write(self, records: Sequence[Record], result: bytearray) -> None:
        """Every record starts with the offset of its own end."""
        empty = bytes(self._header.size)
        for each in records:
            start, values = len(result), b"".join(each.values)
            result += empty + each.kind + values
            if each.children is not None:
                self._write(each.children, result)
            self._header.pack_into(result, start, len(result), len(each.values), len(values), len(each.kind))
        result += empty


def _size_at(content: bytes, at: int) -> int:
    code = content[at : at + 1]
    if code in _FIXED_SIZES:
        return 1 + _FIXED_SIZES[code]
    # Text and raw data start with their length. An array starts with its count and its encoding, then that.
    length_at = 1 if code in (b"S", b"R") else 9
    return length_at + 4 + int(struct.unpack_from("<I", content, at + length_at)[0])
