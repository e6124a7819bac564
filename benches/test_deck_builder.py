"""The gallery's deck-builder beside pyminion, which has cards with the same rules.

The two shuffle differently, so they are compared by the means of many games.
"""

import logging
import random
import time
from math import sqrt
from pathlib import Path
from statistics import fmean, variance

import pytest

import boardcore as bc
from benches.turns import in_turns

EXAMPLE = Path(__file__).parents[1] / "docs/examples/deck_builder.py"
THEIR_NAMES = {
    "penny": "copper",
    "florin": "silver",
    "ingot": "gold",
    "manor": "province",
    "trawler": "smithy",
    "seawall": "moat",
    "squall": "witch",
    "press-gang": "militia",
}
KEPT_LONGEST = ["ingot", "trawler", "squall", "press-gang", "florin", "seawall", "penny"]
"""When they must discard, both sides give up any other card first, and then the last of these."""
MATCHES = {
    "money": (None, None),
    "draw": ("trawler", None),
    "attack": ("squall", None),
    "attack and defence": ("press-gang", "seawall"),
}
"""The crew card that each seat buys, whenever it has just that card's cost."""
FIGURES = ("turns", "first's score", "second's score", "first's wins")
MOST_ERRORS = 3.3
"""How many standard errors two means may differ by: 1 in 1,000 differs more by chance."""


def shopping_list(crew, cost, coins):
    if coins >= 8:
        yield "manor"
    if coins >= 6:
        yield "ingot"
    if coins == cost:
        yield crew
    if coins >= 3:
        yield "florin"


def rank(name):
    return KEPT_LONGEST.index(name) if name in KEPT_LONGEST else len(KEPT_LONGEST)


class Ours:
    def __init__(self, crews):
        self.crews = crews
        self.game = bc.load(EXAMPLE, 2, crew=[crew for crew in crews if crew])
        self.costs = [crew and self.game.cards.named(crew).cost for crew in crews]
        self.buys = {name: self.game.parse_action(f"buy {name}") for name in THEIR_NAMES}

    def choose(self, match, seat):
        legal = match.actions(seat)
        match match.question.name:
            case "buy":
                for name in shopping_list(self.crews[seat], self.costs[seat], match.state.coins):
                    if self.buys[name] in legal:
                        return self.buys[name]
                return bc.PASS
            case "discard":
                return max(legal, key=lambda action: rank(action.item))
        return legal[0]  # it plays its crew, and shows a seawall, before it would pass

    def play(self, games):
        rows = []
        for seed in range(games):
            match = self.game.start(seed)
            while not match.over:
                seat = match.to_act[0]
                match.play(seat, self.choose(match, seat))
            turns, result = sum(player.turns for player in match.state.players), match.result
            rows.append((turns, *result.scores, (0 in result.winners) / len(result.winners)))
        return rows


@pytest.fixture
def theirs():
    """Plays pyminion's games, with its logging off."""
    root = logging.getLogger()
    level = root.level
    base = pytest.importorskip("pyminion.expansions.base")
    from pyminion.bots.bot import Bot, BotDecider
    from pyminion.game import Game

    cards = {name: getattr(base, other) for name, other in THEIR_NAMES.items()}
    names = {card.name: name for name, card in cards.items()}

    class Decider(BotDecider):
        def __init__(self, crew):
            self.crew = crew

        def action_priority(self, player, game):
            return [cards[self.crew]] if self.crew else []

        def buy_priority(self, player, game):
            cost = self.crew and cards[self.crew].get_cost(player, game)
            return (cards[name] for name in shopping_list(self.crew, cost, player.state.money))

        def discard_decision(self, valid_cards, min_num_discard, **_):
            worst_first = sorted(valid_cards, key=lambda card: -rank(names.get(card.name)))
            return worst_first[:min_num_discard]

    def play(crews, games):
        random.seed(0)
        rows, chosen = [], [cards[crew] for crew in crews if crew]
        for _ in range(games):
            bots = [Bot(Decider(crew)) for crew in crews]
            game = Game(bots, [base.base_set], chosen, random_order=False, log_stdout=False)
            result = game.play()
            scores = [summary.score for summary in result.player_summaries]
            wins = (bots[0] in result.winners) / len(result.winners)
            rows.append((sum(bot.turns for bot in bots), *scores, wins))
        return rows

    root.setLevel(logging.WARNING)
    yield play
    root.setLevel(level)


def gaps(rows, other_rows):
    """For each figure, its two means and how many standard errors lie between them."""
    found = {}
    for number, name in enumerate(FIGURES):
        one, other = ([row[number] for row in each] for each in (rows, other_rows))
        error = sqrt(variance(one) / len(one) + variance(other) / len(other))
        found[name] = fmean(one), fmean(other), abs(fmean(one) - fmean(other)) / error
    return found


@pytest.mark.benchmark(group="deck-builder")
@pytest.mark.parametrize("name", MATCHES)
def test_results_beside_pyminion(benchmark, theirs, name):
    games = 4000 if benchmark.enabled else 150
    rows = benchmark.pedantic(Ours(MATCHES[name]).play, [games])
    found = gaps(rows, theirs(MATCHES[name], games))
    assert max(errors for _, _, errors in found.values()) < MOST_ERRORS, found
    said = [f"{figure} {a:.2f} against {b:.2f}" for figure, (a, b, _) in found.items()]
    benchmark.extra_info["says"] = ", ".join(said)


def test_the_comparison_tells_two_strategies_apart(theirs):
    found = gaps(Ours(MATCHES["draw"]).play(150), theirs(MATCHES["money"], 150))
    assert found["first's wins"][2] > MOST_ERRORS


@pytest.mark.benchmark(group="deck-builder", timer=time.process_time)
def test_buying_money(benchmark, theirs):
    crews, games = MATCHES["money"], 100
    ours = Ours(crews)
    rows, other_rows = in_turns(
        benchmark, lambda: ours.play(games), lambda: theirs(crews, games), timer=time.process_time
    )
    assert gaps(rows, other_rows)["turns"][2] < MOST_ERRORS
    benchmark.extra_info["games"] = games
