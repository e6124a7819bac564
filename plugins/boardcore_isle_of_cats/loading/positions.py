"""Scores a real table from a typed position. docs/isle-of-cats.md describes the format."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any

from msgspec import Meta, Struct

import boardcore as bc

from ..components import COLOURS, Card
from ..rules.lessons import LESSONS
from ..rules.scoring import score_sheet, sisters_sheet
from ..rules.solo import sister_of
from ..state import Count, Game, Placed, Player, State
from .typed_boats import KINDS, one_of, plain, read_rows, readings

Word = Annotated[str, Meta(max_length=100)]


class TypedPlayer(Struct, forbid_unknown_fields=True):
    boat: Word
    rows: list[str] | str
    name: Word = ""
    tiles: dict[Word, Word] = {}
    lessons: list[Count | Word] = []
    fish: Count = 0
    baskets: Count = 1
    first: bool = False


class TypedLesson(Struct, forbid_unknown_fields=True):
    card: Count | Word
    colour: Word | None = None


class TypedSister(Struct, forbid_unknown_fields=True):
    colours: list[Word]
    lessons: list[Count | Word]


class TypedTable(Struct, forbid_unknown_fields=True):
    players: Annotated[list[TypedPlayer], Meta(min_length=1, max_length=4)]
    mode: Word | None = None
    public_lessons: list[TypedLesson | Count | Word] = []
    sister: TypedSister | None = None


def score_typed_table(cls: type[Game], position: Any, options: Mapping[str, Any]) -> dict[str, Any]:
    if "players" in options:
        raise bc.LoadError("a position lists its own players: leave out the option")
    with bc.Faults() as faults:
        table = faults.read(position, TypedTable)
        game = _game_for(cls, table, options)
        reader = _Reader(game, faults)
        state = reader.table(table)

    def sheet() -> dict[str, Any]:
        rows = [score_sheet(game, state, seat) for seat in range(len(table.players))]
        return {"players": rows} | ({"sister": sisters_sheet(game, state)} if state.sister else {})

    found = sheet()
    with faults:
        for place, player, (first, *others) in reader.shared:
            placed = player.placed
            for other in others:
                player.placed = (*(each for each in placed if each not in first), *other)
                if sheet() != found:
                    faults.add(
                        f"{place} is several tiles, and the score depends on where they meet: "
                        "give each its own letter"
                    )
                    break
            player.placed = placed
    for typed, row in zip(table.players, found["players"], strict=True):
        row |= {"name": typed.name} if typed.name else {}
    found["winners"] = list(game.winners(state, [row["total"] for row in found["players"]]))
    if note := _assumed(game, table, state):
        found["note"] = note
    return found


def _assumed(game: Game, table: TypedTable, state: State) -> str:
    """What the score takes for granted about the boats that were not typed."""
    held = [number for player in state.players[: len(table.players)] for number in player.lessons]
    rules = [game.cards[number].rule for number in (*held, *state.public_lessons)]
    notes = []
    if len(table.players) < game.players and LESSONS["largest-family"] in rules:
        notes.append("Scored as if no other boat has a larger family: add the others to be sure.")
    if not state.order.seats and game.mode != "solo" and LESSONS["first"] in rules:
        notes.append("Scored as if no boat here leads the island order: first = true marks one.")
    return " ".join(notes)


def _game_for(cls: type[Game], table: TypedTable, options: Mapping[str, Any]) -> Game:
    mode, players = options.get("mode", "standard"), len(table.players)
    if table.mode is not None:
        mode = one_of(table.mode, ["standard", "family", "solo"], "mode")
        if options.get("mode", mode) != mode:
            raise bc.LoadError(f"the position is of the {mode} game: leave out the option mode")
    if players == 1 and mode != "solo" and table.sister is None:
        # A lone boat sits beside empty ones. The largest table has the most treasures.
        players = 2 if "boats" in options else 4
    if options:
        return cls(players, **{**options, "mode": mode})
    return _as_boxed(cls, players, mode)  # type: ignore[arg-type]  # mypy doubts a class's hash


@lru_cache(maxsize=16)
def _as_boxed(cls: type[Game], players: int, mode: str) -> Game:
    """Loading takes far longer than scoring. With options, a user's file may have changed."""
    return cls(players, mode=mode)


class _Reader:
    """Takes each typed tile, card and boat out of the box, so that none is used twice."""

    def __init__(self, game: Game, faults: bc.Faults) -> None:
        self.game, self.faults = game, faults
        self.tiles_used: set[int] = set()
        self.used: set[str | int] = set()
        self.shared: list[tuple[str, Player, list[tuple[Placed, ...]]]] = []
        """Each letter that several tiles share, with the ways to read it."""

    def table(self, table: TypedTable) -> State:
        state, faults = self.game.setup(bc.Rng(0)), self.faults
        for seat, typed in enumerate(table.players):
            place = typed.name or f"player {seat + 1}"
            with faults.at(place):
                state.players[seat] = self.player(typed, place)
        leaders = tuple(seat for seat, typed in enumerate(table.players) if typed.first)
        if len(leaders) > 1:
            faults.add("only one player can be first")
        state.order = bc.TurnOrder(leaders)
        for lesson in table.public_lessons:
            with faults.at():
                self.public(
                    lesson if isinstance(lesson, TypedLesson) else TypedLesson(lesson), state
                )
        if (table.sister is not None) != (self.game.mode == "solo"):
            faults.add("a solo position needs a sister, and no other has one")
        elif table.sister is not None:
            self.sister(table.sister, state)
        return state

    def public(self, lesson: TypedLesson, state: State) -> None:
        for number in self.cards([lesson.card], self.game.cards, "public lesson"):
            state.public_lessons.append(number)
            if self.game.cards[number].rule.names_colour:
                if lesson.colour is None:
                    raise bc.DataError(f"public lesson {lesson.card} needs the colour named for it")
                state.named_colours[number] = one_of(lesson.colour, COLOURS, "colour")

    def sister(self, typed: TypedSister, state: State) -> None:
        sister = sister_of(state)
        with self.faults.at():
            sister.colours_shown = [one_of(colour, COLOURS, "colour") for colour in typed.colours]
            if sorted(sister.colours_shown) != sorted(COLOURS):
                raise bc.DataError("the sister's colours must name each of the five once, in order")
        lessons = self.game.sister_lessons
        sister.lessons = tuple(
            self.cards(typed.lessons, lessons, "lesson", "a lesson of the sister")
        )

    def once(self, thing: str | int, what: str) -> None:
        if thing in self.used:
            self.faults.add(f"{what} is on the table twice, but the box has only one")
        self.used.add(thing)

    def cards(
        self, typed: list[int | str], cards: Mapping[int, Card], kind: str, what: str = ""
    ) -> list[int]:
        """The numbers of cards that are given by number or by name."""
        names = {n: card.name for n, card in cards.items() if card.type == kind}
        what, numbers = what or f"a {kind} of the {self.game.mode} game", []
        for each in typed:
            fit = [n for n in names if _key(str(each)) in (str(n), _key(names[n]))]
            if fit:
                numbers.append(min(fit, key=lambda number: number in self.used))
                self.once(numbers[-1], f"card {each}")
            elif not names:
                self.faults.add(f"card {each!r} is not {what}: there are none")
            elif str(each).isdigit():
                self.faults.add(
                    f"card {each} is not {what}: those run from {min(names)} to {max(names)}"
                )
            else:
                self.faults.add(f"{each!r} is not {what}: choose from {', '.join(names.values())}")
        return numbers

    def player(self, typed: TypedPlayer, place: str) -> Player:
        lessons, kinds = self.cards(typed.lessons, self.game.cards, "lesson"), {}
        for letter, words in typed.tiles.items():
            with self.faults.at(f"tile {letter!r}"):
                kinds[letter] = one_of(" ".join(words.split()), KINDS, "kind")
        plan = next(iter(self.game.boats.values()))  # so that the rest can still be checked
        with self.faults.at():
            plan = self.game.boats[one_of(typed.boat, self.game.boats, "boat")]
            self.once(plan.name, f"the {plan.name} boat")
        player = Player(
            plan.name, plan.grid.empty, fish=typed.fish, baskets=typed.baskets, lessons=lessons
        )
        rows = read_rows(typed.rows, typed.tiles, plan, self.faults)
        if rows is None:
            return player
        letters = dict.fromkeys(letter for row in rows for letter in row if letter not in "~.")
        for letter in sorted(letters.keys() - typed.tiles.keys()):
            self.faults.add(f"the rows show {letter!r}: say what it is under tiles")
        for letter in sorted(typed.tiles.keys() - letters.keys()):
            self.faults.add(f"tile {letter!r} is not in the rows: draw it, or take it out")
        for letter in filter(kinds.__contains__, letters):
            ways = None
            with self.faults.at(f"tile {letter!r}"):
                cells = plan.grid.where(rows, letter)
                ways = readings(self.game, kinds[letter], cells, self.tiles_used)
            if ways:
                player.placed += ways[0]
                self.shared.append((f"{place}: {letter!r}", player, ways))
            elif ways is not None:
                self.faults.add(f"tile {letter!r} is in pieces: give each tile a letter of its own")
        player.covered = ~plan.grid.where(rows, ".")
        player.tiles = [each.tile for each in player.placed]
        return player


def _key(name: str) -> str:
    """A card's name as people vary it: `Rare treasures` for `rare-treasures`."""
    words = plain(name).lower().replace("-", " ").replace("_", " ").split()
    return "-".join(words).removeprefix("public-")


def blank_table(cls: type[Game], options: Mapping[str, Any]) -> str:
    game = cls(1 if options.get("mode") == "solo" else 2, **options)
    lines = [
        "# The Isle of Cats. Fill this in, then: boardcore score isle_of_cats FILE",
        f'mode = "{game.mode}"',
    ]
    if game.mode != "family":
        lines.append('public_lessons = []  # such as "maps", or { card = "cats", colour = "blue" }')
    for plan in list(game.boats.values())[: game.players]:
        rows = "\n".join(plan.grid.empty.rows)
        lines.append(_BLANK_PLAYER.format(boat=plan.name, boats=", ".join(game.boats), rows=rows))
    if game.mode == "solo":
        lines += ["", "[sister]", f"colours = {list(COLOURS)}  # in her order", "lessons = []"]
    lines += ["", "# The lessons, by name or number:"]
    for cards in game.cards, game.sister_lessons if game.mode == "solo" else {}:
        lines += [f"# {n} {c.name}: {c.text}" for n, c in cards.items() if "lesson" in c.type]
    return "\n".join(lines)


_BLANK_PLAYER = '''
[[players]]  # one for each boat; a lone boat will do
name = ""
boat = "{boat}"  # {boats}
fish = 0
baskets = 1  # permanent ones
first = false  # true for whoever leads the island order
lessons = []
# Draw each tile with a letter of its own, and say below what it is.
rows = """
{rows}
"""
[players.tiles]
# a = "blue cat"  # or "red oshax", "rare treasure", "common treasure"'''
