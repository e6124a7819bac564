"""Every example game passes the kit, and a bot can play it."""

from pathlib import Path

import pytest

import boardcore as bc
from boardcore import arena, render
from boardcore.grid import HexGrid
from boardcore.testing import check_game

EXAMPLES = Path(__file__).parents[1] / "docs/examples"
GAMES = sorted(path for path in EXAMPLES.glob("*.py") if "(bc.Game" in path.read_text())
SHORTENED = {"settlers": {"rounds": 12}}
"""Options for a game that random play would take thousands of actions to end."""
each_game = pytest.mark.parametrize("path", GAMES, ids=lambda path: path.stem)


@each_game
@pytest.mark.slow
def test_it_passes_the_kit(path):
    assert not check_game(path, games=1, **SHORTENED.get(path.stem, {})).skipped


@each_game
def test_greedy_plays_it_and_it_is_drawn(path):
    match = arena.play(bc.load(path, **SHORTENED.get(path.stem, {})), "greedy", 0)
    middle = match.rewound(len(match.history) // 2)
    assert match.over and render.svg(match.game, middle.view(0)).startswith("<svg")


@pytest.mark.parametrize(
    ("name", "most"),
    [
        ("hex", 39),
        ("crofts", 119),
        ("canals", 99),
        ("five_dice", 49),
        ("train_policy", 79),
    ],
)
def test_it_is_short(name, most):
    assert len((EXAMPLES / f"{name}.py").read_text().splitlines()) <= most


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
