"""Tables that start elsewhere than usual, for tests: before the flow, or part of the way in."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from boardcore.engine.flow.frames import Frame, Site, make_frame
from boardcore.engine.flow.nodes import EachPlayer, FinishingTurns
from boardcore.engine.game import Game
from boardcore.engine.moves.events import Started
from boardcore.engine.play.match import Match, from_table, laid_out
from boardcore.engine.play.table import assemble
from boardcore.engine.program.program import Program
from boardcore.engine.rng import Rng
from boardcore.engine.saves.snapshot import problems
from boardcore.errors import BoardcoreError, RulesError
from boardcore.support.messages import blame, one_of


def started_at(
    game: Game[Any], state: Any, rng: Rng, at: str, seat: int | None, counts: dict[str, int]
) -> Match[Any]:
    engine = game._engine
    engine.layout.check_shape(state)
    for problem in problems(game, state):
        raise BoardcoreError(f"that position is impossible: {problem}")
    steps = [0] * game.players
    table = assemble(engine, engine.copier(state), rng, [], steps, [], None)
    route = _route(engine.program, at)
    if route[-1].name in counts and route[-1].children:  # start at that time round
        route.append(route[-1].children[0])
    game.catch_up(table.state, counts, set(_before(route)))
    table._stack.extend(_frames(route, table, seat, counts))
    if zone := table._known.contradicted(table.state):
        raise BoardcoreError(f"that position is impossible: {zone} cannot hold that")
    try:
        table._run()
    except Exception as error:
        raise blame(game.name, error) from error
    return from_table(table)


def before_the_flow(game: Game[Any], seed: int) -> Match[Any]:
    """As `setup` leaves it. Nothing can be played until `begin_the_flow`."""
    rng = Rng(seed)
    return from_table(laid_out(game._engine, game.setup(rng), rng))


def begin_the_flow(match: Match[Any]) -> bool:
    try:
        match._table._run()
    except Exception as error:
        raise blame(f"{match.game.name}, in a sample", error) from error
    return True


def _route(program: Program, at: str) -> list[Site]:
    route = [program.root]
    if not at:
        return [*route, program.root.children[0]]
    starts = [path for path in program.sites if path[:1] not in "@"]
    paths = [path for path in starts if f"/{path}".endswith(f"/{at}")]
    if len(paths) != 1:
        what = "several steps" if paths else "no step"
        by_depth = sorted(starts, key=lambda path: path.count("/"))
        known = one_of(at, paths or dict.fromkeys(program.sites[p].name for p in by_depth))
        raise RulesError(f"the flow has {what} named {at!r}: {known}")
    while route[-1].path != paths[0]:
        route += [c for c in route[-1].children if f"{paths[0]}/".startswith(f"{c.path}/")][:1]
    return route


def _frames(route: list[Site], table: Any, seat: int | None, counts: dict[str, int]) -> list[Frame]:
    for name in sorted(counts.keys() - {site.name for site in route[:-1]}):
        raise RulesError(f"{route[-1].path} is not inside a node named {name!r}")
    frames = []
    turn = None
    for site, child in pairwise(route):
        waiting: tuple[int, ...] = ()
        count = 1
        if site.sets_seat:
            order = getattr(site.step, "order", None)
            waiting = tuple(order(table)) if order else table.seats
            if seat is not None and seat not in waiting:
                raise RulesError(f"seat {seat} has no turn in {site.path}")
            cut = 0 if seat is None else waiting.index(seat)
            waiting = waiting[cut:] + (() if isinstance(site.step, EachPlayer) else waiting[:cut])
            turn = waiting[0]
            count += cut * isinstance(site.step, FinishingTurns)  # it tells rounds by the count
        done = site.children.index(child) - (child is route[-1])
        frames.append(make_frame(site, done, counts.get(site.name, count), turn, waiting, False))
        frames[-1]._started = Started(site.step.name, turn) if site.effect else None
    return frames


def _before(route: list[Site]) -> Iterator[str]:
    for site, child in pairwise(route):
        pending = list(site.children[: site.children.index(child)])
        while pending:
            skipped = pending.pop()
            yield skipped.name
            pending += skipped.children
