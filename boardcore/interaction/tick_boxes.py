"""Ticking the items of a `Choose`. Nothing is played until the whole answer is confirmed."""

from collections.abc import Iterable
from typing import Any

import boardcore as bc
from boardcore import Text
from boardcore.engine.inspection import answer_of, compiled, schema_of, table_of
from boardcore.language.voice import reason_of
from boardcore.render.default.zones import hand_order


def refusal(match: bc.Match[Any], seat: int, action: bc.Action) -> str:
    """The rules' reason against an action that is not legal."""
    try:
        match.clone().play(seat, action)
    except bc.IllegalAction as error:
        return reason_of(error)
    return ""


class TickBoxes:
    """A row for each item that could be chosen."""

    def __init__(self, match: bc.Match[Any], seat: int, question: bc.Choose) -> None:
        self.match, self.seat, self.question = match, seat, question
        table, picking = table_of(match), question.actions[0]
        # Only the layout knows which pool a zone holds.
        zone = compiled(match.game).layout.named(question.source, seat)
        pool = zone.pool
        assert pool is not None
        items = [i for i in question.chosen(table, seat)[1] if question.allows(table, seat, i)]
        if pool.name in schema_of(match.game).kinds and zone.is_hand:
            items.sort(key=hand_order(match.game, pool))
        self.rows: list[bc.Action] = [picking(*[pool.labels[item]]) for item in items]
        self.prices = [question.price(table, seat, item) for item in items]
        self.others = [a for a in match.actions(seat) if a not in self.rows and a != bc.DONE]
        """The actions that no box stands for, such as free ones."""
        self.tick([])

    @classmethod
    def of(cls, match: bc.Match[Any], seat: int) -> "TickBoxes | None":
        question = match.question
        if not isinstance(question, bc.Choose) or answer_of(match, seat):
            return None
        just_one = question.how_many(table_of(match), seat) == (1, 1)
        if just_one or question.most == 1 == len(question.actions):
            return None  # one pick is quicker from a menu
        boxes = cls(match, seat, question)
        return boxes if boxes.rows else None

    def tick(self, wanted: list[int]) -> None:
        """Keep those of these rows that the rules allow, in order."""
        self.ticked: list[int] = []
        # The trial stops short of an action that ends the answer: what follows may be secret.
        self._trial, self.whole = self.match, False
        for row in wanted:
            if self.allows(row):
                after = self._trial.clone()
                after.play(self.seat, self.rows[row])
                self.ticked.append(row)
                self.whole = self.seat not in after.to_act or not answer_of(after, self.seat)
                self._trial = self._trial if self.whole else after

    def follow(self, advice: Iterable[bc.Action]) -> None:
        wanted: list[int] = []
        for action in advice:
            rows = [n for n, row in enumerate(self.rows) if row == action and n not in wanted]
            wanted += rows[:1]
        self.tick(wanted)

    def allows(self, row: int) -> bool:
        return not self.whole and self.rows[row] in self._trial.actions(self.seat)

    def refusal(self, action: bc.Action) -> str:
        """Why the rules do not take this action next, if they do not."""
        trial = self._trial
        return "" if action in trial.actions(self.seat) else refusal(trial, self.seat, action)

    def too_few(self) -> str:
        """Why what is ticked cannot be confirmed."""
        return (
            self.refusal(bc.DONE) if bc.Done in self.question.actions else Text("tick more first")
        )

    def answer(self) -> list[bc.Action] | None:
        """The actions that confirm what is ticked; None if that is too little."""
        actions = [self.rows[row] for row in self.ticked]
        if self.whole:
            return actions
        return [*actions, bc.DONE] if bc.DONE in self._trial.actions(self.seat) else None

    def status(self) -> str:
        question, table = self.question, table_of(self.match)
        prices = [self.prices[row] for row in self.ticked]
        most = question.how_many(table, self.seat)[1]
        status = Text("{n} chosen of {most}") if most else Text("{n} chosen")
        status = status.format(n=len(prices), most=most)
        if any(self.prices):
            cost, budget = sum(prices[question.gratis :]), question.budget(table, self.seat)
            words = Text("{chosen}, costing {cost} of your {budget}")
            return words.format(chosen=status, cost=cost, budget=budget)
        return status
