"""Writes the models and textures of the sample courtyard. It needs Pillow."""

import sys
from pathlib import Path

sys.dont_write_bytecode = True

import props
import textures
from knight import knight

PROJECT = Path(__file__).resolve().parents[2] / "projects" / "courtyard"


def main() -> None:
    for folder in ("models", "images"):
        (PROJECT / folder).mkdir(parents=True, exist_ok=True)
    for make in [*props.ALL, knight]:
        mesh = make()
        (PROJECT / "models" / f"{mesh.name}.glb").write_bytes(mesh.glb())
    for name, picture in textures.pictures().items():
        picture.save(PROJECT / "images" / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
