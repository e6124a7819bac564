"""All that a player can read on the screens of a whole game."""

import html
import re
from pathlib import Path

import boardcore as bc
from boardcore.interaction import Screen

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
NOT_READ = {"id", "kind", "lang", "play", "chosen", "pictures", "places", "areas", "spots", "board"}
NOT_READ |= {"tile", "start", "spot", "panel", "pieces", "path", "area", "icon", "icons", "action"}


def words_in(value, field=""):
    """Each string that is shown, with the name of its field."""
    if field in NOT_READ:
        return
    if field == "svg":
        shown = re.findall(r"<(?:text|title|tspan)\b[^>]*>([^<]+)", value)
        yield from ((field, html.unescape(words)) for words in shown)
    elif isinstance(value, str):
        yield field, value
    elif isinstance(value, list | tuple | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from words_in(each, field)
    elif hasattr(value, "__struct_fields__"):
        # A name is what the game's code calls it, where there is a title too.
        for name in value.__struct_fields__:
            if name != "name" or not hasattr(value, "title"):
                yield from words_in(getattr(value, name), name)


def screens(match, every=1, **keywords):
    """Those of the seat to act, with some of the menus behind them, until the match is over."""
    rng, step = bc.Rng(0), 0
    while not match.over:
        seat, step = match.to_act[0], step + 1
        if step % every == 0:
            screen = Screen.of(match, seat, **keywords)
            yield screen
            menu = screen.menu
            deeper = [button.chosen for button in menu.buttons if button.chosen][:1]
            if menu.aim:
                deeper.append([f"gain {rng.choice(menu.aim.spots)}"])
            yield from (Screen.of(match, seat, chosen=each, **keywords).menu for each in deeper)
        match.play(seat, rng.choice(match.actions(seat)))
    yield Screen.of(match, 0, since=0, **keywords)


def all_words(shown):
    found, met = set(), {}
    for each in shown:
        for name in each.__struct_fields__:
            value = getattr(each, name)
            for part in value if isinstance(value, list) else [value]:
                if id(part) not in met:  # most parts are the very objects of the screen before
                    met[id(part)] = part
                    found.update(words_in(part, name))
    return found
