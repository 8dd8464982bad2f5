"""The 24 colours of the art, each under the character that stands for it in a grid."""

CLEAR = "."

PALETTE: dict[str, str] = {
    # Inks.
    "N": "#1c1f26",
    "K": "#3d2539",
    # Earth and wood, from plum shadow to golden light.
    "d": "#6e4043",
    "e": "#985c46",
    "l": "#c6874f",
    "y": "#fbd884",
    # Leaves, from teal shadow to lime light.
    "D": "#234f4d",
    "G": "#33804f",
    "g": "#5fb247",
    "h": "#addd58",
    # Fur, gold and petals.
    "r": "#c93c4b",
    "o": "#ef7631",
    "a": "#ffb02e",
    "w": "#fff6e0",
    # Stone and distant rock.
    "S": "#595d82",
    "s": "#878dae",
    "M": "#98b3dd",
    "m": "#b7cbe8",
    # Hazy hills.
    "T": "#74b5ad",
    "t": "#96cfba",
    # Sky, from the zenith down.
    "1": "#5ba5e8",
    "2": "#7fc1f0",
    "3": "#a9dcf4",
    "4": "#d7efee",
}
