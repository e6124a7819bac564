"""Files that commands write. Each may replace an earlier output of its kind, and nothing else."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from boardcore.errors import BoardcoreError
from boardcore.support.files import FilePath, checked_path, reporting, write_atomically

_OPENING = 2**16


class OutputKind(NamedTuple):
    name: str
    """For messages, such as "a replay page"."""
    recognises: Callable[[bytes], object]
    """Whether a file that opens with these bytes is one, from this release or an earlier one."""

    def check(self, path: FilePath) -> None:
        """Refuse a path that `write` would. Call it first, so that a slip costs no long work."""
        target = Path(os.path.realpath(checked_path(path, BoardcoreError)))
        with reporting("write", path, BoardcoreError):
            if not target.parent.is_dir():
                raise BoardcoreError(f"cannot write {path}: there is no folder {target.parent}")
            if not os.access(target.parent, os.W_OK):
                raise BoardcoreError(f"cannot write {path}: its folder is read-only")
            if not target.exists():
                return
            if not target.is_file():
                what = "a folder" if target.is_dir() else "not a regular file"
                raise BoardcoreError(f"cannot write {path}: it is {what}")
            with target.open("rb") as file:
                opening = file.read(_OPENING)
        if opening and not self.recognises(opening):
            raise BoardcoreError(
                f"cannot overwrite {path}, which is not {self.name}: "
                "name another file, or move this one"
            )

    def write(self, path: FilePath, data: bytes) -> None:
        self.check(path)
        write_atomically(path, data, BoardcoreError)
