"""Replays a finished game in its worker, and notes its actions, rounds and items."""

import pickle
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from math import isfinite
from typing import Any

from boardcore import Action, Began, DataError, Game, Match, Rng, Started
from boardcore.arena.plan import Bots, RunPlan
from boardcore.arena.reports.items import Groups, PoolWatcher
from boardcore.arena.reports.sparse import DECIDED, GAMES, SEATS
from boardcore.arena.rows import GameRow, positions
from boardcore.arena.summary import DealSums
from boardcore.engine.inspection import (
    all_events,
    compiled,
    event_count,
    pools,
    seating_of,
    table_of,
)
from boardcore.engine.schema.words import word

MOST_ROUNDS = 100
MOST_WORDS = 40
"""A verb is broken down by its first field if that has no more values than this."""


class FollowedPlan(RunPlan):
    """A plan whose workers take the notes for a report."""

    def __init__(self, game: Game[Any], bots: Bots, seed: int, groups: dict[str, Groups]) -> None:
        super().__init__(game, bots, seed)
        self.groups = groups

    @cached_property
    def follower(self) -> "Follower":
        return Follower(self.game, self.groups)

    def follow(self, row: GameRow) -> bytes:
        """Pickled, since many may have to wait for a slow game, and bytes are small."""
        if row.error is not None:
            return b""
        try:
            return pickle.dumps(dict(self.follower.notes(row)))
        except DataError as error:
            return pickle.dumps(str(error))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "follower"}


def read_notes(notes: bytes) -> dict[Any, list[float]]:
    found: dict[Any, list[float]] | str = pickle.loads(notes)
    if isinstance(found, str):
        raise DataError(found)
    return found


def winners_lead(row: GameRow, values: Sequence[float]) -> float | None:
    """The winners' mean of something that goes by seat, less the losers'."""
    won = [values[seat] for seat in row.winners]
    lost = [value for seat, value in enumerate(values) if seat not in row.winners]
    return sum(won) / len(won) - sum(lost) / len(lost) if won and lost else None


class Follower:
    """Knows what to look for in one game. It keeps nothing from one match to the next."""

    def __init__(self, game: Game[Any], groups: dict[str, Groups]) -> None:
        self.game = game
        self.verbs = Verbs(game)
        self.watchers = [
            PoolWatcher(game, pool, groups.get(name, {}))
            for name, pool in pools(game).items()
            if pool.items
        ]

    def notes(self, row: GameRow) -> DealSums:
        deal, seats = DealSums(), range(len(row.bots))
        deal.note(GAMES, 0)
        deal.note(SEATS, 0, len(seats))
        if winners_lead(row, row.scores) is not None:
            deal.note(DECIDED, 0)
        rounds = _Rounds(deal, row)
        uses: defaultdict[str, list[float]] = defaultdict(lambda: [0] * len(seats))
        legal: Counter[str] = Counter()
        stages = [self._contents(self.game.setup(Rng(row.seed)))]
        for number, (match, action) in enumerate(positions(row, self.game)):
            if number == 0:
                stages.append(self._contents(match.state))
            rounds.look(match)
            if action is not None:
                seat = match.to_act[0]
                chosen = list(self.verbs.of(action))
                legal.update(dict.fromkeys([*self.verbs.legal(match, seat), *chosen], 1))
                for name in chosen:
                    uses[name][seat] += 1
        stages.append(self._contents(match.state))

        for name, count in legal.items():
            deal.note(("when_legal", name), sum(uses.get(name, ())), count)
        for name, counts in uses.items():
            deal.note(("uses", name), sum(counts), 0)
            if lead := winners_lead(row, counts):
                deal.note(("winners_uses", name), lead, 0)
        events = all_events(match)
        for event in events:
            if isinstance(event, Started):
                deal.note(("effects", event.effect), 1, 0)
        for name, count in rounds.begun.items():
            deal.note(("rounds", name), count)
        for watcher, *own in zip(self.watchers, *stages, strict=True):
            watcher.measure(deal, row, own, events)
        return deal

    def _contents(self, state: Any) -> list[Any]:
        return [watcher.contents(state) for watcher in self.watchers]


class Verbs:
    """Sorts actions into kinds that are few enough to list."""

    def __init__(self, game: Game[Any]) -> None:
        self.names: list[str] = []
        self.kinds: dict[type[Action], tuple[str, str, dict[Any, str]]] = {}
        for verb, kind in compiled(game).codec.by_tag.items():
            field, values = next(iter(kind.ranges.items()), ("", ()))
            wordy = 1 < len(values) <= MOST_WORDS and field not in kind.boards
            wordy = wordy and all(any(map(str.isalpha, word(value))) for value in values)
            words = {value: f"{verb} {word(value)}" for value in values} if wordy else {}
            self.kinds[kind.cls] = verb, field, words
            self.names += verb, *words.values()

    def of(self, action: Action) -> Iterator[str]:
        verb, field, words = self.kinds[type(action)]
        yield verb
        if words and (name := words.get(getattr(action, field))):
            yield name

    def legal(self, match: Match[Any], seat: int) -> Iterator[str]:
        for group in match.actions(seat).groups:
            if isinstance(group, Action):
                yield from self.of(group)
            elif len(group):
                verb, _, words = self.kinds[group.action]
                yield verb
                if words:
                    yield from (words[value] for value in group.factors[0] if value in words)


class _Rounds:
    """Notes the scores at the first question after each round of an outermost `Repeat`."""

    def __init__(self, deal: DealSums, row: GameRow) -> None:
        self.deal = deal
        self.row = row
        self.told = 0
        self.begun: Counter[str] = Counter()
        self.running: Began | None = None

    def look(self, match: Match[Any]) -> None:
        if event_count(match, None) > self.told:
            events = match.events(None, self.told)
            self.told += len(events)
            for event in events:
                if isinstance(event, Began) and event.count:
                    self._begin(match, event)
        if self.running and (match.over or self.running.name not in table_of(match).phase):
            self._end(match)

    def _begin(self, match: Match[Any], event: Began) -> None:
        self.begun[event.name] += 1
        running = self.running
        if running and running.name != event.name and running.name in table_of(match).phase:
            return
        self._end(match)
        if self.begun[event.name] == event.count:  # or it has started afresh
            self.running = event

    def _end(self, match: Match[Any]) -> None:
        ended, self.running, row = self.running, None, self.row
        if ended is None or (ended.count or 0) > MOST_ROUNDS or not (scores := self._scores(match)):
            return
        key = ended.name, ended.count
        self.deal.note(("round_score", *key), sum(scores), len(scores))
        if (lead := winners_lead(row, scores)) is not None:
            self.deal.note(("round_lead", *key), lead)
        seating = seating_of(match.game)
        leads = seating.leads(scores)
        if seating.has_rivals and max(leads) > 0:
            share = seating.win_share(row.winners, leads.index(max(leads)))
            self.deal.note(("leader_wins", *key), share)

    def _scores(self, match: Match[Any]) -> list[float] | None:
        game, state = match.game, match.clone().state
        try:
            scores = [float(sum(game.score(state, seat).values())) for seat in range(game.players)]
        except Exception:  # nothing else makes a game's score work before its end
            return None
        return scores if all(map(isfinite, scores)) else None
