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
}


def figure(estimate: Estimate | None, unit: Unit = "number") -> str:
    return "" if estimate is None else _written(estimate.value, estimate, unit)


def interval(estimate: Estimate | None, unit: Unit = "number") -> str:
    if estimate is None or estimate.low is None or estimate.high is None:
        return ""
    return f"{_written(estimate.low, estimate, unit)} to {_written(estimate.high, estimate, unit)}"


def in_full(estimate: Estimate | None, unit: Unit = "number") -> str:
    span = interval(estimate, unit)
    return figure(estimate, unit) + (f" ({span})" if span else "")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def subject(change: Change) -> str:
    name = _FIGURES[change.figure]
    if change.figure == "points":
        return f"{name} from {change.of[1]}"
    return f"{name}: {' '.join(change.of)}" if change.of else name


def _written(value: float, estimate: Estimate, unit: Unit) -> str:
    form = _FORMATS[unit]
    # A narrow interval needs another digit, or its ends would read the same.
    if 0 < (estimate.high or 0) - (estimate.low or 0) < (0.005 if "rate" in unit else 0.5):
        form = form.replace(".1", ".2")
    return format(value, form.replace(",", "z,") if "," in form else form.replace(".", "z."))
