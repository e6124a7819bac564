"""A move in the words that follow its player's name."""

import re
from typing import Any

import boardcore as bc
from boardcore.render.names import spoken
from boardcore.support.messages import blame

VERBS = """accept accuse add advance answer ask assign attack banish bank bet bid block borrow build
burn bury buy call capture cast catch challenge check choose claim collect commit complete convert
cover cross cut deal declare decline defend deliver demand deploy destroy dig discard discover do
double draft draw drop end enter exchange explore feed fight fill find finish fire flip fly fold
follow gain gather give go grow guess harvest hide hire hit hold join jump keep lay lead leave lift
load look lose make mark meld move name offer open pass pay pick place plant play pull push put
raise recruit refresh remove reroll rescue reserve rest return reveal rob roll rotate sail save
score scrap search select sell send set settle shoot show skip slide sneak sow spend split stand
stay steal stop swap take throw trade trash travel turn upgrade use visit vote wait walk work"""
"""An action may as well begin with a noun, as `north` does, so only known verbs are inflected."""
_KNOWN = frozenset(VERBS.split())


def deed(game: bc.Game[Any], action: bc.Action) -> str:
    """`set-aside fox` gives `sets aside fox`, and `north` gives `chooses north`."""
    try:
        if own := game.describe_action(action):
            return own
    except Exception as error:
        raise blame(game.name, error) from error
    if isinstance(action, bc.Done):
        return "is done"
    head, _, rest = spoken(action).partition(" ")
    verb, *more = head.split("-")
    if verb not in _KNOWN:
        return f"chooses {spoken(action)}"
    verb = re.sub("(s|sh|ch|o)$", r"\1e", re.sub("(?<=[^aeiou])y$", "ie", verb))
    return " ".join(filter(None, [f"{verb}s", *more, rest]))
