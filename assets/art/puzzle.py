"""The puzzle's garden, seen from above: its one tile sheet, its gardener and its pots."""

import plants
import props
from canvas import Canvas, grid, grids, strip
from village import TILE, speckled


def hedge(width: int, height: int) -> Canvas:
    """A clipped hedge of so many tiles, with its shaded side towards the viewer."""
    leaves = Canvas(TILE, TILE, "G")
    for x, y in [(2, 2), (10, 1), (6, 6), (12, 8), (1, 10), (8, 12)]:
        leaves.stamp(grid(".gg. g..D .DD."), x, y)
    picture = Canvas(width * TILE, height * TILE)
    for y in range(1, picture.height - 1):
        for x in range(1, picture.width - 1):
            side, below = min(x, picture.width - 1 - x), picture.height - 1 - y
            if side + min(y, below) < 3:
                continue
            if below < 4 + (x % 4 in (1, 2)):
                colour = "G" if below == 2 and x % 4 == 0 else "D"
            elif y < 2 + (x % 4 == 1):
                colour = "h"
            else:
                colour = "g" if y < 3 or x == 1 else leaves.get(x % TILE, y % TILE)
            picture.put(x, y, colour)
    return picture.outline("D")


def paving(marks: int) -> Canvas:
    tile = speckled("m", ["MM", "4", "M. .M"], marks, 7)
    for along in range(TILE):
        tile.put(along, TILE - 1, "M")
        tile.put(TILE - 1, along, "M")
    return tile


SUN = grid("""
    yyyyyyyyyyyyyyy
    ywwwwwwawwwwwwy
    ywwwwwwawwwwwwy
    ywwawwwwwwwawwy
    ywwwwwooowwwwwy
    ywwwwoaaaowwwwy
    ywwwoayyaaowwwy
    yaawoayaaaowaay
    ywwwoaaaaaowwwy
    ywwwwoaaaowwwwy
    ywwwwwooowwwwwy
    ywwawwwwwwwawwy
    ywwwwwwawwwwwwy
    ywwwwwwawwwwwwy
    yyyyyyyyyyyyyyy
""")

POT = grid("""
    ..KKKKKKKKKK..
    .KoddddddddoK.
    KaodKddddKdooK
    KaaoooooooooeK
    KoooooooooeeeK
    .KKddddddddKK.
    ..KaooooooeK..
    ..KoooooooeK..
    .sKKooooeeKKs.
    ..ssKKKKKKss..
""")

PLANTS = grids("""
    ............ ....KKKK....
    ............ ..KKrwrrKK..
    ............ .KrwryyrrrK.
    ..DD....DD.. .KrryaayrrK.
    .DhhD..DhgD. .KrrryyrrrK.
    .DghhDDhggD. DDKKrrrrKKDD
    ..DDghggDD.. DhhgKKKKghgD
    ....DggD.... .DDggggggDD.
""")


def pot(plant: Canvas) -> Canvas:
    return Canvas(TILE, TILE).stamp(POT, 1, 6).stamp(plant, 2, 0)


HEADS = grids("""
    ....KKKKKK.... ....KKKKKK.... ....KKKKKK....
    ...KwyyyyaK... ...KwyyyyaK... ...KwyyyyaK...
    .KKKrrrrrrKKK. .KKKyyyyyaKKK. .KKKrrrrrrKKK.
    KyyyyyyyyyyyaK KyyyrrrrrryyaK KyyyyyyyyyyyaK
    .KKaaaaaaaaKK. .KayyyrryyyaK. .KKaaaaaaaaKK.
    ..KdlllllldK.. ..KKaaaaaaKK.. ..KdddlllllK..
    ..KlwNwwNwlK.. ..KddddddddK.. ..KddwwNwwNK..
    ...KwwwwwwK... ...KddddddK... ...KdwwwwwK...
""")

BODIES = grids("""
    ..Krr1rr1rrK.. ..Kr1rrrr1rK.. ...Krrr11K....
    .KwK111111KwK. .KwK11rr11KwK. ...K1rrrwwK...
    ..KK112211KK.. ..KK111111KK.. ...K11111KK...
    ...K111111K... ...K111111K... ...K11111K....
""")

FEET = grids("""
    ...KddKKddK... ...KddKKKKK... ...KKKKKddK...
    ..ssKKssKKss.. ..ssKKssssss.. ..ssssssKKss..
""")


def gardener() -> Canvas:
    """A row for each of down, left, right and up, with a frame of standing and two of walking."""
    sheet = Canvas(3 * TILE, 4 * TILE)
    for row, view in enumerate([0, 2, 2, 1]):
        for column, feet in enumerate(FEET):
            hop = int(column > 0)
            frame = Canvas(TILE, TILE).stamp(feet, 1, 13 - hop)
            frame.stamp(BODIES[view], 1, 9 - hop).stamp(HEADS[view], 1, 1 - hop)
            if row == 1:
                frame.rows = [line[::-1] for line in frame.rows]
            sheet.stamp(frame, column * TILE, row * TILE)
    return sheet


def tiles() -> Canvas:
    places = {
        (0, 0): hedge(3, 3),
        (3, 0): hedge(1, 3),
        (0, 3): hedge(3, 1),
        (3, 3): hedge(1, 1),
        (4, 0): paving(0),
        (5, 0): paving(3),
        (6, 0): paving(0).stamp(SUN),
        (7, 0): pot(PLANTS[0]),
        (4, 1): plants.TUFT,
        (5, 1): plants.FLOWERS,
        (6, 1): plants.MUSHROOMS,
        (7, 1): plants.TALL_FLOWER,
        (4, 2): plants.tree(),
        (6, 2): plants.PINE,
        (7, 2): props.ROCK,
        (7, 3): props.STUMP,
    }
    sheet = Canvas(8 * TILE, 4 * TILE)
    for (column, row), picture in places.items():
        sheet.stamp(picture, column * TILE, row * TILE)
    return sheet


def lawn() -> Canvas:
    """Four tiles each way, to repeat."""
    picture = Canvas(4 * TILE, 4 * TILE)
    for at in range(16):
        picture.stamp(speckled("g", ["G.G .G.", "h", "h. .h"], at % 3, at), at % 4 * TILE, at // 4 * TILE)
    return picture


def pictures() -> dict[str, Canvas]:
    return {"tiles": tiles(), "lawn": lawn(), "gardener": gardener(), "pot": strip([pot(plant) for plant in PLANTS])}
