"""Things built from stone and timber: blocks, the platform, the signpost and the fence."""

from canvas import Canvas, grid, grids

BRICK, MOSSY_BRICK, CRATE, GILDED_BLOCK = grids("""
    KKKKKKKKKKKKKKKK DDDDDDDDDDKKDDDK KKKKKKKKKKKKKKKK KKKKKKKKKKKKKKKK
    KwmmmmmmsKmmmmsK DhhhhghhgDmghhgD KmsyyyyyyyyyymsK KwwyyyyyyyyyyyaK
    KmssssssSKmsssSK DhgggggGGKmsGgGK KsSllllllllllsSK KwaaaaaaaaaaaaoK
    KmsssSssSKssssSK DgGGgGSSSKssSGSK KylKddddddddKleK KyaoKKKKKKKKyaoK
    KsSSSSSSSKSSSSSK KGSSGSSSSKSSSSSK KyldeedeedyldleK KyaKSSSSSSSSsaoK
    KKKKKKKKKKKKKKKK KKKKDKKKKKKKKKKK KyldlldleylldleK KyaKSssyassssaoK
    KmmmsKmmmmmmmmsK KmmmsKmmmmmmmmsK KyldledlylledleK KyaKSsywyassmaoK
    KmssSKmsssssssSK KmssSKmssSssssSK KyldledylleddleK KyaKSyyyaaosmaoK
    KsssSKmsssmsssSK KsssSKmsssSshgSK KyldleylledddleK KyaKSaaaaooSmaoK
    KSSSSKsSSSSSSSSK KSSSSKsSSSSgggGK KyldeylleddedleK KyaKSsaaooSsmaoK
    KKKKKKKKKKKKKKKK KKDDKKKKKKKDGDDK KyldylleddledleK KyaKSssooSssmaoK
    KmmmmmmmmsKmmmsK KghhgmmmmsKmGmsK KyldlleddeledleK KyaKSsssSsssmaoK
    KmssssssSSKmssSK KggGGsssSSKmssSK KylKddddddddKleK KyayssmmmmmmyaoK
    KmsSsssssSKsssSK KGGSsssssSKsssSK KmsllllllllllmsK KyaaaaaaaaaaaaoK
    KsSSSSSSSSKSSSSK KGSSSSSSSSKSSSSK KsSeeeeeeeeeesSK KaooooooooooooeK
    KKKKKKKKKKKKKKKK KKKKKKKKKKKKKKKK KKKKKKKKKKKKKKKK KKKKKKKKKKKKKKKK
""")

PLATFORM_LEFT, PLATFORM_MIDDLE, PLATFORM_RIGHT, SIGNPOST = grids("""
    .KKKKKKKKKKKKKKK KKKKKKKKKKKKKKKK KKKKKKKKKKKKKKK. ......KKKK......
    Kwyyyyyyyyyyyyld yyyyyyyyyyyyyyld yyyyyyyyyyyyyylK .KKKKKKleKKKKKK.
    Kyllllllllllllld ylllllllllllllld yllllllllllllleK KyyyyyyyyyyyyylK
    KylmSllleeelllld yldllleeelllldld ylllleeelllmSleK KylllllllwllldeK
    KylSKlllllllldld ylllllllllllllld yldllllllllSKleK KyeelllllwwllleK
    Kyllllleelllllld ylleelllllleelld yllllllleelllleK KylwwwwwwwwwlleK
    Kleeeeeeeeeeeeed leeeeeeeeeeeeeed leeeeeeeeeeeeedK KylwwwwwwwwwdleK
    .KKKKKKKKKKKKKKK KKKKKKKKKKKKKKKK KKKKKKKKKKKKKKK. KyldddddewwdlleK
    .KddKssSKddddddd dddddddddddddddd dddddddKssSKddK. KylllllllwdleeeK
    .KleKmsSKeeellee eellleeeeeeleeee eelleeeKmsSKedK. KleeeeeeeeeeeedK
    .KleKmKSKeeeeeee eeeeeeeddeeeeeee eeeeeeeKmKSKedK. .KKKKKKKKKKKKKK.
    .KedKmsSKddeeddd deeddddddddeeddd dddeeddKmsSKddK. ......KddK......
    ..KKKssSKKKKKKKK KKKKKKKKKKKKKKKK KKKKKKKKssSKKK.. ......KleK......
    ....KSSSK....... ................ .......KSSSK.... ....g.KleK.h....
    .....KKK........ ................ ........KKK..... ....GgKleKgG....
    ................ ................ ................ ....DGKedKGD....
""")

FENCE, STUMP, ROCK = grids("""
    ................ ................ ................
    ................ ................ ................
    ...dd......dd... ................ ................
    ..dyyd....dyyd.. ................ ................
    ..dyld....dyld.. ................ ................
    dddylddddddylddd ....KKKKKKKK.... ................
    lldyldellldyldel ...KyyyyyyylK... ................
    eedyedeeeedyedee ..KyyllllyyylK.. ................
    dddylddddddylddd ..KyylyyelyllK.. ......KKKK......
    ..dyld....dyld.. ..KlyyyyyyleeK.. ....KKmwmsKK....
    dddylddddddylddd ..KlleeeeeeddK.. ...KmmmmmssSK...
    lldyldellldyldel ..KlledleededKhg ...KmmmsssSSK...
    eedledeeeedledee ..KledeleedddKG. ..KmsssssSsSKKK.
    dddleddddddleddd .KhgedeeededddK. ..KhgssssSSKmsSK
    ..dled....dled.. KhggGeeddeddeddK ..KggGSSSSSKsSSK
    ..deed....deed.. KDDDDKKKKKKKKKKK ..KDDDKKKKKKKKKK
""")

PIVOT = grid("""
    ......KK......
    .....KmsK.....
    .....KmsK.....
    ....KmssSK....
    ...KmsssSSK...
    ...KmssssSK...
    ..KmsssssSSK..
    .KmssssssSSSK.
    .KsSSSSSSSSSK.
    KKKKKKKKKKKKKK
""")


def plank() -> Canvas:
    """The see-saw's: a platform without its brackets."""
    board = Canvas(64, 8)
    for index, piece in enumerate([PLATFORM_LEFT, PLATFORM_MIDDLE, PLATFORM_MIDDLE, PLATFORM_RIGHT]):
        board = board.stamp(piece, index * 16)
    return board


def lift() -> Canvas:
    """A deck on an iron bracket, which is the same from both ends."""
    half = grid("""
        .KKKKKKKKKKKKKKK
        Kyyyyyyleyyyyyyy
        KlMlllleelllllll
        Keeeeeeddeeeeeee
        .KKKKKKKKKKKKKKK
        ...KSsK.....KMaa
        ....KSsKKKKKKsao
        .....KSSSSSSSSKK
        ......KKKKKKKK..
    """)
    whole = Canvas(2 * half.width, half.height)
    whole.rows = [row + row[::-1] for row in half.rows]
    return whole
