"""A match with people and bots round it: whose move it is, undo, hints and saving."""

from collections.abc import Mapping, Sequence
from typing import Any

import boardcore as bc
from boardcore.bots import Bot, BotSpec, Turn
from boardcore.engine.internal import is_follow_up, seed_of
from boardcore.interaction.autosave import SaveFile
from boardcore.interaction.privacy import is_private
from boardcore.interaction.recent_events import since_own
from boardcore.interaction.undo import last_decision, taken_back
from boardcore.render.replay.story import Entry, Narrator


class Session:
    def __init__(
        self,
        match: bc.Match[Any],
        bots: Mapping[int, BotSpec],
        adviser: BotSpec,
        file: SaveFile | None,
    ) -> None:
        self.match, self.game, self.file = match, match.game, file
        self.specs, self.adviser = dict(bots), adviser
        self.people = [seat for seat in range(self.game.players) if seat not in bots]
        self.narrator = Narrator(self.game)
        self.unsaved = ""
        """Why the last save failed, if it did. Play goes on, and each move tries again."""
        self._bots = {seat: spec() for seat, spec in bots.items()}
        self._seed = seed_of(match) or 0

    @property
    def bot_to_act(self) -> int | None:
        return next((seat for seat in self.match.to_act if seat in self.specs), None)

    @property
    def person_to_act(self) -> int | None:
        """Bots answer a simultaneous step first, so that people are never kept waiting twice."""
        return self.match.to_act[0] if self.match.to_act and self.bot_to_act is None else None

    @property
    def onlooker(self) -> int | None:
        """Whose view may be shown while no person is to act."""
        return self.people[0] if len(self.people) == 1 else None

    def think(self, seat: int) -> bc.Action:
        """A bot's move. It changes nothing, so it can run while the screen stays live."""
        return self._asked(self._bots[seat], self.specs[seat], self.match.clone(), seat)

    def hint(self, seat: int, *, whole: bool = False) -> list[bc.Action]:
        """The adviser's next action; with `whole`, the rest of its sealed answer too."""
        trial, bot = self.match.clone(), self.adviser()
        advice: list[bc.Action] = []
        while not advice or (whole and trial.view(seat).answer and seat in trial.to_act):
            advice.append(self._asked(bot, self.adviser, trial, seat))
            trial.play(seat, advice[-1])
        return advice

    def _asked(self, bot: Bot, spec: BotSpec, match: bc.Match[Any], seat: int) -> bc.Action:
        # A stream for each move, so that undoing or resuming does not change what bots do.
        rng = bc.Rng(self._seed, f"seat {seat} step {match.view(seat).step}")
        try:
            action = bot.choose(Turn(match, seat, rng))
            match.clone().play(seat, action)
        except bc.RulesError:
            raise
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise bc.BoardcoreError(f"the bot {spec.name} failed: {cause}") from error
        return action

    def play(self, seat: int, actions: Sequence[bc.Action]) -> None:
        """Play all of the actions, or none."""
        after = self.match.clone()
        for action in actions:
            after.play(seat, action)
        self._become(after)

    def undo(self, *, past_reveal: bool) -> None:
        """Go back to before a person's last decision, taking back the bots' replies too."""
        _, seat = last_decision(self.match, self.specs, ())
        present = self.people
        earlier = taken_back(self.match, seat, self.specs, (), present=present, anyway=past_reveal)
        self._bots = {seat: spec() for seat, spec in self.specs.items()}
        self._become(earlier)

    def half_made(self, seat: int) -> bool:
        """Whether the open question follows from the seat's own last action."""
        history = self.match.history
        follows = is_follow_up(self.match)
        return bool(
            history and history[-1][0] == seat and (follows or self.match.view(seat).answer)
        )

    def _become(self, match: bc.Match[Any]) -> None:
        self.match = match
        try:
            if self.file:
                self.file.write(match)
            self.unsaved = ""
        except bc.SaveError as error:
            self.unsaved = str(error)

    def news(self, seat: int | None) -> list[Entry]:
        recent = since_own(self.match.events(seat), seat)
        return [entry for entry in self.narrator.tell(recent) if entry.kind == "move"]

    def has_secrets(self, seat: int) -> bool:
        match = self.match
        return is_private(match, seat, since_own(match.events(seat), seat))
