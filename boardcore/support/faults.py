"""Checks a typed position, and tells all that is wrong with it at once."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

import msgspec

from boardcore.errors import BoardcoreError, DataError, RulesError
from boardcore.support.documents import narrowed
from boardcore.support.messages import printable, quoted

_T = TypeVar("_T")
_MOST = 50
_WRONG = object()
_WORDS = {
    "int": "a whole number",
    "float": "a number",
    "str": "text",
    "bool": "true or false",
    "array": "a list in square brackets",
    "object": "a table of keys",
}


class _Enough(DataError):
    """Holds every fault so far, so it passes through `Faults.at`."""


class Faults:
    """Collects what is wrong with a typed position. Leaving its `with` block raises them all."""

    def __init__(self) -> None:
        self._found: list[str] = []
        self._places: list[str] = []

    def __enter__(self) -> "Faults":
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, DataError) and not isinstance(error, _Enough):
            self._found.append(str(error))
        if self._found and (error is None or isinstance(error, BoardcoreError)):
            most = "the first " if len(self._found) >= _MOST else ""
            heading = [f"{most}{len(self._found)} faults:"] if self._found[1:] else []
            raise DataError("\n  ".join([*heading, *self._found])) from None

    def add(self, fault: str) -> None:
        """Note a fault. The fiftieth ends the `with` block."""
        self._found.append(printable(": ".join([*filter(None, self._places), fault])))
        if len(self._found) >= _MOST:
            raise _Enough

    @contextmanager
    def at(self, place: str = "") -> Iterator[None]:
        """A block whose faults begin with `place`. An error in it is noted, and ends only it."""
        self._places.append(place)
        try:
            yield
        except (_Enough, RulesError):
            raise
        except BoardcoreError as error:
            self.add(str(error))
        finally:
            self._places.pop()

    def read(self, position: Any, shape: type[_T]) -> _T:
        """The position as a Struct, without the parts that are wrong, which are noted.

        If it cannot do without one of them, the `with` block ends.
        """
        with suppress(msgspec.ValidationError, UnicodeError):
            return msgspec.convert(position, shape, strict=False)
        mended = self._mended(narrowed(position, shape), shape, "the position")
        if mended is _WRONG:
            raise _Enough
        return msgspec.convert(mended, shape, strict=False)

    def _mended(self, value: Any, hint: Any, name: str) -> Any:
        if _refusal(value, hint) is None:
            return value
        before = len(self._found)
        for kind in _kinds(hint):
            if isinstance(value, dict) and hasattr(kind, "__struct_fields__"):
                with self.at("" if name == "the position" else name):
                    value = self._fields(value, kind)
            elif isinstance(value, list) and get_origin(kind) is list and get_args(kind):
                one = name.removesuffix("s").replace("_", " ")
                items = [
                    self._mended(v, get_args(kind)[0], f"{one} {n}") for n, v in enumerate(value, 1)
                ]
                # Without a whole entry, those after it would be named by the wrong number.
                whole = any(
                    i is _WRONG and isinstance(v, dict) for i, v in zip(items, value, strict=True)
                )
                value = _WRONG if whole else [item for item in items if item is not _WRONG]
            elif isinstance(value, dict) and get_origin(kind) is dict and get_args(kind):
                entries = {
                    key: self._mended(each, get_args(kind)[1], f"{name}: {quoted(key)}")
                    for key, each in value.items()
                }
                value = {key: each for key, each in entries.items() if each is not _WRONG}
        if (refusal := _refusal(value, hint)) is None:
            return value
        if len(self._found) == before:
            wanted = re.match(r"Expected `([^`]*)`([^,]*)(, got `\w+`)?$", refusal)
            if wanted:
                kinds = [_WORDS.get(k, k) for k in wanted[1].split(" | ") if k != "null"]
                given = "null" if value is None else quoted(value)
                refusal = f"it must be {' or '.join(kinds)}{wanted[2]}, not {given}"
                if wanted[1] == "array" and isinstance(value, dict):
                    refusal = f"it must be a list: in TOML, begin each entry with [[{name}]]"
            self.add(f"{name}: {refusal[:300]}")
        return _WRONG

    def _fields(self, given: dict[Any, Any], shape: Any) -> dict[Any, Any]:
        from difflib import get_close_matches

        fields, kept = {field.encode_name: field for field in msgspec.structs.fields(shape)}, {}
        for key, value in given.items():
            if key in fields:
                if (mended := self._mended(value, fields[key].type, key)) is not _WRONG:
                    kept[key] = mended
            elif shape.__struct_config__.forbid_unknown_fields:
                close = get_close_matches(str(key)[:100], fields, 1, 0.7)
                hint = f"is it `{close[0]}`?" if close else f"choose from {', '.join(fields)}"
                self.add(f"unknown field `{key}`: {hint}"[:300])
            else:
                kept[key] = value
        for name, field in fields.items():
            if field.required and name not in given:
                self.add(f"the field `{name}` is missing")
        return kept


def read_position(position: Any, shape: type[_T]) -> _T:
    """Check a typed position against a Struct, for `Game.judge`; a `DataError` names each fault."""
    with Faults() as faults:
        return faults.read(position, shape)


def _refusal(value: Any, hint: Any) -> str | None:
    try:
        msgspec.convert(value, hint, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        return str(error)
    return None


def _kinds(hint: Any) -> list[Any]:
    if get_origin(hint) is Annotated:
        return _kinds(get_args(hint)[0])
    if get_origin(hint) in (Union, UnionType):
        return [kind for each in get_args(hint) for kind in _kinds(each)]
    return [hint]
