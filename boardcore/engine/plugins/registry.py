"""Finds games, expansions and bots: installed, registered in this process, or in a file."""

import re
import threading
from collections.abc import Iterable
from importlib import metadata
from typing import Any, TypeVar

import pluggy

from boardcore.engine.components.expansion import Expansion
from boardcore.engine.plugins import hooks
from boardcore.errors import LoadError
from boardcore.support.messages import one_of, quoted

_T = TypeVar("_T")


class Registry:
    """What the plugins offer, and what went wrong with those that failed."""

    def __init__(self) -> None:
        self.manager = pluggy.PluginManager("boardcore")
        self.manager.add_hookspecs(hooks)
        self.games: dict[str, type[Any]] = {}
        self.expansions: dict[tuple[str, str], Expansion] = {}
        self.bots: dict[str, type[Any]] = {}
        self.owners: dict[tuple[str, object], str] = {}
        self.problems: list[str] = []

    def load_installed(self) -> None:
        # One by one: pluggy's own loader stops at a broken plugin and hides a repeated name.
        for entry in self._entry_points():
            owner = f"plugin {entry.name} ({entry.value})"
            try:
                self.add(entry.load(), owner)
            except LoadError as error:
                self.problems.append(f"{owner}: {error}")
            except (Exception, SystemExit) as error:
                self.problems.append(f"{owner} failed to load: {type(error).__name__}: {error}")

    def _entry_points(self) -> list[metadata.EntryPoint]:
        """Package by package, since `metadata.entry_points` fails if any one is malformed."""
        found: dict[str, metadata.EntryPoints] = {}
        for package in metadata.distributions():
            try:
                if entries := package.entry_points.select(group="boardcore"):
                    name = re.sub(r"[-_.]+", "-", _name_of(package) or repr(entries)).lower()
                    found.setdefault(name, entries)  # of two copies, Python imports the first
            except Exception as error:
                self.problems.append(
                    f"the package {quoted(_name_of(package))} in {package.locate_file('')} has "
                    f"broken entry points ({type(error).__name__}): reinstall or remove it"
                )
        # Our own plugins load first, so that a newcomer cannot take their names.
        ranked = [(name != "boardcore", entry) for name, each in found.items() for entry in each]
        return [entry for _, entry in sorted(ranked, key=lambda r: (r[0], r[1].name, r[1].value))]

    def add(self, plugin: object, owner: str) -> None:
        """Take all that a plugin offers or, if anything is wrong with it, nothing."""
        games, expansions, bots = self.offers(plugin)
        for cls in games:
            if not is_game(cls):
                raise LoadError(f"{quoted(cls)} is not a Game class")
            cls._check_class()
        for expansion in expansions:
            if not isinstance(expansion, Expansion):
                raise LoadError(f"{quoted(expansion)} is not an Expansion")
        keys: list[tuple[str, object]] = [
            *(("game", cls.name) for cls in games),
            *(("expansion", (e.game, e.name)) for e in expansions),
            *(("bot", name) for name in bots),
        ]
        for kind, name in keys:
            if self.owners.get((kind, name), owner) != owner:
                raise LoadError(f"the {kind} name {name!r} is taken by {self.owners[kind, name]}")
        self.owners.update(dict.fromkeys(keys, owner))
        self.games.update({cls.name: cls for cls in games})
        self.expansions.update({(e.game, e.name): e for e in expansions})
        self.bots.update(bots)

    def offers(self, plugin: object) -> tuple[list[Any], list[Any], dict[str, Any]]:
        if is_game(plugin):
            return [plugin], [], {}
        if isinstance(plugin, Expansion):
            return [], [plugin], {}
        try:
            self.manager.register(plugin)
            self.manager.check_pending()
            if not self.manager.get_hookcallers(plugin):
                raise LoadError("it has no hook: mark boardcore_games() with @boardcore.hookimpl")
            hook = self.manager.hook
            return (
                [cls for offered in hook.boardcore_games() for cls in offered],
                [each for offered in hook.boardcore_expansions() for each in offered],
                {name: bot for offered in hook.boardcore_bots() for name, bot in offered.items()},
            )
        except pluggy.PluginValidationError as error:
            raise LoadError(str(error)) from None
        finally:
            # Each plugin is asked alone, so that a fault is laid at the right door.
            if self.manager.get_name(plugin) is not None:
                self.manager.unregister(plugin)


def is_game(value: object) -> bool:
    return isinstance(value, type) and hasattr(value, "_check_class")


def _name_of(package: metadata.Distribution) -> str:
    try:
        return package.name or ""
    except Exception:  # the rest of its metadata may be broken, too
        return ""


_lock = threading.RLock()
_registries: list[Registry] = []


def registry() -> Registry:
    with _lock:
        if not _registries:
            # Listed before it is filled, because a plugin may call us as it is imported.
            _registries.append(Registry())
            try:
                _registries[0].load_installed()
            except BaseException:
                _registries.clear()
                raise
        return _registries[0]


def games() -> list[str]:
    """The names of the installed and registered games, sorted."""
    return sorted(registry().games)


def register(plugin: _T) -> _T:
    """Add a `Game` class, an `Expansion`, or a module with hooks, for this process only.

    It works as a class decorator. Registering a name again replaces it, as a notebook needs.
    """
    with _lock:
        registry().add(plugin, "register()")
    return plugin


def installed_game(name: object) -> type[Any]:
    known = registry()
    if isinstance(name, str) and name in known.games:
        return known.games[name]
    broken = "".join(f"\n  {problem}" for problem in known.problems)
    raise LoadError(f"no game {quoted(name)} is installed: {one_of(name, games())}{broken}")


def find_expansions(cls: type[Any], wanted: Iterable[str | Expansion]) -> tuple[Expansion, ...]:
    if isinstance(wanted, str) or not isinstance(wanted, Iterable):
        raise LoadError(f"expansions is a list of names, not {quoted(wanted)}")
    found: dict[str, Expansion] = {}
    for each in wanted:
        if not isinstance(each, Expansion):
            known = {n: e for (game, n), e in registry().expansions.items() if game == cls.name}
            if not isinstance(each, str) or each not in known:
                raise LoadError(
                    f"no expansion {quoted(each)} for {cls.name} is installed: "
                    f"{one_of(each, sorted(known))}"
                )
            each = known[each]
        if each.game != cls.name:
            raise LoadError(f"expansion {each.name} is for {each.game}, not {cls.name}")
        for name in sorted(each.tables.keys() - cls.tables.keys()):
            raise LoadError(f"expansion {each.name} adds to {name!r}: {one_of(name, cls.tables)}")
        found[each.name] = each
    # Sorted, so that the order in which they are named cannot change a deal.
    return tuple(found[name] for name in sorted(found))
