"""What the samples' screens are made of."""

from canvas import grid

PANEL = grid("""
    ..KKKKKKKK..
    .KyyyyyyyyK.
    KylllllllleK
    KylKKKKKKleK
    KylKKKKKKleK
    KylKKKKKKleK
    KylKKKKKKleK
    KylKKKKKKleK
    KylKKKKKKleK
    KlllllllleeK
    .KeeeeeeeeK.
    ..KKKKKKKK..
""")

BUTTON = grid("""
    .KKKKKKKK.
    KwwwwwwwwK
    KwmmmmmmmK
    KmmmmmmmmK
    KmmmmmmmmK
    KmmmmmmmmK
    KmmmmmmmmK
    KssssssssK
    KSSSSSSSSK
    .KKKKKKKK.
""").recoloured("wmsS", "w4mM")

HEART = grid("""
    ..KK.KK...
    .KorKrrK..
    KowrrrrrK.
    KorrrrrdK.
    KrrrrrrdK.
    .KrrrrdK..
    ..KrrdK...
    ...KdK....
    ....K.....
""")
