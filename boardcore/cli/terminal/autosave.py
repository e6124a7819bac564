"""The file that a match is saved to after every move."""

from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import msgspec

import boardcore as bc
from boardcore.engine.inspection import history_length
from boardcore.engine.saves.text import MAX_BYTES
from boardcore.support.files import read_bytes, write_atomically


class _Moves(msgspec.Struct):
    actions: list[object]


class SaveFile:
    """Replaces only what it last read or wrote itself, so no other match is ever lost."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._known = read_bytes(path, MAX_BYTES, bc.SaveError)

    @classmethod
    def create(cls, path: Path | None, match: bc.Match[Any]) -> "SaveFile":
        """Save a new match at `path`, or under the first free name of `GAME-1.json`, ...."""
        numbered = (Path(f"{match.game.name}-{number}.json") for number in count(1))
        for candidate in numbered if path is None else [path]:
            try:
                candidate.touch(exist_ok=False)
            except FileExistsError:
                continue
            except OSError as error:
                raise bc.SaveError(
                    f"cannot write {candidate}: {error.strerror}; use --save FILE or --no-save"
                ) from None
            try:
                file = cls(candidate)
                file.write(match)
            except bc.BoardcoreError:
                with suppress(OSError):
                    candidate.unlink()
                raise
            return file
        raise bc.SaveError(f"{path} exists: carry on with --resume {path}, or name another file")

    def is_kept_by(self, match: bc.Match[Any]) -> bool:
        """Whether the match that it opened as still has its moves. After a change of rules, not."""
        return len(msgspec.json.decode(self._known, type=_Moves).actions) <= history_length(match)

    def write(self, match: bc.Match[Any]) -> None:
        if self.path.exists() and read_bytes(self.path, MAX_BYTES, bc.SaveError) != self._known:
            # Somebody else is using the name: leave it to them, and carry on beside it.
            other = self.create(None, match)
            self.path, self._known = other.path, other._known
            return
        data = match.to_json()
        write_atomically(self.path, data, bc.SaveError)
        self._known = data
