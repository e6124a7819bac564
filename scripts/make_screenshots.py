"""Photograph the browser table: `python scripts/make_screenshots.py [FOLDER]`.

Alone, it makes the manual's picture. With a folder, it fills that with both games at 2 and 4
players, at two widths and in two languages. It needs Playwright and Chromium, as `make browser`
does, and a font with Chinese characters.
"""

import shutil
import sys
from itertools import product
from pathlib import Path
from typing import Any

from make_pictures import DOCS, MOMENTS, stopped
from playwright.sync_api import sync_playwright

import boardcore as bc
from boardcore.web import Server

sys.path.append(str(DOCS.parent))
from tests.web.serving import in_thread

NAMES = {"en": ["Ada", "Bo", "Cleo", "Dev"], "zh-Hant": ["小安", "阿寶", "可兒", "大衛"]}
SIZES = {1366: 768, 390: 844}
SPOTS_TRIED = 60


def show_a_gain(page: Any) -> None:
    """Move the tile in hand to a spot that is worth some points."""
    for _ in range(SPOTS_TRIED):
        page.keyboard.press("n")
        page.wait_for_selector(".where:has-text('·')")
        if page.locator(".gain:not(.loss)").count():
            return


def main() -> None:
    server = Server()
    with (
        in_thread(server) as client,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):

        def shoot(match: bc.Match[Any], width: int, lang: str, path: Path) -> None:
            count = match.game.players
            opening = server.open_table(match, ["person"] * count, names=NAMES[lang][:count])
            table, tokens = client.call(opening)
            size: Any = {"width": width, "height": SIZES[width]}
            page = browser.new_page(viewport=size, reduced_motion="reduce", locale=lang)
            page.goto(f"{client.url}#table={table}&seats={tokens[0]}")
            page.wait_for_selector(".bar.mine")
            if page.locator(".placing").count():
                show_a_gain(page)
            page.screenshot(path=path)
            page.close()

        if not sys.argv[1:]:
            match = stopped("isle_of_cats", 4, 3, "place-tile")
            shoot(match, 1366, "en", DOCS / "images/table.png")
            return
        for name, players in product(MOMENTS, (2, 4)):
            match = stopped(name, players, *MOMENTS[name])
            for width, lang in product(SIZES, NAMES):
                shoot(match, width, lang, Path(sys.argv[1], f"{name}-{players}-{width}-{lang}.png"))


if __name__ == "__main__":
    main()
