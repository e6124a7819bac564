"""A game's decisions and actions, each checked once and readied for the runner."""

from collections.abc import Sequence
from typing import Any

from boardcore.engine.flow.frames import Asking
from boardcore.engine.moves.action import Action
from boardcore.engine.moves.codec import ActionKind
from boardcore.engine.moves.decision import Decision, Sealed
from boardcore.engine.schema.copying import check_message
from boardcore.engine.schema.game_schema import Schema
from boardcore.errors import RulesError
from boardcore.support import reject_generators
from boardcore.support.messages import quoted

_PLAIN_METHODS = ("prompt", "asks", "why_not", "complete", "allows", "pay")


class Questions:
    def __init__(self, game: Any, schema: Schema) -> None:
        self._schema = schema
        self.everywhere = tuple(map(instance_of, game.free_everywhere))
        self.askings: dict[type[Decision], Asking] = {}
        self.actions: dict[str, ActionKind] = {}
        """By tag."""
        self._without_free: dict[type[Decision], Asking] = {}

    def add(self, cls: type[Decision]) -> Asking:
        if cls not in self.askings:
            check_message(cls)
            if tag_of(cls) in map(tag_of, self.askings):
                raise RulesError(f"two decision classes are both named {tag_of(cls)!r}")
            free = tuple(map(instance_of, cls.free))
            taken = {*_offered(cls), *(a for extra in free for a in _offered(type(extra)))}
            free += tuple(e for e in self.everywhere if taken.isdisjoint(_offered(type(e))))
            self.askings[cls] = asking = _asking(cls, free)
            for action in asking.handlers:
                self.add_action(action)
        return self.askings[cls]

    def without_free(self, cls: type[Decision], where: str) -> Asking:
        """How to put a decision to several seats at once."""
        if cls.free:
            raise RulesError(f"{where}a simultaneous decision cannot have free actions")
        if cls not in self._without_free:
            self._without_free[cls] = _asking(cls, ())
        return self._without_free[cls]

    def add_action(self, cls: type[Action]) -> None:
        if tag_of(cls) not in self.actions:
            self.actions[tag_of(cls)] = ActionKind(cls, self._schema.values_of, self._schema.game)
        elif self.actions[tag_of(cls)].cls is not cls:
            raise RulesError(
                f"two action classes are both named {tag_of(cls)!r}: "
                "rename one, or give a Pick another action="
            )


def is_decision(step: object) -> bool:
    return isinstance(step, Decision) or (isinstance(step, type) and issubclass(step, Decision))


def instance_of(step: Any) -> Decision:
    if not is_decision(step):
        raise RulesError(f"{quoted(step)} is not a Decision")
    if isinstance(step, Decision):
        return step
    try:
        decision: Decision = step()
    except TypeError as error:
        raise RulesError(f"{step.__name__} needs its fields filled in here: {error}") from None
    return decision


def tag_of(cls: Any) -> str:
    return str(cls.__struct_config__.tag)


def _offered(cls: type[Decision]) -> Sequence[type[Action]]:
    name = f"{cls.__module__}.{cls.__name__}"
    reject_generators.check_methods(cls, _PLAIN_METHODS, cls.__name__)
    for method in "apply", "resolve":
        reject_generators.check_step(getattr(cls, method, None), f"{cls.__name__}.{method}")
    if not isinstance(cls.actions, tuple | list) or not cls.actions:
        raise RulesError(f"{name} must list what it offers, as in `actions = (Mark,)`")
    for action in cls.actions:
        if not (isinstance(action, type) and issubclass(action, Action)):
            raise RulesError(f"{name}.actions lists {quoted(action)}, not an Action class")
    return cls.actions


def _asking(cls: type[Decision], free: tuple[Decision, ...]) -> Asking:
    name = f"{cls.__module__}.{cls.__name__}"
    if any(isinstance(extra, Sealed) for extra in free):
        raise RulesError(f"{name}: free actions are public, so they cannot be Sealed")
    if cls.plays_itself is True and issubclass(cls, Sealed):
        raise RulesError(f"{name}: a sealed answer cannot play itself")
    handlers: dict[type[Action], Decision | None] = {}
    for extra in (None, *free):
        for action in _offered(cls if extra is None else type(extra)):
            if action in handlers:
                raise RulesError(f"{name} and its free decisions offer {action.__name__} twice")
            handlers[action] = extra
    return Asking(cls, handlers, free)
