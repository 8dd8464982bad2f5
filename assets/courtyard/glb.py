"""Writes GLB files."""

import json
import struct
from collections.abc import Sequence

TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Glb:
    def __init__(self) -> None:
        self.binary = b""
        self.views: list[dict[str, int]] = []
        self.accessors: list[dict[str, object]] = []

    def add(self, rows: Sequence[Sequence[float]], whole: bool = False) -> int:
        """Stores rows of floats, or of `whole` bytes, and returns their accessor."""
        width = len(rows[0])
        data = b"".join(struct.pack(f"<{width}{'B' if whole else 'f'}", *row) for row in rows)
        self.views.append({"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)})
        self.accessors.append(
            {"bufferView": len(self.views) - 1, "componentType": 5121 if whole else 5126, "count": len(rows), "type": TYPES[width]}
            | {"min": [min(column) for column in zip(*rows)], "max": [max(column) for column in zip(*rows)]}
        )
        self.binary += data
        return len(self.accessors) - 1

    def packed(self, document: dict[str, object]) -> bytes:
        data = {"accessors": self.accessors, "bufferViews": self.views, "buffers": [{"byteLength": len(self.binary)}]}
        text = json.dumps({"asset": {"version": "2.0"}} | document | data, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        header = struct.pack("<4s3I4s", b"glTF", 2, 28 + len(text) + len(self.binary), len(text), b"JSON")
        return header + text + struct.pack("<I4s", len(self.binary), b"BIN\0") + self.binary
