"""Playtests by the thousand: many games between bots, and figures with honest intervals."""

from boardcore.arena import figures as figures
from boardcore.arena.estimates import Estimate
from boardcore.arena.imitation import Decisions, decisions
from boardcore.arena.plan import play
from boardcore.arena.reports.balance import balance
from boardcore.arena.reports.report import Report
from boardcore.arena.rowfiles.reading import read_rows
from boardcore.arena.rows import GameRow, replay
from boardcore.arena.running.simulate import simulate
from boardcore.arena.running.workers import Cluster
from boardcore.arena.summary import Failure, Standing, Summary
from boardcore.arena.training.trainer import train
from boardcore.bots.learned.weights import CurvePoint

__all__ = [
    "Cluster",
    "CurvePoint",
    "Decisions",
    "Estimate",
    "Failure",
    "GameRow",
    "Report",
    "Standing",
    "Summary",
    "balance",
    "decisions",
    "play",
    "read_rows",
    "replay",
    "simulate",
    "train",
]
