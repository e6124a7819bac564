"""The plain layout, and each word checked against it by name."""

import re
from collections import Counter
from typing import Annotated

import pytest
from msgspec import Struct
from msgspec.structs import replace

import boardcore as bc
from boardcore.engine.inspection import zones
from boardcore.grid import CellSet, Grid
from tests.adapters.fair import Fair
from tests.adapters.playing import named, positions

np = pytest.importorskip("numpy")
pytest.importorskip("pettingzoo")

from boardcore.adapters.encoding import Encoder, shared_encoder  # noqa: E402
from boardcore.adapters.pettingzoo import env  # noqa: E402


def by_name(encoder, match, seat):
    """The features and planes that are not zero."""
    vector = encoder.observe(match, seat)
    assert (encoder.low <= vector).all() and (vector <= encoder.high).all()
    planes = zip(encoder.plane_names, encoder.split(vector)[0], strict=True)
    return named(encoder, vector) | {name: cells.tobytes() for name, cells in planes if cells.any()}


def some(game, every=23):
    """Positions and viewers from all through a match."""
    viewers = [*range(game.players), None]
    for step, match in enumerate(positions(game)):
        if step % every == 0 or game.name in ("fair", "harbour") or match.over:
            yield match, viewers[step % len(viewers)]


def test_relative_seats_are_the_same_numbers_under_other_names(game):
    plain, relative = Encoder(game), Encoder(game, observation="relative")
    assert relative.size == plain.size
    absolute = r"players\[\d|^(asked|passed|state\.leader|state\.order\[\d\])=\d"
    assert not [n for n in relative.feature_names + relative.plane_names if re.search(absolute, n)]
    for match, seat in some(game):
        renamed = {
            re.sub(r"\+(\d)", lambda n, s=seat: str((int(n[1]) + (s or 0)) % game.players), name): v
            for name, v in by_name(relative, match, seat).items()
        }
        assert renamed == by_name(plain, match, seat)


def test_a_list_that_is_only_as_long_as_the_players_is_not_turned():
    names = Encoder(bc.load(Fair, 3), observation="relative").feature_names
    assert {"state.queue[2]", "state.players[+2].coins", "seat=2"} <= set(names)
    names = Encoder(bc.load("wild_serengeti", 3), observation="relative").feature_names
    assert not [name for name in names if "+" in name and re.search("awards|animals", name)]


def test_compact_drops_only_what_never_varies(game):
    full = Encoder(game, observation="relative traits")
    compact = Encoder(game, observation="relative traits compact")
    kept, dropped = {*compact.feature_names, *compact.plane_names}, []
    for match, seat in some(game):
        whole = by_name(full, match, seat)
        assert by_name(compact, match, seat) == {n: v for n, v in whole.items() if n in kept}
        dropped.append({n: v for n, v in whole.items() if n not in kept})
    assert all(each == dropped[0] for each in dropped)


def test_compact_drops_fixed_planes_and_with_memory_the_zones_that_are_never_ones_own():
    def names(words):
        encoder = Encoder(bc.load("isle_of_cats", 2), observation=words)
        return {name.partition("=")[0] for name in encoder.feature_names + encoder.plane_names}

    unseen = {"state.deck", "state.players[+1].hand", "state.players[+1].lessons"}
    without_memory, with_memory = names("relative compact"), names("relative compact memory")
    assert {"state.players[+0].hand", "players[+1].rats"} <= without_memory & with_memory
    assert "players[+0].room A" not in without_memory | with_memory
    assert unseen <= without_memory and not unseen & with_memory


class Desk(Struct):
    deck: Annotated[list[int], bc.Hidden("cards")]
    lit: CellSet
    box: Annotated[list[int], bc.Hidden("cards")] = []
    shown: Annotated[list[int], bc.Public("cards")] = []
    dice: Annotated[list[int], bc.Hidden(among=range(1, 7))] = []


class Sealed(Struct):
    bid: Annotated[int | None, bc.Hidden(among=range(50), seen_by=0)]


def test_a_hidden_number_is_a_number_to_whoever_sees_it():
    game = desk(setup=lambda self, rng: Sealed(37))
    encoder, match = Encoder(game), game.start(0)
    at = encoder.feature_names.index("value(state.bid)")
    assert [encoder.observe(match, seat)[at] for seat in (0, 1, None)] == [37, 0, 0]
    assert [encoder.encode(match.view(seat))[at] for seat in (0, 1)] == [37, 0]


class Wait(bc.Decision):
    actions = (bc.Pass,)

    def options(self, t, seat):
        return [bc.PASS]


def desk(*rules, **members):
    """Two players and four cards. Seat 0 passes before and after each rule."""
    wait = bc.EachPlayer(Wait, order=lambda t: [0])
    members = {
        "name": "desk",
        "player_counts": (2,),
        "setup": lambda self, rng: Desk(rng.shuffled(range(4)), Grid(2, 1).empty),
        "flow": lambda self: [wait, *(step for rule in rules for step in (rule, wait))],
        "score": lambda self, state, seat: {},
        **members,
    }
    return bc.load(type("DeskGame", (bc.Game,), members))


@pytest.mark.parametrize("seats", ["", "relative"])
@pytest.mark.parametrize(
    ("words", "entry"), [("compact", "state.{}"), ("compact memory", "surely(state.{})")]
)
def test_compact_has_whatever_a_rule_reveals(seats, words, entry):
    def reveal(t):
        t.draw(t.state.deck, t.state.box)
        t.state.dice = t.roll(2, to=[])
        for zone in t.state.box, t.state.dice:
            getattr(t, "reveal")(zone, to=[1])  # noqa: B009

    game = desk(reveal, traits=lambda self, pool, n: {"worth": n + 1})
    encoder = Encoder(game, observation=f"{seats} {words} traits")
    *_, match = positions(game)
    [card] = match.state.box
    told = Counter(f"{entry.format('dice')}={face}" for face in match.state.dice)
    told.update({f"{entry.format('box')}={card}": 1, "sum(state.box).worth": card + 1})
    assert told.items() <= by_name(encoder, match, 1).items()
    assert not told.keys() & by_name(encoder, match, 0).keys()


POND = Grid(3, 1)


@pytest.mark.parametrize("words", ["plain", "relative compact memory traits"])
@pytest.mark.parametrize(
    "how",
    [
        {"deal": lambda game, view, owner, rng: POND.cell(rng.randrange(3), 0)},
        {"among": [POND.cell(x, 0) for x in range(3)]},
    ],
)
def test_a_secret_set_of_cells_is_a_plane_for_those_who_see_it(how, words):
    class Pond(Struct):
        lair: Annotated[CellSet, bc.Hidden(seen_by=0, **how)]

    game = desk(setup=lambda self, rng: Pond(POND.cell(rng.randrange(3), 0)))
    encoder, matches = Encoder(game, observation=words), [game.start(seed) for seed in range(6)]
    assert encoder.plane_names == ("value(state.lair)",)
    for match in matches:
        [(x, y)] = match.state.lair
        assert np.argwhere(encoder.split(encoder.observe(match, 0))[0]).tolist() == [[0, y, x]]
    assert len({encoder.observe(match, 0).tobytes() for match in matches}) > 1
    assert len({encoder.observe(match, 1).tobytes() for match in matches}) == 1
    plain = Encoder(game)
    assert all(np.array_equal(plain.encode(match.view(n)), plain.observe(match, n)) for n in (0, 1))


def assert_memory_is_true(encoder, match, seat):
    plain = shared_encoder(match.game, "plain")
    told = Counter(named(encoder, encoder.observe(match, seat)))
    truth = Counter(named(plain, plain.encode(replace(match.view(None), state=match.state))))
    seen_by_mark = {
        f"state.{z.name}" for z in zones(match.game) if seat is not None and z.seen >> seat & 1
    }
    for name in encoder.feature_names:
        if name.startswith("maybe("):
            zone, label = name[6:].split(")=")
            held = 0 if zone in seen_by_mark else truth[f"{zone}={label}"]
            assert told[f"surely({zone})={label}"] <= held <= told[name], name


def test_memory_holds_the_truth_and_is_the_same_for_twins(game):
    encoder = Encoder(game, observation="memory")
    for match, seat in some(game):
        twin = match.resample(seat, 1)
        assert np.array_equal(encoder.observe(match, seat), encoder.observe(twin, seat))
        assert_memory_is_true(encoder, match, seat)


@pytest.mark.parametrize("cards", [range(8), [0, 0, 0, 1, 1, 2, 3, 4]])
def test_memory_is_never_sure_of_a_card_that_may_have_gone_another_way(cards):
    class Cups(Desk):
        left: Annotated[list[int], bc.Hidden("cards")] = []
        hand: Annotated[list[int], bc.Hidden("cards", seen_by=0)] = []

    def shell_game(t):
        one, other = map(t.zone, moves.sample(["deck", "box", "left", "hand", "shown"], 2))
        match moves.randrange(6):
            case 0:
                t.shuffle(one)
            case 1:
                t.look(one, 1, to=0)
            case 2 if one and other:
                t.swap(t.rng.choice(one), one, t.rng.choice(other), other)
            case _:
                t.draw(one, other, moves.roll(2))

    moves = bc.Rng(0)
    game = desk(*[shell_game] * 40, setup=lambda self, rng: Cups(rng.shuffled(cards), POND.all))
    encoder = Encoder(game, observation="memory")
    for seed in range(8):
        for match in positions(game, seed):
            assert_memory_is_true(encoder, match, 0)


def test_a_seat_remembers_the_cards_that_it_passed_on():
    game = bc.load("isle_of_cats", 3)
    match = next(m for m in positions(game) if len(m.state.players[0].drafted) == 2)
    encoder = Encoder(game, observation="memory")
    seen, packs = named(encoder, encoder.observe(match, 0)), {}
    for name, count in seen.items():
        if found := re.fullmatch(r"surely\(state.players\[(\d)\].pack\)=.*", name):
            packs[found[1]] = packs.get(found[1], 0) + count
    assert list(packs.values()) == [5]


def test_a_seat_remembers_how_deep_a_card_lies_and_others_do_not():
    def peek(t):
        t.look(t.state.deck, 2, to=0)

    def shuffle(t):
        t.shuffle(t.state.deck)

    def depths(seat):
        seen = named(encoder, encoder.observe(match, seat))
        return {name: n for name, n in seen.items() if name.startswith("depth")}

    game = desk(peek, shuffle)
    encoder, match = Encoder(game, observation="memory"), game.start(0)
    match.play(0, bc.PASS)
    *_, second, top = match.state.deck
    assert depths(0) == {f"depth(state.deck)={top}": 1, f"depth(state.deck)={second}": 2}
    assert depths(1) == depths(None) == {}
    match.play(0, bc.PASS)
    assert depths(0) == {}
    with pytest.raises(bc.BoardcoreError, match="a view holds no memory"):
        encoder.encode(match.view(0))


def row_of(table, row):
    values = table.values[list(table.rows).index(row)].tolist()
    return {name: value for name, value in zip(table.names, values, strict=True) if value}


def test_a_cards_cost_and_a_tiles_shape():
    game = bc.load("isle_of_cats", 2)
    encoder = Encoder(game, observation="traits")
    match = next(m for m in positions(game) if m.state.players[0].pack)
    seen, pack = named(encoder, encoder.observe(match, 0)), match.state.players[0].pack
    assert seen["sum(state.players[0].pack).cost"] == sum(game.cards[n].cost for n in pack)
    assert not [
        name for name in seen if name.startswith(("sum(state.deck", "sum(state.players[1].p"))
    ]
    tiles = encoder.item_traits("tiles")
    for number in match.state.left:
        traits, tile = row_of(tiles, game.label("tiles", number)), game.tiles[number]
        cells = {name[6:] for name in traits if name.startswith("shape=")}
        assert cells == {f"{x},{y}" for x, y in tile.shape.orientations[0]}
    actions = encoder.action_traits()
    costs = {game.label("cards", n): game.cards[n].cost for n in pack}
    for action in match.actions(0):
        traits = row_of(actions, game.action_id(action))
        assert (traits["type=pick"], traits.get("card.cost", 0)) == (1, costs[action.card])


def test_a_scenes_animals_and_every_actions_own_fields():
    game = bc.load("wild_serengeti", 2)
    encoder = Encoder(game)
    actions = encoder.action_traits()
    scenes = {game.label("scenes", n): scene for n, scene in enumerate(game.scenes)}
    assert len(set(actions.names)) == len(actions.names)
    for number in range(0, game.num_actions, 7):
        action, traits = game.action_from_id(number), row_of(actions, number)
        assert traits[f"type={action.__struct_config__.tag}"] == 1
        if hasattr(action, "x"):
            assert traits[f"x={action.x}"] == traits[f"y={action.y}"] == 1
        if hasattr(action, "scene"):
            animals = {n[13:]: k for n, k in traits.items() if n.startswith("scene.animal=")}
            assert animals == Counter(species for species, _ in scenes[action.scene].slots)


def test_traits_come_from_a_table_unless_the_method_gives_them(tmp_path):
    path = tmp_path / "cards.csv"
    path.write_text("number,cost,kind\n0,2,Red spell\n1,,red\n2,0.5,blue\n3,-1,\n")
    tables = {"cards": bc.ComponentTable(path, ["number", "cost", "kind"], key="number")}
    game = desk(tables=tables, traits=lambda self, pool, n: {"joker": True} if n == 3 else None)
    table = Encoder(game).item_traits("cards")
    assert [row_of(table, n) for n in range(4)] == [
        {"cost": 2, "kind=red": 1, "kind=spell": 1},
        {"kind=red": 1},
        {"cost": 0.5, "kind=blue": 1},
        {"joker": 1},
    ]
    with pytest.raises(bc.BoardcoreError, match="no pool 'card'"):
        Encoder(game).item_traits("card")


@pytest.mark.parametrize("given", [7, {"cost": float("nan")}, {"cost": {"a": 1}}])
def test_bad_traits_are_named(given):
    with pytest.raises(bc.RulesError, match=r"must give a dict|the trait 'cost'"):
        Encoder(desk(traits=lambda self, pool, item: given), observation="traits")


def test_traits_that_are_no_method_are_refused():
    with pytest.raises(bc.RulesError, match=r"traits is a method.*not \['fast'\]"):
        Encoder(desk(traits=["fast"]), observation="traits")


def test_planes_run_only_when_what_they_depend_on_changes():
    calls = []

    def light(t):
        t.state.lit |= t.state.lit.grid.cell(1, 0)

    @bc.depends_on("lit")
    def planes(self, view):
        calls.append(view.state.lit)
        return {"dark": ~view.state.lit}

    game = desk(light, planes=planes)
    encoder = Encoder(game)
    calls.clear()
    dark = [encoder.split(encoder.observe(m, s))[0][1] for m in positions(game) for s in (0, 1)]
    assert [each.tolist() for each in dark] == [[[1, 1]]] * 2 + [[[1, 0]]] * 4
    assert len(calls) == 2


@pytest.mark.parametrize(
    ("mark", "fault"),
    [
        (bc.depends_on("shown"), "only the fields .* but .*'lit'"),
        (bc.depends_on("deck"), "it has a hidden zone"),
        (bc.depends_on("lid"), "no field 'lid'"),
        (bc.depends_on("lit", fixed=lambda game: ["drak"]), "no 'drak'"),
    ],
)
def test_a_wrong_depends_on_is_an_error(mark, fault):
    game = desk(planes=mark(lambda self, view: {"dark": ~view.state.lit}))
    with pytest.raises(bc.RulesError, match=fault):
        Encoder(game).observe(game.start(0), 0)


def test_a_plane_that_deals_change_cannot_be_called_fixed():
    game = desk(
        setup=lambda self, rng: Desk([0], Grid(2, 1).cell(rng.randrange(2), 0)),
        planes=bc.depends_on("lit", fixed=lambda game: ["lit"])(lambda _, v: {"lit": v.state.lit}),
    )
    encoder = Encoder(game)
    with pytest.raises(bc.RulesError, match="'lit' is not fixed"):
        for seed in range(8):
            encoder.observe(game.start(seed), 0)


def test_planes_that_need_more_than_setup_gives_are_told_why_they_failed():
    game = desk(planes=lambda self, view: {str(view.state.shown[0]): view.state.lit})
    with pytest.raises(bc.RulesError, match=r"state as setup\(\) makes it.*IndexError"):
        Encoder(game)


def test_no_match_is_dealt_and_no_game_loaded_to_make_a_layout():
    calls = []

    def setup(self, rng):
        calls.append(self)
        return Desk([0], Grid(2, 1).empty)

    game = desk(setup=setup, player_counts=(2, 3), planes=lambda _, v: {"lit": v.state.lit})
    calls.clear()
    assert Encoder(game, observation="relative compact memory traits").omitted == ()
    assert calls == []


def test_the_last_turns_are_a_phase():
    game = desk(flow=lambda self: bc.Turns(Wait, until=lambda t: True, finish="next round"))
    encoder, match = Encoder(game), game.start(0)
    match.play(0, bc.PASS)
    [title] = match.view(0).phase
    assert named(encoder, encoder.observe(match, 0))[f"phase={title}"] == 1


def test_pettingzoo_takes_the_options_and_its_critic_sees_all():
    table = env(Fair, 3, observation="relative compact memory")
    table.reset(seed=0)
    seen = table.observe("player_1")
    assert table.observation_space("player_1").contains(seen)
    assert np.array_equal(seen["observation"], table.encoder.observe(table.match, 1))
    assert (
        table.state_space.contains(table.state()) and len(table.state()) == Encoder(table.game).size
    )
