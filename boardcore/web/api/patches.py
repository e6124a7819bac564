"""The difference between two values, as JSON that turns the first into the second.

A patch is one of:

- `["set", value]`;
- an object, with a patch for each field that changed, or `["drop"]` for one that is gone;
- `["join", piece, ...]`, for a list or a long text. A piece is `[start, stop]`, a stretch of the
  old value; `{"add": items or text}`; or `{"at": index, "patch": patch}`, an old item that changed.
  Text is counted in code points.

It rests on the two values alone, never on what else the server has drawn or sent.
"""

from collections.abc import Hashable, Iterator
from functools import cache
from itertools import compress
from operator import ne
from typing import Any

import msgspec
from msgspec import NODEFAULT, UNSET, Struct
from msgspec.json import encode
from msgspec.structs import astuple

_DROP = ("drop",)
_LONG_TEXT = 400
_ANCHOR = 100
_DEEPEST = 5
_SHORT_LIST = 100


def patch(old: Any, new: Any) -> Any:
    """The two must differ. Structs, lists and dicts are looked into, whatever their fields."""
    kind: Any = type(new)
    if kind is type(old):
        if isinstance(new, Struct):
            return _of_structs(old, new)
        if kind is dict:
            return _of_dicts(old, new)
        if kind is list and old and new:
            return _of_lists(old, new)
        if kind is str and len(new) > _LONG_TEXT:
            return _of_texts(old, new)
    return "set", new


@cache
def _fields(kind: Any) -> list[tuple[str, Any]] | None:
    """Each field's name in JSON, and the value that leaves it out. None if it is no object."""
    config, fields = kind.__struct_config__, list[tuple[str, Any]]()
    for field in msgspec.structs.fields(kind):
        factory = field.default_factory
        default = factory() if factory in (list, dict, set) else field.default
        omitted = config.omit_defaults and default is not NODEFAULT
        fields.append((field.encode_name, default if omitted else UNSET))
    return None if config.array_like else fields


def _of_structs(old: Any, new: Any) -> Any:
    if (fields := _fields(new.__class__)) is None:
        return "set", new
    changes: dict[str, Any] = {}
    before, after = astuple(old), astuple(new)
    pairs = zip(fields, before, after, strict=True)
    for (name, absent), was, now in compress(pairs, map(ne, before, after)):
        # As msgspec has it: the very default, or an empty collection.
        if now is UNSET or now is absent or (type(now) in (list, dict, set) and now == absent):
            changes[name] = _DROP
        else:
            changes[name] = ("set", now) if was == absent else patch(was, now)
    return changes


def _of_dicts(old: dict[Any, Any], new: dict[Any, Any]) -> Any:
    if old.keys().isdisjoint(new):
        return "set", new
    changes: dict[Any, Any] = {key: _DROP for key in old if key not in new}
    for key, value in new.items():
        if key not in old:
            changes[key] = "set", value
        elif old[key] is not value and (old[key] != value or type(old[key]) is not type(value)):
            changes[key] = patch(old[key], value)
    return changes


def _place(item: Any, old: list[Any], places: dict[Hashable, int]) -> int | None:
    """Where an item was: by its id, if it has one. `places` is filled when it is first needed."""
    if name := getattr(item, "id", None):
        if not places:
            places.update({getattr(old[n], "id", None): n for n in reversed(range(len(old)))})
        return places.get(name)
    if len(old) <= _SHORT_LIST:
        return old.index(item) if item in old else None
    if not places:
        places.update({encode(old[n]): n for n in reversed(range(len(old)))})
    return places.get(encode(item))


def _of_lists(old: list[Any], new: list[Any]) -> Any:
    pieces: list[Any] = []
    places: dict[Hashable, int] = {}
    at, end = 0, len(old)
    for item in new:
        same = at < end and (old[at] is item or old[at] == item)
        if not same:
            if (found := _place(item, old, places)) is not None:
                at, same = found, old[found] == item
            elif at == end or hasattr(item, "id") or not isinstance(item, Struct | dict | list):
                if pieces and type(pieces[-1]) is dict and "add" in pieces[-1]:
                    pieces[-1]["add"].append(item)
                else:
                    pieces.append({"add": [item]})
                continue
        if not same:
            pieces.append({"at": at, "patch": patch(old[at], item)})
        elif pieces and type(pieces[-1]) is list and pieces[-1][1] == at:
            pieces[-1][1] += 1
        else:
            pieces.append([at, at + 1])
        at += 1
    if len(pieces) == 1 and "add" in pieces[0]:
        return "set", new
    return "join", *pieces


def _of_texts(old: str, new: str) -> Any:
    pieces = list(_text_pieces(old, new, 0))
    return ("join", *pieces) if any(type(piece) is list for piece in pieces) else ("set", new)


def _text_pieces(old: str, new: str, depth: int) -> Iterator[Any]:
    """It looks for a stretch of the new text in the old, and then on either side of that."""
    if len(new) >= 2 * _ANCHOR and depth < _DEEPEST:
        last = len(new) - _ANCHOR
        for start in last // 2, 0, last, last // 4, last * 3 // 4:
            if (found := old.find(new[start : start + _ANCHOR])) >= 0:
                ahead = _shared_start(old[found:], new[start:])
                behind = _shared_end(old[:found], new[:start])
                yield from _text_pieces(old, new[: start - behind], depth + 1)
                yield [found - behind, found + ahead]
                yield from _text_pieces(old, new[start + ahead :], depth + 1)
                return
    if new:
        yield {"add": new}


def _shared_end(one: str, other: str) -> int:
    low, high, end = 0, min(len(one), len(other)), len(other)
    while low < high:
        middle = (low + high + 1) // 2
        if one.endswith(other[end - middle : end - low], 0, len(one) - low):
            low = middle
        else:
            high = middle - 1
    return low


def _shared_start(one: str, other: str) -> int:
    low, high = 0, min(len(one), len(other))
    while low < high:
        middle = (low + high + 1) // 2
        if one.startswith(other[low:middle], low):
            low = middle
        else:
            high = middle - 1
    return low
