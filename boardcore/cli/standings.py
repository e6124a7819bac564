"""A playtest's figures, as tables for the terminal."""

import shutil
import sys
import textwrap
from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size

from boardcore.arena import Report, Summary
from boardcore.arena.estimates import LEAST_DEALS
from boardcore.arena.figures import Comparison, Pool
from boardcore.arena.wording import (
    CHANGED,
    UNCHANGED,
    change_unit,
    group_name,
    in_full,
    pooled_figure,
    sides,
    subject,
)
from boardcore.support.messages import counted, printable

_ITEMS_SHOWN = 10


def print_report(report: Report, *, groups: bool) -> None:
    """The findings, and then the chief tables."""
    width = min(100, shutil.get_terminal_size().columns)
    for finding in report.findings:
        line = f"- {printable(finding)}"
        print(textwrap.fill(line, width, subsequent_indent="  ") if sys.stdout.isatty() else line)
    print()
    for variant in report.variants:
        print_summary(variant.name if report.comparisons else report.title, variant.summary)
        print()
        for name, pool in variant.pools.items() if groups else ():
            _print_groups(name, pool)
    for comparison in report.comparisons:
        _print_comparison(report.variants[0].name, comparison)
        print()


def _print_groups(name: str, pool: Pool) -> None:
    table = [("", "items", "take rate (95% interval)", "taken in a game", "")]
    table += [
        (
            printable(group_name(name, group.column, group.value)),
            f"{len(group.labels):,}",
            in_full(group.take_rate, "rate"),
            in_full(group.copies_taken),
            f"* {group.take_rate_stands_out}" if group.take_rate_stands_out else "",
        )
        for group in pool.groups
        if group.column not in (CHANGED, UNCHANGED)
    ]
    if len(table) > 1:
        _print_table(table)
        print()


def print_summary(title: str, summary: Summary) -> None:
    failed = f"; {summary.failed:,} more failed and are left out" if summary.failed else ""
    played = f"{counted(summary.finished, 'game')} on {counted(summary.deals, 'deal')}"
    print(printable(f"{title}: {played}{failed}"))
    if not summary.finished:
        return
    seats = [(f"seat {seat}", standing) for seat, standing in enumerate(summary.seats)]
    # A bot in every seat has no win rate worth showing, and a lone seat is its bot.
    shown = [*summary.bots.items()] if len(summary.bots) > 1 or len(seats) == 1 else []
    shown += seats if len(seats) > 1 else []
    table = [("", "win rate (95% interval)", "mean score", "lead" if len(seats) > 1 else "")]
    table += [
        (printable(name), in_full(s.win_rate, "rate"), in_full(s.score), in_full(s.lead, "change"))
        for name, s in shown
    ]
    _print_table(table)


def _print_comparison(first: str, comparison: Comparison) -> None:
    """The figures of the whole game, and those of its items that stand out."""
    print(printable(f"{comparison.variant} against {first}"))
    if not comparison.changes:
        print("No deal finished in both, so there is nothing to compare.")
        return
    shown = [change for change in comparison.changes if change.figure != "taken"]
    items = [c for c in comparison.changes if c.figure == "taken" and c.stands_out]
    shown += sorted(items, key=lambda change: -abs(change.difference.value))[:_ITEMS_SHOWN]
    names = [subject(change) for change in shown]
    for change in comparison.groups:
        if change.of[1] == CHANGED:
            shown.append(change)
            names.append(f"{pooled_figure(change)}: {group_name(*change.of[:3])}")
    table = [("", "before", "after", "difference (95% interval)", "")]
    for name, change in zip(names, shown, strict=True):
        difference = in_full(change.difference, change_unit(change))
        mark = "* higher" if change.difference.value > 0 else "* lower"
        table.append(
            (printable(name), *sides(change), difference, mark if change.stands_out else "")
        )
    _print_table(table)
    if len(items) > _ITEMS_SHOWN:
        print(f"The report marks {counted(len(items) - _ITEMS_SHOWN, 'more item')}.")
    if any(change.stands_out for change in shown):
        print("* marks a difference that is more than chance allows.")
    elif all(change.difference.deals < LEAST_DEALS for change in shown):
        print(f"It takes {LEAST_DEALS} deals to tell whether a difference stands out.")
    else:
        print("No difference is more than chance allows.")


def _print_table(table: Sequence[Sequence[str]]) -> None:
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    for line in table:
        print("  ".join(map(set_cell_size, line, widths)).rstrip())
