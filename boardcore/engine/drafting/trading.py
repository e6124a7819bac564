"""`Trade`: an offer of goods for goods, the others' replies, and the choice of a partner.

An offer is made up one good at a time, so each good needs two action ids, however large the lots.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Annotated, Any

from boardcore.engine.flow.nodes import Node
from boardcore.engine.moves.action import DONE, PASS, Action, Done, Pass
from boardcore.engine.moves.decision import Decision, Offer, Sealed
from boardcore.engine.moves.events import Event
from boardcore.engine.schema.marks import Among, Bookkeeping, Seat
from boardcore.engine.schema.pools import Layout
from boardcore.errors import RulesError
from boardcore.language.text import Text

__boardcore_rules__ = True


class _AmongGoods(Among):
    def _listed(self, game: object, pools: Mapping[str, Any]) -> Sequence[Any]:
        return tuple(good for pool in pools.values() for good in pool.goods)


Good = Annotated[str, _AmongGoods(())]


class OfferGood(Action):
    text = "offer {good}"
    title = Text("offer {good}")
    good: Good


class AskForGood(Action):
    text = "ask for {good}"
    title = Text("ask for {good}")
    good: Good


class AcceptOffer(Action):
    text = "accept"
    title = Text("accept")


class TradeWith(Action):
    text = "trade with {partner}"
    title = Text("trade with {partner}")
    partner: Seat


def _goods(answer: Iterable[Action], kind: type[OfferGood | AskForGood]) -> tuple[str, ...]:
    return tuple(sorted([action.good for action in answer if type(action) is kind]))


def _in_words(goods: Iterable[str]) -> list[Text]:
    return [Text("{n} {good}", n=count, good=good) for good, count in Counter(goods).items()]


def _offer(trader: int, give: Iterable[str], get: Iterable[str]) -> Text:
    words = Text("{trader} offers {give} for {get}")
    return words.format(trader=Text.seat(trader), give=_in_words(give), get=_in_words(get))


class OfferMade(Event):
    trader: Seat
    give: tuple[Good, ...]
    get: tuple[Good, ...]

    def __str__(self) -> str:
        return _offer(self.trader, self.give, self.get)


class MakeAnOffer(Sealed):
    zone: Bookkeeping[str]
    text = Text("Say what you offer and what you ask for")
    actions = (OfferGood, AskForGood, Done, Pass)

    def asks(self, t: Any, seat: int) -> bool:
        return any(t.zone(self.zone, seat).values())

    def options(self, t: Any, seat: int) -> Offer:
        held, pool = t.zone(self.zone, seat), t._engine.layout.named(self.zone, seat).pool
        give, get = _goods(t.answer(seat), OfferGood), _goods(t.answer(seat), AskForGood)
        yield OfferGood.each([g for g in held if give.count(g) < held[g] and g not in get])
        wanted = [g for g in held if get.count(g) < pool.count(g) - held[g] and g not in give]
        yield AskForGood.each(wanted)
        if give and get:
            yield DONE
        yield PASS

    def why_not(self, t: Any, seat: int, action: Any) -> str:
        if isinstance(action, Done):
            return Text("an offer needs something on each side")
        other_side = AskForGood if isinstance(action, OfferGood) else OfferGood
        if action.good in _goods(t.answer(seat), other_side):
            return Text("{good} is on the other side of the offer", good=action.good)
        return Text("there is no more {good} to be had there", good=action.good)


class ConsiderTheOffer(Decision):
    zone: Bookkeeping[str]
    trader: Seat
    give: tuple[Good, ...]
    get: tuple[Good, ...]
    actions = (AcceptOffer, Pass)

    def prompt(self, game: Any) -> str:
        return _offer(self.trader, self.give, self.get)

    def options(self, t: Any, seat: int) -> Offer:
        return [AcceptOffer(), PASS] if t.holds(self.get, t.zone(self.zone, seat)) else [PASS]

    def why_not(self, t: Any, seat: int, action: Any) -> str:
        return Text("that takes {goods}", goods=_in_words(self.get))


class ChooseAPartner(Decision):
    takers: tuple[Seat, ...]
    give: tuple[Good, ...]
    get: tuple[Good, ...]
    actions = (TradeWith, Pass)

    def prompt(self, game: Any) -> str:
        give, get = _in_words(self.give), _in_words(self.get)
        return Text("Choose who gets your {give} for {get}", give=give, get=get)

    def options(self, t: Any, seat: int) -> Offer:
        return TradeWith.each(self.takers), PASS

    def why_not(self, t: Any, seat: int, action: Any) -> str:
        return Text("{partner} has not accepted", partner=Text.seat(action.partner))


class Trade(Node):
    """Let the seat offer counted goods for others, and trade with one of those who accept.

    zone: the name of the zone in which each player has them, open or hidden.
    partners: a function of `(t, seat)` that gives the seats to ask; by default all others.
    """

    def __init__(
        self,
        zone: str,
        *,
        partners: Callable[[Any, int], Iterable[int]] | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(self._bargain, name=name)
        self._zone, self._partners = zone, partners
        # The game finds its decisions and events by looking in its nodes.
        self._uses = MakeAnOffer, ConsiderTheOffer, ChooseAPartner, OfferMade

    def _bound(self, path: str, layout: Layout) -> Node:
        zone = layout.named(self._zone, 0)
        if not zone.counted or zone.owner is None:
            raise RulesError(
                f"{path}: Trade needs a dict of counted goods that each player has, "
                f"and {self._zone} is none ({self._declared_at})"
            )
        return self

    async def _bargain(self, t: Any, seat: int) -> None:
        partners: tuple[Seat, ...]  # these three annotations give a learner the values
        give: tuple[Good, ...]
        get: tuple[Good, ...]
        zone = self._zone
        partners = t.others(seat) if self._partners is None else tuple(self._partners(t, seat))
        if not partners:
            return
        answer = await t.ask(seat, MakeAnOffer(zone))
        if not answer or answer[-1] == PASS:
            return
        give, get = _goods(answer, OfferGood), _goods(answer, AskForGood)
        t.show(give, t.zone(zone, seat))  # only goods that are held can be offered
        t.emit(OfferMade(seat, give, get))
        replies = await t.ask_all(partners, ConsiderTheOffer(zone, seat, give, get))
        takers = tuple(other for other in partners if replies[other] != PASS)
        for taker in takers:
            t.show(get, t.zone(zone, taker))
        if takers and (deal := await t.ask(seat, ChooseAPartner(takers, give, get))) != PASS:
            t.exchange(give, t.zone(zone, seat), get, t.zone(zone, deal.partner), shown=True)
