"""Builds flat-shaded, vertex-coloured meshes from simple solids."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from glb import Glb

Point = tuple[float, float, float]
Place = Callable[[Point], Point]


def at(x: float = 0, y: float = 0, z: float = 0, yaw: float = 0, roll: float = 0, pitch: float = 0) -> Place:
    """Turns by degrees about z, x and y in that order, and then moves."""

    def turned(a: float, b: float, degrees: float) -> tuple[float, float]:
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        return a * cos - b * sin, a * sin + b * cos

    def place(point: Point) -> Point:
        px, py = turned(point[0], point[1], roll)
        py, pz = turned(py, point[2], pitch)
        pz, px = turned(pz, px, yaw)
        return px + x, py + y, pz + z

    return place


@dataclass
class Mesh:
    name: str
    # By material: each triangle with its colour.
    triangles: dict[str, list[tuple[Sequence[Point], Point]]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.chance = random.Random(self.name)

    def face(self, corners: Sequence[Point], color: int, material: str = "Painted", vary: float = 0.05) -> None:
        shade = 1 + self.chance.uniform(-vary, vary)
        red, green, blue = (min(1.0, (color >> shift & 255) / 255 * shade) ** 2.2 for shift in (16, 8, 0))
        corners = [corner for index, corner in enumerate(corners) if math.dist(corner, corners[index - 1]) > 1e-6]
        for index in range(2, len(corners)):
            triangle = (corners[0], corners[index - 1], corners[index])
            self.triangles.setdefault(material, []).append((triangle, (red, green, blue)))

    def box(self, size: Point, place: Place, color: int, material: str = "Painted") -> None:
        """Stands on the origin."""
        width, height, depth = size
        corners = [place(((i & 1) * width - width / 2, (i >> 1 & 1) * height, (i >> 2) * depth - depth / 2)) for i in range(8)]
        for face in ((0, 4, 6, 2), (1, 3, 7, 5), (0, 1, 5, 4), (2, 6, 7, 3), (0, 2, 3, 1), (4, 5, 7, 6)):
            self.face([corners[index] for index in face], color, material)

    def lathe(
        self,
        profile: Sequence[tuple[float, float]],
        sides: int,
        place: Place,
        color: int,
        material: str = "Painted",
        rough: float = 0,
    ) -> None:
        """Turns radii and heights, from the bottom up, about the vertical. `rough` shakes the vertices."""

        def ring(radius: float, height: float) -> list[Point]:
            def point(side: int) -> Point:
                angle, shake = math.tau * (side + 0.5) / sides, rough if radius else 0
                reach = radius * (1 + self.chance.uniform(-shake, shake))
                lift = radius * self.chance.uniform(-shake, shake) / 2
                return place((reach * math.cos(angle), height + lift, -reach * math.sin(angle)))

            return [point(side) for side in range(sides)]

        rings = [ring(*level) for level in profile]
        for low, high in zip(rings, rings[1:]):
            for side in range(sides):
                after = (side + 1) % sides
                self.face([low[side], low[after], high[after], high[side]], color, material)

    def blob(self, radius: float, height: float, place: Place, color: int, sides: int = 7) -> None:
        """A lumpy ball about the origin."""
        profile = [(0, -1), (0.7, -0.72), (1, -0.1), (0.85, 0.5), (0.45, 0.88), (0, 1)]
        self.lathe([(r * radius, y * height) for r, y in profile], sides, place, color, rough=0.14)

    def attributes(self, file: Glb, corners: list[Point], colors: list[Point]) -> dict[str, int]:
        """Without normals, which a reader takes as flat."""
        return {"POSITION": file.add([[round(value, 4) for value in corner] for corner in corners]), "COLOR_0": file.add(colors)}

    def nodes(self, file: Glb) -> dict[str, object]:
        return {"scenes": [{"nodes": [0]}], "nodes": [{"name": self.name, "mesh": 0}]}

    def glb(self) -> bytes:
        file, primitives = Glb(), []
        for index, triangles in enumerate(self.triangles.values()):
            corners = [corner for corners, _ in triangles for corner in corners]
            colors = [color for _, color in triangles for _ in range(3)]
            primitives.append({"attributes": self.attributes(file, corners, colors), "material": index})
        materials = [{"name": name, "pbrMetallicRoughness": {"metallicFactor": 0}} for name in self.triangles]
        return file.packed(self.nodes(file) | {"meshes": [{"name": self.name, "primitives": primitives}], "materials": materials})
