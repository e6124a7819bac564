"""Languages, the clock, leaving, the rematch and the tab's title."""

import re

import pytest

import boardcore as bc
from tests.browser.visitor import GAMES, play_out, press, sit

expect = pytest.importorskip("playwright.sync_api").expect
MARKED = re.compile("^▶")


def pair(new_page, client, name, **second):
    table, tokens = client.serve(
        bc.load(GAMES[name], 2).start(3), ["person"] * 2, names=["Ann", "Bo"]
    )
    return sit(new_page(), client, table, tokens[0]), sit(
        new_page(**second), client, table, tokens[1]
    )


def test_each_viewer_has_the_language_that_their_browser_asks_for(new_page, client):
    ann, bo = pair(new_page, client, "isle_of_cats", locale="zh-TW")
    expect(ann.locator("h1")).to_contain_text("The Isle of Cats")
    expect(bo.locator("h1")).to_contain_text("貓島奇緣")
    bo.locator(".language").select_option("en")
    expect(bo.locator("h1")).to_contain_text("The Isle of Cats")


def test_a_bot_answers_when_the_clock_runs_out(page, client):
    seat, *_ = client.open("four_in_a_row", "person", "person", clock=4, names=["Ann", "Bo"])
    sit(page, client, seat.table, seat.token)
    expect(page.get_by_role("timer")).to_have_text(re.compile("^0:0[0-4]$"))
    expect(page.locator(".log .is-move").last).to_contain_text("Ann")
    expect(page.locator(".prompt b")).to_have_text("Waiting for Bo")
    expect(page.locator(".prompt b")).to_have_text("Your turn")  # The seat is still Ann's.


def test_the_tab_is_marked_and_a_bot_plays_for_whoever_leaves(new_page, client):
    ann, bo = pair(new_page, client, "tic_tac_toe")
    expect(ann).to_have_title(MARKED)
    expect(bo).not_to_have_title(MARKED)
    ann.locator(".move").first.click()
    expect(bo).to_have_title(MARKED)
    expect(ann).not_to_have_title(MARKED)
    for name in "Seat", "Leave the table", "Leave for good":
        bo.get_by_role("button", name=name, exact=True).click()
    expect(bo.locator("h1")).to_contain_text("Watching")
    expect(ann.locator(".players")).to_contain_text("has left")
    play_out(ann)


def test_both_players_meet_again_at_a_rematch(new_page, client):
    match = bc.load(GAMES["tic_tac_toe"]).start(3)
    match.playout(3)
    table, tokens = client.serve(match, ["person"] * 2, names=["Ann", "Bo"])
    ann, bo = (sit(new_page(), client, table, token) for token in tokens)
    press(ann, "Rematch")
    press(bo, "Join the rematch")
    expect(bo.locator(".prompt b")).to_have_text("Waiting for Ann")
    ann.locator(".move").first.click()
    expect(bo.locator(".prompt b")).to_have_text("Your turn")
