import ast
import doctest
import re
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from tests.run_page import BLOCK

ROOT = Path(__file__).parents[1]
MANUAL = [*sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("docs/reference/*.md"))]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md", *MANUAL]
WITH_EXAMPLES = [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))]
EXTRAS = {"learning.md": ["gymnasium", "pettingzoo"], "openspiel.md": ["pyspiel"]}
SOURCES = [
    path
    for folder in ("boardcore", "plugins")
    for path in sorted((ROOT / folder).rglob("*.py*"))
    if path.suffix in (".py", ".pyi") and ">>>" in path.read_text("utf-8")
]


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
@pytest.mark.slow
def test_the_examples_run(page, tmp_path):
    for module in EXTRAS.get(page.name, ()):
        pytest.importorskip(module)
    shutil.copytree(ROOT / "docs/examples", tmp_path / "docs/examples")
    command = [sys.executable, ROOT / "tests/run_page.py", page]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.name)
def test_the_docstring_examples_run(path):
    parts = [part for part in path.relative_to(ROOT).with_suffix("").parts if part != "plugins"]
    names = vars(import_module("boardcore.grid")) | vars(
        import_module(".".join(parts).removesuffix(".__init__"))
    )
    runner = doctest.DocTestRunner()
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            text = ast.get_docstring(node) or ""
            runner.run(doctest.DocTestParser().get_doctest(text, names, path.name, str(path), 0))
    assert runner.tries > 0
    assert runner.failures == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for target in re.findall(r"\]\((?!http)([^)]+)\)", prose):
        name, _, anchor = target.partition("#")
        linked = page.parent / name if name else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_site_lists_every_page():
    listed = re.findall(r'"([\w/-]+\.md)"', (ROOT / "zensical.toml").read_text("utf-8"))
    assert {ROOT / "docs" / name for name in listed} == set(MANUAL)


def test_the_gallery_has_every_example_game():
    gallery = (ROOT / "docs/gallery.md").read_text("utf-8")
    games = [path for path in ROOT.glob("docs/examples/*.py") if "(bc.Game" in path.read_text()]
    assert games
    assert [path.name for path in games if f"(examples/{path.name})" not in gallery] == []


def test_the_tutorial_shows_the_tic_tac_toe_that_is_tested_and_timed():
    assert (ROOT / "docs/examples/tic_tac_toe.py").read_text() in (
        ROOT / "docs/tutorial.md"
    ).read_text()
