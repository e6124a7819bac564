"""Whole games as a player reads them: no ids, no reprs and, in Chinese, no English."""

import re
from importlib.resources import files

import pytest

import boardcore as bc
from boardcore.engine.inspection import pools
from boardcore.interaction import Screen
from boardcore.render.replay.page import page
from boardcore.render.replay.story import steps
from boardcore.render.wording import voice_of
from tests.language.reading import EXAMPLES, all_words, screens

SETTINGS = {
    "cats": ("isle_of_cats", 2, {}),
    "cats alone": ("isle_of_cats", 1, {"difficulty": "expert"}),
    "family cats": ("isle_of_cats", 2, {"mode": "family"}),
    "serengeti": ("wild_serengeti", 2, {"specialists": True}),
    "serengeti alone": ("wild_serengeti", 1, {"moves": "straight"}),
}
NAMES = ["安安", "小寶", "阿昌", "大德", "依依", "芳芳"]
SAID = {"label", "prompt", "status", "refusal", "refusals", "about", "text", "title", "help"}
REPR = re.compile(r"\bNone\b|\bTrue\b|\bFalse\b|\w=|\w_\w|[(\[]'|<\w|[{}]|\b[Ss]eat \d|\w\(\w")


def start(setting):
    name, players, options = SETTINGS[setting]
    return bc.load(name, players, **options).start(3)


def told_again(match, voice):
    return {line.text for step in steps(match, None, voice, sealed=True) for line in step.entries}


def ids_of(game):
    """A pattern for the labels that have a title, and that could not be words of a sentence."""
    labels = {
        str(label)
        for pool in pools(game).values()
        for label in pool.labels.values()
        if game.describe_word(label, pool.name) not in ("", label)
    }
    coded = [each for each in labels if re.search(r"-|[a-z]\d|\d[a-z]|^\d{3}$", each)]
    # Some numbers only happen to be a scene's too.
    before, after = r"(?<![\w-])(?<!to beat )", r"(?![\w-]| more| unseen)"
    return re.compile("|".join(before + re.escape(each) + after for each in coded) or "$^")


def assert_in_words(match, every):
    game, names = match.game, NAMES[: match.game.players]
    read = all_words(screens(match, every, names=names))
    said = {words for field, words in read if field in SAID and words}
    said |= told_again(match, voice_of(game, names=names))
    ids = ids_of(game)
    assert len(said) > 5
    assert not sorted(words for words in said if REPR.search(words) or ids.search(words))[:20]


@pytest.mark.slow
@pytest.mark.parametrize("setting", SETTINGS)
def test_the_bundled_games_show_no_ids(setting):
    assert_in_words(start(setting), every=1)


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.stem)
def test_the_gallery_shows_no_ids(path):
    assert_in_words(bc.load(path).start(3), every=50 if path.stem == "settlers" else 5)


@pytest.mark.slow
@pytest.mark.parametrize("setting", SETTINGS)
def test_the_bundled_games_have_help_for_everything(setting):
    shown = [each for each in screens(start(setting)) if isinstance(each, Screen)]
    guide = shown[0].guide
    topics = *guide.phases, *guide.scoring, *guide.options
    assert guide.aim and guide.how and guide.phases and guide.scoring and guide.options
    assert not [topic.name for topic in topics if not topic.help]
    assert not {each.status for each in shown[:-1] if not (each.question_help and each.phase_help)}


@pytest.mark.parametrize(
    ("package", "words"),
    [
        ("boardcore_isle_of_cats", "貓島奇緣 鮮魚 籃子 課題卡 拯救 喵夏克 稀有寶藏"),
        ("boardcore_wild_serengeti", "場景卡 影片資料庫 食物標記 特效標記 大遷徙"),
    ],
)
def test_chinese_has_the_words_that_players_use(package, words):
    [catalogue] = (files(package) / "locale").glob("*.zh-Hant.po")
    assert [word for word in words.split() if word not in catalogue.read_text("utf-8")] == []


def english_in(words):
    # A single letter marks a room, a seat or a shape.
    return re.search("[A-Za-z]{2}", words)


@pytest.mark.parametrize(
    "setting",
    [
        each if each == "family cats" else pytest.param(each, marks=pytest.mark.slow)
        for each in SETTINGS
    ],
)
def test_a_game_in_chinese_has_no_english(setting):
    match = start(setting)
    read = {words for _, words in all_words(screens(match, lang="zh-Hant"))}
    read |= told_again(match, voice_of(match.game, "zh-Hant"))
    assert len(read) > 200
    assert not sorted(filter(english_in, read))[:20]


@pytest.mark.slow
def test_so_has_its_replay_page():
    match = start("family cats")
    match.playout(1)
    html = page(match, None, voice_of(match.game, "zh-TW"), sealed=True)
    body = re.sub(r"(?s)<(script|style|noscript)\b.*?</\1>", "", html)
    shown = re.findall(r'>([^<]+)<|aria-label="([^"]+)"', body)
    left = {word for pair in shown for word in re.findall("[A-Za-z]{2,}", " ".join(pair))}
    assert '<html lang="zh-Hant">' in html and "貓島奇緣" in body
    assert left <= {"Home", "End", "Shift", "lt", "gt"}  # keys, and the arrows' entities
