"""Whole moves as the log tells them, after the player's name."""

from collections.abc import Iterator
from functools import reduce
from itertools import groupby
from typing import Any

from msgspec.structs import replace

import boardcore as bc
from boardcore import Text

from .. import actions
from ..components import SPECIES
from ..rules.animals import MoveAnimal, SwapWith
from ..rules.between_rounds import Migrated
from ..rules.keeping_scenes import KeepScenes
from ..rules.scoring import scene_points
from ..state import Game
from .names import ACTIONS, name_of, one

WITH_SCENES: dict[type[bc.Action], Text] = {
    actions.Take: Text("takes {scenes}"),
    actions.Keep: Text("keeps {scenes}"),
    actions.Sell: Text("sells {scenes}"),
    actions.Discard: Text("discards {scenes}"),
}


def whole_move(game: Game, move: bc.Recap) -> str:
    deeds, (question, first) = list(_deeds(game, move)), move.answers[0]
    if isinstance(first, actions.Use) and not deeds:
        deeds = [Text("chooses “{action}”", action=ACTIONS[first.action])]
    if not deeds:
        return Text("ends the turn") if isinstance(question, bc.Wait) else ""
    told = reduce(lambda deed, more: Text("{deed} and {more}", deed=deed, more=more), deeds)
    if isinstance(first, actions.Feed):
        return Text("{deed} with a food token", deed=told)
    if coins := _coins_paid(move):
        return Text("{deed} for {n} coin", "{deed} for {n} coins", deed=told, n=coins)
    return told


def _coins_paid(move: bc.Recap) -> int:
    question, first = move.answers[0]
    kinds = [type(action) for _, action in move.answers]
    if isinstance(first, actions.Use):
        return int(first.space.rpartition("-")[2]) + max(0, kinds.count(actions.Take) - 1)
    if isinstance(question, KeepScenes) and actions.Sell not in kinds:
        return max(0, kinds.count(actions.Keep) - 1)
    return 0


def _deeds(game: Game, move: bc.Recap) -> Iterator[str]:
    for kind, run in groupby(move.answers, lambda answer: type(answer[1])):
        answers: list[tuple[Any, Any]] = list(run)
        if kind in WITH_SCENES:
            names = [name_of(game, each.scene, "scenes") or each.scene for _, each in answers]
            yield WITH_SCENES[kind].format(scenes=names)
        else:
            yield from filter(None, (_deed(game, move, *answer) for answer in answers))


def _deed(game: Game, move: bc.Recap, question: bc.Decision | None, action: bc.Action) -> str:
    match action, question:
        case actions.Use("refresh"), _:
            return Text("refreshes the market")
        case actions.Discover(species), _:
            return Text("discovers {animal}", animal=one(species))
        case actions.Put(x, y), MoveAnimal():
            return Text("moves {animal}", animal=_animal_left_at(move, (x, y)))
        case actions.Put(x, y), SwapWith():
            both = [_animal_left_at(move, cell) for cell in ((x, y), (question.x, question.y))]
            return Text("swaps {animals}", animals=both)
        case actions.Feed(x, y), _ if len(move.answers) == 1:
            return Text("lures {animal}", animal=_animal_left_at(move, (x, y)))
        case actions.Complete(scene), _:
            return _completion(game, move, scene)
        case actions.Hire(card), _:
            return Text("hires the {specialist}", specialist=name_of(game, card, "specialists"))
        case bc.Pass(), _:
            return Text("passes for the rest of the round")
    return ""


def _animal_left_at(move: bc.Recap, cell: tuple[int, int]) -> Text:
    """Follow it through the later moves, to where the map now shows what it is."""
    lifted = cell
    for event in move.later:
        match event:
            case bc.Played(_, actions.Lift(x, y) | actions.Feed(x, y)):
                lifted = x, y
            case bc.Played(_, actions.Put(x, y)) if cell in (lifted, (x, y)):
                cell = (x, y) if cell == lifted else lifted
            case Migrated(cells) if cell in cells:
                return one(None)
    on_the_map = zip(SPECIES, move.view.state.animals, strict=True)
    return one(next((species for species, cells in on_the_map if cell in cells), None))


def _completion(game: Game, move: bc.Recap, name: str) -> str:
    player = move.view.state.players[move.seat]
    ids = [game.scenes[number].id for number in player.gallery]
    deed = Text("completes {scene}", scene=name_of(game, name, "scenes") or name)
    if name not in ids:
        return deed
    gallery = player.gallery[: ids.index(name) + 1]
    scene = game.scenes[gallery[-1]]
    points = scene_points(game, replace(player, gallery=gallery), scene)
    gains = [
        words.format(n=count)
        for count, words in (
            (points, Text("{n} point", "{n} points")),
            (scene.food, Text("{n} food token", "{n} food tokens")),
            (scene.sfx, Text("{n} SFX token", "{n} SFX tokens")),
        )
        if count
    ]
    return Text("{deed}, gaining {gains}", deed=deed, gains=gains) if gains else deed
