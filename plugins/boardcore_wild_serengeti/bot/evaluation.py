"""How good a position is for a seat, for bots: an estimate of its final score.

The estimate is reasoned from the rules. Its constants are only first guesses, since the weights in
data/ correct what each of them prices. scripts/train_bots.sh learns those again.
"""

from collections.abc import Iterable
from functools import cache, lru_cache

from boardcore import Appraisal
from boardcore.grid import CellSet

from ..components import Scene
from ..rules.between_rounds import AWARD_ROUNDS
from ..rules.hand_limit import HAND_LIMIT
from ..state import ROUNDS, Game, Player, Table
from .distances import SFX, Gauge, Prospect, prospect

COIN = 2.4
"""A coin buys an action, and about 40 actions make about 100 points of scenes."""
FOOD = 1.0
"""It moves an animal one step, which is less than half of what a coin can do."""
AWARD_ANIMAL = 1.5
"""For each filmed animal of a species whose award is still to come."""
COLLECTIBLE_A_ROUND = 0.15
"""For an icon that a later scene may pay for, in each round that is left."""
LIKES_A_ROUND = 0.6
"""The likes still to come. Their scale is steep, so one more is priced where it will end."""
PERK_A_ROUND = 1.0
"""A specialist's ability saves about half an action in a round."""
LAST_COINS = 8
"""Over these, tokens and scenes lose their worth: about a round's income."""
SHARED = 0.7
"""The actions that a missing animal takes, since one often serves two scenes."""
BLOCKED = 0.8
"""What is left of a scene's value when the last animal's places are all taken."""
CROWDING = 0.94
"""Each further scene in hand counts for this much of the one before: they compete for coins."""
_LACKING = [(f"scenes lacking {n}", f"value of scenes lacking {n}") for n in range(5)]


class Gallery:
    """What a player's finished scenes promise in one round, and what another would add."""

    def __init__(
        self,
        game: Game,
        scenes: tuple[int, ...],
        specialist: tuple[int, ...],
        round_: int,
        awards: tuple[str, str],
    ) -> None:
        self._game, self.gauges = game, _gauges(game)
        self._rounds_left = left = ROUNDS - round_
        self._held = [game.scenes[number] for number in scenes]
        self._likes = sum(scene.icons.count("like") for scene in self._held)
        self._rates = [rate for number in specialist for rate in game.specialists[number].goal]
        self._icons = dict.fromkeys(("leaf", "flower", "fruit", "rare"), COLLECTIBLE_A_ROUND * left)
        self._icons |= {"food": FOOD * left, "sfx": SFX * left}
        self._awards = [s for s, due in zip(awards, AWARD_ROUNDS, strict=True) if due > round_]
        self._icons["animal"] = AWARD_ANIMAL * len(self._awards)
        perks = sum(len(game.specialists[number].perks) for number in specialist)
        now = self._for_likes(self._likes)
        self._more_likes = cache(lambda more: self._for_likes(self._likes + more) - now)
        self.promise = sum(map(self._lasting, self._held)) + now + PERK_A_ROUND * perks * left
        self.worth = cache(self._worth)

    def _worth(self, number: int) -> float:
        """All that completing a scene would bring."""
        scene = self._game.scenes[number]
        gallery = scene, *self._held
        return (
            scene.points
            + sum(points * each.count(icon) for points, icon in scene.rates for each in gallery)
            + FOOD * scene.food
            + SFX * scene.sfx
            + self._lasting(scene)
            + self._more_likes(scene.count("like"))
        )

    def _lasting(self, scene: Scene) -> float:
        value = 0.0
        for icon in scene.icons:
            value += self._icons.get(icon, 0)
        for species, _ in scene.slots:
            value += AWARD_ANIMAL * self._awards.count(species)
        for points, what in self._rates:
            value += points * scene.count(what)
        return value

    def _for_likes(self, likes: int) -> float:
        table = self._game.likes
        whole, part = divmod(likes + LIKES_A_ROUND * self._rounds_left, 1)
        last = len(table) - 1
        below, above = table[min(int(whole), last)], table[min(int(whole) + 1, last)]
        return below + part * (above - below)


_gallery = lru_cache(maxsize=128)(Gallery)


@lru_cache(maxsize=8)
def _gauges(game: Game) -> list[Gauge]:
    return [Gauge(scene, game.map) for scene in game.scenes]


class Survey:
    """How scenes stand on one map, for one player. Taking or selling a scene changes none of it."""

    def __init__(self, gallery: Gallery, animals: tuple[CellSet, ...], sfx: int) -> None:
        self.gallery, self.animals, self._sfx = gallery, animals, sfx
        self._scenes: dict[int, Prospect] = {}

    def scenes(self, numbers: Iterable[int]) -> list[Prospect]:
        known = self._scenes
        return [known[n] if n in known else self._look(n) for n in numbers]

    def _look(self, number: int) -> Prospect:
        gauge, worth = self.gallery.gauges[number], self.gallery.worth(number)
        found = self._scenes[number] = prospect(gauge, gauge.cast(self.animals), worth, self._sfx)
        return found


_survey = lru_cache(maxsize=32)(Survey)


def survey_of(t: Table, player: Player) -> Survey:
    state = t.state
    done, specialist = tuple(player.gallery), tuple(player.specialist)
    gallery = _gallery(t.game, done, specialist, state.round, state.awards)
    return _survey(gallery, tuple(state.animals), player.sfx)


def coins_to_come(t: Table) -> int:
    """Income not yet paid; a round's comes after its keep."""
    return sum(t.game.options.income[t.state.round - ("between rounds" in t.phase) :])


def evaluate(t: Table, seat: int) -> float:
    """The reasoned points, with the amounts that they rest on, for training to weigh again."""
    state, player = t.state, t.state.players[seat]
    if t.question is None:
        return sum(t.game.score(state, seat).values())
    survey, empty, values = survey_of(t, player), ~state.occupied, []
    for scene in survey.scenes(player.scenes):
        blocked = scene.missing == 1 and all(map(empty.isdisjoint, scene.wanted().values()))
        values.append((scene.value * BLOCKED if blocked else scene.value, scene.missing))
    values.sort(reverse=True)

    coins, food, sfx = player.coins + coins_to_come(t), player.food, player.sfx
    usable = min(1.0, (coins + 1) / LAST_COINS)
    actions, weight, hand = coins + food / 2, 1.0, 0.0
    terms: dict[str, float] = {}
    for value, missing in values[:HAND_LIMIT]:
        if missing <= actions:
            hand += weight * value
            scenes, worth = _LACKING[min(missing, len(_LACKING) - 1)]
            terms[scenes] = terms.get(scenes, 0) + usable
            terms[worth] = terms.get(worth, 0) + usable * weight * value
            weight *= CROWDING
            actions -= SHARED * missing
    promise = survey.gallery.promise
    terms |= {
        "coins": coins,
        "usable": usable,
        "rounds left": ROUNDS - state.round + bool(player.drawn),
        "food": usable * food,
        "sfx": usable * sfx,
        "scenes": len(values),
        "value of scenes": hand,
        "promise": promise,
        "animals": len(state.occupied),
    }
    points = player.scene_points + player.award_points + promise + COIN * coins + hand
    return Appraisal(points + usable * (FOOD * food + SFX * sfx), terms)
