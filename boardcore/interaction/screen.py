"""The whole screen of one seat."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

import boardcore as bc
from boardcore import Text
from boardcore.engine.inspection import is_window, latest_events
from boardcore.interaction import recent_events
from boardcore.interaction.drawing import DrawnPicture, PlacedPart
from boardcore.interaction.guide import guide_of, phase_help, question_help
from boardcore.interaction.menu_builder import MenuBuilder
from boardcore.interaction.placement_preview import AimShapes
from boardcore.interaction.privacy import is_private
from boardcore.interaction.running_score import Reckoner, running_score, total_of
from boardcore.interaction.widgets import (
    Drawing,
    GameGuide,
    LogLine,
    Menu,
    RunningScore,
    SeatSummary,
)
from boardcore.language.text import COMMA
from boardcore.language.voice import Voice, voice_cache
from boardcore.render import compose
from boardcore.render.default.items import Listing
from boardcore.render.lettering import clean
from boardcore.render.model import Counter, Panel, Part, Picture
from boardcore.render.replay.story import Story
from boardcore.render.wording import action_title, voice_of
from boardcore.support.messages import quoted

LOG_EVENTS = 80


class ScreenShapes(NamedTuple):
    """What a screen's SVG was drawn from. A terminal draws the same shapes with characters."""

    parts: Sequence[Part]
    by_id: dict[str, PlacedPart]
    aim: AimShapes | None
    voice: Voice
    """For the shapes' words, which are as the game gave them."""


class Screen(msgspec.Struct, frozen=True, kw_only=True, dict=True):
    """All that a front end shows to one seat. It holds nothing that the seat may not know."""

    lang: str
    """The language that it is in: the nearest to the one asked for that has a catalogue."""
    title: str
    """The game's."""
    moment: str
    """Where the game stands, such as `day 2 · explore`."""
    prompt: str
    """The open question, with the seat's sealed answer so far, or at the end who has won."""
    phase_help: str
    """A line on the running phase."""
    question_help: str
    """A line on the open question."""
    guide: GameGuide
    """The aim, how to play, and the help on each phase, score line and option."""
    window: bool
    """Whether a `Window` put the question."""
    private: bool
    """Whether it shows a secret, so that people who share a device must look away."""
    picture: list[Drawing]
    """The parts of the picture, each with its id and its own SVG."""
    icons: str
    """The SVG definitions that the parts refer to. Put them in any `svg` element of the page."""
    menu: Menu | None
    """What can be clicked and what that does; None unless the seat is to act."""
    log: list[LogLine]
    """The latest events in words, with a line for each whole move."""
    log_pictures: dict[str, Drawing]
    """The cards and tiles that those lines name."""
    running_score: RunningScore | None
    """The seat's score so far; None for a spectator, and once the match is over."""
    seats: list[SeatSummary]
    """Each seat in one line."""
    scores: list[list[str]]
    """The rows of the score sheet, once the match is over."""

    @classmethod
    def of(
        cls,
        match: bc.Match[Any],
        seat: int | None,
        *,
        names: Sequence[str] = (),
        lang: str = "en",
        chosen: Sequence[str] = (),
        picture: Picture | None = None,
        since: int | None = None,
    ) -> "Screen":
        """The screen of a seat, or with None a spectator's.

        `names` are the players', by seat, and `lang` is the viewer's language, such as `zh-Hant`.
        `chosen` comes from the button that was clicked last, if that played nothing. `picture` is
        shown in place of the game's own. The log tells the last 80 events; with `since`, it tells
        `match.events(seat, since)`, and all of those are new.
        """
        game, view = match.game, match.view(seat)
        if isinstance(names, str) or len(names) not in (0, game.players):
            raise bc.BoardcoreError(f"names needs one for each seat, not {quoted(names)}")
        if isinstance(chosen, str) or not all(isinstance(step, str) for step in chosen):
            raise bc.BoardcoreError(f"chosen is a list of strings, not {quoted(chosen)}")
        voice = voice_of(game, lang, [str(name) for name in names])
        if since is None:
            events = latest_events(match, seat, LOG_EVENTS)
        else:
            events = match.events(seat, since)
        story = Story(match, seat, events)
        old = recent_events.own_last_action(story, seat) if since is None else 0
        shown = recent_events.just_shown(game, events[old:])
        parts = (picture or compose.picture_of(game, view)).parts
        sheet = DrawnPicture(Picture([*shown, *parts]), voice)
        log, reckoner = recent_events.Log(story, old, sheet), Reckoner(match, seat)
        builder = (
            MenuBuilder(match, seat, sheet) if seat is not None and seat in match.to_act else None
        )
        try:
            menu = builder.menu(chosen) if builder else None
        except bc.IllegalAction as error:
            raise bc.IllegalAction(voice.error(error)) from None
        screen = cls(
            lang=voice.lang,
            title=clean(voice(compose.title_of(game))),
            moment=clean(voice(compose.moment(view))),
            prompt=clean(voice(_prompt(game, view, builder is not None))),
            phase_help=clean(voice(phase_help(game, view))),
            question_help=clean(voice(question_help(match))),
            guide=guide_of(voice, game),
            window=is_window(match),
            private=is_private(story, view),
            picture=sheet.drawings,
            icons=sheet.definitions(),
            menu=menu,
            log=log.lines,
            log_pictures=log.pictures,
            running_score=running_score(reckoner, view, voice),
            seats=_summaries(reckoner, view, sheet),
            scores=compose.score_rows(game, view, voice) if view.result else [],
        )
        # They are no field, so that they stay out of the JSON.
        aimed = builder.aimed if builder else None
        screen.__dict__["shapes"] = ScreenShapes(sheet.picture.parts, sheet.placed, aimed, voice)
        return screen

    def to_json(self) -> bytes:
        """As JSON. Within its parts, a field that is empty or false is left out."""
        return msgspec.json.encode(self)

    @classmethod
    def schema(cls) -> dict[str, Any]:
        """The JSON Schema of `to_json`, which is the same for every game."""
        return msgspec.json.schema(cls)


def _prompt(game: bc.Game[Any], view: bc.View[Any], is_asked: bool) -> str:
    if view.result:
        return compose.verdict(view.result)
    prompt = compose.prompt(game, view)
    if not (is_asked and view.answer):
        return prompt
    if not prompt.endswith((".", "?", "!")):
        prompt = Text("{words}.", words=prompt)
    answer = COMMA.join(action_title(game, action) for action in view.answer)
    return Text("{question} So far: {answer}", question=prompt, answer=answer)


def _summaries(reckoner: Reckoner, view: bc.View[Any], sheet: DrawnPicture) -> list[SeatSummary]:
    areas, summaries = sheet.index(_seat_of_area), []
    for seat in range(reckoner.game.players):
        name = areas.get(seat, "")
        total = view.result.scores[seat] if view.result else total_of(reckoner.openly(seat))
        summary = SeatSummary(
            seat=seat,
            name=sheet.voice.name(seat),
            text=name and _counters(sheet.voice, _counters_in(sheet.placed[name].part)),
            asked=seat in view.asked,
            panel=name,
            total=total,
        )
        summaries.append(summary)
    return summaries


def _seat_of_area(name: str, placed: PlacedPart) -> int | None:
    return placed.part.seat if type(placed.part) is Panel else None


def _counters_in(area: Any) -> tuple[Counter, ...]:
    return tuple([part for part in area.parts if isinstance(part, Counter)])


@voice_cache(4096)
def _counters(voice: Voice, counters: tuple[Counter, ...]) -> str:
    told = (Text("{name} {value}", name=each.name, value=_briefly(each)) for each in counters)
    return clean(voice(COMMA.join(told)))


def _briefly(counter: Counter) -> object:
    """A list of items is only counted."""
    if isinstance(counter, Listing) and counter.cards:
        return sum(card.count for card in counter.cards)
    return counter.value


def shapes_of(screen: Screen) -> ScreenShapes:
    shapes: ScreenShapes = screen.__dict__["shapes"]
    return shapes
