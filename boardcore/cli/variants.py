"""The variants that `--compare` and `--sweep` ask for."""

import os
import re
from decimal import Decimal
from typing import Any

import boardcore as bc
from boardcore.cli.common import keywords, load_game
from boardcore.engine.components.options import RESERVED
from boardcore.engine.schema.words import word
from boardcore.support.messages import quoted

MOST_SWEPT = 20
_NUMBER = r"\s*(-?[0-9]{1,9}(?:\.[0-9]{1,9})?)\s*"

Changes = list[tuple[str, str]]
"""Names and values."""


def asked_for(
    game: bc.Game[Any], compare: list[str], sweeps: list[str]
) -> list[tuple[str, Changes]]:
    """Each variant's name, with what it changes. A sweep may include the baseline itself."""
    found = [(text, _changes(game, text)) for text in compare]
    for text in sweeps:
        name, values = _pair(text, "--sweep takes NAME=A,B,C or NAME=FIRST..LAST")
        found += [(f"{name}={value}", [(name, value)]) for value in _values(values)]
    return found


def loaded(
    source: str,
    game: bc.Game[Any],
    settings: list[str],
    expansions: list[str],
    asked: list[tuple[str, Changes]],
    compare: list[str],
) -> dict[str, bc.Game[Any]]:
    """The baseline, and then each variant."""
    first = _baseline_name(game, settings, [change for _, each in asked for change in each])
    variants = {first: game}
    for title, changes in asked:
        players, chosen, added = game.players, list(settings), list(expansions)
        for name, value in changes:
            if name == "players":
                if not re.fullmatch("[0-9]{1,4}", value):
                    raise bc.LoadError(f"players must be a whole number, not {quoted(value)}")
                players = int(value)
            elif name == "expansion" and not hasattr(game.options, name):
                added.append(value)
            else:
                chosen.append(f"{name}={value}")
        variant = load_game(source, players, chosen, added)
        if title not in compare and _is_same(variant, game):
            continue
        if title in variants:
            flag = "--compare" if title in compare else "--sweep"
            raise bc.LoadError(f"{flag} {title} repeats a variant that is already played")
        variants[title] = variant
    return variants


def _is_same(one: bc.Game[Any], other: bc.Game[Any]) -> bool:
    from boardcore.arena.plan import RunPlan

    return RunPlan(one, "random", 0).run == RunPlan(other, "random", 0).run


def _pair(text: str, usage: str) -> tuple[str, str]:
    name, equals, value = (part.strip() for part in text.partition("="))
    name = name.replace("-", "_")
    if not equals or not name or (name in RESERVED and name != "players"):
        raise bc.LoadError(f"{usage}, not {text!r}")
    return name, value


def _changes(game: bc.Game[Any], text: str) -> Changes:
    """A comma or a space starts another change only before `NAME=`, as values may have them."""
    usage = "--compare takes an option as NAME=VALUE, TABLE=FILE, players=N or expansion=NAME"
    known = {"players", "expansion", *game.tables, *game.options.__struct_fields__}
    changes: Changes = []
    rest: str | None = text
    while rest is not None:
        name, value = _pair(rest, usage)
        rest = None
        is_text = isinstance(getattr(game.options, name, None), str)
        for gap in re.finditer(r"[,\s]+([\w-]+)=", value):
            if name in game.tables and os.path.isfile(value):  # noqa: PTH113 (it never raises)
                break
            if gap[1].replace("-", "_") in known or not is_text:
                value, rest = value[: gap.start()], value[gap.start(1) :]
                break
        if name != "expansion" and name in dict(changes):
            raise bc.LoadError(f"--compare {text} sets {name} twice: to try both, use --sweep")
        changes.append((name, value))
    return changes


def _values(text: str) -> list[str]:
    if span := re.fullmatch(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?", text):
        first, last, step = (Decimal(part or 1) for part in span.groups())
        if step <= 0 or last < first:
            raise bc.LoadError(f"--sweep counts upwards, by a step above 0, unlike {text}")
        count = min(int((last - first) / step), MOST_SWEPT) + 1
        values = [f"{(first + n * step).normalize():f}" for n in range(count)]
    else:
        values = [part.strip() for part in text.split(";" if ";" in text else ",") if part.strip()]
    if not 0 < len(values) <= MOST_SWEPT:
        raise bc.LoadError(f"--sweep takes 1 to {MOST_SWEPT} values, unlike {quoted(text)}")
    return values


def _baseline_name(game: bc.Game[Any], settings: list[str], changes: Changes) -> str:
    """Where one thing is varied, its value in the first variant."""
    varied = {name for name, _ in changes}
    if len(varied) != 1:
        return "baseline"
    (name,) = varied
    if name == "players":
        return f"players={game.players}"
    value = keywords(settings, None).get(name, getattr(game.options, name, None))
    return "baseline" if value is None else f"{name}={word(value)}"
