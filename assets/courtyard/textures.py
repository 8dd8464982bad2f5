"""The courtyard's textures. Each repeats without a seam."""

import math
import random

from PIL import Image, ImageChops, ImageDraw, ImageFilter

SIDE = 256
Rgb = tuple[int, int, int]


def shaded(color: Rgb, by: float) -> Rgb:
    red, green, blue = (min(255, round(channel * by)) for channel in color)
    return red, green, blue


def blurred(image: Image.Image, radius: float) -> Image.Image:
    wide = Image.new(image.mode, (3 * SIDE, 3 * SIDE))
    for index in range(9):
        wide.paste(image, (index % 3 * SIDE, index // 3 * SIDE))
    return wide.filter(ImageFilter.GaussianBlur(radius)).crop((SIDE, SIDE, 2 * SIDE, 2 * SIDE))


def courses(seed: str, rows: int, widths: list[int], colors: list[Rgb], gap: Rgb, corner: int) -> tuple[Image.Image, Image.Image]:
    """Rows of stones, and their normal map. The widths add up to the side."""
    chance, height = random.Random(seed), SIDE // rows
    picture, relief = Image.new("RGB", (SIDE, SIDE), gap), Image.new("L", (SIDE, SIDE))
    for row in range(rows):
        left = (row * 37 + row % 2 * widths[0] // 2) % SIDE
        for width in chance.sample(widths, len(widths)):
            color, lift = shaded(chance.choice(colors), chance.uniform(0.94, 1.05)), chance.randint(190, 255)
            for x in (left - SIDE, left):
                stone = (x + 1, row * height + 1, x + width - 2, (row + 1) * height - 2)
                ImageDraw.Draw(picture).rounded_rectangle(stone, corner, color)
                ImageDraw.Draw(relief).rounded_rectangle(stone, corner, lift)
            left = (left + width) % SIDE
    relief = blurred(relief, 1.6)

    def slope(dx: int, dy: int) -> Image.Image:
        return ImageChops.subtract(ImageChops.offset(relief, dx, dy), ImageChops.offset(relief, -dx, -dy), 1.6, 128)

    return blurred(picture, 0.5), Image.merge("RGB", (slope(1, 0), slope(0, -1), Image.new("L", (SIDE, SIDE), 245)))


def grass() -> Image.Image:
    chance, picture = random.Random("grass"), Image.new("RGB", (SIDE, SIDE), (116, 156, 70))
    for count, reach in ((60, 34), (260, 6)):
        for _ in range(count):
            x, y, turn = chance.randrange(SIDE), chance.randrange(SIDE), chance.uniform(0, math.tau)
            color = shaded((116, 156, 70), chance.uniform(0.92, 1.09))
            for index in range(9):
                centre = (x + (index % 3 - 1) * SIDE, y + (index // 3 - 1) * SIDE, reach)
                ImageDraw.Draw(picture).regular_polygon(centre, 5, math.degrees(turn), color)
    return picture


def ivy() -> Image.Image:
    """With holes, and stretched once over a plane."""
    chance, picture = random.Random("ivy"), Image.new("RGBA", (SIDE, SIDE), (74, 120, 58, 0))
    draw = ImageDraw.Draw(picture)
    for stem in range(11):
        x, top = 128 + (stem - 5) * 13.0, chance.randint(10, 60) + abs(stem - 5) * 26
        for y in range(SIDE - 4, top, -5):
            x += chance.uniform(-3, 3) + (stem - 5) * 0.22
            color = shaded((84, 134, 62), chance.uniform(0.75, 1.25))
            draw.regular_polygon((x + chance.uniform(-6, 6), y, chance.uniform(4, 7)), 5, chance.uniform(0, 72), color)
    return picture


def pictures() -> dict[str, Image.Image]:
    sand = [(205, 188, 158), (194, 178, 152), (212, 198, 170), (184, 172, 152)]
    wall, wall_normals = courses("wall", 8, [72, 56, 64, 64], sand, (142, 128, 110), 4)
    greys = [(176, 168, 154), (164, 158, 148), (186, 176, 158), (158, 150, 138)]
    paving, paving_normals = courses("paving", 8, [40, 48, 36, 52, 44, 36], greys, (112, 112, 90), 7)
    tiles, _ = courses("roof", 8, [32] * 8, [(190, 92, 62), (178, 80, 56), (200, 104, 68)], (122, 54, 42), 5)
    return {
        "wall": wall,
        "wall-normals": wall_normals,
        "paving": paving,
        "paving-normals": paving_normals,
        "roof": tiles,
        "grass": grass(),
        "ivy": ivy(),
    }


def theatre() -> dict[str, Image.Image]:
    boards, _ = courses("boards", 8, [96, 160], [(168, 118, 72), (154, 106, 64), (178, 130, 82)], (84, 54, 34), 1)
    paper, carpet, marble = (Image.new("RGB", (SIDE, SIDE), color) for color in ((62, 104, 108), (122, 34, 48), (222, 214, 198)))
    for step in range(0, SIDE, 64):
        ImageDraw.Draw(paper).rectangle((step, 0, step + 23, SIDE), (54, 92, 98))
        for other in range(0, SIDE, 64):
            ImageDraw.Draw(paper).regular_polygon((step + 44, other + 32, 7), 4, 45, (176, 156, 96))
            ImageDraw.Draw(carpet).regular_polygon((step + 32, other + 32, 20), 4, 45, (108, 28, 44), (158, 96, 62))
    for corner in (0, SIDE // 2):
        ImageDraw.Draw(marble).rectangle((corner, corner, corner + SIDE // 2 - 1, corner + SIDE // 2 - 1), (66, 62, 72))
    return {"boards": boards, "paper": paper, "carpet": carpet, "marble": marble}
