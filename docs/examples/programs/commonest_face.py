"""A rule of thumb for five_dice.py: keep the commonest face, then fill the box that scores most."""


class CommonestFace:
    def choose(self, turn):
        def score(action):
            sample = turn.sample()
            sample.play(turn.seat, action)
            return sum(turn.game.score(sample.state, turn.seat).values())

        question = turn.view.question
        face = max(question.dice, key=lambda face: (question.dice.count(face), face))
        alike = [str(die) for die in question.dice if die == face]
        if question.rolls_left and len(alike) < 5:
            return turn.game.parse_action(f"keep {' '.join(alike)}")
        fills = [action for action in turn.actions if str(action).startswith("fill")]
        return max(fills, key=score)
