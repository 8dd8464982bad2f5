"""Writes every picture of the 2D samples, and the app icon."""

import sys
from pathlib import Path

sys.dont_write_bytecode = True

from PIL import Image

import adventure
import backdrop
import duel
import flytrap
import ground
import perils
import plants
import props
import puzzle
import village
from canvas import Canvas, strip
from characters import PARTS, hero
from goals import coin, flag
from icon import icon
from interface import BUTTON, HEART, PANEL
from tiles import tiles

ASSETS = Path(__file__).resolve().parent.parent


def write(project: str, pictures: dict[str, Canvas]) -> None:
    folder = ASSETS.parent / "projects" / project / "images"
    folder.mkdir(parents=True, exist_ok=True)
    for name, picture in (pictures | {"panel": PANEL, "button": BUTTON}).items():
        picture.image().save(folder / f"{name}.png", optimize=True)


def main() -> None:
    distance = {
        "sky": backdrop.sky(),
        "clouds": backdrop.clouds(),
        "mountains": backdrop.mountains(),
        "hills": backdrop.hills(),
    }
    platformer = {
        "tiles": tiles(),
        "hero": hero(),
        "lift": props.lift(),
        "coin": coin(),
        "flag": flag(),
        "crate": props.CRATE,
        "plank": props.plank(),
        "pivot": props.PIVOT,
        "heart": HEART,
        "spikes": perils.spikes(),
        "beetle": strip(perils.BEETLES),
        "lantern": perils.lantern(),
        "plate": strip(perils.PLATES),
        "gate": perils.gate(16, 48),
    }
    write("platformer", platformer | PARTS | distance)
    write("village", village.pictures() | {"heart": HEART})
    write("adventure", adventure.pictures() | {"heart": HEART})
    write("puzzle", puzzle.pictures())
    write("flytrap", flytrap.pictures() | distance | {"tiles": tiles(), "bush": plants.bush()})
    write("duel", duel.pictures() | distance | {"tiles": tiles(), "heart": HEART, "crate": props.CRATE})
    for name, picture in ground.pictures().items():
        picture.image().save(ASSETS / "ground" / f"{name}.png", optimize=True)
    large = icon().image().resize((256, 256), Image.Resampling.NEAREST)
    large.save(ASSETS / "icon.png", optimize=True)


if __name__ == "__main__":
    main()
