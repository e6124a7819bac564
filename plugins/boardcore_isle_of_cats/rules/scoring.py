"""Final scoring, for the players and for the sister."""

from typing import Any

from ..state import Game, State
from .boat import Boat, family_points
from .lessons import BEST_AGAIN
from .solo import sister_of

PER_RAT = -1
PER_UNFILLED_ROOM = -5
PER_RARE_TREASURE = 3
SOLO_LARGEST_FAMILY = 7
SISTER_PER_CAT = (5, 4, 3, 2, 1)


def boat_of(game: Game, state: State, seat: int) -> Boat:
    player = state.players[seat]
    first = state.order.seats[:1] == (seat,) and not (state.sister and state.sister.leads)

    def family_to_match() -> int:
        if game.mode == "solo":
            return SOLO_LARGEST_FAMILY
        return max(boat_of(game, state, other).family(1) for other in range(game.players))

    return Boat(player, game.boats[player.boat], game.tiles, first, family_to_match)


def lesson_points(game: Game, state: State, boat: Boat, number: int) -> int:
    card = game.cards[number]
    if not card.rule.names_colour:
        points = card.value * card.rule.count(boat)
    elif colour := state.named_colours.get(number):
        points = card.value * card.rule.count(boat, colour)
    else:
        return 0  # played, but its colour is still to be named
    halved = game.mode == "solo" and card.type == "public lesson"
    return int((points + 1) // 2 if halved else points)


def boat_points(game: Game, boat: Boat) -> dict[str, int]:
    """The lines that anybody can work out from the boat alone."""
    return {
        "rats": PER_RAT * len(boat.visible_rats),
        "rooms": PER_UNFILLED_ROOM * (len(boat.plan.rooms) - boat.full_rooms),
        "families": sum(map(family_points, boat.families)),
        "rare_treasures": 0 if game.mode == "family" else PER_RARE_TREASURE * boat.count("rare"),
    }


def score_sheet(game: Game, state: State, seat: int) -> dict[str, Any]:
    """A player's total, its breakdown, and what each lesson gave."""
    boat = boat_of(game, state, seat)
    private = {n: lesson_points(game, state, boat, n) for n in state.players[seat].lessons}
    public = {n: lesson_points(game, state, boat, n) for n in state.public_lessons}
    breakdown = {
        **boat_points(game, boat),
        "private_lessons": sum(private.values()),
        "public_lessons": sum(public.values()),
    }
    lessons = {str(number): points for number, points in (private | public).items()}
    return {"total": sum(breakdown.values()), "breakdown": breakdown, "lessons": lessons}


def score(game: Game, state: State, seat: int) -> dict[str, int]:
    breakdown: dict[str, int] = score_sheet(game, state, seat)["breakdown"]
    return breakdown


def tie_break(game: Game, state: State, seat: int) -> int:
    if game.mode == "family":
        return boat_of(game, state, seat).full_rooms
    return state.players[seat].fish


def sisters_sheet(game: Game, state: State) -> dict[str, Any]:
    """What she scores from the player's boat, by the colours shown so far."""
    sister, boat = sister_of(state), boat_of(game, state, 0)
    shown: list[Any] = sister.colours_shown
    colours = sum(
        points * len(boat.cats_of(colour))
        for points, colour in zip(SISTER_PER_CAT, shown, strict=False)
    )
    cards = {number: game.sister_lessons[number] for number in sister.lessons}
    own = {number: card.value * card.rule.count(boat) for number, card in cards.items()}
    best = max(own.values(), default=0)
    lessons = {
        str(number): card.value * best if card.rule is BEST_AGAIN else own[number]
        for number, card in cards.items()
    }
    return {"total": colours + sum(lessons.values()), "colours": colours, "lessons": lessons}
