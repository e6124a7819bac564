"""The bot that takes whatever looks best now."""

from boardcore.engine.action import Action
from boardcore.engine.turn import Turn


class GreedyBot:
    """Plays the action after which a sample of the match evaluates best."""

    def choose(self, turn: Turn) -> Action:
        actions = list(turn.actions)
        if len(actions) == 1:
            return actions[0]
        turn.rng.shuffle(actions)
        sample = turn.sample()

        def worth(action: Action) -> float:
            match = sample.clone()
            match.play(turn.seat, action)
            return turn.game.evaluate(match._table, turn.seat)

        return max(actions, key=worth)
