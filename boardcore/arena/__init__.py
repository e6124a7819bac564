"""Playtests by the thousand: many games between bots, and figures with honest intervals."""

from boardcore.arena.estimates import Estimate
from boardcore.arena.output import read_rows
from boardcore.arena.plan import play
from boardcore.arena.report import Report, balance
from boardcore.arena.rows import GameRow, replay
from boardcore.arena.running import simulate
from boardcore.arena.summary import Standing, Summary
from boardcore.arena.workers import Cluster

__all__ = [
    "Cluster",
    "Estimate",
    "GameRow",
    "Report",
    "Standing",
    "Summary",
    "balance",
    "play",
    "read_rows",
    "replay",
    "simulate",
]
