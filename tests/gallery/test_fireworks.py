"""The gallery's game of hints, beside OpenSpiel's `hanabi` with its default rules."""

import sys
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

import boardcore as bc
from boardcore.adapters.encoding import Encoder
from boardcore.interaction import Screen
from boardcore.testing import Position, play

GAME = bc.load(Path(__file__).parents[2] / "docs/examples/fireworks.py", 2)
rules = sys.modules[type(GAME).__module__]
CARDS = rules.CARDS


@cache
def game_for(players):
    return bc.load(type(GAME), players)


def their_words(action, seat, by_age, players):
    """OpenSpiel closes a hand up, so it names a card by its age, and a player by distance."""
    if not isinstance(action, rules.Hint):
        return f"({type(action).__name__} {by_age.index(action.slot)})"
    clue = f"rank {action.clue}" if action.clue.isdigit() else f"color {action.clue[0].upper()}"
    return f"(Reveal player +{(action.mate - seat) % players} {clue})"


def peeking(match, seat, legal, rng):
    """Random play burns the fuses within a few turns, so this sees its own cards."""
    state = match.state

    def merit(action):
        if isinstance(action, rules.Hint):
            return 1
        card = CARDS[state.players[seat].hand[action.slot]]
        ahead = card.rank - state.rockets[card.suit]
        if isinstance(action, rules.Play):
            return 3 if ahead == 1 else -9
        return 2 if ahead < 1 else -card.rank

    return max(rng.shuffled(legal), key=merit)


def compare(seeds):
    pyspiel, endings = pytest.importorskip("pyspiel"), Counter()
    for seed in seeds:
        players, blunders = 2 + seed % 4, (0, 10, 100)[seed % 3]
        match, rng = game_for(players).start(seed), bc.Rng(seed)
        state = pyspiel.load_game("hanabi", {"players": players}).new_initial_state()
        by_age = [list(player.hand) for player in match.state.players]
        dealt = [card for player in match.state.players for card in player.hand.values()]
        cards = (CARDS[card] for card in [*dealt, *reversed(match.state.deck)])
        while not state.is_terminal():
            if state.is_chance_node():
                card = next(cards)
                state.apply_action(5 * rules.COLOURS.index(card.suit) + card.rank - 1)
                continue
            seat = state.current_player()
            assert match.to_act == (seat,)
            theirs = {state.action_to_string(number): number for number in state.legal_actions()}
            legal = match.actions(seat)
            words = {each: their_words(each, seat, by_age[seat], players) for each in legal}
            assert sorted(words.values()) == sorted(theirs)
            blunder = rng.randrange(100) < blunders
            action = rng.choice(legal) if blunder else peeking(match, seat, legal, rng)
            match.play(seat, action)
            state.apply_action(theirs[words[action]])
            if not isinstance(action, rules.Hint):
                by_age[seat].remove(action.slot)
                by_age[seat].append(action.slot)
            tokens = f"Life tokens: {match.state.fuses}\nInfo tokens: {match.state.hints}\n"
            assert str(state).startswith(tokens)
        assert list(match.result.scores) == state.returns()
        endings[{0: "fuses", 25: "perfect"}.get(match.result.scores[0], "deck")] += 1
    return endings


def test_it_agrees_with_openspiel_move_for_move():
    assert set(compare(range(24))) == {"fuses", "perfect", "deck"}


@pytest.mark.slow
def test_it_agrees_with_openspiel_over_many_games():
    assert min(compare(range(24, 224)).values()) > 10


@pytest.fixture
def hinted():
    """Seat 1 has been told of its red cards and of its threes, and is to play."""
    position = Position(GAME)
    theirs = ["red-3", "red-1", "blue-3", "green-2", "white-5"]
    mine = ["yellow-1", "yellow-1", "yellow-2", "yellow-4", "green-4"]
    deck = position.state.deck
    for name in [*reversed(theirs), *reversed(mine)]:
        card = next(card for card in deck if CARDS[card].name == name)
        deck.remove(card)
        deck.append(card)
    match = position.start("each-player")
    play(match, "tell 1 about red", "tell 0 about 1", "tell 1 about 3")
    return match


def test_hints_narrow_the_owners_samples_and_copies_keep_their_odds(hinted):
    hands = [hinted.resample(1, seed).state.players[1].hand for seed in range(800)]
    for hand in hands:
        told = [(CARDS[card].suit == "red", CARDS[card].rank == 3) for card in hand.values()]
        assert told == [(True, True), (True, False), (False, True), (False, False), (False, False)]
    ranks = Counter(CARDS[hand["B"]].rank for hand in hands)
    assert ranks == pytest.approx({1: 300, 2: 200, 4: 200, 5: 100}, abs=45)


def test_a_new_card_is_not_bound_by_the_hints_of_its_slot(hinted):
    play(hinted, "discard A")
    drawn = {CARDS[hinted.resample(1, seed).state.players[1].hand["A"]] for seed in range(100)}
    assert len({card.suit for card in drawn}) == len({card.rank for card in drawn}) == 5
    assert "players[1].hand[A]" not in hinted.view(1).known


def test_a_click_on_a_card_offers_to_play_it_or_to_tell_of_its_hand(hinted):
    parts = Screen.of(hinted, 1).menu.parts
    assert parts["card/1/red-3"].label == "play A; discard A"
    assert parts["card/0/green-4"].label.startswith("tell Seat 0 about yellow; ")


def test_a_learner_sees_what_it_and_its_mates_have_been_told(hinted):
    encoder = Encoder(GAME, observation="relative compact memory")

    def flagged(seat, start):
        named = zip(
            encoder.feature_names, encoder.split(encoder.observe(hinted, seat))[1], strict=True
        )
        return {
            name.removeprefix(start) for name, value in named if value and name.startswith(start)
        }

    reds = {"red-1", "red-2", "red-4", "red-5"}
    assert flagged(1, "maybe(state.players[+0].hand[B])=") == reds
    assert flagged(0, "hinted(state.players[+1].hand[B])=") == reds


@pytest.mark.parametrize("seed", range(3))
def test_screens_and_observations_are_the_same_in_twins(seed):
    game = game_for(2 + seed)
    match, rng, encoder = game.start(seed), bc.Rng(seed), Encoder(game, observation="memory traits")
    while not match.over:
        [seat], viewer = match.to_act, rng.randrange(game.players)
        twin = match.resample(viewer, rng.randrange(1000))
        assert (encoder.observe(twin, viewer) == encoder.observe(match, viewer)).all()
        if len(match.history) % 8 == 0:
            assert Screen.of(twin, viewer) == Screen.of(match, viewer)
        match.play(seat, peeking(match, seat, match.actions(seat), rng))
