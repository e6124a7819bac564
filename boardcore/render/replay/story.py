"""A match told as one viewer saw it, with a line for each whole move."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Any, Literal, NamedTuple

import boardcore as bc
from boardcore import Text
from boardcore.engine.inspection import is_follow_up, is_sealed, latest_events, questions_behind
from boardcore.language.text import COMMA
from boardcore.language.voice import Voice
from boardcore.render.lettering import clean
from boardcore.render.replay.events import EventWords
from boardcore.render.wording import action_title, title_with, voice_of
from boardcore.support.messages import blame

INDENTS = {"round": "", "phase": "  ", "move": "    ", "detail": "        "}
_MOST_NAMED = 3
_QUIET = (bc.Moved, bc.Shuffled, bc.RuledOut, bc.Disclosed, bc.Started)
"""These may come between the actions of a move, and it is still told as one."""

Kind = Literal["round", "phase", "move", "detail"]
Answer = tuple[bc.Decision | None, bc.Action]
event_words = lru_cache(maxsize=512)(EventWords)


class StoryLine(NamedTuple):
    """One line of the log."""

    kind: Kind
    text: str


class ReplayStep(NamedTuple):
    """What happened, and the view after it."""

    entries: list[StoryLine]
    view: bc.View[Any]


class StoryPassage:
    """A move and all that follows until the next. The first of a story may have no move."""

    __slots__ = ("answers", "last_action", "mark", "seat", "start", "stop")

    def __init__(self, start: int, seat: int | None = None) -> None:
        self.start = self.stop = self.last_action = start
        self.seat = seat
        self.answers: list[Answer] = []
        self.mark: object = None
        """It stands for the whole match up to the last action, if the log has kept the question."""


class Story:
    """The last of a viewer's events, cut into passages."""

    def __init__(self, match: bc.Match[Any], seat: int | None, events: Sequence[bc.Event]) -> None:
        self.match, self._viewer, self.events = match, seat, tuple(events)
        self.passages = [StoryPassage(0)]
        asked, may_go_on = questions_behind(match, seat, len(events)), False
        for number, event in enumerate(events):
            if type(event) is bc.Played:
                may_go_on = self._add_action(number, event, asked[number], may_go_on)
            elif may_go_on and type(event) not in _QUIET:
                may_go_on = False
        stop = len(events)
        for passage in reversed(self.passages):
            passage.stop, stop = stop, passage.start

    def _add_action(self, number: int, event: bc.Played, behind: Any, may_go_on: bool) -> bool:
        """Says whether the next action could belong to the same move."""
        question, site, is_free, mark = behind or (None, None, True, None)
        passage = self.passages[-1]
        if site is not None and isinstance(site.step, bc.Window) and event.action == bc.PASS:
            # Most are made for the player, and would drown the moves.
            self.passages.append(StoryPassage(number))
            return False
        follows = site is None or site.queued
        if isinstance(question, bc.Sealed):
            # It has a line to itself, so that every other line is the same for all viewers.
            follows = bool(passage.answers) and passage.answers[-1][0] is question
            follows &= passage.last_action == number - 1
        elif passage.answers and isinstance(passage.answers[-1][0], bc.Sealed):
            follows = False
        if is_free or not (follows and may_go_on and passage.seat == event.seat):
            self.passages.append(passage := StoryPassage(number, event.seat))
        passage.answers.append((question, event.action))
        passage.last_action, passage.mark = number, mark
        return True

    @cached_property
    def public_view(self) -> bc.View[Any]:
        return self.match.view(None)

    def lines(self, passage: StoryPassage) -> list[tuple[int, Kind, str]]:
        """Each with the place in the passage of the last event that it tells."""
        events, game = self.events[passage.start : passage.stop], self.match.game
        told: list[tuple[int, Kind, str]] = []
        if passage.seat is not None:
            move, later = self.own_events(passage), self._seen_since(passage)
            recap = bc.Recap(passage.seat, tuple(passage.answers), move, later, self.public_view)
            told.append((passage.last_action - passage.start, "move", move_in_words(game, recap)))
        for route, group in groupby(enumerate(events), lambda pair: _route(pair[1])):
            run: list[tuple[int, Any]] = list(group)
            if route is not None:
                told.append((run[-1][0], "detail", event_words(game).moved([e for _, e in run])))
                continue
            for at, event in run:
                if type(event) is not bc.Played:
                    kind = kind_of_line(event, events[at - 1] if at else None)
                    told.append((at, kind, event_words(game).sentence(event)))
        return [line for line in told if line[2]]

    @cached_property
    def public_events(self) -> tuple[bc.Event, ...]:
        """As many of a spectator's latest."""
        return tuple(latest_events(self.match, None, len(self.events)))

    @cached_property
    def _spectators(self) -> "Story":
        return Story(self.match, None, self.public_events)

    def _seen_since(self, passage: StoryPassage) -> tuple[bc.Event, ...]:
        """By a spectator, since a move's line is kept for all who saw that move alike."""
        later = self.events[passage.start + len(self.own_events(passage)) :]
        # A passage with no mark is never kept, so its line reaches no other viewer.
        if not later or self._viewer is None or passage.mark is None:
            return later
        story = self._spectators
        same = next((each for each in reversed(story.passages) if each.mark is passage.mark), None)
        return () if same is None else story._seen_since(same)

    def own_events(self, passage: StoryPassage) -> tuple[bc.Event, ...]:
        """Those of the passage, short of any phase that begins in it."""
        events = self.events[passage.start : passage.stop]
        return events[: next((n for n, e in enumerate(events) if type(e) is bc.Began), None)]


def move_in_words(game: bc.Game[Any], move: bc.Recap) -> str:
    who = Text.seat(move.seat)
    answers = [each for each in move.answers if each[1] != bc.DONE] or move.answers[:1]
    try:
        if whole := game.describe_move(move):
            return Text("{who} {does}", who=who, does=whole)
        deeds = [game.describe_action(action) for _, action in answers]
        if not any(deeds) and (answers[1:] or answers[0][1] not in (bc.PASS, bc.DONE)):
            titles = COMMA.join(_title(game, *answer) for answer in answers)
            return Text("{who}: {actions}", who=who, actions=titles)
        deeds = [deed or _deed(game, *answer) for deed, answer in zip(deeds, answers, strict=True)]
    except Exception as error:
        raise blame(game.name, error) from error
    return Text("{who} {does}", who=who, does=Text(", then ").join(deeds))


def _title(game: bc.Game[Any], question: bc.Decision | None, action: bc.Action) -> str:
    if action == bc.PASS and (subject := _subject(game, question)):
        return Text("pass on “{question}”", question=subject)
    return action_title(game, action)


def _deed(game: bc.Game[Any], question: bc.Decision | None, action: bc.Action) -> str:
    if action not in (bc.PASS, bc.DONE):
        return Text("chooses {action}", action=action_title(game, action))
    subject = _subject(game, question)
    if action == bc.PASS:
        return Text("passes on “{question}”", question=subject) if subject else Text("passes")
    return Text("is done with “{question}”", question=subject) if subject else Text("is done")


def _subject(game: bc.Game[Any], question: bc.Decision | None) -> str:
    """The log does not keep a wait's words if they vary, so then it is what that offered."""
    if question is None:
        return ""
    if prompt := question.prompt(game):
        return prompt
    offered = [cls for cls in question.actions if cls not in (bc.Pass, bc.Done)][:_MOST_NAMED]
    return COMMA.join(title_with(game, c, dict.fromkeys(c.__struct_fields__, ...)) for c in offered)


def kind_of_line(event: bc.Event, before: bc.Event | None) -> Kind:
    match event, before:
        case bc.Began(_, count), _:
            return "phase" if count is None else "round"
        case bc.Started(effect, seat), bc.Played(mover, action):
            # The action has named the effect, as in `visit inn`.
            return "detail" if seat == mover and effect in str(action).split() else "move"
        case ((bc.Shuffled() | bc.RuledOut() | bc.Disclosed() | bc.Revealed(_, ())), _):
            return "detail"
    return "move"


def _route(event: bc.Event) -> tuple[str, str] | None:
    return (event.source, event.target) if type(event) is bc.Moved else None


def viewpoint(seat: int | None, *, sealed: bool) -> str:
    if sealed:
        return Text("with every sealed move")
    if seat is None:
        return Text("as a spectator saw it")
    return Text("as {who} saw it", who=Text.seat(seat))


def steps(
    match: bc.Match[Any],
    seat: int | None,
    voice: Voice | None = None,
    *,
    sealed: bool = False,
    brief: bool = False,
) -> Iterator[ReplayStep]:
    """The match from its start, as `seat` knew it; with `sealed`, with everyone's sealed actions.

    A step ends only when the public sees a change, so the steps betray neither how many sealed
    actions the others played nor in which order the seats answered. `brief` leaves out the details.
    """
    game, replay, told = match.game, match.rewound(0), 0
    voice = voice or voice_of(game)
    secrets: dict[int, list[Answer]] = {}

    def step() -> ReplayStep:
        nonlocal told
        story = Story(replay, seat, replay.events(seat, told))
        told += len(story.events)
        lines: list[tuple[Kind, str]] = [
            (
                "move",
                move_in_words(game, bc.Recap(actor, tuple(answers), (), (), story.public_view)),
            )
            for actor, answers in secrets.items()
        ]
        secrets.clear()
        lines += [line[1:] for passage in story.passages for line in story.lines(passage)]
        kept = (line for line in lines if not (brief and line[0] == "detail"))
        entries = [StoryLine(kind, clean(voice(text))) for kind, text in kept]
        return ReplayStep(entries, replay.view(seat))

    public, before = len(replay.events(None)), replay.view(None)
    yield step()
    shown = before.state
    for actor, action in match.history:
        question = replay.question
        replay.play(actor, action)
        news, after = replay.events(None, public), replay.view(None)
        if sealed and actor != seat and news[:1] != [bc.Played(actor, action)]:
            secrets.setdefault(actor, []).append((question, action))
        if not news and after == before:
            continue
        public, before = public + len(news), after
        goes_on = after.asked == (actor,) and is_follow_up(replay) and not is_sealed(replay)
        if not goes_on and ((made := step()).entries or after.state != shown or replay.over):
            shown = after.state
            yield made
    if secrets or replay.events(seat, told):
        yield step()
