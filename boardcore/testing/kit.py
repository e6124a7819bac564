"""The conformance kit: which checks run, on which games."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count, islice
from typing import Any, Literal, get_args, get_origin

from msgspec import Struct

from boardcore import BoardcoreError, Game, LoadError, Match, from_json
from boardcore.bots import GreedyBot
from boardcore.bots.planning import check_weights
from boardcore.engine.loading import GameSource, find_game
from boardcore.engine.schema.annotations import field_types, unwrap
from boardcore.support.messages import quoted
from boardcore.testing import integrity, learning, repeating, sampling, secrecy
from boardcore.testing.coverage import Coverage, Reach
from boardcore.testing.failure import Broken, CheckFailed, require, setting
from boardcore.testing.pacing import Allowance, Pacer, now_and_then
from boardcore.testing.walk import MAX_ACTIONS, Check, Moment, walk

_SECONDS = 20
_MOST_GAMES = 50
_PLAIN_GAMES = 25
# However late it is, a run plays so many actions without the checks, and so many with them.
_PLAIN_ACTIONS, _FEWEST_ACTIONS = 3000, 300
_SECONDS_AN_ACTION = 0.004


class Checked(Struct, frozen=True):
    """What `check_game` covered."""

    settings: tuple[str, ...]
    """Each player count and choice of options."""
    games: int
    """How many were checked."""
    actions: int
    """How many of their actions had every check."""
    skipped: tuple[str, ...]
    """Checks that could not be made, with the reason."""
    unreached: tuple[str, ...] = ()
    """Each decision that those games never asked, and each class of action never played at one."""
    advice: tuple[str, ...] = ()
    """What is no fault in the rules but would hinder a bot or a learner."""


def check_game(
    game: GameSource | Game[Any],
    *,
    games: int | None = None,
    seed: int = 0,
    players: int | None = None,
    max_steps: int = MAX_ACTIONS,
    seconds: float | None = None,
    **options: Any,
) -> Checked:
    """Play seeded random games with every check on, and raise `CheckFailed` at the first fault.

    A loaded game is checked as it is. A name, path or class is checked at each player count, and
    again with each other value of each `Literal` or `bool` option; keywords fix some of these.
    Each setting gets `games` games. Without that, it gets its share of `seconds`, by default 20:
    at least one game and at most 50. When time is short, the checks skip some of the commonest
    actions, evenly through each game, and other processes replay only the first settings.
    """
    if games is not None and games < 1:
        raise BoardcoreError("check at least one game")
    if seconds is not None and not (isinstance(seconds, int | float) and seconds >= 0):
        raise BoardcoreError(f"seconds is a number from 0, not {quoted(seconds)}")
    if isinstance(game, Game) and (options or players):
        raise LoadError("a loaded game already has its players and options")
    allowance = allowance_for(games, seconds)
    loaded = [game] if isinstance(game, Game) else settings_of(game, players, options)
    return check_settings(loaded, games, seed, allowance, limit=max_steps)


def allowance_for(games: int | None, seconds: float | None) -> Allowance:
    """Make it before the settings are loaded, which takes some of the time."""
    return Allowance() if games else Allowance(_SECONDS if seconds is None else seconds)


def check_settings(
    loaded: list[Game[Any]],
    games: int | None,
    seed: int,
    allowance: Allowance,
    progress: Callable[[str], object] = str,
    limit: int = MAX_ACTIONS,
) -> Checked:
    played, coverage, pacer = 0, Coverage(loaded), Pacer(allowance)
    # Keep some for the advice and the other processes, which load each setting again.
    for_games = Allowance(allowance.left - min(allowance.seconds / 4, 1 + len(loaded) / 10))
    for number, game in enumerate(loaded):
        check_weights(GreedyBot(), game)
        share = for_games.part(1 / (len(loaded) - number))
        owed = _FEWEST_ACTIONS / len(loaded)
        for one in _seeds(game, seed, games, limit, coverage, share):
            length = coverage.lengths[game, one]
            least = min(owed, length) * _SECONDS_AN_ACTION
            try:
                _check_in_time(game, one, limit, pacer, share.part(1, least), length)
            except CheckFailed as failure:
                shortest = _shortest(failure, limit, was_paced=not games)
                raise shortest from shortest.__cause__
            played, owed = played + 1, owed - length
            if share.left <= 0 and owed <= 0:
                break
        progress(setting(game))
    largest = max(loaded, key=lambda game: game.players)
    lines = learning.advice(largest, seed, limit, coverage.lengths[largest, seed])
    advice = tuple(dict.fromkeys([*lines, *sampling.advice(largest, seed, limit)]))
    skipped: tuple[str, ...] = ()
    if not repeating.check_elsewhere([(game, seed) for game in loaded], allowance):
        skipped += ("seeds in other processes, which cannot import the game's class",)
    names = tuple(map(setting, loaded))
    return Checked(names, played, pacer.checked, skipped, coverage.unreached(), advice)


def _seeds(
    game: Game[Any],
    first: int,
    games: int | None,
    limit: int,
    coverage: Coverage,
    allowance: Allowance,
) -> Iterator[int]:
    """Those to check. Cheap games find the rarer stalls, and show which seeds reach the most."""
    seeds, for_plain_games = count(first), allowance.part(1 / 5)
    unchecked: dict[int, Reach] = {}
    for one in islice(seeds, _PLAIN_GAMES):
        unchecked[one] = coverage.of(game, one, limit)
        if for_plain_games.left <= 0 and sum(coverage.lengths.values()) >= _PLAIN_ACTIONS:
            break
    for number in range(games or _MOST_GAMES):
        one = first + number if games else coverage.freshest(unchecked)
        coverage.add(unchecked.pop(one))
        yield one
        later = next(seeds)
        unchecked[later] = coverage.of(game, later, limit)


def check_play(game: Game[Any], seed: int) -> Match[Any]:
    """Play one random game, checking at every step that no component is lost or out of place."""
    return walk(game, seed, [integrity.components_are_conserved])


def check_saves(game: Game[Any], seed: int) -> None:
    """Check that a match that is saved and restored at every decision ends the same."""
    ending = walk(game, seed)
    history = ending.history
    match = game.start(seed)
    try:
        for seat, action in history:
            match = from_json(match.to_json(), game=game)
            match.play(seat, action)
        require(match.to_json() == ending.to_json(), "saves round-trip", "it ends otherwise")
    except (Broken, BoardcoreError) as error:
        replay = [(seat, str(action)) for seat, action in match.history]
        raise CheckFailed("saves round-trip", error.args[-1], game, seed, replay) from None


def check_seeds(game: Game[Any], seeds: Sequence[int]) -> None:
    """Check that seeds give the same games again, here and under other hash seeds."""
    for seed in seeds:
        repeating.check_here(game, seed, MAX_ACTIONS, Allowance(), 0)
    if not repeating.check_elsewhere([(game, seed) for seed in seeds], Allowance()):
        raise BoardcoreError(f"another process cannot import {type(game).__qualname__}")


def check_secrecy(game: Game[Any], seed: int) -> None:
    """Check, at every step of one random game, that no viewer learns what it has not seen."""
    walk(game, seed, _secrecy_checks(game, seed))


def _secrecy_checks(game: Game[Any], seed: int) -> list[Check]:
    def opening(moment: Moment) -> None:
        if moment.number == 0:
            secrecy.opening_leaks_nothing(game, seed)

    return [opening, secrecy.samples_match, secrecy.moves_leak_nothing]


def settings_of(source: GameSource, players: int | None, fixed: dict[str, Any]) -> list[Game[Any]]:
    cls = find_game(source)
    variants: list[dict[str, Any]] = [{}]
    for name, annotation in field_types(cls.options.__class__).items():
        hint, _ = unwrap(annotation)
        if name not in fixed and (hint is bool or get_origin(hint) is Literal):
            values = (False, True) if hint is bool else get_args(hint)
            variants += [{name: v} for v in values if v != getattr(cls.options, name)]
    loaded, refusals = [], []
    counts = sorted(cls.player_counts) if players is None else [players]
    for variant in variants:
        for number in counts:
            try:
                loaded.append(cls(number, **fixed, **variant))
            except LoadError as error:  # not every option suits every player count
                refusals.append(error)
    if not loaded:
        raise refusals[0]
    return loaded


def check_one(game: Game[Any], seed: int, limit: int) -> None:
    """Make every check at every action of one game."""
    _check_in_time(game, seed, limit, Pacer(Allowance()), Allowance(), 0)


def _check_in_time(
    game: Game[Any], seed: int, limit: int, pacer: Pacer, allowance: Allowance, length: int
) -> None:
    length = repeating.check_here(game, seed, limit, allowance.part(1 / 4), length)

    def times(number: int, check: Check) -> Check:
        return now_and_then(check, length // number + 1, seed)

    # Cheap checks go first, as each later one assumes that these hold.
    checks = [
        integrity.actions_round_trip,
        integrity.listed_actions_are_accepted,
        integrity.moves_go_through_the_table,
        integrity.scores_keep_their_bounds,
        times(100, integrity.others_are_refused),
        times(100, integrity.order_of_answers_is_irrelevant),
        *_secrecy_checks(game, seed),
        times(5, pacer.rationed(integrity.saves_round_trip)),
    ]
    if repeating.can_be_pickled(game):
        checks.append(times(2, pacer.rationed(integrity.pickles_round_trip)))
    walk(game, seed, [pacer.paced(checks, length, allowance.part(1))], limit)


def _shortest(failure: CheckFailed, limit: int, was_paced: bool) -> CheckFailed:
    """Look among a few more seeds for the same fault with a shorter replay."""

    def fault_of(seed: int) -> CheckFailed | None:
        try:
            check_one(failure.game, seed, limit)
        except CheckFailed as fault:
            return fault
        return None

    if failure.rule == "games end":
        return failure
    if was_paced:  # it may have begun at an action that was skipped
        failure = fault_of(failure.seed) or failure
    for seed in range(failure.seed + 1, failure.seed + 6):
        if len(failure.replay) <= 12:
            break
        other = fault_of(seed)
        if other and other.rule == failure.rule and len(other.replay) < len(failure.replay):
            failure = other
    return failure
