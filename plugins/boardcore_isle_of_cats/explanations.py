"""What a newcomer is told: the aim, how to play, each phase and each line of the score."""

from boardcore import About, Text

AIM = Text(
    "Pack rescued cats onto your boat. After five days, the most points win: for families of one "
    "colour, rare treasures and lessons, less the rats and the unfilled rooms."
)
FAMILY_AIM = Text(
    "Pack rescued cats onto your boat. After five days, the most points win: for families of one "
    "colour and your lessons, less the rats and the unfilled rooms."
)
SOLO_AIM = Text(
    "Pack rescued cats onto your boat, and after five days have more points than your sister, "
    "who scores from the same boat."
)
_A_DAY = Text(
    "Each day you gain 20 fish and draft 7 cards. Fish pay for the cards that you keep, and for "
    "each cat: 3 from the left field, or 5 from the right. Fish and cards last from day to day."
)
_BASKETS = Text(
    "Each cat also needs a basket. A permanent basket carries one cat a day. Rescue cards give "
    "baskets for one day, where two halves make one, and speed: the fastest player rescues first."
)
_PLACING = Text(
    "A tile can be turned and flipped, and may cross walls. The first goes anywhere, and every "
    "other must share a side with one aboard. A cat that covers the map of its own colour brings "
    "a treasure."
)
_CARDS = Text(
    "Blue cards are lessons, which score at the end. Yellow cards bring treasures, or an Oshax, "
    "which is a cat of whatever colour you choose. Purple cards can be played at any time."
)
_TIES = Text("A tie goes to the player with more fish.")
_FAMILY_DAY = Text(
    "You start with two secret lessons. Each day, players take one cat at a time, for free, until "
    "the fields are empty or all have passed. A tie goes to the player with more full rooms."
)
_SISTER = Text(
    "Your sister takes tiles away while you rescue. She scores her lessons from your boat, and 5, "
    "4, 3, 2 or 1 for each of your cats, by the order in which her colours are turned up. Public "
    "lessons give you half their points, rounded up. She wins a tie."
)
HOW_TO_PLAY = {
    "standard": (AIM, _A_DAY, _BASKETS, _PLACING, _CARDS, _TIES),
    "family": (FAMILY_AIM, _FAMILY_DAY, _PLACING),
    "solo": (SOLO_AIM, _A_DAY, _BASKETS, _PLACING, _CARDS, _SISTER),
}

DAY = Text("The game lasts five days.")
FILL_THE_FIELDS = Text(
    "New cats come out of the bag. Any rare treasure that is drawn on the way joins the supply."
)
FISHING = Text("Everyone gains 20 fish.")
EXPLORE = Text("Draft 7 cards, and then pay in fish for those that you keep.")
READ_LESSONS = Text(
    "Every lesson in hand is played: a private one face down, and a public one for everybody."
)
RESCUE_CATS = Text(
    "Commit rescue cards for baskets and speed. Then, fastest first, rescue one cat a turn until "
    "all have passed."
)
TAKE_CATS = Text("Take one cat a turn, until the fields are empty or all have passed.")
RARE_FINDS = Text("Play one Oshax or treasure card a turn, until all have passed.")
NIGHT = Text("The cats that are still in the fields leave the game. Treasures stay.")
CHOOSE_LESSONS = Text("Everyone keeps two secret lessons, which score at the end.")
SCORING = Text("Private lessons are revealed, and the boats are scored.")

SCORE_LINES = {
    "rats": About(Text("rats"), help=Text("-1 for each rat that no tile covers.")),
    "rooms": About(
        Text("rooms"), help=Text("-5 for each of the seven rooms that has an empty cell.")
    ),
    "families": About(
        Text("families"),
        help=Text(
            "A family is 3 or more cats of one colour, joined by their sides. 3 cats score 8, "
            "4 score 11, 5 score 15, and each further cat 5 more."
        ),
    ),
    "rare_treasures": About(
        Text("rare treasures"),
        help=Text("3 for each. A common treasure scores nothing itself, but fills gaps."),
    ),
    "private_lessons": About(
        Text("private lessons"),
        help=Text(
            "As each of yours says. The edge is the boat's outermost cells, and a lonely cat "
            "touches no other of its colour."
        ),
    ),
    "public_lessons": About(Text("public lessons"), help=Text("Each scores for every player.")),
}
NOT_IN_THE_FAMILY_GAME = Text("They score nothing in the family game.")


def score_lines(mode: str) -> dict[str, About]:
    lines = dict(SCORE_LINES)
    if mode == "family":
        for name in "rare_treasures", "public_lessons":
            lines[name] = About(lines[name].title, help=NOT_IN_THE_FAMILY_GAME)
    if mode == "solo":
        halved = Text("Each gives you half of its points, rounded up.")
        lines["public_lessons"] = About(lines["public_lessons"].title, help=halved)
    return lines
