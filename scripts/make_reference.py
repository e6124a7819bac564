"""Writes tests/surface.txt, the record of the public surface. Describe a change in CHANGELOG.md.

Usage: python scripts/make_reference.py
"""

from collections.abc import Iterator
from typing import Any

import typer
from public_names import MODULES, ROOT, Entry, entries

import boardcore as bc
from boardcore.cli import build_app
from boardcore.engine.inspection import compiled
from boardcore.engine.moves.action import template

# Between them, these ask every question of the bundled games.
SETTINGS: list[tuple[str, dict[str, Any]]] = [
    ("isle_of_cats", {"players": 2}),
    ("isle_of_cats", {"players": 1}),
    ("isle_of_cats", {"players": 2, "mode": "family"}),
    ("wild_serengeti", {"players": 2, "specialists": True}),
]


def commands() -> Iterator[Entry]:
    group: Any = typer.main.get_command(build_app())
    named = [(f"boardcore {name}", command) for name, command in sorted(group.commands.items())]
    for name, command in [("boardcore", group), *named]:
        flags = []
        for each in command.params:
            is_option = each.param_type_name == "option"
            flag = ", ".join(each.opts + each.secondary_opts) if is_option else each.metavar
            flag = flag or each.name.upper()
            flags.append(Entry(flag, flag, " ".join((each.help or "").split())))
        yield Entry(name, name, " ".join(command.help.split()), tuple(flags))


def games() -> Iterator[str]:
    """What clients and users' files rely on: JSON fields, actions' text, and tables' columns."""
    for name, options in SETTINGS:
        game = bc.load(name, **options)
        for schema in game.schema().values():
            for title, shape in schema["$defs"].items():
                tag = shape["properties"].get("type", {}).get("enum", [title])[0]
                yield from (f"{name} JSON {tag}: {field}" for field in shape["properties"])
        yield from (f"{name} action: {template(cls)}" for cls in compiled(game).codec.classes)
        for title, table in game.tables.items():
            yield from (f"{name} table {title}: {column}" for column in table.columns)
            yield from (f"{name} table {title}: [{column}]" for column in table.optional)
        yield from (f"{name} score: {line}" for line in game.score(game.start(0).state, 0))


def surface() -> list[str]:
    lines = []
    for prefix, found in [*((f"{m}.", entries(m)) for m in MODULES), ("", commands())]:
        for entry in found:
            lines.append(f"{prefix}{entry.signature}")
            lines += [f"{prefix}{entry.signature}: {member.signature}" for member in entry.members]
    return lines + sorted(set(games()))


if __name__ == "__main__":
    (ROOT / "tests/surface.txt").write_text("\n".join(surface()) + "\n", encoding="utf-8")
