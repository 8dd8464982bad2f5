"""Water, the plants that grow in it, and ice."""

from canvas import Canvas, grid, grids

DEEP_WATER = grid("""
    1111111111111111
    1111111111111111
    1111111111111111
    1122211111111111
    1111122111111111
    1111111111111111
    1111111111111111
    1111111111111211
    1111111111111111
    1111111111111111
    1111111111111111
    1111111112221111
    1111111111111111
    1111211111111111
    1111111111111111
    1111111111111111
""")

# One wavelength. The slate line parts the foam from the pale hills and sky behind it.
WAVE = grid("""
    ................
    ................
    ................
    ...SSSSSS.......
    SSSwwww44SSS...S
    4ww443333444SSS4
    3333222223334443
    2222212122223332
    1212111111212222
    1111111111111121
""")

# Glints under the waves stretch and shrink in place.
GLINTS = grids("""
    ..232........... ..2332.......... ...22........... ................
    ................ ................ ................ ................
    ...........22... ................ ..........232... ..........2332..
""")

LILY_PAD, REEDS, ICE_BLOCK = grids("""
    .....r.rwr.r.... .......K........ SSSSSSSSSSSSSSSS
    ....rwrwwwrwr... ......KlK....... Swwwwwwwwwwww43S
    ..DDrwwyaywmrD.. ......KleK...... Sw4444444444432S
    .DhhhrwwawmrhgD. ..K...KleK...... Sw4333w43433321S
    DhhgggrrrrrgDDD. .KlK..KedK...K.. Sw433w434333321S
    .DGGgggggGGGGGD. .KleK.KedK..KlK. Sw43w4343333321S
    ..DDDDDDDDDDDD.. .KleK..KK..KleK. Sw4w43433333321S
    ................ .KedK.DgD..KedK. Sw4433333333321S
    ................ ..KKD.DgD..KedK. Sw4333333334321S
    ................ ..DgD.DgD.D.KK.. Sw4333333343221S
    ................ .DDgD.DgDDhDgD.. Sw43333334324w1S
    ................ DhDgGDDgDhgDgDD. Sw4333334322421S
    ................ DhDDgDDgDhDgGDhD S44333332222221S
    ................ .DhDgGDgDgDgDhgD S43222222222211S
    ................ .DggGgGgGgGgGgD. S32111111111111S
    ................ ..DGGGGGGGGGGD.. SSSSSSSSSSSSSSSS
""")


def water_surface() -> list[Canvas]:
    """Four frames in which the wave rolls one wavelength to the right."""
    return [
        Canvas(16, 16, wraps=True)
        .stamp(Canvas(16, 6, "1"), 0, 10)
        .stamp(WAVE, 4 * index)
        .stamp(glints, 0, 11)
        for index, glints in enumerate(GLINTS)
    ]
