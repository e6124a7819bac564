"""Drawing a tiling so that each is exactly as likely as any other.

A search can be recorded as a diagram, with a node for each state from which it can finish, and a
link for each piece laid. Counting the paths from each node, in whole numbers of any size, gives
every path a number. A uniform number is then a uniform path.

The *exact* diagram has one path for each tiling. It suits a crowded board, but on an open one it is
vast, as its states remember every cell that a piece happened to cover.

The *rough* diagram remembers only the cells that must be covered. Its search covers those, blind to
clashes anywhere else. Each piece that is still owed then gets a link that stands for all of its
placements that cover none of them. So a path is a proposal, in which pieces may overlap or touch:
we draw paths until one has no clash. Every tiling is such a path. To give each the same number of
paths, a link that lays one of n equal pieces still owed counts n times, as if they had names. A
tiling then has one path for each way to name its pieces, which is the same number for all. So the
first path without a clash is uniform. Plain rejection would also have to cover the required cells
by luck, which is what makes it hopeless once there are a few.

Which diagram is cheaper cannot be told beforehand, so they race, with budgets that double. The
exact one wins by being finished, and the rough one by yielding a few tilings in a trial. That also
settles a problem with no tiling: one of the diagrams turns out to be empty. The trial has a fixed
seed, so the winner depends on the problem alone, and the caller's seed alone decides the tiling.

A limit is checked only between proposals, so giving up favours no tiling.
"""

from boardcore.errors import GridError

from .._input import WorkLimitExceeded
from ._cover import Cover
from ._diagram import Diagram
from ._problem import Problem
from ._search import Recorder

# Steps. Compiling the exact problem costs about as much, so the rough one gets this start.
FIRST_BUDGET = 1 << 14
# One success could be luck, and would commit every later draw to a long wait.
SUCCESSES = 2


def choose_diagram(problem: Problem, limit: int | None) -> Diagram:
    """The winner of the race."""
    # With no optional cells the two are the same, but for the names.
    racers = [_Racer(problem, rough=True)] if problem.usable != problem.free else []
    racers.append(_Racer(problem, rough=False))
    budget, spent = FIRST_BUDGET, 0
    while True:
        for racer in racers[:]:
            allowed = budget
            if limit is not None:  # each gets a share of what is left, rounded up
                allowed = min(budget, -((spent - limit) // len(racers)))
            try:
                winner = racer.advance(allowed)
            except GridError:  # it is too large for memory, which the other may not be
                racers.remove(racer)
                if not racers:
                    raise
                continue
            if winner is not None:
                return winner
            spent += allowed
        if limit is not None and spent >= limit:
            raise WorkLimitExceeded(f"the search for tilings passed its limit of {limit} steps")
        budget *= 2


class _Racer:
    def __init__(self, problem: Problem, rough: bool) -> None:
        self.problem, self.rough = problem, rough
        self.recorder: Recorder | None = None
        self.trials = self.successes = 0

    def advance(self, steps: int) -> Diagram | None:
        """Work for up to that many more steps, and give its diagram if it has won."""
        if self.recorder is None:
            self.recorder = Recorder(Cover(self.problem, self.rough))
        diagram, steps = self.recorder.advance(steps)
        if not diagram or not self.rough:
            return diagram
        self.trials += 1
        self.successes += diagram.successes(self.trials, steps, SUCCESSES - self.successes)
        return diagram if self.successes == SUCCESSES else None
