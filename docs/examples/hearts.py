"""Hearts: pass three cards, follow suit, and try to take no hearts and no queen of spades.

Each heart costs 1 point, and the queen 13. A player who takes them all shoots the moon: the
others lose 26 instead. The game ends after the deal in which somebody reaches the limit.
"""

from typing import Annotated

from msgspec import Meta, Struct

import boardcore as bc

SUITS = ("clubs", "diamonds", "spades", "hearts")
TITLES = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
PASSES = {"left": 1, "right": 3, "across": 2, "nowhere": 0}
"""The way that each deal in turn passes its cards, and how many seats clockwise that is."""
MOON = 26


class Card(Struct, frozen=True):
    name: str
    title: str
    suit: str
    rank: bc.Bookkeeping[int]


CARDS = bc.Kinds(
    "cards",
    [
        Card(title + suit[0], title, suit, rank)
        for suit in SUITS
        for rank, title in enumerate(TITLES, 2)
    ],
)
ALL = CARDS.where()
OF_SUIT = {suit: CARDS.where(suit=suit) for suit in SUITS}
OPENER, QUEEN = CARDS.where(name="2c"), CARDS.where(name="Qs")
PENALTIES = OF_SUIT["hearts"] | QUEEN

Own = Annotated[list[int], bc.Hidden("cards", seen_by=bc.OWNER)]
Open = Annotated[list[int], bc.Public("cards")]


class Options(bc.Options):
    limit: Annotated[int, Meta(ge=1, le=500, description="Points that end the game")] = 100


class Player(Struct):
    hand: Own = []
    gift: bc.Bookkeeping[Own] = []
    taken: Open = []
    points: int = 0


class State(Struct):
    trick: Open
    players: bc.PerSeat[Player]
    deck: bc.Bookkeeping[Annotated[list[int], bc.Hidden("cards")]]
    discards: bc.Bookkeeping[Open] = []
    leader: bc.Seat | None = None
    hearts_broken: bool = False


class Give(bc.Action):
    card: Annotated[str, bc.Among(pool="cards", zone="hand")]


class Play(bc.Action):
    card: Annotated[str, bc.Among(pool="cards", zone="hand")]


class TookTrick(bc.Event):
    seat: bc.Seat
    text = bc.Text("{seat} takes the trick")


class PassThree(bc.Choose):
    # A class, so that the way to pass is data that a learner and the picture can read.
    text = "Choose three cards to pass {way}"
    actions = (Give,)
    source, target = "hand", "gift"
    least = most = 3
    way: Annotated[str, bc.Among(PASSES)]


async def pass_cards(t):
    way = list(PASSES)[(t.count("deal") - 1) % len(PASSES)]
    if PASSES[way]:
        await t.ask_all(t.seats, PassThree(way))
        for seat, player in enumerate(t.state.players):
            t.move_all(player.gift, t.zone("hand", (seat + PASSES[way]) % len(t.seats)))


def find_the_leader(t):
    t.state.leader = next(seat for seat in t.seats if t.disclose(t.zone("hand", seat), OPENER))


# Sets of cards, each with the rule that asks for one of them.
FOLLOW = {suit: (OF_SUIT[suit], f"you must follow {suit}") for suit in SUITS}
OPEN = OPENER, "the two of clubs opens"
NO_POINTS = ALL - PENALTIES, "no points may go on the first trick"
NO_HEARTS = ALL - OF_SUIT["hearts"], "hearts have not been broken"
ANY = ALL, None


def duties(state):
    """A player is bound by the first of these that their hand meets."""
    first_trick = not state.discards  # the two of clubs goes there
    if state.trick:
        follow = FOLLOW[CARDS[state.trick[0]].suit]
        return (follow, NO_POINTS, ANY) if first_trick else (follow, ANY)
    if first_trick:
        return (OPEN,)
    return (ANY,) if state.hearts_broken else (NO_HEARTS, ANY)


class PlayACard(bc.Decision):
    actions = (Play,)

    def options(self, t, seat):
        for cards, _ in duties(t.state):
            if allowed := cards.intersection(t.state.players[seat].hand):
                break
        return Play.each([CARDS[card].name for card in sorted(allowed)])

    def why_not(self, t, seat, action):
        hand = t.state.players[seat].hand
        if t.find(hand, action.card) is None:
            return "you do not hold it"
        return next(rule for cards, rule in duties(t.state) if not cards.isdisjoint(hand))

    def apply(self, t, seat, action):
        state, hand = t.state, t.state.players[seat].hand
        card = t.find(hand, action.card)
        for cards, _ in duties(state):
            if card in cards:
                break
            t.rule_out(hand, cards)  # everyone can tell that the hand has none of these
        t.move(card, hand, state.trick)
        if card in PENALTIES:
            state.hearts_broken = True


def from_the_leader(t):
    return [t.state.leader, *t.others(t.state.leader)]


def take_the_trick(t):
    state = t.state
    led = OF_SUIT[CARDS[state.trick[0]].suit]
    highest = max(led.intersection(state.trick))  # within a suit, the ids rise with the ranks
    state.leader = from_the_leader(t)[state.trick.index(highest)]
    t.emit(TookTrick(state.leader))
    penalties = [card for card in state.trick if card in PENALTIES]
    t.move_all(state.trick, state.players[state.leader].taken, penalties)
    t.move_all(state.trick, state.discards)


def points_this_deal(state):
    points = [sum(13 if card in QUEEN else 1 for card in each.taken) for each in state.players]
    if MOON in points:
        return [MOON - own for own in points]
    return points


def score_the_deal(t):
    state = t.state
    for player, points in zip(state.players, points_this_deal(state), strict=True):
        player.points += points
        t.move_all(player.taken, state.deck)
    t.move_all(state.discards, state.deck)
    t.shuffle(state.deck)
    state.leader, state.hearts_broken = None, False


def nobody_has_reached_the_limit(t):
    return all(player.points < t.game.options.limit for player in t.state.players)


class Hearts(bc.Game):
    name = "hearts"
    player_counts = (4,)
    options = Options()
    cards = CARDS

    def setup(self, rng):
        players = [Player() for _ in range(self.players)]
        return State(trick=[], players=players, deck=rng.shuffled(CARDS))

    def flow(self):
        return bc.While(
            nobody_has_reached_the_limit,
            bc.Deal(13, "deck", "hand"),
            pass_cards,
            find_the_leader,
            bc.Repeat(13, "trick", bc.EachPlayer(PlayACard, order=from_the_leader), take_the_trick),
            score_the_deal,
            name="deal",
        )

    def score(self, state, seat):
        return {"points": -state.players[seat].points - points_this_deal(state)[seat]}

    def evaluate(self, t, seat):
        """For bots: a high card is likely to take some points later."""
        ranks = sum(CARDS[card].rank for card in t.state.players[seat].hand)
        return self.score(t.state, seat)["points"] - ranks / 10
