"""Reading users' files within limits, and writing ours atomically."""

import json
import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from boardcore.errors import BoardcoreError
from boardcore.support.messages import quoted

FilePath = str | os.PathLike[str]

NAMING_IT = "name its encoding, as in encoding='cp1252' or --encoding gbk"


def checked_path(path: FilePath, error: type[BoardcoreError]) -> Path:
    with suppress(TypeError, UnicodeError):
        if b"\0" not in os.fsencode(path):
            return Path(path)
    raise error(f"{quoted(path)} is not a file's path")


@contextmanager
def reporting(verb: str, path: FilePath, error: type[BoardcoreError]) -> Iterator[None]:
    """Restate an `OSError` as `error`: "cannot read x.csv: Permission denied"."""
    try:
        yield
    except OSError as cause:
        raise error(f"cannot {verb} {path}: {cause.strerror}") from None


def read_bytes(path: FilePath, limit: int, error: type[BoardcoreError]) -> bytes:
    """Read a whole file, or raise `error` with the reason."""
    with reporting("read", path, error), checked_path(path, error).open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise error(f"{path} is over the limit of {limit // 2**20} MiB")
    return data


def check_encoding(encoding: str, error: type[BoardcoreError]) -> None:
    try:
        "a".encode(encoding)
    except (LookupError, TypeError, ValueError):
        raise error(
            f"unknown encoding {quoted(encoding)}: give one such as cp1252, cp1251, gbk or big5"
        ) from None


def text_of(
    data: bytes, encoding: str | None, source: str, fix: str, error: type[BoardcoreError]
) -> str:
    """The text in the named encoding, or else in Unicode. A code page cannot be guessed."""
    if encoding is not None:
        check_encoding(encoding, error)
    codec = encoding or json.detect_encoding(data)
    try:
        text = data.decode(codec)
    except UnicodeDecodeError as fault:
        before = fault.object[: fault.start].decode(codec, "replace")
        line = len(re.findall(r"\r*\n|\r", before)) + 1
        raise error(
            f"{source}, line {line}: the text is not {codec.removesuffix('-sig').upper()}, "
            f"so it is damaged or in another encoding: {fix}"
        ) from None
    if "\0" in text:
        raise error(f"{source} is not a text file, or is in another encoding: {fix}")
    return text.lstrip("\ufeff").rstrip("\x1a")


def write_atomically(path: FilePath, data: bytes, error: type[BoardcoreError]) -> None:
    with replacing(path, error) as file:
        file.write(data)


@contextmanager
def replacing(path: FilePath, error: type[BoardcoreError]) -> Iterator[BinaryIO]:
    """Replace a file all at once: a kill or a full disk leaves the old one whole."""
    target = Path(os.path.realpath(checked_path(path, error)))
    draft = target.parent / f".{target.name[:100]}.{os.urandom(4).hex()}.tmp"
    try:
        with reporting("write", path, error):
            old = target.stat() if target.exists() else None
            if old and not stat.S_ISREG(old.st_mode):
                raise error(f"cannot write {path}: it is not a regular file")
            with draft.open("xb") as file:
                if old:
                    draft.chmod(stat.S_IMODE(old.st_mode))
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()
