"""Bots by name: `greedy`, `mcts:ms=100`, `module:Class` or `file.py:Class`."""

import inspect
import re
from functools import reduce
from importlib import import_module
from typing import Any, TypeGuard, get_args, get_type_hints

import msgspec

from boardcore import BoardcoreError, LoadError
from boardcore.bots.base import Bot
from boardcore.bots.learned.weights import Weights, given_weights
from boardcore.engine.plugins.registry import registry
from boardcore.engine.plugins.scripts import Script, script_of
from boardcore.support.messages import one_of, quoted

_PARAMETER = r"\s*\w+\s*="


def bot_names() -> list[str]:
    """The names of the installed bots, sorted."""
    return sorted(registry().bots)


class BotSpec:
    """A checked, picklable recipe for a bot. Calling it makes a fresh one, for one match.

    Give a class, or text: an installed bot's name, `module:Class` or `file.py:Class`, and then any
    keywords of its constructor, as in `mcts:ms=100,iterations=5000`. A module or a file may also
    hold a `BotSpec` under that name.
    """

    name: str
    """The text that finds it again."""

    def __init__(self, spec: "str | type[Any] | BotSpec") -> None:
        self._class: type[Any]
        self._keywords: dict[str, Any] = {}
        self._script: Script | None = None  # the file that holds this spec, if one was named
        if isinstance(spec, BotSpec):
            self.name, self._class, self._keywords = spec.name, spec._class, spec._keywords
            self._script = spec._script
            return
        if isinstance(spec, str):
            self.name = spec.strip()
            source, *rest = re.split(f":(?={_PARAMETER})", self.name, maxsplit=1)
            found = _find(source)
            if isinstance(found, BotSpec):
                self._class, self._keywords = found._class, found._keywords
                place = source.rpartition(":")[0]
                self._script = Script.read(place) if place.endswith(".py") else None
            else:
                self._class = _checked(found, source)
            if rest:
                self._keywords = self._keywords | _keywords(self._class, source, rest[0])
        elif isinstance(spec, type):
            self.name = _name_of(spec)
            self._class = _checked(spec, self.name)
        else:
            raise LoadError(f"a bot is given by its name or its class, not {quoted(spec)}")
        self()

    @classmethod
    def parse_list(cls, text: str) -> list["BotSpec"]:
        """Read a comma-separated list; a `key=value` belongs to the bot before it."""
        return [cls(part) for part in re.split(f",(?!{_PARAMETER})", text)]

    def __call__(self) -> Bot:
        """A fresh bot."""
        try:
            bot: Bot = self._class(**self._keywords)
        except Exception as error:
            kind = "" if isinstance(error, BoardcoreError) else f"{type(error).__name__}: "
            raise LoadError(f"cannot make the bot {self.name}: {kind}{error}") from error
        return bot

    def __reduce__(self) -> tuple[Any, ...]:
        script = script_of(self._class)
        source = self._class if script is None else (script, self._class.__qualname__)
        return _unpickled, (self.name, source, self._keywords)

    def _reduce_for(self, sender: object) -> tuple[Any, ...]:
        """A worker's pickler finds a file's class itself, and brings its globals up to date."""
        return _unpickled, (self.name, self._class, self._keywords)

    def __repr__(self) -> str:
        return f"BotSpec({self.name!r})"


def named_spec(name: str, cls: type[Any], /, **keywords: Any) -> BotSpec:
    """A spec whose keywords text could not give, such as a function."""
    return _unpickled(name, cls, keywords)


def _unpickled(name: str, source: Any, keywords: dict[str, Any]) -> BotSpec:
    spec = BotSpec.__new__(BotSpec)
    spec.name, spec._keywords, spec._script = name, keywords, None
    spec._class = source if isinstance(source, type) else _member(source[0].run(), source[1], name)
    return spec


def _name_of(cls: type[Any]) -> str:
    """The text that would find this class again."""
    for name, installed in registry().bots.items():
        if installed is cls:
            return name
    script = script_of(cls)
    return f"{cls.__module__ if script is None else script.path}:{cls.__qualname__}"


def _find(source: str) -> object:
    known = registry()
    if source in known.bots:
        return known.bots[source]
    place, _, member = source.rpartition(":")
    if place in known.bots:
        raise LoadError(f"bot {quoted(source)}: write its parameters as {place}:key=value")
    if place.endswith(".py"):
        return _member(Script.read(place).run(), member, place)
    if source.endswith(".py"):
        raise LoadError(f"bot {quoted(source)}: name the class too, as in file.py:MyBot")
    if not place:
        broken = "".join(f"\n  {problem}" for problem in known.problems)
        raise LoadError(
            f"no bot {quoted(source)}: {one_of(source, bot_names())}, "
            f"or give module:Class or file.py:Class{broken}"
        )
    try:
        module = import_module(place)
    except (Exception, SystemExit) as error:
        raise LoadError(
            f"bot {quoted(source)}: cannot import {quoted(place)}: {type(error).__name__}: {error}"
        ) from error
    return _member(module, member, place)


def _member(module: Any, name: str, place: str) -> Any:
    try:
        return reduce(getattr, name.split("."), module)
    except AttributeError:
        bots = [
            key
            for key, value in vars(module).items()
            if _is_bot(value) or isinstance(value, BotSpec)
        ]
        raise LoadError(f"{place} has no bot {quoted(name)}: {one_of(name, bots)}") from None


def _is_bot(value: object) -> TypeGuard[type[Any]]:
    return isinstance(value, type) and callable(getattr(value, "choose", None))


def _checked(value: object, name: str) -> type[Any]:
    if not _is_bot(value):
        raise LoadError(f"{name} is not a bot: that is a class with a method choose(self, turn)")
    return value


def _keywords(cls: type[Any], bot: str, text: str) -> dict[str, Any]:
    """Read `key=value,key=value` as the types that the constructor declares."""
    parameters = inspect.signature(cls).parameters.values()
    named = {p.name: p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)}
    takes_any = any(p.kind is p.VAR_KEYWORD for p in parameters)
    try:
        hints = get_type_hints(cls.__init__, include_extras=True)
    except NameError:  # an annotation that only a type checker can resolve
        hints = {}
    keywords = {}
    for pair in re.split(f"[,:](?={_PARAMETER})", text):
        key, _, value = (part.strip() for part in pair.partition("="))
        if key not in named and not takes_any:
            raise LoadError(f"bot {bot} has no parameter {quoted(key)}: {one_of(key, named)}")
        if key in keywords:
            raise LoadError(f"bot {bot}: the parameter {key} is given twice")
        try:
            keywords[key] = _converted(value, hints.get(key))
        except (msgspec.ValidationError, TypeError, UnicodeError) as error:
            raise LoadError(f"bot {bot}: {key} cannot be {quoted(value)}: {error}") from None
    return keywords


def _converted(text: str, hint: Any) -> Any:
    """Text as its declared type; with none, as JSON if it is that, so that 3 is a number."""
    if Weights in get_args(hint):  # read once, so that every worker has the same, and needs no file
        return given_weights(text)
    if hint is not None:
        return msgspec.convert(text, hint, strict=False)
    try:
        return msgspec.json.decode(text)
    except msgspec.DecodeError:
        return text
