"""Writes docs/api.md and tests/surface.txt from the sources and stubs of the public names.

Usage: python scripts/make_reference.py
"""

import ast
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import typer

from boardcore.cli import build_app

ROOT = Path(__file__).parents[1]
MODULES = [
    "boardcore",
    "boardcore.grid",
    "boardcore.bots",
    "boardcore.arena",
    "boardcore.render",
    "boardcore.testing",
    "boardcore.adapters.encoding",
    "boardcore.adapters.pettingzoo",
    "boardcore.adapters.openspiel",
    "boardcore_isle_of_cats",
    "boardcore_wild_serengeti",
]
_DUNDERS = ("__init__", "__new__", "__call__")
_NOT_MADE_BY_USERS = ("Boat", "CheckFailed", "Tilings")


class Entry(NamedTuple):
    signature: str
    doc: str
    members: tuple["Entry", ...] = ()


@cache
def _parsed(module: str) -> tuple[list[ast.stmt], str]:
    """A module's statements and its package. Nothing is imported, so no extra is needed."""
    for folder in (ROOT, ROOT / "plugins"):
        stem = folder / module.replace(".", "/")
        for path in (stem.with_suffix(".pyi"), stem.with_suffix(".py"), stem / "__init__.py"):
            if path.exists():
                body = ast.parse(path.read_text("utf-8")).body
                flat = [
                    s for top in body for s in (top.body if isinstance(top, ast.Try) else [top])
                ]
                return flat, module if path.stem == "__init__" else module.rpartition(".")[0]
    return [], ""


def _assigned(node: ast.stmt) -> str | None:
    target = node.targets[0] if isinstance(node, ast.Assign) else getattr(node, "target", None)
    return target.id if isinstance(target, ast.Name) else None


def _definition(module: str, name: str) -> tuple[ast.stmt, str, str] | None:
    """Follow imports to where a name is defined; give the statement, its module and its doc."""
    body, package = _parsed(module)
    for i, node in reversed(list(enumerate(body))):
        if getattr(node, "name", None) == name or _assigned(node) == name:
            return node, module, _doc(body, i)
        if isinstance(node, ast.ImportFrom) and name in [alias.name for alias in node.names]:
            return _definition(f"{package}.{node.module}" if node.level else str(node.module), name)
    return None


def _doc(body: list[ast.stmt], i: int) -> str:
    node, following = body[i], body[i + 1 : i + 2]
    if isinstance(node, ast.ClassDef | ast.FunctionDef):
        text = ast.get_docstring(node) or ""
    else:
        text = ast.get_docstring(ast.Module(following, [])) or ""
    return " ".join(text.split(">>>")[0].replace("``", "`").split())


def _parameters(function: ast.FunctionDef) -> str:
    arguments = ast.parse(ast.unparse(function)).body[0].args  # type: ignore[attr-defined]
    for argument in ast.walk(arguments):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    return re.sub(r"^(self|cls)\b(, )?(/(, )?)?", "", ast.unparse(arguments))


def _members(cls: ast.ClassDef, module: str, public: set[str]) -> Iterator[Entry]:
    """Its own members, and those of any base class that is not itself public."""
    body = [s for top in cls.body for s in (top.body if isinstance(top, ast.If) else [top])]
    for i, node in enumerate(body):
        name = getattr(node, "name", None) or _assigned(node)
        if name is None or (name.startswith("_") and name not in _DUNDERS):
            continue
        if isinstance(node, ast.FunctionDef) and "property" not in map(
            ast.unparse, node.decorator_list
        ):
            name = f"{cls.name if name in _DUNDERS[:2] else name}({_parameters(node)})"
        yield Entry(name, _doc(body, i))
    for base in cls.bases:
        name = ast.unparse(base).partition("[")[0]
        found = None if name in public else _definition(module, name)
        if found and isinstance(found[0], ast.ClassDef):
            for member in _members(found[0], found[1], public):
                yield member._replace(
                    signature=member.signature.replace(f"{name}(", f"{cls.name}(")
                )


def _own(cls: str, members: Iterable[Entry]) -> Iterator[Entry]:
    """Each member once, as the class itself has it rather than as a base does."""
    seen = {cls} if cls in _NOT_MADE_BY_USERS else set()
    for member in members:
        name = member.signature.partition("(")[0]
        if name not in seen:
            seen.add(name)
            yield member


def entries(module: str) -> Iterator[Entry]:
    listed = _definition(module, "__all__")
    assert listed and isinstance(listed[0], ast.Assign), f"{module} has no __all__"
    names = ast.literal_eval(listed[0].value)
    for name in sorted(names, key=str.lower):
        found = _definition(module, name)
        assert found, f"{module}.{name} is not defined"
        node, home, doc = found
        if isinstance(node, ast.FunctionDef):
            yield Entry(f"{name}({_parameters(node)})", doc)
        elif isinstance(node, ast.ClassDef):
            # A game's class is public for its type; its members are those of `Game`.
            is_game = any(ast.unparse(base).startswith("bc.Game") for base in node.bases)
            members = [] if is_game else _members(node, home, set(names))
            yield Entry(name, doc, tuple(_own(name, members)))
        else:
            yield Entry(name, doc)


def commands() -> Iterator[Entry]:
    group: Any = typer.main.get_command(build_app())
    for name, command in sorted(group.commands.items()):
        flags = [
            Entry(
                ", ".join(p.opts + p.secondary_opts)
                if p.param_type_name == "option"
                else (p.metavar or p.name.upper()),
                p.help or "",
            )
            for p in command.params
        ]
        yield Entry(f"boardcore {name}", " ".join(command.help.split()), tuple(flags))


def surface() -> list[str]:
    lines = []
    for prefix, found in [*((f"{m}.", entries(m)) for m in MODULES), ("", commands())]:
        for entry in found:
            lines.append(f"{prefix}{entry.signature}")
            lines += [f"{prefix}{entry.signature}: {member.signature}" for member in entry.members]
    return lines


def _section(title: str, found: list[Entry]) -> Iterator[str]:
    def table(rows: list[Entry]) -> str:
        cells = [f"| `{row.signature}` | {row.doc.replace('|', '&#124;')} |" for row in rows]
        return "\n".join(["| Name | Meaning |", "|---|---|", *cells])

    yield f"## {title}"
    if plain := [entry for entry in found if not entry.members]:
        yield table(plain)
    for entry in found:
        if entry.members:
            yield from filter(
                None, [f"### {entry.signature}", entry.doc, table(list(entry.members))]
            )


def manual() -> str:
    parts = [
        "# API reference",
        "Every public name and flag; all else may change. Types are in the stubs and the source.\n"
        "`scripts/make_reference.py` writes this page.",
    ]
    for module in MODULES:
        parts += _section(module, list(entries(module)))
    parts += _section("The command", list(commands()))
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    (ROOT / "docs/api.md").write_text(manual(), encoding="utf-8")
    (ROOT / "tests/surface.txt").write_text("\n".join(surface()) + "\n", encoding="utf-8")
