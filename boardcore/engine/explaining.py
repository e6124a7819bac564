"""The part of `Game` with which it explains itself to players. Rules never need it."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar

from boardcore.engine.moves.action import Action
from boardcore.engine.moves.telling import About, Goal, Recap
from boardcore.engine.play.seeing.view import View
from boardcore.engine.schema.kinds import titles_of

S = TypeVar("S")


class Explained(Generic[S]):
    """A game's help, and its words for the log and the score sheet. All are optional."""

    help: str | Sequence[str] = ()
    """The aim, and then any paragraphs on how to play; by default those of the class's docstring.

    `prepare` may set it, where it depends on the options.
    """
    about_score: Mapping[str, About] = {}
    """By the name that `score` gives it, what players read of each line. `prepare` may set it."""

    def describe_word(self, word: Any, pool: str | None) -> str:
        """What players read for a word of an action or an event, such as an item's label.

        `pool` is the item's, where that is declared. By default it is the `title` of that kind of
        item, or of its row in the table that has the pool's name. If empty, the word will do.
        """
        pools = self._titles if pool is None else [pool]
        return next((title for p in pools if (title := self._titles.get(p, {}).get(word))), "")

    def describe_action(self, action: Action) -> str:
        """An action as the words after its player's name, such as `takes a card`, for the log.

        If it is empty, the log has the action's `title`.
        """
        return ""

    def describe_move(self, move: Recap) -> str:
        """A whole move and what it brought, as the words after its player's name, for the log.

        If it is empty, the log joins the words of its actions. The move may be only half made, and
        a line is kept once it is told, so say nothing that depends on how the match goes on.
        """
        return ""

    def describe_goals(self, view: View[S]) -> Iterable[Goal]:
        """What the view's seat is working towards, to be shown under its running score."""
        return ()

    def seatless_scores(self, state: S) -> Mapping[str, Mapping[str, float]]:
        """For the final score sheet: by name, the lines of each opponent who has no seat."""
        return {}

    def item_picture(self, pool: str, item: Any) -> Any:
        """An item's card or tile, for the log: a shape of `boardcore.render`.

        None gives the card that the default picture would show.
        """
        return None

    @cached_property
    def _titles(self: Any) -> dict[str, dict[Any, str]]:
        """By pool, and then by label."""
        titles = {pool: titles_of(kinds.values()) for pool, kinds in self._kinds.items()}
        for name, rows in self._all_rows.items():
            pool, key = self._engine.layout.pools.get(name), self.tables[name].key
            if pool and key and name not in titles:
                printed = {cells[key]: cells.get("title", "") for cells in rows._records()}
                titles[name] = {each: printed.get(str(each), "") for each in pool.labels.values()}
        return titles
