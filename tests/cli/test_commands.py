import json
from pathlib import Path

import pytest

import boardcore as bc
from boardcore.cli.profiling import profile

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
TABLE = EXAMPLES / "table.toml"
TIC_TAC_TOE = EXAMPLES / "tic_tac_toe.py"
CASE = json.loads(
    (Path(__file__).parents[1] / "cases/isle-scores.jsonl").read_text().split("\n")[0]
)


def test_list(run):
    assert "isle_of_cats  The Isle of Cats (1, 2, 3, 4 players)" in run("list")
    listed = json.loads(run("list", "--json"))
    assert {"isle_of_cats", "wild_serengeti"} <= {game["name"] for game in listed["games"]}


def test_list_describes_only_the_games_named(run):
    text = run("list", EXAMPLES / "tic_tac_toe.py", "wild_serengeti")
    headings = [line.split()[0] for line in text.splitlines() if line[:1].strip()]
    assert headings == ["tic_tac_toe", "wild_serengeti"]
    listed = json.loads(run("list", "isle_of_cats", "--json"))
    assert [game["name"] for game in listed["games"]] == ["isle_of_cats"]
    Path("bare.py").write_text("import boardcore\nclass Bare(boardcore.Game): name = 'bare'\n")
    assert "needs its player counts" in run("list", "bare.py", status=2)


def test_version(run):
    assert run("--version") == f"boardcore {bc.__version__}\n"


@pytest.mark.parametrize(
    "name", ["balance", "bench", "check", "list", "new", "play", "score", "simulate"]
)
def test_every_command_calls_its_game_the_same(run, name):
    assert "GAME" in run(name, "--help").splitlines()[0]


def test_score_reads_toml(run):
    rows = [line.split() for line in run("score", "isle_of_cats", TABLE).splitlines()]
    # The first boat has a family of three and a rare treasure; neither has a full room.
    assert ["families", "8", "0"] in rows
    assert ["rare", "treasures", "3", "0"] in rows
    assert ["rooms", "-35", "-35"] in rows
    assert rows[-1] == ["Winner:", "player", "1"]


@pytest.mark.parametrize(
    "words",
    ["isle_of_cats", "isle_of_cats -o mode=solo", "isle_of_cats -o mode=family", "wild_serengeti"],
)
def test_a_template_scores_as_it_is_and_shows_names_as_text(run, words):
    template = run("score", *words.split(), "--template")
    Path("mine.toml").write_text(template.replace('name = ""', 'name = "[red]Zoë\\u001b"'), "utf-8")
    shown = run("score", words.split()[0], "mine.toml")
    assert "total" in shown and "[red]Zoë" in shown and "\x1b" not in shown


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_score_reads_json_under_any_name(run, encoding):
    Path("table.txt").write_text(json.dumps(CASE["position"], indent=1), encoding, newline="\r\n")
    sheet = json.loads(run("score", "isle_of_cats", "table.txt", "--json"))
    assert (sheet["players"], sheet["sister"]) == (CASE["expected"], CASE["expected_sister"])
    shown = run("score", "isle_of_cats", "table.txt")
    assert ["total", "1", "119"] in [line.split() for line in shown.splitlines()]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ('{"players": [', "not valid JSON"),
        ("[[players]]\nboat = blue", "the line is 'boat = blue'; put words in quotes"),
        ('[players]\nboat = "blue"', "begin each entry with [[players]]"),
        (TABLE.read_text().replace("fish =", "hat ="), "unknown field `hat`: choose from"),
        ('{"mode": "solo", "mode": "family"}', "'mode' is given twice"),
        ("mode = \u201csolo\u201d", "use straight quotes"),
        ("a = " + "[" * 100_000, "nested too deeply"),
        ("a" + ".a" * 100_000 + " = 1", "nested too deeply"),
        (" " * 2**21, "over the limit"),
        (TABLE.read_text().replace('"red cat"', '"red oshax"'), "no red oshax of shape"),
        (TABLE.read_text().replace("fish =", '"\\u001b[2J" ='), "\\x1b[2J"),
    ],
    ids=range(12),
)
def test_score_refuses_a_wrong_file_in_one_message(run, text, message):
    Path("table.toml").write_text(text, "utf-8")
    error = run("score", "isle_of_cats", "table.toml", status=2)
    assert error.startswith("Error: table.toml")
    assert message in error
    assert error.count("\n") == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("simulate isle_of_cat", "did you mean isle_of_cats"),
        ("simulate isle_of_cats --players 7", "not 7"),
        ("simulate isle_of_cats -o mod=family", "no option 'mod'"),
        ("bench isle_of_cats -o mode", "NAME=VALUE"),
        ("bench isle_of_cats -x nothing", "no expansion 'nothing'"),
        ("bench wild_serengeti -o scenes=none.csv", "cannot read none.csv"),
        ("check missing.py", "cannot read missing.py"),
        ("check isle_of_cats --games 0", "--games"),
        ("score isle_of_cats missing.json", "cannot read missing.json"),
        (f"score {TIC_TAC_TOE} {TABLE}", "cannot score a typed position"),
        (f"score {TIC_TAC_TOE} --template", "has no template"),
        ("score isle_of_cats", "give a FILE to score"),
        ("new ../up", "cannot name a game"),
        ("new isle_of_cats", "already installed"),
        ("list isle_of_cat", "did you mean isle_of_cats"),
        ("list missing.py", "cannot read missing.py"),
        ("dance", "No such command"),
    ],
)
def test_misuse_exits_with_2_and_a_message(run, arguments, message):
    error = run(*arguments.split(), status=2)
    assert message in error
    assert "Traceback" not in error
    assert not list(Path().iterdir())


def test_new_never_overwrites(run):
    Path("mine").mkdir()
    Path("mine/README.md").write_text("precious")
    assert "already exists" in run("new", "mine", status=2)
    assert Path("mine/README.md").read_text() == "precious"


@pytest.mark.slow
def test_check_exits_with_1_on_a_fault(run):
    source = (EXAMPLES / "tic_tac_toe.py").read_text()
    assert "tic_tac_toe passed" in run("check", EXAMPLES / "tic_tac_toe.py")
    Path("bad.py").write_text(source.replace(", until=lambda t: None not in t.state.marks", ""))
    assert 'breaks the rule "someone can act"' in run("check", "bad.py", status=1)
    Path("worse.py").write_text("import boardcore\nboardcore.nothing\n")
    assert "worse.py:2 failed to load: AttributeError" in run("check", "worse.py", status=2)


def test_bench_finds_the_slow_step_and_the_slow_decision(run):
    source = TIC_TAC_TOE.read_text().replace("bc.Turns(MarkACell,", "bc.Turns(MarkACell, doze,")
    source = source.replace(
        "        return Mark.each", "        sleep(0.01)\n        return Mark.each"
    )
    Path("slow.py").write_text(f"from time import sleep\ndef doze(t): sleep(0.03)\n{source}")
    rows = profile(bc.load("slow.py"), 0)
    parts = [(row["name"], row["part"]) for row in rows]
    assert parts[:2] == [("doze", "step"), ("MarkACell", "options")]
    assert sum(row["share"] for row in rows) == pytest.approx(1, abs=0.001)
    assert "MarkACell: action" in run("bench", TIC_TAC_TOE, "--seconds", "0")


@pytest.mark.slow
def test_bench_signs_the_games_that_it_times(run):
    def signature(*more):
        figures = json.loads(run("bench", "wild_serengeti", "--seconds", "0", "--json", *more))
        assert figures["decisions_per_second"] > figures["games_per_second"] > 0
        return figures["signature"]

    assert signature() == signature() != signature("-o", "income=6,6,6,6,7,7")


@pytest.mark.parametrize("name", ["isle_of_cats", "wild_serengeti"])
def test_every_option_is_taken_as_list_shows_it(run, name):
    shown = [line.split()[1] for line in run("list", name).splitlines() if "  option " in line]
    flags = [word for option in shown for word in ("-o", option)]
    [game] = json.loads(run("simulate", name, "-n", 1, "-w", 1, "--json", *flags))["games"]
    assert len(shown) == {"isle_of_cats": 4, "wild_serengeti": 5}[name]
    assert game["options"] == json.loads(bc.load(name).start(0).to_json())["options"]


def test_a_fault_in_a_games_judge_points_at_its_line(run):
    source = (EXAMPLES / "tic_tac_toe.py").read_text()
    judge = "\n    @classmethod\n    def judge(cls, position, **options):\n        position['x']\n"
    Path("mine.py").write_text(source + judge)
    Path("table.json").write_text("{}")
    message = run("score", "mine.py", "table.json", status=2)
    assert "raised KeyError: 'x' (in TicTacToe.judge" in message


@pytest.mark.parametrize(
    "words",
    [
        "simulate -n 1 -w 1",
        "balance -n 1 -w 1 -b random --json -c likes=likes.csv,players=3",
        "score table.toml",
    ],
)
def test_a_command_reads_a_code_page_once_it_is_named(run, words):
    Path("likes.csv").write_bytes("点赞\nlikes,points\n1,5".encode("gbk"))
    Path("table.toml").write_bytes('players = [{name = "小明", likes = 1}, {}]'.encode("gbk"))
    name, *rest = words.split()
    arguments = [name, "wild_serengeti", *rest, "-o", "likes=likes.csv"]
    assert "--encoding" in run(*arguments, status=2)
    assert "unknown encoding 'gkb'" in run(*arguments, "--encoding", "gkb", status=2)
    assert ("Winner: 小明" in run(*arguments, "--encoding", "gbk")) == (name == "score")


@pytest.mark.parametrize("name", ["balance", "bench", "check", "play", "score", "simulate"])
def test_every_command_that_takes_a_table_takes_its_encoding(run, name):
    assert "--encoding NAME" in run(name, "--help")


def test_score_says_what_it_assumed(run):
    template = run("score", "isle_of_cats", "--template")
    lone = template[: template.rindex("[[players]]")]
    held = '\nlessons = ["largest-family", "first"]'
    for text, notes in (lone, 0), (lone.replace("\nlessons = []", held), 2):
        Path("mine.toml").write_text(text, "utf-8")
        assert run("score", "isle_of_cats", "mine.toml").count("Scored as if") == notes
