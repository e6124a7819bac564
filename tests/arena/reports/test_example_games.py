"""Reports on games with effects, dice, dicts of zones, melds, hexes and networks."""

from pathlib import Path
from typing import Annotated

import pytest
from msgspec import Struct

import boardcore as bc
from boardcore.arena import balance, replay

EXAMPLES = Path(__file__).parents[3] / "docs/examples"


def played(name, games=3):
    game, rows = bc.load(EXAMPLES / f"{name}.py", 2), []
    report = balance(game, "random", games, workers=1, on_row=rows.append)
    (variant,) = report.variants
    html = report.to_html()
    assert all(f'<th scope="row">{verb}</th>' in html for verb in variant.actions)
    verbs = [usage.uses.value for verb, usage in variant.actions.items() if " " not in verb]
    assert 2 * sum(verbs) == pytest.approx(variant.length.mean.value)
    return variant, [replay(row, game) for row in rows]


def test_effects_and_starting_decks():
    variant, matches = played("deck_builder")
    started = [e.effect for m in matches for e in m.events(None) if isinstance(e, bc.Started)]
    assert started
    assert {name: 3 * each.value for name, each in variant.effects.items()} == pytest.approx(
        {name: started.count(name) for name in started}
    )
    items = {item.label: item for item in variant.pools["cards"].items}
    # The starting decks have huts too, which nobody chose.
    taken = [variant.actions[name] for name in ("buy hut", "gain hut") if name in variant.actions]
    assert items["hut"].copies_taken.value == pytest.approx(2 * sum(t.uses.value for t in taken))
    assert taken


class Shop(Struct):
    bags: list[Annotated[list[int], bc.Public("goods")]]
    piles: dict[str, Annotated[list[int], bc.Public("goods")]]


def take_tea(t, seat):
    t.draw(t.state.piles["tea"], t.state.bags[seat])


def test_piles_in_a_dict_count_as_one_place_if_they_are_named_for_their_items():
    box = bc.Copies({"tea": 4, "rice": 2})

    class Grocer(bc.Game):
        name, player_counts, label = "grocer", (2,), box.label

        def setup(self, rng):
            return Shop([[], []], {name: list(box.of(name)) for name in ("tea", "rice")})

        def flow(self):
            return bc.EachPlayer(take_tea)

        def score(self, state, seat):
            return {"goods": len(state.bags[seat])}

    items = balance(Grocer(2), "random", 2, workers=1).variants[0].pools["goods"].items
    assert {item.label: item.ends["piles"].value for item in items} == {"tea": 0.5, "rice": 1}
    assert {item.label: item.take_rate.value for item in items} == {"tea": 0.5, "rice": 0}


def test_dice():
    variant, _ = played("five_dice")
    assert variant.actions["fill 6s"].uses.value == 1
    assert len(variant.by_round["round"]) == 10
    assert variant.by_round["round"][-1].score == variant.scores.mean


def test_melds_count_as_one_place():
    variant, matches = played("rummy")
    melded = sum(len(meld) for match in matches for meld in match.state.melds)
    assert melded
    shares = [item.ends["melds"].value for item in variant.pools["cards"].items]
    assert 3 * sum(shares) == pytest.approx(melded)


@pytest.mark.parametrize(
    ("name", "verbs"), [("meadows", {"lay", "claim", "pass"}), ("canals", {"dig", "draw"})]
)
def test_places_on_a_board_are_not_listed_one_by_one(name, verbs):
    assert set(played(name)[0].actions) == verbs
