"""Whatever the bytes, the result is a BoardcoreError or something sound.

Hypothesis damages sound input in one place or a few, and shrinks any damage that causes a failure.
Each test also asserts that some damaged input was accepted, so it cannot pass on refusals alone.
BOARDCORE_FUZZ=100 makes each run a hundred times as long.
"""

import json
import pickle
import random
from collections import defaultdict
from functools import lru_cache
from itertools import count
from pathlib import Path

import hypothesis
import msgspec
import pytest
from hypothesis import strategies as st

import boardcore as bc
from boardcore import render
from boardcore.bots import GreedyBot, Turn
from boardcore.engine.saves.snapshot import problems
from boardcore.grid import HexGrid, HexSet, Polyhex
from boardcore.language import catalogues
from boardcore.language.voice import Voice
from boardcore.support.documents import read_document
from boardcore.testing import check_play
from boardcore_isle_of_cats import score_position
from boardcore_wild_serengeti import sfx_needed
from tests.bots.weighed_game import Orchard
from tests.engine.toys import play_out
from tests.fuzzing import SCALE, VALUES, edited, fuzz, garbled

ROOT = Path(__file__).parents[1]
SETTINGS = [
    ("isle_of_cats", {"players": 2}),
    ("isle_of_cats", {"players": 1}),
    ("isle_of_cats", {"players": 3, "mode": "family"}),
    ("wild_serengeti", {"players": 2, "specialists": True}),
]
EXAMPLES = [
    pytest.param(ROOT / f"docs/examples/{name}.py", {}, id=name)
    for name in ("deck_builder", "rummy", "five_dice", "meadows", "canals")
]


def fields(data):
    """Each (dict, key) in parsed JSON."""
    if isinstance(data, dict):
        yield from ((data, key) for key in data)
    for inner in data.values() if isinstance(data, dict) else data:
        if isinstance(inner, dict | list):
            yield from fields(inner)


@st.composite
def rearranged(draw, snapshot, other):
    """An edit that keeps the types, and mostly the pools, so that it meets the later checks."""

    def index(options):
        return draw(st.integers(0, len(options) - 1))

    snapshot = json.loads(json.dumps(snapshot))
    places = list(fields([snapshot[part] for part in ("state", "flow", "questions")]))
    match draw(st.sampled_from(["move an item", "change a number", "mix two moments"])):
        case "move an item":
            zones = [h[k] for h, k in places if type(h[k]) is list and {*map(type, h[k])} <= {int}]
            filled = [zone for zone in zones if zone]
            source = filled[index(filled)]
            zones[index(zones)].append(source.pop(index(source)))
            snapshot["knowledge"] = None
        case "change a number":
            numbers = [(h, k) for h, k in places if isinstance(h[k], int)]
            holder, key = numbers[index(numbers)]
            old = holder[key]
            new = [not old] if type(old) is bool else [old + 1, 0, 1, 40, -1]
            holder[key] = draw(st.sampled_from(new))
        case "mix two moments":
            parts = [["flow", "questions"], ["questions"], ["state", "knowledge"]]
            snapshot |= {part: other[part] for part in draw(st.sampled_from(parts))}
    return snapshot


def assert_sound(match):
    game = match.game
    assert not list(problems(game, match.state))
    assert bc.from_json(match.to_json(), game=game).to_json() == match.to_json()
    for viewer in (0, None):
        msgspec.json.encode([match.view(viewer), match.events(viewer)])
        assert match.resample(viewer, 0).view(viewer) == match.view(viewer)
    render.svg(game, match.view(0))
    assert play_out(match, limit=10_000).over
    assert not list(problems(game, match.state))


def opens(data, game=None):
    """Whether a save opens. It must then be sound, and otherwise be refused in a few words."""
    try:
        match = bc.from_json(data, game=game)
    except bc.SaveError as error:
        assert len(str(error)) < 2000
        assert str(error).isprintable()
        return False
    assert_sound(match)
    return True


@pytest.mark.parametrize(("name", "settings"), SETTINGS)
def test_saves(name, settings):
    game = bc.load(name, **settings)
    table = "boats" if name == "isle_of_cats" else "action_board"
    game = bc.load(name, **settings, **{table: game.tables[table].path})

    @lru_cache(1)
    def saved(seed):
        return play_out(game.start(seed), seed, random.Random(seed).randrange(150)).to_json()

    def check(draw, seed):
        data = saved(seed)
        document = json.loads(data)
        part = draw(st.sampled_from([*document, "options", *["custom_components"] * 2]))
        changed = json.dumps(document | {part: draw(edited(document[part]))})
        return opens(changed) + (seed % 2 and opens(draw(garbled(data))))

    assert fuzz(3, check)


@pytest.mark.parametrize(("name", "settings"), EXAMPLES)
@pytest.mark.slow
def test_saves_with_effects_groups_and_other_boards(name, settings):
    game = bc.load(name, **settings)

    @lru_cache(1)
    def sampled(seed):
        match = play_out(game.start(seed), seed, limit=random.Random(seed).randrange(5, 90))
        return json.loads(match.resample(0, seed).to_json()) | {"layout": ""}

    def check(draw, seed):
        document = sampled(seed)
        sound = document["snapshot"]
        part = draw(st.sampled_from(["state"] * 3 + ["flow", "questions"] + list(sound)))
        snapshot = sound | {part: draw(edited(sound[part]))}
        return opens(json.dumps(document | {"origin": {"snapshot": snapshot}}), game)

    assert fuzz(4, check)


@pytest.mark.parametrize(("name", "settings"), SETTINGS)
@pytest.mark.slow
def test_snapshots(name, settings):
    """Under later rules or another layout, only the snapshot's own checks stand in the way."""
    game = bc.load(name, **settings)
    later = type("Later", (type(game),), {"version": game.version + 1})

    @lru_cache(1)
    def moments(seed):
        rng = random.Random(seed)
        match = play_out(game.start(seed), seed, limit=rng.randrange(200))
        document = json.loads(match.resample(0, seed).to_json()) | {"layout": ""}
        play_out(match, seed, limit=len(match.history) + rng.randrange(1, 30))
        return document, json.loads(match.to_json())["snapshot"]

    def check(draw, seed):
        document, other = moments(seed)
        sound = document["snapshot"]
        part = draw(st.sampled_from(["state"] * 5 + ["flow", "questions"] * 2 + list(sound)))
        if draw(st.integers(0, 2)):
            snapshot = sound | {part: draw(edited(sound[part]))}
        else:
            snapshot = draw(rearranged(sound, other))
        hypothesis.assume(snapshot != sound or repr(snapshot) != repr(sound))  # 1 == True
        if draw(st.booleans()):
            return opens(json.dumps(document | {"origin": {"snapshot": snapshot}}))
        return opens(json.dumps(document | {"snapshot": snapshot}), later)

    assert fuzz(6, check) >= 5 * SCALE


@pytest.mark.parametrize(("name", "settings"), SETTINGS + EXAMPLES)
def test_a_refusal_reads_the_same_whatever_is_hidden(name, settings):
    rng, game = random.Random(5), bc.load(name, **settings)
    for seed in range(SCALE):
        match, seen = game.start(seed), []
        while not match.over:
            mover = rng.choice(match.to_act)
            seen.append(rng.choice(match.actions(mover)))
            for seat in {mover, rng.randrange(game.players)}:
                twin = match.resample(seat, len(seen))
                number = game.action_id(seen[-1], match) + rng.randint(-20, 20)
                near = game.action_from_id(number % game.num_actions, match)
                for action in (*rng.choices(seen, k=2), seen[-1], near):
                    if action not in match.actions(seat):
                        assert refusal(match, seat, action) == refusal(twin, seat, action)
            match.play(mover, seen[-1])


def refusal(match, seat, action):
    with pytest.raises(bc.IllegalAction) as caught:
        match.play(seat, action)
    return str(caught.value)


@pytest.mark.parametrize(("name", "settings"), SETTINGS + EXAMPLES)
def test_actions(name, settings):
    game = bc.load(name, **settings)

    @lru_cache(1)
    def turns(seed):
        """A game's turns by the class of their action, so that rare ones are tried as often."""
        match, found = game.start(seed), defaultdict(list)
        for seat, action in play_out(game.start(seed), seed).history:
            found[type(action)].append((match.clone(), seat, action))
            match.play(seat, action)
        return list(found.values())

    def accepts(match, seat, read, given):
        twin = match.clone()
        try:
            twin.play(seat, read(given))
        except bc.IllegalAction:
            assert (twin.state, len(twin.history)) == (match.state, len(match.history))
            return False
        assert twin.history[-1][1] in match.actions(twin.history[-1][0])
        return True

    def check(draw, seed):
        alike = draw(st.sampled_from(turns(seed // 5)))
        match, seat, action = alike[draw(st.integers(0, len(alike) - 1))]
        values = list(msgspec.structs.astuple(action))

        def build(args):
            fits = isinstance(args, list) and len(args) == len(values)
            return type(action)(*args) if fits else None

        attempts = [
            (game.parse_action, draw(garbled(str(action).encode())).decode("latin-1")),
            (game.decode_action, draw(garbled(msgspec.json.encode(action)))),
            (game.decode_action, draw(edited(msgspec.to_builtins(action)))),
            (lambda number: game.action_from_id(number, match), draw(VALUES)),
            (build, draw(edited(values))),
        ]
        accepts(match, seat, lambda same: same, draw(VALUES))
        accepts(match, draw(VALUES), lambda same: same, action)
        return sum(accepts(match, seat, read, given) for read, given in attempts)

    assert fuzz(5, check)


@pytest.mark.parametrize("name", ["isle_of_cats", "wild_serengeti"])
def test_tables(name, tmp_path):
    path, tables = tmp_path / "table.csv", bc.load(name).tables

    def plays(table, data):
        path.write_bytes(data)
        settings = {"players": 2, "mode": "family"} if table == "family_lessons" else {"players": 1}
        if name == "wild_serengeti":
            settings["specialists"] = True
        try:
            game = bc.load(name, **settings, **{table: path})
        except (bc.DataError, bc.LoadError):
            return False
        return check_play(game, 0).over

    def check(draw, seed):
        return sum(plays(t, draw(garbled(tables[t].path.read_bytes()))) for t in tables)

    assert fuzz(1, check) >= 2 * SCALE


@pytest.mark.parametrize(("name", "settings"), SETTINGS)
def test_columns_and_options(name, settings):
    """A table that stays well formed, with a whole column changed or most of its rows gone."""
    game = bc.load(name, **settings)

    def check(draw, seed):
        if draw(st.integers(0, 2)) == 2:
            given = draw(edited(msgspec.to_builtins(game.options)))
        else:
            table = draw(st.sampled_from(list(game._base_rows)))
            rows, rng = game._base_rows[table]._records(), draw(st.randoms(use_true_random=True))
            column = draw(st.sampled_from(list(rows[0])))
            cell = draw(st.sampled_from([rng.choice(rows)[column], 0, 1, -1, 100, 1000, -1000, ""]))
            rows = rng.sample(rows, draw(st.just(len(rows)) | st.integers(1, len(rows))))
            given = {table: [row | {column: cell} if rng.random() < 0.9 else row for row in rows]}
        try:
            changed = bc.load(name, **settings | given)
        except (bc.DataError, bc.LoadError):
            return False
        assert_sound(play_out(changed.start(0), limit=60).resample(0, 0))
        return True

    assert fuzz(1, check)


@pytest.mark.parametrize(
    ("cases", "answer"), [("isle-scores", score_position), ("serengeti-scenes", sfx_needed)]
)
def test_positions(cases, answer):
    lines = (ROOT / f"tests/cases/{cases}.jsonl").read_text().splitlines()

    def check(draw, seed):
        position = json.loads(lines[draw(st.integers(0, len(lines) - 1))])["position"]
        try:
            answer(draw(edited(position)))
        except (bc.DataError, bc.LoadError, bc.GridError):
            return False
        return True

    assert fuzz(15, check) >= 5 * SCALE


@pytest.mark.parametrize("name", ["isle_of_cats", "wild_serengeti"])
@pytest.mark.slow
def test_typed_positions(name, cli, tmp_path):
    typed = cli("score", name, "--template")[1].encode()
    if name == "isle_of_cats":
        typed = (ROOT / "docs/examples/table.toml").read_bytes()
    game, path = bc.load(name), tmp_path / "table"

    def check(draw, seed):
        path.write_bytes(draw(garbled(typed)))
        try:
            return game.judge(read_document(path))["players"]
        except (bc.DataError, bc.LoadError):
            return False

    assert fuzz(15, check) >= 5 * SCALE


@pytest.mark.parametrize("parse", [HexGrid.parse, HexSet.parse, Polyhex.parse])
def test_pictures_of_hexes(parse):
    drawn = str(HexGrid.hexagon(2).all).encode()

    def check(draw, seed):
        try:
            found = parse(draw(garbled(drawn)).decode("latin-1"))
        except bc.GridError:
            return False
        assert pickle.loads(pickle.dumps(found)) == found
        return True

    assert fuzz(10, check)


def test_weights(tmp_path):
    sound, path = (ROOT / "tests/bots/weights-2.0.0.json").read_bytes(), tmp_path / "weights.json"
    match = bc.load(Orchard).start(0)

    def check(draw, seed):
        damaged = json.dumps(draw(edited(json.loads(sound)))).encode()
        path.write_bytes(draw(garbled(sound)) if seed % 2 else damaged)
        try:
            action = GreedyBot(weights=path).choose(Turn(match, 0, bc.Rng(seed)))
        except bc.DataError:
            return False
        assert action in match.actions(0)
        return True

    assert fuzz(10, check) >= 5 * SCALE


CATALOGUE = """msgid ""
msgstr ""
"Language: pl\\n"
"Content-Type: text/plain; charset=utf-8\\n"
"Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 ? 1 : 2);\\n"

msgid "{who} has {n} apple"
msgid_plural "{who} has {n} apples"
msgstr[0] "{who} ma {n} jabłko"
msgstr[1] "{who} ma {n} jabłka"
msgstr[2] "{who} ma {n} jabłek"
"""


def test_catalogues(tmp_path):
    apples, names = bc.Text("{who} has {n} apple", "{who} has {n} apples"), count()

    def said(data):
        path = tmp_path / f"{next(names)}.po"
        path.write_bytes(data)
        voice = Voice("pl", own={"pl": [catalogues.read(path)]})
        return [voice(apples.format(who="Ala", n=n)) for n in (0, 1, 3)]

    def check(draw, seed):
        try:
            return said(draw(garbled(CATALOGUE.encode())))
        except bc.DataError:
            return False

    assert said(CATALOGUE.encode()) == ["Ala ma 0 jabłek", "Ala ma 1 jabłko", "Ala ma 3 jabłka"]
    assert fuzz(15, check) >= 5 * SCALE
