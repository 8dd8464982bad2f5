"""A picture made of palette characters, with the few operations that compose the art."""

from __future__ import annotations

from collections.abc import Iterator

from PIL import Image, ImageColor

from palette import CLEAR, PALETTE

ERASE = "_"
"""In a stamp, clears the pixel beneath it."""


class Canvas:
    """A grid of palette characters; one that wraps joins its right edge to its left."""

    def __init__(self, width: int, height: int, fill: str = CLEAR, wraps: bool = False) -> None:
        self.width = width
        self.height = height
        self.wraps = wraps
        self.rows = [[fill] * width for _ in range(height)]

    def get(self, x: int, y: int) -> str:
        if self.wraps:
            x %= self.width
        return self.rows[y][x] if 0 <= x < self.width and 0 <= y < self.height else CLEAR

    def put(self, x: int, y: int, colour: str) -> None:
        if self.wraps:
            x %= self.width
        if 0 <= x < self.width and 0 <= y < self.height:
            self.rows[y][x] = CLEAR if colour == ERASE else colour

    def pixels(self) -> Iterator[tuple[int, int, str]]:
        """Every pixel that is not clear."""
        for y, row in enumerate(self.rows):
            for x, colour in enumerate(row):
                if colour != CLEAR:
                    yield x, y, colour

    def stamp(self, top: Canvas, left: int = 0, down: int = 0) -> Canvas:
        """Draws `top` over this canvas and returns this canvas."""
        for x, y, colour in top.pixels():
            self.put(left + x, down + y, colour)
        return self

    def recoloured(self, old: str, new: str) -> Canvas:
        """A copy in which each colour of `old` becomes the one at the same place in `new`."""
        swap = dict(zip(old, new, strict=True))
        copy = Canvas(self.width, self.height)
        copy.rows = [[swap.get(colour, colour) for colour in row] for row in self.rows]
        return copy

    def outline(self, ink: str) -> Canvas:
        """Inks the clear pixels beside the shape and returns this canvas."""
        for x, y, _ in list(self.pixels()):
            for near in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)):
                if self.get(*near) == CLEAR:
                    self.put(*near, ink)
        return self

    def image(self) -> Image.Image:
        picture = Image.new("RGBA", (self.width, self.height))
        for x, y, colour in self.pixels():
            picture.putpixel((x, y), (*ImageColor.getrgb(PALETTE[colour]), 255))
        return picture


def grid(text: str) -> Canvas:
    """Reads a picture from rows of palette characters."""
    rows = text.split()
    for row in rows:
        if len(row) != len(rows[0]):
            raise ValueError(f"row {row!r} is {len(row)} wide, but the first is {len(rows[0])}")
    canvas = Canvas(len(rows[0]), len(rows))
    canvas.rows = [list(row) for row in rows]
    return canvas


def grids(text: str) -> list[Canvas]:
    """Reads pictures that are drawn side by side, with spaces between them."""
    lines = [line.split() for line in text.strip().splitlines()]
    return [grid(" ".join(rows)) for rows in zip(*lines, strict=True)]


def strip(frames: list[Canvas]) -> Canvas:
    """Lays frames of one size in a row."""
    sheet = Canvas(frames[0].width * len(frames), frames[0].height)
    for index, frame in enumerate(frames):
        sheet.stamp(frame, index * frame.width)
    return sheet
