"""Grass-topped earth: one soil texture, with edges and corners laid over it."""

from canvas import ERASE, Canvas, grid, grids
from palette import CLEAR

SOIL = grid("""
    eeeeeeeeeeeeeeee
    eeeeeeeeeeeeeeee
    eeeeeeeeeeeedeee
    eeeelleeeeeeeeee
    eeeleeeeeeeeeeee
    eeeeeeedeeeeeeee
    eeedeeddeeeeeeee
    eeeedddeeeeeeeee
    eeeeeeeeeeeeeeee
    eeeeeeeeeeeeeeee
    eeeeeeeeeeeleeee
    eeeeeeeeeeeeeede
    eeeeeeeeeeedddee
    eeedeeeeeeeeeeee
    eeeeeeeeeeeeeeee
    eeeeeeeeeeeeeeee
""")

BURIED_STONE, FOSSIL = grids("""
    ................ ................
    ................ ................
    ................ ................
    ...eeeee........ ...eeedddd......
    ...eeddddd...... ...eddyyyldd....
    ...ddmmmssd..... ...dyylddllld...
    ..dmmmsssssd.... ...dyddylddld...
    ..dmssssssSSd... ..dyldyldldlld..
    ..dsssssSsSSd... ..dyldlddddldd..
    ..dSssSSSSSKd... ..dllddlllldd...
    ...KSSSSSKKd.... ...dllldddddd...
    ...dKKKKKddeeee. ...dlllylylyld..
    ....dddd..eemse. ....ddllllllld..
    ...e........SSd. ...e..ddddddd...
    ............dd.. ................
    ................ ................
""")

# The three turfs share their outer columns, so they join in any order.
TURF, TURF_WITH_DAISIES, TURF_WITH_IVY = grids("""
    DDDDDDDDDDDDDDDD DDDDDDDDDDDDDDDD DDDDDDDDDDDDDDDD
    hhhhhhhhhhhhhhhh hhhhhhhhhhhhhhhh hhhhhhhhhhhhhhhh
    hhghhhhgghhhghhh hhghwhhghhhhghhh hhhhgghhhhghhghh
    ghgghgggggghgggh ghgwawgggghggwgh ghhgggghggggghgh
    gggggggGgggggggg ggggwGggggggwawg gggggggggghggggg
    GgggGggGGgggGggG GgggGggggGgggwGG GggGGghgGgggGggG
    DGgGDGGDDGgGDGGD DGGGDGggGDGGGGGD DGGDDGggDGggDGGD
    dDGDdDDddDGDdDDd dDDDdDGGDdDDDDDd dDDddDgGDDgGDDDd
    ddDddddeddDddddd ddddddDDdddddddd dddddDGgDdDDdddd
    eddde..eedddeede eddeedddde.eddde eddedDgGDdddedde
    ................ ................ .....dDGDd......
    ................ ................ ......dDd.......
    ................ ................ .......d........
""")

# Turf for a slope, drawn level: each column drops one pixel further than its uphill neighbour.
# The outer columns match the flat turf.
SLOPE_TURF = grid("""
    DDDDDDDDDDDDDDDD
    hhhhhhhhhhhhhhhh
    hhhhhhhhhhhhhhhh
    ghhghhhghhhhghhh
    ggghggghgghggggg
    GggggggggggggggG
    DGggGgggGgggGgGD
    dDGgGGGgGGGgGGDd
    ddDGDDDGDDDGDDdd
    eddDdddDdddDddde
    ..dddedddeddde..
""")

LIT_WALL, SHADED_WALL = grids("""
    Kll. .ddK
    Kll. .ddK
    Kll. dddK
    Kl.. dddK
    Kdde .ddK
    _Kde ..dK
    _Kll .dK_
    Klll ddK_
    Klle .ddK
    Kll. .ddK
    Kll. dddK
    Kle. dddK
    Kdd. .ddK
    Kl.. ..dK
    Kll. ..dK
    Kll. .ddK
""")

UNDERSIDE = grid("""
    ......d.......d.
    d....ddd....dddd
    ddddddddddddKddd
    dddddKKKdddddKdd
    KKKKKKKKKKKKKKKK
""")

TOP_LEFT, TOP_RIGHT = grids("""
    ___DDD DDD___
    _DDhhh hhhDD_
    _Dhhhh ghhgD_
    Dhhhgg gggggD
    Dhgggg ggggGD
    DgggGg GggGGD
    DggGDG DGgGGD
    DgGDdD dDGGGD
    _DDddd ddDGD_
    _Kddd. .ddDK_
    Klld.. ..dddK
""")

BOTTOM_LEFT, BOTTOM_RIGHT = grids("""
    Kll... ..dddK
    Kle... ..dddK
    _Kd..d ddddK_
    _Kdddd ddddK_
    __KKdd ddKK__
    ____KK KK____
""")

# Where a ledge meets a wall, its turf curls a little way into the wall's tile.
NOOK_TOP_LEFT, NOOK_TOP_RIGHT = grids("""
    DDll.. ..ddDD
    hhDl.. ..dDhh
    hhgD.. ..Dghh
    hggD.. ..Dggg
    gggGD. .DGggg
    GgGDd. .dDGgG
    DGDd.. ..dDGD
    dDdd.. ..ddDd
    ddd... ...ddd
""")

NOOK_BOTTOM_LEFT, NOOK_BOTTOM_RIGHT = grids("""
    d... ..dd
    ddd. .ddd
    ddd. dddd
    Kdd. .ddK
""")


def soil() -> Canvas:
    return Canvas(16, 16).stamp(SOIL)


def earth(open_sides: str, turf: Canvas = TURF) -> Canvas:
    """A tile whose named sides (of T, B, L and R) face the air."""
    top, bottom, left, right = (side in open_sides for side in "TBLR")
    tile = soil()
    for shown, part, x, y in (
        (left, LIT_WALL, 0, 0),
        (right, SHADED_WALL, 12, 0),
        (bottom, UNDERSIDE, 0, 11),
        (top, turf, 0, 0),
        (top and left, TOP_LEFT, 0, 0),
        (top and right, TOP_RIGHT, 10, 0),
        (bottom and left, BOTTOM_LEFT, 0, 10),
        (bottom and right, BOTTOM_RIGHT, 10, 10),
    ):
        if shown:
            tile.stamp(part, x, y)
    return tile


def slope(rising: bool) -> tuple[Canvas, Canvas]:
    """A 45 degree slope, and the tile beneath it, through whose corner the turf runs on."""
    upper, lower = soil(), soil()
    for x in range(16):
        surface = 15 - x if rising else x
        for y in range(surface):
            upper.put(x, y, ERASE)
        for depth in range(SLOPE_TURF.height):
            colour = SLOPE_TURF.get(15 - surface, depth)
            if colour != CLEAR:
                upper.put(x, surface + depth, colour)
                lower.put(x, surface + depth - 16, colour)
    return upper, lower


def terrain() -> dict[tuple[int, int], Canvas]:
    """The earth tiles by column and row of the sheet."""
    tiles = {
        (column, row): earth(across + down)
        for column, across in enumerate(("L", "", "R", "LR"))
        for row, down in enumerate(("T", "", "B", "TB"))
    }
    rising, under_rising = slope(rising=True)
    falling, under_falling = slope(rising=False)
    return tiles | {
        (4, 0): soil().stamp(NOOK_TOP_LEFT),
        (5, 0): soil().stamp(NOOK_TOP_RIGHT, 10, 0),
        (4, 1): soil().stamp(NOOK_BOTTOM_LEFT, 0, 12),
        (5, 1): soil().stamp(NOOK_BOTTOM_RIGHT, 12, 12),
        (6, 0): earth("T", TURF_WITH_DAISIES),
        (7, 0): earth("T", TURF_WITH_IVY),
        (6, 1): soil().stamp(BURIED_STONE),
        (7, 1): soil().stamp(FOSSIL),
        (5, 6): rising,
        (6, 6): falling,
        (4, 7): under_rising,
        (5, 7): under_falling,
    }
