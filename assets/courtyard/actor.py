"""The theatre's masked actor, on the knight's skeleton. The costume is pale, so that a tint gives each role its colour."""

import math

from knight import SIDES, Knight, Pose, crouch, idle, jump, limbs, run
from shapes import Mesh, at

CLOTH, SHADE, MASK, DARK = 0xE8E4DC, 0x9C98A0, 0xFFFFFF, 0x1C1820


def walk(turn: float) -> Pose:
    pose: Pose = {"lift": (0, -0.03 + 0.025 * math.cos(2 * turn), 0), "Spine": (3, 5 * math.sin(turn), 0)}
    for side, sign in SIDES.items():
        swing = sign * math.sin(turn)
        pose |= limbs(side, -22 * swing, 18, 4 + 25 * swing, 6 + 38 * max(0.0, sign * math.cos(turn)))
    return pose | {"Cape": (10, 0, 0), "Cape hem": (6 - 5 * math.cos(2 * turn), 0, 0)}


def die(turn: float) -> Pose:
    """A swoon onto the back."""
    fall = min(1.0, 1.3 * turn / math.tau) ** 2
    buckle = math.sin(math.pi * fall)
    trunk: Pose = {"lift": (0, -0.68 * fall, -0.5 * fall), "Hips": (-88 * fall, 0, 0), "Head": (0, 35 * fall, 0)}
    return trunk | limbs("Left", 20 * buckle, 20, 40 * buckle, 70 * buckle, out=80 * fall) | limbs("Right", 60 * buckle, 40, 0, 30 * buckle, out=50 * fall)


class Actor(Knight):
    clips = {"Idle": (2.4, idle), "Walk": (0.9, walk), "Run": (0.6, run), "Jump": (0.8, jump), "Crouch": (2.4, crouch), "Die": (1.0, die)}


def actor() -> Mesh:
    mesh = Actor("actor")
    mesh.lathe([(0, 0.74), (0.27, 0.7), (0.17, 0.98)], 8, at(), CLOTH)
    mesh.follow("Spine", "Hips")
    mesh.lathe([(0.16, 0.94), (0.18, 1.08), (0.24, 1.3), (0.14, 1.4), (0, 1.42)], 8, at(), CLOTH)
    mesh.follow("Spine")
    mesh.lathe([(0, 1.38), (0.23, 1.41), (0.23, 1.45), (0, 1.46)], 10, at(), MASK)
    mesh.follow("Head")
    mesh.lathe([(0, 1.43), (0.11, 1.47), (0.14, 1.58), (0.12, 1.69)], 8, at(), MASK)
    mesh.lathe([(0, 1.68), (0.23, 1.68), (0.13, 1.72), (0.1, 1.84), (0, 1.85)], 8, at(), SHADE)
    mesh.box((0.08, 0.02, 0.03), at(0, 1.5, 0.105), DARK)
    mesh.follow("Cape", "Cape hem")
    edge = [(0.18, 1.4, -0.16), (0.25, 1.25, -0.25), (0.28, 1.06, -0.27), (0.3, 0.9, -0.29), (0.36, 0.45, -0.31)]
    for (wide, high, back), (wider, low, further) in zip(edge, edge[1:]):
        corners = [(-wide, high, back), (wide, high, back), (wider, low, further), (-wider, low, further)]
        mesh.face(corners, SHADE)
        mesh.face(corners[::-1], SHADE)
    for side, sign in SIDES.items():
        mesh.follow("Head")
        mesh.box((0.055, 0.035, 0.03), at(0.05 * sign, 1.59, 0.112, roll=14 * sign), DARK)
        mesh.follow(f"{side} arm", f"{side} forearm")
        mesh.lathe([(0.045, 0.88), (0.055, 1.0), (0.055, 1.08), (0.08, 1.16), (0.11, 1.3), (0, 1.39)], 6, at(0.31 * sign), CLOTH)
        mesh.follow(f"{side} hand")
        mesh.lathe([(0, 0.76), (0.05, 0.79), (0.055, 0.86), (0, 0.9)], 6, at(0.32 * sign), MASK)
        mesh.follow(f"{side} thigh", f"{side} shin")
        mesh.lathe([(0.045, 0.08), (0.065, 0.4), (0.06, 0.48), (0.08, 0.56), (0.1, 0.84)], 6, at(0.12 * sign), SHADE)
        mesh.follow(f"{side} foot")
        mesh.box((0.12, 0.09, 0.26), at(0.12 * sign, 0, 0.05), DARK)
    return mesh
