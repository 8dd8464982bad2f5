"""The app icon: a clapperboard whose slate shows a tiny level."""

from canvas import Canvas, grid

LEVEL = grid("""
    1111111111111111111111
    11www1111ya111111wrrr1
    1wwwww111ao111111wrrr1
    22222222222222222wr222
    222o22o2hhhh22222w2222
    222oooo2edde2222hhhhhh
    333oNoN333333333gGggGg
    3w3owwww33333333edeede
    3oooSS3333tt333teeeeee
    hhhhhhhhhttttttteleede
    gGggGggGgTTTTTTTeeeeee
    eeleeedeeTTTTTTTeedele
""")

HINGE = grid("""
    .NN.
    NwmN
    NmsN
    .NN.
""")


def icon() -> Canvas:
    canvas = Canvas(32, 32, "N")
    for y, inset in enumerate((4, 2, 1, 1)):
        for x in range(inset):
            for corner in ((x, y), (31 - x, y), (x, 31 - y), (31 - x, 31 - y)):
                canvas.put(*corner, "_")
    # The slate and its frame.
    canvas.stamp(Canvas(24, 13, "a"), 4, 16).stamp(LEVEL, 5, 16)
    canvas.stamp(Canvas(22, 1, "o"), 5, 28).put(4, 28, "N")
    canvas.put(27, 28, "N")
    # The fixed stick, and the clapper raised above it.
    for x in range(24):
        lift = x // 4
        for y in range(4):
            canvas.put(4 + x, 12 + y, "a" if y == 3 or (x + y) // 4 % 2 == 0 else "S")
            canvas.put(4 + x, 8 + y - lift, "a" if (x - y + 3) // 4 % 2 == 0 else "S")
    return canvas.stamp(HINGE, 3, 10)
