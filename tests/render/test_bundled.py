"""What the bundled games' pictures say, and what can be clicked in them."""

import pytest

import boardcore as bc
from boardcore.render import Badge, Card, Counter, Panel, Piece, Space
from boardcore.render.model import walk
from boardcore.render.terminal.parts import Printed
from boardcore.render.vector.parts import draw
from boardcore_isle_of_cats.picture import icons
from boardcore_wild_serengeti.components import KIND, SPECIES, TERRAINS
from boardcore_wild_serengeti.picture.animals import ANIMALS
from boardcore_wild_serengeti.picture.scenes import TERRAIN_LOOKS, diagram, in_place, scene_card

ON_A_BOARD = {"lift", "put", "feed", "place", "discard-treasure"}
BUTTONS = {"done", "pass"}


def parts_of(match, seat=0):
    return [part for part, _ in walk(match.game.picture(match.view(seat)).parts)]


@pytest.mark.parametrize(
    ("name", "options", "seed", "verbs"),
    [
        ("isle_of_cats", {"players": 4}, 3, {"pick", "keep", "commit", "play", "rescue", "take"}),
        ("isle_of_cats", {"players": 1}, 1, {"pick", "rescue"}),
        ("isle_of_cats", {"players": 2, "mode": "family"}, 1, {"keep", "rescue"}),
        ("wild_serengeti", {"players": 2, "specialists": True}, 1, {"use", "discover", "hire"}),
    ],
)
def test_every_choice_has_something_to_click(name, options, seed, verbs):
    match, rng, seen = bc.load(name, **options).start(seed=seed), bc.Rng(seed), set()
    while not match.over:
        seat = match.to_act[0]
        action = rng.choice(match.actions(seat))
        verb = str(action).split()[0]
        if verb not in ON_A_BOARD | BUTTONS and (verb not in seen or rng.random() < 0.2):
            ties = [t for part in parts_of(match, seat) for t in getattr(part, "actions", 0) or ()]
            assert any(f"{action} ".startswith(f"{tie} ") for tie in ties), action
            seen.add(verb)
        match.play(seat, action)
    assert seen >= verbs


@pytest.mark.parametrize("name", ["isle_of_cats", "wild_serengeti"])
def test_every_section_fits_a_phone_and_others_things_play_nothing(name, play_on):
    match = play_on(bc.load(name, players=4).start(seed=2))
    for step in 0, len(match.history) // 2, len(match.history):
        sections = match.game.picture(match.rewound(step).view(0)).parts
        assert [draw(section, 366).width for section in sections] == [366] * len(sections)
        others = [p for p, seat in walk(sections) if seat and isinstance(p, Card)]
        assert all(card.actions == () and card.title for card in others)
    assert others or name == "isle_of_cats"


def test_species_and_cat_colours_differ_in_shape():
    assert tuple(ANIMALS) == SPECIES
    for family, count in (ANIMALS, 12), (icons.COATS, 5), (icons.MAPS, 5):
        assert len({tuple(s[0] for s in icon.strokes) for icon in family.values()}) == count


def test_a_scenes_diagram_satisfies_the_scene_and_reads_without_colour(printed):
    game = bc.load("wild_serengeti")
    for scene in game.scenes:
        boards = diagram(scene.type, scene.slots)
        assert len(boards) == (len(scene.slots) if scene.type == "terrain" else 1)
        # Boards that are drawn apart are laid on the map apart.
        laid = [(each, 2 * n) for n, board in enumerate(boards) for each in board.layers]
        pieces, ground = (
            [
                game.map.grid.cells(
                    (x + by, y) for a, by in laid if a.name == n for x, y in a.cells
                )
                for n in names
            ]
            for names in (SPECIES, TERRAINS)
        )
        assert scene.pattern.matches(pieces, ground), scene.id
        card = scene_card(game, game.scenes.index(scene))
        text = printed(Printed(Panel("", [card]), 40))
        for species, name in scene.slots:
            assert species[:2].capitalize() + (TERRAIN_LOOKS[name][1] if name else "") in text
            assert (f"{species} on {name}" if name else species) in card.caption


@pytest.mark.parametrize(
    ("scene", "standing", "ticked"),
    [
        # Terrain: a crocodile on water, and a wildebeest on rock.
        ("9", {}, []),
        ("9", {"crocodile": (3, 0), "wildebeest": (0, 6)}, ["wildebeest"]),
        ("9", {"crocodile": (3, 3), "wildebeest": (0, 6)}, ["crocodile", "wildebeest"]),
        # Line: a gazelle on water, a crocodile, and a wildebeest on grass.
        ("81", {"gazelle": (2, 3), "wildebeest": (5, 3)}, ["gazelle", "wildebeest"]),
        ("81", {"gazelle": (0, 0), "crocodile": (0, 1)}, []),  # no water in that row or column
        # Adjacent: a hyena and a lion next to a wildebeest.
        ("144", {"wildebeest": (1, 1), "hyena": (6, 6), "lion": (2, 2)}, ["wildebeest", "lion"]),
    ],
)
def test_a_scene_ticks_the_animals_that_are_in_place(scene, standing, ticked):
    game = bc.load("wild_serengeti")
    state, scene = game.start(seed=1).state, next(s for s in game.scenes if s.id == scene)
    for species, cell in standing.items():
        state.animals[KIND[species]] = game.map.grid.cell(*cell)
    assert ticked == [
        piece.name
        for board in scene_card(
            game,
            game.scenes.index(scene),
            in_place(game, tuple(state.animals), game.scenes.index(scene)),
        ).diagram
        for piece in board.layers
        for badge in board.layers
        if type(piece) is Piece and type(badge) is Badge and piece.cells == badge.cells
    ]


def test_as_many_are_ticked_as_need_not_be_brought(play_on):
    game = bc.load("wild_serengeti", players=4)
    state = play_on(game.start(seed=1), lambda m: len(m.state.occupied) > 15).state
    for number, scene in enumerate(game.scenes):
        missing = scene.pattern.distance(state.animals, game.map.terrain)
        assert len(in_place(game, tuple(state.animals), number)) == len(scene.slots) - missing


def test_the_action_board_shows_markers_and_the_gallery_its_contents(play_on):
    game = bc.load("wild_serengeti", players=4)
    match = play_on(game.start(seed=1), lambda m: None not in [p.space for p in m.state.players])
    spaces = [part for part in parts_of(match) if isinstance(part, Space)]
    assert [(int(s.value), s.shared) for s in spaces] == [
        (s.cost, not s.closed) for s in game.spaces
    ]
    for seat, player in enumerate(match.state.players):
        assert "ABCD"[seat] in [piece.symbol for piece in spaces[player.space].pieces]
    assert all(bool(s.actions) == (s.shared or not s.pieces) for s in spaces)

    view = match.view(0)
    view.state.players[0].gallery = [n for n, s in enumerate(game.scenes) if s.id in ("81", "99")]
    own = next(part for part in game.picture(view).parts if part.seat == 0)
    gallery = next(part for part in own.parts if isinstance(part, Panel))
    assert gallery.title == "Gallery: 2 scenes (2 line)"
    assert ("flower", "2") in [(c.name, c.value) for c in gallery.parts if type(c) is Counter]
