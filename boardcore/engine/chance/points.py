"""Points of a game's tree, in which each draw is a node of its own.

A move is run twice from the position before it. A probe, with stand-ins for whatever is still open,
finds the first thing that the rules need to know. If there is none, a plain run makes the position.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import msgspec

from boardcore.engine.chance.script import Distinct, Draw, DrawNeeded, DrawScript, Facts
from boardcore.engine.flow.frames import Frame
from boardcore.engine.game import Game
from boardcore.engine.inspection import held_by_rules
from boardcore.engine.moves.action import Action
from boardcore.engine.play.match import Match, from_table, laid_out
from boardcore.engine.play.table import Table
from boardcore.engine.rng import Rng
from boardcore.engine.unknowns import UnknownItem
from boardcore.support.messages import blame


class Open(NamedTuple):
    """What is left of a shuffle that nobody has looked through."""

    kinds: Distinct
    places: tuple[tuple[int, int], ...]
    """For each item, the number of its zone and its place there."""


class TreePoint(NamedTuple):
    """A question, a draw, or the end. Nothing changes it: each way on gives another."""

    match: Match[Any] | None
    """The position at the last question; None in set-up. Its open places hold sorted items."""
    piles: tuple[Open, ...] = ()
    seeded: bool = False
    """Whether a rule has read or set the generator's state, which leaves nothing to chance."""
    move: tuple[int, Action] | None = None
    """At a draw, the move that is under way."""
    facts: Facts = {}
    draw: Draw | None = None


def opening(game: Game[Any]) -> TreePoint:
    return _run_on(game, TreePoint(None))


def after_action(point: TreePoint, seat: int, action: Action) -> TreePoint:
    assert point.match is not None
    if action not in point.match.actions(seat):
        point.match.clone().play(seat, action)  # which says why not
    return _run_on(point.match.game, point._replace(move=(seat, action)))


def after_outcome(game: Game[Any], point: TreePoint, outcome: int) -> TreePoint:
    return _run_on(game, _knowing(point, outcome))


def settled(point: TreePoint, seed: int) -> Match[Any]:
    """The position at the last question as an ordinary match, with its open places dealt."""
    assert point.match is not None
    table, rng = point.match.clone()._table, Rng(seed, "settled")
    _rearrange(table, point.piles, lambda items, _: rng.shuffled(items))
    if not point.seeded:
        table.rng.setstate(rng.getstate())
    return from_table(table)


def _rearrange(
    table: Table[Any, Any], piles: Sequence[Open], order: Callable[[list[Any], Distinct], list[Any]]
) -> None:
    """Replace the items in each pile's open places with what `order` makes of them."""
    zones = table.game._engine.layout.zones
    table._check_orders()
    for pile in piles:
        lists = {zone: zones[zone].contents(table.state) for zone in {z for z, _ in pile.places}}
        items = order([lists[zone][place] for zone, place in pile.places], pile.kinds)
        for (zone, place), item in zip(pile.places, items, strict=True):
            lists[zone][place] = item
        for zone, contents in lists.items():
            zones[zone].refill(table.state, contents)
    table._note_orders()  # or seats would take this for a rule's doing, and forget what lies where


def _knowing(point: TreePoint, outcome: int) -> TreePoint:
    assert point.draw is not None
    return point._replace(facts={**point.facts, point.draw.key: point.draw.outcomes[outcome].fact})


def _run_on(game: Game[Any], point: TreePoint) -> TreePoint:
    while True:
        point = _attempt(game, point)
        if point.draw is None or len(point.draw.outcomes) > 1:
            return point
        point = _knowing(point, *point.draw.outcomes)


def _attempt(game: Game[Any], point: TreePoint) -> TreePoint:
    probe = _Run(game, point, probing=True)
    if probe.script.draw:
        return point._replace(draw=probe.script.draw)
    plain = _Run(game, point, probing=False) if probe.script.unknowns else probe
    if plain.error and not plain.script.draw:
        raise plain.error
    if probe.error or plain.script.draw or probe.outcome != plain.outcome:
        # A stand-in was used in a way that it cannot notice, as by str.join: settle more of them.
        last = probe.script.unknowns[-1]
        probe.until_stopped(lambda: last.look(last.place))
        return point._replace(draw=probe.script.draw)
    return TreePoint(from_table(plain.table), probe.piles, plain.seeded)


class _Run:
    """One run of a move, or of set-up, as far as the facts take it."""

    table: Table[Any, Any]

    def __init__(self, game: Game[Any], point: TreePoint, *, probing: bool) -> None:
        self.script = DrawScript(point.facts, probing=probing)
        self.error: Exception | None = None
        self.piles: tuple[Open, ...] = ()
        self.outcome = b""
        """Where it ended, for comparing two runs."""
        self._game, self._point, self._zones = game, point, game._engine.layout.zones
        self._told = [0] * (game.players + 1)
        self._rng = Rng(0)
        self.until_stopped(self._play)
        self.seeded = self._rng._script is None
        self._rng._script = None

    def until_stopped(self, work: Callable[[], object]) -> None:
        try:
            work()
        except DrawNeeded:
            pass
        except Exception as error:
            self.error = error

    def _play(self) -> None:
        match = self._set_up() if self._point.match is None else self._move(self._point.match)
        self.table, self.script.is_over = match._table, True
        if self.script.unknowns or not self.script.probing:
            if self.script.probing:
                for seat in match.to_act[:1]:  # options are rules too
                    hash(tuple(match.actions(seat)))
            self.piles = self._still_open()
            self.outcome = msgspec.json.encode(self._all_of(match), enc_hook=repr)

    def _set_up(self) -> Match[Any]:
        self._rng._script = self.script
        try:
            state = self._game.setup(self._rng)
            found = self._take_unknowns(state)  # the engine counts the items, and learns nothing
            table = laid_out(self._game._engine, state, self._rng)
            for zone, place, item in found:
                self._put(state, zone, place, item)
            table._run()
        except Exception as error:
            raise blame(self._game.name, error) from error
        return from_table(table)

    def _move(self, before: Match[Any]) -> Match[Any]:
        match = before.clone()
        self._rng = match._table.rng
        self._told = [match._table._told(viewer) for viewer in range(len(self._told))]
        self._rng._script = None if self._point.seeded else self.script
        _rearrange(match._table, self._point.piles, self.script.pile)
        assert self._point.move is not None
        match.play(*self._point.move)
        return match

    def _put(self, state: Any, zone: int, place: int, item: Any) -> None:
        contents = self._zones[zone].contents(state)
        contents[place] = item
        self._zones[zone].refill(state, contents)

    def _take_unknowns(self, state: Any) -> list[tuple[int, int, UnknownItem]]:
        """Put an item in the place of each stand-in in a zone, and say where they were."""
        values = {id(i): p.items[place] for p in self.script.piles for place, i in p.open.items()}
        found = []
        for number, zone in enumerate(self._zones if values else ()):
            if zone.counted:  # to count an item is to look at it
                continue
            contents = zone.contents(state)
            for place, item in enumerate(contents):
                if type(item) is UnknownItem:
                    found.append((number, place, item))
                    contents[place] = values[id(item)]
            zone.refill(state, contents)
        return found

    def _still_open(self) -> tuple[Open, ...]:
        """A shuffle stays open if all that is left of it lies in zones that nobody sees."""
        found = self._take_unknowns(self.table.state)
        places = {id(item): (zone, place) for zone, place, item in found}
        times = Counter(id(item) for _, _, item in found)
        seen = [self.table._known.sees(zone) for zone in self._zones]
        for zone, _, item in found:
            if seen[zone] or times[id(item)] > 1:
                item.look(item.place)
        piles = []
        for pile in self.script.piles:
            here = [item for item in pile.open.values() if id(item) in places]
            if here and len(here) < len(pile.open):
                pile.look(here[-1].place)
            piles += [Open(pile.kinds, tuple(places[id(i)] for i in here))] if here else []
        return tuple(piles)

    def _all_of(self, match: Match[Any]) -> list[Any]:
        """All else that could hold a stand-in. To write one out is to look at it."""
        viewers = [*self.table.seats, None]
        news = [match.events(seat, told) for seat, told in zip(viewers, self._told, strict=True)]
        flow = [
            (each.seat, each.waiting, each._started, each.data)
            if isinstance(each, Frame)
            else (each.decision, each.asked, each.answers)
            for each in self.table._stack
        ]
        return [news, self.table.state, flow, held_by_rules(match), self.table._result]
