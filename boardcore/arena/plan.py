"""Which bots sit where on which seed, and the playing of one game."""

import math
import traceback
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from operator import index
from typing import Any

from boardcore import BoardcoreError, Game, IllegalAction, Match, Rng, RulesError
from boardcore.arena.clock import Clock, OutOfTime, Overrun
from boardcore.arena.identity import Identity, digest
from boardcore.arena.rows import FORMAT, GameRow
from boardcore.bots import BotSpec, Turn
from boardcore.bots.planning import PlanningBot, check_weights
from boardcore.engine.components.options import option_data
from boardcore.engine.inspection import compiled, seating_of
from boardcore.engine.reloading import editions, given_options
from boardcore.support.messages import counted, quoted

Bots = str | type[Any] | BotSpec | Iterable[str | type[Any] | BotSpec]

# Eleven digits are the most that a spreadsheet shows, and saves again, in full.
SEEDS = 10**11
MAX_ACTIONS = 100_000


def whole(value: Any, name: str, least: int) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__") or not least <= value < 2**64:
        raise BoardcoreError(
            f"{name} must be a whole number from {least} to 2**64 - 1, not {quoted(value)}"
        )
    return index(value)


def play(game: Game[Any], bots: Bots, seed: int) -> Match[Any]:
    """Play one game as the arena does, with `bots` by seat, and let any error through.

    Given a row's `bots` and `seed`, the bots meet the same positions with the same generators.
    """
    match = game.start(whole(seed, "seed", 0))
    _Referee(seated(game, bots), seed).finish(match)
    return match


def seated(game: Game[Any], bots: Bots) -> tuple[BotSpec, ...]:
    if not isinstance(game, Game):
        raise BoardcoreError(f"{quoted(game)} is not a loaded game: call boardcore.load first")
    if isinstance(bots, str):
        bots = BotSpec.parse_list(bots)
    listed = list(bots) if isinstance(bots, Iterable) else [bots]
    specs = tuple(bot if isinstance(bot, BotSpec) else BotSpec(bot) for bot in listed)
    if len(specs) not in (1, game.players):
        raise BoardcoreError(
            f"{len(specs)} bots cannot fill {counted(game.players, 'seat')}: "
            "name one bot for each seat, or one for all"
        )
    for spec in specs:
        if issubclass(spec._class, PlanningBot):
            check_weights(spec(), game)
    return specs * (game.players // len(specs))


class RunPlan:
    """All that decides a run's games. Game `n` is the same wherever and whenever it is played."""

    follow: Callable[[GameRow], bytes] | None = None
    """Takes notes on a finished game, in its worker."""

    def __init__(self, game: Game[Any], bots: Bots, seed: int) -> None:
        self.game = game
        self.bots = seated(game, bots)
        self.seating = seating_of(game)
        self.seed = whole(seed, "seed", 0)
        self.names = names = [bot.name for bot in self.bots]
        _check_names(self.bots)
        # A rotation that seats the same bots again would only repeat a game.
        self.rotations = next(n for n in range(1, len(names) + 1) if names[n:] + names[:n] == names)
        self.options = option_data(game.options)
        self.expansions = {expansion.name: expansion.version for expansion in game.expansions}
        # Hashed, so that runs with neighbouring seeds share no deals.
        self.first_seed = digest("deals", self.seed)
        defaults, given = option_data(type(game).options), given_options(game)
        self.changed = tuple(k for k, v in self.options.items() if k in given and v != defaults[k])
        self.editions = editions(game)
        self.identity = Identity(game, self.bots, self.seed)
        self.run = self.identity.run(self.options)

    def play(self, number: int, clock: Clock | None = None) -> GameRow:
        seed, bots = self.deal(number)
        referee = _Referee(bots, seed, clock)
        if clock:
            clock.begin_game(number)
        try:
            match = self.game.start(seed)
            referee.finish(match)
        except OutOfTime as late:
            return self.late_row(*late.args)
        except (Exception, SystemExit) as error:
            return self.row(number, referee.moves, error=referee.explain(error))
        result = match.result
        assert result is not None
        if not all(map(math.isfinite, result.scores)):
            return self.row(number, referee.moves, error="a score is not a finite number")
        return self.row(
            number,
            referee.moves,
            winners=tuple(map(index, result.winners)),
            scores=tuple(map(_plain, result.scores)),
            breakdown=tuple({k: _plain(v) for k, v in lines.items()} for lines in result.breakdown),
        )

    def late_row(self, late: Overrun) -> GameRow:
        who = f"{self.deal(late.number)[1][late.seat].name} in seat {late.seat}"
        took = f"took more than {late.limit:g} s over a move"
        error = f"{who} {took}" if late.thinking else f"the rules {took} of {who}"
        return self.row(late.number, late.moves, error=error)

    def row(self, number: int, moves: Sequence[int], **outcome: Any) -> GameRow:
        seed, bots = self.deal(number)
        return GameRow(
            format=FORMAT,
            run=self.run,
            number=number,
            game=self.game.name,
            rules=self.game.version,
            options=self.options,
            changed=self.changed,
            expansions=self.expansions,
            editions=self.editions,
            seed=seed,
            bots=tuple(bot.name for bot in bots),
            length=len(moves),
            moves=tuple([_text(self.game, move) for move in moves]),
            **outcome,
        )

    def deal(self, number: int) -> tuple[int, tuple[BotSpec, ...]]:
        """A game's seed, and its bots by seat."""
        deal, turn = divmod(number, self.rotations)
        return (self.first_seed + deal) % SEEDS, self.bots[turn:] + self.bots[:turn]


def _check_names(bots: Sequence[BotSpec]) -> None:
    """Figures go by name, so two functions under one name would be summed as one bot."""
    keywords: dict[str, dict[str, Any]] = {}
    for bot in bots:
        own = bot._keywords
        if any(map(callable, own.values())) and keywords.setdefault(bot.name, own) != own:
            raise BoardcoreError(
                f"two different bots are called {quoted(bot.name)}: give each a name of its own"
            )


class _Referee:
    """Asks the bots in turn, and knows whose fault an error is."""

    def __init__(self, bots: Sequence[BotSpec], seed: int, clock: Clock | None = None) -> None:
        self.specs = bots
        self.clock = clock
        self.rngs = [Rng(digest("bot", index(seed), seat)) for seat in range(len(bots))]
        self.moves: list[int] = []
        self.seat = 0
        self.thinking = False

    def finish(self, match: Match[Any]) -> None:
        bots = []
        self.thinking = True
        for seat, spec in enumerate(self.specs):
            self.seat = seat
            bots.append(spec())
        self.thinking = False
        serial, clock = compiled(match.game).codec.to_serial, self.clock
        while not match.over:
            if len(self.moves) >= MAX_ACTIONS:
                raise RulesError(f"the game has not ended after {MAX_ACTIONS:,} actions")
            self.seat = seat = match.to_act[0]
            turn = Turn(match, seat, self.rngs[seat])
            self.thinking = True
            action = self._timed(bots[seat].choose, turn) if clock else bots[seat].choose(turn)
            self.thinking = False
            if clock:
                self._timed(match.play, seat, action)
                clock.note(serial(action))
            else:
                match.play(seat, action)
            self.moves.append(serial(action))

    def _timed(self, call: Callable[..., Any], *arguments: object) -> Any:
        assert self.clock is not None
        self.clock.start(self.seat, self.thinking)
        try:
            return call(*arguments)
        finally:
            self.clock.stop()

    def explain(self, error: BaseException) -> str:
        who = f"{self.specs[self.seat].name} in seat {self.seat}"
        if self.thinking:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            text = (
                f"{who} raised {type(error).__name__} at {frame.filename}:{frame.lineno}: {error}"
            )
        elif isinstance(error, IllegalAction):
            text = f"{who} played illegally: {error}"
        else:
            cause = f": {error.__cause__}" if error.__cause__ else ""
            text = f"the rules failed: {error}{cause}"
        return " ".join(text.split())[:1000].encode(errors="backslashreplace").decode()


def _plain(points: float) -> int | float:
    """Rules may score in NumPy's numbers, which JSON does not take."""
    return index(points) if hasattr(points, "__index__") else float(points)


@lru_cache(maxsize=2**14)
def _text(game: Game[Any], serial: int) -> str:
    """On one line. Writing an action takes longer than playing it, so the texts are kept."""
    return " ".join(str(compiled(game).codec.from_serial(serial)).split())
