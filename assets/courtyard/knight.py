"""The player: a skinned knight who faces +z, with his clips."""

import math
from collections.abc import Callable, Sequence

from glb import Glb
from shapes import Mesh, Point, at

STEEL, DARK_STEEL, BLUE, LEATHER, GOLD, RED, BLACK = 0xC9D1DE, 0x7C8598, 0x2F62C4, 0x5A3F2C, 0xE8B23C, 0xC8352A, 0x20242E
SIDES = {"Left": 1, "Right": -1}

# Each joint's parent, and where it is on the standing figure.
JOINTS: dict[str, tuple[str, Point]] = {
    "Hips": ("", (0, 0.88, 0)),
    "Spine": ("Hips", (0, 1.0, 0)),
    "Head": ("Spine", (0, 1.42, 0)),
    "Cape": ("Spine", (0, 1.38, -0.2)),
    "Cape hem": ("Cape", (0, 0.98, -0.25)),
} | {
    f"{side} {name}": (parent if parent in ("Hips", "Spine") else f"{side} {parent}", (x * sign, y, 0))
    for side, sign in SIDES.items()
    for name, parent, x, y in [
        ("arm", "Spine", 0.31, 1.33),
        ("forearm", "arm", 0.33, 1.08),
        ("hand", "forearm", 0.33, 0.86),
        ("thigh", "Hips", 0.12, 0.84),
        ("shin", "thigh", 0.12, 0.48),
        ("foot", "shin", 0.12, 0.12),
    ]
}

# Degrees about x, y and z for some joints, and under "lift" how far the hips rise.
Pose = dict[str, Point]


def limbs(side: str, arm: float, elbow: float, thigh: float, knee: float, out: float = 6) -> Pose:
    """The angles are forwards, and for the knee backwards."""
    angles = {"arm": -arm, "forearm": -elbow, "thigh": -thigh, "shin": knee, "foot": (thigh - knee) / 2}
    return {f"{side} {name}": (angle, 0, out * SIDES[side] * (name == "arm")) for name, angle in angles.items()}


def idle(turn: float) -> Pose:
    breath = math.sin(turn)
    trunk: Pose = {"Spine": (1.5 * breath, 0, 0), "Cape": (3 + 2 * breath, 0, 0), "Cape hem": (3 * math.cos(turn), 0, 0)}
    return trunk | limbs("Left", 2 * breath, 12, 0, 0) | limbs("Right", 2 * breath, 12, 0, 0)


def run(turn: float) -> Pose:
    pose: Pose = {"lift": (0, -0.05 - 0.04 * math.cos(2 * turn), 0), "Spine": (12, 9 * math.sin(turn), 0), "Head": (-8, 0, 0)}
    for side, sign in SIDES.items():
        swing = sign * math.sin(turn)
        pose |= limbs(side, -42 * swing, 75, 14 + 42 * swing, 45 + 40 * sign * math.cos(turn + 0.5))
    return pose | {"Cape": (26 + 5 * math.sin(2 * turn), 0, 0), "Cape hem": (14 - 14 * math.cos(2 * turn), 0, 0)}


def jump(turn: float) -> Pose:
    cape: Pose = {"Cape": (40, 0, 0), "Cape hem": (24 + 10 * math.sin(2 * turn), 0, 0)}
    return cape | limbs("Left", -25, 40, 60, 85, out=40) | limbs("Right", 35, 55, -12, 40, out=40)


def crouch(turn: float) -> Pose:
    trunk: Pose = {"lift": (0, -0.47, -0.08), "Spine": (42 + math.sin(turn), 0, 0), "Head": (-30, 0, 0), "Cape": (-8, 0, 0)}
    feet: Pose = {f"{side} foot": (-48, 0, 0) for side in SIDES}
    return trunk | limbs("Left", 55, 60, 92, 140, out=14) | limbs("Right", 55, 60, 92, 140, out=14) | feet


def look(turn: float) -> Pose:
    return {"Head": (0, 40 * math.sin(turn) ** 5, 0)}


CLIPS: dict[str, tuple[float, Callable[[float], Pose]]] = {
    "Idle": (2.4, idle),
    "Run": (0.6, run),
    "Jump": (0.8, jump),
    "Crouch": (2.4, crouch),
    "Look around": (8.0, look),
}


def quaternion(degrees: Point) -> list[float]:
    """About z, then x, then y."""
    (cx, sx), (cy, sy), (cz, sz) = ((math.cos(half), math.sin(half)) for half in (math.radians(angle) / 2 for angle in degrees))
    return [cy * sx * cz + sy * cx * sz, sy * cx * cz - cy * sx * sz, cy * cx * sz - sy * sx * cz, cy * cx * cz + sy * sx * sz]


def offset(joint: str) -> list[float]:
    parent, place = JOINTS[joint]
    return [round(own - above, 4) for own, above in zip(place, JOINTS[parent][1] if parent else (0, 0, 0))]


class Knight(Mesh):
    clips = CLIPS

    def __post_init__(self) -> None:
        super().__post_init__()
        self.pulls: list[tuple[int, int, float]] = []
        self.follow("Hips")

    def follow(self, upper: str, lower: str = "") -> None:
        """What is made next follows one joint, and bends over to another about the height of that."""
        self.joints = (upper, lower or upper)

    def face(self, corners: Sequence[Point], color: int, material: str = "Painted", vary: float = 0.03) -> None:
        made = len(self.triangles.get(material, []))
        super().face(corners, color, material, vary)
        upper, lower = (list(JOINTS).index(joint) for joint in self.joints)
        for _, y, _ in (corner for triangle, _ in self.triangles.get(material, [])[made:] for corner in triangle):
            share = min(1.0, max(0.0, (JOINTS[self.joints[1]][1][1] - y) / 0.16 + 0.5))
            self.pulls.append((upper, lower, share) if upper != lower else (upper, 0, 0))

    def attributes(self, file: Glb, corners: list[Point], colors: list[Point]) -> dict[str, int]:
        joints = file.add([(upper, lower, 0, 0) for upper, lower, _ in self.pulls], whole=True)
        weights = file.add([(1 - share, share, 0, 0) for *_, share in self.pulls])
        return super().attributes(file, corners, colors) | {"JOINTS_0": joints, "WEIGHTS_0": weights}

    def nodes(self, file: Glb) -> dict[str, object]:
        names = list(JOINTS)
        nodes: list[dict[str, object]] = []
        for name in names:
            children = [index for index, child in enumerate(names) if JOINTS[child][0] == name]
            nodes.append({"name": name, "translation": offset(name)} | ({"children": children} if children else {}))
        binds = file.add([[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1] for _, (x, y, z) in JOINTS.values()])
        return {
            "scenes": [{"nodes": [0, len(names)]}],
            "nodes": [*nodes, {"name": "Skin", "mesh": 0, "skin": 0}],
            "skins": [{"joints": list(range(len(names))), "inverseBindMatrices": binds}],
            "animations": [self.clip(file, name) for name in self.clips],
        }

    def clip(self, file: Glb, name: str) -> dict[str, object]:
        seconds, pose = self.clips[name]
        steps = 32 if seconds > 4 else 12
        poses = [pose(math.tau * step / steps) for step in range(steps + 1)]
        samplers, channels = [], []
        for joint in poses[0]:
            values = [own[joint] for own in poses]
            values = values[:1] if len(set(values)) == 1 else values
            lifts = joint == "lift"
            rows = [[a + b for a, b in zip(offset("Hips"), value)] if lifts else quaternion(value) for value in values]
            target = {"node": 0 if lifts else list(JOINTS).index(joint), "path": "translation" if lifts else "rotation"}
            channels.append({"sampler": len(samplers), "target": target})
            times = file.add([[round(seconds * step / steps, 4)] for step in range(len(rows))])
            samplers.append({"input": times, "output": file.add([[round(part, 4) for part in row] for row in rows])})
        return {"name": name, "samplers": samplers, "channels": channels}


def knight() -> Mesh:
    mesh = Knight("knight")
    mesh.lathe([(0, 0.68), (0.28, 0.66), (0.22, 0.92)], 8, at(), BLUE)
    mesh.lathe([(0.235, 0.9), (0.235, 0.98)], 8, at(), LEATHER)
    mesh.box((0.1, 0.1, 0.03), at(0, 0.89, 0.22), GOLD)
    mesh.follow("Spine", "Hips")
    mesh.lathe([(0.21, 0.94), (0.23, 1.08), (0.26, 1.28), (0.2, 1.4), (0, 1.44)], 8, at(), BLUE)
    mesh.follow("Spine")
    mesh.box((0.05, 0.24, 0.03), at(0, 1.07, 0.225, pitch=6), GOLD)
    mesh.box((0.19, 0.05, 0.03), at(0, 1.19, 0.24), GOLD)
    mesh.follow("Head")
    mesh.lathe([(0, 1.4), (0.17, 1.41), (0.19, 1.55), (0.18, 1.68), (0.1, 1.77), (0, 1.79)], 8, at(), STEEL)
    mesh.box((0.24, 0.045, 0.08), at(0, 1.58, 0.145), BLACK)
    mesh.box((0.04, 0.14, 0.06), at(0, 1.45, 0.155), BLACK)
    for index in range(3):
        mesh.blob(0.07, 0.08, at(0, 1.84 - 0.02 * index**2, 0.02 - 0.1 * index), RED, 5)
    mesh.follow("Cape", "Cape hem")
    edge = [(0.19, 1.4, -0.17), (0.25, 1.25, -0.265), (0.28, 1.06, -0.28), (0.3, 0.9, -0.29), (0.33, 0.56, -0.31)]
    for (wide, high, back), (wider, low, further) in zip(edge, edge[1:]):
        corners = [(-wide, high, back), (wide, high, back), (wider, low, further), (-wider, low, further)]
        mesh.face(corners, RED)
        mesh.face(corners[::-1], 0x8E241C)
    for side, sign in SIDES.items():
        mesh.follow(f"{side} arm")
        mesh.lathe([(0, 1.26), (0.14, 1.25), (0.13, 1.36), (0, 1.43)], 6, at(0.3 * sign), STEEL)
        mesh.follow(f"{side} arm", f"{side} forearm")
        mesh.lathe([(0.06, 0.88), (0.075, 1.0), (0.07, 1.08), (0.075, 1.16), (0.08, 1.3)], 6, at(0.33 * sign), DARK_STEEL)
        mesh.follow(f"{side} hand")
        mesh.lathe([(0, 0.74), (0.07, 0.77), (0.075, 0.85), (0.09, 0.93), (0, 0.93)], 6, at(0.33 * sign), LEATHER)
        mesh.follow(f"{side} thigh", f"{side} shin")
        mesh.lathe([(0.075, 0.14), (0.09, 0.4), (0.09, 0.48), (0.1, 0.56), (0.11, 0.84)], 6, at(0.12 * sign), DARK_STEEL)
        mesh.follow(f"{side} shin")
        mesh.lathe([(0.085, 0.1), (0.11, 0.34), (0, 0.34)], 6, at(0.12 * sign), LEATHER)
        mesh.follow(f"{side} foot")
        mesh.box((0.16, 0.12, 0.29), at(0.12 * sign, 0, 0.05), LEATHER)
    return mesh
