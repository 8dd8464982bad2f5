"""The adventure, seen from above: the village's tiles with grass and a cave added, a swordsman, his foes and his finds."""

import village
from canvas import Canvas, grid, grids, strip
from village import TILE, speckled

TALL_GRASS, STUBBLE, CRYSTAL, BONES = grids("""
    ...D....D....D.. ................ ................ ................
    ..DhD..DhD..DhD. ................ .......KK....... ................
    ..DhD.DDhD.DhgD. ................ ......Kw3K...... ................
    .DhgDDhDgGDDhgD. ................ .....Kw432K..... ...mmmm.........
    .DhgGDhgDGDhggD. ....h......h.... .....K4321K..... ..mwwwwm........
    DDhgGDhgGDDhgGDD ...GhG....GhG... .....K4321K.KK.. ..mKwKwm........
    DhDgGDhgGDhDgGDh ...DGD....DGD... .KK..K4321KK43K. ..mwwwms........
    DhgDDhggGDhgDDhD ................ K43K.K4321K432K. ...smsm.........
    DhgGDhgGGDhgGDgD .......h........ K432KK3321K321K. .............w..
    DggGDggGDhggGDgD ......GhG....... .K321K3221K321K. ............wmm.
    DggGGDgGDggGGDGD ......DGD....... .K321K3221K21K.. ..........wm....
    DGgGGDGGDgGGDGGD ..h.........h... ..K21K3211K21K.. .......wwm......
    .DGGGGDGGGGDGGD. .GhG.......GhG.. .KSK1K2211K1KSK. ........m.......
    .DGGDGGGDGGGGDD. .DGD.......DGD.. KsSSKSKKKKSKSSSK ................
    ..DDDDDDDDDDDD.. ................ .KKKKKKKKKKKKKK. ................
    ................ ................ ................ ................
""")

CRAG, BOULDER, PILLAR = grids("""
    KlllleKKlllllleK ................ ..KKKKKKKKKKKK..
    lyllleeKlyylleeK .....KKKKK...... .KwwwwwwwwwmmsK.
    llleeedKllleeedK ...KKlyyllKK.... .KmmmmmmmmmmssK.
    leeeeddKleeeeedK ..KlyyllllleK... ..KSSSSSSSSSSK..
    eeeeddKKeeeeeddK .KlyllllleeeeK.. ...KwmsmmsmsK...
    KdddKKllKeeeddKK .KllllleeeeeedK. ...KwmsmmsmsK...
    KKKKllylleKdKKlK KllleeeeeKeeddK. ...KwmsmmsmsK...
    lleKlllleeeKKlyl KleeeeeeKleeddK. ...KwmsmmsmsK...
    leeKlleeeedKllll KleeeeeKleeedddK ...KwmsmmsmsK...
    eedKleeeeddKllee KeeeeeeeeeedddKK ...KhgsmmsmsK...
    eddKeeeedddKleee KeeedeeeedddddK. ...KgGsmmsmsK...
    ddKKKedddKKKeeed KdeedddddddddKK. ..KwgmmmmmhgsK..
    KKlleKKKKlleKddd .KddddddKddddK.. .KwmmmmmmhgGssK.
    KlyleeeKlyleeKKK ..KKdddKKKddKK.. .KsssssssgGSSSK.
    KleeeddKleeeddKK ....KKK...KK.... ..KKKKKKKKKKKK..
    KKdddKKKKeddKKKK ................ ................
""")


def flagstones(seed: int, marks: list[str]) -> Canvas:
    tile = speckled("s", marks, 3, seed)
    for along in range(TILE):
        for x, y in ((along, 7), (along, 15), (3 if along < 8 else 11, along)):
            tile.put(x, y, "S")
    return tile


def tiles() -> Canvas:
    """The village's sheet, and two more rows."""
    rows = [
        [TALL_GRASS, STUBBLE, CRAG, BOULDER, PILLAR, CRYSTAL, BONES, Canvas(TILE, TILE, "N")],
        [
            speckled("e", ["d", "l", "dd", "l. dd"], 6, 1),
            speckled("e", ["d", ".l. ldd", "d.d"], 4, 7),
            flagstones(2, ["m", "mm", "S"]),
            flagstones(5, ["gG", ".g gG", "m"]),
            CRAG.recoloured("yled", "msSK"),
        ],
    ]
    above = village.tiles()
    sheet = Canvas(above.width, above.height + len(rows) * TILE).stamp(above)
    for index, row in enumerate(rows):
        sheet.stamp(strip(row), 0, above.height + index * TILE)
    return sheet


def mirrored(picture: Canvas) -> Canvas:
    copy = Canvas(picture.width, picture.height)
    copy.rows = [row[::-1] for row in picture.rows]
    return copy


FACE, NAPE, PROFILE = grids("""
    ...KKKKKK... ...KKKKKK... ...KKKKKK...
    ..KelleeeK.. ..KelleeeK.. ..KelleeeK..
    .KeeeeeeedK. .KeleeeeedK. .KeeeeeeeeK.
    .KrrrrrrrrK. .KrrrrrrrrK. KrrrrrrrrrK.
    .KeyNyyNyeK. .KeeerreedK. rKeeeyNyyNK.
    .KdyyyyyydK. .KdeerdeddK. .KdeyyyyyyK.
    ..KKyyyyKK.. ..KKddddKK.. ..KKyyyyKK..
""")

STRIDES = grids("""
    ..K111111K.. ..K111111K.. ..K111111K..
    .KyK1221KyK. .KyK12211KK. .KK11221KyK.
    .KKKdaadKKK. ..KKdaadKyK. .KyKdaadKK..
    ..K111111K.. ..K111111KK. .KK111111K..
    ..KdKKKKdK.. ..KddKKKK... ...KKKKddK..
    ...K....K... ...KK....... .......KK...
""")


def sword(x: int, y: int, across: int, down: int) -> Canvas:
    """A frame with only the sword, which points away from a hand at `x`, `y`."""
    frame = Canvas(32, 32)
    for step in range(2, 7 if across and down else 9):
        frame.put(x + across * step + abs(down), y + down * step + (0 if down else 1), "m")
        frame.put(x + across * step, y + down * step, "w")
    for side in (-1, 0, 1):
        frame.put(x + across - down * side, y + down + across * side, "a")
    frame.put(x, y, "y")
    return frame.outline("K")


def hero() -> Canvas:
    """Rows that face down, up, left and right. Each has a frame of standing, four of walking and two of a swing."""

    def row(head: Canvas, bodies: list[Canvas], swing: list[Canvas]) -> list[Canvas]:
        poses = [(0, 0), (1, 0), (0, 1), (2, 0), (0, 1), (1, 0), (1, 1)]
        frames = [Canvas(32, 32).stamp(bodies[body], 10, 15).stamp(head, 10, 8 + nod) for body, nod in poses]
        for frame, blade in zip(frames[5:], swing, strict=True):
            frame.stamp(blade)
        return frames

    right = row(PROFILE, [body.recoloured("S", "d") for body in village.BODIES], [sword(21, 14, 1, -1), sword(21, 16, 1, 0)])
    rows = [
        row(FACE, STRIDES, [sword(11, 18, -1, 1), sword(15, 20, 0, 1)]),
        row(NAPE, STRIDES, [sword(21, 11, 1, -1), sword(18, 9, 0, -1)]),
        [mirrored(frame) for frame in right],
        right,
    ]
    sheet = Canvas(7 * 32, 4 * 32)
    for index, frames in enumerate(rows):
        sheet.stamp(strip(frames), 0, index * 32)
    return sheet


BATS = grids("""
    .KK..........KK. ................
    KssK..K..K..KssK ......K..K......
    KsSsKKsKKsKKsSsK .....KsKKsK.....
    KSSSSKssssKSSSSK ..KKKKssssKKKK..
    .KSKSKassaKSKSK. .KsssKassaKsssK.
    ..K.KKSSSSKK.K.. KsSSSKSSSSKSSSsK
    ......KwwK...... KSKSKKKwwKKKSKSK
    .......KK....... .K.K...KK...K.K.
""")

CHESTS = grids("""
    ................ ..KKKKKKKKKKKK..
    ................ .KaddddddddddaK.
    ..KKKKKKKKKKKK.. .KadKKKKKKKKdaK.
    .KyallllllllayK. .KadKKKKKKKKdaK.
    KyaleeeeeeeelaoK KyaaaaaaaaaaaaoK
    KyaeeeeeeeeeeaoK KyNNNNNNNNNNNNoK
    KyadddKKKKdddaoK KyNNNNNNNNNNNNoK
    KaaaaaKwyKaaaaoK KaaaaaaaaaaaaaoK
    KKKKKKKyaKKKKKKK KKKKKKKyaKKKKKKK
    KyalllKaoKlllaoK KyalllKaoKlllaoK
    KyaeeeeKKeeeeaoK KyaeeeeKKeeeeaoK
    KyaeeeeeeeeeeaoK KyaeeeeeeeeeeaoK
    KaoddddddddddooK KaoddddddddddooK
    .KKKKKKKKKKKKKK. .KKKKKKKKKKKKKK.
""")

GEM = grid("..KKK.. .Kw32K. Kw3321K K43221K K43211K K32211K .K211K. ..KKK..")
TORCH = grid("..o.. .oao. .aya. oywyo .aya. KdddK .KlK. .KeK. .KeK. ..K..")
CROWN = grid("K...KK...K KK.KwyK.KK KyKKyaKKaK KyyyaaaaoK KyrraarroK KKKKKKKKKK")


def king() -> Canvas:
    """The slime's two frames, twice as large and with a crown."""
    frames = []
    for squat, small in enumerate(village.SLIMES):
        frame = Canvas(30, 24)
        for x, y, colour in small.recoloured("K", ".").pixels():
            frame.stamp(Canvas(2, 2, colour), 1 + 2 * x, 5 + 2 * y)
        frames.append(frame.outline("K").stamp(CROWN, 10, 1 + 2 * squat))
    return strip(frames).recoloured("mMs", "ord")


def sunstone() -> Canvas:
    stone = Canvas(18, 18)
    for y in range(18):
        for x in range(18):
            across, down = abs(x - 8.5), abs(y - 8.5)
            if across**2 + down**2 < 26:
                stone.put(x, y, "wyaao"[min(4, int(((x - 7) ** 2 + (y - 7) ** 2) ** 0.5 / 1.5))])
            elif across**2 + down**2 < 64 and (min(across, down) < 1 or across == down):
                stone.put(x, y, "y")
    return stone.outline("K")


def pictures() -> dict[str, Canvas]:
    borrowed = village.pictures()
    return {name: borrowed[name] for name in ("elder", "gate")} | {
        "tiles": tiles(),
        "hero": hero(),
        "slime": strip(village.SLIMES).recoloured("mMs", "ord"),
        "bat": strip(BATS),
        "king": king(),
        "chest": strip(CHESTS),
        "key": village.KEY,
        "gem": GEM,
        "torch": TORCH,
        "sunstone": sunstone(),
    }
