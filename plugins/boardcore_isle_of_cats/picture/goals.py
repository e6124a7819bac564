"""How far a player has got with each lesson, and the sister's column of the score sheet."""

from collections.abc import Callable, Iterator

import boardcore as bc
from boardcore import Text
from boardcore.grid import CellSet

from ..components import COLOURS, Colour
from ..rules.boat import Boat
from ..rules.lessons import BEDROOMS, CAPTAINS_ROOMS, DINING_ROOM, LESSONS
from ..rules.scoring import boat_of, lesson_points, sisters_sheet
from ..state import Game, State
from .cards import what_it_does
from .names import title_of

Measure = Callable[[Boat], tuple[int, int]]
"""Gives what a boat has, and what a lesson needs."""


def filled(boat: Boat, cells: CellSet) -> tuple[int, int]:
    return len(cells & boat.covered), len(cells)


def empty(boat: Boat, cells: CellSet) -> tuple[int, int]:
    return len(cells - boat.covered), len(cells)


def cats_of(colour: Colour, needed: int) -> Measure:
    return lambda b: (len(b.cats_of(colour)), needed)


MEASURES: dict[str, Measure] = {
    "full-edge": lambda b: filled(b, b.plan.grid.edge),
    "full-middle-row": lambda b: filled(b, b.plan.grid.row(b.plan.grid.height // 2)),
    "full-captains-rooms": lambda b: filled(b, b.plan.room(CAPTAINS_ROOMS)),
    "no-rats": lambda b: filled(b, b.plan.rats),
    "empty-bedrooms": lambda b: empty(b, b.plan.room(BEDROOMS)),
    "empty-dining-room": lambda b: empty(b, b.plan.room(DINING_ROOM)),
    "fifteen-cats": lambda b: (len(b.cats), 15),
    "twenty-cats": lambda b: (len(b.cats), 20),
    "three-of-each": lambda b: (sum(min(3, len(b.cats_of(c))) for c in COLOURS), 3 * len(COLOURS)),
    "colours-on-edge": lambda b: (len({cat.colour for cat in b.on_edge(b.cats)}), len(COLOURS)),
    "three-baskets": lambda b: (b.baskets, 3),
    "five-rats": lambda b: (len(b.visible_rats), 5),
    "six-lessons": lambda b: (b.lessons, 6),
    "five-treasures": lambda b: (len(b.treasures), 5),
    "five-fish": lambda b: (min(b.fish, 5), 5),
    "third-family": lambda b: (min(len(b.families), 3), 3),
    **{f"five-{colour}": cats_of(colour, 5) for colour in COLOURS},
}
"""For the lessons that have a mark to reach. The others score as they go."""
_BY_RULE = {id(LESSONS[name]): measure for name, measure in MEASURES.items()}


def lessons(game: Game, view: bc.View[State]) -> Iterator[bc.Goal]:
    state, seat = view.state, view.seat
    assert seat is not None
    held = {"private_lessons": state.players[seat].lessons, "public_lessons": state.public_lessons}
    if not any(held.values()):
        return
    boat = boat_of(game, state, seat)
    for line, numbers in held.items():
        for number in numbers:
            card, colour = game.cards[number], state.named_colours.get(number)
            title, measure = title_of(card), _BY_RULE.get(id(card.rule))
            if colour:
                title = Text("{title} ({colour})", title=title, colour=colour)
                if card.rule is LESSONS["three-named"]:
                    measure = cats_of(colour, 3)
            have, need = measure(boat) if measure else (0, 0)
            points = lesson_points(game, state, boat, number)
            yield bc.Goal(line, title, what_it_does(card), have, need, points)


def sisters_column(game: Game, state: State) -> dict[str, dict[str, float]]:
    if state.sister is None:
        return {}
    sheet = sisters_sheet(game, state)
    lines: dict[str, float] = {Text("your cats, by her colours"): sheet["colours"]}
    for number, points in sheet["lessons"].items():
        line = Text("her lesson: {title}", title=title_of(game.sister_lessons[int(number)]))
        lines[line] = lines.get(line, 0) + points
    return {Text("The sister"): lines}
