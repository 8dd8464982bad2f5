"""The hero: a little fox in a blue scarf, as frames and as the parts of a cut-out figure."""

from canvas import Canvas, grid, grids, strip

HEAD, HEAD_EARS_BACK, HEAD_STARTLED = grids("""
    .KK.....KK... KK.....KK.... .KK.....KK...
    KaoK...KaoK.. KaKK..KaoK... KaoK...KaoK..
    KawoKKKawoK.. KawoKKKawoK.. KawoKKKawoK..
    KaoaaaooooK.. KaoaaaooooK.. KaoaaaooooK..
    KaooooooooK.. KaooooooooK.. KaooNoooNoK..
    KoooNoooNoK.. KoooNoooNoK.. KoooNoooNoK..
    KwooNoooNwKK. KwooNoooNwKK. KwoowwwwwwwNK
    KwwrwwwwwwwNK KwwrwwwwwwwNK KwwrwwwKwwKK.
    .KywwwwwwwKK. .KywwwwwwwKK. .KywwwwrwwK..
""")

# Each body holds the tail, the scarf and the legs from row 6 down; the head goes on top.
IDLE = grids("""
    ................ ................
    .K.............. ................
    KwK............. .K..............
    KwwK............ KwKK............
    KwaoK221111SK... KwwaK...........
    KaooK11owwyK.... KaooK221111SK...
    .KorK1SwwwyK.... .KorK11owwyK....
    ..KKKooowyoK.... ..KKK1SowyoK....
    ....KodKKodK.... ....KodKKodK....
    .....KK..KK..... .....KK..KK.....
""")

RUN = grids("""
    ................ ................ ................ ................
    ................ .KK............. ................ .KK.............
    .KK............. K21K............ .KK............. K21K............
    K21KK........... .KK1K221111SK... K21KK........... .KK1K221111SK...
    .KK11221111SK... KwaKKoowwwyoK... .KK11221111SK... KwaKKoowwwyK....
    KwwKKoowwwyoK... KwaoooowwyKK.... KwwKKoowwwyK.... KwaoooowwyrK....
    KwaoooowwyrK.... .KKKKoorooK..... KwaooooowyrdK... .KKKKrrooooK....
    .KKKddKKKKodK... ....KdKKodK..... .KKKodKKKKrddK.. .....KrdKodK....
    ...KKK...KddK... .....KKddK...... ..KddK....KKK... .....KddKKK.....
    ..........KK.... .......KK....... ...KK........... ......KK........
""")

JUMP, FALL = grids("""
    ................ KwwK............
    ................ KwaK............
    ................ KaoK............
    ...KK221111SKK.. KooK221111SKKK..
    ..K21KowwwyodK.. .KooooowwwyodK..
    .K21KoowwwyKK... ..KKKoowwwyKK...
    .KKKoooowyrdK... ....KooowyrK....
    KwaooKodKKKK.... ...KodKKKKodK...
    KwwoKddK........ ...KddK..KddK...
    .KKK.KK......... ....KK....KK....
""")


def pose(body: Canvas, head: Canvas, head_top: int) -> Canvas:
    return Canvas(16, 16).stamp(body, 0, 6).stamp(head, 3, head_top)


def hero() -> Canvas:
    """Two idle frames, four of running, the jump and the fall."""
    return strip(
        [
            pose(IDLE[0], HEAD, 1),
            pose(IDLE[1], HEAD, 2),
            pose(RUN[0], HEAD, 1),
            pose(RUN[1], HEAD_EARS_BACK, 0),
            pose(RUN[2], HEAD, 1),
            pose(RUN[3], HEAD_EARS_BACK, 0),
            pose(JUMP, HEAD_EARS_BACK, 0),
            pose(FALL, HEAD_STARTLED, 0),
        ]
    )


PARTS: dict[str, Canvas] = {
    "fox-head": HEAD,
    "fox-body": grid("""
        .KKKKKK.
        K221111K
        K11owwyK
        K1SwwwyK
        KooowwyK
        .KooooK.
        ..KKKK..
    """),
    "fox-tail": grid("""
        .KK....
        KwwK...
        KwwaK..
        KwaoK..
        KaoooK.
        .KoorrK
        ..KKKK.
    """),
    "fox-leg": grid("""
        .oo.
        KooK
        KooK
        KddK
        .KKK
    """),
    "fox-arm": grid("""
        .o.
        KoK
        KdK
        .K.
    """),
}
