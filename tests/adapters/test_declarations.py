"""What each declaration gives a learner, beside a plain reading of the view."""

import re
from collections import Counter
from fractions import Fraction

import pytest

import boardcore as bc
from boardcore.engine.chance import points
from boardcore.engine.encoder.words import FULL
from boardcore.testing.integrity import components_are_conserved
from boardcore.testing.walk import Moment
from tests.adapters.harbour import CARDS, Complain, Fish, Harbour, Rob, Scrap, Sell, Vote
from tests.adapters.playing import named, positions

np = pytest.importorskip("numpy")

from boardcore.adapters.encoding import Encoder  # noqa: E402
from tests.adapters.test_observations import assert_memory_is_true, row_of  # noqa: E402

GAME = Harbour()
VIEWERS = (0, 1, 2, None)


def read(view):
    """What the words "relative traits" should give for the state, question and answer."""
    state, found = view.state, Counter()

    def seat(number):
        return f"+{(number - (view.seat or 0)) % 3}"

    def cards(name, items):
        for card in map(CARDS.get, items):
            found[f"{name}={card.name}"] += 1
            found[f"sum({name}).cost"] += card.cost
            found.update(f"sum({name}).tags={tag}" for tag in card.tags)
            found.update(f"sum({name}).hull={x},{y}" for x, y in card.hull.orientations[0])

    def zone(name, held):
        found[f"len({name})"] = sum(held.values()) if isinstance(held, dict) else len(held)
        if isinstance(held, dict):
            found.update({f"{name}={good}": count for good, count in held.items()})
        elif isinstance(held, list):
            cards(name, held)
        elif held.top is not None:
            cards(f"top({name})", [held.top])

    for number, player in enumerate(state.players):
        name = f"state.players[{seat(number)}]"
        for field in "hand", "goods", "purse":
            zone(f"{name}.{field}", getattr(player, field))
        found[f"len({name}.enemy)"] = 1
        if number == view.seat:
            found[f"{name}.enemy={seat(player.enemy)}"] = 1
    for field in "pile", "box", "bag", "mint", "quay":
        zone(f"state.{field}", getattr(state, field))
    for field in "market", "tides", "dice", "grudges", "ballots":
        found[f"len(state.{field})"] = len(getattr(state, field))
    for key, pile in state.market.items():
        found[f"keys(state.market)={key}"] = 1
        zone(f"state.market[{key}]", pile)
    found.update({f"state.tides[{n}]": tide for n, tide in enumerate(state.tides)})
    for n, face in enumerate(filter(None, state.dice)):
        found.update([f"state.dice[{n}]={face}", f"state.dice[*]={face}"])
    found[f"state.wind={state.wind}"] = int(bool(state.wind))
    found[f"state.robbed={'none' if state.robbed is None else seat(state.robbed)}"] = 1
    for thief, times in state.grudges.items():
        found[f"keys(state.grudges)={seat(thief)}"] = 1
        found[f"state.grudges[{seat(thief)}]"] = times
    for place, ballots in ("*", state.ballots), ("-1", state.ballots[-1:]):
        for ballot in ballots:
            found.update(
                f"state.ballots[{place}][{seat(n)}]={seat(v)}" for n, v in enumerate(ballot)
            )
    found["state.turns"] = state.turns
    if isinstance(view.question, Complain):
        found[f"question.complain.thief={seat(view.question.thief)}"] = 1
    found.update(f"answer=vote {seat(vote.captain)}" for vote in view.answer)
    return {name: value for name, value in found.items() if value}


@pytest.mark.parametrize("seed", range(3))
def test_every_entry_is_what_the_view_says(seed):
    encoder = Encoder(GAME, observation="relative traits")
    for match in positions(GAME, seed):
        for seat in VIEWERS:
            vector = encoder.observe(match, seat)
            assert np.array_equal(vector, encoder.encode(match.view(seat)))
            seen = named(encoder, vector).items()
            ours = {n: v for n, v in seen if re.search(r"state\.|question\.|answer=", n)}
            assert ours == read(match.view(seat))


@pytest.mark.parametrize("seed", range(3))
def test_no_secret_changes_the_default_observation(seed):
    encoder, memory, changed = (
        Encoder(GAME, observation=FULL),
        Encoder(GAME, observation="memory"),
        0,
    )
    for step, match in enumerate(positions(GAME, seed)):
        for seat in VIEWERS:
            twin, vector = match.resample(seat, step), encoder.observe(match, seat)
            changed += twin.state != match.state
            assert np.array_equal(vector, encoder.observe(twin, seat))
            assert (encoder.low <= vector).all() and (vector <= encoder.high).all()
        assert_memory_is_true(memory, match, VIEWERS[step % 4])
    assert changed > 100


def played(*actions):
    match = GAME.start(0)
    for action in actions:
        match.play(match.to_act[0], action)
    return match


def test_a_seat_remembers_the_goods_that_it_lost_and_nobody_else_does():
    encoder, match = Encoder(GAME, observation=FULL), played(Fish(), Rob(0))
    [good] = Counter(match.state.players[1].goods).elements()

    def of_thief(viewer, thief):
        seen = named(encoder, encoder.observe(match, viewer)).items()
        return {n: v for n, v in seen if f"players[{thief}].goods)=" in n}

    stolen = f"(state.players[+1].goods)={good}"
    assert of_thief(0, "+1") == {f"maybe{stolen}": 1, f"surely{stolen}": 1}
    assert of_thief(2, "+2") == {
        f"maybe(state.players[+2].goods)={good}": 1 for good in ("cod", "eel", "pearl")
    }


def test_kinds_are_the_traits_of_items_and_of_actions():
    encoder = Encoder(GAME)
    barge = {"cost": 2, "tags=slow": 1, "tags=wide": 1, "hull=0,0": 1, "hull=1,0": 1}
    assert row_of(encoder.item_traits("cards"), "barge") == barge
    scrap = row_of(encoder.action_traits(), GAME.action_id(Scrap("barge")))
    assert scrap == {"type=scrap": 1} | {f"card.{name}": n for name, n in barge.items()}


# Explicit chance.


def outcomes(point, chance=Fraction(1)):
    """Each question that the draws from here lead to, with its probability."""
    if point.draw is None:
        yield point, chance
        return
    total = sum(outcome.weight for outcome in point.draw.outcomes.values())
    for number, outcome in point.draw.outcomes.items():
        after = points.after_outcome(GAME, point, number)
        yield from outcomes(after, chance * outcome.weight / total)


def drawn(point, rng):
    while point.draw:
        point = points.after_outcome(GAME, point, rng.choice(list(point.draw.outcomes)))
    return point


def after(*actions):
    rng = bc.Rng(0)
    point = drawn(points.opening(GAME), rng)
    for action in actions:
        point = drawn(points.after_action(point, point.match.to_act[0], action), rng)
    return point


def odds(point, action, of):
    found = Counter()
    for end, chance in outcomes(points.after_action(point, point.match.to_act[0], action)):
        found[of(end.match.state)] += chance
    return found


def test_goods_leave_a_hidden_bag_by_their_shares_with_an_outcome_for_each_name():
    point = points.after_action(after(), 0, Fish())
    for _ in range(3):  # the dice
        point = points.after_outcome(GAME, point, 0)
    weights = {outcome.text: outcome.weight for outcome in point.draw.outcomes.values()}
    assert weights == {"cod": 200, "eel": 100, "pearl": 1}


def test_a_theft_is_a_chance_node_over_what_the_victim_holds():
    point = points.after_action(after(), 0, Fish())
    for text in "1", "1", "calm", "cod", "eel":
        [number] = [n for n, outcome in point.draw.outcomes.items() if outcome.text == text]
        point = points.after_outcome(GAME, point, number)
    found = odds(drawn(point, bc.Rng(0)), Rob(0), lambda state: state.players[1].goods["eel"])
    assert found == {0: Fraction(1, 2), 1: Fraction(1, 2)}


def test_setup_chooses_its_piles_and_turns_up_a_top_card_by_chance():
    point, markets = points.opening(GAME), Counter()
    firsts = [points.after_outcome(GAME, point, number) for number in point.draw.outcomes]
    for seed in range(30):
        state = drawn(firsts[seed % len(firsts)], bc.Rng(seed)).match.view(None).state
        markets[tuple(state.market), state.pile.top] += 1
    assert len({market for market, _ in markets}) == 3 and len({top for _, top in markets}) == 6


@pytest.mark.parametrize("seed", range(2))
def test_a_whole_game_with_explicit_chance_keeps_what_seats_know(seed):
    encoder, memory = Encoder(GAME, observation=FULL), Encoder(GAME, observation="memory")
    rng, kinds = bc.Rng(seed), set()
    point = drawn(points.opening(GAME), rng)
    while not point.match.over:
        seat, match = point.match.to_act[0], points.settled(point, seed)
        components_are_conserved(Moment(match, None, None, 0, rng))
        assert_memory_is_true(memory, match, seat)
        for twin in match, match.resample(seat, 0), point.match.resample(seat, 0):
            assert twin.view(seat) == point.match.view(seat)
            assert np.array_equal(encoder.observe(twin, seat), encoder.observe(point.match, seat))
        action = rng.choice(match.actions(seat))
        kinds.add(type(action))
        point = drawn(points.after_action(point, seat, action), rng)
    assert {Fish, Sell, Rob, Scrap, Vote} <= kinds
