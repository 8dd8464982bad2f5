"""The four parallax layers, each seamless from left to right."""

import math

from canvas import Canvas, grids

WIDTH = 320
BAYER = ((0, 8, 2, 10), (12, 4, 14, 6), (3, 11, 1, 9), (15, 7, 13, 5))


def dither(x: int, y: int, share: float) -> bool:
    """Whether this pixel is among the given share of an even pattern, in steps of an eighth."""
    return BAYER[y % 4][x % 4] < round(share * 8) * 2


def wave(x: float, cycles: int, phase: float = 0.0) -> float:
    return math.sin(math.tau * (x * cycles / WIDTH + phase))


def sky() -> Canvas:
    canvas = Canvas(WIDTH, 256, "1")
    for colour, start in (("2", 36), ("3", 74), ("4", 112), ("w", 160)):
        for y in range(start, canvas.height):
            for x in range(WIDTH):
                if dither(x, y, (y - start) / 24):
                    canvas.put(x, y, colour)
    return canvas


# A cloud is the y of its flat base and its puffs (x, y, radius), from back to front.
CLOUDS = (
    (42, ((50, 26, 15), (68, 32, 11), (33, 34, 10), (82, 39, 7), (20, 40, 6), (54, 39, 10))),
    (20, ((140, 14, 7), (150, 17, 5), (131, 18, 5), (157, 20, 3))),
    (66, ((214, 52, 12), (199, 59, 9), (230, 59, 9), (187, 65, 5), (243, 65, 5), (213, 65, 8))),
    (30, ((286, 22, 8), (275, 27, 6), (297, 27, 6), (266, 30, 3))),
    (70, ((116, 67, 5), (124, 69, 4), (109, 70, 3))),
)


def clouds() -> Canvas:
    canvas = Canvas(WIDTH, 80, wraps=True)
    for base, puffs in CLOUDS:
        for cx, cy, radius in puffs:
            for y in range(cy - radius, base + 1):
                for x in range(cx - radius - 2, cx + radius + 3):
                    dx, dy = (x - cx) / 1.15, y - cy
                    if math.hypot(dx, dy) > radius - 0.4:
                        continue
                    lit = math.hypot(dx + radius * 0.25, dy + radius * 0.35) < radius * 0.98
                    belly = base - y + wave(x, 24, cy / 7)
                    if lit and belly > radius * 0.3:
                        canvas.put(x, y, "w")
                    else:
                        canvas.put(x, y, "3" if y == base or (not lit and belly < 4) else "4")
    return canvas


# A peak is its summit (x, y) and how far its left and right slopes run for each pixel of drop.
BARE_PEAKS = ((6, 46, 1.3, 1.2), (114, 40, 1.2, 1.4), (180, 46, 1.4, 1.2), (274, 40, 1.3, 1.3))
SNOWY_PEAKS = ((146, 34, 1.2, 1.2), (226, 24, 1.1, 1.15), (62, 14, 1.05, 1.1))


def crag(along: float, seed: int) -> float:
    """An uneven zigzag between -1 and 1."""

    def knot(index: int) -> float:
        return ((index * index * 37 + index * seed * 13 + seed * 7) % 17) / 8 - 1

    index = math.floor(along)
    return knot(index) + (knot(index + 1) - knot(index)) * (along - index)


def mountains() -> Canvas:
    canvas = Canvas(WIDTH, 160, wraps=True)
    for peaks, snowy in ((BARE_PEAKS, False), (SNOWY_PEAKS, True)):
        for px, py, run_left, run_right in peaks:
            for y in range(py, canvas.height):
                drop = y - py
                rough = min(1.0, drop / 14)
                left = px - 1 - drop * run_left + 3 * rough * crag(drop / 7, px)
                right = px + 1 + drop * run_right + 3 * rough * crag(drop / 7, px + 1)
                spine = px + drop * 0.15 + 6 * rough * crag(drop / 6, px + 2)
                for x in range(round(left), round(right) + 1):
                    lit = x < spine
                    # A shaded gully runs down the sunny face, and a lit spur down the other.
                    for slope, start in ((-0.5, 24), (0.62, 34)):
                        line = px + drop * slope + 3 * crag(drop / 5, px + start)
                        if 0 <= x - line < min(drop - start, start + 44 - drop) * 0.3:
                            lit = slope > 0
                    if snowy and y < 32 + py // 2 + 5 * crag(x / 3, px):
                        colour = "w" if x < spine - 1 else "4" if x < spine + 2 else "m"
                    else:
                        colour = "m" if lit else "M"
                    canvas.put(x, y, colour)
    for x, y, _ in list(canvas.pixels()):
        if dither(x, y, (y - 108 - 2 * wave(x, 3)) / 20):
            canvas.put(x, y, "m")
    return canvas


ROUND_TREE, SMALL_TREE, TALL_PINE, SMALL_PINE = grids("""
    ............. ......... ....T.... .......
    ............. ......... ....T.... .......
    ............. ......... ...TTT... .......
    ....TTTT..... ......... ...TTT... .......
    ..TTttTTTT... ......... ..TtTTT.. .......
    ..TttTTTTTT.. ......... ...TTT... ...T...
    .TTtTTTTTTT.. ......... ..TtTTT.. ...T...
    TTTTTTtTTTTT. ...TTT... ..TTTTT.. ..TTT..
    TttTTTTTTTTTT .TTtTTTT. .TtTTTTT. ..TTT..
    TTTTTTTTTTTTT .TtTTTTT. ..TTTTT.. .TTTTT.
    TTTTTTTTTTTTT TTTTTTTTT .TtTTTTT. ..TTT..
    .TTTTTTTTTTT. TTTTTTTTT .TTTTTTT. .TTTTT.
    ..TTT.TTTTT.. .TTTTTTT. TTTTTTTTT TTTTTTT
    .....TT...... ...TT.... ...TTT... ...T...
    .....TT...... ...TT.... ...TTT... ...T...
    .....TT...... ...TT.... ...TTT... ...T...
    ....TTTT..... ...TT.... ...TTT... ...T...
""")


def far_ridge(x: int) -> int:
    return round(32 + 9 * wave(x, 2, 0.1) + 4 * wave(x, 3, 0.55))


def near_ridge(x: int) -> int:
    return round(60 + 8 * wave(x, 2, 0.55) + 4 * wave(x, 1, 0.2) + 2 * wave(x, 5))


def hills() -> Canvas:
    canvas = Canvas(WIDTH, 128, wraps=True)
    for x, tree in (
        (14, SMALL_PINE), (21, TALL_PINE), (62, SMALL_TREE), (112, SMALL_PINE), (119, TALL_PINE),
        (127, SMALL_PINE), (186, SMALL_TREE), (197, ROUND_TREE), (262, TALL_PINE),
        (290, SMALL_TREE),
    ):  # fmt: skip
        canvas.stamp(tree.recoloured("Tt", "tt"), x - tree.width // 2, far_ridge(x) - 14)
    for x in range(WIDTH):
        for y in range(far_ridge(x), canvas.height):
            canvas.put(x, y, "t")
    for x, tree in (
        (6, SMALL_TREE), (38, ROUND_TREE), (50, SMALL_TREE), (82, TALL_PINE), (91, SMALL_PINE),
        (142, ROUND_TREE), (166, SMALL_PINE), (174, TALL_PINE), (183, TALL_PINE),
        (228, SMALL_TREE), (240, ROUND_TREE), (284, SMALL_PINE), (293, TALL_PINE),
    ):  # fmt: skip
        canvas.stamp(tree, x - tree.width // 2, near_ridge(x) - 15)
    for x in range(WIDTH):
        for y in range(near_ridge(x), canvas.height):
            canvas.put(x, y, "T")
    # A hedgerow catches the light along the foot of the near slope.
    for index in range(20):
        cx = index * 16 + round(4 * crag(index, 3))
        cy = round(92 + 5 * wave(cx, 3, 0.3) + 3 * crag(index, 5))
        radius = 9 + index * 7 % 4
        for y in range(cy - radius, cy + radius):
            for x in range(cx - radius, cx + radius + 1):
                if math.hypot(x - cx, y - cy) < radius - 0.4:
                    rim = math.hypot(x - cx - 2, y - cy - 3) - radius
                    lit = y < cy - 2 and (rim > 0.5 or (rim > -1.5 and (x + y) % 2 == 0))
                    canvas.put(x, y, "t" if lit else "T")
    return canvas
