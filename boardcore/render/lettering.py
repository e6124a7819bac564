"""Text as both drawings need it: harmless, measured and wrapped."""

import re
from collections.abc import Callable, Iterable
from itertools import groupby

from rich.cells import cell_len

from boardcore.language.text import COMMA, Text
from boardcore.support.messages import printable

columns = cell_len
"""How many columns of a terminal some text takes."""
_JOINER = "\u200d"  # makes one emoji of two, and would swallow an ellipsis


def clean(value: object) -> str:
    """One line of text, with anything that is not a visible character spelt out."""
    text = value if isinstance(value, Text) else str(value)
    return text if text.isprintable() else printable(re.sub(r"[\t\r\n]+", " ", text))


def wrap(text: str, width: float, measure: Callable[[str], float] = columns) -> list[str]:
    """Break text into lines, between words where it can."""
    lines: list[str] = []
    for word in re.findall(r"\S+(?: x[0-9]\S*)?", text):  # "copper x43" stays together
        if lines and measure(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        elif measure(word) <= width:
            lines.append(word)
        else:
            lines.append("")
            for syllable in re.findall("[^-]*-|[^-]+", word):
                for bit in [syllable] if measure(syllable) <= width else syllable:
                    if lines[-1] and measure(lines[-1] + bit) > width:
                        lines.append("")
                    lines[-1] += bit
    return lines


def shorten(text: str, width: float, measure: Callable[[str], float] = columns) -> str:
    if measure(text) <= width:
        return text
    text = text[: max(0, int(width))]
    while text and (measure(text + "…") > width or text.endswith(_JOINER)):
        text = text[:-1]
    return text + "…"


def counted(names: Iterable[str], least: int = 3) -> str:
    """A list in words, with each run of that many alike as `copper x43`."""
    said: list[str] = []
    for name, run in groupby(names):
        count = len(list(run))
        said += [times(name, count)] if count >= least else [name] * count
    return COMMA.join(said)


def times(name: str, count: int) -> str:
    return name if count == 1 else Text("{name} x{count}", name=name, count=count)
