"""What the platformer's second level adds: spikes, a beetle, a lantern, a plate and a gate."""

from canvas import Canvas, grid, grids, strip

SPIKE = grid("""
    ...KK...
    ..KwmK..
    ..KwsK..
    .KwmsSK.
    .KmmsSK.
    KwmssSSK
    KmsssSSK
""")

BEETLES = grids("""
    ....KKKKKK...... ................
    ..KKorrrrrKK.... ....KKKKKK......
    .KowrrKKrrrrK.K. ..KKorrrrrKK..K.
    KorrrrKKrrrdKKK. .KowrrKKrrrrKKK.
    KrKKrrrrrKKdKSSK KorrrrKKrrrdKSSK
    KrKKrrrrrKKKSwNK KrKKrrrrrKKKSwNK
    KdrrrrdddddKSSSK KdKKrrddddKKSSSK
    .KKKKKKKKKKKKKK. .KKKKKKKKKKKKKK.
    .KK..KK...KK.... ..KK..KK.KK.....
""")

LANTERN = grid("""
    ...KKKK...
    ..KsmmsK..
    .KKKKKKKK.
    .KSSSSSSK.
    .KSsSSSSK.
    .KSsSSSSK.
    .KSSSSSSK.
    .KKKKKKKK.
    ..KsSSSK..
""")

PLATES = grids("""
    ..KKKKKKKKKKKK.. ................
    ..KwyyyyyyyyaK.. ................
    ..KaaaaaaaaooK.. ..KKKKKKKKKKKK..
    KKKKKKKKKKKKKKKK KKKhgggggggGGKKK
    KmmssssssssssSSK KmmssssssssssSSK
""")


def spikes() -> Canvas:
    return strip([SPIKE, SPIKE])


def lantern() -> Canvas:
    post = Canvas(10, 24)
    for y in range(9, 24):
        post.stamp(grid("KleK"), 3, y)
    return strip([Canvas(10, 24).stamp(post).stamp(top) for top in (LANTERN, LANTERN.recoloured("Ss", "aw"))])


def gate(width: int, height: int) -> Canvas:
    bars = Canvas(width, height)
    for x in range(0, width, 4):
        for y in range(height):
            bars.stamp(grid("KmsK"), x, y)
    for y in range(2, height - 2, 10):
        for x in range(width):
            bars.stamp(grid("K l e K"), x, y)
    return bars
