"""The help that a game declares, or that its docstrings and its flow give."""

import ast
import inspect
from functools import lru_cache
from typing import Any

import boardcore as bc
from boardcore import Text
from boardcore.engine.inspection import compiled, open_question, table_of
from boardcore.engine.schema.annotations import field_types, unwrap
from boardcore.engine.schema.phrases import declared
from boardcore.engine.schema.words import word
from boardcore.interaction.widgets import GameGuide, Topic
from boardcore.language.text import COMMA
from boardcore.language.voice import Voice, voice_cache
from boardcore.render.compose import line_title
from boardcore.render.lettering import clean


def paragraphs(docstring: str | None) -> list[str]:
    """Without any examples of code."""
    found = inspect.cleandoc(docstring or "").replace("`", "").split("\n\n")
    return [" ".join(each.split()) for each in found if each.strip() and each[0] != ">"]


def _is_the_cores(thing: Any) -> bool:
    """Its docstrings are for authors, and say nothing of the game."""
    return getattr(thing, "__module__", "").partition(".")[0] in ("boardcore", "builtins")


def help_of(thing: Any) -> str:
    """Of a class of decision or action, or of a rule."""
    if isinstance(thing, type) and (own := declared(thing, "help")):
        return own
    for each in thing.__mro__ if isinstance(thing, type) else [thing]:
        if _is_the_cores(each):
            break
        if found := paragraphs(each.__doc__):
            return found[0]
    return ""


def rule_help(rule: Any) -> str:
    """Of a rule that waits."""
    if rule.outline.scope["__name__"].partition(".")[0] == "boardcore":
        return ""
    return next(iter(paragraphs(ast.get_docstring(rule.outline.tree))), "")


def question_help(match: bc.Match[Any]) -> str:
    if match.over:
        return ""
    question = open_question(match)
    decision, pause = question.decision, question.rule
    if hasattr(decision, "_worded"):  # A rule has awaited it.
        while pause.inner is not None:
            pause = pause.inner
        return table_of(match)._keyword("help") or rule_help(pause.point.rule)
    if hasattr(decision, "_is_a_pick"):
        return getattr(compiled(match.game).program.nodes.get(decision.recipe[0]), "help", "")
    return help_of(type(decision))


@lru_cache(maxsize=256)
def phases(game: bc.Game[Any]) -> dict[str, str]:
    """By name, in the order of play, the help of each."""
    found: dict[str, str] = {}
    for node in compiled(game).program.nodes.values():
        if isinstance(node, bc.Phase | bc.Repeat):
            found[node.name] = found.get(node.name) or node.help or _only_steps_help(node)
    return found


def _only_steps_help(step: Any) -> str:
    while isinstance(step, bc.Node) and len(step.steps) == 1:
        step = step.steps[0]
        if isinstance(step, bc.Phase | bc.Repeat):
            return ""
    if isinstance(step, bc.Node):
        return getattr(step, "help", "")
    return help_of(type(step) if isinstance(step, bc.Decision) else step)


def phase_help(game: bc.Game[Any], view: bc.View[Any]) -> str:
    """That of the innermost running phase that has any."""
    return next(filter(None, map(phases(game).get, reversed(view.phase))), "")


@voice_cache(1024)
def guide_of(voice: Voice, game: bc.Game[Any]) -> GameGuide:
    aim, *how = _aim_and_how(game) or [Text("Score the most points.")]
    if not how and (names := list(phases(game))):
        how = [Text("The order of play: {phases}.", phases=COMMA.join(names))]
    about = {line: game.about_score.get(line, bc.About()) for line in score_lines(game)}
    return GameGuide(
        aim=clean(voice(aim)),
        how=[clean(voice(paragraph)) for paragraph in how],
        phases=[_topic(voice, name, name, help) for name, help in phases(game).items()],
        scoring=[_topic(voice, n, line_title(game, n), each.help) for n, each in about.items()],
        options=list(option_topics(game, voice).values()),
    )


def _aim_and_how(game: bc.Game[Any]) -> list[str]:
    if isinstance(game.help, str | list | tuple) and game.help:
        return [game.help] if isinstance(game.help, str) else list(game.help)
    own = (cls for cls in type(game).__mro__ if issubclass(cls, bc.Game) and cls is not bc.Game)
    return next(filter(None, (paragraphs(cls.__doc__) for cls in own)), [])


def score_lines(game: bc.Game[Any]) -> list[str]:
    """Those that it declares, or else those of the table as it is set up."""
    if game.about_score:
        return list(game.about_score)
    try:
        return list(game.score(game.setup(bc.Rng(0)), 0))
    except Exception:  # Some games can be scored only at their end.
        return []


def option_topics(game: bc.Game[Any] | type[bc.Game[Any]], voice: Voice) -> dict[str, Topic]:
    """By the option's name. Each has the loaded game's value, or the default of a class."""
    topics, options = {}, game.options
    for name, hint in field_types(options.__class__).items():
        _, marks = unwrap(hint)
        about = next((mark for mark in marks if isinstance(mark, bc.About)), bc.About())
        title, value = about.title or name.replace("_", " "), option_value(getattr(options, name))
        topics[name] = _topic(voice, name, title, about.help, value)
    return topics


def option_value(value: object) -> str:
    if isinstance(value, bool):
        return Text("yes") if value else Text("no")
    return "" if value is None else word(value).replace("_", " ")


def _topic(voice: Voice, name: str, title: str, help: str, value: str = "") -> Topic:
    title, help, value = (clean(voice(words)) for words in (Text.capital(title), help, value))
    return Topic(name=name, title=title, help=help, value=value)
