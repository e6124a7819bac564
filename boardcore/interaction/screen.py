"""The whole screen of one seat."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

import boardcore as bc
from boardcore.engine.inspection import is_window
from boardcore.interaction import recent_events
from boardcore.interaction.drawing import DrawnPicture, PlacedPart
from boardcore.interaction.menu_builder import MenuBuilder
from boardcore.interaction.placement_preview import AimShapes
from boardcore.interaction.privacy import is_private
from boardcore.interaction.widgets import Drawing, LogLine, Menu
from boardcore.render import compose
from boardcore.render.lettering import clean
from boardcore.render.model import Part, Picture
from boardcore.render.names import named, spoken
from boardcore.render.vector.primitives import definitions
from boardcore.support.messages import quoted

LOG_EVENTS = 80


class ScreenShapes(NamedTuple):
    """What a screen's SVG was drawn from. A terminal draws the same shapes with characters."""

    parts: Sequence[Part]
    by_id: dict[str, PlacedPart]
    aim: AimShapes | None


class Screen(msgspec.Struct, frozen=True, kw_only=True, dict=True):
    """All that a front end shows to one seat. It holds nothing that the seat may not know."""

    title: str
    """The game's."""
    moment: str
    """Where the game stands, such as `day 2 · explore`."""
    prompt: str
    """The open question, with the seat's sealed answer so far, or at the end who has won."""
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
    """The latest events, in words."""
    scores: list[list[str]]
    """The rows of the score sheet, once the match is over."""

    @classmethod
    def of(
        cls,
        match: bc.Match[Any],
        seat: int | None,
        *,
        names: Sequence[str] = (),
        chosen: Sequence[str] = (),
        picture: Picture | None = None,
        since: int | None = None,
    ) -> "Screen":
        """The screen of a seat, or with None a spectator's.

        `names` are the players', by seat. `chosen` comes from the button that was clicked last, if
        that played nothing. `picture` is shown in place of the game's own. The log tells the last
        80 events; with `since`, it tells `match.events(seat, since)`, and all of those are new.
        """
        game, view = match.game, match.view(seat)
        if isinstance(names, str) or len(names) not in (0, game.players):
            raise bc.BoardcoreError(f"names needs one for each seat, not {quoted(names)}")
        if isinstance(chosen, str) or not all(isinstance(step, str) for step in chosen):
            raise bc.BoardcoreError(f"chosen is a list of strings, not {quoted(chosen)}")
        names = [clean(name) for name in names] or [f"Seat {n}" for n in range(game.players)]
        if since is None:
            events = recent_events.latest(match, seat, LOG_EVENTS)
            old = recent_events.count_old(events, seat)
        else:
            events, old = match.events(seat, since), 0
        shown = recent_events.just_shown(game, events[old:])
        parts = (picture or compose.picture_of(game, view)).parts
        sheet = DrawnPicture(Picture([*shown, *parts]), names)
        builder = (
            MenuBuilder(match, seat, sheet) if seat is not None and seat in match.to_act else None
        )
        screen = cls(
            title=compose.title_of(game),
            moment=compose.moment(view),
            prompt=compose.verdict(view.result, names)
            if view.result
            else named(_question(game, view, builder is not None), names),
            window=is_window(match),
            private=seat is not None and is_private(match, seat, events),
            picture=sheet.drawings,
            icons=definitions(sheet.icons),
            menu=builder.menu(chosen) if builder else None,
            log=recent_events.lines(game, events, old, tuple(names)),
            scores=compose.score_rows(view.result, names) if view.result else [],
        )
        # They are no field, so that they stay out of the JSON.
        aimed = builder.aimed if builder else None
        screen.__dict__["shapes"] = ScreenShapes(sheet.picture.parts, sheet.placed, aimed)
        return screen

    def to_json(self) -> bytes:
        """As JSON. Within its parts, a field that is empty or false is left out."""
        return msgspec.json.encode(self)

    @classmethod
    def schema(cls) -> dict[str, Any]:
        """The JSON Schema of `to_json`, which is the same for every game."""
        return msgspec.json.schema(cls)


def _question(game: bc.Game[Any], view: bc.View[Any], is_asked: bool) -> str:
    prompt = compose.prompt(game, view)
    if not (is_asked and view.answer):
        return prompt
    stop = "" if prompt.endswith((".", "?", "!")) else "."
    return clean(f"{prompt}{stop} So far: {', '.join(map(spoken, view.answer))}")


def shapes_of(screen: Screen) -> ScreenShapes:
    shapes: ScreenShapes = screen.__dict__["shapes"]
    return shapes
