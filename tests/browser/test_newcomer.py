"""What the page tells a newcomer: help, the score, gains, refusals and the log."""

import pytest

from boardcore.interaction import Screen
from tests.browser.visitor import at_question, greedy_game, press, settled, sit, tag_of

expect = pytest.importorskip("playwright.sync_api").expect


def seated(page, client, match):
    table, tokens = client.serve(match.clone(), ["person"] * match.game.players)
    return sit(page, client, table, tokens[0])


def test_the_rules_the_key_and_the_running_score_are_at_hand(page, client):
    match = at_question("isle_of_cats", 2, "rescue-cat")
    screen = Screen.of(match, 0)
    seated(page, client, match)
    expect(page.locator(".help")).to_have_text(screen.question_help)
    figures = page.locator(".standing li:not(.goal) .figure").all_inner_texts()
    assert list(map(float, figures)) == [line.points for line in screen.running_score.lines]
    rats = next(line for line in screen.running_score.lines if line.name == "rats")
    page.locator(".standing li", has_text=rats.title).first.hover()
    expect(page.locator(".tip")).to_have_text(rats.help)
    page.keyboard.press("?")
    for words in screen.guide.aim, *screen.guide.how, rats.help, "rare treasure":
        expect(page.get_by_role("dialog")).to_contain_text(words)


def test_a_placement_shows_its_gain_and_a_bad_one_its_fault(page, client):
    match = at_question("isle_of_cats", 2, "place-tile")
    seated(page, client, match)
    before = float(page.inner_text(".standing summary .figure"))
    boat = page.locator(".aimed svg").bounding_box()
    for inset, why in (2, "That is off the board"), (55, "must lie wholly on the boat"):
        page.mouse.move(boat["x"] + inset, boat["y"] + inset)
        expect(page.locator(".where")).to_contain_text(why)
    expect(page.locator('[data-key="lay"]')).to_have_attribute("aria-disabled", "true")
    for _ in range(40):
        page.keyboard.press("n")
        expect(page.locator(".where")).to_contain_text("·")
        if page.locator(".gain").count():
            break
    gain = float(page.text_content(".gain").replace("\N{MINUS SIGN}", "-"))
    page.keyboard.press("Enter")
    expect(page.locator(".standing summary .figure")).to_have_text(f"{before + gain:g}")


def test_what_is_greyed_out_says_why(page, client):
    def short_of_fish(match):
        return match.to_act == (0,) and 3 <= match.state.players[0].fish < 5 and match.state.right

    matches = greedy_game("isle_of_cats", 2)
    match = next(
        m
        for m in matches
        if tag_of(m) == "rescue-cat" and short_of_fish(m) and len(m.actions(0)) > 1
    )
    seated(page, client, match)
    page.locator(".is-tile.refusing").last.click()
    expect(page.locator(".notice")).to_contain_text("5 fish")
    page.get_by_role("button", name="Undo").click(force=True)
    expect(page.locator(".notice")).to_contain_text("your own last move")


def test_a_line_of_the_log_has_pictures_and_shows_its_place_on_a_rivals_boat(page, client):
    matches = greedy_game("isle_of_cats", 4)
    match = next(m for m in matches if m.to_act == (0,) and m.state.players[2].placed)
    seated(page, client, match)
    line = page.locator(".log .is-move", has_text="Player 3").first
    assert line.locator(".pictures svg").count()
    line.hover()
    expect(page.locator(".peek .peeked h2").first).to_contain_text("Player 3")
    cells = [cell for tile in match.state.players[2].placed for cell in tile.cells]
    expect(page.locator(".peek .spotlight polygon")).to_have_count(len(cells))
    page.mouse.move(0, 0)
    expect(page.locator(".peek")).to_be_hidden()
    page.locator(".log").focus()
    while not line.evaluate("line => line === document.activeElement"):
        page.keyboard.press("ArrowDown")
    expect(page.locator(".peek .spotlight").first).to_be_visible()


def test_a_raised_hand_is_asked_at_the_next_chance(page, client):
    def carries_a_cat(match):
        rescuing = "rescue cats" in match.view(0).phase and match.to_act == (0,)
        return rescuing and tag_of(match) == "place-tile" and match.state.players[0].hand

    match = next(filter(carries_a_cat, greedy_game("isle_of_cats", 2)))
    table, tokens = client.serve(match, ["person", "random"])
    sit(page, client, table, tokens[0])
    press(page, "Raise hand")
    page.keyboard.press("n")
    press(page, "Place it here")
    expect(page.locator(".prompt")).to_contain_text("anytime card")
    press(page, "Pass, and keep my hand up")
    expect(page.locator(".mine .prompt")).to_contain_text("Play an anytime card?")
    settled(page)
    page.get_by_role("button", name="Pass", exact=True).click()
    expect(page.get_by_role("button", name="Raise hand")).to_be_visible()
