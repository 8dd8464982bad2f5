"""The duel's own pictures: a second fox, and what the two throw."""

from canvas import Canvas, grid
from characters import hero

ACORN = grid("""
    ..KKK...
    .KdelKK.
    KdellayK
    KdelaayK
    KdelaaaK
    KdellaK.
    .KdeKK..
    ..KK....
""")


def pictures() -> dict[str, Canvas]:
    return {"red": hero(), "grey": hero().recoloured("oar12", "smSra"), "acorn": ACORN}
