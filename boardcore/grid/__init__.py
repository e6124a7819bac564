"""Square grids on compiled bitboards: cell sets, polyominoes, patterns and tilings."""

try:
    from ._cells import CellSet, Grid
    from ._patterns import Found, Pattern, Patterns
    from ._placements import Placement, Placements
    from ._search import WorkLimitExceeded
    from ._shapes import Polyomino, fitting
    from ._tilings import Tilings, tilings
except ModuleNotFoundError as error:
    raise ImportError(
        "boardcore's compiled kernels are not built for this Python: run `make build`"
    ) from error

__all__ = [
    "CellSet",
    "Found",
    "Grid",
    "Pattern",
    "Patterns",
    "Placement",
    "Placements",
    "Polyomino",
    "Tilings",
    "WorkLimitExceeded",
    "fitting",
    "tilings",
]
