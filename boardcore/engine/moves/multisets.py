"""The range of a field that holds several values: its groups, their numbers and their text."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any

from boardcore.engine.schema.words import word
from boardcore.errors import IllegalAction, RulesError
from boardcore.support.messages import one_of, quoted

NOTHING = "nothing"
MAX_GROUP = 100
MAX_IDS = 10_000_000
MAX_TRIED = 500_000  # groups that are made one by one, to be filtered or offered

Group = tuple[Any, ...]


def spelt(group: Iterable[Any]) -> str:
    return " ".join(map(word, group)) or NOTHING


def _tokens(text: str) -> tuple[str, ...]:
    return tuple(text.lower().replace(",", " ").split())


def ways(copies: Sequence[int], most: int) -> list[list[int]]:
    """`[i][k]` is how many groups of k can be made of the values from the i-th on."""
    table = [[1] + [0] * most]
    for limit in reversed(copies):
        sums = [0, *accumulate(table[-1])]
        table.append([sums[k + 1] - sums[max(0, k - limit)] for k in range(most + 1)])
    return table[::-1]


def groups_of(held: Mapping[Any, int], least: int, most: int) -> list[Group]:
    """Every distinct part of `held`: the smallest first, and each in the order of `held`."""
    most = min(most, sum(held.values()))
    if (count := sum(ways(list(held.values()), most)[0][least:])) > MAX_TRIED:
        raise RulesError(
            f"there are {count:,} subsets to go through, and the limit is {MAX_TRIED:,}: lower "
            "most=, list the groups in the field's where=, or ask for one item at a time"
        )
    by_size: list[list[Group]] = [[()], *([] for _ in range(most))]
    left = sum(held.values())
    for value, copies in reversed(list(held.items())):
        left -= copies
        for size in range(most, max(0, least - left - 1), -1):  # smaller ones cannot reach `least`
            by_size[size][:0] = [
                (value,) * taken + rest
                for taken in range(min(copies, size), 0, -1)
                for rest in by_size[size - taken]
            ]
    return [group for groups in by_size[least:] for group in groups]


class Multisets(Sequence[Group]):
    """Every group of `least` to `most` values, with at most `copies[value]` of each.

    A group has its values in the order of `copies`. Groups are numbered by size, then as in a
    dictionary, by counting: none is made until it is asked for, unless `where` picks some out.
    """

    def __init__(
        self,
        copies: Mapping[Any, int],
        least: int,
        most: int,
        where: Callable[[Group], object] | Iterable[Iterable[Any]] | None,
    ) -> None:
        self.copies, self.least, self.most = dict(copies), least, most
        self.values = tuple(copies)
        self.places = {value: place for place, value in enumerate(copies)}
        self._check_words()
        self._ways = ways(list(copies.values()), most)
        self._starts = [0, *accumulate(self._ways[0][least:])]
        self.listed: dict[Group, int] | None = None
        if where is None:
            if self._starts[-1] > MAX_IDS:
                raise RulesError(
                    f"{least} to {most} of {len(copies)} values need {self._starts[-1]:,} action "
                    f"ids, and the limit is {MAX_IDS:,}: lower most=, list the groups in where=, "
                    "or ask for one item at a time"
                )
            return
        if callable(where):
            self._groups = list(filter(where, groups_of(copies, least, most)))
        else:
            try:
                self._groups = sorted({self.checked(tuple(g)) for g in where}, key=self.rank)
            except IllegalAction as error:
                raise RulesError(f"where= lists a group that cannot be: {error}") from None
        self.listed = {group: number for number, group in enumerate(self._groups)}

    def _check_words(self) -> None:
        words = [_tokens(word(value)) for value in self.values] + [(NOTHING,)] * (not self.least)
        whole, firsts = set(words), {tokens[:1] for tokens in words}
        for tokens, count in Counter(words).items():
            cuts = range(1, len(tokens))
            joined = any(tokens[:n] in whole and tokens[n : n + 1] in firsts for n in cuts)
            if count > 1 or joined or not tokens:
                raise RulesError(f"the text {' '.join(tokens)!r} could be read in two ways")

    def __len__(self) -> int:
        return self._starts[-1] if self.listed is None else len(self.listed)

    def __iter__(self) -> Iterator[Group]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, number: Any) -> Any:
        if self.listed is not None:
            return self._groups[number]
        number = range(len(self))[number]
        which = bisect_right(self._starts, number) - 1
        number, size = number - self._starts[which], self.least + which
        group: list[Any] = []
        for place, (value, copies) in enumerate(self.copies.items()):
            taken, rest = min(copies, size), self._ways[place + 1]
            while number >= rest[size - taken]:
                number -= rest[size - taken]
                taken -= 1
            group += [value] * taken
            if not (size := size - taken):
                break
        return tuple(group)

    def rank(self, group: Group) -> int:
        """The number of a checked group, were there no `where`."""
        size, passed = len(group), 0
        number = self._starts[size - self.least]
        for value, taken in Counter(group).items():
            place = self.places[value]
            number += self._ways[passed][size] - self._ways[place][size]
            more = range(taken + 1, min(self.copies[value], size) + 1)
            number += sum(self._ways[place + 1][size - count] for count in more)
            size, passed = size - taken, place + 1
        return number

    def ordered(self, values: Iterable[Any]) -> Group:
        return tuple([self.values[place] for place in sorted(map(self.places.__getitem__, values))])

    def checked(self, given: object) -> Group:
        """The group of some values in any order, or IllegalAction with what is wrong with it."""
        if not isinstance(given, tuple | list):
            raise IllegalAction(f"{quoted(given)} is not a tuple of values")
        if not self.least <= len(given) <= self.most:
            sizes = f"{self.least} to " * (self.least < self.most) + str(self.most)
            raise IllegalAction(f"it takes {sizes} values, not {len(given)}")
        try:
            group = self.ordered(given)
        except (KeyError, TypeError):
            raise self._unknown(next(v for v in given if v not in self.values)) from None
        for value, count in Counter(group).items():
            if count > self.copies[value]:
                raise IllegalAction(f"it takes at most {self.copies[value]} of {word(value)}")
        if self.listed is not None and group not in self.listed:
            raise IllegalAction(f"the game has no such group as {spelt(group)}")
        return group

    def _unknown(self, value: object) -> IllegalAction:
        return IllegalAction(
            f"there is no {quoted(value)}: {one_of(value, map(word, self.values))}"
        )

    def position(self, given: object) -> int:
        group = self.checked(given)
        return self.rank(group) if self.listed is None else self.listed[group]

    def reader(self, fold: Callable[[str], str]) -> Callable[[str], Group]:
        """What reads a group's text, once `fold` has been applied to it."""
        words = {" ".join(_tokens(fold(word(value)))): value for value in self.values}
        longest = sorted(words, key=len, reverse=True)
        pattern = re.compile("|".join([*(rf"{re.escape(w)}(?!\S)" for w in longest), r"\S+"]))

        def read(text: str) -> Group:
            found = pattern.findall(" ".join(_tokens(text)))
            if found == [NOTHING] and NOTHING not in words:
                return self.checked(())
            for unknown in (each for each in found if each not in words):
                raise self._unknown(unknown)
            return self.checked([words[each] for each in found])

        return read
