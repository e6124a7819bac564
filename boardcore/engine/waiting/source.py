"""The syntax tree of a rule, from the source that it was compiled from."""

import ast
import inspect
import linecache
import time
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import decode_source
from pathlib import Path
from types import CodeType, FunctionType

from boardcore.errors import RulesError

Definition = ast.FunctionDef | ast.AsyncFunctionDef

_KEPT = "__boardcore_source__"
# Rules are imported after boardcore, so an older file is still as it was. Clocks can be coarse.
_UNCHANGED_BEFORE = time.time() - 2


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """Itself, and that of each function which is defined inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def is_async(code: CodeType) -> bool:
    return bool(code.co_flags & inspect.CO_COROUTINE)


def place(code: CodeType, node: ast.AST | None = None) -> str:
    return f"{code.co_filename}:{getattr(node, 'lineno', code.co_firstlineno)}"


def lines_of(function: FunctionType) -> list[str]:
    """The lines of its file or its notebook's cell; none if they cannot be had."""
    if _KEPT not in vars(function):
        # They stay on the function, and so travel with it to a worker that lacks the file.
        vars(function)[_KEPT] = _read(function)
    lines: list[str] = vars(function)[_KEPT]
    return lines


def definition(code: CodeType, lines: list[str]) -> Definition:
    """The `def`, with the line and column numbers of the file."""
    with suppress(SyntaxError, IndexError):
        block = "".join(inspect.getblock(lines[code.co_firstlineno - 1 :]))
        if block[0].isspace():
            node = ast.parse("\n" * (code.co_firstlineno - 2) + "if True:\n" + block).body[0]
            node = node.body[0] if isinstance(node, ast.If) else node
        else:
            node = ast.parse("\n" * (code.co_firstlineno - 1) + block).body[0]
        if isinstance(node, Definition) and node.name == code.co_name:
            return node
    raise RulesError(
        f"{place(code)}: {code.co_qualname} waits, so its source is needed: "
        "define it in a .py file or a notebook's cell"
    )


def _read(function: FunctionType) -> list[str]:
    code, scope = function.__code__, function.__globals__
    script = scope.get("__boardcore_script__")
    if script is not None and script.path == code.co_filename:
        return [f"{line}\n" for line in decode_source(script.source).split("\n")]
    linecache.checkcache(code.co_filename)
    lines = linecache.getlines(code.co_filename, scope)
    if _may_have_changed(code.co_filename) and not _compiles_to(code, lines):
        raise RulesError(
            f"{code.co_filename} has changed since it was imported, and {code.co_qualname} is "
            "read from it: import it afresh, or start Python again"
        )
    return lines


def _may_have_changed(name: str) -> bool:
    file = Path(name)
    if file.suffix != ".py" or not file.is_file():
        return False
    return max(file.stat().st_mtime, file.stat().st_ctime) > _UNCHANGED_BEFORE


def _compiles_to(code: CodeType, lines: list[str]) -> bool:
    if any(name.startswith("@") for each in codes_in(code) for name in each.co_names):
        return True  # pytest has rewritten its asserts, so no source would match
    try:
        module = compile("".join(lines), code.co_filename, "exec", dont_inherit=True)
    except SyntaxError:
        return False
    return code in codes_in(module)
