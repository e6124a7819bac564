"""How good a position is for a seat, for bots: an estimate of its final score.

The estimate is reasoned from the rules. Its weights favour good choices over true forecasts, so it
drifts from day to day; the weights in data/, which scripts/train_bots.sh learns, take that
drift off. Alone, the sister's score is taken off too.
"""

from functools import lru_cache

from boardcore import Appraisal

from ..components import COLOURS, Card, Colour
from ..rules.flow import DAYS
from ..rules.lessons import BEST_AGAIN
from ..rules.rescue import CommitCards
from ..rules.scoring import (
    PER_RARE_TREASURE,
    PER_RAT,
    PER_UNFILLED_ROOM,
    SISTER_PER_CAT,
    SOLO_LARGEST_FAMILY,
    boat_of,
)
from ..state import Game, Sister, Table
from .forecasts import FOR_THE_SISTER, forecast_of, holds, rule_name, sisters_prices
from .means import LESSONS_A_DAY, RESCUE, Means, means_of
from .outlook import SMALL_ROOM, Outlook, cargo_of, exactly, outlook_of

RAGGED = 0.06
"""For each empty cell along the tiles, while there is still packing to do."""
UNFILLED = 0.08
"""For each empty cell of a room that is small enough to fill, likewise."""
WASTED = 0.1
"""For each cell in a pocket, likewise."""
EDGE = 0.24
"""For each empty cell of the boat's edge, likewise: it is the hardest part to cover."""
GROUP = 1.4
"""For each separate group of cats, likewise."""
NEARLY_FULL = 0.4
"""For each room that one treasure might fill."""
GROWTH = 1.3
"""How much the likely growth of families counts."""
ON_OFFER = 1.3
"""For each cat in the fields that could join a group today."""
STEERING = 1.5
"""For each private lesson, while there are tiles left with which to serve it."""
DEAR_GROWTH = 0.8
"""For each cat of a growing group, and each point above 3 that the sister gets for it."""

_DAYS_LEFT = [f"{days} days left" for days in range(DAYS + 1)]


def _boat_points(o: Outlook, family: bool) -> float:
    cargo, unfilled, nearly_full = o.cargo, 0, 0
    for empty, _ in cargo.rooms:
        unfilled += empty if empty < SMALL_ROOM else SMALL_ROOM
        nearly_full += 0 < empty <= 3
    untidy = (
        UNFILLED * unfilled
        + RAGGED * len(cargo.covered.neighbours())
        + WASTED * len(cargo.pockets)
        + EDGE * len(cargo.free & cargo.hull.edge)
        + GROUP * len(cargo.groups)
    )
    return (
        PER_RAT * o.rats
        + PER_UNFILLED_ROOM * (len(cargo.rooms) - o.full_rooms)
        + o.family_points
        + GROWTH * o.growth
        + (0 if family else PER_RARE_TREASURE * cargo.kinds["rare"])
        + NEARLY_FULL * nearly_full * min(1.0, o.treasures)
        - untidy * min(1.0, o.cats / 5)
    )


class Stake:
    """A lesson, and how it counts for a seat: as `private`, `public`, `unread` or `sister's`."""

    def __init__(self, card: Card, whose: str, colour: Colour | None, share: float) -> None:
        self.card, self.whose, self.colour, self.rule = card, whose, colour, rule_name(card)
        self.value = share * card.value
        self.forecast = forecast_of(self.rule, colour)
        if whose == "sister's":
            self.forecast = FOR_THE_SISTER.get(self.rule, self.forecast)
        self.term = f"{whose} {self.rule}"
        self.edges: list[Stake] = []
        """A public lesson in hand is worth only what it gains on a rival, in its best colour."""


@lru_cache(maxsize=1024)
def _played(game: Game, number: int, colour: Colour | None) -> Stake:
    card = game.cards[number]
    if card.type == "lesson":
        return Stake(card, "private", colour, 1)
    return Stake(
        card, "public", colour, 0.5 if game.mode == "solo" and card.type == "public lesson" else 1
    )


@lru_cache(maxsize=256)
def _own(game: Game, numbers: tuple[int, ...]) -> list[Stake]:
    stakes = []
    for number in numbers:
        stake = _played(game, number, None)
        if stake.whose == "public" and game.mode != "solo":
            stake = Stake(stake.card, "unread", None, 1)
            colours = COLOURS if stake.card.rule.names_colour else (None,)
            stake.edges = [_played(game, number, colour) for colour in colours]
        stakes.append(stake)
    return stakes


@lru_cache(maxsize=16)
def _sisters(game: Game, numbers: tuple[int, ...]) -> list[Stake]:
    return [Stake(game.sister_lessons[number], "sister's", None, -1) for number in numbers]


class Reckoning:
    """One seat's position, as reasoned `points` and the `terms` by which they are corrected."""

    def __init__(self, t: Table, seat: int) -> None:
        game, state = t.game, t.state
        player = state.players[seat]
        cargo = cargo_of(game, player.boat, player.placed)
        self._t, self._seat = t, seat
        self._means = means = means_of(t, seat, cargo.haul)
        self._outlook = o = outlook_of(cargo, means.cats, means.treasures)
        self.terms: dict[str, float] = {_DAYS_LEFT[means.days]: 1, "days": means.days}
        if player.drafted:
            self.terms |= {"drafting": 1, "cards drafted": len(player.drafted)}
        if o.points is None:
            o.points = _boat_points(o, game.mode == "family")
        public = 0.0
        for number in state.public_lessons:
            public += self._points(o, _played(game, number, state.named_colours.get(number)))
        points = o.points + means.points + public
        for colour, cats in means.on_offer.items():
            _, size, room = o.promises[colour]
            points += ON_OFFER * cats * (room if size else 0.5)
        for stake in _own(game, means.lessons):
            points += self._worth(stake)
        for stake in _own(game, means.wishes):  # each counts only if it is worth its price
            points += max(0, self._worth(stake) - means.prices.fish * stake.card.cost)
        self.points = points + self._sister(state.sister) if state.sister else points

    def _worth(self, stake: Stake) -> float:
        o = self._outlook
        if stake.edges:
            return self._edge(stake)
        steering = STEERING * min(1.0, o.cells / 15) if stake.whose == "private" else 0
        return self._points(o, stake) + steering

    def _edge(self, stake: Stake) -> float:
        t, cats = self._t, round(self._outlook.cats)
        rival = t.state.players[self._seat - 1]
        theirs = outlook_of(cargo_of(t.game, rival.boat, rival.placed), cats, 3)
        ours = outlook_of(self._outlook.cargo, cats, 3)
        return max([self._points(ours, each) - self._points(theirs, each) for each in stake.edges])

    def _sister(self, sister: Sister) -> float:
        """Her likely score, as a loss."""
        o, days = self._outlook, self._means.days
        hers, dear = 0.75 * o.of_a_colour * sum(SISTER_PER_CAT), DEAR_GROWTH * min(1.0, o.cats / 5)
        for colour, price in sisters_prices(tuple(sister.colours_shown[: DAYS - days])).items():
            hers += price * o.cargo.cats[colour] + dear * (price - 3) * o.promises[colour][0]
        stakes = _sisters(self._t.game, sister.lessons)
        losses = [self._points(o, stake) for stake in stakes]
        self.terms |= {stake.term: days for stake in stakes}
        again = sum([stake.card.value for stake in stakes if stake.card.rule is BEST_AGAIN])
        return sum(losses) + again * min(losses, default=0) - hers

    def _points(self, o: Outlook, stake: Stake) -> float:
        """What a lesson is likely to score on a boat."""
        if forecast := stake.forecast:
            if (count := o.counts.get(forecast)) is None:
                count = o.counts[forecast] = forecast(o)
            return stake.value * count
        t, rule = self._t, stake.card.rule
        if stake.rule:
            return stake.value * _off_the_boat(t, self._seat, self._means, o, stake.rule)
        boat = boat_of(
            t.game, t.state, self._seat
        )  # an expansion's: we know only what it counts now
        if not rule.names_colour:
            return stake.value * float(rule.count(boat))
        colours = [stake.colour] if stake.colour else COLOURS
        return stake.value * float(max([rule.count(boat, colour) for colour in colours]))


def _off_the_boat(t: Table, seat: int, means: Means, o: Outlook, name: str) -> float:
    game, state, days = t.game, t.state, means.days
    if name == "largest-family":
        rivals = [
            outlook_of(cargo_of(game, other.boat, other.placed), round(o.cats), 0).family(1)
            for other in state.players
            if other is not state.players[seat]
        ]
        lead = o.family(1) - max(rivals, default=SOLO_LARGEST_FAMILY)
        return holds(lead + 0.5, 2 * o.of_a_colour)
    if name == "three-baskets":
        return exactly(3 - means.baskets, 0.15 * days)
    if name == "first":
        if days or means.stage < RESCUE or isinstance(t.question, CommitCards):
            player = state.players[seat]
            pace = 0 if days else sum(game.cards[n].speed for n in player.committed or player.hand)
            return 0.55 if days else pace / (pace + 4)
        return boat_of(game, state, seat).first
    if name == "five-fish":
        return 0.75 if days else min(1.0, max(0.0, means.fish - 4))
    if name == "fish":
        # What is hoarded grows harder to spend, and on the last day any card is a way to spend.
        return 1 + 0.17 * means.fish / days if days else max(0, means.fish - 1.25 * means.bill)
    lessons = sum([game.cards[number].type == "lesson" for number in means.lessons])
    more = LESSONS_A_DAY * (days + 0.5 * bool(state.players[seat].drafted))
    return lessons + more if name == "lessons" else exactly(6 - lessons, more)


def evaluate(t: Table, seat: int) -> float:
    game, state = t.game, t.state
    if t.question is None:
        against = game.sister_score(state) if state.sister else 0
        return sum(game.score(state, seat).values()) - against
    reckoning = Reckoning(t, seat)
    return Appraisal(reckoning.points, reckoning.terms)
