from typing import TypeVar

_K = TypeVar("_K")
_V = TypeVar("_V")

class QuickDict(dict[_K, _V]): ...
class QuickSet(frozenset[_K]): ...
