"""Reads what the X server shows. Blender's own screenshot operator gives black on Xvfb."""

import struct
import zlib
from pathlib import Path

import numpy as np


class Screen:
    def __init__(self, path):
        self._path = path

    def pixels(self):
        """RGB bytes as [y, x], from the bottom left like Blender's window coordinates."""
        dump = self._path.read_bytes()  # in X's window dump format, which ends with the rows
        width, height = struct.unpack_from(">II", dump, 16)
        rows = np.frombuffer(dump, np.uint8, offset=len(dump) - 4 * width * height).reshape(height, width, 4)
        return rows[::-1, :, 2::-1]


def save_png(pixels, path):
    """Blender's Python has no imaging library."""

    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    height, width, _ = pixels.shape
    rows = b"".join(b"\0" + row.tobytes() for row in pixels[::-1].astype(np.uint8))
    chunks = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)), chunk(b"IDAT", zlib.compress(rows))
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(chunks) + chunk(b"IEND", b""))
