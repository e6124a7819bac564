"""Reads an action from the text that a person types, and says why when it cannot."""

import re
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from string import Formatter
from typing import TYPE_CHECKING, Any

from boardcore.engine.moves.action import Action, template
from boardcore.engine.schema.boards import PART
from boardcore.engine.schema.words import word
from boardcore.errors import IllegalAction
from boardcore.language.text import Text
from boardcore.support.fullwidth import narrow
from boardcore.support.messages import quoted

if TYPE_CHECKING:
    from boardcore.engine.moves.codec import ActionKind

MAX_ACTION_BYTES = 10_000
_NUMBER = "-?[0-9]{1,20}"
_GAP = "(?: ?, ?| )"


def plain(text: str) -> str:
    return " ".join(text.lower().split())


class _Wording:
    """The text of one action class."""

    def __init__(self, kind: "ActionKind") -> None:
        self.kind = kind
        self.readers: dict[object, Callable[[str], Action | None]] = {}

    @cached_property
    def words(self) -> dict[str, dict[str, Any]]:
        words = {
            name: {plain(word(v)): v for v in values}
            for name, values in self.kind.positions.items()
        }
        for name, (member, board) in self.kind.boards.items():
            if member is PART:  # its cell is read as numbers
                words[name] = {plain(part): part for part in board.part_names}
            words[name] = {plain(text): v for text, v in member.spellings(board)} | words[name]
        return words

    def _reader(self, fold: Callable[[str], str]) -> Callable[[str], Action | None]:
        """What reads this kind's text, once `fold` has been applied to it."""
        words = {
            name: {fold(text): known.get(fold(text), value) for text, value in known.items()}
            for name, known in self.words.items()
        }
        parts = []
        readers: dict[str, Callable[[str], Any]] = {n: w.__getitem__ for n, w in words.items()}
        for literal, name, _, _ in Formatter().parse(" ".join(template(self.kind.cls).split())):
            parts.append(re.escape(fold(literal.lower())))
            if name in self.kind.groups:
                parts.append(f"(?P<{name}>.+)")
                readers[name] = self.kind.groups[name].reader(fold)
            elif name in self.kind.boards and self.kind.boards[name][0] is PART:
                names = "|".join(map(re.escape, words[name]))
                parts.append(f"(?P<{name}>{_NUMBER}{_GAP}{_NUMBER}{_GAP}(?:{names}))")
                readers[name] = partial(self._part, name, words[name])
            elif name in self.kind.boards and (axes := self.kind.boards[name][0].parts):
                parts.append(f"(?P<{name}>{_GAP.join([_NUMBER] * len(axes))})")
                readers[name] = partial(self._point, name)
            elif name is not None:
                parts.append(f"(?P<{name}>{'|'.join(map(re.escape, words[name]))})")
        pattern = re.compile("".join(parts))

        def read(text: str) -> Action | None:
            found = pattern.fullmatch(text) if self.kind.size else None
            if found is None:
                return None
            return self.kind.cls(
                **{name: readers[name](w) for name, w in found.groupdict().items()}
            )

        return read

    def _point(self, name: str, text: str) -> Any:
        return self._on_board(name, tuple(map(int, re.findall(_NUMBER, text))))

    def _part(self, name: str, parts: Mapping[str, str], text: str) -> Any:
        x, y, part = re.split(_GAP, text)
        return self._on_board(name, (int(x), int(y), parts[part]))

    def _on_board(self, name: str, value: tuple[Any, ...]) -> Any:
        if name in self.kind.endless:
            self.kind.cell_in(name, value)
        elif value not in self.kind.positions[name]:
            raise self.kind.refusal(name, word(value))
        return value

    def parse(self, text: str, fold: Callable[[str], str]) -> Action | None:
        if fold not in self.readers:
            self.readers[fold] = self._reader(fold)
        return self.readers[fold](fold(text))

    def check_words(self, words: list[str]) -> None:
        """Name the first word that is no value of its field, where each field is one word."""
        kind = self.kind
        if kind.cls.text is not None or kind.groups or len(words) != len(self.words):
            return
        for given, (name, known) in zip(words, self.words.items(), strict=True):
            if name in kind.boards and kind.boards[name][0] is PART:
                if given.rpartition(",")[2] not in known or given.count(",") != 2:
                    raise kind.refusal(name, given)
            elif name in kind.endless and re.fullmatch(f"{_NUMBER},{_NUMBER}", given):
                continue
            elif given not in map(narrow, known):
                raise kind.refusal(name, given, known)


class Parser:
    def __init__(self, by_tag: Mapping[str, "ActionKind"]) -> None:
        self.forms = {tag: _Wording(kind) for tag, kind in by_tag.items()}

    def parse(self, text: str) -> Action:
        if not isinstance(text, str) or len(text) > MAX_ACTION_BYTES:
            raise IllegalAction(f"{quoted(text)} is not the text of an action")
        typed = plain(text)
        fault = None
        for fold in (str, narrow):  # as typed first, since two names may differ only in width
            for form in self.forms.values():
                try:
                    if (action := form.parse(typed, fold)) is not None:
                        return action
                except IllegalAction as error:  # another kind may yet read it
                    fault = error
        if fault:
            raise IllegalAction(f"cannot read {quoted(text)}: {fault}")
        typed = narrow(typed)
        tag, *words = typed.split() or [""]
        named = self.forms.get(tag)
        if named:
            named.check_words(words)
        forms = [template(form.kind.cls) for form in self.forms.values()]
        alike = [form for form in forms if form.lower().split()[:1] == typed.split()[:1]]
        if alike:
            why = Text(
                "cannot read {text}: the form is {forms}, "
                "and each value must be one that the game has"
            )
            raise IllegalAction(why.format(text=quoted(text), forms=" or ".join(alike)))
        why = Text("cannot read {text}: actions look like {forms}")
        raise IllegalAction(why.format(text=quoted(text), forms="; ".join(forms)))
