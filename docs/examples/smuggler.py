"""Smuggler: hidden movement, with one player against the others."""

from typing import Annotated

from msgspec import Struct

import boardcore as bc
from boardcore.grid import Graph, PlaceSet
from boardcore.render import Board, Ground, Picture, Piece

ROADS = """Ash-Bray Bray-Cole Cole-Dun Ash-Elm Bray-Fen Cole-Gate Dun-Holt Elm-Fen Fen-Gate
Gate-Holt Elm-Ivy Fen-Jet Gate-Kirk Holt-Lea Ivy-Jet Jet-Kirk Kirk-Lea"""
BOATS = "Ash-Fen Fen-Kirk Dun-Gate Gate-Lea"
MAP = Graph(way.split("-") for way in ROADS.split() + BOATS.split())
BY_ROAD = MAP.edges(range(len(ROADS.split())))
WAYS = {"road": BY_ROAD, "boat": ~BY_ROAD}
Town = Annotated[bc.Place, bc.On(MAP)]
Way = Annotated[str, bc.Among(WAYS)]


class State(Struct):
    hideout: Annotated[Town, bc.Hidden(among=MAP.all_places, seen_by=0, within="suspects")]
    suspects: Annotated[PlaceSet, bc.On(MAP)]
    guards: dict[bc.Seat, Town]
    caught: bool = False


class Sneak(bc.Action):
    text = "sneak to {to} by {way}"
    to: Town
    way: Way


class Search(bc.Action):
    town: Town


class Clue(bc.Event):
    reveals = True


class Seen(Clue):
    town: Town
    text = bc.Text("The smuggler is seen in {town}")


class Travelled(Clue):
    way: Way
    text = bc.Text("The smuggler goes by {way}")


class Caught(Clue):
    town: Town
    text = bc.Text("The smuggler is caught in {town}")


class FoundEmpty(Clue):
    town: Town
    text = bc.Text("{town} is empty")


class MoveInSecret(bc.Sealed):
    actions = (Sneak,)

    def options(self, t, seat):
        for way, edges in WAYS.items():
            yield Sneak.each(MAP.neighbours(t.state.hideout, edges), [way])

    def apply(self, t, seat, action):
        t.state.hideout = action.to
        if t.count("night") % 3 == 0:
            t.emit(Seen(action.to))
            t.state.suspects = MAP.places(action.to)
        else:
            t.emit(Travelled(action.way))
            onward = [MAP.neighbours(town, WAYS[action.way]) for town in t.state.suspects]
            t.state.suspects = MAP.places().union(*onward)


class SearchATown(bc.Decision):
    text = "Search this town, or the next by road"
    actions = (Search,)

    def options(self, t, seat):
        return Search.each(MAP.spread(t.state.guards[seat], 1, BY_ROAD))

    def apply(self, t, seat, action):
        t.state.guards[seat] = action.town
        if action.town == t.state.hideout:
            t.emit(Caught(action.town))
            t.state.caught = True
            t.state.suspects = MAP.places(action.town)
            t.end()
        else:
            t.emit(FoundEmpty(action.town))
            t.state.suspects -= action.town


class Smuggler(bc.Game):
    """The smuggler moves in secret for eight nights, while two guards search the towns."""

    name = "smuggler"
    player_counts = (3,)
    teams = ((0,), (1, 2))

    def setup(self, rng):
        dens = MAP.places(["Bray", "Cole", "Jet", "Kirk"])
        return State(hideout=rng.choice(dens), suspects=dens, guards={1: "Ash", 2: "Lea"})

    def flow(self):
        smuggler = bc.EachPlayer(MoveInSecret, order=lambda t: [0])
        guards = bc.EachPlayer(SearchATown, order=lambda t: [1, 2])
        return bc.Repeat(8, "night", smuggler, guards)

    def score(self, state, seat):
        won = state.caught if seat in state.guards else not state.caught
        return {"win": int(won)}

    def picture(self, view):
        state = view.state
        layers = [
            Ground("boat", WAYS["boat"], "teal", "~"),
            Ground("the smuggler may be here", state.suspects, "yellow", "?"),
            *(Piece.of_seat(seat, MAP.places(town)) for seat, town in state.guards.items()),
        ]
        if not isinstance(state.hideout, bc.Unseen):
            layers.append(Piece.of_seat(0, MAP.places(state.hideout), "smuggler"))
        return Picture([Board(MAP, layers), *layers])
