"""Games and bots in a .py file. The source travels with a pickle, so it reaches any worker."""

import linecache
import os
import sys
import threading
import traceback
from importlib.machinery import SourceFileLoader
from importlib.util import spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from boardcore.engine.plugins.registry import is_game
from boardcore.errors import LoadError
from boardcore.support.files import FilePath, read_bytes

_locks: dict[tuple[int, str], "threading.RLock"] = {}
"""By process and module, since a fork may copy a lock that is held."""


class Script(NamedTuple):
    path: str
    source: bytes

    @classmethod
    def read(cls, path: FilePath) -> "Script":
        source = read_bytes(path, 16 * 2**20, LoadError)
        return cls(str(Path(path).resolve()), source)

    def run(self) -> ModuleType:
        """Import it, once for each content: an edited file is a new module."""
        from hashlib import sha256

        digest = sha256(self.path.encode(errors="replace") + self.source).hexdigest()[:8]
        name = f"{Path(self.path).stem.replace('.', '_')}_{digest}"
        with _locks.setdefault((os.getpid(), name), threading.RLock()):
            return self._imported(name)

    def _imported(self, name: str) -> ModuleType:
        if name not in sys.modules:
            module = sys.modules[name] = ModuleType(name)
            module.__file__ = self.path
            module.__spec__ = spec_from_loader(name, SourceFileLoader(name, self.path))
            vars(module)["__boardcore_script__"] = self
            linecache.checkcache(self.path)
            try:
                exec(compile(self.source, self.path, "exec"), vars(module))
            except BaseException as error:
                del sys.modules[name]
                if isinstance(error, KeyboardInterrupt):
                    raise
                frames = traceback.extract_tb(error.__traceback__)
                lines = [f":{frame.lineno}" for frame in frames if frame.filename == self.path]
                relative = isinstance(error, ImportError) and "relative import" in str(error)
                hint = ". Install a project of several files, and give its name" * relative
                raise LoadError(
                    f"{self.path}{''.join(lines[-1:])} failed to load: "
                    f"{type(error).__name__}: {error}{hint}"
                ) from error
        return sys.modules[name]


def script_of(cls: type) -> Script | None:
    """The script that a class came from, if it did."""
    return getattr(sys.modules.get(cls.__module__), "__boardcore_script__", None)


def game_in_script(script: Script) -> type[Any]:
    module = script.run()
    found = [
        cls
        for cls in dict.fromkeys(filter(is_game, vars(module).values()))
        if cls.__module__ == module.__name__ and hasattr(cls, "name")
    ]
    if len(found) != 1:
        raise LoadError(f"{script.path} must define one Game class with a name, not {len(found)}")
    game: type[Any] = found[0]
    return game
