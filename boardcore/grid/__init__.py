"""Squares, hexes and graphs: sets, shapes, maps, patterns, tilings and boards that grow.

Anything past a limit, out of range or from another board raises `boardcore.GridError`.
"""

try:
    from ._cells import CellSet, CentredGrid, CentredSet, Grid, HexGrid, HexSet
    from ._input import WorkLimitExceeded
    from ._patterns import Found, Pattern, Patterns
    from ._placements import Placement, Placements
    from ._shapes import Polyhex, Polyomino, fitting
    from .boards.maps import CellMap, read_cells
    from .covers._tilings import Tilings, tilings
    from .growing._endless import EndlessGrid, EndlessSet
    from .growing._tile_map import TileMap, TileRegion
    from .growing._tiles import TileKind, Tileset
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
    "EndlessGrid",
    "EndlessSet",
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
    "TileKind",
    "TileMap",
    "TileRegion",
    "Tileset",
    "Tilings",
    "WorkLimitExceeded",
    "fitting",
    "read_cells",
    "tilings",
]
