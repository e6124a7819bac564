"""Reads the moves of a row of format 1, which are the action ids of release 1.0 or 1.1.

Those releases numbered the kinds of action in two runs, each sorted by tag: first the kinds of the
flow and of the decisions that the game listed, and then those that they found in its rules. A game
may have more kinds today. A row records none of this, so a search finds it.

The row is replayed, and an id that is in no kind so far starts a guess: it is some legal action,
which says where the ids of that action's kind start. The guess is kept if the kinds that are not
placed yet can fill the gaps between those that are. It is taken back if a later move is illegal, or
if the match ends otherwise than the row.

Now and then two numberings fit, as when a kind was played once and to no effect. Today's then comes
first, since it was most games'; next one that needs no kind but those played; then the nearest to
today's. What one row has shown is tried first for the other rows of its run.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from boardcore import Action, DataError, Game, IllegalAction, Match, RulesError
from boardcore.engine.inspection import compiled, start_as_format_1

_MOST_GUESSES = 5_000

Starts = Mapping[int, int]
"""The first id of some kinds of action. A kind goes by its place in the order of tags."""


class _Fit(NamedTuple):
    starts: Starts
    match: Match[Any]
    """At the row's end."""


def old_actions(
    game: Game[Any],
    run: str,
    seed: int,
    ids: Sequence[int],
    ends_well: Callable[[Match[Any]], bool],
) -> list[Action]:
    """What the ids stood for. `ends_well` says whether a match has ended as the row did."""
    search, known = _NumberingSearch(game, seed, ids, ends_well), _known_starts(game, run)
    fit = (search.likeliest(dict(known)) if known else None) or search.likeliest({})
    if fit is None:
        raise DataError(
            "no numbering of the game's actions makes each of its moves legal and gives its result"
        )
    known.clear()
    known.update(fit.starts)
    return [action for _, action in fit.match.history]


@lru_cache(maxsize=16)
def _known_starts(game: Game[Any], run: str) -> dict[int, int]:
    """What a run's rows have shown so far."""
    return {}


class _NumberingSearch:
    def __init__(
        self,
        game: Game[Any],
        seed: int,
        ids: Sequence[int],
        ends_well: Callable[[Match[Any]], bool],
    ) -> None:
        self.game, self.seed, self.ids, self.ends_well = game, seed, ids, ends_well
        self.codec = compiled(game).codec
        self.sizes = [kind.size for kind in self.codec.kinds]
        self.guesses_left = _MOST_GUESSES

    def likeliest(self, known: Starts) -> _Fit | None:
        """Of the numberings that have these starts and fit the row."""
        fits = []
        for fit in self._fits(start_as_format_1(self.game, self.seed, len(self.ids)), 0, known):
            if not self._distance(fit.starts):
                return fit
            fits.append(fit)
        return min(fits, key=self._unlikeliness, default=None)

    def _distance(self, starts: Starts) -> int:
        """From today's numbering."""
        return sum(abs(start - self.codec.starts[kind]) for kind, start in starts.items())

    def _unlikeliness(self, fit: _Fit) -> tuple[bool, int]:
        end = max(start + self.sizes[kind] for kind, start in fit.starts.items())
        has_gaps = end > sum(self.sizes[kind] for kind in fit.starts)
        return has_gaps, self._distance(fit.starts)

    def _fits(self, match: Match[Any], played: int, starts: Starts) -> Iterator[_Fit]:
        try:
            for step in range(played, len(self.ids)):
                if match.over:
                    return
                if (action := self._action(self.ids[step], starts)) is None:
                    for more in self._guesses(match, self.ids[step], starts):
                        yield from self._fits(match.clone(), step, more)
                    return
                match.play(match.to_act[0], action)
        except (IllegalAction, RulesError):
            return
        if self.ends_well(match):
            yield _Fit(starts, match)

    def _action(self, number: int, starts: Starts) -> Action | None:
        for kind, start in starts.items():
            if start <= number < start + self.sizes[kind]:
                return self.codec.kinds[kind].at(number - start)
        return None

    def _guesses(self, match: Match[Any], number: int, starts: Starts) -> Iterator[Starts]:
        """Each way to place one more kind so that this id is legal, the nearest to today first."""
        unplaced = {cls: kind for kind, cls in enumerate(self.codec.classes) if kind not in starts}
        guesses = []
        for action in match.actions(match.to_act[0]):
            if (kind := unplaced.get(type(action))) is not None:
                start = number - self.codec.kinds[kind].offset(action)
                if 0 <= start <= self.codec.size - self.sizes[kind]:
                    guesses.append({kind: start})
        for guess in sorted(guesses, key=self._distance):
            if self.guesses_left and self._is_possible(more := {**starts, **guess}):
                self.guesses_left -= 1
                yield more

    def _is_possible(self, starts: Starts) -> bool:
        """Whether the other kinds can fill each gap, with the second run beginning in at most one.

        The gaps are judged apart, so this also passes a few numberings that use a kind twice.
        """
        others = {kind: size for kind, size in enumerate(self.sizes) if kind not in starts}
        second_run = False
        for left, right in pairwise([-1, *sorted(starts, key=starts.__getitem__)]):
            gap = starts[right] - (starts[left] + self.sizes[left] if left >= 0 else 0)
            between = tuple(size for kind, size in others.items() if left < kind < right)
            if left < right and _adds_up(between, gap):
                continue
            around = tuple(size for kind, size in others.items() if kind > left or kind < right)
            if second_run or not _adds_up(around, gap):
                return False
            second_run = True
        return True


@lru_cache(maxsize=2**12)
def _adds_up(sizes: tuple[int, ...], total: int) -> bool:
    """Whether some of the sizes add up to the total."""
    missing, rest = {total}, sum(sizes)
    for size in sorted(sizes, reverse=True):
        rest -= size
        missing = {left for each in missing for left in (each, each - size) if 0 <= left <= rest}
    return 0 in missing
