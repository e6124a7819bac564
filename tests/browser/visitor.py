"""Somebody at the table's page, who has only a mouse."""

import random
from collections import Counter
from pathlib import Path

import boardcore as bc
from boardcore.bots import BotSpec, Turn

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
GALLERY = {path.stem: path for path in sorted(EXAMPLES.glob("*.py"))}
GAMES = {"isle_of_cats": "isle_of_cats", "wild_serengeti": "wild_serengeti"} | GALLERY
LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 390, "height": 844}

READY = "body:not([aria-busy]) :is(.bar.mine, .scores, .curtain)"
CLICKABLE = ".lit:not([aria-disabled]), .bar .move:not([aria-disabled]), .open, .curtain button"
# It only looks: the click itself is a real one, at a point where the element is uppermost.
PICK = """async ([ready, clickable, luck]) => {
  const frame = () => new Promise((done) => setTimeout(done, 5));
  for (const end = Date.now() + 60000; !document.querySelector(ready); await frame())
    if (Date.now() > end) throw new Error("stuck at " + document.querySelector(".bar").innerText);
  if (document.querySelector(".scores")) return null;
  let all = [...document.querySelectorAll(clickable)];
  const some = (test) => { if (all.some(test)) all = all.filter(test); };
  if (luck < 0.9) some((each) => !each.matches(".free"));
  if (luck < 0.7) some((each) => each.matches(".primary"));
  const element = all[Math.floor(((luck * 1000) % 1) * all.length)];
  element.scrollIntoView({ block: "nearest", behavior: "instant" });
  const box = element.getBoundingClientRect();
  let point = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  if (element.matches("path"))
    point = element.getPointAtLength(element.getTotalLength() / 2)
      .matrixTransform(element.getScreenCTM());
  const kind = element.matches(".open") ? element.closest(".placing") ? "ghost" : "spot"
    : element.matches(".lit") ? "part" : "button";
  return [kind, point.x, point.y, document.querySelector(".notice").textContent];
}"""


def sit(page, client, table, *tokens):
    page.goto(f"{client.url}#table={table}" + f"&seats={','.join(tokens)}" * bool(tokens))
    page.wait_for_selector("body:not([aria-busy]) .prompt b")
    return page


def settled(page):
    page.wait_for_selector("body:not([aria-busy])")


def press(page, name):
    page.get_by_role("button", name=name).first.click()
    settled(page)


def greedy_game(name, players, **options):
    """The same match at each question of a game among bots."""
    match, bot = bc.load(GAMES[name], players, **options).start(3), BotSpec("greedy")()
    while not match.over:
        yield match
        seat = match.to_act[0]
        match.play(seat, bot.choose(Turn(match, seat, bc.Rng(3))))


def tag_of(match):
    return match.question.__struct_config__.tag


def at_question(name, players, tag, **options):
    """A match in which seat 0 is asked this."""
    matches = greedy_game(name, players, **options)
    return next(match for match in matches if tag_of(match) == tag and 0 in match.to_act)


def play_out(page, seed=0, look=None):
    """Click at random up to the score sheet, and count the kinds of thing that were clicked.

    It knows no game and no language. `look` is called before each click.
    """
    rng, clicked = random.Random(seed), Counter()
    while found := page.evaluate(PICK, [READY, CLICKABLE, rng.random()]):
        kind, x, y, notice = found
        assert not notice
        assert clicked.total() < 1500
        if look:
            look()
        if kind == "ghost":
            page.mouse.move(x, y)
        if kind == "ghost" and page.locator(".ghost.refused").count():
            page.click('[data-key="N"]')
            page.click('[data-key="lay"]')
        else:
            page.mouse.click(x, y)
        clicked[kind] += 1
    return clicked
