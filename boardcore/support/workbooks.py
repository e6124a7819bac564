"""The sheets of an .xlsx, .xls or .ods file, as text."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator

import msgspec

from boardcore.errors import DataError
from boardcore.support import workbook_reader

MAX_SECONDS = 20
LIMITS = (
    f"A workbook unpacks to at most {workbook_reader.MAX_UNPACKED // 2**20} MiB, and a sheet has "
    f"at most {workbook_reader.MAX_CELLS:,} cells, counted from A1 to the last that is filled: "
    "delete stray cells far from the table, or copy the table to a new file"
)


class Sheet(msgspec.Struct):
    name: str
    rows: list[list[str]]
    flaws: list[tuple[int, int, str]]
    """The row and column, from 0, of each cell that has no honest text, and what is wrong."""
    too_large: str
    """How far the sheet reaches, if that is past the limit. Only its first rows are then given."""


def read_sheets(data: bytes, source: str, first: str) -> Iterator[Sheet]:
    """The sheets in order, but any that is called `first` first, and the hidden ones last.

    A fault is raised only once it is reached.
    """
    script = [sys.executable or "", "-P", workbook_reader.__file__]
    command = [*script, source, first, *map(str, sys.path)]
    quiet = {**os.environ, "RUST_BACKTRACE": "0"}  # printing one with no memory left can hang
    try:
        done = subprocess.run(
            command, input=data, capture_output=True, timeout=MAX_SECONDS, env=quiet
        )
        output, fault = done.stdout, _fault(done.stderr) if done.returncode else ""
    except subprocess.TimeoutExpired as late:
        output, fault = late.stdout or b"", f"takes over {MAX_SECONDS} seconds to read. {LIMITS}"
    except OSError as error:
        raise DataError(
            f"cannot start Python to read the workbook {source}: {error.strerror}; save it as CSV"
        ) from None
    for line in output.split(b"\n")[:-1]:
        if line.startswith(b'{"name"'):  # a site's start-up code may print, too
            yield msgspec.json.decode(line, type=Sheet)
    if fault:
        raise DataError(f"{source} {fault}")


def _fault(stderr: bytes) -> str:
    said = stderr.decode(errors="replace").strip()
    last = said.rpartition("\n")[2]
    if "PasswordError" in last:
        return "is protected by a password: save a copy without one"
    if re.search("MemoryError|memory allocation|out of memory|limit exceeded", said):
        return f"is too large once unpacked. {LIMITS}"
    reason = ascii(last.partition(": ")[2][:100] or last[:100])[1:-1]
    return f"cannot be read as a workbook ({reason}): open it and use Save As, CSV or .xlsx"
