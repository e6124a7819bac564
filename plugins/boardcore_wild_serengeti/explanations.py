"""What a newcomer is told: the aim, how to play, each phase and each line of the score."""

from boardcore import About, Text

AIM = Text(
    "Arrange the animals on the shared map to film the scenes on your cards. After six rounds, "
    "the most points win, and a tie goes to the larger gallery."
)
SOLO_AIM = Text(
    "Arrange the animals on the map to film the scenes on your cards, and after six rounds have "
    "more points than the target."
)
HOW_TO_PLAY = (
    Text(
        "On your turn, move your marker to another space of the action board, pay its coins and "
        "take its action: discover an animal, swap two, move one, or take scenes. A round space "
        "holds only one marker. With 3 coins or fewer you may pass for the rest of the round."
    ),
    Text(
        "Before or after your action, you may complete any scene that the map shows. It pays its "
        "reward and joins your gallery. The animals belong to nobody, and stay where they are."
    ),
    Text(
        "A terrain scene needs each animal on its terrain, anywhere. A line needs them in order in "
        "one row or column, either way round, with any gaps. An adjacent scene needs the others "
        "in the eight cells round the first."
    ),
    Text(
        "A food token moves any animal one step. An SFX token waives one animal's terrain when "
        "you complete a scene. Two unfinished scenes sell for a coin, and you may end a turn with "
        "at most 8. Coins and tokens last from round to round."
    ),
    Text(
        "The signs in your gallery go on working: food and SFX bring a token every round, likes "
        "score at the end, and an animal sign counts for every award. Some scenes pay for each "
        "leaf, flower, fruit or rare sign."
    ),
)

SET_UP = Text("Everyone draws 8 scenes and keeps 4. The map starts empty.")
SPECIALISTS = Text("Everyone hires one of two specialists.")
ROUND = Text("Players take turns until all have passed. The game lasts six rounds.")
BETWEEN_ROUNDS = Text(
    "Before rounds 4, 5 and 6, the Great Migration takes the animals on its path off the map. "
    "Before rounds 4 and 6, an award is given. Then come a new market, new scenes and income."
)


def income(coins: tuple[int, ...]) -> Text:
    return Text("The six rounds bring you {coins} coins.", coins=coins)


def score_lines(likes: tuple[int, ...]) -> dict[str, About]:
    return {
        "scenes": About(help=Text("Each pays its points once, when you complete it.")),
        "awards": About(
            help=Text(
                "Before rounds 4 and 6, count the award's species in your gallery, and your animal "
                "signs. The highest count scores double, the next scores itself. Ties all score."
            )
        ),
        "likes": About(
            help=Text(
                "From 1 to {most} likes in your gallery score {points}.",
                most=len(likes) - 1,
                points=likes[1:],
            )
        ),
        "specialist": About(
            help=Text("If you play with specialists, yours pays for something in your gallery.")
        ),
    }
