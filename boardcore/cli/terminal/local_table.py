"""A session at one keyboard: whose screen may be shown, what is news to them, and saving."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import boardcore as bc
from boardcore import Text
from boardcore.bots import BotSpec
from boardcore.cli.terminal.autosave import SaveFile
from boardcore.engine.inspection import answer_of, event_count, is_follow_up
from boardcore.interaction import Screen
from boardcore.interaction.recent_events import count_old
from boardcore.interaction.session import Session
from boardcore.interaction.widgets import LogLine, Menu
from boardcore.render.wording import action_title, actions_in_words, voice_of

MOST_COMPARED = 10_000


class WholeLog(NamedTuple):
    lines: list[LogLine]
    withheld: bool
    """Whether it is the spectator's, because others may be looking on."""


class LocalTable:
    def __init__(
        self,
        match: bc.Match[Any],
        bots: Mapping[int, BotSpec],
        adviser: BotSpec,
        *,
        auto: bool = True,
        names: tuple[str, ...] = (),
        lang: str = "en",
    ) -> None:
        self.names, self.lang, self.voice = names, lang, voice_of(match.game, lang, names)
        self.bots, self.adviser = bots, adviser
        self.people = [seat for seat in range(match.game.players) if seat not in bots]
        self.session = Session(match, bots, auto=self.people if auto else ())
        self.file: SaveFile | None = None
        self.unsaved = ""
        """Why the last save failed, if it did. Play goes on, and each move tries again."""
        self.seat: int | None = None
        """The person whose question the last `screen` showed."""
        self.awaited: int | None = None
        """The person who must take the keyboard before their secrets are shown."""
        self.holder: int | None = None
        """The person who has the terminal to themselves."""
        self._seen = self._events_seen()
        self.session.answer_for_people()

    @property
    def match(self) -> bc.Match[Any]:
        return self.session.match

    @property
    def bot_to_act(self) -> int | None:
        return next((seat for seat in self.match.to_act if seat in self.bots), None)

    @property
    def person_to_act(self) -> int | None:
        """Bots answer a simultaneous step first, so that people are never kept waiting twice."""
        return self.match.to_act[0] if self.match.to_act and self.bot_to_act is None else None

    @property
    def _viewer(self) -> int | None:
        return self.seat if self.people[1:] else self.people[0]

    def screen(self, chosen: Sequence[str] = ()) -> Screen:
        """What may be shown now: that of the person to act, unless it is behind the curtain."""
        self.seat, self.awaited = self.person_to_act, None
        screen = self._screen_of(self._viewer, chosen)
        if self.seat is None or not self.people[1:]:
            return screen
        if not screen.private or self.holder != self.seat:
            self.holder = None  # Others may be looking on again.
        if screen.private and self.holder is None:
            self.seat, self.awaited = None, self.seat
            return self._screen_of(None)
        return screen

    def hand_over(self) -> None:
        """The person who was awaited has the keyboard."""
        self.holder = self.awaited

    def _screen_of(self, seat: int | None, chosen: Sequence[str] = ()) -> Screen:
        return self._since(self._seen[seat], seat, chosen)

    def _since(self, since: int, seat: int | None, chosen: Sequence[str] = ()) -> Screen:
        names, lang = self.names, self.lang
        return Screen.of(self.match, seat, names=names, lang=lang, chosen=chosen, since=since)

    def menu(self, chosen: Sequence[str]) -> Menu:
        return self._screen_of(self.seat, chosen).menu or Menu()

    def whole_log(self, *, alone: bool = False) -> WholeLog:
        """`alone` says that the others have looked away, though the screen had no secret."""
        screen = self._since(0, self._viewer)
        if screen.private and self.people[1:] and self.holder is None and not alone:
            return WholeLog(self._since(0, None).log, withheld=True)
        return WholeLog(screen.log, withheld=False)

    def think(self, seat: int) -> bc.Action:
        return self.session.think(seat, self.bots[seat])

    def hint(self) -> list[str]:
        best = self.session.hints(self.match.to_act[0], self.adviser)[0]
        return list(map(str, best.actions))

    def told_hint(self, advice: str) -> str:
        return Text("Hint from {bot}: {advice}", bot=self.adviser.name, advice=advice)

    def play_texts(self, texts: Sequence[str], *, keep_hand: bool = False) -> None:
        """Play for the person who is to act."""
        self.play(self.match.to_act[0], list(map(self._parsed, texts)), keep_hand=keep_hand)

    def _parsed(self, text: str) -> bc.Action:
        """An action may also be typed as its button says it, unless another's says the same."""
        game = self.match.game
        try:
            return game.parse_action(text)
        except bc.IllegalAction:
            typed, legal = text.lower().split(), self.match.actions(self.match.to_act[0])
            titles = (
                (each, self.voice(action_title(game, each))) for each in legal[:MOST_COMPARED]
            )
            meant = [action for action, title in titles if title.lower().split() == typed]
            if len(meant) == 1:
                return meant[0]
            raise

    def in_words(self, texts: Sequence[str]) -> str:
        """Some actions as a screen tells them."""
        return actions_in_words(self.match.game, texts, self.voice)

    def play(self, seat: int, actions: Sequence[bc.Action], *, keep_hand: bool = False) -> None:
        before = self.match
        self.session.play(seat, actions, keep_hand=keep_hand)
        if seat == self.seat:  # A pass from behind the curtain leaves the news unread.
            self._seen[seat] = event_count(before, seat) + len(actions)
        if seat in self.people:
            self._seen[None] = event_count(before, None)
        self._changed()

    def toggle_passing(self) -> str:
        """Start or stop passing the windows of the person to act, and say which."""
        seat = self.match.to_act[0]
        self.session.passers ^= {seat}
        self.session.answer_for_people()
        self._changed()
        words = Text("{who} is asked at each chance to interrupt.")
        if seat in self.session.passers:
            words = Text("{who} passes every chance to interrupt. Do the same again to be asked.")
        return words.format(who=Text.seat(seat))

    @property
    def can_raise_hand(self) -> bool:
        return any(map(self.session.can_raise_hand, self.people))

    @property
    def stopped(self) -> bool:
        """Whether the open question is put only because a hand is up."""
        return any(map(self.session.stopped_for, self.people))

    def toggle_hand(self) -> str:
        """Raise or lower the hands of all at the keyboard, since any of them may have asked."""
        if not self.can_raise_hand:
            return Text("You are asked at every chance already.")
        self.session.hands = set() if self.session.hands else set(self.people)
        self.session.answer_for_people()
        self._changed()
        if self.session.hands:
            return Text("Your hand is up: you will be asked at the next chance.")
        return Text("Your hand is down.")

    def undo(self, *, anyway: bool) -> None:
        """Go back to the last question that a person was asked."""
        self.session.undo(self.people, anyway=anyway)
        self._seen = self._events_seen()
        self._changed()

    def half_made(self) -> bool:
        """Whether the open question follows from its seat's own last action."""
        match, seat = self.match, self.match.to_act[0]
        own = [mover for mover, _ in match.history[-1:]] == [seat]
        return own and bool(is_follow_up(match) or answer_of(match, seat))

    def _events_seen(self) -> dict[int | None, int]:
        seen = {seat: count_old(self.match.events(seat), seat) for seat in self.people}
        public = self.match.events(None)
        last_move = max(count_old(public, seat) for seat in self.people) - 1
        return {None: max(0, last_move)} | seen

    def _changed(self) -> None:
        try:
            if self.file:
                self.file.write(self.match)
            self.unsaved = ""
        except bc.SaveError as error:
            self.unsaved = str(error)
