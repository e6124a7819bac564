"""Catalogues: ours are whole, and a stranger's are found, kept and checked."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import boardcore as bc
from boardcore.interaction import Screen
from boardcore.interaction.declared_words import declared_words
from boardcore.language.extraction import marked_in
from boardcore.language.voice import best_language, languages, page_catalogue
from boardcore.render.wording import action_title, voice_of

GAME = '''
from typing import Annotated
from msgspec import Struct
import boardcore as bc
from boardcore import Text

class State(Struct):
    apples: bc.PerSeat[int]

class Gather(bc.Action):
    """Fill your basket."""
    title = Text("Gather {n} apple", "Gather {n} apples")
    n: Annotated[int, bc.Among(range(6))]

class Pluck(bc.Decision):
    text = "Pluck some"
    actions = (Gather,)
    def options(self, t, seat):
        return Gather.each([1, 2, 5])
    def apply(self, t, seat, action):
        t.state.apples[seat] += action.n

class Orchard(bc.Game):
    """Gather the most."""
    name, player_counts = "orchard", (2,)
    def setup(self, rng):
        return State([0, 0])
    def flow(self):
        return bc.Phase("harvest", bc.EachPlayer(Pluck))
    def score(self, state, seat):
        return {"fruit": state.apples[seat]}
'''
POLISH = Path("locale/orchard.pl.po")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["boardcore", "isle_of_cats", "wild_serengeti"])
def test_ours_are_whole_and_say_who_translated_them(cli, name):
    status, out, _ = cli("translate", name, "--check")
    assert status == 0, f"run `boardcore translate {name}`, and fill in the gaps:\n{out}"
    paths = [Path(line.rpartition(": ")[0]) for line in out.splitlines()]
    assert paths and all("Model-translated" in path.read_text("utf-8") for path in paths)


@pytest.fixture
def orchard(cli):
    Path("orchard.py").write_text(GAME)
    assert cli("translate", "orchard.py", "--lang", "pl")[0] == 0

    def translate(template, *forms):
        blank = f'msgid "{template}"\nmsgstr ""'
        text, said = POLISH.read_text("utf-8"), f'msgid "{template}"\nmsgstr "{forms[0]}"'
        if forms[1:]:
            blank = "\n".join(f'msgstr[{n}] ""' for n in range(3))
            said = "\n".join(f'msgstr[{n}] "{form}"' for n, form in enumerate(forms))
        assert blank in text
        POLISH.write_text(text.replace(blank, said), "utf-8")

    return translate


def screen(lang="pl"):
    return Screen.of(bc.load("orchard.py").start(1), 0, lang=lang)


def test_a_game_finds_its_own_with_its_plurals_its_names_and_its_docstrings(orchard):
    orchard("Gather {n} apple", "{n} jabłko", "{n} jabłka", "{n} jabłek")
    words = {"Pluck some": "Zrywaj", "harvest": "zbiory", "Gather the most.": "Zbierz najwięcej."}
    for template, said in {**words, "fruit": "owoce", "Fill your basket.": "Napełnij."}.items():
        orchard(template, said)
    shown = screen("pl-PL")
    assert (shown.lang, shown.prompt, shown.moment, shown.guide.aim) == ("pl", *words.values())
    assert [each.label for each in shown.menu.buttons] == ["1 jabłko", "2 jabłka", "5 jabłek"]
    assert [each.play for each in shown.menu.buttons] == [[f"gather {n}"] for n in (1, 2, 5)]
    assert (shown.running_score.lines[0].title, shown.menu.buttons[0].help) == (
        "Owoce",
        "Napełnij.",
    )
    assert screen("en").menu.buttons[1].label == "Gather 2 apples"


def test_what_has_no_translation_stays_as_it_was_written(orchard):
    assert (screen("zh-Hant").prompt, screen("zh-Hant").seats[1].name) == ("Pluck some", "座位 1")
    assert (screen("fr").lang, screen("fr").prompt) == ("en", "Pluck some")


def test_a_check_names_what_is_missing_stale_or_wrong(cli, orchard):
    orchard("Gather {n} apple", "{n} jabłko", "{n.real} jabłka", "{n} jabłek")
    orchard("Pluck some", "Zrywaj")
    assert screen().menu.buttons[0].label == "Gather 1 apple"
    Path("orchard.py").write_text(GAME.replace("Pluck some", "Pluck a few"))
    before = POLISH.read_bytes()
    status, out, _ = cli("translate", "orchard.py", "--check")
    assert status == 1 and POLISH.read_bytes() == before
    for fault in (
        "'Gather {n} apple' has a field {n.real} that its template lacks",
        "'Pluck a few' is not in the catalogue",
        "'Pluck some' is no longer used",
        "'harvest' is not translated",
    ):
        assert fault in out
    cli("translate", "orchard.py")
    assert '#~ msgstr "Zrywaj"' in POLISH.read_text("utf-8")  # for the translator to take up again


def test_a_format_that_could_fail_is_not_used(cli, orchard):
    orchard("Gather {n} apple", "{n:zł} jabłko", "{n} jabłka", "{n} jabłek")
    assert screen().menu.buttons[0].label == "Gather 1 apple"
    assert "a format that its template lacks" in cli("translate", "orchard.py", "--check")[1]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data + "# jabłko".encode("cp1250"), "save the catalogue as UTF-8"),
        (lambda data: data + b"\nrubbish\n", "is not a gettext catalogue"),
        (lambda data: data.replace(b"plural=", b"plural=import "), "Plural-Forms"),
        (lambda data: data.replace(b" plural=", b" plural=n/0 + "), "Plural-Forms"),
        (lambda data: data.replace(b"nplurals=", b"nplurals=99999"), "too many forms"),
    ],
)
def test_a_broken_one_is_named(orchard, damage, cause):
    POLISH.write_bytes(damage(POLISH.read_bytes()))
    with pytest.raises(bc.DataError, match=f"orchard.pl.po.*{cause}"):
        screen()


def test_one_that_was_saved_on_windows_is_read(orchard):
    orchard("Pluck some", "Zrywaj jabłka")
    POLISH.write_bytes(b"\xef\xbb\xbf" + POLISH.read_bytes().replace(b"\n", b"\r\n"))
    assert screen().prompt == "Zrywaj jabłka"


def test_bad_languages_are_refused(cli, orchard):
    assert "no language 'qq'" in cli("translate", "orchard.py", "--lang", "qq")[2]
    for lang in "../x", "", None, "zh-" + "a" * 100:
        with pytest.raises(bc.BoardcoreError, match="a language is a tag"):
            screen(lang)


def test_sentences_are_found_in_python_and_javascript(tmp_path):
    python, script = tmp_path / "a.py", tmp_path / "a.js"
    python.write_text(
        'Text("a " # why\n "b", x=Text("{n} c", "{n} cs", n=1))\nText(d), Text(f"{e}")'
    )
    script.write_text('say("f", {g: say(\'{n} h\', "{n} hs", {n})}); `${say("i")}`;')
    found = {"a b": None, "{n} c": "{n} cs", "f": None, "{n} h": "{n} hs", "i": None}
    assert marked_in([python, script]) == found


def test_a_browser_is_given_its_language():
    assert languages() == {"en": "English", "zh-Hant": "繁體中文"}
    wanted = ["zh-TW,zh;q=0.9,en;q=0.8", "zh_hk", "fr, zh-Hant-TW", "en-GB,zh-TW", "zh-CN", "*;;"]
    assert list(map(best_language, wanted)) == ["zh-Hant"] * 3 + ["en"] * 3
    assert page_catalogue("zh-Hant")["messages"]["pass"] == ("略過",)
    assert page_catalogue("en")["plural"][:3] == [1, 0, 1]


def test_english_needs_neither_babel_nor_a_catalogue():
    program = (
        "import sys, boardcore as bc; from boardcore.interaction import Screen;"
        "Screen.of(bc.load('isle_of_cats').start(1), 0);"
        "assert 'babel' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_an_expansion_ships_its_own(tmp_path):
    (tmp_path / "locale").mkdir()
    (tmp_path / "cards.csv").write_text(
        "numbers,name,type,cost,speed,half_baskets,rule,value\n300,many-rats,lesson,2,,,rats,3\n"
    )
    (tmp_path / "locale/kittens.zh-Hant.po").write_text(
        'msgid "Many rats"\nmsgstr "鼠患"\n', "utf-8"
    )
    kittens = bc.Expansion("kittens", "isle_of_cats", tables={"cards": tmp_path / "cards.csv"})
    game = bc.load("isle_of_cats", expansions=[kittens])
    voice = voice_of(game, "zh-Hant")
    assert voice(action_title(game, game.parse_action("pick many-rats"))) == "挑選「鼠患」"


def test_a_new_project_has_help_and_can_be_translated(cli, monkeypatch):
    cli("new", "allotment")
    monkeypatch.syspath_prepend("allotment")
    game = import_module("boardcore_allotment").AllotmentGame(2)
    screen = Screen.of(game.start(1), 0)
    assert screen.question_help == "Keep one, and pass the rest on."
    assert screen.guide.aim.startswith("Draft crops") and all(t.help for t in screen.guide.scoring)
    assert {"herbs", "draft", "Pick from pack", screen.guide.aim} <= declared_words(type(game))
