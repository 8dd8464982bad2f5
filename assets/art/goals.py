"""What the hero is after: the spinning coin and the waving flag."""

from canvas import Canvas, grid, grids, strip

COIN_TURNS = grids("""
    ...dddd... ...dddd... ....dd.... ....dd.... ....dd.... ...dddd...
    ..dyyyyd.. ..dyyyod.. ...dyod... ...dwyd... ...dyyd... ..dayyyd..
    .dwwaaaad. .dywaaaod. ..dwaood.. ...dwad... ..dayyad.. .dawwaaad.
    dywayoaaod .dwayoaod. ..dwaoed.. ...dyad... ..doywad.. .doywyoad.
    dyaayoaaod .dyayoaod. ..dyaood.. ...dyad... ..dayaad.. .dayayoad.
    dyaayoaaod .dyayoaod. ..dyaoed.. ...dyod... ..doyaod.. .doyayoad.
    dyaayoaaod .dyayoaod. ..dyaood.. ...daod... ..dayaod.. .dayayood.
    .daaaaaod. .daaaaood. ..daaoed.. ...daod... ..doaaod.. .doaaaaod.
    ..dooood.. ..doooed.. ...doed... ...dood... ...dood... ..deoood..
    ...dddd... ...dddd... ....dd.... ....dd.... ....dd.... ...dddd...
""")

FINIAL = grid("""
    ..KK..
    .KwyK.
    KwyaoK
    KyaooK
    .KooK.
""")

SHAFT = grid("KwsK")

PLINTH = grid("""
    .KKKK.
    KwmmsK
    KmssSK
    KmssSK
    KsSSSK
""")

CLOTHS = grids("""
    KKKK........ KKKKKKK..... KK...KKKKK.. KKK.....KKK.
    ooooKKK..KKK oooooooKKK.. ooKKKoooooKK oooKKKKKoooK
    rrrroooKKooK rrrrrrroooKK rrooorrrrroK rrrooooorrrK
    rrrrwrroorrK rrrrwrrrrroK rrrrrrrrrrK. rrrrrrrrrrK.
    rrrrwrrrrrK. rrrrwrrrrrK. rrrrwrrrrK.. rrrrwrrrrK..
    rrwwywwrrK.. rrwwywwrrK.. rrrrwrrrK... rrrrwrrrK...
    rrrwwwrrK... rrrwwwrrK... rrwwywwrrK.. rrwwywwrrK..
    rrrwrwrrrK.. rrrwrwrrrK.. rrrwwwrrrrK. rrrwwwrrrrK.
    rrrrrrrrrrK. rrrrrrrrrrK. rrrwrwrrrrrK rrrwrwrrrrrK
    rrrrrrrrrrrK rrrrrrrrrrrK rrrrrrrrrrdK rrrrrrrdKKK.
    KKKKdrrrdKKK KKKKKKKdrrrK KKdrdKKKKKKK KKKdrrdK....
    ....KKKKK... .......KKKKK ..KKK....... ...KKKK.....
""")


def coin() -> Canvas:
    return strip([Canvas(16, 16).stamp(turn, 3, 3) for turn in COIN_TURNS])


def flag() -> Canvas:
    pole = Canvas(16, 32)
    for y in range(4, 28):
        pole.stamp(SHAFT, 1, y)
    pole.stamp(FINIAL).stamp(PLINTH, 0, 27)
    return strip([Canvas(16, 32).stamp(cloth, 4, 6).stamp(pole) for cloth in CLOTHS])
