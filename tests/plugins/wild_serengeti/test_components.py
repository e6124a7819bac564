import csv
import json
import re
import runpy
from collections import Counter
from pathlib import Path

import pytest

import boardcore as bc
from boardcore.testing import check_play
from boardcore_wild_serengeti import sfx_needed
from boardcore_wild_serengeti.components import SPECIES, TERRAINS
from boardcore_wild_serengeti.loading.box import TABLES

ROOT = Path(__file__).parents[3]
CASES = [
    json.loads(line)
    for line in (ROOT / "tests/cases/serengeti-scenes.jsonl").read_text().splitlines()
]
DECK = TABLES["scenes"].path.read_text()
GAME = bc.load("wild_serengeti")


@pytest.mark.parametrize("number", range(len(CASES)))
def test_known_scenes(number):
    assert sfx_needed(CASES[number]["position"]) == CASES[number]["sfx"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"terrain": ["GX"]}, "G, F, W and R"),
        ({"terrain": ["GG", "G"]}, "row"),
        ({"animals": [["tiger", 0, 0]]}, "unknown species 'tiger'"),
        ({"animals": [["lion", 7, 0]]}, "7"),
        ({"animals": [["lion", 0, 0], ["zebra", 0, 0]]}, "two animals"),
        ({"scene": {"type": "circle", "animals": "lion"}}, "unknown type 'circle'"),
        ({"scene": None}, "scene"),
    ],
)
def test_a_wrong_position_is_refused(change, message):
    with pytest.raises(bc.BoardcoreError, match=message):
        sfx_needed(CASES[0]["position"] | change)


def test_the_tables_are_what_the_seeded_script_writes(tmp_path):
    runpy.run_path(str(ROOT / "scripts/make_serengeti_cards.py"))["main"](tmp_path)
    for name in ("scenes", "migrations"):
        assert (tmp_path / f"{name}.csv").read_text() == TABLES[name].path.read_text()


def test_every_row_says_whether_it_is_a_stand_in():
    for name, table in TABLES.items():
        sources = Counter(
            row["source"] for row in csv.DictReader(table.path.read_text().splitlines())
        )
        del sources["stand-in"]
        published = {"published": 1, "published animals; stand-in reward": 3}
        assert sources == (published if name == "scenes" else {})


def test_the_deck_is_even_and_all_different():
    scenes = GAME.scenes
    assert Counter(scene.type for scene in scenes) == {"terrain": 56, "line": 56, "adjacent": 56}
    assert set(Counter((s.type, len(s.slots)) for s in scenes).values()) == {18, 19}
    assert len({(s.type, frozenset(Counter(s.slots).items())) for s in scenes}) == 168
    used = Counter(word for scene in scenes for slot in scene.slots for word in slot)
    for names in (SPECIES, TERRAINS):
        assert max(used[name] for name in names) - min(used[name] for name in names) <= 3
    assert (
        scenes[0].text
        == "Next to the gazelle on forest: giraffe on grass, zebra, elephant. Pays 10 points."
    )


@pytest.mark.parametrize("side", ["a", "b"])
def test_each_map_is_mostly_grass_and_can_show_every_scene(side):
    savannah = bc.load("wild_serengeti", side=side).map
    sizes = [len(cells) for cells in savannah.terrain]
    assert (sum(sizes), sizes[0] > 24, min(sizes) >= 6) == (49, True, True)
    for scene in GAME.scenes:
        anyone = [(0, ground) for _, ground in scene.pattern.slots]
        make = {"terrain": "anywhere", "line": "line", "adjacent": "around"}[scene.type]
        assert getattr(type(scene.pattern), make)(anyone).matches(
            [savannah.grid.all], savannah.terrain
        )


def test_migration_cards():
    assert [(len(m.brown), len(m.blue - m.brown)) for m in GAME.migrations] == [(12, 5)] * 12


def reordered(text):
    rows = csv.reader(text.splitlines())
    return "\n".join(",".join(["note", *reversed(row)]) for row in rows)


SAVED_AS = {
    "semicolons": DECK.replace(";", "").replace(",", ";").encode(),
    "tabs": DECK.replace(",", "\t").encode(),
    "byte-order mark": DECK.encode("utf-8-sig"),
    "utf-16": DECK.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": DECK.encode("utf-16-be"),
    "old mac line ends": DECK.replace("\n", "\r").encode(),
    "title": f"sep=,\nMy deck; typed in,,,\n\n{DECK}".encode(),
    "empty rows": DECK.replace("\n", "\n,,,,,\n\n").encode(),
    "stray spaces": DECK.replace(" ", " \u00a0").replace(",", " , ").replace("@", " @ ").encode(),
    "ids as decimals": re.sub(r"(?m)^(\d+)", r"\1.0", DECK).replace(",10,", ",1E+01,").encode(),
    "upper case": DECK.upper().encode(),
    "reordered and extra columns": reordered(DECK).encode(),
    "quoted": "\n".join(f'"{line}"'.replace(",", '","') for line in DECK.splitlines()).encode(),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_files_as_people_save_them_give_the_same_deck(tmp_path, way):
    (tmp_path / "mine.csv").write_bytes(SAVED_AS[way])
    assert bc.load("wild_serengeti", 2, scenes=tmp_path / "mine.csv").scenes == GAME.scenes


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("x,line,lion zebr,1,", "row 170: unknown species 'zebr': did you mean zebra"),
        ("x,line,lion@sand,1,", "row 170: unknown terrain 'sand'"),
        ("x,adjacent,lion lion lion lion,1,", "row 170: it needs 4 of lion.*remove one"),
        ("7,line,lion,1,", "row 170: the id '7' repeats row 8: give each row its own"),
        (",line,lion,1,", "row 170: the id is empty"),
        ("x,diagonal,lion,1,", "row 170: unknown type 'diagonal'"),
        ("x,line,,1,", "row 170: animals must list"),
        ("x,line,lion,gold,", "row 170: unknown reward 'gold'"),
        ("x,line,lion,1.5,", "row 170: '1.5' in column reward must be a whole number"),
        ("x,line,lion,2*twig,", "row 170: unknown thing to count 'twig'"),
        ("x,line,lion,1,star", "row 170: unknown icon 'star'"),
        ("x,line,lion,zebra,1,leaf,mine", "row 170: more cells than the header"),
        ('x,line,"lion,1,,\ny,line,lion,1,,', "row 170: a quotation mark is never closed"),
        ("x,line,lion,1," + "like " * 21, "row 170: column icons lists over 20"),
        ("x,line,lion," + "food " * 21 + ",", "row 170: column reward lists over 20"),
        ("\x1b[2J,line,lion,1,", "row 170: column id .* control character"),
    ],
)
def test_a_wrong_row_names_the_file_the_row_and_the_mend(tmp_path, row, message):
    (tmp_path / "mine.csv").write_text(DECK + row)
    with pytest.raises(bc.DataError, match=f"mine.csv, {message}"):
        bc.load("wild_serengeti", 2, scenes=tmp_path / "mine.csv")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n".join(DECK.splitlines()[:30]).encode(), "29 rows, but needs 30 with players=3: add 1"),
        (b"PK\x03\x04\x14\x00", "workbook.*Save As, CSV"),
        (b"\x89PNG\x00\x00\x00\x00\xff", "line 1: the text is not UTF-8"),
        (DECK.splitlines()[0].encode(), "the table has no rows"),
        (b"", "row 1: the header lacks id"),
        (DECK.replace("reward", "prize", 1).encode(), "row 1: the header lacks reward"),
        (DECK.replace("source", "Icons", 1).encode(), "row 1: remove one column icons"),
        (None, "cannot read .*No such file"),
    ],
)
def test_a_wrong_file_says_what_to_do(tmp_path, content, message):
    path = tmp_path / "mine.xlsx"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(bc.DataError, match=message) as caught:
        bc.load("wild_serengeti", 3, scenes=path)
    assert "mine.xlsx" in str(caught.value)


def test_the_smallest_deck_plays_to_the_end_and_its_save_opens_without_the_file(tmp_path):
    lines = DECK.splitlines()
    path = tmp_path / "mine.csv"
    path.write_text("\n".join([lines[0], *(f"Scène n° {line}" for line in lines[1:39])]), "utf-8")
    match = check_play(bc.load("wild_serengeti", 4, scenes=str(path)), 0)
    match.save(tmp_path / "match.json")
    path.unlink()
    opened = bc.restore(tmp_path / "match.json")
    assert (opened.result, opened.game.scenes[0].id) == (match.result, "Scène n° 1")


@pytest.mark.parametrize("name", TABLES)
def test_every_table_can_be_replaced(tmp_path, name):
    lines = TABLES[name].path.read_text().splitlines()
    (tmp_path / "mine.csv").write_text("\n".join(lines[:-1]))
    game = bc.load("wild_serengeti", 1, specialists=True, **{name: tmp_path / "mine.csv"})
    saved = json.loads(check_play(game, 0).to_json())
    assert len(saved["custom_components"][name]) == len(lines) - 2


def test_a_side_named_only_in_its_first_row_is_not_read_as_a_map_of_one_row(tmp_path):
    (tmp_path / "map.csv").write_text("side,terrain\na,GGG\n,FFF\nb,WWW\n,RRR\n")
    with pytest.raises(bc.DataError, match="row 3: the side is empty"):
        bc.load("wild_serengeti", map=tmp_path / "map.csv")
