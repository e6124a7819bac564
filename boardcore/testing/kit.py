"""The conformance kit: which checks run, on which games."""

import pickle
import random
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from itertools import count, islice
from typing import Any, Literal, get_args, get_origin

from msgspec import Struct

from boardcore import BoardcoreError, Game, LoadError, Match, from_json
from boardcore.engine.inspection import compiled, fingerprint
from boardcore.engine.loading import GameSource, find_game
from boardcore.engine.schema.annotations import field_types
from boardcore.support.messages import quoted
from boardcore.testing import integrity, learning, sampling, secrecy
from boardcore.testing.coverage import Coverage, Reach
from boardcore.testing.elsewhere import signature, signatures_elsewhere
from boardcore.testing.failure import Broken, CheckFailed, require, setting
from boardcore.testing.pacing import Pacer
from boardcore.testing.walk import MAX_ACTIONS, Check, Moment, walk

SEEDS_REPEAT = "a seed always gives the same game"
_SECONDS_FOR_THE_REST = 2  # for the other processes and the advice
_MOST_GAMES = 50
_PLAIN_GAMES = 25
SECONDS = 20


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
    at least one game and at most 50. When time is short, the dearer checks skip some actions.
    """
    if games is not None and games < 1:
        raise BoardcoreError("check at least one game")
    if seconds is not None and not isinstance(game, Game):
        cls = find_game(game)
        if "seconds" in (*cls.options.__struct_fields__, *cls.tables):  # the game's own comes first
            options["seconds"], seconds = seconds, None
    if seconds is not None and not (isinstance(seconds, int | float) and seconds >= 0):
        raise BoardcoreError(f"seconds is a number from 0, not {quoted(seconds)}")
    if isinstance(game, Game) and (options or players):
        raise LoadError("a loaded game already has its players and options")
    loaded = [game] if isinstance(game, Game) else settings_of(game, players, options)
    return check_settings(loaded, games, seed, limit=max_steps, seconds=seconds)


def check_settings(
    loaded: list[Game[Any]],
    games: int | None,
    seed: int,
    progress: Callable[[str], object] = str,
    limit: int = MAX_ACTIONS,
    seconds: float | None = None,
) -> Checked:
    played, coverage, pacer = 0, Coverage(loaded), Pacer()
    seconds = SECONDS if seconds is None else seconds
    end = time.monotonic() + seconds - min(seconds / 3, _SECONDS_FOR_THE_REST)
    for number, game in enumerate(loaded):
        now = time.monotonic()
        deadline = None if games else now + (end - now) / (len(loaded) - number)
        for one in _seeds(game, seed, games, limit, coverage, deadline, pacer):
            try:
                check_one(game, one, limit, pacer, deadline)
            except CheckFailed as failure:
                shortest = _shortest(failure, one + 1, limit)
                raise shortest from shortest.__cause__
            played += 1
        progress(setting(game))
    skipped: tuple[str, ...] = ()
    if not _check_elsewhere([(game, seed) for game in loaded]):
        skipped += ("seeds in other processes, which cannot import the game's class",)
    largest = max(loaded, key=lambda game: game.players)
    lines = [*learning.advice(largest, seed, limit), *sampling.advice(largest, seed, limit)]
    advice = tuple(dict.fromkeys(lines))
    names = tuple(map(setting, loaded))
    return Checked(names, played, pacer.checked, skipped, coverage.unreached(), advice)


def _seeds(
    game: Game[Any],
    first: int,
    games: int | None,
    limit: int,
    coverage: Coverage,
    deadline: float | None,
    pacer: Pacer,
) -> Iterator[int]:
    """Those to check. Cheap games find the rarer stalls, and show which seeds reach the most."""
    began, seeds = time.monotonic(), count(first)
    unchecked: dict[int, Reach] = {}
    for one in islice(seeds, _PLAIN_GAMES):
        unchecked[one] = coverage.of(game, one, limit)
        if deadline and pacer.has_begun and 4 * (time.monotonic() - began) > deadline - began:
            break
    for number in range(games or _MOST_GAMES):
        one = first + number if games else coverage.freshest(unchecked)
        coverage.add(unchecked.pop(one))
        yield one
        if deadline and pacer.has_begun and time.monotonic() >= deadline:
            return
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
        _check_repeats(game, seed, MAX_ACTIONS)
    if not _check_elsewhere([(game, seed) for seed in seeds]):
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
    for name, hint in field_types(cls.options.__class__).items():
        values = get_args(hint) if get_origin(hint) is Literal else (False, True) * (hint is bool)
        if name not in fixed:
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


def check_one(
    game: Game[Any],
    seed: int,
    limit: int,
    pacer: Pacer | None = None,
    deadline: float | None = None,
) -> None:
    # Cheap checks go first, as each later one assumes that these hold.
    _check_awaits(game, seed, limit)
    length = _check_repeats(game, seed, limit)

    def now_and_then(check: Check, times: int) -> Check:
        gap = length // times + 1

        def sometimes(moment: Moment) -> None:
            if moment.match.over or (moment.number + seed) % gap == 0:
                check(moment)

        return sometimes

    checks = [
        integrity.actions_round_trip,
        integrity.listed_actions_are_accepted,
        integrity.moves_go_through_the_table,
        integrity.scores_keep_their_bounds,
        now_and_then(integrity.others_are_refused, 100),
        now_and_then(integrity.order_of_answers_is_irrelevant, 100),
        *_secrecy_checks(game, seed),
        now_and_then(integrity.saves_round_trip, 5),
    ]
    if _pickles(game):
        checks.append(now_and_then(integrity.pickles_round_trip, 2))
    walk(game, seed, [(pacer or Pacer()).paced(checks, length, deadline)], limit)


def _check_awaits(game: Game[Any], seed: int, limit: int) -> None:
    """Loading finds most forgotten awaits. Of the rest, Python gives only a warning."""

    def heed(moment: Moment) -> None:
        for each in caught:
            if str(each.message).endswith("was never awaited"):
                raise Broken(
                    "rules are awaited",
                    f"{each.filename}:{each.lineno}: {each.message}: await it, or queue it",
                )

    if compiled(game).program.rules.by_name:
        with warnings.catch_warnings(record=True) as caught:
            warnings.filterwarnings("always", "coroutine .* was never awaited")
            walk(game, seed, [heed], limit)


def _check_repeats(game: Game[Any], seed: int, limit: int) -> int:
    """Play a game twice, and return its length."""
    untouched = random.getstate()
    trail: list[bytes] = []

    def record(moment: Moment) -> None:
        trail.append(fingerprint(moment.match))

    def compare(moment: Moment) -> None:
        same = trail[moment.number : moment.number + 1] == [fingerprint(moment.match)]
        require(
            same, SEEDS_REPEAT, "it differs when played again: is anything kept outside the state?"
        )

    def own_chance_only(moment: Moment) -> None:
        if moment.number < 200 or moment.match.over:
            require(
                random.getstate() == untouched,
                SEEDS_REPEAT,
                "the rules use the global `random`: use t.rng, or the rng given to setup()",
            )

    walk(game, seed, [own_chance_only, integrity.components_are_conserved, record], limit)
    walk(game, seed, [compare], limit)
    return len(trail) - 1


def _pickles(game: Game[Any]) -> bool:
    try:
        pickle.dumps(game)
    except (pickle.PicklingError, AttributeError):
        return False
    return True


def _check_elsewhere(runs: list[tuple[Game[Any], int]]) -> bool:
    """Whether the games could be played in other processes; they must come out the same."""
    if not all(_pickles(game) for game, _ in runs):
        return False
    here = [signature(*run) for run in runs]
    for hash_seed in (1, 2):
        there = signatures_elsewhere(runs, hash_seed)
        if there is None:
            return False
        for (game, seed), ours, theirs in zip(runs, here, there, strict=True):
            if ours != theirs:
                problem = "it differs in another process: does it rely on a set's order, or hash()?"
                raise CheckFailed(SEEDS_REPEAT, problem, game, seed, [])
    return True


def _shortest(failure: CheckFailed, first_seed: int, limit: int) -> CheckFailed:
    """Look among a few more seeds for the same fault with a shorter replay."""
    if failure.rule == "games end":
        return failure
    for seed in range(first_seed, first_seed + 5):
        if len(failure.replay) <= 12:
            break
        try:
            check_one(failure.game, seed, limit)
        except CheckFailed as other:
            if other.rule == failure.rule and len(other.replay) < len(failure.replay):
                failure = other
    return failure
