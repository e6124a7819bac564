"""A yardstick for Harbour Town: it buys only money and the best land."""

import boardcore as bc

WANTED = ("buy manor", "buy ingot", "buy florin")
"""Best first."""
SPARE = ("barnacle", "manor", "hut", "penny", "florin", "ingot")
"""The order in which it gives up cards, when an attack leaves it no choice."""


class OnlyMoney:
    def choose(self, turn):
        legal = {str(action): action for action in turn.actions}
        for wanted in WANTED:
            if wanted in legal:
                return legal[wanted]
        if bc.PASS in turn.actions:
            return bc.PASS
        spare = [action for card in SPARE for text, action in legal.items() if text.endswith(card)]
        return spare[0] if spare else turn.actions[0]
