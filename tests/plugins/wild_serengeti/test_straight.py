"""`moves="straight"`: a Move keeps to one direction."""

import pytest

import boardcore as bc
from boardcore.bots import BotSpec, Turn
from boardcore.testing import play
from tests.plugins.wild_serengeti.tables import animal, arrange, options, start, where


def lion_in_the_corner():
    position = arrange(moves="straight")
    animal(position, "lion", (0, 0))
    animal(position, "zebra", (1, 0))
    return position


def test_a_move_crosses_animals_but_does_not_turn():
    match = start(lion_in_the_corner())
    play(match, "use move closed-1", "lift 0,0")
    assert options(match) == [f"put {cell}" for cell in ["2,0", "3,0", "0,1", "0,2", "0,3"]]
    with pytest.raises(bc.IllegalAction, match="in one direction"):
        play(match, "put 1,1")
    play(match, "put 3,0")
    assert where(match, "lion") == {(3, 0)}


def test_an_animal_that_could_only_turn_cannot_be_lifted():
    position = lion_in_the_corner()
    animal(position, "zebra", (2, 0), (3, 0))
    animal(position, "rhino", (0, 1), (0, 2), (0, 3))
    match = start(position)
    play(match, "use move closed-1")
    assert len(options(match)) == 6
    assert "lift 0,0" not in options(match)


def test_the_reach_perk_goes_a_step_further():
    position = arrange(moves="straight", specialists=True)
    animal(position, "lion", (0, 0))
    ranger = next(n for n, card in enumerate(position.game.specialists) if "reach" in card.perks)
    position.put(position.state.players[0].specialist, ranger)
    match = start(position)
    play(match, "use move closed-1", "lift 0,0")
    assert {"put 4,0", "put 0,4"} < set(options(match))
    assert len(options(match)) == 8


def test_two_food_may_turn_a_corner():
    position = lion_in_the_corner()
    position.state.players[0].food = 2
    match = start(position)
    play(match, "feed 0,0", "put 0,1", "feed 0,1", "put 1,1")
    assert where(match, "lion") == {(1, 1)}


@pytest.mark.slow
def test_greedy_moves_animals_and_its_shortlist_is_legal():
    game, history = bc.load("wild_serengeti", 2, moves="straight"), []
    for seed in range(3):  # a straight move is seldom the best, so one game may have none
        match, bots, rng = game.start(seed), [BotSpec("greedy")() for _ in range(2)], bc.Rng(seed)
        while not match.over:  # the bot refuses a shortlist with an illegal action
            seat = match.to_act[0]
            match.play(seat, bots[seat].choose(Turn(match, seat, rng)))
        history += match.history
    assert any(str(action).startswith("use move") for _, action in history)
