"""A function with `yield` or `async` does nothing when called, so a rule may not be one."""

from collections.abc import Iterable
from inspect import isasyncgenfunction, iscoroutinefunction, isgeneratorfunction
from types import AsyncGeneratorType, CoroutineType, GeneratorType

from boardcore.errors import RulesError

_ADVICE = "write a plain function, and put any question with t.ask(seat, decision)"


def check_function(function: object, name: str) -> None:
    if any(is_(function) for is_ in (isgeneratorfunction, iscoroutinefunction, isasyncgenfunction)):
        raise RulesError(f"{name} uses yield or async, so it would never run: {_ADVICE}")


def check_methods(owner: object, names: Iterable[str], title: str) -> None:
    for name in names:
        check_function(getattr(owner, name, None), f"{title}.{name}")


def check_result(result: object) -> None:
    """Catch one that a lambda or a decorator hid until now."""
    if isinstance(result, GeneratorType | CoroutineType | AsyncGeneratorType):
        if isinstance(result, CoroutineType):
            result.close()  # or Python would warn as well
        name = getattr(result, "__qualname__", "a rule")
        raise RulesError(f"{name} uses yield or async, so it never ran: {_ADVICE}")
