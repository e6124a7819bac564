import ast
from collections.abc import Sequence

def children(node: ast.AST) -> list[ast.AST]: ...
def walk(node: ast.AST) -> list[ast.AST]: ...
def filled(
    template: list[ast.stmt],
    place: dict[str, int],
    holes: dict[str, ast.expr | str | Sequence[ast.stmt]],
) -> list[ast.stmt]: ...
