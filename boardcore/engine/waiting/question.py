"""`Wait`: the decision that is open when a rule awaits options of its own."""

from functools import cache
from typing import Any, ClassVar

import msgspec
from msgspec.structs import replace

from boardcore.engine.moves.action import Action
from boardcore.engine.moves.decision import Decision, Offer
from boardcore.engine.schema.marks import Bookkeeping
from boardcore.language.text import Text


class Wait(Decision, omit_defaults=True, dict=True):
    """What `match.question` is at `await t.ask(seat, ...)`, unless that was given a `Decision`."""

    name: ClassVar[str]
    """The `name=` that it was given; by default the actions that it offers, as in `bid`."""
    words: Bookkeeping[str | None] = None
    """Its `text=`, where that is not the same every time."""
    _recipe: ClassVar[tuple[Any, ...]]

    def prompt(self, game: Any) -> str:
        return words_of(self) or self.text or ""

    def options(self, t: Any, seat: int) -> Offer:
        offer: Offer = t._options(seat)
        return offer

    def why_not(self, t: Any, seat: int, action: Any) -> str | None:
        given = t._keyword("why_not")
        reason: str | None = given(t, seat, action) if callable(given) else given
        return reason

    def _worded(self, t: Any) -> "Wait":
        return self if self.text else worded(self, t._keyword("text"))

    def __repr__(self) -> str:
        return f"Wait({self.name!r}, {self.prompt(None)!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return _wait, (self._recipe, self.words)


def worded(question: Any, words: object, **fields: Any) -> Any:
    """Its field takes a plain str, which a view's JSON can hold. A `Text` is kept beside that."""
    question = replace(question, words=str(words), **fields)
    if isinstance(words, Text):
        question.__dict__["_words"] = words
    return question


def words_of(question: Any) -> str | None:
    words: str | None = question.words and question.__dict__.get("_words", question.words)
    return words


# Cached, so that the views of two loads of one game are equal.
@cache
def wait_class(
    tag: str,
    name: str,
    text: str | None,
    actions: tuple[type[Action], ...],
    free: tuple[Any, ...],
    plays_itself: bool,
) -> type[Wait]:
    """`text` is None if it varies."""
    members: dict[str, Any] = {"name": name, "text": text, "actions": actions, "free": free}
    members |= {"plays_itself": plays_itself}
    members["_recipe"] = (tag, *members.values())
    made: Any = msgspec.defstruct(
        tag, [], bases=(Wait,), module=__name__, namespace=members, tag=tag
    )
    return made  # type: ignore[no-any-return]


def _wait(recipe: tuple[Any, ...], words: str | None) -> Wait:
    return wait_class(*recipe)(words)
