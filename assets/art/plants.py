"""Flowers, fungi, roots, the bush and the trees."""

from canvas import Canvas, grid, grids

TUFT, FLOWERS, MUSHROOMS, TALL_FLOWER, ROOTS = grids("""
    ................ ................ ................ .....dd.dd...... .KdeKKdleK..KedK
    ................ ................ ................ ....dyydyad..... ..KeK.KleK..KeK.
    ................ ................ ................ ..dddyyayaddd... ..KlK.KleK.KeK..
    ................ ................ ................ ..dyyaeedaaad... ..KeK.KldK.KlK..
    ................ ...DDD.......... ................ ...dyeledKod.... ...KeKKleK.KeK..
    ................ ..DwwwD......... ....KKKKK....... ..dyaaddKaood... ...KdKlddK..KdK.
    ................ .DwwawwD........ ..KKowoorKK..... ..dddaaoaoddd... ....KKeKKeK..K..
    .......D........ .DwaaowD..DDD... .KoowwrrwrrK.... ....daodood..... .....KlK.Kd..K..
    ......DhD....... .DwwowmD.DorrD.. .KoorrrrrrrK.... .....ddDddDD.... .....KeK..K..G..
    ...D..DhD...D... ..DwmmD..DryrD.. .KwrrrwwrrdK.... ...DD.DgDDhgD... ...hgKeK..K.hg..
    ..DhD.DhgD.DhD.. ...DgD...DrrrD.. ..KKKKKKKKKKKK.. ..DhhDDgDhgD.... ...gG.KeK.......
    ..DhgDDggDDhgD.. .DD.gD....DgD... ....KyylK.KowrK. ...DggDggGD..... ......KdK.......
    ...DggDggDhgD... DhgDgDDD.DDgDDD. ....KwwyKKorrrdK ....DGGgDD...... .......K........
    .DDDggGgGDggDDD. .DggGDhgDhDgDhD. ....KwwyK.KKKKK. .....DDgD....... ......K.........
    .DhgGgGgGgGGghD. ..DDGgGDDgGGgD.. ..g.KwylKg.KwK.. ....hDDgDDg..... ......K.........
    ..DGGGGGGGGGGD.. ...DGGD..DGGD... ..GDKyylKGDKyK.. ....DGGGGGD..... ................
""")

# A clump of leaves in full sun. Trees and bushes are heaps of it, darker towards the lower right.
CLUMP = grid("""
    ....hhh.hh....
    ..hhhhhhhhgg..
    .hhhhhhghhhgg.
    .hhhghhhggggg.
    hhhhhgghhggggG
    hhghhggggghggG
    .hgggghgggggGG
    gghhggggggGgG.
    gggggggGggGGGG
    .ggGggGGgGGGG.
    .GgGGgGGGGGGG.
    ..GG.GGGG.GG..
""")
HALF_LIT_CLUMP = CLUMP.recoloured("hgG", "gGG")
SHADED_CLUMP = CLUMP.recoloured("hgG", "gGD")
DEEP_CLUMP = CLUMP.recoloured("hgG", "GGD")

TRUNK = grid("""
    ..KdK.KddK..KdK.
    ...KdKKddKKKdK..
    ....KdddddddK...
    .....KdddddK....
    .....KeedddK....
    .....KleeedK....
    .....KledKdK....
    .....KleKKdK....
    .....KlleedK....
    ....KlleeeddK...
    ..KKlledeedddKK.
    .KlleeKKeeKKdddK
""")

APPLE = grid("""
    or
    rr
""")

PINE = grid("""
    .......DD.......
    ......DhgD......
    ......DhGD......
    .....DhggGD.....
    .....DhgGGD.....
    ....DhgggGGD....
    ...DhggGgGGGD...
    ...DgGgGGGDGD...
    ....DDGDDGDD....
    ....DgDDDDDD....
    ...DhggGGGGGD...
    ...DhgggGgGGD...
    ..DhgghggGGGGD..
    .DhgghgGgGGGGGD.
    .DggGggGGGDGGDD.
    ..DDDGGDDGDDDD..
    ...DGDDDDDDDD...
    ..DhggGGGGDGGD..
    ..DhgggGgGGGGD..
    .DhgghgggGGGGGD.
    .DhghggGggGGGGD.
    DhgghggGgGGGGGGD
    DggGggGGgGGDGGDD
    DgGDgGGDGGGDDGDD
    .DDDGGDDDGDDDDD.
    ....DDDDDDDD....
    ......KddK......
    ......KedK......
    ......KleK......
    ......KleK......
    .....KleedK.....
    ....KledKddK....
""")


def swaying_flower() -> list[Canvas]:
    """The tall flower upright, leaning right, upright and leaning left, with its foot still."""
    frames = []
    for lean in (0, 1, 0, -1):
        frame = Canvas(16, 16)
        for x, y, colour in TALL_FLOWER.pixels():
            frame.put(x + (lean if y < 10 else 0), y, colour)
        frames.append(frame)
    return frames


def tree() -> Canvas:
    crown = Canvas(32, 32)
    for clump, x, y in (
        (DEEP_CLUMP, 9, 10),
        (DEEP_CLUMP, 16, 11),
        (SHADED_CLUMP, 3, 11),
        (SHADED_CLUMP, 17, 7),
        (HALF_LIT_CLUMP, 14, 2),
        (CLUMP, 7, 1),
        (SHADED_CLUMP, 11, 9),
        (CLUMP, 1, 6),
    ):
        crown.stamp(clump, x, y)
    for x, y in ((22, 9), (8, 18), (16, 15)):
        crown.stamp(APPLE, x, y)
    return Canvas(32, 32).stamp(TRUNK, 8, 20).stamp(crown.outline("D"))


def bush() -> Canvas:
    leaves = Canvas(32, 16)
    for clump, x, y in ((CLUMP, 8, 2), (SHADED_CLUMP, 17, 6), (DEEP_CLUMP, 10, 10), (CLUMP, 1, 7)):
        leaves.stamp(clump, x, y)
    for x, y in ((18, 7), (24, 11), (10, 11)):
        leaves.put(x, y, "w")
    return leaves.outline("D")
