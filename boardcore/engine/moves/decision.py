"""Decisions: the questions that a game asks, with their options and effects."""

from collections.abc import Iterable
from typing import Any, ClassVar

from msgspec.structs import asdict

from boardcore.engine.moves.action import Action, Done, Pass
from boardcore.engine.moves.frozen import Frozen
from boardcore.engine.moves.offers import Each
from boardcore.engine.schema.phrases import filled
from boardcore.errors import RulesError
from boardcore.support.messages import kebab

Offer = Iterable[Action | Each]
"""What `options` returns or yields: actions, and lazy groups made by `Action.each`."""


class Decision(Frozen, tag=kebab, tag_field="type"):
    """A question to one seat, answered in the open with one action.

    Put it in the flow, or ask it from a rule with `t.ask(seat, decision)`. Its fields are the
    question's data, and are public: keep secrets in zones.
    """

    actions: ClassVar[tuple[type[Action], ...]] = ()
    """Every class of action that `options` may offer."""

    free: ClassVar[tuple[Any, ...]] = ()
    """Decisions whose options are offered too. Playing one leaves this question waiting."""

    text: ClassVar[str | None] = None
    """The question in words, with `{field}` for the data; by default, the class's name."""

    help: ClassVar[str]
    """A line that explains the question to a newcomer; by default, the class's docstring."""

    plays_itself: ClassVar[bool] = False
    """Whether to play an only option without asking. That there is just one must be no secret."""

    def prompt(self, game: Any) -> str:
        """The question, for a player."""
        if self.text is not None:
            return filled(self.text, type(self), asdict(self), game)
        return self._name_in_words()

    @classmethod
    def _name_in_words(cls) -> str:
        return str(cls.__struct_config__.tag).replace("-", " ").capitalize()

    def asks(self, t: Any, seat: int) -> bool:
        """Whether to ask at all; if not, the seat passes. It must rest on public facts only."""
        return True

    def options(self, t: Any, seat: int) -> Offer:
        """The legal actions, at least one. It may read only what the seat can see."""
        raise RulesError(f"{type(self).__module__}.{type(self).__name__} has no options() method")

    def apply(self, t: Any, seat: int, action: Any) -> object:
        """Carry out an action that `options` offered. It may be an `async def`.

        A decision that rules only await needs none, since they are told the action.
        """
        raise RulesError(f"{type(self).__module__}.{type(self).__name__} has no apply() method")

    def why_not(self, t: Any, seat: int, action: Any) -> str | None:
        """Explain why an action of one of this decision's classes is not on offer."""
        return None


class Sealed(Decision):
    """A question answered in private, with one action or several.

    Nothing changes until the answer is whole; meanwhile `options` reads the actions so far from
    `t.answer(seat)`. Others never learn the answer, only what `resolve` does with it.
    """

    def complete(self, t: Any, seat: int, answer: tuple[Any, ...]) -> bool:
        """Whether the answer is whole: at `done` if that is among `actions`, else at once."""
        return Done not in self.actions or isinstance(answer[-1], (Done, Pass))

    def resolve(self, t: Any, seat: int, answer: tuple[Any, ...]) -> object:
        """Carry out a whole answer: by default, `apply` each of its actions."""
        for action in answer:
            if not isinstance(action, Done | Pass):
                t._ran(self.apply(t, seat, action))
        return None
