"""A value as it is written in an action's text."""

from enum import Enum


def word(value: object) -> str:
    """Write one field's value as it stands in an action's text."""
    if isinstance(value, Enum):
        return value.name.lower()
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return ",".join(map(word, value))
    return "none" if value is None else str(value)
