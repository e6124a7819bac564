from pathlib import Path

import pytest

import boardcore as bc
from boardcore.interaction import Screen
from boardcore.render.changes import Highlight, highlighted
from boardcore.render.compose import framed
from boardcore.render.model import Board, walk


def sealed_round(garden, moves):
    match = bc.load(garden).start(seed=1)
    for seat, index in moves:
        match.play(seat, match.actions(seat)[index])
    return match


def outputs(cli, garden, match, *flags):
    match.save("match.json")
    log = cli("replay", "match.json", "--game", garden, *flags)[1]
    assert cli("replay", "match.json", "--game", garden, "--html", "page.html", *flags)[0] == 0
    return log, Path("page.html").read_text("utf-8")


@pytest.mark.parametrize("flags", [("--seat", 0), ("--public",)])
def test_sealed_actions_leave_no_trace(cli, garden, play_on, flags):
    """Neither what seat 1 chose, nor how many, nor who answered first."""
    few = sealed_round(garden, [(0, 0), (0, -1), (1, -1)])
    many = sealed_round(garden, [(1, 0), (0, 0), (1, 1), (1, -1), (0, -1)])
    begun, unbegun = sealed_round(garden, [(0, 0), (1, 0)]), sealed_round(garden, [(0, 0)])
    for one, other in (play_on(few), play_on(many)), (begun, unbegun):
        assert outputs(cli, garden, one, *flags) == outputs(cli, garden, other, *flags)
        assert outputs(cli, garden, one, "--secrets") != outputs(cli, garden, other, "--secrets")


def test_sealed_actions_are_shown_unasked_only_once_the_match_is_over(cli, garden, play_on):
    begun, unbegun = sealed_round(garden, [(0, 0), (1, 0)]), sealed_round(garden, [])
    assert outputs(cli, garden, begun) == outputs(cli, garden, unbegun)
    over = play_on(begun)
    assert outputs(cli, garden, over) == outputs(cli, garden, over, "--secrets")


def test_a_seats_replay_holds_its_own_secrets_only(cli, garden, play_on):
    match = play_on(sealed_round(garden, [(0, 0), (1, 0)]))
    own, other = ([f"seed{n:02}" for n in player.packet] for player in match.state.players)
    for text in outputs(cli, garden, match, "--seat", 0):
        assert all(secret in text for secret in [*own, "whisper-for-0"])
        assert not any(secret in text for secret in [*other, "whisper-for-1"])
        assert "\x1b" not in text
    assert "<img" not in text
    assert "<b>" not in text


@pytest.mark.parametrize("name", ["isle_of_cats", "wild_serengeti"])
def test_the_log_has_every_move_and_the_page_stays_small(cli, name, play_on):
    match = play_on(bc.load(name, players=2).start(seed=4))
    match.save("match.json")
    log = cli("replay", "match.json", "--brief")[1].splitlines()
    moves = [line.strip() for line in log if line.startswith("    Seat")]
    for seat in 0, 1:  # The log of each seat's own screen has all that it did in the open.
        own = (line.text for line in Screen.of(match, seat, since=0).log if line.seat == seat)
        told = iter(moves)
        # Told so long afterwards, it cannot name an animal that has migrated since.
        assert all(line in told for line in own if "an animal" not in line)
    assert log[-2].split() == ["total", *map(str, match.result.scores)]
    assert not any(" from deck " in line for line in log)
    cli("replay", "match.json", "--html", "page.html")
    assert Path("page.html").stat().st_size < 500_000


def test_the_last_placement_is_framed(play_on):
    game = bc.load("isle_of_cats", players=2)
    match = play_on(game.start(seed=4), lambda m: len(m.state.players[1].placed) == 2)
    before = match.rewound(len(match.history) - 1)
    whole = highlighted(framed(game, match.view(0)), framed(game, before.view(0)))
    layers = [(s, each) for p, s in walk([whole]) if isinstance(p, Board) for each in p.layers]
    frames = [(seat, each.cells) for seat, each in layers if isinstance(each, Highlight)]
    assert frames == [(1, match.state.players[1].placed[-1].cells)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.json"], "cannot read"),
        (["match.json", "--seat", 2], "no seat 2"),
        (["match.json", "--seat", 0, "--public"], "not both"),
        (["match.json", "--seat", 0, "--secrets"], "not both"),
        (["match.json", "--html", "match.json"], "not a replay page"),
        (["match.json", "--html", "nowhere/page.html"], "cannot write"),
    ],
)
def test_misuse(cli, arguments, cause):
    match = bc.load("isle_of_cats").start(seed=1)
    match.save("match.json")
    status, _, errors = cli("replay", *arguments)
    assert status == 2
    assert cause in errors
    assert Path("match.json").read_bytes() == match.to_json()
