"""Both games and the whole gallery are played to the score sheet, by a mouse that knows no game."""

import re

import pytest

import boardcore as bc
from tests.browser.visitor import GALLERY, GAMES, LAPTOP, PHONE, play_out, press, sit

SHORTER = {"hearts": {"limit": 1}, "salvo": {"size": 6}, "settlers": {"rounds": 6}}
ON_A_PHONE = {"meadows", "bluff", "five_dice", "fireworks", "corners", "kuhn"}
CLICKED = {
    "meadows": {"ghost", "spot"},
    "canals": {"spot"},
    "salvo": {"ghost", "spot"},
    "settlers": {"spot", "button", "part"},
    "hearts": {"part"},
} | {name: {"button", "part"} for name in ("deck_builder", "bluff", "five_dice", "fireworks")}
# All that can be read or heard, but for the names of keys and of the other languages.
WORDS = """() => {
  const found = [document.title];
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node; (node = texts.nextNode()); )
    if (!node.parentElement.closest("kbd, .language")) found.push(node.data);
  for (const name of ["aria-label", "data-tip", "title", "placeholder"])
    for (const each of document.querySelectorAll(`[${name}]`)) found.push(each.getAttribute(name));
  return found.filter((text) => /[A-Za-z]{2}/.test(text));
}"""


def totals(page):
    return page.locator(".scores tfoot td").all_inner_texts()


def assert_it_fits(page):
    script = "({ scrollHeight, clientHeight }) => scrollHeight - clientHeight"
    assert page.eval_on_selector(".scroller", script) == 0


def saved(page, game, label="Download the save"):
    with page.expect_download() as saving:
        press(page, label)
    return bc.from_json(saving.value.path().read_bytes(), game=game)


@pytest.mark.parametrize("name", GALLERY)
def test_a_game_of_the_gallery(new_page, client, name):
    game = bc.load(GAMES[name], **SHORTER.get(name, {}))
    size = PHONE if name in ON_A_PHONE else LAPTOP
    names = ["Ann", "Bo", "Cy", "Di"][: game.players]
    seats = ["person", *["random"] * (game.players - 1)]
    table, tokens = client.serve(game.start(3), seats, names=names)
    page = sit(new_page(viewport=size), client, table, tokens[0])
    look = None if size is PHONE else lambda: assert_it_fits(page)
    assert CLICKED.get(name, set()) <= set(play_out(page, look=look))
    assert page.locator(".scores thead th").all_inner_texts() == names
    assert list(map(float, totals(page))) == list(saved(page, game).result.scores)
    assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]


@pytest.mark.parametrize(
    ("name", "title", "kinds"),
    [("isle_of_cats", "貓島奇緣", {"part", "ghost"}), ("wild_serengeti", "", {"part", "spot"})],
)
def test_a_bundled_game_in_chinese_has_no_english_left(new_page, client, name, title, kinds):
    page, english = new_page(), set()

    def look():
        english.update(page.evaluate(WORDS))
        assert_it_fits(page)

    page.goto(client.url)
    page.get_by_label("Language").select_option(label="繁體中文")
    page.wait_for_selector("html[lang=zh-Hant] .games")
    assert "貓島奇緣" in page.inner_text(".games") and "Open" not in page.inner_text("main")
    game = bc.load(name, 2)
    table, tokens = client.serve(game.start(3), ["person", "random"])
    sit(page, client, table, tokens[0])
    page.click("header .rules")
    look()
    page.keyboard.press("Escape")
    assert kinds <= set(play_out(page, look=look))
    look()
    assert english == set()
    assert title in page.title() and re.search(r"[\u4e00-\u9fff]", page.inner_text(".scores h2"))
    result = saved(page, game, "下載存檔").result
    assert list(map(float, totals(page))) == list(result.scores)


def test_the_sisters_score_is_counted_up_line_by_line_beside_the_players(new_page, client):
    match = bc.load("isle_of_cats", 1).start(3)
    match.playout(3)
    table, tokens = client.serve(match, ["person"])
    page = new_page(reduced_motion="no-preference")
    page.clock.install()
    page.clock.pause_at("2100-01-01")
    sit(page, client, table, tokens[0])
    rows = page.locator(".scores tbody tr")
    lines = [
        [float(cell or 0) for cell in row.locator("td").all_text_contents()] for row in rows.all()
    ]
    counted = []
    while page.locator(".scores.counting").count():
        assert page.inner_text(".prompt") == "Counting the score…"
        shown = page.locator(".scores tbody tr:not(.waiting)").count()
        assert list(map(float, totals(page))) == [sum(x[n] for x in lines[:shown]) for n in (0, 1)]
        counted.append(shown)
        page.clock.run_for(300)
    assert sorted(set(counted)) == list(range(len(lines) + 1))
    assert totals(page) == [str(match.result.scores[0]), str(match.game.sister_score(match.state))]
