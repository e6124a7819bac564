"""What is in sight together, on a laptop and on a phone, at the most crowded moments of a game."""

from functools import cache

import pytest

from tests.browser.visitor import PHONE, greedy_game, sit, tag_of

QUESTIONS = {
    "isle_of_cats": ["pick-two", "keep-cards", "rescue-cat", "place-tile"],
    "wild_serengeti": ["keep-scenes", "take-turn", "discover-animal"],
}
CASES = [(name, tag) for name, tags in QUESTIONS.items() for tag in tags]
# Those that reach beyond the window, or beyond whatever scrolls round them.
OUT_OF_SIGHT = """(all) => all.filter((element) => {
  const box = element.getBoundingClientRect();
  const frames = [new DOMRect(0, 0, innerWidth, innerHeight)];
  for (let outer = element.parentElement; outer; outer = outer.parentElement)
    if (getComputedStyle(outer).overflowY === "auto") frames.push(outer.getBoundingClientRect());
  const beyond = ({ top, bottom, left, right }) =>
    Math.max(top - box.top, box.bottom - bottom, left - box.left, box.right - right);
  return !box.height || frames.some((frame) => beyond(frame) > 1);
}).map((element) => element.dataset.part ?? element.textContent.slice(0, 40))"""


@cache
def last_asked(name):
    """By question, the last position of a game of four in which seat 0 is asked it."""
    asked = {}
    for match in greedy_game(name, 4):
        own = [each for each in match.actions(0)[:9] if type(each) in match.question.actions]
        if len(own) > 1 and not match.view(0).answer:
            asked[tag_of(match)] = match.clone()
    return asked


def seated(page, client, name, tag):
    table, tokens = client.serve(last_asked(name)[tag].clone(), ["person"] * 4)
    return sit(page, client, table, tokens[0])


def assert_in_sight(page, *selectors):
    for selector in selectors:
        assert page.locator(selector).count(), selector
        assert page.locator(selector).evaluate_all(OUT_OF_SIGHT) == []


@pytest.mark.parametrize(("name", "tag"), CASES)
def test_a_laptop_shows_a_table_of_four_without_scrolling(page, client, name, tag):
    seated(page, client, name, tag)
    assert_in_sight(
        page, ".scroller .panel:not(.row-of-panels)", ".scroller .part", ".bar button:visible"
    )
    assert_in_sight(page, ".player", ".player .facts", ".standing summary", ".log")
    assert "(you)" in page.inner_text(".scroller")
    assert page.locator(".player .facts").count() == 3


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_rivals_area_is_one_click_or_one_key_away(page, client, name):
    seated(page, client, name, QUESTIONS[name][2])
    rival = page.get_by_role("button", name="Player 3")
    rival.click()
    assert_in_sight(page, ".peek .peeked", ".peek .peeked .part")
    assert "Player 3" in page.inner_text(".peek")
    assert rival.get_attribute("aria-expanded") == "true"
    page.keyboard.press("Escape")
    assert page.is_hidden(".peek")
    page.keyboard.press("Enter")
    assert page.is_visible(".peek")


@pytest.mark.parametrize(("name", "tag"), CASES)
def test_a_phone_shows_the_question_its_subject_and_the_last_move(new_page, client, name, tag):
    page = seated(new_page(viewport=PHONE, has_touch=True), client, name, tag)
    subject = ".lit[aria-checked]" if "keep" in tag else ".lit:not(.free), .aimed, .held"
    assert_in_sight(page, ".prompt", ".last", ".bar button:visible", subject)
    assert (
        page.inner_text(".last .words") == page.locator(".log .is-move .words").first.text_content()
    )
    page.tap(".last")
    assert_in_sight(page, ".standing summary", ".log")
