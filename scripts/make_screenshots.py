"""Photograph the browser table: `python scripts/make_screenshots.py [FOLDER]`.

Alone, it makes the README's picture. With a folder, it fills that with both games at 2 and 4
players and at two widths. It needs Playwright and Chromium, as `make browser` does.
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

NAMES = ["Ada", "Bo", "Cleo", "Dev"]
SIZES = {1366: 768, 390: 844}


def main() -> None:
    server = Server()
    with (
        in_thread(server) as client,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):

        def shoot(match: bc.Match[Any], width: int, path: Path, *, whole: bool) -> None:
            count = match.game.players
            opening = server.open_table(match, ["person"] * count, names=NAMES[:count])
            table, tokens = client.call(opening)
            size: Any = {"width": width, "height": SIZES[width]}
            page = browser.new_page(viewport=size, reduced_motion="reduce")
            page.goto(f"{client.url}#table={table}&seats={tokens[0]}")
            page.wait_for_selector(".bar.mine")
            if page.locator(".placing").count():
                page.keyboard.press("n")
            page.screenshot(path=path, full_page=whole)
            page.close()

        if not sys.argv[1:]:
            match = stopped("isle_of_cats", 3, 4, "place-or-lose-tile")
            shoot(match, 1366, DOCS / "images/table.png", whole=False)
            return
        for name, players in product(MOMENTS, (2, 4)):
            match = stopped(name, players, *MOMENTS[name])
            for width in SIZES:
                shoot(match, width, Path(sys.argv[1], f"{name}-{players}-{width}.png"), whole=True)


if __name__ == "__main__":
    main()
