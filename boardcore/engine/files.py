"""Reading users' files within limits, and writing ours atomically."""

import codecs
import os
import stat
from contextlib import suppress
from pathlib import Path

from boardcore.engine.naming import quoted
from boardcore.errors import BoardcoreError

FilePath = str | os.PathLike[str]

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def _path(path: FilePath, error: type[BoardcoreError]) -> Path:
    with suppress(TypeError, UnicodeError):
        if b"\0" not in os.fsencode(path):
            return Path(path)
    raise error(f"{quoted(path)} is not a file's path")


def read_bytes(path: FilePath, limit: int, error: type[BoardcoreError]) -> bytes:
    """Read a whole file, or raise `error` with the reason."""
    try:
        with _path(path, error).open("rb") as file:
            data = file.read(limit + 1)
    except OSError as cause:
        raise error(f"cannot read {path}: {cause.strerror}") from None
    if len(data) > limit:
        raise error(f"{path} is over the limit of {limit // 2**20} MiB")
    return data


def decode_text(data: bytes) -> str | None:
    """Decode text as editors and spreadsheets save it; None if it is not text."""
    encodings = [encoding for mark, encoding in _MARKS if data.startswith(mark)][:1]
    if not encodings and data[:200].count(0) > 1:
        encodings = ["utf-16-le" if data[1:200:2].count(0) > data[:200:2].count(0) else "utf-16-be"]
    for encoding in encodings or ["utf-8", "cp1252"]:
        with suppress(UnicodeError):
            text = data.decode(encoding).lstrip("\ufeff").rstrip("\x1a")
            return None if "\0" in text else text
    return None


def write_atomically(path: FilePath, data: bytes, error: type[BoardcoreError]) -> None:
    """Replace a file all at once: a kill or a full disk leaves the old one whole."""
    target = Path(os.path.realpath(_path(path, error)))
    draft = target.parent / f".{target.name[:100]}.{os.urandom(4).hex()}.tmp"
    try:
        old = target.stat() if target.exists() else None
        if old and not stat.S_ISREG(old.st_mode):
            raise error(f"cannot write {path}: it is not a regular file")
        with draft.open("xb") as file:
            if old:
                draft.chmod(stat.S_IMODE(old.st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as cause:
        raise error(f"cannot write {path}: {cause.strerror}") from None
    finally:
        with suppress(OSError):
            draft.unlink()
