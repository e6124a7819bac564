"""Actions: what a player says, as frozen data with a text form."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, Self

from boardcore.engine.moves import offers as options
from boardcore.engine.moves.frozen import Frozen
from boardcore.engine.moves.offers import Each
from boardcore.engine.schema.board_fields import board_fields
from boardcore.engine.schema.forms import form_of
from boardcore.engine.schema.words import word
from boardcore.errors import RulesError
from boardcore.language.text import Text
from boardcore.support.messages import kebab


class Action(Frozen, tag=kebab, tag_field="type"):
    """The base of a game's actions.

    The text form is the class's name and its values (`rescue left blue-T`), unless the class
    sets a template such as `text = "place at {x},{y}"`.
    """

    text: ClassVar[str | None] = None
    """A template that names each field once. It is what is typed and saved, in any language."""
    title: ClassVar[str]
    """What its button says, as a template of any of its fields; by default, its text."""
    help: ClassVar[str]
    """A line that explains it to a newcomer; by default, the class's docstring."""

    if TYPE_CHECKING:

        @classmethod
        def each(cls, *factors: Iterable[Any]) -> "Each[Self]":
            """Offer this action for every combination of `factors`, without making them all.

            Each fills one field: a board's set fills a `Cell`, a `Place` or an `Edge`, and
            `Placements` a `Spot`. In an action that has x, y and orientation as fields of their
            own, a set of cells fills two and `Placements` three.
            """

    else:
        each = classmethod(options.each)

    def __str__(self) -> str:
        values = {n: field_word(type(self), n, getattr(self, n)) for n in self.__struct_fields__}
        return template(type(self)).format_map(values)


def field_word(action: type[Action], name: str, value: object) -> str:
    """As `word`, unless the field's range or its board has a way of its own."""
    return _writer(action, name)(value)


@lru_cache(maxsize=1024)
def _writer(action: type[Action], name: str) -> Callable[[Any], str]:
    try:
        among = form_of(action).fields[name].among
        for field in board_fields(action):
            # An action does not know its game, so only a fixed board can name its values.
            if field.names == (name,) and field.on and field.on._fixed:
                names = field.names_on(field.board(None))
                return lambda value: (type(value) is int and names.get(value)) or word(value)
    except RulesError:  # loading the game reports it
        return word
    spell = among._word if among else word
    return lambda value: spell(value) if isinstance(value, tuple) else word(value)


def template(action: type[Action]) -> str:
    """The format string behind an action's text."""
    fields = (f"{{{name}}}" for name in action.__struct_fields__)
    return action.text or " ".join([str(action.__struct_config__.tag), *fields])


class Pass(Action):
    """Decline. The core handles it: it never reaches a decision's `apply`."""

    title = Text("pass")


class Done(Action):
    """End an answer that is made of several actions."""

    title = Text("done")


PASS = Pass()
"""The action `pass`, to be offered by a decision that lists `Pass`."""
DONE = Done()
"""The action `done`, to be offered by a decision that lists `Done`."""
