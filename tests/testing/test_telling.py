"""Rules that tell of a secret by whose turn it is, or by how many items move."""

from collections import Counter
from typing import Annotated

import pytest
from msgspec import Struct

import boardcore as bc
from boardcore.testing import CheckFailed, check_game

ACES = [0, 1, 2]


def is_ace(game, card):
    return card in ACES


class Player(Struct):
    hand: Annotated[list[int], bc.Hidden("cards", seen_by=bc.OWNER)] = []
    aces: Annotated[list[int], bc.Hidden("cards", seen_by=bc.OWNER, only=is_ace)] = []


class State(Struct):
    players: bc.PerSeat[Player]
    deck: Annotated[list[int], bc.Hidden("cards")]
    pile: Annotated[list[int], bc.Public("cards")] = []
    leader: bc.Seat = 0


PLAY = bc.Pick("hand", to="pile")
ROUND = bc.EachPlayer(PLAY, order=lambda t: bc.TurnOrder.clockwise(3, t.state.leader))


def game(*steps, deal=lambda state: state):
    class Cards(bc.Game):
        name = "cards"
        player_counts = (3,)

        def setup(self, rng):
            return deal(State([Player() for _ in range(3)], rng.shuffled(range(13))))

        def flow(self):
            return steps

        def score(self, state, seat):
            return {}

    return bc.load(Cards)


def lowest_leads(t):
    t.state.leader = next((seat for seat in t.seats if 0 in t.zone("hand", seat)), 0)


def lowest_leads_openly(t):
    t.state.leader = next((seat for seat in t.seats if t.disclose(t.zone("hand", seat), 0)), 0)


def turn_up_trumps(t):
    t.draw(t.state.deck, t.state.pile)


def gather(t):
    for hand in t.zones("hand"):
        t.move_all(hand, t.state.pile)
    t.move_all(t.state.deck, t.state.pile)
    t.move_all(t.state.pile, t.state.deck)
    t.shuffle(t.state.deck)


def deal_in_setup(state):
    for player in state.players:
        player.hand += [state.deck.pop() for _ in range(4)]
    state.leader = next((seat for seat, p in enumerate(state.players) if 0 in p.hand), 0)
    return state


def draw_to_an_ace(t, seat):
    hand = t.zone("hand", seat)
    while t.state.deck and not set(hand) & set(ACES):
        t.draw(t.state.deck, hand)


def draw_to_an_ace_openly(t, seat):
    hand = t.zone("hand", seat)
    while not t.disclose(hand, ACES) and t.state.deck:
        t.draw(t.state.deck, hand)


def lay_aces_aside(t, seat):
    player = t.state.players[seat]
    t.move_all(player.hand, player.aces, [card for card in player.hand if card in ACES])


def lay_aces_aside_openly(t, seat):
    lay_aces_aside(t, seat)
    t.rule_out(t.zone("hand", seat), ACES)


DEAL = bc.Deal(4, "deck", "hand")
FIRST = bc.EachPlayer(draw_to_an_ace, order=lambda t: [0])
LEAKS = {
    "who leads": lambda: game(DEAL, lowest_leads, ROUND),
    "beside a card that is shown": lambda: game(DEAL, turn_up_trumps, lowest_leads, ROUND),
    "in a later deal": lambda: game(DEAL, ROUND, gather, DEAL, lowest_leads, ROUND),
    "in setup": lambda: game(ROUND, deal=deal_in_setup),
    "a count at the start": lambda: game(FIRST, ROUND),
    "all of a kind": lambda: game(DEAL, bc.EachPlayer(lay_aces_aside), ROUND),
    "a count later": lambda: game(bc.Deal(2, "deck", "hand"), ROUND, FIRST, ROUND),
}


@pytest.mark.parametrize("leak", LEAKS)
def test_the_kit_finds_it(leak):
    with pytest.raises(CheckFailed, match=r"secrets stay secret.*t\.disclose"):
        check_game(LEAKS[leak](), games=10)


def test_it_can_be_meant():
    check_game(game(DEAL, turn_up_trumps, lowest_leads_openly, ROUND), games=3)
    check_game(game(lowest_leads_openly, ROUND, deal=deal_in_setup), games=3)
    check_game(game(bc.EachPlayer(draw_to_an_ace_openly), ROUND), games=3)
    check_game(game(DEAL, bc.EachPlayer(lay_aces_aside_openly), ROUND), games=3)


def test_samples_respect_what_was_disclosed():
    loaded = game(bc.EachPlayer(draw_to_an_ace_openly, order=lambda t: [0, 1]), ROUND)
    match = next(m for m in map(loaded.start, range(99)) if len(m.state.players[1].hand) > 3)
    aces = Counter()
    for seed in range(600):
        for player in match.resample(2, seed).state.players[:2]:
            [ace] = set(player.hand) & set(ACES)
            aces[ace] += 1
    assert all(350 < count < 450 for count in aces.values())


def test_a_failure_in_a_sample_says_so():
    def give_up_the_leaders_card(t, seat):
        t.move(0, t.zone("hand", seat), t.state.pile)

    turn = bc.EachPlayer(PLAY, give_up_the_leaders_card, order=lambda t: [0])
    matches = map(game(DEAL, turn).start, range(99))
    match = next(each for each in matches if 0 in each.state.players[0].hand)
    samples = (match.resample(1, seed) for seed in range(50))
    sample = next(each for each in samples if 0 not in each.state.players[0].hand)
    with pytest.raises(bc.RulesError, match="cards, in a sample: the item to be moved"):
        sample.playout(0)


def test_a_sample_that_cannot_be_true_points_to_validate():
    class Purse(Struct):
        coins: Annotated[int, bc.Hidden(among=range(9), seen_by=0)] = 8

    class Pay(bc.Action):
        coins: Annotated[int, bc.Among(range(9))]

    async def spend(t):
        await t.ask(1, bc.PASS)
        t.state.coins -= 8
        await t.ask(0, Pay.each(range(t.state.coins + 1)))

    class Shop(bc.Game):
        name = "shop"
        player_counts = (2,)

        def setup(self, rng):
            return Purse()

        def flow(self):
            return spend

        def score(self, state, seat):
            return {}

    with pytest.raises(CheckFailed, match=r"in a sample.*guesses coins afresh.*validate"):
        check_game(Shop, games=5)
