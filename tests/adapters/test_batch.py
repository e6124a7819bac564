import gc
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import pytest

import boardcore as bc
from tests.adapters.fair import Bid, Fair, MakeBid
from tests.adapters.playing import EXAMPLES

np = pytest.importorskip("numpy")

from boardcore.adapters.batch import Batch  # noqa: E402

FAIR = bc.load(Fair, players=3)


def vector(batch, row):
    return np.concatenate([batch.planes[row].ravel(), batch.features[row]])


def arrays(batch):
    return [each.tobytes() for each in (batch.seats, batch.masks, batch.planes, batch.features)]


def run(batch, steps):
    """Everything that a learner is shown over some random steps."""
    shown = [arrays(batch)]
    for _ in range(steps):
        rewards, ended = batch.step(batch.sample())
        shown.append([*arrays(batch), rewards.tolist(), ended.tolist()])
    return shown


def follow_whole_games(game, observation):
    """Play beside each row on a match of our own, until both rows have started again."""
    batch = Batch(game, 2, seed=1, reward="score", observation=observation)
    encoder, matches = batch.encoder, [batch.match(0), batch.match(1)]

    def seen(match, seat):
        if "memory" in encoder.observation:
            return encoder.observe(match, seat)
        return encoder.encode(match.view(seat))

    left, step = np.array([True, True]), 0
    while left.any():
        ids, step = batch.sample(), step + 1
        for row in left.nonzero()[0]:
            match = matches[row]
            seat = match.to_act[0]
            assert batch.seats[row] == seat
            legal = {game.action_id(action, match) for action in match.actions(seat)}
            assert set(batch.masks[row].nonzero()[0].tolist()) == legal
            assert np.array_equal(vector(batch, row), seen(match, seat))
            if step % 5 == 0:
                twin = match.resample(seat, step)
                assert np.array_equal(vector(batch, row), encoder.observe(twin, seat))
            match.play(seat, game.action_from_id(ids[row], match))
        rewards, ended = batch.step(ids, only=left)
        for row in left.nonzero()[0]:
            result = matches[row].result
            assert ended[row] == (result is not None)
            assert rewards[row].tolist() == list(result.scores if result else [0] * game.players)
        left &= ~ended
    assert [batch.match(row).history for row in (0, 1)] == [(), ()]


def test_rows_agree_with_views_and_twins_through_whole_games(game):
    follow_whole_games(game, "plain")


@pytest.mark.slow
@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
@pytest.mark.parametrize("words", ["plain", "relative compact memory traits"])
def test_so_do_those_of_every_example(path, words):
    follow_whole_games(bc.load(path), words)


@pytest.mark.parametrize("name", ["isle_of_cats", "wild_serengeti"])
def test_and_with_the_options(name):
    follow_whole_games(bc.load(name, 2), "relative compact traits")


def test_shapes_and_types():
    batch = Batch(FAIR, size=5, seed=0)
    masks, (rewards, ended) = batch.masks, batch.step(batch.sample().tolist())
    assert batch.masks is masks
    found = [batch.seats, masks, batch.planes, batch.features, rewards, ended]
    assert [(each.shape, each.dtype.name) for each in found] == [
        ((5,), "int64"),
        ((5, FAIR.num_actions), "bool"),
        ((5, *batch.encoder.planes_shape), "uint8"),
        ((5, len(batch.encoder.feature_names)), "float32"),
        ((5, 3), "float32"),
        ((5,), "bool"),
    ]


def test_a_seed_fixes_every_deal_and_no_two_rows_or_episodes_share_one():
    batch = Batch(FAIR, 4, seed=3)
    first = run(batch, 60)
    batch.reset(3)
    assert run(batch, 60) == first != run(Batch(FAIR, 4, seed=4), 60)
    batch, deals = Batch("wild_serengeti", 3, seed=0, max_steps=1), set()
    for _ in range(3):
        deals |= {tuple(batch.match(row).state.deck) for row in range(3)}
        rewards, ended = batch.step(batch.sample())
        assert ended.all() and batch.truncated.all() and (rewards == -1).all()
    assert len(deals) == 9


def test_samples_are_uniform_over_the_legal_ids():
    batch = Batch("wild_serengeti", 1, seed=0)
    counts = Counter(int(batch.sample()[0]) for _ in range(4000))
    assert sorted(counts) == batch.masks[0].nonzero()[0].tolist() and len(counts) == 8
    assert sum((count - 500) ** 2 / 500 for count in counts.values()) < 24.3  # p = 0.001


@pytest.mark.parametrize("processes", [1, 2])
def test_an_illegal_id_names_its_row_and_changes_no_match(processes):
    with Batch(FAIR, 4, seed=0, processes=processes) as batch:
        before, good = arrays(batch), FAIR.action_id(Bid(1))
        for bad, why in [(FAIR.action_id(bc.PASS), "cannot play 'pass'"), (-1, "ids run from 0")]:
            with pytest.raises(bc.IllegalAction, match=f"row 3: .*{why}"):
                batch.step([good, good, good, bad])
        assert arrays(batch) == before
        assert not any(batch.match(row).history for row in range(4))
        batch.masks[:] = True
        with pytest.raises(bc.IllegalAction, match="row 0"):
            batch.step([FAIR.action_id(bc.PASS)] * 4)


def test_what_a_learner_writes_on_the_arrays_is_gone_by_the_next_step():
    batch, other = (Batch("isle_of_cats", 1, seed=0) for _ in range(2))
    batch.planes[:], batch.features[:], batch.masks[:] = 7, 7, True
    assert run(batch, 2)[1:] == run(other, 2)[1:]


def test_bad_input():
    batch = Batch(FAIR, 2, seed=0)
    for ids in ([0], [0.0, 1.0], [[0], [1, 2]], None, "ab", [True, True], [2**70, 0]):
        with pytest.raises(bc.IllegalAction, match="whole number for each"):
            batch.step(ids)
    with pytest.raises(bc.IllegalAction, match="only takes a bool"):
        batch.step(batch.sample(), only=[0, 1])
    with pytest.raises(bc.BoardcoreError, match="no row 2"):
        batch.match(2)
    with pytest.raises(bc.BoardcoreError, match="cannot be copied"):
        pickle.dumps(batch)
    for name, value in [("size", 0), ("size", 2.5), ("processes", 0), ("observation", "compat")]:
        with pytest.raises(bc.LoadError, match=name):
            Batch(FAIR, **{name: value})
    with pytest.raises(bc.LoadError, match="lower size"):
        Batch("isle_of_cats", 2**20, players=4)


def test_a_keyword_is_the_batchs_though_the_game_has_such_an_option():
    class Options(type(Fair.options)):
        observation: str = "dull"

    class Mill(Fair):
        options = Options()

    for source, option in (Mill, "dull"), (bc.load(Mill, observation="keen"), "keen"):
        batch = Batch(source, 1, observation="relative")
        assert (batch.game.options.observation, batch.encoder.observation) == (
            option,
            ("relative",),
        )


class Clumsy(MakeBid):
    def apply(self, t, seat, action):
        t.state.players[seat].coins = 2 // action.amount


class Faulty(Fair):
    def flow(self):
        return bc.EachPlayer(Clumsy)


@pytest.mark.parametrize("processes", [1, 2])
@pytest.mark.parametrize("row", [0, 1])
def test_faulty_rules_name_their_row_and_a_reset_mends_the_batch(processes, row):
    with Batch(Faulty, 2, seed=0, processes=processes) as batch:
        before, ids = arrays(batch), [batch.game.action_id(Bid(n != row)) for n in range(2)]
        with pytest.raises(bc.RulesError, match=f"row {row}: .*ZeroDivision"):
            batch.step(ids)
        with pytest.raises(bc.BoardcoreError, match=r"needs a reset"):
            batch.step(ids)
        batch.reset(0)
        assert arrays(batch) == before


def test_processes_give_the_same_results_and_leave_nothing_behind():
    others = set(multiprocessing.active_children())
    alone = Batch("wild_serengeti", 5, seed=2, max_steps=40, observation="relative memory")
    shared = Batch(alone.game, 5, 2, max_steps=40, observation="relative memory", processes=3)
    assert len(set(multiprocessing.active_children()) - others) == 2
    assert run(shared, 50) == run(alone, 50)
    assert shared.match(4).to_json() == alone.match(4).to_json()
    planes = shared.planes
    del shared
    gc.collect()
    assert set(multiprocessing.active_children()) == others
    assert np.array_equal(planes, alone.planes)


def test_a_dead_worker_closes_the_batch():
    others = set(multiprocessing.active_children())
    batch = Batch(FAIR, 4, seed=0, processes=2)
    [worker] = set(multiprocessing.active_children()) - others
    worker.kill()
    with pytest.raises(bc.BoardcoreError, match="rows 2 to 3 has died"):
        batch.step(batch.sample())
    with pytest.raises(bc.BoardcoreError, match="closed"):
        batch.reset()


KILLED = """
import multiprocessing, sys
from boardcore.adapters.batch import Batch
multiprocessing.set_start_method(sys.argv[1])
batch = Batch(sys.argv[2], 4, seed=0, processes=2)
batch.step(batch.sample())
maps = [line for line in open("/proc/self/maps") if "pym-" in line]
assert maps and all("(deleted)" in line for line in maps)
print(multiprocessing.active_children()[0].pid, flush=True)
input()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_killed_parent_leaves_no_worker_and_no_memory(method, fair_path):
    command = [sys.executable, "-c", KILLED, method, fair_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        stat = Path(f"/proc/{int(parent.stdout.readline())}/stat")
        os.kill(parent.pid, signal.SIGKILL)
        for _ in range(300):
            try:
                if stat.read_text().rpartition(")")[2].split()[0] == "Z":
                    return
            except OSError:
                return
            time.sleep(0.05)
    pytest.fail("the worker outlived its parent")
