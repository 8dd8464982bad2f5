"""The flytrap in parts, each drawn pointing right as its bone does, and the flies."""

from canvas import Canvas, grid, grids, strip

STEM = grid("""
    .DDDDDDDDDDDDDDDDDDDDDD.
    DhhhhghhhhhhhghhhhhhhhgD
    DggggggggggggggggggggggD
    DGggGGGGGgGGGGGGgGGGGGGD
    .DDDDDDDDDDDDDDDDDDDDDD.
""")

JAW = grid("""
    .......DDDDDDDD.......
    ....DDDhhhhhhhhDDD....
    ..DDhhhhgghgggghhhDD..
    .DhhggggggggghgggggGD.
    DhgggghgggggggggggGGGD
    DggggggggGGGGGGGGGGrrD
    DGGGGrrrrrrrrrrrrrrrrD
    DGrrrrorrrorrrorrrrrD.
    .DDddKwKdKwKdKwKdKwK..
    .....KwK.KwK.KwK.KwK..
    ......K...K...K...K...
""")

LEAF = grid("""
    ......DDDDDD....
    ...DDDhhhhhgDD..
    .DDhhhgggggggGD.
    DggggGGGGGGGGGGD
    .DDgggggggGGDDD.
    ...DDDGGGDDD....
    ......DDD.......
""")

FLIES = grids("""
    ..44.44... ..........
    .4ww4ww4.. ..........
    ..4ww4w4.. .4444444..
    ..KK44KK.. 4wwww4wKK.
    .KSsSSKrrK .444SSKrrK
    KSSSSSKrKK KSSSSSKrKK
    .KKKKKKKK. .KKKKKKKK.
    ..K.K.K... ..K.K.K...
""")


def pot() -> Canvas:
    picture = Canvas(34, 24)
    for y in range(1, 23):
        inset = 1 if y < 7 else 3 + (y - 7) // 5
        for x in range(inset, 34 - inset):
            share = (x - inset) / (34 - 2 * inset)
            picture.put(x, y, "d" if y == 7 else "a" if y == 1 or share < 0.12 else "o" if share < 0.7 else "r")
    return picture.outline("K")


def pictures() -> dict[str, Canvas]:
    return {"stem": STEM, "jaw": JAW, "leaf": LEAF, "fly": strip(FLIES), "pot": pot()}
