"""Figures in words, the same in the terminal and in the report."""

from typing import Literal

from boardcore.arena.estimates import Estimate
from boardcore.arena.figures import Change

Unit = Literal["number", "rate", "change", "rate change"]

_FORMATS = {"number": ",.1f", "rate": ".1%", "change": "+,.1f", "rate change": "+.1%"}
_FIGURES = {
    "win_rate": "Win rate",
    "score": "Mean score",
    "winning_margin": "Winning margin",
    "length": "Actions in a game",
    "points": "Points",
    "taken": "Taken",
    "uses": "Uses",
    "take_rate": "Take rate",
    "copies_taken": "Taken in a game",
    "holders_lead": "Holders' lead",
    "holders_score": "Holders' score",
    "ends_when_taken": "Then ends in",
}
RATES = ("win_rate", "taken", "take_rate", "ends_when_taken")
"""The figures that are shares."""
CHANGED, UNCHANGED = "(changed)", "(unchanged)"
"""The columns of the groups that a variant's own rows make."""


def figure(estimate: Estimate | None, unit: Unit = "number") -> str:
    return "" if estimate is None else _written(estimate.value, estimate, unit)


def interval(estimate: Estimate | None, unit: Unit = "number") -> str:
    if estimate is None or estimate.low is None or estimate.high is None:
        return ""
    return f"{_written(estimate.low, estimate, unit)} to {_written(estimate.high, estimate, unit)}"


def in_full(estimate: Estimate | None, unit: Unit = "number") -> str:
    span = interval(estimate, unit)
    return figure(estimate, unit) + (f" ({span})" if span else "")


def subject(change: Change) -> str:
    name = _FIGURES[change.figure]
    if change.figure == "points":
        return f"{name} from {change.of[1]}"
    if change.figure == "uses":
        return change.of[1]
    return f"{name}: {' '.join(change.of)}" if change.of else name


def pooled_figure(change: Change) -> str:
    """What a change of a group's measures."""
    return " ".join([_FIGURES[change.figure], *change.of[3:]])


def group_name(pool: str, column: str, value: str) -> str:
    if column in (CHANGED, UNCHANGED):
        return f"{column[1:-1]} {pool}"
    return f'{pool} with {column} "{value}"' if value else f"{pool} with no {column}"


def sides(change: Change) -> tuple[str, str]:
    """Before and after."""
    form = "z.1%" if change.figure in RATES else "z,.1f"
    if change.stands_out and format(change.before, form) == format(change.after, form):
        form = form.replace(".1", ".2")
    return format(change.before, form), format(change.after, form)


def change_unit(change: Change) -> Unit:
    return "rate change" if change.figure in RATES else "change"


def _written(value: float, estimate: Estimate, unit: Unit) -> str:
    form = _FORMATS[unit]
    # A narrow interval needs another digit, or its ends would read the same.
    if 1e-6 < (estimate.high or 0) - (estimate.low or 0) < (0.005 if "rate" in unit else 0.5):
        form = form.replace(".1", ".2")
    return format(value, form.replace(",", "z,") if "," in form else form.replace(".", "z."))
