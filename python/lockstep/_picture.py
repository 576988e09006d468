"""A picture as an array that a notebook shows."""

import struct
import zlib

import numpy as np

from ._arrays import PlainResults


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


class Picture(PlainResults):
    """A NumPy array of (height, width, 3) uint8, top row first. A notebook shows it as an image."""

    def _repr_png_(self) -> bytes | None:
        if self.ndim != 3 or self.shape[2] != 3 or self.dtype != np.uint8 or self.size == 0:
            return None
        height, width, _ = self.shape
        # Each row begins with the number of its filter, and 0 is none.
        rows = np.pad(self.reshape(height, -1), ((0, 0), (1, 0)))
        bits, rgb = 8, 2
        return (
            b"\x89PNG\r\n\x1a\n"
            + _chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, bits, rgb, 0, 0, 0))
            + _chunk(b"IDAT", zlib.compress(rows.tobytes()))
            + _chunk(b"IEND", b"")
        )
