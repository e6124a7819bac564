"""Whole moves as the log tells them, after the player's name."""

from collections.abc import Iterator
from functools import lru_cache, reduce
from itertools import groupby
from typing import Any

import boardcore as bc
from boardcore import Text
from boardcore.grid import CellSet

from .. import actions
from ..components import Card, Tile
from ..rules.explore import KeepCards
from ..rules.placing import OptionalTreasure, PlaceTile
from ..rules.rescue import FISH_TO_LURE, CommitCards
from ..state import Game, Player
from .names import card_name, one

WITH_CARDS: dict[type[bc.Action], Text] = {
    actions.Pick: Text("picks {cards}"),
    actions.Keep: Text("keeps {cards}"),
    actions.Commit: Text("commits {cards}"),
    actions.Play: Text("plays {cards}"),
    actions.Find: Text("plays {cards}"),
    actions.DiscardLesson: Text("gives up {cards}"),
}
PASSES = {
    "rescue-cat": Text("rescues no more cats today"),
    "take-cat": Text("takes no more cats today"),
    "play-rare-find": Text("plays no more rare finds today"),
}


def whole_move(game: Game, move: bc.Recap) -> str:
    deeds = list(_Teller(game, move).deeds())
    if not deeds:
        return _nothing_done(move.answers[0][0])
    *others, last = deeds
    if not others:
        return last
    return Text("{deeds} and {deed}", deeds=reduce(_one_more, others), deed=last)


def _one_more(deeds: str, deed: str) -> str:
    return Text("{deeds}, {deed}", deeds=deeds, deed=deed)


def _nothing_done(question: bc.Decision | None) -> str:
    if isinstance(question, KeepCards):
        return Text("keeps no cards")
    if isinstance(question, CommitCards):
        return Text("commits no cards")
    return Text("ends the turn") if isinstance(question, bc.Wait) else ""


@lru_cache(maxsize=64)
def _cards_by_name(game: Game) -> dict[str, Card]:
    return {card.name: card for card in game.cards.values()}


class _Teller:
    def __init__(self, game: Game, move: bc.Recap) -> None:
        self.game, self.move = game, move
        self.player: Player = move.view.state.players[move.seat]
        aboard = f"players[{move.seat}].tiles"
        moves = (e for e in move.events if isinstance(e, bc.Moved) and e.target == aboard)
        self.placed = iter([item for event in moves for item in event.items or ()])
        self.is_named = False
        """Whether the tile that is placed next has been named in this line."""

    def deeds(self) -> Iterator[str]:
        for kind, run in groupby(self.move.answers, lambda answer: type(answer[1])):
            if kind in WITH_CARDS:
                yield self._with_cards(kind, [action for _, action in run])
            else:
                for question, action in run:
                    yield from self._deeds(question, action)

    def _with_cards(self, kind: type[bc.Action], played: list[Any]) -> str:
        # A migrated save may name a card that is no longer in the box.
        cards = [_cards_by_name(self.game).get(action.card) for action in played]
        names = [
            Text("“{title}”", title=card_name(card) if card else action.card)
            for card, action in zip(cards, played, strict=True)
        ]
        deed = WITH_CARDS[kind].format(cards=names)
        if kind is not actions.Keep:
            return deed
        return self._paying(deed, sum(card.cost for card in cards if card))

    def _paying(self, deed: str, fish: int) -> str:
        if self.game.mode == "family" or not fish:
            return deed
        return Text("{deed} for {fish} fish", deed=deed, fish=fish)

    def _taken(self, name: str) -> str:
        self.is_named = True
        return next((one(tile) for tile in self.game.tiles if tile.name == name), name)

    def _deeds(self, question: bc.Decision | None, action: bc.Action) -> Iterator[str]:
        match action, question:
            case actions.Rescue(field, cat), _:
                yield self._paying(Text("rescues {cat}", cat=self._taken(cat)), FISH_TO_LURE[field])
            case actions.Take(treasure), _:
                yield Text("takes {treasure}", treasure=self._taken(treasure))
            case actions.TakeOshax(_, colour), _:
                self.is_named = True
                yield Text("befriends an Oshax as {colour}", colour=colour)
            case actions.Place(), _:
                yield from self._placing(action)
            case actions.MoveCat(field, cat), _:
                yield Text("moves {cat} out of the {side} field", cat=self._taken(cat), side=field)
            case actions.Send(field), _:
                yield Text("sends a cat to the {side} field", side=field)
            case actions.PayFish(), _:
                yield Text("pays a fish")
            case actions.DiscardTreasure(), _:
                yield Text("discards a treasure")
            case actions.Name(colour), _:
                yield Text("names {colour}", colour=colour)
            case bc.Done(), PlaceTile():
                yield Text("loses a tile that fits nowhere")
            case bc.Pass(), OptionalTreasure():
                yield Text("takes no further treasure")
            case bc.Pass(), bc.Wait(name=name) if name in PASSES:
                yield PASSES[name]

    def _placing(self, spot: actions.Place) -> Iterator[str]:
        number = next(self.placed, None)
        if not isinstance(number, int) or number >= len(self.game.tiles):
            yield Text("places a tile")
            return
        tile: Tile = self.game.tiles[number]
        if not self.is_named:
            yield Text("places {tile}", tile=one(tile))
        self.is_named = False
        plan = self.game.boats[self.player.boat]
        cells = tile.shape.at(plan.grid, spot.x, spot.y, spot.orientation)
        if rats := len(cells & plan.rats):
            yield Text("covers a rat", "covers {n} rats", n=rats)
        covered = self._covered_up_to(number, plan.grid.empty)
        if rooms := sum(bool(room & cells) and room <= covered for room in plan.rooms.values()):
            yield Text("fills a room", "fills {n} rooms", n=rooms)
        colour = next((each.colour for each in self.player.placed if each.tile == number), None)
        if colour and cells & plan.maps[colour]:
            yield Text("finds a treasure map")

    def _covered_up_to(self, tile: int, nothing: CellSet) -> CellSet:
        """The boat as it was with this tile its newest, less any treasures discarded since."""
        covered = nothing
        for each in self.player.placed:
            covered |= nothing.grid.cells(each.cells)
            if each.tile == tile:
                return covered
        return nothing
