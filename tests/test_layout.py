"""The layout's rules that import-linter cannot check. It reads no Cython."""

import re
import tomllib
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
KINDS = (".py", ".pyx", ".pxd", ".pxi")
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
PAGE = (ROOT / "docs/architecture.md").read_text()
LATE = {("boardcore/engine/play/match.pyx", "boardcore.engine.saves.document")}


def sources(*folders):
    found = [path for folder in folders for path in (ROOT / folder).rglob("*")]
    return [path.relative_to(ROOT) for path in found if path.suffix in KINDS]


def imports(path):
    text = (ROOT / path).read_text()
    for dots, module, names in re.findall(r"(?m)^ *from (\.*)([\w.]*) c?import \(?\s*(\w+)", text):
        yield ".".join(filter(None, [*path.parts[: -len(dots) or 0], module, names]))
    yield from re.findall(r"(?m)^ *c?import ([\w.]+)", text)


def breaches(path, imported):
    for contract in PROJECT["tool"]["importlinter"]["contracts"]:
        for container in contract.get("containers", ()):
            layers = [layer.split(" | ") for layer in contract["layers"]]
            height = {name: -number for number, names in enumerate(layers) for name in names}
            ours, theirs = (
                name.removeprefix(f"{container}.").split(".")[0]
                for name in (".".join(path.with_suffix("").parts), imported)
            )
            if (
                ours != theirs
                and {ours, theirs} <= height.keys()
                and height[theirs] >= height[ours]
            ):
                yield contract["name"]


def test_compiled_files_keep_to_the_layers():
    pairs = [(p, name) for p in sources("boardcore") if p.suffix != ".py" for name in imports(p)]
    assert {(path.as_posix(), name) for path, name in pairs if any(breaches(path, name))} == LATE
    assert not [name for _, name in pairs if re.fullmatch(r"boardcore(\.[A-Z]\w*|_.*)?", name)]


def test_only_the_engine_reaches_into_itself():
    inside = re.compile(r"\._(engine|table|stack|origin|custom|wire|site)\b")
    outside = [p for p in sources("boardcore", "plugins", "scripts") if p.parts[1] != "engine"]
    assert [path for path in outside if inside.search((ROOT / path).read_text())] == []


@pytest.mark.parametrize("top", ["boardcore", "plugins", "tests", "scripts", "benches", "docs"])
def test_no_folder_has_more_than_18_modules(top):
    modules = {}
    for path in sources(top):
        modules.setdefault(path.parent, set()).add(path.stem)
    assert {folder: len(names) for folder, names in modules.items() if len(names) > 18} == {}


def table_rows(folder):
    """The names in the first column of the page's table of a folder, row by row."""
    table = PAGE.split(f"| In `{folder}/` |")[1].split("\n\n")[0].splitlines()[2:]
    return [re.findall(r"`(\w+)", row.split("|")[1]) for row in table]


@pytest.mark.parametrize("package", ["boardcore", "boardcore.engine"])
def test_the_page_lists_every_package_after_those_that_it_imports(package):
    folder, rows = package.replace(".", "/"), table_rows(package.split(".")[-1])
    row_of = {name: number for number, names in enumerate(rows) for name in names}
    parts = {path: path.relative_to(folder).parts[0].split(".")[0] for path in sources(folder)}
    assert row_of.keys() == set(parts.values()) - {"__init__", "__main__"}
    for path, ours in parts.items():
        for name in imports_at_the_top(path):
            theirs = name.removeprefix(f"{package}.").split(".")[0]
            if name.startswith(f"{package}.") and {ours, theirs} <= row_of.keys():
                assert row_of[theirs] <= row_of[ours], f"{path} imports {name}"


def test_the_page_names_only_files_and_classes_that_exist():
    homes = ["", "boardcore", "boardcore/engine", "tests", "docs", "plugins/boardcore_isle_of_cats"]
    homes.append("plugins/boardcore_isle_of_cats/rules")
    files = re.findall(r"`([\w/]+(?:/|\w\.pyx?))`", PAGE)
    assert len(files) > 60
    assert [name for name in files if not any((ROOT / h / name).exists() for h in homes)] == []
    assert set(re.findall(r"`([A-Z]\w+)`", PAGE)) <= class_names().keys()


def imports_at_the_top(path):
    text = (ROOT / path).read_text()
    for module, names in re.findall(r"(?m)^from (boardcore[\w.]*) c?import (\([^)]*\)|.*)", text):
        yield from (f"{module}.{name}" for name in re.findall(r"\w+", names))


def test_no_modules_import_each_other_in_a_circle():
    paths = sources("boardcore")
    names = {p: ".".join(p.with_suffix("").parts).removesuffix(".__init__") for p in paths}
    needs = {name: set() for name in names.values()}
    for path, name in names.items():
        for other in imports_at_the_top(path):
            needs[name] |= {other if other in needs else other.rpartition(".")[0]} - {name}
    order = list(TopologicalSorter(needs).static_order())
    assert order.index("boardcore.errors") < order.index("boardcore.engine.game")


def class_names():
    texts = [(ROOT / path).read_text() for path in sources("boardcore") if path.suffix != ".pxd"]
    return Counter(re.findall(r"(?m)^(?:cdef )?class _?(\w+)", "\n".join(texts)))


def test_a_class_name_is_used_once():
    # The manual shows these, each under the name of its own package.
    released = {"Environment": 2, "Pool": 2}
    assert {name: count for name, count in class_names().items() if count > 1} == released
