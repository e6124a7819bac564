"""Somebody at the full screen, without a terminal."""

from rich.cells import cell_len

from boardcore.bots import BotSpec
from boardcore.cli.terminal.controls import Controls
from boardcore.cli.terminal.layout import draw
from boardcore.cli.terminal.local_table import LocalTable


class Player:
    def __init__(self, match, bots=()):
        random = BotSpec("random")
        self.table = LocalTable(match, dict.fromkeys(bots, random), random)
        self.controls = Controls(self.table)
        self.press()

    @property
    def moves(self):
        return [str(action) for _, action in self.table.match.history]

    def press(self, *keys):
        for key in [*keys, None]:
            while (seat := self.table.bot_to_act) is not None:
                self.table.play(seat, [self.table.think(seat)])
                self.controls.refresh()
            if key:
                self.controls.press(key)
        return self.screen()

    def screen(self, width=100, height=35):
        lines = ["".join(s.text for s in line) for line in draw(self.controls, width, height)]
        assert len(lines) == height
        assert max(map(cell_len, lines)) <= width
        return "\n".join(lines)

    def ghost(self):
        """The cells under the ghost, read from the screen."""
        rows = self.screen().splitlines()[3:12]
        signs = [
            (x, y) for y in range(9) for x in range(22) if rows[y].ljust(50)[3 + 2 * x] in "+!"
        ]
        return set(signs)
