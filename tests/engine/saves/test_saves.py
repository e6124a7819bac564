import json
import os
import signal
import subprocess
import sys
from typing import Annotated

import pytest
from msgspec import Struct

import boardcore as bc
from boardcore.engine.saves import document as saves
from boardcore.render.replay import story
from tests.engine.toys import Pick, Player, Speak, State, Toy, play_out, toy


@pytest.fixture
def match():
    return play_out(bc.load("isle_of_cats", 2).start(2**80), limit=31)


def edited(match, edit):
    document = json.loads(match.to_json())
    edit(document)
    return json.dumps(document)


def test_a_save_is_readable_and_holds_no_wide_integer(match, tmp_path):
    match.save(tmp_path / "match.json")
    text = (tmp_path / "match.json").read_text()
    document = json.loads(
        text, parse_int=lambda digits: pytest.fail(digits) if len(digits) > 15 else int(digits)
    )
    assert (document["format"], document["origin"]) == (2, {"seed": str(2**80)})
    assert f'\n  [0,"{match.history[0][1]}"],\n' in text
    assert document["snapshot"]["flow"][1]["node"] == "day"
    opened = bc.restore(tmp_path / "match.json")
    opened.undo()
    assert opened.history == match.history[:-1]


def test_a_save_opens_after_an_editor_has_reformatted_it(match):
    text = json.dumps(json.loads(match.to_json()), indent=4, sort_keys=True).replace("\n", "\r\n")
    for encoding in ("utf-8-sig", "utf-16"):
        assert bc.from_json(text.encode(encoding)).to_json() == match.to_json()


REWRITES = {
    "sorted": lambda data: json.dumps(json.loads(data), sort_keys=True),
    "reversed": lambda data: json.dumps(
        json.loads(data, object_pairs_hook=lambda p: dict(p[::-1]))
    ),
    "floats": lambda data: json.dumps(json.loads(data, parse_int=float)),
    "marked": lambda data: "\ufeff" + data.decode(),
}


@pytest.mark.parametrize("rewrite", REWRITES.values(), ids=REWRITES)
def test_a_rewritten_save_keeps_its_tables_and_expansions(rewrite, tmp_path):
    expansions = []
    for name in ("zoo", "ark"):
        (tmp_path / name).write_text(f"name,type,shape,copies\n{name},cat,##,2\n")
        expansions.append(bc.Expansion(name, "isle_of_cats", tables={"tiles": tmp_path / name}))
    boats = [{"name": name, "rooms": "AAAA/BBBB", "marks": "r..B/...."} for name in "zy"]
    game = bc.load("isle_of_cats", 2, expansions=expansions, boats=boats)
    match = play_out(game.start(2**80), limit=90)
    for each in (match, match.resample(0, 0), play_out(match.clone()).resample(0, 0)):
        assert bc.from_json(rewrite(each.to_json()), game=game).to_json() == each.to_json()


class Queued(State):
    queues: dict[str, dict[int, int]] = {}


class Queueing(Toy):
    def setup(self, rng):
        state = super().setup(rng)
        return Queued(
            state.players, state.deck, queues={"b": {9: 0, 10: 0, 2: 0}, "c": {}, "a": {}}
        )

    def score(self, state, seat):
        return {"c": 0.1, "b": 0.2, "a": 0.3}


@pytest.mark.parametrize("rewrite", REWRITES.values(), ids=REWRITES)
@pytest.mark.parametrize("version", [1, 2])
def test_a_rewritten_snapshot_keeps_the_order_of_its_dicts(rewrite, version):
    data = rewrite(play_out(Queueing(2).start(0)).resample(0, 0).to_json())
    match = bc.from_json(data, game=type("Later", (Queueing,), {"version": version}))
    assert list(match.state.queues) == ["b", "c", "a"]
    assert list(match.state.queues["b"]) == [9, 10, 2]
    assert list(match.result.breakdown[1]) == ["c", "b", "a"]


@pytest.mark.parametrize("version", [1, 2])
def test_a_score_may_have_been_rounded_as_another_python_does(version):
    match = play_out(Queueing(1).start(0))
    later = type("Later", (Queueing,), {"version": version})

    def scoring(score):
        def edit(document):
            document["outcome"]["scores"] = document["snapshot"]["result"]["scores"] = [score]

        return edited(match, edit)

    for score in (0.6, 0.6000000000000001):  # sum() in Python 3.12, and in 3.11
        assert bc.from_json(scoring(score), game=later).result.winners == (0,)
    for score in (0.61, 10**400):
        with pytest.raises(bc.SaveError, match="damaged"):
            bc.from_json(scoring(score), game=later)


def duplicate_a_card(snapshot):
    snapshot["state"]["deck"][0] = snapshot["state"]["deck"][1]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda d: d.update(format=3), "format 3, from a newer boardcore"),
        (lambda d: d.pop("format"), "not a boardcore save"),
        (lambda d: d.update(game="chess"), "no game 'chess' is installed"),
        (lambda d: d.update(game="evil.py"), "no game 'evil.py' is installed"),
        (lambda d: d.update(rules=2), "version 2 of the rules of isle_of_cats, newer"),
        (lambda d: d.update(expansions={"kittens": 1}), "no expansion 'kittens'"),
        (lambda d: d["components"].update(cards="0"), "edition of the table 'cards'"),
        (lambda d: d["options"].update(cards="/etc/passwd"), "a table, not an option"),
        (lambda d: d["options"].update(players=3), "no option 'players'"),
        (lambda d: d.update(players=9), "not 9"),
        (lambda d: d.update(origin={}), "a seed or a snapshot"),
        (lambda d: d.update(origin={"seed": "5"}), "damaged at action"),
        (lambda d: d["actions"].insert(3, [0, "dance"]), "damaged at action 4"),
        (lambda d: d["actions"].pop(), "do not lead to"),
        (lambda d: d["outcome"].update(scores=[1, 2]), "outcome"),
        (lambda d: d.pop("snapshot"), "missing required field"),
        (lambda d: duplicate_a_card(d["snapshot"]), "pool 'cards' has"),
        (lambda d: d["snapshot"]["state"]["players"][0].update(fish=99), "to its snapshot"),
    ],
)
def test_a_save_that_cannot_be_opened_says_why(match, edit, message):
    with pytest.raises(bc.SaveError, match=message):
        bc.from_json(edited(match, edit))


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (duplicate_a_card, "pool 'cards' has"),
        (lambda s: s["state"]["bag"].append(10**6), "item 1000000"),
        (lambda s: s["state"]["players"].pop(), "2-player game"),
        (lambda s: s["state"]["players"][0].update(fish=-1), "fish"),
        (lambda s: s["state"]["players"][0].update(boat="ark"), "boat"),
        (lambda s: s["state"]["players"][0].update(covered={"rows": ["#"]}), "covered cells"),
        (lambda s: s["flow"][1].update(node="week"), "no step 'week'"),
        (lambda s: s["flow"].pop(1), "out of its place"),
        (lambda s: s.update(questions=[]), "must be at a question"),
        (lambda s: s["questions"][0].update(asked=[5], waiting=[5]), "missing seat"),
        (lambda s: s.update(rng="0"), "generator"),
        (lambda s: s.update({"\x1b" * 999: 0}), r"unknown field `(\\x1b){100,125}[\\x1]*\.\.\.$"),
        (lambda s: s["knowledge"][0].clear(), "cannot be there"),
    ],
)
def test_an_edited_snapshot_is_refused(match, edit, message):
    with pytest.raises(bc.SaveError, match=message):
        bc.from_json(edited(match.resample(0, 0), lambda d: edit(d["origin"]["snapshot"])))


def test_a_snapshot_that_is_impossible_only_for_a_while_is_refused():
    def validate(self, state):
        if state.notes[:1] == ["edited"] and len(state.notes) == 2:
            yield "two notes"

    game = toy(bc.EachPlayer(Speak), validate=validate)
    sample = game.start(0).resample(0, 0)
    data = edited(sample, lambda d: d["snapshot"]["state"].update(notes=["edited"]))
    with pytest.raises(bc.SaveError, match="when played on, two notes"):
        bc.from_json(data, game=type("Later", (type(game),), {"version": 2}))


def test_an_illegal_sealed_answer_in_a_snapshot_is_refused():
    sample = Toy(2).start(0).resample(0, 0)

    def cheat(document):
        question = document["origin"]["snapshot"]["questions"][0]
        question["answers"][0] = [{"type": "card", "card": sample.state.deck[0]}]
        question["waiting"] = [1]

    with pytest.raises(bc.SaveError, match="cannot play"):
        bc.from_json(edited(sample, cheat), game=Toy)


@pytest.mark.parametrize(
    "data",
    [b"", b"{", b"[]", b"\xff\xfe\x00", b"[" * 10**5, "\ud800", None, 7],
    ids=lambda data: ascii(data)[:12],
)
def test_what_is_no_save_is_refused(data):
    with pytest.raises(bc.SaveError):
        bc.from_json(data)


def test_a_game_that_is_not_installed_is_named_by_the_caller():
    data = Toy(2).start(0).to_json()
    assert bc.from_json(data, game=Toy).to_json() == data
    with pytest.raises(bc.SaveError, match="is of 'toy', not of isle_of_cats"):
        bc.from_json(data, game="isle_of_cats")


class Wider(State):
    rain: bool = False


def test_replay_survives_a_change_of_layout():
    class Later(Toy):
        def setup(self, rng):
            state = super().setup(rng)
            return Wider(state.players, state.deck)

    match = play_out(Toy(3).start(0), limit=4)
    assert bc.from_json(match.to_json(), game=Later).history == match.history


class Renamed(Struct):
    players: list[Player]
    stock: Annotated[list[int], bc.Hidden("cards")]
    notes: list[str] = []


class Corrected(Toy):
    """Version 2 deals four cards, so version 1's actions no longer replay."""

    version = 2

    def setup(self, rng):
        state = super().setup(rng)
        return Renamed(state.players, state.deck)

    def flow(self):

        return [bc.Draft(Pick, deck="stock", deal=4), bc.EachPlayer(Speak)]

    def migrate(self, snapshot, version):
        state = snapshot["state"]
        state["stock"] = state.pop("deck")
        del state["row"], state["discards"]
        return {**snapshot, "knowledge": None}


def test_after_a_correction_the_migrated_snapshot_opens_and_plays_on():
    match = play_out(Toy(3).start(0), limit=4)
    opened = bc.from_json(match.to_json(), game=Corrected)
    assert (opened.state.stock, opened.events(1)) == (match.state.deck, match.events(1))
    assert opened.view(0).answer == match.view(0).answer
    assert play_out(opened).result == play_out(match).result
    assert bc.from_json(opened.to_json(), game=Corrected).result == match.result
    assert bc.from_json(match.to_json(), game=Corrected).result == match.result


def test_other_rules_without_a_migration_say_so():
    unready = type("Unready", (Corrected,), {"migrate": Toy.migrate})
    with pytest.raises(bc.SaveError, match=r"other rules \(version 1 of toy, now 2"):
        bc.from_json(Toy(3).start(0).to_json(), game=unready)


def test_a_duplicated_card_is_refused_under_later_rules_too():
    data = edited(Toy(3).start(0), lambda d: duplicate_a_card(d["snapshot"]))
    with pytest.raises(bc.SaveError, match="pool 'cards' has"):
        bc.from_json(data, game=Corrected)


def expanded(version):
    return Toy(2, expansions=[bc.Expansion("more", "toy", version=version)])


def test_another_version_of_an_expansion():
    match = play_out(expanded(2).start(0), limit=3)
    opened = bc.from_json(match.to_json(), game=expanded(3))
    assert (opened.state, opened.history) == (match.state, ())
    # The version is named even if the rest needs the newer expansion to make sense.
    data = edited(match, lambda d: d["options"].update(novelty=1))
    with pytest.raises(
        bc.SaveError, match="2 of expansion more, newer than the installed version 1"
    ):
        bc.from_json(data, game=expanded(1))


@pytest.mark.parametrize("name", ["self", "players", "expansions"])
def test_an_option_cannot_stand_for_another_keyword(name):
    data = edited(expanded(1).start(0), lambda d: d["options"].update({name: 1}))
    with pytest.raises(bc.SaveError, match=f"no option '{name}'"):
        bc.from_json(data, game=expanded(1))


def test_an_older_format_goes_through_each_migration(match, monkeypatch):
    old = edited(match, lambda d: d.update(moves=d.pop("actions")))
    monkeypatch.setattr(saves, "FORMAT", 3)
    monkeypatch.setitem(
        saves.MIGRATIONS, 2, lambda d: {"actions": d.pop("moves"), **d, "format": 3}
    )
    assert bc.from_json(old).history == match.history


def test_a_superseded_table_still_opens_its_saves(tmp_path):
    (tmp_path / "old.csv").write_text("size\n20\n")
    (tmp_path / "new.csv").write_text("size\n30\n")

    def edition(path, *older):
        def prepare(self):
            self.size = self.rows("deck")[0].number("size")

        def setup(self, rng):
            return State(Toy.setup(self, rng).players, rng.shuffled(range(self.size)))

        tables = {
            "deck": bc.ComponentTable(
                tmp_path / path, ["size"], superseded=[tmp_path / p for p in older]
            )
        }
        return toy(*Toy(2).flow(), tables=tables, prepare=prepare, setup=setup)

    match = play_out(edition("old.csv").start(0), limit=3)
    opened = bc.from_json(match.to_json(), game=edition("new.csv", "old.csv"))
    assert (opened.game.size, opened.state) == (20, match.state)


def test_a_failed_write_leaves_the_old_file_whole(match, tmp_path, monkeypatch):
    path = tmp_path / "match.json"
    path.write_text("old")

    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(bc.SaveError, match="No space left"):
        match.save(path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_kill_in_mid_write_leaves_the_old_file_whole(tmp_path):
    path = tmp_path / "match.json"
    path.write_text("old")
    code = (
        "import boardcore, resource, signal, sys\n"
        "match = boardcore.load('isle_of_cats').start(0); match.to_json()\n"
        "signal.signal(signal.SIGXFSZ, signal.SIG_DFL)\n"
        "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))\n"
        "match.save(sys.argv[1])"
    )
    killed = subprocess.run([sys.executable, "-c", code, path], check=False)
    assert (killed.returncode, path.read_text()) == (-signal.SIGXFSZ, "old")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX limits")
def test_a_write_that_the_system_cuts_short_leaves_the_old_file_whole(tmp_path):
    path = tmp_path / "match.json"
    path.write_text("old")
    code = (
        "import boardcore, resource, sys\n"
        "match = boardcore.load('isle_of_cats').start(0); match.to_json()\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))\n"
        "match.save(sys.argv[1])"
    )
    failed = subprocess.run([sys.executable, "-c", code, path], capture_output=True, check=False)
    assert b"SaveError: cannot write" in failed.stderr
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_saving_keeps_a_link_and_the_permissions(match, tmp_path):
    real, link = tmp_path / "real.json", tmp_path / "link.json"
    real.touch(0o600)
    link.symlink_to(real)
    match.save(link)
    assert (link.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o600)
    assert real.read_bytes() == match.to_json()


def test_a_wrong_path_is_named(match, tmp_path):
    for path in (tmp_path, tmp_path / "missing" / "match.json"):
        for use in (match.save, bc.restore):
            with pytest.raises(bc.SaveError, match=path.name):
                use(path)


def test_a_save_still_opens_when_later_rules_tell_more():
    def with_last_step(tell):
        return toy(*Toy(2).flow(), lambda t: tell and t.reveal(t.state.deck))

    match = play_out(with_last_step(False).start(0))
    assert bc.from_json(match.to_json(), game=with_last_step(True)).history == match.history


def test_a_migrated_save_can_be_told_though_its_events_name_old_zones():
    match = bc.from_json(Toy(3).start(0).to_json(), game=Corrected)
    [opening] = story.steps(match, 0)
    assert opening.entries[0].text == "5, 2, 19 go from deck to Seat 0's pack"
