"""The replay page in headless Chromium, driven by clicks and keys over its debugging pipe."""

import json
import os
import select
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import boardcore as bc

NAMES = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, NAMES)), None)
pytestmark = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("CI"), reason="Chromium is not installed"
)
KEY_CODES = {" ": 32, "End": 35, "Home": 36, "ArrowLeft": 37, "ArrowRight": 39}


class Browser:
    def __init__(self, profile):
        flags = ["--headless", "--no-sandbox", "--disable-gpu", "--window-size=1400,900"]
        flags += ["--disable-background-networking", "--disable-component-update", "--no-first-run"]
        flags += ["--remote-debugging-pipe", f"--user-data-dir={profile}", "about:blank"]
        # Chromium reads commands from descriptor 3 and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", CHROMIUM, *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )
        self.unread, self.count, self.session, self.events = b"", 0, {}, []

    def attach(self):
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Runtime", "Log", "Network":
            self.call(f"{domain}.enable")

    def call(self, method, **params):
        self.count += 1
        message = {"id": self.count, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        while True:
            while b"\0" not in self.unread:
                assert select.select([self.process.stdout], [], [], 60)[0], "Chromium is silent"
                chunk = self.process.stdout.read(2**16)
                assert chunk, "Chromium has stopped"
                self.unread += chunk
            raw, _, self.unread = self.unread.partition(b"\0")
            if (reply := json.loads(raw)).get("id") == self.count:
                return reply["result"]
            self.events.append(reply)

    def value(self, expression):
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        return reply["result"].get("value")

    def wait(self, condition):
        deadline = time.monotonic() + 30
        while not self.value(condition):
            assert time.monotonic() < deadline, condition
            time.sleep(0.05)

    def open(self, url):
        self.events.clear()
        self.call("Page.navigate", url=url)
        self.wait(f"location.href == {json.dumps(url)} && document.readyState == 'complete'")

    def text(self, selector):
        return self.value(f"document.querySelector({json.dumps(selector)}).textContent")

    def key(self, key, shift=False):
        for kind in "keyDown", "keyUp":
            details = {"key": key, "windowsVirtualKeyCode": KEY_CODES[key], "modifiers": 8 * shift}
            self.call("Input.dispatchKeyEvent", type=kind, **details)
        return self.step

    def click(self, selector):
        element = f"document.querySelector({json.dumps(selector)})"
        box = self.value(f"{element}.scrollIntoView(), {element}.getBoundingClientRect().toJSON()")
        spot = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for kind in "mousePressed", "mouseReleased":
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **spot)
        return self.step

    @property
    def step(self):
        return int(self.text("#place").split("/")[0])

    def troubles(self):
        """Script errors, console complaints, and requests for anything but the page."""
        methods = [event["method"] for event in self.events]
        bad = [m for m in methods if m in ("Runtime.exceptionThrown", "Log.entryAdded")]
        return bad + ["request"] * (methods.count("Network.requestWillBeSent") - 1)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    assert CHROMIUM, "CI must install Chromium"
    browser = Browser(tmp_path_factory.mktemp("profile"))
    with browser.process:
        try:
            browser.attach()
            yield browser
        finally:
            os.killpg(browser.process.pid, signal.SIGKILL)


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
def test_from_start_to_score_sheet(browser, tmp_path, name, players):
    match, url = replay(tmp_path, name, players, "--seat", "1")
    browser.open(url)
    last = int(browser.text("#place").split("/")[1])
    opening = browser.text("#picture")
    assert "Seat 1 (you)" in opening
    assert not browser.value("document.querySelector('#scores').checkVisibility()")

    assert [browser.key(key) for key in ("ArrowLeft", "ArrowRight", "ArrowRight")] == [0, 1, 2]
    assert browser.text("#picture") != opening
    assert [browser.click(button) for button in ("#next", "#back", "#first")] == [3, 2, 0]
    assert browser.text("#picture") == opening
    assert browser.click("#log li:nth-child(8)") == 7
    assert abs(browser.click("#scrub") - last / 2) <= 2
    middle = browser.step
    assert browser.key("ArrowRight") == middle + 1
    assert browser.key("ArrowRight", shift=True) > middle + 1
    assert browser.value("!!document.querySelector('[aria-current] :is(.phase, .round)')")

    fits = "document.querySelector('#picture').getBoundingClientRect().bottom <= innerHeight"
    assert not browser.value(fits)
    browser.click("#fit")
    assert browser.value(fits)

    browser.click("#first")
    browser.key(" ")
    browser.wait("document.querySelector('#scrub').value >= 1")
    browser.key(" ")
    assert browser.text("#play") == "Play"

    browser.key("Home")
    drawn = """Array.from({length: %d}, () => {
        document.querySelector('#next').click();
        return document.querySelectorAll('#picture path').length;
    })"""
    assert min(browser.value(drawn % (last - 1))) > 5
    assert browser.key("ArrowRight") == browser.key("End") == last
    assert browser.value("document.querySelector('#scores').checkVisibility()")
    totals = "[...document.querySelectorAll('#scores tr:last-child td')].map(c => +c.textContent)"
    assert browser.value(totals) == list(match.result.scores)
    assert browser.troubles() == []


def test_names_stay_text(browser, tmp_path):
    garden = str(Path(__file__).parents[1] / "render" / "garden.py")
    browser.open(replay(tmp_path, garden, 2, "--game", garden)[1] + "#end")
    for place in "title", "h1", "#picture", "#scores":
        assert "</script><img src=x" in browser.text(place)
    assert "<b>sowing</b>" in browser.text("#log")
    assert "{{7*7}}" in browser.text("h1")
    assert browser.value("document.querySelectorAll('img, b').length") == 0
    assert browser.troubles() == []
