"""A value as it is written in an action's text."""

from enum import Enum

from boardcore.support.enums import encode


def word(value: object) -> str:
    """Write one field's value as it stands in an action's text."""
    if isinstance(value, Enum):
        return value.name.lower()
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return ",".join(map(word, value))
    return "none" if value is None else str(value)


def as_item(value: object) -> int | str:
    """A hidden value as events name it: an int or a str as it is, and all else as text."""
    if isinstance(value, int | str):
        return value
    return word(value) if _is_a_word(value) else encode(value).decode()


def _is_a_word(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_a_word, value))
    return isinstance(value, int | str | Enum | None)
