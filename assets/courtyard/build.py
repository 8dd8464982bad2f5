"""Writes the models and textures of the 3D samples. It needs Pillow."""

import sys
from pathlib import Path

sys.dont_write_bytecode = True

import props
import textures
from actor import actor
from knight import knight

PROJECTS = Path(__file__).resolve().parents[2] / "projects"


def main() -> None:
    for project, models, pictures in (("courtyard", [*props.ALL, knight], textures.pictures()), ("theatre", [actor], textures.theatre())):
        for folder in ("models", "images"):
            (PROJECTS / project / folder).mkdir(parents=True, exist_ok=True)
        for mesh in (make() for make in models):
            (PROJECTS / project / "models" / f"{mesh.name}.glb").write_bytes(mesh.glb())
        for name, picture in pictures.items():
            picture.save(PROJECTS / project / "images" / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
