import pickle
import subprocess
import sys

import pytest

import boardcore as bc
from boardcore.bots import BotSpec, GreedyBot, bot_names

SOURCE = """
class Fussy:
    def __init__(self, depth: int = 1, greed: float = 0.5, mood="calm"):
        self.settings = depth, greed, mood

    def choose(self, turn):
        return turn.actions[0]

class NoBot:
    pass
"""


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(SOURCE)
    return path


def test_the_built_in_bots_are_registered():
    assert {"greedy", "mcts", "random"} <= set(bot_names())
    assert BotSpec(GreedyBot).name == "greedy"
    assert isinstance(BotSpec("boardcore.bots:GreedyBot")(), GreedyBot)


def test_each_call_makes_a_fresh_bot():
    spec = BotSpec("greedy")
    assert spec() is not spec()


def test_parameters_stay_with_the_bot_before_them():
    specs = BotSpec.parse_list("mcts:iterations=200,ms=5, greedy,mcts:ms=1.5")
    assert [spec.name for spec in specs] == ["mcts:iterations=200,ms=5", "greedy", "mcts:ms=1.5"]


def test_parameters_take_their_declared_types(file):
    settings = BotSpec(f"{file}:Fussy:depth=3,greed=2,mood=wild")().settings
    assert settings == (3, 2.0, "wild")
    assert isinstance(settings[1], float)


def test_a_bot_from_a_file_reaches_a_process_that_lacks_the_file(file):
    data = pickle.dumps(BotSpec(f"{file}:Fussy:depth=4"))
    file.unlink()
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer)().settings[0])"
    done = subprocess.run([sys.executable, "-c", code], input=data, capture_output=True, check=True)
    assert done.stdout.strip() == b"4"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gredy", "did you mean greedy"),
        ("", "no bot ''"),
        ("mcts:200", "mcts:key=value"),
        ("mcts:iteration=5", "did you mean iterations"),
        ("mcts:iterations=many", "iterations cannot be 'many'"),
        ("mcts:iterations=0", "whole number from 1"),
        ("mcts:ms=-1", "above 0"),
        ("mcts:ms=nan", "above 0"),
        ("mcts:ms=1,ms=2", "given twice"),
        ("greedy:depth=2", "no parameter 'depth'"),
        ("no_such_module:Bot", "cannot import"),
        ("{file}", "name the class too"),
        ("{file}:Fusy", "did you mean Fussy"),
        ("{file}:NoBot", "choose"),
        ("{file}x.py:Fussy", "mine.pyx.py"),
    ],
)
def test_a_bad_spec_names_its_fault(file, text, message):
    with pytest.raises(bc.LoadError, match=message):
        BotSpec(text.format(file=file))


def test_an_instance_is_refused():
    with pytest.raises(bc.LoadError, match="its name or its class"):
        BotSpec(GreedyBot())
