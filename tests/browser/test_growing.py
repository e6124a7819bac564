"""Pointing at boards that have no edge."""

import pytest

import boardcore as bc
from boardcore.web import Server
from tests.browser.visitor import play_out, settled, sit
from tests.growing.games import MEADOWS, drifting, positions
from tests.web.serving import in_thread

expect = pytest.importorskip("playwright.sync_api").expect


DRIFTING = {kind: drifting(kind, turns=4) for kind in ("square", "flat")}


@pytest.fixture(scope="module")
def client():
    server = Server([MEADOWS, *map(type, DRIFTING.values())])
    with in_thread(server) as client:
        client.serve = lambda *given: client.call(server.open_table(*given))
        yield client


@pytest.mark.parametrize("kind", DRIFTING)
def test_a_herd_far_away_is_moved_by_mouse(page, client, kind):
    table, tokens = client.serve(DRIFTING[kind].start(0), ["random", "person"])
    assert play_out(sit(page, client, table, tokens[1]))["spot"] == 1 + 2 * 2


def test_a_click_on_the_far_end_of_a_town_claims_it(page, client):
    def long_town(match, seat):
        parts = [action.part for action in match.actions(seat) if hasattr(action, "part")]
        regions = {part: match.state.land.region(part) for part in parts if part[2] == "town"}
        return next((part for part, region in regions.items() if len(region.cells) > 2), None)

    game = bc.load(MEADOWS, 2)
    match, seat = next(p for seed in range(9) for p in positions(game, seed) if long_town(*p))
    key = "{},{},{}".format(*long_town(match, seat))
    table, tokens = client.serve(match.clone(), ["person", "person"])
    region = sit(page, client, table, tokens[seat]).locator(f'.region[data-spot="part {key}"]')
    point = region.evaluate(
        """(path) => {
          const box = path.getBoundingClientRect(), found = [];
          const ring = document.querySelector(`.open[data-spot="${path.dataset.spot}"]`);
          const { x: left, y: top } = ring.getBoundingClientRect();
          for (let x = box.left; x < box.right; x += 3)
            for (let y = box.top; y < box.bottom; y += 3)
              if ([-3, 3].every((d) => document.elementFromPoint(x + d, y + d) === path))
                found.push([x, y, Math.hypot(x - left, y - top)]);
          return found.sort((a, b) => b[2] - a[2])[0];
        }"""
    )
    assert point[2] > 50
    page.mouse.move(*point[:2])
    expect(page.locator(".pointed")).to_have_count(1)
    page.mouse.click(*point[:2])
    settled(page)
    expect(page.locator(".log")).to_contain_text(key)
