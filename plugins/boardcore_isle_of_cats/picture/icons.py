"""The game's icons. Each colour of cat has a sign of its own, on its coat and on its map."""

from boardcore.render import Icon

from ..components import Colour

INK, GOLD, STRAW = "#2b2420", "#ffd95a", "#dba75c"
oval = Icon.oval

SIGNS: dict[Colour, str] = {
    "blue": "M12 5q5.5 7 5 9.5a5 4.5 0 0 1-10 0Q6.5 12 12 5z",  # a drop
    "green": "M12 6l6.5 11.5h-13z",  # a triangle
    "red": "M12 18.5C1 11 8 3.5 12 9c4-5.5 11 2 0 9.5z",  # a heart
    "purple": "M12 5l2 4.7 5 .4-3.8 3.3 1.2 5L12 15.7l-4.4 2.7 1.2-5L5 10.1l5-.4z",
    "orange": "M13 5.5a6.5 6.5 0 1 0 5.5 9A5.6 5.6 0 0 1 13 5.5z",  # a moon
}
COATS = {colour: Icon([(sign, "#fff8ec")]) for colour, sign in SIGNS.items()}
_SCROLL = "M2 3l6.5-1.5 7 1.5L22 1.5V21l-6.5 1.5-7-1.5L2 22.5z"
MAPS = {
    colour: Icon([(_SCROLL, "#fff3d1", "own", 1.8), (sign, "own", INK, 0.6)])
    for colour, sign in SIGNS.items()
}

_HEAD = "M3.5 2.5L9 6.5q3-.8 6 0l5.5-4q1.5 5 .5 8.5c2.5 7-3 10.5-9 10.5S.5 18 3 11q-1-3.5.5-8.5z"
_FACE = [
    (oval(8, 12.5, 1.3, 1.7) + oval(16, 12.5, 1.3, 1.7) + "M10.5 15h3L12 16.8z", INK),
    (
        "M12 16.5q-.5 2.5-2.5 1.7M12 16.5q.5 2.5 2.5 1.7"
        "M1 15l4.5.7M1.5 18.5l4-1M23 15l-4.5.7M22.5 18.5l-4-1",
        "",
        INK,
        0.7,
    ),
    ("M4.7 5l2.5 2-2.4 1.7zM19.3 5l-2.5 2 2.4 1.7z", "own"),
]
CAT = Icon([(_HEAD, "#fff8ec", INK), *_FACE])
OSHAX = Icon(
    [(_HEAD, "#f6d5ea", INK), *_FACE, ("M8 8.5L7 2l3 2.5L12 .8l2 3.7L17 2l-1 6.5z", GOLD, INK, 0.8)]
)
RAT = Icon(
    [
        ("M19 17q5-1 3.5 3t-11 2", "", "#b5656f", 1.3),
        ("M1 15l6-5.5C12 4 21 7 20.5 15q0 3.5-4 3.5H8z", "#5d5a5e", INK, 0.8),
        (oval(8.5, 8, 2.8), "#e5a9b0", INK, 0.8),
        (oval(5.8, 13.2, 0.9), "white"),
        (oval(1.5, 15, 1.1), "#e5a9b0"),
    ]
)
RARE = Icon(
    [
        ("M7.5 5h9l4.5 5-9 10-9-10z", "#bdf0fa", INK),
        ("M3 10h18M9.5 5l-1 5 3.5 10 3.5-10-1-5", "", INK, 0.6),
    ]
)
COMMON = Icon(
    [
        ("M3.5 19v-8q0-5.5 5-5.5h7q5 0 5 5.5v8z", "#e2ae62", INK),
        ("M3.5 12h17M7 6v13M17 6v13", "", INK, 0.8),
        ("M10.3 10.3h3.4v4.5h-3.4z", GOLD, INK, 0.8),
    ]
)
GLINT = Icon([("M12 7q.7 4.3 5 5q-4.3.7-5 5q-.7-4.3-5-5q4.3-.7 5-5z", "#fff8ec")])
COIN = Icon([(oval(12, 12, 3.6), "#e2ae62")])
FISH = Icon(
    [
        ("M16 12l6.5-5v10z", "#4d9bd6", INK),
        ("M1.5 12C6 4 14 5 18 12c-4 7-12 8-16.5 0z", "#8cc8ee", INK),
        (oval(6, 11, 1), INK),
        ("M9 8.5q2 3.5 0 7", "", INK, 0.8),
    ]
)
_HANDLE = "M6 11C6 0 18 0 18 11", "", "#7a5220", 1.8
BASKET = Icon(
    [
        _HANDLE,
        ("M2.5 11h19L19 21.5H5z", STRAW, INK),
        ("M3.5 14.5h17M4.3 18h15.4M8 11l.7 10.5M12 11v10.5M16 11l-.7 10.5", "", "#7a5220", 0.8),
    ]
)
HALF_BASKET = Icon(
    [
        ("M12 2.8q6 0 6 8.2h3.5L19 21.5h-7", "", "#a9a59b"),
        ("M6 11q0-8.2 6-8.2", *_HANDLE[1:]),
        ("M2.5 11H12v10.5H5z", STRAW, INK),
        ("M3.5 14.5H12M4.3 18H12M8 11l.7 10.5", "", "#7a5220", 0.8),
    ]
)
SPEED = Icon(
    [
        ("M9 3h7v9q6 1 6.5 6v2H9z", "#b9783f", INK),
        ("M1.5 8H6M2.5 12H6M1.5 16H6M9 17.5h13", "", INK, 1.2),
    ]
)
LESSON = Icon(
    [
        ("M12 6Q7 3 2 5v14q5-2 10 1q5-3 10-1V5q-5-2-10 1z", "white", INK),
        ("M12 6v14M5 9h4M5 13h4M15 9h4M15 13h4", "", INK, 0.9),
    ]
)
ANYTIME = Icon([("M14 1.5L4.5 14H11l-1.5 8.5L19.5 10H13z", GOLD, INK)])
HAND = Icon([("M2 6l10-3 4.5 15-10 3z", "#c9b3e6", INK), ("M11 4h11v16H11z", "#fff8ec", INK)])
BOAT = Icon([("M2 15h20l-4 6H6z", "#a5713c", INK), ("M12 2v11H4zM14 6v7h6z", "#fff8ec", INK)])
ROOM = Icon([("M6 21V3h12v18z", "#c98a4b", INK), ("M3 21h18M15 12v1.5", "", INK, 1.4)])
FLAG = Icon([("M6 22V2", "", INK, 1.5), ("M6 3l14 5-14 5z", "#e5484d", INK)])
