"""Cards, with their titles and words."""

from collections import Counter as Tally
from collections.abc import Sequence
from functools import lru_cache

import boardcore as bc
from boardcore import Text
from boardcore.render import Card, Counter, Panel, Part

from .. import components
from ..actions import Commit, DiscardLesson, Find, Keep, Pick, Play
from ..state import Game, State
from . import icons
from .names import tile_name, title_of

LOOKS = {
    "rescue": ("green", icons.BASKET),
    "find": ("yellow", icons.COMMON),
    "anytime": ("purple", icons.ANYTIME),
    "lesson": ("blue", icons.LESSON),
    "public lesson": ("teal", icons.LESSON),
}
USES: dict[str, tuple[type[bc.Action], ...]] = {
    "pack": (Pick, Keep),
    "drafted": (Keep,),
    "hand": (Commit, Play, Find),
    "lessons": (DiscardLesson,),
}
"""What can be done with a card in each zone."""
TYPES = {
    "anytime": Text("Anytime: {does}"),
    "lesson": Text("Lesson: {does}"),
    "public lesson": Text("Public lesson: {does}"),
}
GRABS = {
    "cat": Text("takes cat {numbers}"),
    "oshax": Text("takes Oshax {numbers}"),
    "rare": Text("takes rare treasure {numbers}"),
    "switch": Text("switches cats {numbers}"),
}


@lru_cache(maxsize=1024)
def what_it_does(card: components.Card, *, typed: bool = False) -> str:
    text = card.text
    if "lesson" in card.type and text[:1].isdigit():
        text = Text("score {points}", points=text)
    if typed and card.type in TYPES:
        return TYPES[card.type].format(does=text)
    return Text.capital(text)


def face(
    card: components.Card,
    corner: str = "",
    actions: Sequence[bc.Action] = (),
    count: int = 1,
    *,
    typed: bool = False,
) -> Card:
    colour, icon = LOOKS[card.type]
    text = what_it_does(card, typed=typed)
    if card.type == "rescue":
        icon = {0: icons.SPEED, 1: icons.HALF_BASKET}.get(card.half_baskets, icon)
    elif card.name == "oshax":
        icon = icons.OSHAX
    return Card(card.name, text, colour, corner, None, count, actions, icon, title_of(card))


@lru_cache(maxsize=2048)
def cards(game: Game, title: str, where: str, zone: tuple[int, ...], own: bool) -> Panel:
    copies = Tally(game.cards[number].name for number in zone)
    faces = {game.cards[number].name: number for number in zone}
    return Panel(title, [_stack(game, n, copies[name], where, own) for name, n in faces.items()])


@lru_cache(maxsize=2048)
def _stack(game: Game, number: int, copies: int, where: str, own: bool) -> Card:
    """Costs show only until a card is paid for, and types only where types are mixed."""
    card, for_sale = game.cards[number], where in ("pack", "drafted") and game.mode != "family"
    uses = [use(card.name) for use in USES.get(where, ()) if own]
    corner = Text("{n} fish", n=card.cost) if for_sale else ""
    return face(card, corner, uses, copies, typed=where != "lessons")


def public_lessons(game: Game, state: State) -> list[Part]:
    return [_public(game, n, state.named_colours.get(n, "")) for n in state.public_lessons]


@lru_cache(maxsize=256)
def _public(game: Game, number: int, colour: str) -> Card:
    return face(game.cards[number], colour)


@lru_cache(maxsize=256)
def sisters_basket(game: Game, number: int) -> Card:
    basket = game.sister_baskets[number]
    text = Text("She {does}", does=Text(", then ").join(_grab(game, g) for g in basket.grabs))
    speed = Counter(Text("speed"), basket.speed, icon=icons.SPEED)
    name = Text("Her basket")
    return Card(name, text, "green", actions=(), icon=icons.BASKET, title=name, tags=[speed])


def _grab(game: Game, grab: components.Grab) -> str:
    if grab.what in GRABS:
        return GRABS[grab.what].format(numbers=grab.numbers)
    return Text("takes a {treasure}", treasure=tile_name(game.tile_kinds.named(grab.shape)))
