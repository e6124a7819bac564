import multiprocessing
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import boardcore as bc
from boardcore.bots import BotSpec
from boardcore.processes.pickling import by_value

NOTEBOOK = Path(__file__).with_name("notebook.py")
SCRIPT = """
import multiprocessing, pickle, threading
from concurrent.futures import ProcessPoolExecutor
import boardcore as bc
from boardcore import arena

LOCK, MODEL = threading.Lock(), None

class Locking:
    def choose(self, turn):
        with LOCK:
            return turn.actions[0]

class Learned:
    def choose(self, turn):
        return turn.actions[MODEL]

class Pickling:
    def choose(self, turn):
        assert type(pickle.loads(pickle.dumps(self))) is Pickling
        return turn.actions[0]

def load_model():
    global MODEL
    MODEL = 0

multiprocessing.set_start_method("spawn", force=True)
game = bc.load("bazaar.py")
"""


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize(
    "source",
    [[NOTEBOOK], ["-c", NOTEBOOK.read_text()]],
    ids=["script", "notebook"],
)
@pytest.mark.slow
def test_what_the_caller_defines_plays_the_same_everywhere(script, source):
    places = [*multiprocessing.get_all_start_methods(), "threads", "pool", "cloudpickle"]
    done = python(*source, *places)
    assert (done.stdout.split(), done.stderr) == (places, "")


@pytest.mark.slow
def test_a_notebook_plays_the_same_on_dask(script, dask):
    with dask(1) as local:
        done = python("-c", NOTEBOOK.read_text(), local.scheduler_address)
        assert (done.returncode, done.stdout.split()) == (0, [local.scheduler_address]), done.stderr


@pytest.mark.slow
def test_a_script_may_use_what_only_its_workers_can_make(script):
    main = """
if __name__ == "__main__":
    print(arena.simulate(game, Locking, 2, workers=2).finished)
    print(arena.simulate(game, Pickling, 1, workers=2).finished)
    with ProcessPoolExecutor(1, initializer=load_model) as pool:
        print(arena.simulate(game, Learned, 2, executor=pool).finished)
"""
    Path("main.py").write_text(SCRIPT + main)
    assert python("main.py").stdout.split() == ["2", "1", "2"]


@pytest.mark.slow
def test_a_script_without_a_guard_is_told_so(script):
    Path("main.py").write_text(SCRIPT + "arena.simulate(game, 'random', 1, workers=2)")
    assert "the workers die as they start" in python("main.py").stderr.splitlines()[-1]


def test_a_local_class_is_copied_and_its_base_from_a_file_is_not(game):
    keen = BotSpec("bazaar.py:Keen")._class

    class Local(keen):
        pass

    copy = pickle.loads(by_value(Local))
    assert copy is not Local
    assert copy.__bases__ == (keen,)


def test_an_expansion_takes_its_files_along(script):
    Path("more.csv").write_text("name,worth\ngem,7\n")
    more = bc.Expansion("more", "bazaar", tables={"wares": "more.csv"})
    sent = by_value(bc.load(script, expansions=[more]))
    Path("more.csv").unlink()
    assert pickle.loads(sent).worth["gem"] == 7
