"""What can go wrong between a process and its workers."""

from boardcore.errors import BoardcoreError


class Unsendable(BoardcoreError):
    """Another process cannot be given the same game or bot as this one has."""


class WorkerError(BoardcoreError):
    """A job raised an error that is not one of ours."""


class WorkerDied(BoardcoreError):
    """A worker's process has ended."""
