"""Plugins as strangers write them: installed, broken, in a file, or registered in-process."""

import importlib.util
import json
import os
import pickle
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

import boardcore as bc
from boardcore.engine.plugins import registry
from boardcore.scaffold import write_project
from boardcore.testing import check_game
from tests.engine.toys import Toy

EXAMPLES = Path(__file__).parents[3] / "docs/examples"


def run(*command, cwd, **env):
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=os.environ | env,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture
def fresh_registry(monkeypatch):
    monkeypatch.setattr(registry, "_registries", [])


@pytest.fixture
def python(tmp_path):
    """A new environment that borrows this one's packages, so that nothing is downloaded."""
    venv.create(tmp_path / "env")
    [packages] = (tmp_path / "env").glob("**/site-packages")
    ours = sysconfig.get_path("purelib")
    (packages / "borrowed.pth").write_text(f"import site; site.addsitedir({ours!r})\n")
    return tmp_path / "env" / ("Scripts" if sys.platform == "win32" else "bin") / "python"


def install(python, *what, cwd):
    run(
        python,
        "-m",
        "pip",
        "install",
        "--no-index",
        "--no-build-isolation",
        "--no-deps",
        *what,
        cwd=cwd,
    )


@pytest.mark.slow
def test_a_scaffolded_game_installs_and_every_command_works_on_it(python, tmp_path):
    def boardcore(*arguments):
        return run(python, "-m", "boardcore", *arguments, cwd=tmp_path).stdout

    boardcore("new", "back_garden")
    assert "back_garden" not in boardcore("list")
    install(python, "-e", "./back_garden", cwd=tmp_path)
    assert "back_garden  Back Garden (2, 3, 4 players)" in boardcore("list")
    assert "back_garden passed" in boardcore("check", "back_garden", "--games", "1")
    played = boardcore("simulate", "back_garden", "--players", "4", "--games", "3", "--json")
    assert [len(game["scores"]) for game in json.loads(played)["games"]] == [4] * 3
    assert "signature" in boardcore("bench", "back_garden", "--seconds", "0")
    assert "2 passed" in run(python, "-m", "pytest", "-q", cwd=tmp_path / "back_garden").stdout


@pytest.mark.slow
def test_an_installed_expansion_changes_nothing_until_it_is_named(python, tmp_path):
    shutil.copytree(EXAMPLES / "extra_lessons", tmp_path / "project")
    install(python, "./project", cwd=tmp_path)
    code = (
        "import boardcore as bc\n"
        "bc.load('isle_of_cats').start(1).save('plain.json')\n"
        "bc.load('isle_of_cats', expansions=['extra_lessons']).start(1).save('more.json')\n"
        "print(len(bc.restore('more.json').game.cards))"
    )
    assert run(python, "-c", code, cwd=tmp_path).stdout == "154\n"
    assert "expansion  extra_lessons" in run(python, "-m", "boardcore", "list", cwd=tmp_path).stdout
    assert (tmp_path / "plain.json").read_bytes() == bc.load("isle_of_cats").start(1).to_json()
    with pytest.raises(bc.SaveError, match="no expansion 'extra_lessons' for isle_of_cats"):
        bc.restore(tmp_path / "more.json")


def example_expansion():
    path = EXAMPLES / "extra_lessons/boardcore_extra_lessons/__init__.py"
    spec = importlib.util.spec_from_file_location("boardcore_extra_lessons", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.mark.slow
def test_the_example_expansion_scores_and_conforms(fresh_registry):
    from boardcore.support.documents import read_document
    from boardcore_isle_of_cats import score_position

    bc.register(example_expansion())
    position = read_document(EXAMPLES / "table.toml")
    position["players"][0]["lessons"] = [1001, 1002, 1003]
    position["public_lessons"] = [{"card": 1004, "colour": "blue"}]
    lessons = score_position(position, expansions=["extra_lessons"])["players"][0]["lessons"]
    assert lessons == {"1001": 0, "1002": 1, "1003": 0, "1004": 4}
    check_game(bc.load("isle_of_cats", expansions=["extra_lessons"]), games=1)


def test_an_expansion_adds_scenes(tmp_path):
    (tmp_path / "more.csv").write_text("id,type,animals,reward,icons\nnew,line,lion lion,2,\n")
    more = bc.Expansion("more", "wild_serengeti", tables={"scenes": tmp_path / "more.csv"})
    assert bc.load("wild_serengeti", expansions=[more]).scenes[-1].id == "new"
    (tmp_path / "more.csv").write_text("id,type,animals,reward,icons\n1,line,lion lion,2,\n")
    with pytest.raises(bc.DataError, match=r"more\.csv, row 2: the id '1' repeats row 2 of"):
        bc.load("wild_serengeti", expansions=[more])


@pytest.mark.parametrize(
    ("expansions", "message"),
    [
        ("more", "a list of names"),
        ([bc.Expansion("more", "chess")], "is for chess"),
        ([bc.Expansion("more", "isle_of_cats", tables={"card": "x"})], "did you mean cards"),
        ([bc.Expansion("more", "isle_of_cats", rules={"lesson": {}})], "did you mean lessons"),
        ([bc.Expansion("more", "isle_of_cats", rules={"lessons": {"rats": 1}})], "already has"),
    ],
)
def test_a_wrong_expansion_is_refused(expansions, message):
    with pytest.raises(bc.LoadError, match=message):
        bc.load("isle_of_cats", expansions=expansions)


HOOK = """
import boardcore as bc

class Mine(bc.Game):
    name = {name!r}
    player_counts = (2,)

@bc.hookimpl
def {hook}():
    return [Mine]
"""


def test_broken_plugins_are_reported_while_the_others_keep_working(tmp_path):
    plugins = {
        "a_crash": "import no_such_module",
        "a_quitter": "raise SystemExit(3)",
        "a_thief": HOOK.format(name="isle_of_cats", hook="boardcore_games"),
        "a_typo": HOOK.format(name="typo", hook="boardcore_game"),
        "bare": "",
        "sound": HOOK.format(name="sound", hook="boardcore_games"),
    }
    for name, source in plugins.items():
        (tmp_path / f"{name}.py").write_text(source)
        info = tmp_path / f"{name}-1.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
        (info / "entry_points.txt").write_text(f"[boardcore]\n{name} = {name}\n")
    listed = run(sys.executable, "-m", "boardcore", "list", cwd=tmp_path)
    assert "isle_of_cats  The Isle of Cats" in listed.stdout
    assert "sound" in listed.stdout
    causes = [
        "no_such_module",
        "SystemExit",
        "'isle_of_cats' is taken",
        "boardcore_game'",
        "no hook",
    ]
    for cause, name, line in zip(causes, plugins, listed.stderr.splitlines(), strict=False):
        assert name in line
        assert cause in line
    assert len(listed.stderr.splitlines()) == len(causes)


def test_a_game_is_registered_in_process_and_again_as_a_notebook_would(fresh_registry):
    assert bc.register(Toy) is Toy
    newer = bc.register(type("Toy", (Toy,), {}))
    assert "toy" in bc.games()
    assert type(bc.from_json(Toy(2).start(0).to_json()).game) is newer
    with pytest.raises(bc.LoadError, match="is taken by plugin isle_of_cats"):
        bc.register(type("Thief", (Toy,), {"name": "isle_of_cats"}))


def test_a_game_in_a_file_loads_and_its_pickles_carry_the_source(tmp_path):
    path = Path(shutil.copy(EXAMPLES / "tic_tac_toe.py", tmp_path))
    match = bc.load(str(path)).start(0)
    match.play(0, match.actions(0)[4])
    assert bc.from_json(match.to_json(), game=path).history == match.history
    (tmp_path / "match.pickle").write_bytes(pickle.dumps(match))
    path.unlink()
    code = "import pickle; print(pickle.load(open('match.pickle', 'rb')).history[0][1])"
    assert run(sys.executable, "-c", code, cwd=tmp_path).stdout == "mark 4\n"


def test_the_scaffold_loads_from_its_file_before_it_is_installed(tmp_path):
    project = write_project("plot", tmp_path)
    assert bc.load(project / "boardcore_plot/game.py", 3).start(0).to_act == (0, 1, 2)


@pytest.mark.slow
def test_a_file_is_checked_with_each_value_of_its_options():
    file = Path(__file__).parents[2] / "released/games/tricks.py"
    assert check_game(file, players=3, games=1).games == 4


def test_a_game_of_several_files_is_told_to_install(tmp_path):
    (tmp_path / "game.py").write_text("from . import rules\n")
    with pytest.raises(bc.LoadError, match=r"game.py:1 failed .* Install a project of several"):
        bc.load(tmp_path / "game.py")
