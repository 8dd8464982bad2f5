"""Writes every picture of the sample platformer and the app icon."""

import sys
from pathlib import Path

sys.dont_write_bytecode = True

from PIL import Image

import backdrop
import props
from characters import PARTS, hero
from goals import coin, flag
from icon import icon
from tiles import tiles

ASSETS = Path(__file__).resolve().parent.parent
IMAGES = ASSETS.parent / "projects" / "platformer" / "images"


def main() -> None:
    IMAGES.mkdir(parents=True, exist_ok=True)
    for name, picture in {
        "tiles": tiles(),
        "hero": hero(),
        **PARTS,
        "lift": props.lift(),
        "coin": coin(),
        "flag": flag(),
        "crate": props.CRATE,
        "plank": props.plank(),
        "pivot": props.PIVOT,
        "sky": backdrop.sky(),
        "clouds": backdrop.clouds(),
        "mountains": backdrop.mountains(),
        "hills": backdrop.hills(),
    }.items():
        picture.image().save(IMAGES / f"{name}.png", optimize=True)
    large = icon().image().resize((256, 256), Image.Resampling.NEAREST)
    large.save(ASSETS / "icon.png", optimize=True)


if __name__ == "__main__":
    main()
