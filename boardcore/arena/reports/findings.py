"""The few things in a report that a designer should read first, in sentences."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, Protocol

from boardcore.arena.estimates import LEAST_DEALS
from boardcore.arena.figures import Change, Comparison, Group, Item, Pool, Variant
from boardcore.arena.reports.item_figures import FAR, odds_ratio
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
from boardcore.support.messages import counted

_MOST = 8
_NAMED = 3
_NOTABLE = 1.5
"""A group's odds of being taken, against the rest's."""


class ReportFigures(Protocol):
    """What findings and the page read of a `Report`, which itself uses them."""

    @property
    def variants(self) -> tuple[Variant, ...]: ...
    @property
    def comparisons(self) -> tuple[Comparison, ...]: ...


class Finding(NamedTuple):
    text: str
    anchor: str
    """The id of the part of the page that bears it out."""


def findings(report: ReportFigures) -> list[Finding]:
    """Warnings, then what each change did, then what stands out in the first variant."""
    first, *others = report.variants
    found = [*_warnings(report)]
    if len(others) > _NAMED:
        found += _sweep(first, report.comparisons)
    else:
        for number, (other, comparison) in enumerate(zip(others, report.comparisons, strict=True)):
            texts = [*_changed_rows(other, comparison), *_effect(first, comparison)]
            found += [Finding(text, f"comparison-{number + 2}") for text in texts]
    for number, other in enumerate(others, 2):
        if other.players != first.players:  # its seats have no twins to be compared with
            found += (Finding(_within(other, t), f"variant-{number}") for t in _seats(other))
    if first.summary.deals >= LEAST_DEALS:
        own = list(islice(_of_variant(first), max(_NAMED, _MOST - len(found))))
        quiet = "no seat, item or group stands out by more than chance allows in these games."
        for text, anchor in own or [Finding(quiet, "variant-1")]:
            opening = _within(first, text) if others else text[0].upper() + text[1:]
            found.append(Finding(opening, anchor))
    return found


def _within(variant: Variant, text: str) -> str:
    return f"{'With' if '=' in variant.name else 'In'} {variant.name}, {text}"


def _warnings(report: ReportFigures) -> Iterator[Finding]:
    for number, variant in enumerate(report.variants, 1):
        if failed := variant.summary.failed:
            where = f" of {variant.name}" if report.comparisons else ""
            text = f"{counted(failed, 'game')}{where} failed, which may bias every figure."
            yield Finding(text, f"variant-{number}")
    if (deals := report.variants[0].summary.deals) < LEAST_DEALS:
        text = f"Too few games to tell what stands out: it takes {LEAST_DEALS} deals, not {deals}."
        yield Finding(text, "method")


def listed(names: Sequence[str], most: int = _NAMED) -> str:
    shown = [*names[:most], f"{len(names) - most:,} more"] if len(names) > most else names
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def _in_prose(change: Change, initial: Callable[[str], str] = str.upper) -> str:
    text = subject(change)
    if change.figure != "points":
        text = text.replace(": ", " of ", 1)
    return initial(text[0]) + text[1:]


def _moved(change: Change) -> str:
    before, after = sides(change)
    return (
        f"from {before} to {after}, a change of {in_full(change.difference, change_unit(change))}"
    )


def edits(comparison: Comparison) -> list[str]:
    """What was done to each table, as in `changes reward in 56 rows of scenes`."""
    phrases = []
    for table in dict.fromkeys(row.table for row in comparison.rows):
        rows = [row for row in comparison.rows if row.table == table]
        pairs = [(row.before, row.after) for row in rows if row.before and row.after]
        columns = dict.fromkeys(c for old, new in pairs for c in old if old[c] != new.get(c))
        if pairs:
            phrases.append(
                f"changes {listed([*columns])} in {counted(len(pairs), 'row')} of {table}"
            )
        if added := sum(row.before is None for row in rows):
            phrases.append(f"adds {counted(added, 'row')} to {table}")
        if removed := sum(row.after is None for row in rows):
            phrases.append(f"removes {counted(removed, 'row')} from {table}")
    return phrases


def _changed_rows(other: Variant, comparison: Comparison) -> Iterator[str]:
    for name, pool in other.pools.items():
        own = [g for g in pool.groups if (g.column, g.value) == (CHANGED, other.name)]
        if not own:
            continue
        text = f"{other.name} {listed(edits(comparison))}"
        for group in pool.groups:
            if group.labels == own[0].labels and group.column not in (CHANGED, UNCHANGED):
                text += f": the {group_name(name, group.column, group.value)}"
                break
        changes = [c for c in comparison.groups if c.of[:3] == (name, CHANGED, other.name)]
        rate, others = own[0].take_rate, own[0].others_take_rate
        text += "."
        if not changes and rate and others is not None:
            text += f" Their take rate is {in_full(rate, 'rate')}; the rest's is {others:.1%}."
        ends = [c for c in changes if c.figure == "ends_when_taken" and c.stands_out]
        for change in changes:
            if change.figure == "take_rate":
                text += f" Their take rate goes {_moved(change)}"
                text += "." if change.stands_out else ", which may be chance."
            elif change.figure.startswith("holders") and change.stands_out:
                text += f" Their {pooled_figure(change).lower()} goes {_moved(change)}."
        if ends:
            most = max(ends, key=lambda change: change.difference.value)
            text += f" Once taken, the share that ends in {most.of[3]} goes {_moved(most)}."
        yield text


def _effect(first: Variant, comparison: Comparison) -> Iterator[str]:
    whole = [change for change in comparison.changes if change.figure != "taken"]
    score = next((c for c in whole if c.figure == "score" and not c.of), None)
    if score is None:
        yield f"No deal finished in both {first.name} and {comparison.variant}."
        return
    text = f"With {comparison.variant}, the mean score goes {_moved(score)}"
    text += "." if score.stands_out else ", which may be chance."
    lines = [change for change in whole if change.figure == "points" and change.stands_out]
    rest = [c for c in whole if c.stands_out and c is not score and c.figure != "points"]
    if len(first.summary.seats) == 2:  # one's gain is the other's loss
        rest = [change for change in rest if change.of != ("seat", "1")]
    if len(first.lines) > 1:
        rest += sorted(lines, key=lambda change: -abs(change.difference.value))[:2]
    if rest:
        moves = [f"{_in_prose(c, str.lower)}, from {' to '.join(sides(c))}" for c in rest]
        text += f" {'Also changed' if score.stands_out else 'Changed'}: {'; '.join(moves)}."
    elif score.difference.deals >= LEAST_DEALS:
        text += " No other figure of the whole game is shown to change."
    yield text


def _sweep(first: Variant, comparisons: Iterable[Comparison]) -> Iterator[Finding]:
    changes = [(each.variant, change) for each in comparisons for change in each.changes]
    for figure, of in (("score", ()), ("win_rate", ("seat", "0")), ("length", ())):
        found = [(name, c) for name, c in changes if (c.figure, c.of) == (figure, of)]
        if found and (figure == "score" or any(change.stands_out for _, change in found)):
            found.sort(key=lambda pair: pair[1].after)
            (least, low), (most, high) = found[0], found[-1]
            differing = sum(change.stands_out for _, change in found)
            text = (
                f"{_in_prose(low)}: {sides(low)[0]} with {first.name}; in the other variants, from "
                f"{sides(low)[1]} with {least} to {sides(high)[1]} with {most}. "
                f"Differing by more than chance allows: {differing} of {len(found)}."
            )
            yield Finding(text, "overview")


def _seats(variant: Variant) -> Iterator[str]:
    seats = variant.summary.seats
    for seat in variant.favoured_seats[:1] or variant.handicapped_seats[:1]:
        more = "more" if variant.favoured_seats else "less"
        wins = in_full(seats[seat].win_rate, "rate")
        yield f"seat {seat} wins {more} than its share: {wins} of games."


def _of_variant(variant: Variant) -> Iterator[Finding]:
    yield from (Finding(text, "seats-1") for text in _seats(variant))
    pools = [(name, pool, f"pool-1-{n}") for n, (name, pool) in enumerate(variant.pools.items(), 1)]
    groups = [(name, group, at) for name, pool, at in pools for group in _telling_groups(pool)]
    groups.sort(key=lambda each: -abs(_gap(each[1])))
    for name, group, anchor in groups[:_NAMED]:
        assert group.take_rate is not None
        far = "far " if _odds(group) >= FAR else ""
        text = (
            f"{group_name(name, group.column, group.value)} are taken {far}"
            f"{'more' if _gap(group) > 0 else 'less'} often: {group.take_rate.value:.0%} of "
            f"those seen, against {group.others_take_rate:.0%} of the rest."
        )
        yield Finding(text, anchor)
    for name, pool, anchor in pools:
        yield from (Finding(text, anchor) for text in _outliers(name, pool))
    unused = [
        name
        for name, usage in variant.actions.items()
        if usage.when_legal and usage.when_legal.deals >= LEAST_DEALS and not usage.uses.value
    ]
    if unused := [n for n in unused if " " not in n or n.split()[0] not in unused]:
        yield Finding(f"these bots never chose {listed(unused)}, though they could.", "actions-1")
    for name, rounds in variant.by_round.items():
        half = len(rounds) // 2
        wins = rounds[half - 1].leader_wins if half else None
        if wins and (wins.low or 0) >= 0.75:
            text = f"whoever leads after {name} {half} of {len(rounds)} wins {wins.value:.0%}"
            yield Finding(f"{text} of games.", "rounds-1")
    for name, pool, anchor in pools:
        for mark, verb in (("high", "better"), ("low", "worse")):
            if labels := [_called(item) for item in pool.items if item.stands_out == mark]:
                text = f"among {name}, the holders of {listed(labels)} fare {verb} than others"
                yield Finding(f"{text}. That need not be the item's doing.", anchor)


def _called(item: Item) -> str:
    return f"no. {item.label}" if item.label.isdigit() else item.label


def _gap(group: Group) -> float:
    return group.take_rate.value - (group.others_take_rate or 0) if group.take_rate else 0


def _odds(group: Group) -> float:
    return odds_ratio(group.take_rate.value, group.others_take_rate or 0) if group.take_rate else 1


def _telling_groups(pool: Pool) -> list[Group]:
    """The strongest of each column, as its other values are mostly low because that one is high."""
    best: dict[str, Group] = {}
    for group in sorted(pool.groups, key=lambda g: (-round(abs(_gap(g)), 9), len(g.labels))):
        if (
            group.take_rate_stands_out
            and group.column not in (CHANGED, UNCHANGED)
            and len(group.labels) > 1
            and _odds(group) >= _NOTABLE
        ):
            best.setdefault(group.column, group)
    # Two columns may pick out the same items, or each the rest of the other's.
    labels = frozenset(item.label for item in pool.items)
    splits: dict[frozenset[frozenset[str]], Group] = {}
    for group in best.values():
        own = frozenset(group.labels)
        splits.setdefault(frozenset((own, labels - own)), group)
    return list(splits.values())


def _outliers(name: str, pool: Pool) -> Iterator[str]:
    parts = []
    for mark, sign, more in (("high", -1, "more"), ("low", 1, "less")):
        rates = {
            _called(item): item.take_rate.value
            for item in pool.items
            if item.take_rate and item.take_rate_stands_out == mark
        }
        if ranked := sorted(rates.items(), key=lambda pair: sign * pair[1]):
            parts.append(f"far {more} often: {listed([f'{n} ({r:.0%})' for n, r in ranked])}.")
    if parts and pool.take_rate:
        usual = f"of the {name} that are seen, {pool.take_rate.value:.0%} are taken."
        yield " Taken ".join([usual, *parts])
