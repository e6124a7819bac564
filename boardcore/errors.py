"""The errors that boardcore raises on purpose."""


class BoardcoreError(Exception):
    """The base of every deliberate error."""


class IllegalAction(BoardcoreError):
    """An action was refused, and the match is as it was."""


class LoadError(BoardcoreError):
    """A game could not be loaded: its name, player count, options or plugin are at fault."""


class DataError(BoardcoreError):
    """A component table or a typed position is wrong."""


class SaveError(BoardcoreError):
    """A save could not be written or opened."""


class RulesError(BoardcoreError):
    """A game's own code is at fault. The message points at it."""


class GridError(BoardcoreError, ValueError):
    """A grid, cell, shape or pattern is out of range or does not belong."""


class MissingExtra(BoardcoreError, ImportError):
    """An optional dependency is not installed. The message gives the command."""
