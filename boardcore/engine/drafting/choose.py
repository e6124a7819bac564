"""A private choice from a zone, which is given by its field's name and so serves every seat."""

from collections.abc import Callable
from inspect import isfunction
from operator import index
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from boardcore.engine.drafting import taking
from boardcore.engine.moves.action import Done
from boardcore.engine.moves.decision import Sealed
from boardcore.errors import RulesError
from boardcore.language.text import Text
from boardcore.support.messages import quoted


class Terms(NamedTuple):
    """What a `Choose` asks of `taking`. A function is None where the game has no such rule."""

    allows: Callable[[Any, int, Any], object] | None
    least: int
    most: int | None
    how_many: Callable[[Any, int], tuple[int, int | None]] | None
    gratis: int
    price: Callable[[Any, int, Any], int] | None
    pays: bool


class Choose(Sealed):
    """Privately choose items of a zone, one action each, and perhaps pay for them.

    The first class in `actions` has one field, an item's label. With `Done` among `actions`, the
    seat may stop once it has `least`; without, it takes `most`. It takes all if there are fewer.
    A setting that varies, such as `most`, may be a field.
    """

    source: ClassVar[str]
    """The zone to choose from."""
    target: ClassVar[str]
    """Where the items chosen go."""
    rest: ClassVar[str | None] = None
    """Where the items not chosen go; None leaves them."""
    least: ClassVar[int] = 0
    """How many must be chosen before `done`."""
    most: ClassVar[int | None] = None
    """How many end the answer; None is all."""
    gratis: ClassVar[int] = 0
    """How many of the items chosen cost nothing."""

    def how_many(self, t: Any, seat: int) -> tuple[int, int | None]:
        """`least` and `most`. Override it where they depend on the table."""
        return self.least, self.most

    def allows(self, t: Any, seat: int, item: Any) -> bool:
        """Whether an item may be chosen at all."""
        return True

    def price(self, t: Any, seat: int, item: Any) -> int:
        """What an item costs the seat. It may not depend on what else is chosen."""
        return 0

    def budget(self, t: Any, seat: int) -> int:
        """What the seat can spend."""
        return 0

    def pay(self, t: Any, seat: int, amount: int) -> None:
        """Take the total price from the seat."""

    def chosen(self, t: Any, seat: int) -> tuple[list[Any], list[Any]]:
        """The items that the seat has chosen so far, and those left."""
        return taking.chosen(self, t, seat)

    def why_not(self, t: Any, seat: int, action: Any) -> str | None:
        if isinstance(action, Done):
            return Text("choose at least {n} first", n=self.how_many(t, seat)[0])
        return taking.refusal(self, t, seat, action)

    def _terms(self, t: Any) -> Terms:
        cls = type(self)
        if len(self.actions[0].__struct_fields__) != 1:
            raise RulesError(f"{cls.__name__}: the first of `actions` must have one field, a label")
        if not hasattr(self, "source") or not hasattr(self, "target"):
            raise RulesError(f"{cls.__name__} must name its `source` and `target` zones")
        t._engine.layout.named(self.source, 0)  # which refuses a dict of zones

        def own(name: str) -> Any:
            method = getattr(cls, name)
            return None if method is getattr(Choose, name) else getattr(self, name)

        return Terms(
            allows=own("allows"),
            least=self._count("least"),
            most=None if self.most is None else self._count("most"),
            how_many=own("how_many") if isfunction(cls.how_many) else None,
            gratis=self._count("gratis"),
            price=own("price"),
            pays=own("pay") is not None,
        )

    def _count(self, name: str) -> int:
        value = getattr(self, name)
        if not hasattr(value, "__index__"):
            raise RulesError(
                f"{type(self).__name__}.{name} must be a whole number, not {quoted(value)}: "
                "for one that varies, make it a field, and give it in t.ask"
            )
        return index(value)

    if not TYPE_CHECKING:  # compiled, with the signatures of `Sealed`
        asks, options = taking.asks, taking.options
        complete, resolve = taking.complete, taking.resolve
