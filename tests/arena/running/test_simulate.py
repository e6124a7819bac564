import tracemalloc
from collections import Counter
from statistics import mean

import msgspec
import pytest

import boardcore as bc
from boardcore.arena import plan, play, replay, simulate

KEEN = "bazaar.py:Keen"


def test_each_bot_takes_each_seat_on_each_deal(script, run):
    summary, rows = run(bc.load(script, 3), [KEEN, "random", "random"], 12)
    assert [row.number for row in rows] == list(range(12))
    assert summary.deals == len({row.seed for row in rows}) == 4
    assert len({(row.seed, row.bots.index(KEEN)) for row in rows}) == 12


@pytest.mark.parametrize(("bots", "uses"), [("random", 1), (f"{KEEN},random,{KEEN},random", 2)])
def test_no_seating_is_repeated_on_a_deal(script, run, bots, uses):
    _, rows = run(bc.load(script, 4), bots, 8)
    assert set(Counter(row.seed for row in rows).values()) == {uses}


def test_neighbouring_seeds_share_no_deal_and_fit_a_spreadsheet(game, run):
    seeds = [row.seed for seed in (0, 1, 2**64 - 1) for row in run(game, "random", 9, seed=seed)[1]]
    assert len(set(seeds)) == 27
    assert max(seeds) < 10**11


def test_the_summary_agrees_with_the_rows(game, run):
    summary, rows = run(game, [KEEN, "random"], 101)
    mine = [(row, row.bots.index(KEEN)) for row in rows]
    keen = summary.bots[KEEN]
    assert any(len(row.winners) == 2 for row in rows)
    assert keen.win_rate.value == pytest.approx(
        mean((seat in row.winners) / len(row.winners) for row, seat in mine)
    )
    assert keen.score.value == pytest.approx(mean(row.scores[seat] for row, seat in mine))
    assert keen.lead.value == pytest.approx(mean(r.scores[s] - r.scores[1 - s] for r, s in mine))
    assert summary.seats[1].score.value == pytest.approx(mean(row.scores[1] for row in rows))
    assert keen.win_rate.deals == 51
    assert keen.win_rate.low > 0.5


@pytest.mark.parametrize("name", ["isle_of_cats", "wild_serengeti"])
def test_a_row_alone_gives_its_game_again(name, run):
    game = bc.load(name, 1, difficulty="medium")
    _, (_, row) = run(game, "random", 2)
    assert replay(row).result.scores == row.scores
    assert play(game, row.bots, row.seed).history == replay(row).history


def test_replay_needs_no_repeatable_bot(game, run):
    for row in run(game, "bazaar.py:Whimsical", 20)[1]:
        assert replay(row, game).result.breakdown == row.breakdown


def test_replay_refuses_other_rules(script, game, run):
    _, (row,) = run(game, "random", 1)
    for options in ({"head_start": 5}, {"rounds": 1}, {"rounds": 3}):
        with pytest.raises(bc.DataError, match="other rules"):
            replay(row, bc.load(script, 2, **options))
    for moves in ("one two", ("one", "two"), row.moves * 2):
        with pytest.raises(bc.DataError, match="other rules"):
            replay(msgspec.structs.replace(row, moves=moves), game)


def test_a_bots_generator_is_not_the_deals_nor_its_rivals(game, run):
    first = {}

    class Peek:
        def choose(self, turn):
            first.setdefault(turn.seat, turn.rng.getstate())
            return turn.actions[0]

    _, (row,) = run(game, Peek, 1)
    assert len({first[0], first[1], bc.Rng(row.seed).getstate()}) == 3


@pytest.mark.parametrize(
    ("how", "said"),
    [
        ("raise", "raised ValueError at "),
        ("exit", "raised SystemExit"),
        ("none", "played illegally"),
        ("cheat", "played illegally"),
    ],
)
def test_a_failing_bot_is_reported_and_the_run_goes_on(game, run, how, said):
    bot = f"bazaar.py:Brittle:how={how}"
    summary, rows = run(game, [bot, "random"], 60)
    failed = [row for row in rows if row.error]
    assert 0 < len(failed) == summary.failed == 60 - summary.finished < 60
    assert summary.failures[0].seed == failed[0].seed
    for row in failed:
        assert f"{bot} in seat {row.bots.index(bot)} {said}" in row.error
        assert "ware-1" in replay(row, game).state.stall
    with pytest.raises((ValueError, SystemExit, bc.IllegalAction)):
        play(game, failed[0].bots, failed[0].seed)


def test_faulty_rules_are_not_blamed_on_a_bot(script, run):
    script.write_text(script.read_text().replace('lines["trader"] = 1', "raise KeyError('oops')"))
    summary, _ = run(bc.load(script, 2), "random", 30)
    assert summary.finished
    assert summary.failures[0].error.startswith("the rules failed")
    assert "oops" in summary.failures[0].error


def test_an_endless_game_fails(game, run, monkeypatch):
    monkeypatch.setattr(plan, "MAX_ACTIONS", 3)
    summary, rows = run(game, "random", 2)
    assert (summary.finished, summary.bots) == (0, {})
    assert "not ended after 3 actions" in rows[0].error


@pytest.mark.slow
def test_memory_does_not_grow_with_the_games(game):
    def peak(games):
        tracemalloc.start()
        try:
            simulate(game, "random", games, workers=1, rows="rows.jsonl")
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(10)
    assert peak(2500) < 400_000  # the rows themselves would take over 2 MB


@pytest.mark.parametrize(
    ("keywords", "said"),
    [
        ({"games": 0}, "games must"),
        ({"games": 2.5}, "games must"),
        ({"seed": -1}, "seed must"),
        ({"workers": 0}, "workers must"),
        ({"bots": []}, "0 bots cannot fill 2 seats"),
        ({"bots": "random,random,random"}, "3 bots"),
        ({"bots": 7}, "name or its class"),
        ({"executor": "tcp://here"}, "not a concurrent.futures executor"),
        ({"rows": "rows.txt"}, r"\.jsonl or \.csv"),
        ({"rows": "nowhere/rows.csv"}, "cannot write"),
        ({"game": "bazaar"}, "not a loaded game"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(script, game, keywords, said):
    with pytest.raises(bc.BoardcoreError, match=said):
        simulate(**{"game": game, "rows": "rows.jsonl", **keywords})
    assert list(script.parent.iterdir()) == [script]
