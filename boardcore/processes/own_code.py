"""Digests of the user's own code and of the values that it reads, to tell when either changes."""

import dis
import inspect
import site
import sys
import sysconfig
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from functools import cache, cached_property, partial
from hashlib import sha256
from importlib import metadata
from pathlib import Path, PurePath
from types import CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple, get_args, get_origin

import msgspec

_DEEPEST = 40
_WRAPPERS: dict[type, tuple[str, ...]] = {
    property: ("fget", "fset"),
    cached_property: ("func",),
    classmethod: ("__func__",),
    staticmethod: ("__func__",),
    MethodType: ("__func__", "__self__"),
    partial: ("func", "args", "keywords"),
    type(cache(int)): ("__wrapped__",),
}
_CODE = (FunctionType, *_WRAPPERS)


def is_own(name: str) -> bool:
    """Whether a module is the user's to edit: not an installed library, nor part of boardcore."""
    if _package(name) in _shipped():
        return False
    module = sys.modules.get(name)
    if (file := getattr(module, "__file__", None)) is None:
        return name not in sys.stdlib_module_names and not getattr(module, "__spec__", None)
    return name == "__main__" or not file.startswith(_library_folders())


def script_in(module: object) -> Any:
    """The `Script` that a module was run from, if it was."""
    return getattr(module, "__dict__", {}).get("__boardcore_script__")


@cache
def _shipped() -> set[str]:
    found = {"boardcore"}
    with suppress(metadata.PackageNotFoundError):
        entries = metadata.distribution("boardcore").entry_points
        found.update(_package(entry.module) for entry in entries)
    return found


@cache
def _library_folders() -> tuple[str, ...]:
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages()]
    folders += [each for each in sys.path if Path(each).name in ("site-packages", "dist-packages")]
    # On Windows, `site` also lists the folder of the whole installation.
    return tuple(str(Path(each, "_"))[:-1] for each in folders if each != sys.prefix)


class Binding(NamedTuple):
    """A global that own code reads, or an attribute of one of its classes."""

    owner: Any
    name: str
    value: Any
    digest: str


class OwnCode:
    """Follows values to the own functions and classes in them, and those to all that they name.

    late_imports: also follow an import inside a function, if that module has been imported by now.
    """

    def __init__(self, *, late_imports: bool = False) -> None:
        self._late_imports = late_imports
        self._seen: dict[tuple[int, str], object] = {}
        self._waiting: deque[tuple[Any, str, Any]] = deque()
        self._under_way: set[int] = set()
        self._known: dict[int, tuple[object, str]] = {}
        self._files: set[Path] = set()

    def digest(self, value: Any) -> str:
        """Equal for equal values in any process. What they name is left for `bindings`."""
        if type(value) in (type(None), bool, int, float, str, bytes):
            return hex(value) if type(value) is int else repr(value)
        if id(value) in self._under_way or len(self._under_way) > _DEEPEST:
            return "..."
        if id(value) not in self._known:
            self._under_way.add(id(value))
            try:
                found = _hashed(self._parts(value))
            except Exception:  # the user's objects can fail in any way when they are looked at
                found = type(value).__qualname__
            self._under_way.remove(id(value))
            self._known[id(value)] = value, found
        return self._known[id(value)][1]

    def bindings(self) -> Iterator[Binding]:
        """Those that the values digested so far lead to, and that were not yet given."""
        while self._waiting:
            owner, name, value = self._waiting.popleft()
            yield Binding(owner, name, value, self.digest(value))

    def whole_digest(self, value: object, ignored: Iterable[tuple[type, str]] = ()) -> str:
        """Of a value, of all that it leads to, and of the files that its code may import later."""
        self._seen.update({(id(owner), name): owner for owner, name in ignored})
        parts = [self.digest(value), *sorted(each.name + each.digest for each in self.bindings())]
        main = Path(getattr(sys.modules.get("__main__"), "__file__", "")).resolve()
        for file in sorted(self._files):
            if file.resolve() != main:  # it changes whenever the user asks for more games
                with suppress(OSError):
                    parts.append(sha256(file.read_bytes()).hexdigest())
        return _hashed(parts)

    def note_installed(self, cls: type) -> None:
        """Count the file of a class from another package, as it may be edited and reinstalled."""
        module = sys.modules.get(cls.__module__)
        is_library = not is_own(cls.__module__) and _package(cls.__module__) not in _shipped()
        if is_library and (file := getattr(module, "__file__", None)):
            self._files.add(Path(file))

    def _follow(self, owner: Any, names: Iterable[str], attributes: Collection[str] = ()) -> None:
        """Note some names of a module or a class, and `attributes` of own modules among them."""
        for name in [name for name in names if name in vars(owner)]:
            value = vars(owner)[name]
            is_reserved = name[0] == name[-1] == "_" and type(value) not in _CODE
            if is_reserved or name.startswith(("__annotat", "_abc_")):
                continue
            if isinstance(value, ModuleType):
                key = id(value), " ".join(attributes)
                if is_own(value.__name__) and key not in self._seen:
                    self._seen[key] = value
                    self._follow(value, attributes, attributes)
            elif (id(owner), name) not in self._seen:
                self._seen[id(owner), name] = owner
                self._waiting.append((owner, name, value))

    def _parts(self, value: Any) -> Iterable[str]:
        kind, digest = type(value), self.digest
        if kind is FunctionType:
            return self._function(value)
        if kind is CodeType:
            return value.co_code.hex(), *value.co_names, digest(value.co_consts)
        if kind in _WRAPPERS:
            return [digest(getattr(value, name)) for name in _WRAPPERS[kind]]
        if get_origin(value) is not None:
            return digest(get_origin(value)), digest(get_args(value))
        if isinstance(value, type):
            return self._class(value)
        if isinstance(value, ModuleType | PurePath):  # the folders differ from machine to machine
            return [value.name if isinstance(value, PurePath) else ""]
        return digest(kind), *self._contents(value)

    def _contents(self, value: Any) -> Iterable[str]:
        kind, digest = type(value), self.digest
        if isinstance(value, Enum):
            return digest(value.name), digest(value.value)
        if isinstance(value, Mapping):
            return sorted(f"{digest(key)}:{digest(each)}" for key, each in value.items())
        if isinstance(value, set | frozenset):
            return sorted(map(digest, value))
        if isinstance(value, list | tuple | deque):
            return map(digest, value)
        if isinstance(value, msgspec.Struct):
            return map(digest, msgspec.structs.astuple(value))
        if hasattr(kind, "tolist"):  # an array or a tensor
            with suppress(TypeError, ValueError), memoryview(value) as view:
                if view.format != "O":
                    return str(view.shape), sha256(view.tobytes()).hexdigest()
            return [digest(value.tolist())]
        package = _package(kind.__module__)
        # The standard library's objects, such as loggers and locks, hold the process's own state.
        if package not in sys.stdlib_module_names or kind is SimpleNamespace:
            found = attributes_of(value)
            if package in _shipped():  # our private attributes are caches
                found = {name: each for name, each in found.items() if name[0] != "_"}
            if found:
                return [digest(found)]
        text = repr(value)
        return [] if " at 0x" in text else [text]

    def _function(self, function: FunctionType) -> Iterator[str]:
        yield function.__qualname__
        if hasattr(function, "__wrapped__"):
            yield self.digest([function.__wrapped__, getattr(function, "registry", None)])
        home = function.__globals__.get("__name__", "")
        if is_own(home):
            # A file's text, unlike its compiled code, is the same under every version of Python.
            script = script_in(sys.modules.get(home))
            yield self.digest(script.source if script else function.__code__)
            yield self.digest([function.__defaults__, function.__kwdefaults__])
            self._follow_uses(function, sys.modules.get(home))
        if is_own(home) or _package(home) in _shipped():
            yield self.digest(_enclosed(function))

    def _follow_uses(self, function: FunctionType, home: ModuleType | None) -> None:
        scope, uses = function.__globals__, _uses(function.__code__)
        # A function that was copied from another process has globals of its own.
        owner = home if home is not None and vars(home) is scope else _Globals(scope)
        self._follow(owner, [function.__qualname__, *uses.globals], uses.names)
        others = _enclosed(function)
        for name in uses.imports:
            self._files.update(_importable(_package(name), scope))
            if self._late_imports:
                relative = f"{scope.get('__package__')}.{name}".rstrip(".")
                others += sys.modules.get(name), sys.modules.get(relative)
        for module in others:
            if isinstance(module, ModuleType) and is_own(module.__name__):
                self._follow(module, uses.names, uses.names)

    def _class(self, cls: type) -> Iterator[str]:
        yield cls.__qualname__
        if is_own(cls.__module__):
            self._follow(cls, vars(cls))
            if home := sys.modules.get(cls.__module__):
                self._follow(home, [cls.__qualname__])
            yield self.digest(cls.__bases__)
            yield self.digest(inspect.get_annotations(cls))
            yield self.digest(getattr(cls, "__struct_defaults__", ()))


class _Globals:
    def __init__(self, scope: dict[str, Any]) -> None:
        self.__dict__ = scope


def attributes_of(value: object) -> dict[str, Any]:
    slots = [name for cls in type(value).__mro__ for name in vars(cls).get("__slots__", ())]
    found = {name: getattr(value, name, None) for name in slots if not name.startswith("__")}
    return found | getattr(value, "__dict__", {})


def _enclosed(function: FunctionType) -> list[Any]:
    found = []
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # it is still empty
            found.append(cell.cell_contents)
    return found


class _NamesUsed(NamedTuple):
    globals: list[str]
    imports: list[str]
    names: list[str]
    """Those, and its attributes."""


def _uses(code: CodeType) -> _NamesUsed:
    found = _NamesUsed([], [], list(code.co_names))
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME", "STORE_GLOBAL"):
            found.globals.append(step.argval)
        elif step.opname == "IMPORT_NAME":
            found.imports.append(step.argval)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            for ours, inner in zip(found, _uses(constant), strict=True):
                ours.extend(inner)
    return found


def _importable(name: str, scope: dict[str, Any]) -> list[Path]:
    """What an import inside a function may reach: its own package, or what is beside that."""
    if name in sys.stdlib_module_names or name in _shipped() or not scope.get("__file__"):
        return []
    parts = [part for part in (scope.get("__package__") or "").split(".") if part]
    beside = Path(scope["__file__"]).absolute().parents[len(parts)]
    folders = [beside / each for each in (name, *parts[:1]) if each]
    return [beside / f"{name}.py", *(file for each in folders for file in each.rglob("*.py"))]


def _package(module: str) -> str:
    return module.partition(".")[0]


def _hashed(parts: Iterable[str]) -> str:
    return sha256("\0".join(parts).encode(errors="backslashreplace")).hexdigest()[:32]
