"""A rule of thumb for five_dice.py: keep the commonest face, then fill the box that scores most."""


class CommonestFace:
    def choose(self, turn):
        def score(action):
            sample = turn.sample()
            sample.play(turn.seat, action)
            return sum(turn.game.score(sample.state, turn.seat).values())

        dice = turn.view.question.dice
        face = max(dice, key=lambda face: (dice.count(face), face), default=0)
        for action in turn.actions:
            if getattr(action, "dice", None) == (face,) * dice.count(face):
                return action
        return max((action for action in turn.actions if hasattr(action, "box")), key=score)
