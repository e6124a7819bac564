"""`Text`, and the tables that carry their own translations."""

# ruff: noqa: RUF001

import pickle
from typing import Annotated

import msgspec
import pytest
from msgspec import Struct

import boardcore as bc
from boardcore import Text
from boardcore.interaction import Screen
from boardcore.language.voice import Voice
from boardcore.render.lettering import wrap
from tests.render.declared import screen, still

NAMED, CHINESE = Voice(names=["Ann", "pass"]), Voice("zh-Hant", ["Ann", "pass"])


def test_only_a_typed_seat_is_named_and_a_name_is_never_translated():
    text = Text("{who}: {question}", who=Text.seat(1), question="seat 0")
    assert (text, NAMED(text), CHINESE(text)) == ("seat 1: seat 0", "pass: seat 0", "pass：seat 0")
    assert (Voice()(Text.seat(1)), Voice("zh-Hant")(Text.seat(1))) == ("Seat 1", "座位 1")


def test_it_is_filled_late_whatever_it_was_made_with():
    words = Text("{who} wins.", "{who} share the win.")
    both = words.format(who=[Text.seat(0), Text.seat(1)], n=2)
    made = Text.capital(Text("; ").join([Text("pass"), both, 3]))
    assert NAMED(made) == "Pass; Ann and pass share the win.; 3"
    assert CHINESE(pickle.loads(pickle.dumps(made))) == "略過；Ann和pass 獲勝。；3"
    assert type(CHINESE(made)) is str and type(NAMED(words)) is str


def test_a_field_is_only_words():
    assert NAMED(Text("{a} {b:.1f} {c}", a="{b} seat 0", b=0.25)) == "{b} seat 0 0.2 {c}"
    assert CHINESE("{unpaired") == "{unpaired"


def test_a_text_that_varies_names_a_player_and_stays_plain_in_a_view():
    class Greeting(bc.Game):
        name, player_counts = "greeting", (2,)

        def setup(self, rng):
            return Shelf([])

        def flow(self):
            return bc.EachPlayer(self.greet)

        async def greet(self, t, seat):
            await t.ask(seat, bc.DONE, text=Text("Greet {who}", who=Text.seat(1 - seat)))

        def score(self, state, seat):
            return {}

    match = Greeting().start(1)
    assert screen(match).prompt == "Greet Bo"
    assert b'"words":"Greet seat 1"' in msgspec.json.encode(match.view(0))


def test_chinese_breaks_between_characters_but_never_before_a_stop():
    assert wrap("森林上的瞪羚、草原上的 12 隻犀牛。", 12) == [
        "森林上的瞪",
        "羚、草原上的",
        "12 隻犀牛。",
    ]


def test_a_tuple_in_a_question_is_in_words():
    class Offer(bc.Decision):
        goods: tuple[str, ...] = ("wool", "wool")
        text, actions = "Take {goods}?", (bc.Done,)

        def options(self, t, seat):
            return [bc.DONE]

        def apply(self, t, seat, action):
            pass

    assert screen(still(Shelf([]), Offer)).prompt == "Take wool, wool?"


class Shelf(Struct):
    tiles: list[int]


class Works(Struct, frozen=True):
    name: str
    title: str
    text: str


class Yard(Struct):
    works: Annotated[list[int], bc.Public("works")]


class Mills(bc.Game):
    name, player_counts = "mills", (1,)
    tables = {
        "works": bc.ComponentTable(
            [{"name": "mill", "title": "Mill", "text": "Grind."}], ["name", "title", "text"]
        )
    }

    def prepare(self):
        self.works = bc.Kinds("works", self.rows("works").read(Works))

    def setup(self, rng):
        return Yard(list(self.works))

    def flow(self):
        return bc.EachPlayer(bc.Pick("works", action="use"))

    def score(self, state, seat):
        return {}


def mills(tmp_path, heading):
    path = tmp_path / "works.csv"
    path.write_text(f"name,title,text,{heading},text:ja\nmill,Mill,Grind.,磨坊,挽く。\n", "utf-8")
    return Mills(works=path).start(1)


@pytest.mark.parametrize("heading", ["title:zh-Hant", "Title: ZH_hant", "title：zh-Hant"])
def test_a_table_has_a_column_for_each_language(tmp_path, heading):
    match = mills(tmp_path, heading)
    for each in match, bc.from_json(match.to_json(), game=Mills):
        buttons = [Screen.of(each, 0, lang=lang).menu.buttons[0] for lang in ("zh-TW", "ja", "en")]
        told = [("use 磨坊", "Grind."), ("use Mill", "挽く。"), ("use Mill", "Grind.")]
        assert [(button.label, button.about) for button in buttons] == told


def test_a_translation_is_no_new_edition_of_the_table(tmp_path):
    assert mills(tmp_path, "title:de").game.rows("works")._edition() == (
        Mills().rows("works")._edition()
    )
    with pytest.raises(bc.DataError, match="remove one column text:ja"):
        mills(tmp_path, "Text:JA")
