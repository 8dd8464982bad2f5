"""Writes the village's fallback font: Hebrew letters, digits and marks in the look of the built-in pixel font."""

from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

PIXEL = 128
# Each glyph's rows, from the one that lies seven pixels above the baseline. Hebrew letters are six high.
GLYPHS: dict[str, str] = {
    "א": "...... ##..## .##.## .####. ##.##. ##..## ##..##",
    "ב": "...... ####.. ...##. ...##. ...##. ...##. ######",
    "ג": "..... .###. ...## ...## ..### .#.## ##.##",
    "ד": "...... ###### ...##. ...##. ...##. ...##. ...##.",
    "ה": "...... #####. ....## ....## ##..## ##..## ##..##",
    "ו": "... ##. .## .## .## .## .##",
    "ז": ".... #### .##. .##. .##. .##. .##.",
    "ח": "...... #####. ##..## ##..## ##..## ##..## ##..##",
    "ט": "...... ##.##. ##..## ##..## ##..## ##..## .####.",
    "י": "... ### .## .## .#.",
    "ך": "...... #####. ....## ....## ....## ....## ....## ....## ....##",
    "כ": "..... ####. ...## ...## ...## ...## ####.",
    "ל": "##.... ###### ....## ....## ...##. ..##.. ..##..",
    "ם": "...... #####. ##..## ##..## ##..## ##..## ######",
    "מ": "....... ##.###. .##..## .##..## ##...## ##...## ##.####",
    "ן": "... ##. .## .## .## .## .## .## .##",
    "נ": ".... .##. ..## ..## ..## ..## ####",
    "ס": "...... #####. ##..## ##..## ##..## ##..## .####.",
    "ע": "...... ##..## ##..## .##.## .##.## ..###. ####..",
    "ף": "...... #####. ##..## ###.## ....## ....## ....## ....## ....##",
    "פ": "...... #####. ##..## ###.## ....## ....## #####.",
    "ץ": "...... ##..## .##.## .####. ..##.. ..##.. ..##.. ..##.. ..##..",
    "צ": "...... ##..## .##.## ..###. ...##. ....## ######",
    "ק": "...... ###### ....## ##..## ##.##. ##.##. ##.... ##.... ##....",
    "ר": "...... #####. ....## ....## ....## ....## ....##",
    "ש": "........ ##.##.## ##.##.## ##.##.## ####..## ##...##. ######..",
    "ת": "....... ######. .##..## .##..## .##..## .##..## ###..##",
    "0": ".####. ##..## ##..## ##..## ##..## ##..## .####.",
    "1": ".##. ###. .##. .##. .##. .##. ####",
    "2": "#####. ....## ....## .####. ##.... ##.... ######",
    "3": "#####. ....## ....## .####. ....## ....## #####.",
    "4": "##..## ##..## ##..## ###### ....## ....## ....##",
    "5": "###### ##.... ##.... #####. ....## ....## #####.",
    "6": ".####. ##.... ##.... #####. ##..## ##..## .####.",
    "7": "###### ....## ....## ...##. ..##.. ..##.. ..##..",
    "8": ".####. ##..## ##..## .####. ##..## ##..## .####.",
    "9": ".####. ##..## ##..## .##### ....## ....## .####.",
    "E": "###### ##.... ##.... #####. ##.... ##.... ######",
    ".": ".. .. .. .. .. ## ##",
    ",": ".. .. .. .. .. ## ## #.",
    ":": ".. ## ## .. .. ## ##",
    "!": "## ## ## ## ## .. ##",
    "?": "####. ...## ...## .###. .##.. ..... .##..",
    "-": ".... .... .... ####",
    " ": "...",
}


def main() -> None:
    drawings = {".notdef": "##### #...# #...# #...# #...# #...# #####"}
    drawings |= {f"uni{ord(letter):04X}": rows for letter, rows in GLYPHS.items()}
    outlines, metrics = {}, {}
    for name, drawing in drawings.items():
        rows, pen = drawing.split(), TTGlyphPen(None)
        pixels = [(x, 6 - y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "#"]
        for x, y in pixels:
            first, *rest = [((x + right) * PIXEL, (y + up) * PIXEL) for right, up in ((0, 0), (0, 1), (1, 1), (1, 0))]
            pen.moveTo(first)
            for corner in rest:
                pen.lineTo(corner)
            pen.closePath()
        outlines[name] = pen.glyph()
        metrics[name] = ((len(rows[0]) + 1) * PIXEL, min((x for x, _ in pixels), default=0) * PIXEL)
    font = FontBuilder(8 * PIXEL, isTTF=True)
    # The same drawings give the same file.
    font.updateHead(created=3_900_000_000, modified=3_900_000_000)
    font.setupGlyphOrder(list(drawings))
    font.setupCharacterMap({ord(letter): f"uni{ord(letter):04X}" for letter in GLYPHS})
    font.setupGlyf(outlines)
    font.setupHorizontalMetrics(metrics)
    font.setupHorizontalHeader(ascent=8 * PIXEL, descent=-2 * PIXEL)
    font.setupNameTable({"familyName": "Mossby Hebrew", "styleName": "Regular"})
    font.setupOS2(sTypoAscender=8 * PIXEL, sTypoDescender=-2 * PIXEL, usWinAscent=8 * PIXEL, usWinDescent=2 * PIXEL)
    font.setupPost()
    file = Path(__file__).resolve().parents[2] / "projects/village/fonts/mossby-hebrew.ttf"
    file.parent.mkdir(exist_ok=True)
    font.save(str(file))


if __name__ == "__main__":
    main()
