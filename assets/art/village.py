"""The village, seen from above: its one tile sheet, its people and its things."""

from random import Random

import perils
import plants
import pond
import props
from canvas import Canvas, grid, grids, strip

TILE = 16


def speckled(base: str, marks: list[str], count: int, seed: int) -> Canvas:
    tile, chance = Canvas(TILE, TILE, base), Random(seed)
    for _ in range(count):
        tile.stamp(grid(chance.choice(marks)), chance.randrange(13), chance.randrange(14))
    return tile


def grass(seed: int) -> Canvas:
    return speckled("g", ["G.G .G.", "h", "h. .h"], seed % 4, seed)


def patch(inner: Canvas, rim: str) -> Canvas:
    """Three by three tiles of something that lies in the grass, with a rim from the outside in."""
    sheet = Canvas(3 * TILE, 3 * TILE, "g")
    for y in range(3 * TILE):
        for x in range(3 * TILE):
            across, down = max(abs(x - 23.5) - 15.5, 0), max(abs(y - 23.5) - 15.5, 0)
            depth = 6.9 - (across**2 + down**2) ** 0.5 + (0.7 if (x // 3 + y // 4 * 2) % 4 == 0 else 0)
            if depth > 0:
                sheet.put(x, y, rim[int(depth)] if depth < len(rim) else inner.get(x % TILE, y % TILE))
    return sheet


def house() -> Canvas:
    """Four tiles wide and three high."""
    picture = Canvas(4 * TILE, 3 * TILE)
    for y in range(26, 47):
        for x in range(4, 60):
            beam = x in (4, 5, 22, 41, 58, 59) or y in (45, 46)
            picture.put(x, y, "e" if beam else "y" if y < 31 else "w")
    for y in range(2, 28):
        for x in range(max(1, 7 - y // 2), min(63, 57 + y // 2)):
            joint = y % 5 == 2 or (x + y // 5 * 4) % 8 == 0 and y % 5 > 2
            picture.put(x, y, "o" if y < 4 else "d" if joint or y > 26 else "r")
    window = grid("KKKKKKKKK K43K321KK K32K211KK KKKKKKKKK K21K111KK K11K111KK KKKKKKKKK lllllllll")
    door = grid("..KKKKKK.. .KlleleeK. " + "KlelleleeK " * 5 + "KlellelayK " + "KlelleleeK " * 6)
    return picture.stamp(window, 9, 33).stamp(window, 46, 33).stamp(door, 27, 33).outline("K")


def tiles() -> Canvas:
    places = {
        (0, 0): patch(speckled("l", ["y", "e", "ye"], 5, 2), "Ge"),
        (3, 0): patch(speckled("1", ["22.", ".23 2.."], 3, 5), "Ged4"),
        (6, 0): grass(4),
        (7, 0): grass(5),
        (6, 1): grass(6),
        (7, 1): speckled("s", ["SSS", "m", "S S"], 6, 3),
        (6, 2): props.BRICK,
        (7, 2): props.MOSSY_BRICK,
        (0, 3): house(),
        (4, 3): plants.tree(),
        (6, 3): plants.PINE,
        (7, 3): props.ROCK,
        (7, 4): props.STUMP,
        (4, 5): plants.bush(),
        (6, 5): props.FENCE,
        (7, 5): props.CRATE,
        (0, 6): plants.TUFT,
        (1, 6): plants.FLOWERS,
        (2, 6): plants.MUSHROOMS,
        (3, 6): plants.TALL_FLOWER,
        (4, 6): pond.REEDS,
        (5, 6): pond.LILY_PAD,
        (6, 6): props.SIGNPOST,
    }
    sheet = Canvas(8 * TILE, 7 * TILE)
    for (column, row), picture in places.items():
        sheet.stamp(picture, column * TILE, row * TILE)
    return sheet


HEAD = grid("""
    ...KKKKKK...
    ..KoooaooK..
    .KooooooooK.
    .KoooyyyooK.
    .KooyNyyNyK.
    .KoyyyyyyyK.
    ..KKyyyyKK..
""")

BODIES = grids("""
    ..K111111K.. ..K111111K.. ..K111111K..
    .KyK1211KyK. .K11121KyK.. ..KyK1211KK.
    .KKK1111KKK. KyK11111KK.. ..KK11111KyK
    ..KSSSSSSK.. .KKSSSSSSK.. ..KSSSSSSKK.
    ..KdKKKKdK.. .KddKKKKKdK. ...KKddKK...
    ...K....K... ..KK.....K.. .....KK.....
""")


def person(hair: str, coat: str) -> Canvas:
    """Two frames of standing, and four of walking."""
    poses = [(0, 0), (0, 1), (1, 0), (0, 1), (2, 0), (0, 1)]
    frames = [Canvas(16, 16).stamp(BODIES[body], 2, 10).stamp(HEAD, 2, 3 + nod) for body, nod in poses]
    return strip(frames).recoloured("oa12", hair + coat)


SLIMES = grids("""
    .....KKKK..... ..............
    ...KKmmMMKK... ....KKKKKK....
    ..KmwmMMMMsK.. ..KKmmMMMMKK..
    .KmmMMMMMMMsK. .KmwmMMMMMMsK.
    .KMMMMNMMNMsK. KmmMMMMNMMNMsK
    .KMMMMNMMNMsK. KMMMMMMNMMNMsK
    .KsMMMMMMMssK. KsMMMMMMMMMssK
    ..KssssssssK.. .KssssssssssK.
    ...KKKKKKKK... ..KKKKKKKKKK..
""")

KEY = grid("""
    .KKKK........
    KwyyaK.......
    KyKKaKKKKKKK.
    KyKKayyyyyyaK
    KaaaoKKKaKaoK
    .KKKK...K.KK.
""")

BELL = grid("""
    ......KKKK......
    .....KyKKoK.....
    .....KKyaKK.....
    ....KwyyaaoK....
    ...KwyyaaaaoK...
    ...KyyaaaaaoK...
    ...KyyaaaaaoK...
    ..KyyaaaaaaooK..
    ..KyyaaaaaaooK..
    .KyyaaaaaaaaooK.
    KwyyyyyaaaaaaooK
    KoooooooooooeeeK
    .KKKKKKdeKKKKKK.
    .......KK.......
""")


WARES = grids("""
    ....w..w.... ............ ...K....K...
    ...w..w..... .KKKKKKKKK.. ..KeK..KeK..
    ....w..w.... KrrorrorrrK. ...KeKKeK...
    .KKKKKKKK... KrrorrorrrrK ....KeeK....
    .KwllllwKKK. .KKKKKKKrorK ...KKaaKK...
    .K4wwww4K.wK .......KrorK ..KhhKKhhK..
    .K4www44K.wK .......KrrrK .KhhggggghK.
    .K44444mKKK. .......KoooK .KhgggGggGK.
    ..K4mmmK.... .......KrrrK ..KggGGgGK..
    KKKKKKKKKK.. .......KwKwK .KhggKKggGK.
    KmwwwwwwmK.. ........K.K. .KgGGKKGGGK.
    .KKKKKKKK... ............ ..KKK..KKK..
""")


def pictures() -> dict[str, Canvas]:
    lock = grid(".KKKK. KyaaoK KaKKoK KaaKoK KooooK .KKKK.")
    return {
        "tiles": tiles(),
        "wren": person("oa", "12"),
        "elder": person("w4", "Ss"),
        "farmer": person("de", "ro"),
        "fisher": person("KS", "Tt"),
        "pedlar": person("rd", "ha"),
        "wares": strip(WARES),
        "slime": strip(SLIMES).recoloured("mMs", "MsS"),
        "key": KEY,
        "bell": BELL,
        "gate": perils.gate(32, 16).stamp(lock, 13, 5),
        "lantern": perils.lantern(),
    }
