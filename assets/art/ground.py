"""The pictures that new ground without tiles starts out with."""

import random

from canvas import Canvas


def earth() -> Canvas:
    """Repeats both ways."""
    side = 48
    soil = Canvas(side, side, "e")
    chance = random.Random(3)
    for row in range(4):
        for column in range(4):
            x, y = 12 * column + 6 * (row % 2) + chance.randrange(6), 12 * row + chance.randrange(8)
            width = chance.choice((1, 2, 3, 4))
            for across in range(width):
                if width > 2:
                    soil.put((x + across) % side, y, "l")
                soil.put((x + across + width // 3) % side, y + 1, "d")
    return soil


def turf(depths: list[int], blades: set[int]) -> Canvas:
    """A column for each depth. The ground's line is three pixels from the top."""
    grass = Canvas(len(depths), 12)
    for x, depth in enumerate(depths):
        for y, colour in enumerate("hh" + "g" * (depth - 4) + "GD"):
            grass.put(x, 2 + y, colour)
        if x in blades:
            grass.put(x, 1, "h")
    return grass


def grass_end() -> Canvas:
    end = turf([7, 6, 5], set())
    end.put(2, 2, "_")
    return end


def rock() -> Canvas:
    rim = Canvas(16, 4)
    for x in range(rim.width):
        for y, colour in enumerate(".Kdd" if x % 8 < 5 else "KKd."):
            rim.put(x, y, colour)
    return rim


def pictures() -> dict[str, Canvas]:
    return {
        "earth": earth(),
        "grass": turf([7, 8, 8, 7, 6, 6, 7, 9, 9, 8, 7, 6, 7, 8, 7, 7], {2, 3, 9, 13}),
        "grass-end": grass_end(),
        "rock": rock(),
    }
