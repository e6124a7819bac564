"""A screen's help and its running score, as shapes that a terminal can draw."""

from collections.abc import Iterable

from boardcore import Text
from boardcore.interaction.screen import Screen, shapes_of
from boardcore.interaction.widgets import GoalProgress, ScoreLine, Topic
from boardcore.language.text import COMMA
from boardcore.render.model import Counter, Note, Panel, Part
from boardcore.render.wording import worded

_EXPLAINED = Text("{name}: {value}")


def the_guide(screen: Screen) -> list[Part]:
    """First the help on what is being asked, then that on the whole game."""
    guide, buttons = screen.guide, screen.menu.buttons if screen.menu else []
    now = [screen.question_help, *dict.fromkeys(each.help for each in buttons), screen.phase_help]
    sections = {
        Text("Now"): now,
        Text("How to play"): [guide.aim, *guide.how],
        Text("Scoring"): _explained(guide.scoring),
        Text("Order of play"): _explained(guide.phases),
        Text("Options"): _explained(guide.options),
    }
    panels = (Panel(title, list(map(Note, filter(None, told)))) for title, told in sections.items())
    return [worded(panel, shapes_of(screen).voice) for panel in panels if panel.parts]


def _explained(topics: Iterable[Topic]) -> list[str]:
    said = []
    for topic in topics:
        name = topic.title
        if topic.value:
            name = Text("{name} ({note})", name=name, note=topic.value)
        said.append(_EXPLAINED.format(name=name, value=topic.help) if topic.help else name)
    return said


def score_so_far(screen: Screen) -> list[Part]:
    if screen.running_score is None:
        return []
    lines = screen.running_score.lines
    parts: list[Part] = [Counter(line.title, _points(line)) for line in lines]
    parts += [Note(_progress(goal)) for line in lines for goal in line.goals]
    return [worded(Panel(Text("Your score so far"), parts), shapes_of(screen).voice)]


def _points(line: ScoreLine) -> float | str:
    return "?" if line.points is None else line.points


def _progress(goal: GoalProgress) -> str:
    facts: list[str] = [f"{goal.have}/{goal.need}"] if goal.need else []
    facts.append(Text("{n} point", "{n} points", n=goal.points))
    return _EXPLAINED.format(name=goal.title, value=COMMA.join(facts))
