"""The score so far, and what an action would add to it, from no more than one seat knows.

`score` may read secrets. So it is given a state in which to touch a zone that the seat cannot see
is to stop. If it gets through, every sample would give the same. If not, it is given some samples,
and a line on which they differ is not known.
"""

from collections.abc import Mapping, Sequence
from enum import EnumType
from functools import cached_property, lru_cache
from typing import Any, NoReturn

import boardcore as bc
from boardcore import Text
from boardcore.engine.inspection import table_of, zones
from boardcore.engine.play.seeing.masking import masked
from boardcore.interaction.widgets import Gain, GoalProgress, RunningScore, ScoreLine
from boardcore.language.text import COMMA, SEMICOLON
from boardcore.language.voice import Voice, voice_cache
from boardcore.render.compose import line_title
from boardcore.render.lettering import clean
from boardcore.render.secret_values import entry_form
from boardcore.support.messages import blame

SAMPLES = 12
SAMPLES_OF_A_GAIN = 6
Lines = Mapping[str, float | None]


class _Touched(BaseException):
    """It is no `Exception`, so that a game cannot swallow it."""


class _Untouchable:
    """Stands for a zone that the viewer cannot see."""

    def __init__(self, *known: object) -> None:
        pass

    def _touch(self, *arguments: object) -> NoReturn:
        raise _Touched

    __getattr__ = __eq__ = __hash__ = __bool__ = __len__ = __iter__ = __repr__ = _touch


@lru_cache(maxsize=256)
def _can_be_read_untouched(game: bc.Game[Any]) -> bool:
    """Whether it hides a value that may be tested with `is` or a pattern, unknown to any object."""
    hidden = (zone for zone in zones(game) if zone.single and isinstance(zone.mark, bc.Hidden))
    forms = (each for zone in hidden for each in entry_form(game, zone).within())
    return any(
        form.kind in ("tuple", "struct", "member")
        or isinstance(form.type, EnumType)
        or form.type is bool
        for form in forms
    )


class Reckoner:
    """Scores one position for one viewer."""

    def __init__(self, match: bc.Match[Any], viewer: int | None) -> None:
        self.match, self.game, self.viewer = match, match.game, viewer
        self._open: dict[int, Lines | None] = {}

    @cached_property
    def _state(self) -> Any:
        viewer = self.game.players if self.viewer is None else self.viewer
        return masked(table_of(self.match), viewer, _Untouchable)

    def openly(self, seat: int) -> Lines | None:
        """A seat's lines, if they rest on nothing that the viewer cannot see."""
        if seat not in self._open:
            self._open[seat] = None
            try:
                if not _can_be_read_untouched(self.game):
                    self._open[seat] = dict(self.game.score(self._state, seat))
            except (_Touched, Exception):
                pass  # The samples will tell whether it was for want of a secret.
        return self._open[seat]

    def own_lines(self, seat: int) -> Lines | None:
        """None if the game cannot be scored before its end, or cannot be sampled."""
        if (lines := self.openly(seat)) is not None:
            return lines
        try:
            deals = (self.match.resample(seat, seed) for seed in range(SAMPLES))
            return _agreed([self.game.score(deal.state, seat) for deal in deals])
        except Exception:
            return None


def _agreed(sheets: Sequence[Mapping[str, float]]) -> Lines:
    names = dict.fromkeys(name for sheet in sheets for name in sheet)
    found = {name: {sheet.get(name, 0) for sheet in sheets} for name in names}
    return {name: points.pop() if len(points) == 1 else None for name, points in found.items()}


def total_of(lines: Lines | None) -> float | None:
    if not lines or None in lines.values():
        return None
    return _rounded(sum(points or 0 for points in lines.values()))


def _rounded(points: float) -> float:
    """As a number of Python's own, since it may be a bool or one of NumPy's."""
    return int(points) if points == int(points) else round(float(points), 2)


def running_score(reckoner: Reckoner, view: bc.View[Any], voice: Voice) -> RunningScore | None:
    game = reckoner.game
    if view.seat is None or view.result or not (lines := reckoner.own_lines(view.seat)):
        return None
    try:
        goals = tuple(game.describe_goals(view))
    except Exception as error:
        raise blame(game.name, error) from error
    return _running_score(voice, game, tuple(lines.items()), goals)


@voice_cache(4096)
def _running_score(
    voice: Voice,
    game: bc.Game[Any],
    lines: tuple[tuple[str, float | None], ...],
    goals: tuple[bc.Goal, ...],
) -> RunningScore:
    def line(name: str, points: float | None) -> ScoreLine:
        return ScoreLine(
            name=str(name),
            title=clean(voice(Text.capital(line_title(game, name)))),
            help=clean(voice(game.about_score.get(name, bc.About()).help)),
            points=None if points is None else _rounded(points),
            goals=[_progress(voice, goal) for goal in goals if goal.line == name],
        )

    return RunningScore(total=total_of(dict(lines)), lines=[line(*each) for each in lines])


@voice_cache(4096)
def _progress(voice: Voice, goal: bc.Goal) -> GoalProgress:
    title, help = clean(voice(goal.title)), clean(voice(goal.help))
    points = _rounded(goal.points)
    return GoalProgress(title=title, help=help, have=goal.have, need=goal.need, points=points)


def gain_of(
    match: bc.Match[Any], seat: int, action: bc.Action, spot: str, voice: Voice
) -> Gain | None:
    """Only the lines and the goals that would change alike in every sample."""
    game, changes, outcomes = match.game, [], []
    try:
        goals = set(game.describe_goals(match.view(seat)))
        for seed in range(SAMPLES_OF_A_GAIN):
            deal = match.resample(seat, seed)
            before = dict(game.score(deal.state, seat))
            deal.play(seat, action)
            after = game.score(deal.state, seat)
            changes.append({n: after.get(n, 0) - before.get(n, 0) for n in {**before, **after}})
            outcomes.append(list(game.describe_goals(deal.view(seat))) if goals else [])
    except Exception:
        return None  # A fault is for the real move to report.
    sure = {name: _rounded(points) for name, points in _agreed(changes).items() if points}
    total = _rounded(sum(sure.values()))
    lines = COMMA.join(
        Text("{line} {points}", line=line_title(game, name), points=f"{points:+}")
        for name, points in sure.items()
    )
    told = [Text("{total}: {lines}", total=f"{total:+}", lines=lines)] if sure else []
    told += [
        Text("{goal} {have}/{need}", goal=goal.title, have=goal.have, need=goal.need)
        for goal in outcomes[0]
        if goal.need and goal not in goals and all(goal in others for others in outcomes)
    ]
    return Gain(spot=spot, points=total, text=clean(voice(SEMICOLON.join(told))))
