"""The screen: clicks reach every legal action and no other, and it holds nobody's secret."""

import json
import random
from pathlib import Path
from typing import Annotated

import jsonschema
import pytest
from msgspec import Struct

import boardcore as bc
from boardcore.grid import CentredGrid, Grid, HexGrid
from boardcore.interaction import Screen
from boardcore.render import Board, Card, Ground, Panel, Picture
from tests.cli.terminal.player import Player
from tests.render.board_games import ISLAND, building, fitting, laying

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
GAMES = {
    "cats": lambda: bc.load("isle_of_cats", 2),
    "serengeti": lambda: bc.load("wild_serengeti", 2),
    "rummy": lambda: bc.load(EXAMPLES / "rummy.py", 2),
    "dice": lambda: bc.load(EXAMPLES / "five_dice.py", 2),
    "canals": lambda: bc.load(EXAMPLES / "canals.py", 2),
    "lattice": lambda: building(ISLAND),
    "sides": lambda: laying(HexGrid.hexagon(12)),
    "shapes": lambda: fitting(CentredGrid(12)),
}


def positions(game, seed=1):
    """The first that each question comes up in, and the end."""
    match, rng, met = game.start(seed), random.Random(seed), set()
    while not match.over:
        seat = match.to_act[0]
        if type(match.question) not in met and len(match.actions(seat)) < 80:
            met.add(type(match.question))
            yield match, seat
        match.play(seat, rng.choice(match.actions(seat)))
    yield match, 0


def menu_of(match, *chosen, seat=0):
    return Screen.of(match, seat, chosen=chosen).menu


def reached(match, seat, chosen=()):
    """The first action of all that some run of clicks plays."""
    menu = menu_of(match, *chosen, seat=seat)
    yield from menu.play
    for button in [*menu.buttons, *menu.parts.values(), *filter(None, [menu.confirm])]:
        if button.label == "put back":
            assert len(button.chosen) == len(chosen) - 1
        elif button.ticked is not None:
            yield from [] if button.refusal else [button.action]
        elif not button.refusal:
            yield from button.play or reached(match, seat, button.chosen)
    for spot in menu.aim.spots if menu.aim else ():
        yield from reached(match, seat, [*menu.chosen, spot])


def ids(parts):
    return [name for part in parts for name in [part.id, *ids(part.parts)]]


@pytest.mark.parametrize("name", GAMES)
def test_clicks_reach_exactly_the_legal_actions_and_a_hint_leads_to_one(name):
    for match, seat in positions(GAMES[name]()):
        screen = Screen.of(match, seat)
        if match.over:
            assert screen.menu is None
            assert screen.scores[-1] == ["total", *map(str, match.result.scores)]
            continue
        legal, parts = list(map(str, match.actions(seat))), ids(screen.picture)
        assert set(reached(match, seat)) == set(legal)
        assert len(set(parts)) == len(parts)
        assert screen.menu.parts.keys() <= {*parts, *screen.menu.areas}
        advised = menu_of(match, f"advice {legal[0]}", seat=seat)
        ticked = [button.action for button in advised.buttons if button.ticked]
        assert (ticked or advised.confirm.play) == legal[:1]


def test_the_json_fits_the_schema_and_is_the_same_for_twins():
    validator = jsonschema.Draft202012Validator(Screen.schema())
    for match, seat in [(m.clone(), s) for m, s in positions(GAMES["cats"]())][:-1:3]:
        data = Screen.of(match, seat).to_json()
        validator.validate(json.loads(data))
        assert Screen.of(match.resample(seat, 1), seat).to_json() == data


def test_tick_boxes_have_prices_and_stop_at_the_budget():
    match = next(m for m, _ in positions(GAMES["cats"]()) if "Pay" in m.question.prompt(m.game))
    match.state.players[0].fish = 3
    costs = {f"keep {card.name}": card.cost for card in match.game.cards.values()}
    menu = menu_of(match)
    assert [box.price for box in menu.buttons] == [costs[box.action] for box in menu.buttons]
    assert menu.confirm.play == ["done"]
    box = next(box for box in menu.buttons if 0 < box.price <= 3)
    menu = menu_of(match, *box.chosen)
    assert menu.status == f"1 chosen, costing {box.price} of your 3"
    assert menu.confirm.play == [box.action, "done"]
    for other in menu.buttons:
        dear = not other.ticked and other.price + box.price > 3
        assert ("costs too much" in other.refusal) == dear


def test_names_stand_for_seats_and_are_never_markup():
    names = ["<b>Seat 1</b>", "Bo"]
    match = bc.load(EXAMPLES / "hex.py", 2).start(1)
    match.play(0, match.actions(0)[0])
    screen = Screen.of(match, 1, names=names)
    assert [(line.text, line.new) for line in screen.log][-1] == ((f"{names[0]}: put 0,0"), True)

    def markup(parts):
        return "".join(part.svg + markup(part.parts) for part in parts)

    assert "&lt;b&gt;Seat 1" in markup(screen.picture)
    assert "<b>" not in markup(screen.picture)
    winner = match.playout(1).winners[0]
    assert Screen.of(match, None, names=names).prompt == f"{names[winner]} wins."


def test_a_games_own_event_is_told_in_its_own_words():
    match = GAMES["serengeti"]().start(1)
    while not any(type(event).__name__ == "Awarded" for event in match.events(0)):
        match.play(match.to_act[0], match.actions(match.to_act[0])[-1])
    told = [line.text for line in Screen.of(match, 0, names=["Ann", "Bo"]).log]
    assert f"The {match.state.awards[0]} award gives 0 points to Ann and 0 points to Bo" in told


def test_dice_are_picked_one_by_one_and_put_back():
    match = GAMES["dice"]().start(0)
    dice = match.question.dice
    face = next(face for face in dice if dice.count(face) == 2)
    first, second = f"card//{face}", f"card//{face}/2"
    one = menu_of(match, *menu_of(match).parts[second].chosen)
    two = menu_of(match, *one.parts[first].chosen)
    for menu, kept in (one, f"keep {face}"), (two, f"keep {face} {face}"):
        assert [button.play for button in menu.buttons if not button.tied] == [[kept]]
    assert two.parts[first].ticked == two.parts[second].ticked == 1
    assert two.parts[first].chosen == one.chosen
    [spread] = Screen.of(match, 0).picture[0].parts[0].parts
    assert tuple(die.svg.count("<circle") for die in spread.parts) == dice


def test_a_card_of_the_default_picture_is_played_by_a_click():
    match = GAMES["rummy"]().start(1)
    match.play(0, match.game.parse_action("draw stock"))
    plays = {name: part.play for name, part in menu_of(match).parts.items()}
    assert len(plays) == 11
    assert any(play == [f"discard {name[-2:]}"] for name, play in plays.items())


def test_what_a_seat_was_shown_lies_first_in_its_picture_until_it_acts():
    class Deck(Struct):
        deck: Annotated[list[int], bc.Hidden("cards")]

    class Peek(Safe):
        player_counts, picture = (2,), bc.Game.picture

        def setup(self, rng):
            return Deck([4, 5, 6])

        def flow(self):
            return [lambda t: t.look(t.state.deck, 2, to=0) and None, bc.EachPlayer(Crack)]

    def titles(seat):
        return [part.text for part in Screen.of(match, seat).picture]

    match, title = Peek().start(0), "Shown from deck, topmost first"
    screen = Screen.of(match, 0)
    assert [each.text for each in (screen.picture[0], *screen.picture[0].parts)] == [
        title,
        "6",
        "5",
    ]
    assert screen.private and screen.log[-1].text == f"{title}: 6, 5"
    assert title not in titles(1) + titles(None)
    match.play(0, Sail("north"))
    assert title not in titles(0)


def test_since_gives_all_that_is_new_however_much():
    match = GAMES["cats"]().start(1)
    match.playout(1, max_steps=150)
    whole, latest = Screen.of(match, 0, since=0).log, Screen.of(match, 0).log
    assert whole[0].text == "Day 1" and len(whole) > 80 >= len(latest)
    assert all(line.new for line in whole)
    assert Screen.of(match, 0, since=len(match.events(0))).log == []


def test_a_button_has_the_ids_of_the_parts_that_it_names():
    buttons = {button.label: button for button in menu_of(Safe().start(0)).buttons}
    assert buttons["sail north"].pictures == ["card//north"]


@pytest.mark.parametrize(
    ("spot", "why"),
    [
        ("0,0,0", "wholly on the boat"),
        ("0,0", "not one of the choices"),
        ("0,0,9999", "9999"),
        ("-1,0,0", "off the board"),
    ],
)
def test_a_click_on_a_spot_that_is_not_legal_says_why(spot, why, play_on):
    def placing(match):
        return match.question.prompt(match.game).startswith("Place the tile")

    match = play_on(bc.load("isle_of_cats", 2, anytime_windows="always").start(2), placing)
    with pytest.raises(bc.IllegalAction, match=why):
        menu_of(match, spot, seat=match.to_act[0])


def test_the_cards_of_a_panel_have_one_height():
    picture = Picture([Panel("", [Card("short", "One line."), Card("long", "Many words. " * 9)])])
    short, long = Screen.of(Safe().start(0), 0, picture=picture).picture[0].parts
    assert short.size == long.size


Digit = Annotated[int, bc.Among(range(20))]


class Dial(bc.Action):
    a: Digit
    b: Digit
    c: Digit
    d: Digit


class Sail(bc.Action):
    way: Annotated[str, bc.Among(["north", "south"])]


class Crack(bc.Decision):
    actions = (Dial, Sail)

    def options(self, t, seat):
        return Dial.each(*[range(20)] * 4), Sail("north"), Sail("south")

    def apply(self, t, seat, action):
        pass


class Nothing(Struct):
    pass


class Safe(bc.Game[Nothing]):
    name, player_counts = "safe", (1,)

    def setup(self, rng):
        return Nothing()

    def flow(self):
        return [bc.EachPlayer(Crack)]

    def score(self, state, seat):
        return {}

    def picture(self, view):
        ferry = Ground("ferry", [(1, 0)], actions=["sail"])
        cards = [Card("north"), Card("south", actions=[]), Card("note", actions=[Dial(1, 2, 3, 4)])]
        return Picture([Panel("Sea", [Board(Grid(2, 2), [ferry]), *cards])])


def test_a_part_plays_what_names_it_or_what_it_is_tied_to():
    match = Safe().start(0)
    menu = menu_of(match)
    assert menu.parts["card//north"].play == ["sail north"]
    assert menu.parts["card//note"].play == ["dial 1 2 3 4"]
    assert "card//south" not in menu.parts
    [(ferry, area)] = menu.areas.items()
    assert area.spots == ["1,0"]
    left = menu_of(match, *menu.parts[ferry].chosen).buttons
    assert [button.play for button in left] == [["sail north"], ["sail south"]]


def test_a_huge_offer_is_opened_a_field_at_a_time():
    match = Safe().start(0)
    button = menu_of(match).buttons[0]
    for label in "dial …", "dial 7 …", "dial 7 7 …", "dial 7 7 7 …":
        assert button.label.startswith(label)
        buttons = menu_of(match, *button.chosen).buttons
        assert len(buttons) == 20
        button = buttons[7]
    assert button.play == ["dial 7 7 7 7"]
    assert menu_of(match, "advice dial 3 1 4 1").confirm.play == ["dial 3 1 4 1"]
    player = Player(match)
    player.press(*["enter", "down"] * 4, "enter")
    assert player.moves == ["dial 1 1 1 1"]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"chosen": ["choice 99"]}, "'choice 99' is not one of the choices"),
        ({"chosen": ["advice pass"]}, "pass"),
        ({"chosen": ["choice 1"] * 201}, "at most 200 clicks"),
        ({"chosen": "choice 1"}, "chosen is a list of strings"),
        ({"names": ["Ann", "Bo"]}, "names needs one for each seat"),
    ],
)
def test_bad_arguments_are_named(given, message):
    with pytest.raises(bc.BoardcoreError, match=message):
        Screen.of(Safe().start(0), 0, **given)


@pytest.mark.parametrize("lang", ["en", "zh-Hant"])
@pytest.mark.parametrize("name", ["isle_of_cats", "wild_serengeti"])
def test_tables_share_the_drawings_that_name_nobody_and_no_others(name, lang):
    match = bc.load(name, 2).start(3)
    match.playout(3, max_steps=60)
    seat = match.to_act[0]
    one = Screen.of(match, seat, names=["Quill", "Zephyr"], lang=lang)
    other = Screen.of(match, seat, names=["Xanthe", "Yorick"], lang=lang)
    assert one.guide is other.guide and one.picture[-1] is other.picture[-1]
    assert one.to_json().count(b"Quill") == other.to_json().count(b"Xanthe") > 0
    assert b"Quill" not in other.to_json() and b"Zephyr" not in other.to_json()
