from typing import Any

from boardcore.engine.moves.action import Action

def asks(decision: Any, t: Any, seat: int) -> bool: ...
def options(decision: Any, t: Any, seat: int) -> list[Action]: ...
def complete(decision: Any, t: Any, seat: int, answer: tuple[Any, ...]) -> bool: ...
def chosen(decision: Any, t: Any, seat: int) -> tuple[list[Any], list[Any]]: ...
def resolve(decision: Any, t: Any, seat: int, answer: tuple[Any, ...]) -> None: ...
def take_sealed(decision: Any, t: Any, seat: int) -> list[Any]:
    """Carry out a sealed answer, and give the items that it took."""

def offered(decision: Any, t: Any, seat: int) -> list[Action]:
    """An action for each label that can be taken in the open."""

def take_openly(decision: Any, t: Any, seat: int, action: Any) -> Any:
    """Move the one item that everybody has heard named, and give it."""

def can_pick(decision: Any, t: Any, seat: int) -> bool:
    """Whether to ask. Where others cannot see the zone, any item there is reason enough."""

def refusal(decision: Any, t: Any, seat: int, action: Any, verb: str, done: str) -> str | None: ...
