"""Reads the tables in data/, or an owner's own, into components."""

import re
from collections.abc import Iterable
from pathlib import Path

import boardcore as bc
from boardcore.grid import CellSet, Grid, Patterns

from ..components import (
    BASIC_ACTIONS,
    GROUPS,
    ICONS,
    OF_EACH_SPECIES,
    PERKS,
    SCENE_TYPES,
    SPECIES,
    TERRAINS,
    Migration,
    Rate,
    Savannah,
    Scene,
    Slot,
    Space,
    Specialist,
    compile_scene,
    savannah_of,
)
from ..rules.action_board import unlocked_spots
from ..state import Game

_DATA = Path(__file__).parents[1] / "data"
_MOST_WORDS = 20  # keeps scores, and the length of a game, within bounds

TABLES = {
    "scenes": bc.ComponentTable(
        _DATA / "scenes.csv", ["id", "type", "animals", "reward", "icons"], key="id"
    ),
    "map": bc.ComponentTable(_DATA / "map.csv", ["terrain"], optional=["side"]),
    "action_board": bc.ComponentTable(
        _DATA / "action_board.csv", ["action", "cost", "type", "players"]
    ),
    "migrations": bc.ComponentTable(_DATA / "migrations.csv", ["id", "brown", "blue"], key="id"),
    "awards": bc.ComponentTable(_DATA / "awards.csv", ["species"]),
    "likes": bc.ComponentTable(_DATA / "likes.csv", ["likes", "points"], key="likes"),
    "specialist_cards": bc.ComponentTable(
        _DATA / "specialist_cards.csv", ["id", "perks", "goal"], key="id"
    ),
    "targets": bc.ComponentTable(
        _DATA / "targets.csv",
        ["difficulty", "target"],
        key="difficulty",
        superseded=[_DATA / "targets-1.csv"],
    ),
}


def prepare(game: Game) -> None:
    if game.players > 1 and game.options.difficulty != "easy":
        raise bc.LoadError("difficulty applies only to the solo game, players=1")
    game.map = read_map(game.rows("map"), game.options.side)
    game.scenes = read_scenes(game.rows("scenes"), game.players)
    game.scene_kinds = bc.Kinds("scenes", game.scenes)
    game.patterns = Patterns(scene.pattern for scene in game.scenes)
    game.spaces = read_action_board(game.rows("action_board"))
    game.spots = unlocked_spots(game.spaces, game.players)
    game.spot_of = {space: spot for spot in game.spots.values() for space in spot.spaces}
    game.closed_spaces = frozenset(n for n, space in enumerate(game.spaces) if space.closed)
    game.migrations = read_migrations(game.rows("migrations"), game.map.grid)
    game.awards = read_awards(game.rows("awards"))
    game.likes = read_likes(game.rows("likes"))
    game.specialists = (
        read_specialists(game.rows("specialist_cards"), game.players)
        if game.options.specialists
        else ()
    )
    game.specialist_kinds = bc.Kinds("specialists", game.specialists)
    game.weights = _DATA / "weights.json"
    if game.players == 1:
        game.target = read_target(game.rows("targets"), game.options.difficulty)


def _words(row: bc.Row, column: str) -> list[str]:
    words = re.sub(r" ?([@*]) ?", r"\1", row.plain(column).lower()).split()
    if len(words) > _MOST_WORDS:
        raise row.error(f"column {column} lists over {_MOST_WORDS} things: remove some")
    return words


def read_scenes(rows: bc.Rows, players: int) -> tuple[Scene, ...]:
    scenes = tuple(map(_scene, rows))
    rows.need(6 + 8 * players, f"with players={players}")
    return scenes


def read_slots(row: bc.Row) -> tuple[Slot, ...]:
    slots = []
    for word in _words(row, "animals"):
        species, at, terrain = word.partition("@")
        species = row.choice("animals", SPECIES, species, what="species")
        ground = row.choice("animals", TERRAINS, terrain, what="terrain") if at else None
        slots.append((species, ground))
    if not 1 <= len(slots) <= 9:
        raise row.error("animals must list 1 to 9, such as `hyena vulture@rock`")
    return tuple(slots)


def _scene(row: bc.Row) -> Scene:
    kind, slots = row.choice("type", SCENE_TYPES), read_slots(row)
    animals = [species for species, _ in slots]
    for species in animals:
        if animals.count(species) > OF_EACH_SPECIES:
            raise row.error(
                f"it needs {animals.count(species)} of {species}, but the box has only "
                f"{OF_EACH_SPECIES}: remove one, or change its species"
            )
    points, rates, tokens = 0, [], []
    for word in _words(row, "reward"):
        if "*" in word:
            rates.append(_rate(row, "reward", word, ICONS))
        elif word[0].isalpha():
            tokens.append(row.choice("reward", ["food", "sfx"], word))
        else:
            points += row.number("reward", word)
    return Scene(
        id=row["id"],
        type=kind,
        slots=slots,
        pattern=compile_scene(kind, slots),
        points=points,
        rates=tuple(rates),
        food=tokens.count("food"),
        sfx=tokens.count("sfx"),
        icons=tuple(row.choice("icons", ICONS, word, what="icon") for word in _words(row, "icons")),
    )


def _rate(row: bc.Row, column: str, word: str, things: Iterable[str]) -> Rate:
    points, _, thing = word.partition("*")
    return row.number(column, points), row.choice(column, things, thing, what="thing to count")


def read_map(rows: bc.Rows, side: str | None) -> Savannah:
    sides = list(dict.fromkeys(row["side"].lower() for row in rows))
    for row in rows:
        if len(sides) > 1 and not row["side"]:  # as merged cells are saved
            raise row.error("the side is empty: name it in every row, or in none")
    chosen = sides[0] if side is None else side.lower()
    if chosen not in sides:  # it may have been typed in full-width letters
        spellings = (row["side"].lower() for row in rows if row.plain("side").lower() == chosen)
        chosen = next(spellings, chosen)
    if chosen not in sides:
        raise bc.LoadError(f"the map has no side {chosen[:60]!r}: choose from {', '.join(sides)}")
    lines: list[str] = []
    for row in rows:
        if row["side"].lower() == chosen:
            lines.append(row.plain("terrain").replace(" ", "").upper())
            if not re.fullmatch("[GFWR]{1,26}", lines[-1]) or len(lines[-1]) != len(lines[0]):
                raise row.error("write each row of a side as equally many of G, F, W and R, to 26")
            if len(lines) > 26:
                raise row.error("a map has at most 26 rows")
    return savannah_of(lines)


def read_action_board(rows: bc.Rows) -> tuple[Space, ...]:
    return tuple(
        Space(
            row.choice("action", BASIC_ACTIONS),
            row.number("cost", least=1),  # a free space could be used for ever
            row.choice("type", ["closed", "open"]) == "closed",
            row.number("players", least=1, most=4, default=1),
        )
        for row in rows
    )


def read_migrations(rows: bc.Rows, grid: Grid) -> tuple[Migration, ...]:
    rows.need(3, "for the three migrations")
    names = {f"{chr(ord('a') + x)}{y + 1}": (x, y) for x, y in grid.all}

    def cells(row: bc.Row, column: str) -> CellSet:
        """Cells named as in a spreadsheet: a1 is the top left."""
        return grid.cells(
            names[word if word in names else row.choice(column, names, word, what="cell")]
            for word in row.words(column)
        )

    return tuple(Migration(cells(row, "brown"), cells(row, "blue")) for row in rows)


def read_awards(rows: bc.Rows) -> tuple[str, ...]:
    rows.need(2, "for the two awards")
    return tuple(row.choice("species", SPECIES) for row in rows)


def read_likes(rows: bc.Rows) -> tuple[int, ...]:
    """Points by number of likes, from none; the last stands for any more."""
    points = {row.number("likes", least=1, most=len(rows)): row.number("points") for row in rows}
    if len(points) < len(rows):
        raise rows.error("give each number of likes, from 1 up, one row")
    return (0, *(points[likes] for likes in sorted(points)))


def read_specialists(rows: bc.Rows, players: int) -> tuple[Specialist, ...]:
    rows.need(2 * players, f"with players={players}")
    things = (*ICONS, *SCENE_TYPES, *GROUPS, *SPECIES)
    return tuple(
        Specialist(
            row["id"],
            tuple(row.choice("perks", PERKS, word, what="perk") for word in _words(row, "perks")),
            tuple(_rate(row, "goal", word, things) for word in _words(row, "goal")),
        )
        for row in rows
    )


def read_target(rows: bc.Rows, difficulty: str) -> int:
    for row in rows:
        if row.plain("difficulty").lower() == difficulty:
            return row.number("target", most=100_000)
    raise rows.error(f"add a row for the difficulty {difficulty}")
