import ast
import doctest
from pathlib import Path

import pytest

import boardcore.grid

PACKAGE = Path(boardcore.grid.__file__).parent
SOURCES = sorted(path for path in PACKAGE.glob("*.py*") if path.suffix in (".py", ".pyi"))


@pytest.mark.parametrize(
    "path", [path for path in SOURCES if ">>>" in path.read_text()], ids=lambda path: path.name
)
def test_examples_in_docstrings(path):
    runner = doctest.DocTestRunner()
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ClassDef | ast.FunctionDef):
            text, names = ast.get_docstring(node) or "", dict(vars(boardcore.grid))
            runner.run(doctest.DocTestParser().get_doctest(text, names, node.name, path.name, 0))
    assert runner.tries > 0
    assert runner.failures == 0
