"""Each card of the gallery's deck-builder. benches/ compares whole games with pyminion's."""

import sys
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

import boardcore as bc
from boardcore.testing import Position, play

GAME = bc.load(Path(__file__).parents[2] / "docs/examples/deck_builder.py", 2)
rules = sys.modules[type(GAME).__module__]
CREW = [card.name for card in rules.TO_CHOOSE_FROM]
HUTS = "hut hut hut hut"


@cache
def game_with(*crew):
    return bc.load(type(GAME), 2, crew=crew)


def arranged(hand, deck=HUTS, discards="", rival="", rival_deck="", crew=(), empty=""):
    """Each deck is given from its top. Seat 0 is to play."""
    position = Position(game_with(*crew))
    me, other = position.state.players
    for pile in me.deck, other.deck, *(position.state.supply[name] for name in empty.split()):
        position.put(position.state.box, *pile)
    position.put(me.hand, *hand.split())
    position.put(me.discards, *discards.split())
    position.put(me.deck, *reversed(deck.split()))
    position.put(other.hand, *rival.split())
    position.put(other.deck, *reversed(rival_deck.split()))
    return position.start("turns")


def names(cards):
    return " ".join(rules.CARDS[card].name for card in cards)


def facts(match):
    state, (me, other) = match.state, match.state.players
    return {
        "hand": names(sorted(me.hand)),
        "deck": names(reversed(me.deck)),
        "discards": names(me.discards),
        "scrap": names(state.scrap),
        "rival": names(sorted(other.hand)),
        "rival_deck": names(reversed(other.deck)),
        "rival_discards": names(sorted(other.discards)),
        "plays": state.plays,
        "buys": state.buys,
        "coins": state.coins,
    }


def case(hand, actions, after, **before):
    card, *_ = hand.split()
    actions = [f"play {card}", *filter(None, actions.split("; "))]
    return pytest.param(hand, before, actions, after, id=card)


CASES = [
    case(
        "rummage hut manor",
        "discard hut; discard manor",
        {"hand": "florin ingot", "plays": 1},
        deck="florin ingot hut",
    ),
    case("jetsam hut penny manor", "scrap hut; scrap penny; done", {"scrap": "hut penny"}),
    case("seawall", "", {"hand": "hut hut"}),
    case(
        "dredger",
        "put-back ingot",
        {"deck": "ingot hut hut hut", "discards": "manor"},
        discards="ingot manor",
    ),
    case("chandler florin florin", "pass", {"coins": 5}),
    case("chandler ingot", "pass", {"coins": 3}),
    case("deckhand", "play trawler", {"hand": "hut hut hut", "coins": 2}, deck=f"trawler {HUTS}"),
    case("deckhand", "", {"discards": "trawler hut", "buys": 1, "coins": 2}, discards="trawler"),
    case("quay", "", {"hand": "hut", "plays": 2}),
    case("boatyard", "gain florin", {"discards": "florin"}),
    case(
        "customs",
        "put-back manor",
        {"deck": f"florin {HUTS}", "rival": "penny", "rival_deck": "manor"},
        rival="penny manor",
    ),
    case("customs", "pass", {"rival": "penny barnacle"}, rival="penny barnacle"),
    case(
        "press-gang",
        "discard hut; discard hut",
        {"rival": "ingot hut hut", "coins": 2},
        rival=f"ingot {HUTS}",
    ),
    case("pawnshop penny penny", "scrap penny", {"scrap": "penny", "coins": 4}),
    case(
        "flotsam manor",
        "discard manor",
        {"hand": "hut", "coins": 1, "plays": 1},
        empty="cottage",
    ),
    case("refit ingot", "scrap ingot; gain manor", {"scrap": "ingot", "discards": "manor"}),
    case("trawler", "", {"hand": "hut hut manor"}, deck="hut hut", discards="manor"),
    case("echo fish-fair hut", "play fish-fair", {"plays": 4, "buys": 3, "coins": 4}),
    case(
        "wrecker",
        "scrap florin",
        {"discards": "ingot", "scrap": "florin", "rival_discards": "ingot"},
        rival_deck="ingot florin",
    ),
    case("wrecker", "", {"scrap": "", "rival_discards": "penny hut"}, rival_deck="penny hut"),
    case("regatta", "", {"hand": HUTS, "buys": 2, "rival": "manor"}, rival_deck="manor"),
    case("fish-fair hut", "", {"plays": 2, "buys": 2, "coins": 2}),
    case("chart-room", "", {"hand": "hut hut", "plays": 1}),
    case(
        f"logbook {HUTS} hut",
        "skip quay; pass; pass",
        {"hand": f"{HUTS} hut manor echo", "discards": "quay", "deck": "cottage"},
        deck="quay manor echo cottage",
    ),
    case("arcade", "", {"hand": "hut", "plays": 1, "buys": 2, "coins": 1}),
    case("assayer florin", "scrap florin; gain ingot", {"scrap": "florin", "coins": 3}),
    case(
        "masthead",
        "pass; done; put-back ingot; put-back manor",
        {"deck": "manor ingot"},
        deck="hut ingot manor",
    ),
    case(
        "masthead",
        "scrap barnacle; done; discard manor",
        {"deck": "", "scrap": "barnacle", "discards": "manor"},
        deck="hut barnacle manor",
    ),
    case("squall", "", {"hand": "hut hut", "rival_discards": "barnacle"}),
    case("squall", "show seawall", {"rival_discards": ""}, rival="seawall", crew=["seawall"]),
    case(
        "shipwright hut",
        "gain cottage; put-back hut",
        {"hand": "cottage", "deck": f"hut {HUTS}"},
    ),
]


@pytest.mark.parametrize(("hand", "before", "actions", "after"), CASES)
def test_a_card(hand, before, actions, after):
    match = arranged(hand, **before)
    play(match, *actions)
    assert {name: facts(match)[name] for name in after} == after
    assert not match.view(0).effects and match.to_act == (0,)


def test_every_crew_card_has_a_case():
    assert {each.id for each in CASES} == set(CREW) - {"saltings"} and len(CREW) == 26


def test_saltings_count_every_ten_cards():
    match = arranged("saltings saltings barnacle", deck="penny " * 17)
    assert match.game.score(match.state, 0) == {"cards": -1, "saltings": 4}


def test_a_gain_keeps_to_its_limit_and_its_suit():
    match = arranged("assayer penny")
    play(match, "play assayer", "scrap penny")
    assert list(map(str, match.actions(0))) == ["gain penny", "gain florin"]


def test_rivals_see_only_the_top_discard_even_while_it_is_dredged():
    match = arranged("dredger", discards="ingot manor")
    play(match, "play dredger")
    pile = match.state.players[0].discards
    assert match.view(0).state.players[0].discards == pile
    assert match.view(1).state.players[0].discards == bc.Unseen(2, top=pile[-1])
    play(match, "done")
    assert match.view(0).state.players[0].discards == bc.Unseen(2, top=pile[-1])


def test_setup_draws_ten_piles_evenly():
    drawn = Counter(name for seed in range(260) for name in GAME.setup(bc.Rng(seed)).supply)
    assert sum(drawn[name] for name in CREW) == 2600
    assert all(70 <= drawn[name] <= 130 for name in CREW)  # 100 is expected, give or take 8


@pytest.mark.parametrize(("crew", "why"), [(["quay", "key"], "no key"), (CREW[:11], "at most 10")])
def test_a_wrong_crew_is_refused(crew, why):
    with pytest.raises(bc.LoadError, match=why):
        game_with(*crew)
