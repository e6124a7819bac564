import pytest
from msgspec.structs import replace

import boardcore as bc
from boardcore import arena
from boardcore.arena import imitation

np = pytest.importorskip("numpy")

from boardcore.adapters.policy import policy_bot  # noqa: E402


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """A file of two games, its rows, and all that the bot `noted` saw and chose in them."""
    path, noted = tmp_path_factory.mktemp("rows") / "games.csv", []

    def policy(seen, mask):
        noted.append((seen, mask, np.flatnonzero(mask)[len(noted) % mask.sum()]))
        return noted[-1][2]

    bots = [policy_bot(policy, name="noted", observation="relative memory"), "random"]
    arena.simulate(bc.load("wild_serengeti", 2), bots, games=2, workers=1, rows=path)
    return path, list(arena.read_rows(path)), noted


def test_the_arrays_hold_what_a_bot_saw_and_chose(run):
    path, _, noted = run
    found = arena.decisions(path, bot="noted", observation="relative memory", skip_forced=True)
    for ours, theirs in zip(found[:3], zip(*noted, strict=True), strict=True):
        assert np.array_equal(ours, theirs)
    assert np.array_equal(found.seats, found.games) and set(found.games) == {0, 1}


def test_by_default_every_move_of_each_finished_game_is_kept(run):
    rows = [replace(run[1][0], error="it failed"), *run[1]]
    found = arena.decisions(iter(rows), reward="score")
    game = arena.replay(rows[1]).game
    assert [str(game.action_from_id(n)) for n in found.actions] == [*rows[1].moves, *rows[2].moves]
    assert np.bincount(found.games).tolist() == [0, rows[1].length, rows[2].length]
    scores = [rows[n].scores[seat] for n, seat in zip(found.games, found.seats, strict=True)]
    assert found.returns.tolist() == scores and any(scores)


def test_rows_that_cannot_make_one_set_of_arrays_are_refused(run):
    first, second = run[1]
    for rows, keywords, message in [
        ([], {}, "no row of a finished game"),
        ([first, 3], {}, "rows or a file"),
        ([first, replace(second, bots=("a", "b", "c"))], {}, "row 1 differs"),
        ([first, replace(second, seed=1)], {}, "other rules or components"),
        ([first], {"bot": "greedy"}, "no row has the bot 'greedy'"),
        ([first], {"game": bc.load("isle_of_cats")}, "not of isle_of_cats"),
    ]:
        with pytest.raises(bc.DataError, match=message):
            arena.decisions(rows, **keywords)


def test_too_many_rows_are_refused_with_the_number_that_fit(run, monkeypatch):
    one = arena.decisions(run[1][:1])
    monkeypatch.setattr(imitation, "_MOST_BYTES", one.observations.nbytes + one.masks.nbytes)
    with pytest.raises(bc.DataError, match="only the first 1 of"):
        arena.decisions(run[1])
