"""The replay page, driven by clicks and keys."""

import subprocess
import sys

import pytest

import boardcore as bc


def replay(folder, game, players, *flags):
    match, rng = bc.load(game, players=players).start(seed=5), bc.Rng(5)
    while not match.over:
        seat = match.to_act[0]
        match.play(seat, rng.choice(match.actions(seat)))
    match.save(folder / "match.json")
    command = ["replay", folder / "match.json", "--html", folder / "page.html", *flags]
    subprocess.run([sys.executable, "-m", "boardcore", *command], check=True)
    return match, (folder / "page.html").as_uri()


@pytest.mark.parametrize(("name", "players"), [("isle_of_cats", 4), ("wild_serengeti", 2)])
def test_from_start_to_score_sheet(page, tmp_path, name, players):
    def step():
        return int(page.text_content("#place").split("/")[0])

    def press(key):
        page.keyboard.press(key)
        return step()

    def click(selector):
        page.click(selector)
        return step()

    match, url = replay(tmp_path, name, players, "--seat", "1")
    page.goto(url)
    last = int(page.text_content("#place").split("/")[1])
    opening = page.text_content("#picture")
    assert "Seat 1 (you)" in opening
    assert not page.is_visible("#scores")

    assert [press(key) for key in ("ArrowLeft", "ArrowRight", "ArrowRight")] == [0, 1, 2]
    assert page.text_content("#picture") != opening
    assert [click(button) for button in ("#next", "#back", "#first")] == [3, 2, 0]
    assert page.text_content("#picture") == opening
    assert click("#log li:nth-child(8)") == 7
    middle = click("#scrub")
    assert abs(middle - last / 2) <= 2
    assert press("ArrowRight") == middle + 1
    assert press("Shift+ArrowRight") > middle + 1
    assert page.locator("[aria-current] :is(.phase, .round)").count()

    fits = "document.querySelector('#picture').getBoundingClientRect().bottom <= innerHeight"
    assert not page.evaluate(fits)
    click("#fit")
    assert page.evaluate(fits)

    click("#first")
    press("Space")
    page.wait_for_function("() => document.querySelector('#scrub').value >= 1")
    press("Space")
    assert page.text_content("#play") == "Play back"

    press("Home")
    drawn = """length => Array.from({length}, () => {
        document.querySelector('#next').click();
        return document.querySelectorAll('#picture path').length;
    })"""
    assert min(page.evaluate(drawn, last - 1)) > 5
    assert press("ArrowRight") == press("End") == last
    assert page.is_visible("#scores")
    totals = page.locator("#scores tr:last-child td").all_text_contents()
    assert list(map(float, totals)) == list(match.result.scores)


def test_names_stay_text(page, tmp_path, garden):
    page.goto(replay(tmp_path, garden, 2, "--game", garden)[1] + "#end")
    for place in "title", "h1", "#picture", "#scores":
        assert "</script><img src=x" in page.text_content(place)
    assert "<b>sowing</b>" in page.text_content("#log")
    assert "{{7*7}}" in page.text_content("h1")
    assert page.locator("img, b").count() == 0
