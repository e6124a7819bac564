"""Games of one position and one question, for what declarations do to pictures and screens."""

import boardcore as bc
from boardcore.interaction import Screen
from boardcore.render.compose import picture_of
from boardcore.render.model import Counter, walk

NAMES = ["Ann", "Bo", "Cy"]


class Wait(bc.Decision):
    actions = (bc.Done,)

    def options(self, t, seat):
        return [bc.DONE]

    def apply(self, t, seat, action):
        pass


def offering(*offered, base=Wait):
    class Offer(base):
        actions = tuple(dict.fromkeys(map(type, offered)))

        def options(self, t, seat):
            return offered

    return Offer


def still(state, question=Wait, *before, players=3, **members):
    """A match in this state, in which each seat is asked the question."""
    members |= {
        "name": "still",
        "player_counts": (players,),
        "setup": lambda self, rng: state,
        "flow": lambda self: [*before, bc.EachPlayer(question)],
        "score": lambda self, state, seat: {},
    }
    return type("Still", (bc.Game,), members)(players).start(seed=0)


def parts(match, seat=0):
    """Each part of a seat's picture, with the seat in whose area it lies."""
    return list(walk(picture_of(match.game, match.view(seat)).parts))


def counters(match, seat=0):
    return {(own, p.name): p.value for p, own in parts(match, seat) if isinstance(p, Counter)}


def screen(match, *chosen, seat=0):
    return Screen.of(match, seat, names=NAMES[: match.game.players], chosen=chosen)
