"""Lays the terrain, props and plants out on the 8 by 6 tile sheet."""

import plants
import props
from canvas import Canvas
from terrain import terrain

TILE = 16


def tiles() -> Canvas:
    places = terrain() | {
        (4, 2): props.BRICK,
        (5, 2): props.MOSSY_BRICK,
        (6, 2): props.CRATE,
        (7, 2): props.GILDED_BLOCK,
        (4, 3): props.PLATFORM_LEFT,
        (5, 3): props.PLATFORM_MIDDLE,
        (6, 3): props.PLATFORM_RIGHT,
        (7, 3): props.SIGNPOST,
        (0, 4): plants.TUFT,
        (1, 4): plants.FLOWERS,
        (2, 4): plants.MUSHROOMS,
        (3, 4): props.ROCK,
        (4, 4): plants.tree(),
        (6, 4): plants.PINE,
        (7, 4): plants.TALL_FLOWER,
        (0, 5): plants.bush(),
        (2, 5): props.FENCE,
        (3, 5): plants.ROOTS,
        (7, 5): props.STUMP,
    }
    sheet = Canvas(8 * TILE, 6 * TILE)
    for (column, row), picture in places.items():
        sheet.stamp(picture, column * TILE, row * TILE)
    return sheet
