"""Every example game passes the kit, and a bot can play it."""

from pathlib import Path

import pytest

import boardcore as bc
from boardcore import arena, render
from boardcore.grid import HexGrid
from boardcore.testing import Position, check_game, play

EXAMPLES = Path(__file__).parents[1] / "docs/examples"
RELEASED = Path(__file__).parent / "released/games"
GAMES = sorted(path for path in EXAMPLES.glob("*.py") if "(bc.Game" in path.read_text())
SHORTENED = {"settlers": {"rounds": 12}, "hearts": {"limit": 10}, "salvo": {"size": 6}}
"""Options for a game that random play would take thousands of actions to end."""
each_game = pytest.mark.parametrize("path", GAMES, ids=lambda path: path.stem)


@each_game
@pytest.mark.slow
def test_it_passes_the_kit(path):
    assert not check_game(path, games=1, **SHORTENED.get(path.stem, {})).skipped


@pytest.mark.slow
@each_game
def test_greedy_plays_it_and_it_is_drawn(path):
    match = arena.play(bc.load(path, **SHORTENED.get(path.stem, {})), "greedy", 0)
    middle = match.rewound(len(match.history) // 2)
    assert match.over and render.svg(match.game, middle.view(0)).startswith("<svg")


@pytest.mark.parametrize(
    ("name", "games"),
    [
        ("tic_tac_toe", 20),
        ("four_in_a_row", 10),
        ("hex", 3),
        ("corners", 2),
        ("canals", 3),
        ("smuggler", 5),
        ("rummy", 2),
        ("kuhn", 50),
        ("leduc", 300),
    ],
)
def test_it_plays_as_the_released_one_did(name, games):
    def words(actions):
        return [str(action).replace(",", " ") for action in actions]

    ours, released = bc.load(EXAMPLES / f"{name}.py"), bc.load(RELEASED / f"{name}.py")
    for seed in range(games):
        match, before, rng = ours.start(seed), released.start(seed), bc.Rng(seed)
        while not before.over:
            [seat] = match.to_act
            legal, were_legal = match.actions(seat), before.actions(seat)
            assert words(legal) == words(were_legal)
            choice = rng.randrange(len(legal))
            match.play(seat, legal[choice])
            before.play(seat, were_legal[choice])
        assert match.result == before.result


@pytest.mark.parametrize(("size", "games"), [(2, 50), (3, 400), (5, 450), (7, 60), (11, 40)])
def test_hex_agrees_with_openspiel_move_for_move(size, games):
    pyspiel = pytest.importorskip("pyspiel")
    theirs = pyspiel.load_game("hex", {"board_size": size})
    ours = bc.load(EXAMPLES / "hex.py")
    if size != ours.board.width:
        ours = type("Small", (type(ours),), {"board": HexGrid.rhombus(size, size)})()
    rng, winners = bc.Rng(size), set()
    for seed in range(games):
        match, state = ours.start(seed), theirs.new_initial_state()
        while not state.is_terminal():
            [seat] = match.to_act
            legal = match.actions(seat)
            assert seat == state.current_player()
            assert [ours.action_id(action) for action in legal] == state.legal_actions()
            action = rng.choice(legal)
            match.play(seat, action)
            state.apply_action(ours.action_id(action))
        assert match.over and match.result.winners == (state.returns().index(1),)
        winners.update(match.result.winners)
    assert winners == {0, 1}


def test_four_in_a_row_agrees_with_openspiel_move_for_move():
    theirs = pytest.importorskip("pyspiel").load_game("connect_four")
    ours, rng, endings = bc.load(EXAMPLES / "four_in_a_row.py"), bc.Rng(0), set()
    for seed in range(1500):
        match, state = ours.start(seed), theirs.new_initial_state()
        while not state.is_terminal():
            legal = match.actions(state.current_player())
            assert [action.column for action in legal] == state.legal_actions()
            action = rng.choice(legal)
            match.play(state.current_player(), action)
            state.apply_action(action.column)
        first, second = match.result.scores
        assert first - second == state.returns()[0]
        endings.add(first - second)
    assert endings == {-1, 0, 1}


def test_corners_pieces_meet_their_own_colour_only_by_corners():
    match = bc.load(EXAMPLES / "corners.py").start(0)
    match.playout(0)
    for covered, left in zip(match.state.covered, match.state.pieces, strict=True):
        assert len(covered.components()) == 21 - len(left) > 1
        assert len(covered.components(diagonal=True)) == 1
        assert len(covered) == 89 - sum(int(piece[1]) for piece in left)
    assert match.state.covered[0].isdisjoint(match.state.covered[1])


def test_five_dice_allows_three_rolls_and_keeps_what_is_kept():
    match = bc.load(EXAMPLES / "five_dice.py", 1).start(0)
    kept = sorted(match.question.dice[:2])
    play(match, *["keep {} {}".format(*kept)] * 2)
    dice = match.question.dice
    assert len(dice) == 5 and list(dice[:2]) == kept
    assert {type(action).__name__ for action in match.actions(0)} == {"Fill"}
    play(match, "fill sum")
    assert match.state.sheets == [{"sum": sum(dice)}] and match.question.rolls_left == 2


def test_pottery_hires_only_whom_it_can_pay_and_its_staff_then_work():
    position = Position(bc.load(EXAMPLES / "pottery.py", 2))
    position.put(position.state.players[0].hand, "digger", "apprentice")
    match = position.start("day")
    play(match, "visit guild")
    assert list(map(str, match.actions(0))) == ["hire digger", "pass"]
    play(match, "hire digger", "pass", "visit pit")
    assert match.state.players[0].goods == {"clay": 3, "wood": 0, "pots": 0, "coins": 1}
