"""Squares, hexes and graphs on compiled bitboards: sets, shapes, maps, patterns and tilings."""

try:
    from ._cells import CellSet, CentredGrid, CentredSet, Grid, HexGrid, HexSet
    from ._input import WorkLimitExceeded
    from ._patterns import Found, Pattern, Patterns
    from ._placements import Placement, Placements
    from ._shapes import Polyhex, Polyomino, fitting
    from .boards.maps import CellMap, read_cells
    from .covers._tilings import Tilings, tilings
    from .networks._graph import EdgeSet, Graph, PlaceSet
    from .networks._lattice import Lattice
except ModuleNotFoundError as error:
    raise ImportError(
        "boardcore's compiled kernels are not built for this Python: run `make build`"
    ) from error

__all__ = [
    "CellMap",
    "CellSet",
    "CentredGrid",
    "CentredSet",
    "EdgeSet",
    "Found",
    "Graph",
    "Grid",
    "HexGrid",
    "HexSet",
    "Lattice",
    "Pattern",
    "Patterns",
    "PlaceSet",
    "Placement",
    "Placements",
    "Polyhex",
    "Polyomino",
    "Tilings",
    "WorkLimitExceeded",
    "fitting",
    "read_cells",
    "tilings",
]
