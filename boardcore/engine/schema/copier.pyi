from typing import TypeVar

_T = TypeVar("_T")

class Copier:
    def __call__(self, value: _T) -> _T: ...

class ListCopier(Copier):
    def __init__(self, where: str, entries: Copier | None) -> None: ...

class DictCopier(Copier):
    def __init__(self, where: str, values: Copier | None) -> None: ...

class StructCopier(Copier):
    def __init__(self, where: str, cls: type, fields: dict[str, Copier]) -> None: ...

class UnionCopier(Copier):
    def __init__(self, where: str, members: dict[type, Copier]) -> None: ...
