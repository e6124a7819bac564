"""A pool's kinds, piles that setup chooses, and a pile whose top is face up."""

import json
import pickle
from typing import Annotated, Literal

import pytest
from msgspec import Meta, Struct

import boardcore as bc
from boardcore.engine.play.match import from_table
from boardcore.engine.saves import snapshot
from boardcore.grid import Polyomino
from boardcore.testing import check_game, play


class Card(Struct, frozen=True):
    name: str
    cost: int
    suit: Literal["sun", "moon"]
    copies: int = 3
    text: str = ""
    code: bc.Bookkeeping[int] = 0


CARDS = bc.Kinds(
    "cards",
    [
        Card("mill", 2, "sun", text="Grind."),
        Card("mine", 5, "moon"),
        Card("moat", 1, "moon", copies=2),
        Card("mint", 4, "sun"),
    ],
)
Pile = Annotated[list[int], bc.Public("cards")]


class Player(Struct):
    hand: Annotated[list[int], bc.Hidden("cards", seen_by=bc.OWNER)] = []
    night: Annotated[
        list[int], bc.Hidden("cards", seen_by=bc.OWNER, only=CARDS.where(suit="moon"))
    ] = []


class State(Struct):
    players: bc.PerSeat[Player]
    supply: dict[Annotated[str, bc.Among(pool="cards")], Pile]
    heap: Annotated[list[int], bc.Hidden("cards", top_shown=True)]


class Market(bc.Game):
    name, player_counts = "market", (2,)
    cards = CARDS

    def setup(self, rng):
        used = rng.sample(["mill", "mine", "moat", "mint"], 2)
        heap = rng.shuffled(card for card in CARDS if CARDS[card].name not in used)
        return State([Player(), Player()], {name: CARDS.of(name) for name in used}, heap)

    def flow(self):
        cheap = CARDS.where(lambda card: card.cost < 5)
        turn = (
            bc.Pick("supply", to="hand", where=cheap, action="buy"),
            bc.Pick("heap", to="hand", optional=True, action="take"),
            bc.Pick("hand", to="night", where=CARDS.where(suit="moon"), sealed=True, action="hide"),
            bc.Pick("hand", to="heap", count=2, sealed=True, action="drop"),
        )
        return bc.Repeat(3, "round", bc.EachPlayer(*turn))

    def score(self, state, seat):
        return {"costs": sum(CARDS[card].cost for card in state.players[seat].night)}


def variant(**members):
    return type("Other", (Market,), members)()


@pytest.mark.slow
def test_the_kit_passes():
    check_game(Market, games=6)


def test_labels_words_and_traits_follow_from_the_kinds():
    game = bc.load(Market)
    assert [game.label("cards", card) for card in (0, 3, 7, 8)] == ["mill", "mine", "moat", "mint"]
    assert game.describe("cards", 0) == "Grind."
    assert game.traits("cards", 3) == {"cost": 5, "suit": "moon"}
    assert pickle.loads(pickle.dumps(CARDS)).named("moat") == CARDS[6]


def test_a_kind_may_have_a_step_as_its_power():
    class Charm(Struct, frozen=True):
        name: str
        cost: int
        power: bc.Step | None = None

    charms = bc.Kinds("cards", {card: Charm(CARDS[card].name, 1, print) for card in CARDS})
    assert variant(cards=charms).traits("cards", 0) == {"cost": 1}


def test_selections_combine():
    moon, cheap = CARDS.where(suit="moon"), CARDS.where(lambda card: card.cost < 3)
    assert sorted(moon & cheap) == CARDS.of("moat") and sorted(moon - cheap) == CARDS.of("mine")
    assert isinstance(moon | cheap, bc.Selection) and len(moon | cheap) == 8
    with pytest.raises(bc.RulesError, match="no property 'suits': did you mean suit"):
        CARDS.where(suits="moon")


@pytest.mark.parametrize(
    ("kinds", "message"),
    [
        (["mill"], "a kind is a msgspec Struct"),
        ([Card("a", 1, "sun"), Card("a", 2, "sun")], "both named 'a'"),
        ([Card("a", 1, "sun", copies=-1)], "cannot have -1 copies"),
        ([Card("a", 1, "sun", copies=10**9)], "at most 100,000 copies"),
    ],
)
def test_wrong_kinds_are_refused(kinds, message):
    with pytest.raises(bc.RulesError, match=message):
        bc.Kinds("cards", kinds)


def test_kinds_must_fit_the_zones():
    with pytest.raises(bc.RulesError, match="no zone has the Kinds' pool 'card'"):
        variant(tiles=bc.Kinds("card", []))
    with pytest.raises(bc.RulesError, match="two Kinds for the pool 'cards'"):
        variant(more=bc.Kinds("cards", []))
    with pytest.raises(bc.RulesError, match="item 'mill', which is no id of its Kinds"):
        variant(setup=lambda self, rng: State([Player(), Player()], {}, ["mill"]))


def test_setup_chooses_the_piles():
    game, seen = bc.load(Market), set()
    for seed in range(40):
        match = game.start(seed)
        seen.add(frozenset(match.state.supply))
        assert list(match.view(0).state.supply) == list(match.state.supply)
        assert {action.item for action in match.actions(0)} == match.state.supply.keys() - {"mine"}
    assert len(seen) == 6


def test_a_pile_that_was_left_out_takes_nothing():
    def flow(self):
        return lambda t: t.zone(f"supply[{min({'mill', 'mine', 'moat'} - set(t.state.supply))}]")

    with pytest.raises(bc.RulesError, match="this match has no pile supply"):
        variant(flow=flow).start(0)


class Undeclared(Struct):
    supply: dict[str, Pile]


def test_keys_that_vary_must_be_declared():
    game = variant(
        setup=lambda self, rng: Undeclared({rng.choice("abcdefgh"): list(CARDS)}),
        flow=lambda self: lambda t: None,
        score=lambda self, state, seat: {},
    )
    with pytest.raises(bc.RulesError, match=r"supply holds zones.* same keys in every match"):
        [game.start(seed) for seed in range(10)]


def test_a_top_stays_in_samples_of_a_snapshot_that_has_lost_its_knowledge():
    match = bc.load(Market).start(3)
    match.play(0, match.actions(0)[0])
    data = json.loads(match.to_json())["snapshot"] | {"knowledge": None}
    opened = from_table(snapshot.load(match.game, data))
    assert {opened.resample(1, seed).state.heap[-1] for seed in range(30)} == {match.state.heap[-1]}


def test_only_the_top_of_the_heap_is_seen_and_can_be_taken():
    match = bc.load(Market).start(3)
    match.play(0, match.actions(0)[0])
    for _ in range(2):
        heap = match.state.heap
        assert match.view(None).state.heap == bc.Unseen(len(heap), top=heap[-1])
        samples = [match.resample(1, seed).state.heap for seed in range(30)]
        assert {sample[-1] for sample in samples} == {heap[-1]}
        assert len({sample[-2] for sample in samples}) > 2
        if len(match.history) == 1:
            top = CARDS[heap[-1]].name
            assert list(map(str, match.actions(0))) == [f"take {top}", "pass"]
            play(match, f"take {top}")


class Spell(Struct, frozen=True):
    name: str
    cost: Annotated[int, Meta(ge=0, le=9)]
    school: Literal["fire", "ice"]
    shape: Polyomino | None = None
    tags: tuple[str, ...] = ()
    quick: bool = False
    copies: int = 1


def spells(**cells):
    row = {"name": "Spark", "cost": "2", "school": "Fire", **cells}
    return bc.Rows("spells.csv", [bc.Row("spells.csv", 2, row)]).read(Spell, shape=Polyomino.parse)


def test_kinds_come_from_the_rows_of_a_table():
    assert spells(shape="", copies="") == [Spell("Spark", 2, "fire")]
    [spell] = spells(shape="##", tags="hot, very bright", quick="TRUE", copies="3.0")
    assert spell == Spell(
        "Spark", 2, "fire", Polyomino.parse("##"), ("hot", "very bright"), True, 3
    )
    assert len(bc.Kinds("spells", [spell])) == 3


@pytest.mark.parametrize(
    ("cells", "why"),
    [
        ({"cost": "12"}, "from 0 to 9"),
        ({"school": "fier"}, "did you mean fire"),
        ({"quick": "maybe"}, "unknown quick"),
        ({"copies": "-1"}, "from 0 to"),
        ({"shape": "?"}, "column shape"),
    ],
)
def test_a_wrong_cell_of_a_kind_is_named(cells, why):
    with pytest.raises(bc.DataError, match=f"spells.csv, row 2: .*{why}"):
        spells(**cells)
