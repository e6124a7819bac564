"""What a type checker makes of a game's rules. `make lint` checks this file, and nothing runs it.

Each `type: ignore` marks a mistake that must be caught: mypy fails on one that it does not need.
"""

from typing import Annotated, Any, TypeAlias, assert_type

from msgspec import Struct

import boardcore as bc


class Card(Struct, frozen=True):
    name: str
    cost: int


CARDS = bc.Kinds("cards", [Card("mill", 2)])


class State(Struct):
    coins: bc.PerSeat[int]
    leader: bc.Seat
    spare: bc.Bookkeeping[str]
    row: Annotated[list[int], bc.Public("cards")]


Table: TypeAlias = bc.Table[State, Any]


class Bid(bc.Action):
    coins: Annotated[int, bc.Among(range(4))]


class Contest(bc.Action):
    pass


def declarations_keep_their_types(t: Table, rows: bc.Rows) -> None:
    assert_type(t.state.coins[t.state.leader], int)
    assert_type(t.state.spare, str)
    assert_type(CARDS[0].cost, int)
    assert_type(bc.Kinds("cards", rows.read(Card)).named("mill"), Card)
    CARDS.where(lambda card: card.price < 3)  # type: ignore[attr-defined]


async def an_answer_is_one_of_the_options(t: Table, seat: int) -> int:
    assert_type(await t.ask(seat, Bid.each(range(4))), Bid)
    assert_type(await t.ask(seat, Contest(), text="Contest?"), Contest)
    assert_type(await t.ask(seat, [Bid(1), Bid(2)], Contest(), bc.PASS), Bid | Contest | bc.Pass)
    assert_type(await t.ask_all(t.seats, lambda seat: Bid.each(range(seat + 1))), dict[int, Bid])
    assert_type(await t.ask_all(t.seats, Contest(), bc.PASS), dict[int, Contest | bc.Pass])
    await t.ask(seat, Contest(), txet="Contest?")  # type: ignore[call-overload]

    move = await t.ask(seat, Bid.each(range(4)), bc.PASS)
    t.state.coins[seat] -= move.coins  # type: ignore[union-attr]
    match move:
        case Bid(coins):
            assert_type(coins, int)
    if isinstance(move, bc.Pass):
        return 0
    return move.coins


async def a_pick_gives_items_of_its_zone(t: Table, seat: int) -> None:
    assert_type(await t.pick(seat, t.state.row, optional=True), int | None)
    assert_type(await t.pick(seat, t.state.row, count=2), list[int])
    card = await t.pick(seat, "row")
    assert_type(CARDS[card].cost, int)
    perhaps = await t.pick(seat, "row", optional=True)
    t.state.coins[seat] -= CARDS[perhaps].cost  # type: ignore[index]


async def a_rule_gives_what_it_returns(t: Table, seat: int) -> None:
    assert_type(await an_answer_is_one_of_the_options(t, seat), int)
    t.then(a_pick_gives_items_of_its_zone(t, seat))
