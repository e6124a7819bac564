"""What a learner and a solver are told of a rule that waits."""

import re

import numpy as np
import pytest

import boardcore as bc
from boardcore.adapters.encoding import Encoder
from boardcore.testing import Position, check_game, play

RULES = """
    async def answer(t, seat, rival: bc.Seat, stake: int, mood):
        votes = await t.ask_all(t.seats, Knock(), bc.PASS)
        await t.ask(rival, Knock(), text=f"Knock for {stake}")
        note(t, seat, mood, len(votes))

    async def turn(t, seat):
        card = await t.pick(seat, "hand", to="pile")
        bid = await t.ask(seat, Bid.each(range(4)), bc.PASS)
        await answer(t, seat, 1 - seat, 7, "calm")
        note(t, card is None, bid)
"""


def at_the_last_wait(game):
    position = Position(game)
    position.put(position.state.players[0].hand, "fir")
    match = position.start("each-player")
    play(match, "pick fir", "bid 2", "knock", "pass")
    return match


def test_an_observation_has_the_waits_and_what_they_hold(parlour):
    game = parlour.load(RULES)
    encoder = Encoder(game, observation="relative memory")
    numbers = encoder.observe(at_the_last_wait(game), 1)[-len(encoder.feature_names) :]
    found = dict(zip(encoder.feature_names, numbers, strict=True))
    lit = {name: value for name, value in found.items() if value and re.search("waits|held", name)}
    assert lit == {
        "waits.seat=+1": 1,
        "waits=turn:answer": 1,
        "waits=answer:knock#2": 1,
        "held.turn.card=fir": 1,
        "type(held.turn.bid)=Bid": 1,
        "held.turn.bid<Bid>.amount=2": 1,
        "held.answer.stake": 7,
        "len(held.answer.votes)": 2,
        "keys(held.answer.votes)=+0": 1,
        "keys(held.answer.votes)=+1": 1,
        "type(held.answer.votes[+0])=Pass": 1,
        "type(held.answer.votes[+1])=Knock": 1,
    }


def test_a_local_is_omitted_only_if_it_tells_something(parlour):
    game = parlour.load("""
        async def turn(t, who):
            me, hand, mood = t.state.players[who], t.state.players[who].hand, "calm"
            seat, copied, one = 1 - who, list(hand[:0]), 1
            for rival in t.others(who):
                await t.ask(who, Knock(), bc.PASS)
            me.points += len(hand + copied) + len(mood) + seat + one
    """)
    encoder, match = Encoder(game, observation="memory"), game.start(0)
    while not match.over:
        encoder.observe(match, 0)
        match.play(match.to_act[0], bc.PASS)
    held = [name for name in encoder.omitted if name.startswith("held")]
    assert held == ["held.turn.copied", "held.turn.seat"]


def test_an_encoder_observes_a_match_of_another_load(parlour):
    game = parlour.load(RULES)
    match, encoder = at_the_last_wait(game), Encoder(game, observation="relative memory")
    restored = bc.from_json(match.to_json(), game=game)
    assert restored.game is not game
    assert np.array_equal(encoder.observe(restored, 0), encoder.observe(match, 0))


@pytest.mark.parametrize("annotation", ["", "price: int"])
def test_the_kit_names_a_local_that_a_learner_lacks(parlour, annotation):
    game = parlour.load(f"""
        async def turn(t, seat):
            {annotation}
            me, price = t.state.players[seat], len(t.state.pile) + 2 * seat
            await t.ask(seat, Knock(), bc.PASS)
            me.points += price + seat
    """)
    advice = [line.split(":")[0] for line in check_game(game, games=1).advice if "given" in line]
    assert advice == ([] if annotation else ["a learner is not given `price` in turn"])


def test_a_question_prints_its_name_and_text(parlour):
    assert repr(at_the_last_wait(parlour.load(RULES)).question) == "Wait('knock', 'Knock for 7')"
    assert repr(parlour.load(RULES).start(0).question).startswith("Wait('pick', 'Pick")


def test_a_plain_observation_is_that_of_the_view(parlour):
    game = parlour.load(RULES)
    encoder, match = Encoder(game), at_the_last_wait(game)
    assert np.array_equal(encoder.observe(match, 0), encoder.encode(match.view(0)))
    assert "held" in encoder.omitted


def test_explicit_chance_settles_what_a_rule_holds(parlour):
    pytest.importorskip("pyspiel")
    openspiel = pytest.importorskip("boardcore.adapters.openspiel")
    game = parlour.load("""
        async def turn(t, seat):
            [die] = t.roll(1, 3)
            [card] = t.draw(t.state.deck, t.state.pile)
            hand = t.state.players[seat].hand
            await t.ask(seat, Bid(die))
            t.state.players[seat].points = 10 * die + (card in t.state.pile) + 100 * len(hand)
    """)
    dice = set()
    for seed in range(12):
        rng, state = np.random.default_rng(seed), openspiel.load(game).new_initial_state()
        while not state.is_terminal():
            state.apply_action(int(rng.choice(state.legal_actions())))
        dice |= {player.points for player in state.match.state.players}
    assert dice == {311, 321, 331}
