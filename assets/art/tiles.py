"""Lays the terrain, props, plants and water out on the 8 by 8 tile sheet."""

import plants
import pond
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
        (4, 6): pond.DEEP_WATER,
        (7, 6): pond.LILY_PAD,
        (6, 7): pond.REEDS,
        (7, 7): pond.ICE_BLOCK,
    }
    for row, frames in ((6, pond.water_surface()), (7, plants.swaying_flower())):
        places |= {(column, row): frame for column, frame in enumerate(frames)}
    sheet = Canvas(8 * TILE, 8 * TILE)
    for (column, row), picture in places.items():
        sheet.stamp(picture, column * TILE, row * TILE)
    return sheet
