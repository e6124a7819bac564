"""Wording shared by tags and error messages."""

import re
from collections.abc import Iterable
from pathlib import Path
from traceback import walk_tb

from boardcore.errors import RulesError

_CORE = str(Path(__file__).parent.parent)
_MOST_TO_COMPARE = 10_000  # characters; among more, the search for a near miss could take seconds

UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
"""Controls drive a terminal, XML forbids most of them, and the rest reorder or break a line."""


def printable(text: str) -> str:
    """Text with anything unsafe spelt out. Line breaks stay."""
    return UNSAFE.sub(lambda found: "\n" if found[0] == "\n" else ascii(found[0])[1:-1], text)


def kebab(name: str) -> str:
    """Turn `RescueCat` or `fill_fields` into `rescue-cat` or `fill-fields`."""
    bare = name.rpartition(".")[2]
    return (
        re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_", "-", bare).strip("-").lower()
    )


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def quoted(value: object, limit: int = 60) -> str:
    """Show outside input in a message: short, and with control characters escaped."""
    try:
        text = repr(value)
    except (ValueError, RecursionError):  # an integer or a nesting too large to print
        text = f"<{type(value).__name__}>"
    return text if len(text) <= limit else f"{text[: limit - 3]}..."


def one_of(word: object, known: Iterable[object]) -> str:
    """Say what would be accepted in place of `word`."""
    from difflib import get_close_matches

    names = [str(name) for name in known]
    if not names:
        return "there are none"
    guessable = isinstance(word, str) and sum(map(len, names)) <= _MOST_TO_COMPARE
    close = get_close_matches(str(word)[:100], names, 1) if guessable else []
    listed = ", ".join(names[:15]) + (", ..." if len(names) > 15 else "")
    return f"did you mean {close[0]}? Choose from {listed}" if close else f"choose from {listed}"


def blame(game: str, error: Exception, *, at: str = "") -> RulesError:
    """Restate an exception from a game's rules so that it points at the author's line."""
    where = f" (at the step {at!r})" if at else ""
    for frame, line in walk_tb(error.__traceback__):
        code = frame.f_code
        ours = code.co_filename.startswith((_CORE + "/", _CORE + "\\"))
        if not ours and not code.co_filename.endswith((".pyx", ".pxd")):
            where = f" (in {code.co_qualname}, {code.co_filename}:{line})"
    if isinstance(error, RulesError):
        return RulesError(f"{game}: {error}{where}")
    detail = f": {error}" if str(error) else ""
    return RulesError(f"{game}: its rules raised {type(error).__name__}{detail}{where}")
