"""The shapes that zones come in, and the ways to declare who knows them."""

import re
from enum import Enum
from pathlib import Path
from typing import Annotated

import msgspec
import pytest
from msgspec import Struct

import boardcore as bc
from boardcore import render
from boardcore.adapters.encoding import Encoder
from boardcore.testing import Position, check_game, play
from tests.engine.toys import Own, Player, Speak, note, play_out, toy

WAIT = bc.EachPlayer(Speak)
EXAMPLES = Path(__file__).parents[3] / "docs/examples"
Open = Annotated[list[int], bc.Public("cards")]
Down = Annotated[list[int], bc.Hidden("cards")]


class Era(Enum):
    OLD = 1
    NEW = 2


class Trader(Struct):
    hand: Own = []
    stalls: dict[str, Own] = msgspec.field(default_factory=lambda: {"left": [], "right": []})


class Market(Struct):
    players: list[Trader]
    supply: dict[str, Open]
    decks: dict[Era, Down]
    melds: Annotated[list[list[int]], bc.Public("cards")] = []
    notes: list[str] = []


def market(*steps):
    def setup(self, rng):
        cards = rng.shuffled(range(6, 14))
        decks = {Era.OLD: cards[:4], Era.NEW: cards[4:]}
        return Market([Trader(), Trader()], {"tin": [0, 1, 2], "gold": [3, 4, 5]}, decks)

    return toy(*steps, players=2, setup=setup)


def test_one_of_a_dict_of_zones_is_named_by_its_key():
    def draw(t, seat):
        t.draw(t.zone("decks[new]"), t.zone("stalls[right]", seat))
        assert t.zones("supply") == list(t.state.supply.values())

    game = market(bc.EachPlayer(bc.Pick("supply[gold]", to="stalls[left]"), draw))
    match = game.start(0)
    play(match, "pick 4")
    assert match.events(1)[1:] == [
        bc.Moved("supply[gold]", "players[0].stalls[left]", 1, (4,)),
        bc.Moved("decks[new]", "players[0].stalls[right]", 1, None),
    ]
    view = match.view(1).state
    assert view.decks == {Era.OLD: bc.Unseen(4), Era.NEW: bc.Unseen(3)}
    assert view.players[0].stalls["left"] == bc.Unseen(1)
    assert match.resample(1, 0).state.players[0].stalls["left"] == [4]
    assert not check_game(game, games=2).advice


def test_a_pick_and_a_trigger_may_name_a_whole_dict_of_zones():
    def buy(t, seat, item):
        t.trigger("sale", seat)

    stock = bc.Pick("supply", to="stalls[left]", where=[0, 1, 5], count=2, then=buy)
    game = market(bc.EachPlayer(stock, bc.Pick("stalls", to="hand", where=5)))
    game = type("Sale", (type(game),), {"on": bc.When("sale", 5, note("5"), zone="supply")})(2)
    match = game.start(0)
    assert list(map(str, match.actions(0))) == ["pick 0", "pick 1", "pick 5"]
    play(match, "pick 1", "pick 5", "pick 5", "pick 0", "pass")
    assert match.over and match.state.supply == {"tin": [2], "gold": [3, 4]}
    assert (match.state.notes, match.state.players[0].hand) == (["5"], [5])
    check_game(game, games=2)
    with pytest.raises(bc.RulesError, match=r"sealed Pick takes one zone, such as 'supply\[tin"):
        market(bc.Together(bc.Pick("supply", to="hand")))


def test_a_seats_numbered_slots_are_not_taken_for_one_zone():
    class Holder(Struct):
        slots: dict[int, Own]

    class Circle(Struct):
        players: list[Holder]
        deck: Down

    def setup(self, rng):
        return Circle([Holder({0: [], 1: []}) for _ in range(3)], list(range(9)))

    with pytest.raises(bc.RulesError, match=r"no zone 'slots'.*slots\[0\]"):
        toy(bc.Deal(1, "deck", "slots"), setup=setup).start(0)


def test_a_dict_of_zones_keeps_its_keys():
    with pytest.raises(bc.RulesError, match=r"no zone 'supply'.*supply\[tin\]"):
        market(bc.EachPlayer(bc.Pick("hand", to="supply")))
    match = market(lambda t: t.state.decks.pop(Era.OLD), WAIT).start(0)
    with pytest.raises(bc.RulesError, match="decks holds zones"):
        match.view(0)


def test_groups_come_and_go():
    shapes = []

    def meld(t):
        tin, gold, melds = *t.zones("supply"), t.state.melds
        for move in (
            lambda: t.move_all(tin, melds, []),
            lambda: t.move_all(tin, melds, [0, 1]),
            lambda: t.move(3, gold, melds),
            lambda: t.move(2, tin, melds[1], at=0),
            lambda: t.move(0, melds[0], melds[1]),
            lambda: t.move_all(melds, melds, [3, 1]),
            lambda: t.move_all(melds, gold),
        ):
            move()
            shapes.append([list(group) for group in melds])

    match = market(meld, WAIT).start(0)
    assert shapes == [
        [],
        [[0, 1]],
        [[0, 1], [3]],
        [[0, 1], [2, 3]],
        [[1], [2, 3, 0]],
        [[2, 0], [3, 1]],
        [],
    ]
    assert match.events(None)[0] == bc.Moved("supply[tin]", "melds", 2, (0, 1))
    with pytest.raises(bc.RulesError, match="needs one group"):
        market(lambda t: t.draw(t.state.supply["tin"], t.state.melds), WAIT).start(0)


def test_picks_go_into_groups_and_out_of_them():
    into = bc.Pick("supply[tin]", to="melds", count=2, sealed=True)
    game = market(bc.EachPlayer(into), bc.EachPlayer(bc.Pick("melds", to="hand")), WAIT)
    match = game.start(0)
    play(match, "pick 0", "pick 2", "pick 1", "pick 1", "pick 0")
    assert match.state.melds == [[2]]
    check_game(game, games=2)


def test_melds_and_piles_are_encoded_and_drawn():
    position = Position(market(WAIT))
    position.state.melds += [[], []]
    position.put(position.state.melds[0], 0, 1)
    position.put(position.state.melds[1], 3)
    match = position.start()
    encoder = Encoder(match.game)
    named = dict(
        zip(encoder.feature_names, encoder.split(encoder.encode(match.view(0)))[1], strict=True)
    )
    assert [named[f"group(state.melds)={card}"] for card in range(5)] == [1, 1, 0, 2, 0]
    assert (named["state.supply[tin]=2"], named["len(state.decks[old])"]) == (1, 4)
    words = re.findall(r">([^<]+)</text", render.svg(match.game, match.view(0)))
    assert words[-6:] == ["melds", "#0", "0", "1", "#1", "3"]


def test_a_pool_has_up_to_1024_hidden_zones():
    class Floor(Struct):
        tiles: list[Annotated[int | None, bc.Hidden("cards")]]
        notes: list[str] = []

    def floor(size):
        def setup(self, rng):
            return Floor(rng.shuffled(range(size)))

        return toy(lambda t: t.look(t.zone("tiles[1000]"), to=0), WAIT, setup=setup)

    match = floor(1024).start(0)
    truth, sample = match.state.tiles, match.resample(0, 0).state.tiles
    assert sorted(sample) == list(range(1024)) and sample != truth and sample[1000] == truth[1000]
    with pytest.raises(bc.RulesError, match="over 1,024 hidden zones"):
        floor(1025)


def test_cards_are_followed_among_256_decks_with_few_notes():
    class Floor(Struct):
        stacks: dict[int, Down]
        notes: list[str] = []

    def setup(self, rng):
        cards = rng.shuffled(range(512))
        return Floor({n: cards[2 * n : 2 * n + 2] for n in range(256)})

    def shift(t):
        for n in range(8):
            t.look(t.state.stacks[n], to=0)
            t.draw(t.state.stacks[n], t.state.stacks[n + 64])

    match = toy(shift, WAIT, setup=setup, score=lambda self, state, seat: {}).start(0)
    sample = match.resample(0, 1)
    assert all(sample.state.stacks[n][-1] == match.state.stacks[n][-1] for n in range(64, 72))
    assert sum(map(len, match._table._known.dump_places(0).values())) == 8
    assert bc.from_json(sample.to_json(), game=match.game).state == sample.state


def test_a_hand_that_only_others_see():
    class Holder(Struct):
        hand: Annotated[list[int], bc.Hidden("cards", seen_by=bc.OTHERS)] = []

    class Table(Struct):
        players: list[Holder]
        deck: Down
        notes: list[str] = []

    def hint(t, seat):
        t.show(t.zone("hand", seat)[1], t.zone("hand", seat), to=seat)

    def setup(self, rng):
        return Table([Holder() for _ in range(3)], rng.shuffled(range(20)))

    game = toy(bc.Deal(3, "deck", "hand"), bc.EachPlayer(hint, Speak), setup=setup)
    match = game.start(0)
    hands = [player.hand for player in match.state.players]
    assert [player.hand for player in match.view(0).state.players] == [bc.Unseen(3), *hands[1:]]
    assert match.view(None).state.players[1].hand == bc.Unseen(3)
    dealt = [match.resample(0, seed).state.players[0].hand for seed in range(40)]
    assert {hand[1] for hand in dealt} == {hands[0][1]} and len({hand[0] for hand in dealt}) > 5
    check_game(game, games=2)


@pytest.mark.parametrize("known", [False, True])
def test_decks_that_start_known_are_not_mixed(known):
    class Builder(Player):
        deck: Annotated[list[int], bc.Hidden("cards", starts_known=known)] = []

    class Town(Struct):
        players: list[Builder]
        notes: list[str] = []

    def setup(self, rng):
        return Town([Builder(deck=rng.shuffled(range(n, n + 5))) for n in (0, 5, 10)])

    def draw(t, seat):
        t.draw(t.zone("deck", seat), t.zone("hand", seat), 2)

    game = toy(bc.EachPlayer(draw), WAIT, setup=setup)
    others = [game.start(0).resample(0, seed).state.players[1] for seed in range(30)]
    assert all(sorted(p.deck + p.hand) == [5, 6, 7, 8, 9] for p in others) == known
    assert len({tuple(p.hand) for p in others}) > 8
    advice = check_game(game, games=1).advice
    assert [line.split(":")[0] for line in advice] == ["deck always starts with the same items"][
        known:
    ]


@pytest.mark.parametrize("to", [None, "deck"])
def test_an_open_pick_from_hiding_is_seen(to):
    match = toy(bc.Deal(3, "deck", "hand"), bc.EachPlayer(bc.Pick("hand", to=to))).start(0)
    card = match.state.players[0].hand[1]
    play(match, f"pick {card}")
    for seed in range(20):
        state = match.resample(2, seed).state
        assert state.deck[-1] == card if to else card in state.players[0].hand


def test_the_deck_builders_samples_keep_each_players_cards():
    def owned(state):
        return [sorted(card.name for card in player.cards()) for player in state.players]

    game = bc.load(EXAMPLES / "deck_builder.py", 3)
    for limit in range(0, 60, 6):
        match = play_out(game.start(limit), limit=limit)
        assert owned(match.resample(0, 0).state) == owned(match.state)


def test_rummy_melds_and_lays_off():
    position = Position(bc.load(EXAMPLES / "rummy.py", 2))
    position.put(position.state.players[0].hand, "7h", "8h", "9h", "Th", "2c")
    position.put(position.state.players[1].hand, "Kd", "As")
    position.put(position.state.pile, "6h")
    match = position.start("turn")
    play(match, "draw pile", "meld 7h 8h 9h")
    assert "discard 6h" not in map(str, match.actions(0))
    play(match, "lay Th on 0", "lay 6h on 0", "discard 2c")
    assert match.state.melds == [[31, 32, 33, 34, 35]] and match.result.scores == (0, -11)
