"""Scores a real table from a typed position. docs/wild-serengeti.md describes the format."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from msgspec import Meta, Struct

import boardcore as bc

from ..components import Scene, Specialist
from ..rules.scoring import in_gallery, like_points, scene_points
from ..state import Count, Game, State

Word = Annotated[str, Meta(max_length=100)]

_BLANK_PLAYER = """
[[players]]  # one for each player
name = ""
awards = 0  # the points from both awards
# scenes = 0  # the points from scenes
# completed = 0  # how many scenes, which settles a tie
# like_points = 0
# specialist_points = 0
# Or, with your box's cards typed in as tables, let boardcore count:
# gallery = []  # the ids of the completed scenes, in the order that they were completed
# specialist = ""  # its id"""

BLANK = f"""\
# WILD: Serengeti. Fill this in, then: boardcore score wild_serengeti FILE
# The cards, the scale of likes and the solo targets that ship with boardcore are stand-ins,
# so give the points from your own box.
# target = 0  # for a lone player, the score to beat
# stand_ins = true  # only if you played with boardcore's stand-ins
{_BLANK_PLAYER}
{_BLANK_PLAYER}"""

_IN_PLACE_OF = {
    "scenes": "give the points as `scenes`, in place of the gallery",
    "likes": "give the points as `like_points`",
    "specialist_cards": "give the points as `specialist_points`, in place of the specialist",
    "targets": "give the score to beat as `target`",
}
"""For each table of stand-ins, how to score a real table without it."""


class TypedPlayer(Struct, forbid_unknown_fields=True):
    name: Word = ""
    gallery: list[Count | Word] = []
    specialist: Word | None = None
    awards: Count = 0
    scenes: Count | None = None
    completed: Annotated[int, Meta(ge=0, le=10_000)] | None = None
    likes: Count | None = None
    like_points: Count | None = None
    specialist_points: Count | None = None


class TypedTable(Struct, forbid_unknown_fields=True):
    players: Annotated[list[TypedPlayer], Meta(min_length=1, max_length=4)]
    target: Count | None = None
    stand_ins: bool = False


def score_typed_table(cls: type[Game], position: Any, options: Mapping[str, Any]) -> dict[str, Any]:
    if "players" in options:
        raise bc.LoadError("a position lists its own players: leave out the option")
    with bc.Faults() as faults:
        table = faults.read(position, TypedTable)
        typed = table.players
        game = cls(len(typed), **{"specialists": any(p.specialist for p in typed), **options})
        state = _state_of(game, typed, faults)
        if table.target is not None and game.players > 1:
            faults.add("only a lone player has a target: leave it out")
        stand_ins = [name for name in _tables_used(game, table, state) if not options.get(name)]
        for name in [] if table.stand_ins else stand_ins:
            faults.add(
                f"the table {name} holds our stand-ins, not the published game's values: "
                f"{_IN_PLACE_OF[name]}; or load your own with -o {name}=FILE; "
                "or, if you played with the stand-ins, put stand_ins = true at the top"
            )
    rows = [_row(game, state, seat, given) for seat, given in enumerate(typed)]
    totals = [row["total"] for row in rows]
    sheet: dict[str, Any] = {"players": rows}
    if game.players == 1:
        target = game.target if table.target is None else table.target
        sheet["winners"] = [0] if totals[0] > target else []
        sheet["target"] = {"total": target}
    else:
        sheet["winners"] = _winners(game, state, typed, totals)
    if stand_ins:
        sheet["note"] = f"Scored with our stand-ins for these tables: {', '.join(stand_ins)}."
    return sheet


def _state_of(game: Game, typed: Sequence[TypedPlayer], faults: bc.Faults) -> State:
    state, used = game.setup(bc.Rng(0)), set[tuple[str, int]]()

    def found(name: int | str, cards: Sequence[Scene | Specialist], kind: str) -> list[int]:
        wanted = bc.Row("the position", 1, {"id": str(name)}).plain("id").strip().lower()
        numbers = [number for number, card in enumerate(cards) if card.id.lower() == wanted]
        if not numbers:
            known = ", ".join(card.id for card in cards[:12]) + ", ..." * (len(cards) > 12)
            faults.add(f"there is no {kind} {name!r}: choose from {known or 'none'}")
        elif (kind, numbers[0]) in used:
            faults.add(f"{kind} {name} is on the table twice, but the box has only one")
        used.update((kind, number) for number in numbers[:1])
        return numbers[:1]

    for seat, (given, player) in enumerate(zip(typed, state.players, strict=True)):
        with faults.at(given.name or f"player {seat + 1}"):
            if given.specialist:
                player.specialist = found(given.specialist, game.specialists, "specialist")
                if given.scenes and not given.gallery and given.specialist_points is None:
                    faults.add(
                        "a specialist scores the gallery: list it, or give specialist_points"
                    )
            for name in given.gallery:
                for number in found(name, game.scenes, "scene"):
                    player.gallery.append(number)
                    player.scene_points += scene_points(game, player, game.scenes[number])
        player.award_points = given.awards
    return state


def _tables_used(game: Game, table: TypedTable, state: State) -> list[str]:
    """The tables that the sheet rests on, leaving out the cards that an expansion adds."""
    base = type(game)(game.players, specialists=True) if game.expansions else game
    used = set()
    for given, player in zip(table.players, state.players, strict=True):
        if any(game.scenes[number] in base.scenes for number in player.gallery):
            used.add("scenes")
        if any(game.specialists[number] in base.specialists for number in player.specialist):
            used.add("specialist_cards")
        likes = in_gallery(game, player, "like") if given.likes is None else given.likes
        if likes and given.like_points is None:
            used.add("likes")
    if game.players == 1 and table.target is None:
        used.add("targets")
    return [name for name in _IN_PLACE_OF if name in used]


def _row(game: Game, state: State, seat: int, given: TypedPlayer) -> dict[str, Any]:
    lines = dict(game.score(state, seat))
    if given.likes is not None:
        lines["likes"] = like_points(game, given.likes)
    points = {
        "scenes": given.scenes,
        "likes": given.like_points,
        "specialist": given.specialist_points,
    }
    lines |= {line: value for line, value in points.items() if value is not None}
    row = {"total": sum(lines.values()), "breakdown": lines}
    return row | {"name": given.name} if given.name else row


def _winners(
    game: Game, state: State, typed: Sequence[TypedPlayer], totals: Sequence[int]
) -> list[int]:
    tied = totals.count(max(totals)) > 1
    for given, player, total in zip(typed, state.players, totals, strict=True):
        if given.completed is not None:
            player.gallery = [0] * given.completed  # only its length counts from here on
        elif tied and total == max(totals) and given.scenes and not given.gallery:
            raise bc.DataError(
                f"players are tied on {total} points, and the most scenes wins: "
                "give each one's number of scenes as `completed`"
            )
    return list(game.winners(state, totals))
