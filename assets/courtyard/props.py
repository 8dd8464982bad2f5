"""The courtyard's models, in metres, each standing on its origin."""

import math

from shapes import Mesh, at

STONE, PALE_STONE, DARK_STONE = 0xB9AC98, 0xD6CBB6, 0x8E8678
WOOD, DARK_WOOD, IRON = 0xB07C48, 0x6E4A2E, 0x4A4A55
LEAVES = (0x6FA23E, 0x86B547, 0x5A9040)
RED, GOLD, CREAM = 0xB8382F, 0xE9B64A, 0xF1E6CC


def tree() -> Mesh:
    mesh = Mesh("tree")
    mesh.lathe([(0.42, 0), (0.26, 0.4), (0.2, 1.8), (0.14, 3.2)], 6, at(), DARK_WOOD, rough=0.08)
    for yaw in (20, 150, 260):
        mesh.lathe([(0.12, 0), (0.05, 1.5)], 5, at(0, 1.8, 0, yaw, 42), DARK_WOOD)
    crowns = [(0, 4.3, 0, 1.5), (1.2, 3.3, 0.4, 1.15), (-1.15, 3.4, 0.55, 1.1), (0.1, 3.35, -1.2, 1.2), (0.1, 3.2, 1.2, 0.9)]
    for index, (x, y, z, radius) in enumerate(crowns):
        mesh.blob(radius, radius * 0.8, at(x, y, z, index * 50), LEAVES[index % 3])
    return mesh


def pine() -> Mesh:
    mesh = Mesh("pine")
    mesh.lathe([(0.3, 0), (0.2, 1.6)], 5, at(), DARK_WOOD)
    for tier, color in enumerate((0x35684A, 0x3D7550, 0x478256, 0x528E5A)):
        radius = 2.1 - tier * 0.43
        mesh.lathe([(0, 0.3), (radius, 0), (0, 2.6)], 7, at(0, 1.3 + tier * 1.4, 0, tier * 25), color, rough=0.1)
    return mesh


def bush() -> Mesh:
    mesh = Mesh("bush")
    for index, (x, z, radius) in enumerate([(0, 0, 0.6), (0.55, 0.15, 0.42), (-0.45, 0.25, 0.4)]):
        mesh.blob(radius, radius * 0.85, at(x, radius * 0.6, z, index * 40), LEAVES[(index + 2) % 3], 6)
    return mesh


def flowers() -> Mesh:
    mesh = Mesh("flowers")
    for blade in range(9):
        place = at(0.14 * math.cos(blade * 2.4), 0, 0.14 * math.sin(blade * 2.4), blade * 137, 6 + blade * 2.5)
        height = 0.3 + blade % 3 * 0.08
        mesh.lathe([(0.035, 0), (0, height)], 3, place, LEAVES[blade % 3])
        if blade % 3 == 2:
            mesh.lathe([(0, height - 0.06), (0.07, height), (0, height + 0.03)], 5, place, (CREAM, GOLD, 0xE8788A)[blade // 3])
    return mesh


def rock() -> Mesh:
    mesh = Mesh("rock")
    mesh.blob(0.7, 0.5, at(0, 0.2), 0x9A978E, 6)
    mesh.blob(0.35, 0.25, at(0.7, 0.08, 0.3), DARK_STONE, 5)
    return mesh


def mountain() -> Mesh:
    mesh = Mesh("mountain")
    mesh.lathe([(30, -2), (21, 8), (13, 19), (6, 27), (0, 34)], 9, at(), 0x74849A, rough=0.2)
    return mesh


def barrel() -> Mesh:
    mesh = Mesh("barrel")
    staves = [(0, 0), (0.36, 0), (0.44, 0.3), (0.46, 0.52), (0.44, 0.75), (0.36, 1.05), (0.32, 1.05), (0.32, 1), (0, 1)]
    mesh.lathe(staves, 10, at(), WOOD)
    for low, high in (((0.415, 0.16), (0.44, 0.25)), ((0.44, 0.8), (0.415, 0.89))):
        mesh.lathe([(0.3, low[1]), low, high, (0.3, high[1])], 10, at(), IRON, "Iron")
    return mesh


def crate() -> Mesh:
    mesh = Mesh("crate")
    mesh.box((0.92, 0.96, 0.92), at(0, 0.02), 0xC89A5E)
    for yaw in range(0, 360, 90):
        side = at(yaw=yaw)
        mesh.box((0.13, 1, 0.13), at(*side((0.435, 0, 0.435))), 0x96663A)
        for height in (0, 0.87):
            mesh.box((0.74, 0.13, 0.13), at(*side((0, height, 0.435)), yaw), 0x96663A)
        mesh.box((0.11, 1.08, 0.04), at(*side((0.38, 0.12, 0.465)), yaw, 45), 0xA87644)
    return mesh


def bench() -> Mesh:
    mesh = Mesh("bench")
    for x in (-0.7, 0.7):
        mesh.box((0.2, 0.4, 0.5), at(x), DARK_STONE)
    for z in (-0.19, 0, 0.19):
        mesh.box((2, 0.08, 0.17), at(0, 0.4, z), WOOD)
    return mesh


def fountain() -> Mesh:
    mesh = Mesh("fountain")
    mesh.lathe([(2.9, 0), (2.9, 0.14), (0, 0.14)], 8, at(), DARK_STONE)
    mesh.lathe([(2.4, 0.14), (2.4, 0.62), (2.52, 0.66), (2.52, 0.8), (2.1, 0.8), (2.1, 0.2)], 8, at(), PALE_STONE)
    mesh.lathe([(2.1, 0.2), (0, 0.2)], 8, at(), 0x3F8790)
    stem = [(0.55, 0.2), (0.5, 0.8), (0.26, 1), (0.22, 1.55), (1, 1.85), (1.06, 2), (0.9, 2), (0.2, 1.85), (0.14, 2.4)]
    mesh.lathe([*stem, (0.3, 2.6), (0.12, 2.8), (0, 3)], 8, at(), PALE_STONE)
    for radius, height in ((2.1, 0.62), (0.8, 1.97)):
        mesh.lathe([(radius, height), (0, height)], 8, at(), 0xFFFFFF, "Water")
    for yaw in range(0, 360, 90):
        mesh.lathe([(0.09, 0.62), (0.04, 1.97)], 4, at(*at(yaw=yaw)((1.02, 0, 0))), 0xFFFFFF, "Water")
    return mesh


def battlement() -> Mesh:
    """Two metres of a wall's top."""
    mesh = Mesh("battlement")
    mesh.box((2, 0.22, 1.5), at(), PALE_STONE)
    mesh.box((1.1, 0.75, 0.5), at(0, 0.22, -0.45), STONE)
    mesh.box((1.22, 0.12, 0.62), at(0, 0.97, -0.45), PALE_STONE)
    for x in (-0.5, 0.5):
        mesh.box((0.26, 0.26, 1.42), at(x, -0.26), DARK_STONE)
    return mesh


def spire() -> Mesh:
    """The top of a tower five metres across."""
    mesh = Mesh("spire")
    mesh.lathe([(2.5, -0.6), (2.95, 0), (2.95, 0.5), (0, 0.5)], 12, at(), PALE_STONE)
    for tier, (radius, color) in enumerate(((3.3, 0xB5523A), (2.35, 0xC05E40), (1.45, 0xB5523A))):
        mesh.lathe([(0, 0), (radius, 0), (max(0, radius - 1.15) if tier < 2 else 0, 1.3 if tier < 2 else 2.3)], 12, at(0, 0.5 + tier * 1.2), color)
    mesh.lathe([(0.05, 5), (0.05, 6.8), (0, 6.95)], 4, at(), DARK_WOOD)
    mesh.box((1.2, 0.55, 0.03), at(0.62, 6.15), GOLD)
    return mesh


def banner() -> Mesh:
    """Hangs from its origin on a wall that faces +z."""
    mesh = Mesh("banner")
    mesh.box((1.4, 0.08, 0.08), at(0, 0, 0.16), DARK_WOOD)
    for x in (-0.62, 0.62):
        mesh.box((0.05, 0.05, 0.16), at(x, 0.015, 0.08), IRON, "Iron")
    mesh.face([(-0.55, 0, 0.16), (-0.55, -2, 0.12), (0, -2.45, 0.12), (0.55, -2, 0.12), (0.55, 0, 0.16)], RED)
    mesh.face([(0, -0.65, 0.17), (-0.3, -1.1, 0.16), (0, -1.55, 0.15), (0.3, -1.1, 0.16)], GOLD)
    mesh.face([(-0.55, -0.18, 0.17), (-0.55, -0.28, 0.17), (0.55, -0.28, 0.17), (0.55, -0.18, 0.17)], GOLD)
    return mesh


def lantern() -> Mesh:
    """On a wall that faces +z."""
    mesh = Mesh("lantern")
    mesh.box((0.14, 0.5, 0.04), at(0, 0.1, 0.02), IRON, "Iron")
    mesh.box((0.05, 0.05, 0.5), at(0, 0.5, 0.25), IRON, "Iron")
    mesh.lathe([(0, 0.32), (0.25, 0.32), (0.04, 0.5)], 4, at(0, 0, 0.42), IRON, "Iron")
    mesh.lathe([(0.13, -0.02), (0.19, 0.32)], 4, at(0, 0, 0.42), 0xFFFFFF, "Lamp")
    mesh.lathe([(0, -0.12), (0.16, -0.02), (0, -0.02)], 4, at(0, 0, 0.42), IRON, "Iron")
    return mesh


def stall() -> Mesh:
    mesh = Mesh("stall")
    for x in (-1.4, 1.4):
        mesh.box((0.12, 2.7, 0.12), at(x, 0, -0.8), DARK_WOOD)
        mesh.box((0.12, 2.15, 0.12), at(x, 0, 0.8), DARK_WOOD)
    mesh.box((2.7, 0.8, 0.8), at(0, 0, 0.35), WOOD)
    mesh.box((2.9, 0.08, 1), at(0, 0.8, 0.35), 0xC89A5E)
    for stripe in range(7):
        x, color = (stripe - 3) * 0.46, CREAM if stripe % 2 else RED
        mesh.box((0.46, 0.04, 2.2), at(x, 2.42, 0.05, pitch=18), color)
        mesh.box((0.46, 0.22, 0.03), at(x, 1.89, 1.1), color)
    for x, color in ((-0.9, 0xD8442F), (0, 0xF0A030), (0.9, 0x9CC23E)):
        mesh.box((0.75, 0.1, 0.6), at(x, 0.88, 0.4), DARK_WOOD)
        for fruit in range(6):
            mesh.blob(0.11, 0.1, at(x + (fruit % 3 - 1) * 0.22, 1.05, 0.28 + fruit // 3 * 0.24), color, 5)
    return mesh


def gate() -> Mesh:
    """One leaf, hinged at its origin."""
    mesh = Mesh("gate")
    for plank in range(5):
        mesh.box((0.34, 2.6 + 1.5 * math.sin(math.acos(1 - (plank + 0.5) / 5)), 0.1), at(0.18 + plank * 0.35), DARK_WOOD)
    for height in (0.5, 2.2):
        mesh.box((1.7, 0.14, 0.14), at(0.85, height), IRON, "Iron")
    return mesh


ALL = [tree, pine, bush, flowers, rock, mountain, barrel, crate, bench, fountain, battlement, spire, banner, lantern, stall, gate]
