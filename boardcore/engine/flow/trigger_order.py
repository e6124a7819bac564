"""A player's choice of which effect goes first, where several of theirs answer one moment."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Annotated, Any

from boardcore.engine.moves.action import Action
from boardcore.engine.moves.decision import Decision, Offer
from boardcore.engine.moves.events import Datum, Item
from boardcore.engine.schema.marks import Among, Bookkeeping
from boardcore.language.text import Text

EffectName = Annotated[str, Among(lambda game: game._effects_in_any_order)]


class ResolveEffect(Action):
    text = "resolve {effect}"
    title = Text("resolve {effect}")
    effect: EffectName


class ChooseAnEffect(Decision):
    effects: tuple[EffectName, ...]
    items: Bookkeeping[tuple[Item, ...]]
    """The item that answers with each."""
    given: Bookkeeping[tuple[tuple[str, Datum], ...]]
    text = Text("Choose which effect comes next")
    actions = (ResolveEffect,)

    def options(self, t: Any, seat: int) -> Offer:
        return ResolveEffect.each(dict.fromkeys(self.effects))

    def apply(self, t: Any, seat: int, action: ResolveEffect) -> None:
        waiting = list(zip(self.effects, self.items, strict=True))
        first = waiting.pop(self.effects.index(action.effect))
        _queue(t, seat, [first], dict(self.given))
        _queue(t, seat, waiting, dict(self.given))


def queue_in_chosen_order(
    t: Any, answers: Iterable[tuple[Any, int, Item]], given: Mapping[str, Datum]
) -> None:
    """A seat's effects that keep their order come before those whose order it chooses."""
    for seat, group in groupby(answers, key=lambda answer: answer[1]):
        own = list(group)
        for when, _, item in own:
            if not when.any_order:
                _queue(t, seat, [(when.name, item)], given)
        _queue(t, seat, [(when.name, item) for when, _, item in own if when.any_order], given)


def _queue(t: Any, seat: int, waiting: list[tuple[str, Item]], given: Mapping[str, Datum]) -> None:
    if len({name for name, _ in waiting}) > 1:
        effects, items = zip(*waiting, strict=True)
        t.ask(seat, ChooseAnEffect(effects, items, tuple(given.items())))
        return
    for name, item in waiting:
        t.run(name, seat, **{**given, "this": item})
