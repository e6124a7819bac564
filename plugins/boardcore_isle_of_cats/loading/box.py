"""Reads the tables in data/, or a user's own, into components."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, get_args

import boardcore as bc
from boardcore.grid import Grid, Polyomino

from ..components import COLOURS, BoatPlan, Card, CardType, Grab, SisterBasket, Tile, TileType
from ..rules import anytime, rare_finds
from ..rules.lessons import LESSONS
from ..rules.solo import ADVANCED_LESSONS, BASIC_LESSONS
from ..state import Game

_DATA = Path(__file__).parents[1] / "data"
_MOST_ITEMS = 2000
_MOST_BOATS = 100
_MOST_SHAPES = 500
_MOST_GRABS = 5
_DATE = re.compile(
    r"\d{1,2}-[^\W\d]{3}|[^\W\d]{3}-\d\d|\d{1,4}([-/.])\d\d?\1\d{1,4}|\d{1,2}\u6708\d{1,2}\u65e5"
)

TABLES = {
    "boats": bc.ComponentTable(_DATA / "boats.csv", ["name", "rooms", "marks"], key="name"),
    "tiles": bc.ComponentTable(
        _DATA / "tiles.csv", ["name", "type", "shape", "copies"], optional=["colours"], key="name"
    ),
    "cards": bc.ComponentTable(
        _DATA / "cards.csv",
        ["numbers", "name", "type", "cost"],
        optional=["speed", "half_baskets", "rule", "value"],
        key="name",
    ),
    "family_lessons": bc.ComponentTable(
        _DATA / "family_lessons.csv", ["number", "name", "value"], optional=["rule"], key="name"
    ),
    "sister_baskets": bc.ComponentTable(
        _DATA / "sister_baskets.csv", ["number", "speed", "count", "takes"], key="number"
    ),
    "sister_lessons": bc.ComponentTable(
        _DATA / "sister_lessons.csv",
        ["number", "name", "value", "level"],
        optional=["rule"],
        key="number",
    ),
}


def prepare(game: Game) -> None:
    game.mode = _mode(game)
    if game.mode != "family":
        game.weights = _DATA / f"weights_{game.mode}.json"
    game.at_any_question = game.options.anytime_windows == "always" and game.mode != "family"
    if game.at_any_question:
        game.free_everywhere = (anytime.PlayAnytime,)
    game.boats = read_boats(game.rows("boats"), game.players)
    game.tiles = read_tiles(game.rows("tiles"), game.players)
    game.tile_kinds = bc.Kinds("tiles", game.tiles)
    game.tiles_by_type = {
        kind: [number for number, tile in enumerate(game.tiles) if tile.type == kind]
        for kind in get_args(TileType)
    }
    game.shapes = {tile.name: tile.shape for tile in game.tiles}
    game.small_treasures = {tile.name for tile in game.tiles if tile.small}

    lessons = game.rules("lessons", LESSONS)
    plain_lessons = {name: rule for name, rule in lessons.items() if not rule.names_colour}
    rules: dict[str, Mapping[str, Any]] = {
        "lesson": plain_lessons,
        "public lesson": lessons,
        "anytime": game.rules("anytime", anytime.EFFECTS),
        "find": rare_finds.FINDS,
    }
    if game.mode == "family":
        game.cards = bc.Kinds("cards", read_lessons(game.rows("family_lessons"), plain_lessons))
    else:
        game.cards = bc.Kinds("cards", read_cards(game.rows("cards"), rules))
    game.of_type = {kind: game.cards.where(type=kind) for kind in get_args(CardType)}
    game.all_lessons = game.of_type["lesson"] | game.of_type["public lesson"]
    game.anytime_cards = {c.name: c for c in game.cards.values() if c.type == "anytime"}
    game.finds = {c.name: c for c in game.cards.values() if c.type == "find"}
    if game.mode == "solo":
        _prepare_sister(game, plain_lessons)


def _mode(game: Game) -> str:
    mode = game.options.mode
    if mode == "solo" and game.players > 1:
        raise bc.LoadError(f"the solo game is for players=1, not {game.players}")
    if mode == "family" and game.players == 1:
        raise bc.LoadError("the family game is for 2 to 4 players, not 1")
    if game.players > 1 and game.options.difficulty != "easy":
        raise bc.LoadError("difficulty applies only to the solo game, players=1")
    return "solo" if game.players == 1 else mode


def _prepare_sister(game: Game, rules: Mapping[str, Any]) -> None:
    commons = game.tile_names("common")
    game.sister_baskets = read_sister_baskets(game.rows("sister_baskets"), commons)
    rows = game.rows("sister_lessons")
    game.sister_lessons = read_lessons(rows, rules)
    wanted = {"basic": BASIC_LESSONS, "advanced": ADVANCED_LESSONS[game.options.difficulty]}
    game.sister_draws = []
    for level, count in wanted.items():
        numbers = [
            number
            for number, row in zip(game.sister_lessons, rows, strict=True)
            if row.choice("level", wanted) == level
        ]
        if len(numbers) < count:
            raise rows.error(f"the sister needs {count} {level} lessons: add more")
        game.sister_draws.append((numbers, count))


def read_boats(rows: bc.Rows, players: int) -> dict[str, BoatPlan]:
    rows.need(players, "to give each player a boat")
    if len(rows) > _MOST_BOATS:
        raise rows.error(f"a box holds at most {_MOST_BOATS} boats")
    boats = {}
    for row in rows:
        if stray := re.search("[^A-Za-z0-9~/]", row.plain("rooms")):
            raise row.error(f"rooms are letters from A to Z or digits, not {stray[0]!r}")
        rooms, marks = row.plain("rooms").upper(), row.plain("marks")
        if odd := set(marks) - set("~./rBGRPO"):
            raise row.error(
                f"marks are ~, ., r for a rat, and B G R P O for maps, not {min(odd)!r}"
            )
        grid = _grid(row, "rooms")
        if _grid(row, "marks") != grid or not grid.all:
            raise row.error("rooms and marks must show the same boat, with ~ for water")
        name = row["name"].lower()
        boats[name] = BoatPlan(
            name,
            grid,
            rooms={letter: grid.where(rooms, letter) for letter in sorted(set(rooms) - set("~/"))},
            rats=grid.where(marks, "r"),
            maps={colour: grid.where(marks, colour[0].upper()) for colour in COLOURS},
        )
    return boats


def _grid(row: bc.Row, column: str) -> Grid:
    return row.read(column, lambda _: Grid.parse(row.plain(column)))


def read_tiles(rows: bc.Rows, players: int) -> tuple[Tile, ...]:
    """Every physical tile; its place here is its id."""
    if len(rows) > _MOST_SHAPES:
        raise rows.error(f"the tiles take at most {_MOST_SHAPES} rows")
    tiles: list[Tile] = []
    named: dict[str, bc.Row] = {}
    for row in rows:
        kind: Any = row.choice("type", ["cat", "oshax", "rare", "common", "small"])
        shape = row.read("shape", Polyomino.parse)
        counts = [row.number("copies", word, most=100) for word in row.words("copies")]
        if len(counts) not in (1, 4):
            raise row.error("copies is one number, or one for each player count from 1 to 4")
        if kind == "cat":
            colours = [row.choice("colours", COLOURS, word) for word in row.words("colours")]
            kinds = [Tile(f"{c}-{row['name']}", "cat", shape, c) for c in colours or COLOURS]
        else:
            small = kind == "small"
            kinds = [Tile(row["name"], "common" if small else kind, shape, small=small)]
        for tile in kinds:
            if named.setdefault(tile.name.lower(), row) is not row:
                raise row.error(f"another tile is called {tile.name}: rename one")
            tiles += [tile] * counts[min(players, len(counts)) - 1]
        if len(tiles) > _MOST_ITEMS:
            raise row.error(f"a box holds at most {_MOST_ITEMS} tiles")
    return tuple(tiles)


def read_cards(rows: bc.Rows, rules: Mapping[str, Mapping[str, Any]]) -> dict[int, Card]:
    """The discovery cards by printed number. `rules` has the named rules of each card type."""
    cards: dict[int, Card] = {}
    for row in rows:
        kind: CardType = row.choice("type", get_args(CardType))
        card = Card(
            row["name"].lower(),
            kind,
            cost=row.number("cost"),
            speed=row.number("speed", default=0),
            half_baskets=row.number("half_baskets", default=0),
            rule=None if kind == "rescue" else _rule(row, rules[kind]),
            # A lesson may cost points, but no card can take fish that a player lacks.
            value=row.number("value", least=0 if kind == "anytime" else -1000, default=1),
        )
        numbers = row.plain("numbers").replace("\u2013", "-").replace(" ", "")
        if _DATE.fullmatch(numbers):
            raise row.error(
                f"{numbers!r} in column numbers looks like a date, which is what a spreadsheet "
                "makes of 7-14: format the column as text, and type the cell again"
            )
        first, _, last = numbers.partition("-")
        low = _card_number(row, "numbers", first)
        high = row.number("numbers", last or first, least=low, most=low + 200)
        _add(cards, row, range(low, high + 1), card)
    return cards


def read_lessons(rows: Iterable[bc.Row], rules: Mapping[str, Any]) -> dict[int, Card]:
    """The lessons of the family game or of the sister, by printed number."""
    cards: dict[int, Card] = {}
    for row in rows:
        value = row.number("value", least=-1000)
        card = Card(row["name"].lower(), "lesson", rule=_rule(row, rules), value=value)
        _add(cards, row, [_card_number(row, "number")], card)
    return cards


def read_sister_baskets(rows: bc.Rows, commons: Iterable[str]) -> dict[int, SisterBasket]:
    baskets: dict[int, SisterBasket] = {}
    for row in rows:
        effects = row.plain("takes").lower().split(" then ")
        if len(effects) > _MOST_GRABS:
            raise row.error(f"a card takes at most {_MOST_GRABS} things")
        grabs = tuple(_grab(row, effect.split() or [""], commons) for effect in effects)
        basket = SisterBasket(row.number("speed"), row.number("count", least=1), grabs)
        _add(baskets, row, [_card_number(row, "number")], basket)
    return baskets


def _grab(row: bc.Row, words: list[str], commons: Iterable[str]) -> Grab:
    if len(words) == 1:
        return Grab("common", shape=row.choice("takes", commons, words[0], what="common treasure"))
    what: Any = row.choice("takes", ["cat", "oshax", "rare", "switch"], words[0])
    if len(words) != (3 if what == "switch" else 2):
        raise row.error("write takes as `cat 5 then common-L` or `switch 1 6 then rare 2`")
    return Grab(what, tuple(row.number("takes", word, least=1) for word in words[1:]))


def _rule(row: bc.Row, rules: Mapping[str, Any]) -> Any:
    return rules[row.choice("rule", rules, row["rule"] or row["name"])]


def _card_number(row: bc.Row, column: str, word: str | None = None) -> int:
    return row.number(column, word, least=1, most=999_999)


def _add(cards: dict[int, Any], row: bc.Row, numbers: Iterable[int], card: object) -> None:
    for number in numbers:
        if number in cards:
            raise row.error(f"card number {number} is used twice: give each card its own")
        cards[number] = card
    if len(cards) > _MOST_ITEMS:
        raise row.error(f"a deck holds at most {_MOST_ITEMS} cards")
