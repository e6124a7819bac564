"""A function with `yield` or `async` does nothing when called, so most rules may not be one."""

from collections.abc import Iterable
from inspect import isasyncgenfunction, iscoroutinefunction, isgeneratorfunction
from types import AsyncGeneratorType, GeneratorType

from boardcore.errors import RulesError

_ADVICE = "to wait for an answer, write an `async def` that awaits t.ask"


def check_step(function: object, name: str) -> None:
    """For a function that may wait."""
    if isgeneratorfunction(function) or isasyncgenfunction(function):
        raise RulesError(f"{name} uses yield, so it would never run: {_ADVICE}")


def check_function(function: object, name: str) -> None:
    if isgeneratorfunction(function) or isasyncgenfunction(function):
        raise RulesError(f"{name} uses yield, so it would never run: write a plain function")
    if iscoroutinefunction(function):
        raise RulesError(f"{name} uses async, but only a step can wait: write a plain function")


def check_methods(owner: object, names: Iterable[str], title: str) -> None:
    for name in names:
        check_function(getattr(owner, name, None), f"{title}.{name}")


def check_result(result: object) -> None:
    """Catch one that a lambda or a decorator hid until now."""
    if isinstance(result, GeneratorType | AsyncGeneratorType):
        name = getattr(result, "__qualname__", "a rule")
        raise RulesError(f"{name} uses yield, so it never ran: {_ADVICE}")
