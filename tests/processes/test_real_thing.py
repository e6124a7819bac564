"""Workers play what the caller has, and a run resumes only while that is what it was."""

import multiprocessing
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

RULES = """
from pathlib import Path
from typing import Annotated
import msgspec
import boardcore as bc
import settings

BONUS = 0

class State(msgspec.Struct):
    said: int = 0

class Say(bc.Action):
    n: Annotated[int, bc.Among(range(9))]

class Speak(bc.Decision):
    actions = (Say,)
    def options(self, t, seat):
        return Say.each(range(9))
    def apply(self, t, seat, action):
        t.state.said += action.n

class Mine(bc.Game):
    name, player_counts = "mine", (1,)
    tables = {"cards": bc.ComponentTable(Path(__file__).with_name("cards.csv"), ["name", "points"])}
    def prepare(self):
        self.points = self.rows("cards")[0].number("points")
        self.bonus = BONUS
    def setup(self, rng):
        return State()
    def flow(self):
        return bc.EachPlayer(Speak)
    def score(self, state, seat):
        return {"all": self.points + self.bonus + settings.EXTRA + state.said}
"""
BOT = """
import random, threading, time
from pathlib import Path
from helper import helped

LOCK, RNG, PICK = threading.Lock(), random.Random(), 0

class Bot:
    shift = 0
    def __init__(self):
        self.weight = int(Path("weight.txt").read_text())
        self.token = RNG.random()
    def choose(self, turn):
        import late
        with LOCK:
            return turn.actions[PICK + self.shift + self.weight + helped() + late.MORE]
"""
HEAD = """
import multiprocessing, sys, threading
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
import boardcore as bc
from boardcore import arena
import bot, rules, settings

def score(game, bots=bot.Bot, games=2, **keywords):
    summary = arena.simulate(game, bots, games, **{"workers": 2, **keywords})
    assert not summary.failed, summary.failures
    return int(summary.seats[0].score.value)

def edit(file, old, new):
    Path(file).write_text(Path(file).read_text().replace(old, new))
    # Python would trust these after an edit of the same length within the same second.
    for cached in Path().glob("__pycache__/*"):
        cached.unlink()
"""
NOT_FORKED = [each for each in multiprocessing.get_all_start_methods() if each != "fork"]


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    files = {
        "rules.py": RULES,
        "bot.py": BOT,
        "settings.py": "EXTRA = 0\n",
        "helper.py": "def helped(by=0):\n    return by\n",
        "late.py": "MORE = 0\n",
        "weight.txt": "0",
        "cards.csv": "name,points\nace,100\n",
    }
    for name, text in files.items():
        Path(name).write_text(text)


def said(main, method="spawn", above=""):
    """What a script prints, or the last line of its error."""
    lines = [f"multiprocessing.set_start_method({method!r})", *main.strip().splitlines()]
    guarded = "".join(f"    {line}\n" for line in lines)
    Path("main.py").write_text(f'{HEAD}{above}\nif __name__ == "__main__":\n{guarded}')
    done = subprocess.run([sys.executable, "main.py"], capture_output=True, text=True, timeout=120)
    return done.stdout.strip() or done.stderr


CHANGED = """
import late
rules.BONUS = 20
game = bc.load(rules.Mine)
rules.BONUS, settings.EXTRA, bot.PICK, bot.Bot.shift, late.MORE = 0, 3000, 1, 2, 4
edit("cards.csv", "100", "500")
"""


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_workers_have_the_callers_cards_and_globals(method):
    assert said(CHANGED + "print(score(game), score(game, workers=1))", method) == "3127 3127"


def test_so_do_a_clusters():
    pytest.importorskip("distributed")
    main = """
from distributed import LocalCluster
scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
with LocalCluster(
    n_workers=1, host="127.0.0.1", dashboard_address=None, scheduler_kwargs=scheduler
) as local, arena.Cluster(local.scheduler_address) as cluster:
    first = score(game, executor=cluster)
    settings.EXTRA = 0
    print(first, score(game, executor=cluster))
"""
    assert said(CHANGED + main) == "3127 127"


@pytest.mark.parametrize("method", NOT_FORKED)
def test_so_do_a_batchs(method):
    pytest.importorskip("numpy")
    main = """
from boardcore.adapters.batch import Batch
with Batch(game, 2, reward="score", processes=2) as batch:
    print(batch.step([game.action_id(rules.Say(7))] * 2)[0].tolist())
"""
    assert said(CHANGED + main, method) == "[[3127.0], [3127.0]]"


@pytest.mark.parametrize("method", NOT_FORKED)
def test_so_do_a_vector_environments(method):
    pytest.importorskip("gymnasium")
    main = """
import gymnasium
from boardcore.adapters.gymnasium import env
BONUS = 40
typed = bc.load(Mine)
BONUS = 50
makers = [lambda each=each: env(each, reward="score") for each in (game, typed, Mine)]
envs = gymnasium.vector.AsyncVectorEnv(makers)
envs.reset(seed=0)
print(envs.step([game.action_id(rules.Say(7))] * 3)[1].tolist())
envs.close()
"""
    assert said(CHANGED + main, method, RULES) == "[3127.0, 3547.0, 3557.0]"


def test_a_bot_that_cannot_be_copied_still_has_the_scripts_globals():
    above = """
LOCK, PICK, MODEL = threading.Lock(), 0, None
class Locking:
    def choose(self, turn):
        with LOCK:
            return turn.actions[PICK + (MODEL or 0)]
def load_model():
    global MODEL
    MODEL = 2
"""
    main = """
PICK, game = 5, bc.load(rules.Mine)
with ProcessPoolExecutor(1, initializer=load_model) as pool:
    print(score(game, Locking), score(game, Locking, executor=pool))
"""
    assert said(main, above=above) == "105 107"


@pytest.mark.parametrize(
    ("change", "name"),
    [(("helper.py", "by=0", "by=1"), "helper.helped"), (("rules.py", "+=", "-="), "Speak.apply")],
)
def test_a_file_that_was_edited_since_its_import_is_not_played(change, name):
    assert f"other code for {name} " in said(f"edit{change}\nscore(bc.load(rules.Mine))")


def test_a_pickle_carries_the_cards_and_a_checkpoint_sets_no_global():
    main = """
import cloudpickle, pickle
game = bc.load(rules.Mine)
pickles = pickle.dumps(game), cloudpickle.dumps(game)
Path("cards.csv").unlink()
settings.EXTRA = 1
print(*(pickle.loads(each).points for each in pickles), settings.EXTRA)
"""
    assert said(main) == "100 100 1"


RESUME = "print(score(bc.load(rules.Mine), games={}, workers=1, rows='rows.csv'))"


def test_a_run_resumes_after_edits_that_change_no_game():
    assert said(RESUME.format(2)) == "100"
    Path("bot.py").write_text(f"# A remark.\nUNUSED = 1\n{BOT}")
    assert said(f"{RESUME.format(3)}\n{RESUME.format(4)}").split() == ["100", "100"]


@pytest.mark.parametrize(
    "change",
    [
        "edit('bot.py', 'PICK +', '1 +')",
        "edit('bot.py', 'shift = 0', 'shift = 1')",
        "edit('helper.py', 'return by', 'return 1')",
        "edit('late.py', '0', '1')",
        "edit('weight.txt', '0', '1')",
        "edit('rules.py', 'Say.each(range(9))', 'Say.each(range(8))')",
        "edit('rules.py', 'BONUS = 0', 'BONUS = 1')",
        "edit('settings.py', '0', '1')",
    ],
)
def test_a_run_never_resumes_after_an_edit_to_its_game_or_its_bot(change):
    assert said(f"{RESUME.format(2)}\n{change}") == "100"
    before = Path("rows.csv").read_bytes()
    assert "the game or a bot was edited" in said(RESUME.format(2))
    assert Path("rows.csv").read_bytes() == before


def test_nor_after_a_change_to_a_global_of_the_script():
    above = "class Typed:\n    def choose(self, turn):\n        return turn.actions[PICK]\n"
    main = "PICK = {}\nprint(score(bc.load(rules.Mine), Typed, {}, workers=1, rows='rows.csv'))"
    assert said(main.format(1, 2), above=above) == said(main.format(1, 3), above=above) == "101"
    assert "a value that its code reads has changed" in said(main.format(2, 3), above=above)
