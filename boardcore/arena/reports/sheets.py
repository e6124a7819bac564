"""What goes into each table of the page."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from boardcore.arena import wording
from boardcore.arena.estimates import LEAST_DEALS, Estimate
from boardcore.arena.figures import Change, Comparison, Group, Item, Pool, Round, Spread, Variant
from boardcore.arena.reports.sheet import Head, ReportSheet, SheetCell
from boardcore.arena.summary import Standing
from boardcore.arena.wording import CHANGED, UNCHANGED
from boardcore.support.messages import counted

_MOST_ZONES = 8


def fare(of: Item | Group | Pool, sides: int) -> Estimate | None:
    """The figure by which holders are judged."""
    if of.holders is None:
        return None
    return of.holders.lead if sides > 1 else of.holders.score


def standings(heading: str, named: Mapping[str, Standing], even: float | None) -> ReportSheet:
    sheet, found = ReportSheet(heading, named), named.values()
    sheet.estimates("Win rate", (each.win_rate for each in found), "rate", drawn=True, guide=even)
    sheet.estimates("Mean score", (each.score for each in found))
    sheet.estimates("Lead over opponents", (each.lead for each in found), "change")
    return sheet


def overview(variants: Sequence[Variant], comparisons: Sequence[Comparison]) -> ReportSheet:
    """A row for each variant; in a sweep, in the order of its values."""
    gaps = {
        each.variant: change
        for each in comparisons
        for change in each.changes
        if change.figure == "score" and not change.of
    }
    if all(re.fullmatch(r"\w+=-?[0-9]+(\.[0-9]+)?", each.name) for each in variants):
        variants = sorted(
            variants, key=lambda each: (each.name.split("=")[0], float(each.name.split("=")[1]))
        )
    sheet = ReportSheet("Variant", (each.name for each in variants))
    sheet.estimates("Mean score", (_mean(v.scores) for v in variants), drawn=True)
    changes = [gaps.get(each.name) for each in variants]
    differences = (change.difference if change else None for change in changes)
    sheet.estimates("Difference", differences, "change", marks=map(_mark, changes))
    wins = (v.summary.seats[0].win_rate if v.summary.seats else None for v in variants)
    sheet.estimates("Seat 0 wins", wins, "rate", drawn=True)
    sheet.estimates("Winning margin", (_mean(v.winning_margin) for v in variants))
    sheet.estimates("Actions in a game", (_mean(v.length) for v in variants))
    return sheet


def lines(variant: Variant) -> ReportSheet:
    sheet, found = ReportSheet("Line", variant.lines), variant.lines.values()
    sheet.estimates("Points a player", (each.points for each in found), drawn=True, guide=0)
    leads = (each.winners_lead for each in found)
    sheet.estimates("Winners' lead", leads, "change", drawn=True, guide=0)
    return sheet


def rounds(name: str, found: Sequence[Round], even: float | None) -> ReportSheet:
    sheet = ReportSheet("After", (f"{name} {number}" for number in range(1, len(found) + 1)))
    sheet.estimates("Mean score", (each.score for each in found))
    sheet.estimates("Eventual winners' lead", (each.winners_lead for each in found), "change")
    wins = (each.leader_wins for each in found)
    sheet.estimates("The leader goes on to win", wins, "rate", drawn=True, guide=even)
    return sheet


def actions(variant: Variant, *, worded: bool) -> ReportSheet:
    """The verbs alone, or else each with its first word."""
    names = [name for name in variant.actions if (" " in name) == worded]
    sheet, found = ReportSheet("Action", names), [variant.actions[name] for name in names]
    sheet.estimates("Uses a player", (each.uses for each in found), drawn=True, guide=0)
    sheet.estimates("Chosen when legal", (each.when_legal for each in found), "rate", drawn=True)
    sheet.estimates("Winners' extra uses", (each.winners_lead for each in found), "change")
    return sheet


def effects(variant: Variant) -> ReportSheet:
    names = sorted(variant.effects, key=lambda name: -variant.effects[name].value)
    sheet = ReportSheet("Effect", names)
    sheet.estimates("Times in a game", map(variant.effects.get, names), drawn=True, guide=0)
    return sheet


def groups(pool: Pool, sides: int, *, ends: bool = False) -> Iterator[ReportSheet]:
    """One for each column: how its groups are taken, or else where they then end."""
    by_column = defaultdict(list)
    for group in pool.groups:
        if group.column not in (CHANGED, UNCHANGED):
            by_column[group.column].append(group)
    for column, found in by_column.items():
        heads = (Head(g.value or "(none)", counted(len(g.labels), "item"), column) for g in found)
        sheet = ReportSheet(f"By {column}", heads)
        if ends:
            _endings(sheet, [group.ends_when_taken for group in found])
        else:
            _taking(sheet, found, pool)
            sheet.estimates("Holders' win rate", map(_wins, found), "rate")
            _faring(sheet, [fare(group, sides) for group in found], sides)
        yield sheet


def items(pool: Pool, sides: int) -> ReportSheet:
    """Those that stand out come first."""

    def rank(item: Item) -> tuple[bool, float]:
        rate = item.take_rate or item.taken
        return not (item.stands_out or item.take_rate_stands_out), -rate.value if rate else 0

    found = sorted(pool.items, key=rank)
    sheet = ReportSheet("Item", _heads(found, pool))
    _taking(sheet, found, pool)
    sheet.estimates("Games with one taken", (item.taken for item in found), "rate")
    sheet.estimates("Taken when seen", (item.taken_when_seen for item in found), "rate")
    sheet.estimates("Holders' win rate", map(_wins, found), "rate")
    fares = [fare(item, sides) for item in found]
    _faring(sheet, fares, sides, [item.stands_out for item in found])
    deals = (each.deals if each else 0 for each in fares)
    sheet.add("Deals behind that", (SheetCell(f"{count:,}", value=count) for count in deals))
    return sheet


def endings(pool: Pool, field: str) -> ReportSheet:
    found = [item for item in pool.items if getattr(item, field)]
    sheet = ReportSheet("Item", _heads(found, pool))
    _endings(sheet, [getattr(item, field) for item in found])
    return sheet


def changes(found: Sequence[Change], first: str, other: str) -> ReportSheet:
    found = [change for change in found if change.before or change.after]
    return _before_and_after(
        ReportSheet("Figure", map(wording.subject, found)), found, first, other
    )


def changed_items(comparison: Comparison, first: str) -> Iterator[ReportSheet]:
    """The results pooled over the rows that differ, and then over those that do not."""
    for of, found in _by_group(comparison).items():
        if of[1] in (CHANGED, UNCHANGED):
            found.sort(key=lambda change: change.of[3:])
            sheet = ReportSheet(f"The {wording.group_name(*of)}", map(wording.pooled_figure, found))
            yield _before_and_after(sheet, found, first, comparison.variant)


def changed_groups(comparison: Comparison) -> Iterator[ReportSheet]:
    """For each column, a row for each group and a column for each figure."""
    tables: defaultdict[tuple[str, ...], dict[str, dict[str, Change]]] = defaultdict(dict)
    for (pool, column, value), found in _by_group(comparison).items():
        if column not in (CHANGED, UNCHANGED):
            shown = [each for each in found if each.figure != "ends_when_taken"]
            tables[pool, column][value] = {wording.pooled_figure(each): each for each in shown}
    for (pool, column), rows in tables.items():
        sheet = ReportSheet(f"{pool} by {column}", (Head(v or "(none)", tags=column) for v in rows))
        for heading in dict.fromkeys(heading for row in rows.values() for heading in row):
            sheet.add(heading, (_shift(row.get(heading)) for row in rows.values()))
        yield sheet


def changed_rows(comparison: Comparison) -> Iterator[ReportSheet]:
    for table in dict.fromkeys(row.table for row in comparison.rows):
        found = [row for row in comparison.rows if row.table == table]
        notes = ("added" if not r.before else "removed" if not r.after else "" for r in found)
        sheet = ReportSheet(table, map(Head, (row.key for row in found), notes))
        pairs = [(row.before or row.after or {}, row.after or row.before or {}) for row in found]
        for column in pairs[0][1]:
            texts = [(old.get(column, ""), new.get(column, "")) for old, new in pairs]
            if [new for _, new in texts] != [row.key for row in found]:
                sheet.add(column, (SheetCell(b if a == b else f"{a} → {b}") for a, b in texts))
        yield sheet


def _mean(spread: Spread | None) -> Estimate | None:
    return spread.mean if spread else None


def _wins(of: Item | Group) -> Estimate | None:
    return of.holders.win_rate if of.holders else None


def _heads(found: Sequence[Item], pool: Pool) -> Iterator[Head]:
    tags = defaultdict(list)
    for group in pool.groups:
        for label in group.labels if group.column not in (CHANGED, UNCHANGED) else ():
            tags[label].append(group.value)
    for item in found:
        copies = f" ×{item.copies}" if item.copies > 1 else ""  # noqa: RUF001
        yield Head(item.label + copies, item.description, " ".join(tags[item.label]))


def _taking(sheet: ReportSheet, found: Sequence[Item | Group], pool: Pool) -> None:
    sheet.estimates(
        "Take rate",
        (each.take_rate for each in found),
        "rate",
        marks=[each.take_rate_stands_out for each in found],
        drawn=True,
        guide=pool.take_rate.value if pool.take_rate else None,
        least=LEAST_DEALS,
    )
    sheet.estimates("Taken in a game", (each.copies_taken for each in found))


def _faring(
    sheet: ReportSheet,
    fares: list[Estimate | None],
    sides: int,
    marks: list[str | None] | None = None,
) -> None:
    if sides > 1:
        sheet.estimates("Holders' lead", fares, "change", marks=marks)
    else:
        sheet.estimates("Holders' score", fares, marks=marks)


def _endings(sheet: ReportSheet, shares: list[dict[str, Estimate]]) -> None:
    places = list(dict.fromkeys(place for each in shares for place in each if each[place].value))
    if len(places) > _MOST_ZONES:
        sheet.add("Ends mostly in", map(_commonest, shares))
        return
    for place in places[:1] if len(places) == 2 else places:
        sheet.estimates(place, (each.get(place) for each in shares), "rate")
    if len(places) == 2:
        sheet.omitted.append(f"the rest end in {places[1]}")


def _commonest(shares: dict[str, Estimate]) -> SheetCell:
    ranked = sorted(shares.items(), key=lambda pair: -pair[1].value)[:3]
    return SheetCell(
        ", ".join(f"{place} {share.value:.0%}" for place, share in ranked if share.value)
    )


def _by_group(comparison: Comparison) -> dict[tuple[str, ...], list[Change]]:
    found = defaultdict(list)
    for change in comparison.groups:
        found[change.of[:3]].append(change)
    return found


def _before_and_after(
    sheet: ReportSheet, found: Sequence[Change], first: str, other: str
) -> ReportSheet:
    sheet.add(first, (SheetCell(wording.sides(each)[0], value=each.before) for each in found))
    sheet.add(other, (SheetCell(wording.sides(each)[1], value=each.after) for each in found))
    sheet.add("Difference", map(_difference, found))
    return sheet


def _difference(change: Change) -> SheetCell:
    gap, unit = change.difference, wording.change_unit(change)
    return SheetCell(
        wording.figure(gap, unit), wording.interval(gap, unit), gap.value, _mark(change)
    )


def _shift(change: Change | None) -> SheetCell:
    if change is None:
        return SheetCell()
    gap = wording.in_full(change.difference, wording.change_unit(change))
    return SheetCell(" → ".join(wording.sides(change)), gap, change.difference.value, _mark(change))


def _mark(change: Change | None) -> str | None:
    if change is None or not change.stands_out:
        return None
    return "high" if change.difference.value > 0 else "low"
