"""Items, goods and dice that a drawing lays out one by one, and that a terminal lists."""

from collections.abc import Iterable, Sequence

from boardcore.render.model import Card, Counter, Panel, Part

FEW, MOST_CARDS = 4, 30


class Slip(Card, frozen=True):
    """A small card with no text. Its `corner` is its suit, if it has one."""


class Die(Card, frozen=True):
    """A die, whose name is the face that it shows."""


class Listing(Counter, frozen=True):
    """A counter whose value lists some things, with a card for each of them."""

    cards: tuple[Card, ...] = ()
    title: str = ""


def laid_out(parts: Iterable[Part]) -> Sequence[Part]:
    """Each listing as a panel, on a line after the counters that it stood among."""
    done: list[Part] = []
    waiting: list[Part] = []
    for part in parts:
        if type(part) is Listing and part.cards:
            share = 1 / 3 if len(part.cards) <= FEW else 1
            waiting.append(Panel(part.title or part.name, part.cards, share=share, zone=part.zone))
            continue
        if waiting and not isinstance(part, Counter):
            done, waiting = [*done, Panel("", waiting)], []
        done.append(part)
    return [*done, Panel("", waiting)] if waiting else done
