import boardcore as bc
from boardcore.bots import BotSpec, Turn


def play(game, seed, *bots, until=lambda match: False, most=5000):
    """Play a match with one bot's name for each seat, or one for all."""
    match = game.start(seed)
    made = [BotSpec(bots[seat % len(bots)])() for seat in range(game.players)]
    rngs = [bc.Rng(seed, f"bot {seat}") for seat in range(game.players)]
    for _ in range(most):
        if match.over or until(match):
            return match
        seat = match.to_act[0]
        match.play(seat, made[seat].choose(Turn(match, seat, rngs[seat])))
    raise AssertionError("the bots stalled")


def choice(bot, match, seat, seed=0):
    return BotSpec(bot)().choose(Turn(match, seat, bc.Rng(seed)))
