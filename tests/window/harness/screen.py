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


def save_png(pixels, path, then=(), seconds=2):
    """With further pictures in `then`, an animation that loops. Blender's Python has no library that writes one."""

    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    def packed(picture):
        return zlib.compress(b"".join(b"\0" + row.tobytes() for row in picture[::-1].astype(np.uint8)))

    def timing(number):
        return chunk(b"fcTL", struct.pack(">5I2H2B", number, width, height, 0, 0, seconds, 1, 0, 0))

    height, width, _ = pixels.shape
    chunks = [chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))]
    if then:
        chunks += [chunk(b"acTL", struct.pack(">II", 1 + len(then), 0)), timing(0)]
    chunks.append(chunk(b"IDAT", packed(pixels)))
    for number, picture in enumerate(then, 1):
        chunks += [timing(2 * number - 1), chunk(b"fdAT", struct.pack(">I", 2 * number) + packed(picture))]
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(chunks) + chunk(b"IEND", b""))
