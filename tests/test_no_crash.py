"""No call may crash the interpreter. A child makes them, so that a crash is a plain failure."""

import os
import subprocess
import sys

import pytest

MISUSE = """
import contextlib, importlib, itertools, pathlib, sys
import boardcore as bc
from boardcore.grid import Grid, Polyomino
from boardcore.testing import play

root = pathlib.Path(bc.__file__).parent
modules = [
    importlib.import_module(".".join(path.relative_to(root.parent).with_suffix("").parts))
    for path in sorted(root.rglob("*.pyx"))
]
own = [v for m in modules for v in vars(m).values() if getattr(v, "__module__", 0) == m.__name__]
match = bc.load("isle_of_cats").start(0)
table, free = match.clone()._table, Grid(3, 3).all
things = [match.clone(), table, table._known, *table._stack, match.actions(0), free]
things += [Polyomino.parse("##"), Polyomino.parse("##").placements(free)]
bare = []
for cls in own:
    with contextlib.suppress(Exception):
        bare.append(cls.__new__(cls))
values = [None, 0, -1, 99, "hand", [], (None,), free, table, match.question, *bare]
calls = 0
for thing in [*things, *bare, *own]:
    members = [thing] if thing in own else []
    for name in [] if isinstance(thing, type) else dir(thing):
        with contextlib.suppress(Exception):
            if name not in ("__class__", "__init__", "__setattr__", "__delattr__"):
                members.append(getattr(thing, name))
    for member in filter(callable, members):
        print(type(thing), getattr(member, "__name__", ""), flush=True)
        few = values[:3] + [table]
        lists = [(), *zip(values), *itertools.product(values, few), *itertools.product(few, values)]
        for arguments in lists + list(itertools.product(few, repeat=3)):
            calls += 1
            with contextlib.suppress(Exception):
                member(*arguments)
assert len(bare) > 10 and calls > 50_000
"""

SORTED = """
import json, msgspec, boardcore as bc
from boardcore.grid import CellSet, Grid
for name in "isle_of_cats", "wild_serengeti":
    view = bc.load(name).start(1).view(0)
    plain = json.loads(msgspec.json.encode(view))
    for order in "sorted", "deterministic":
        assert json.loads(msgspec.json.encode(view, order=order)) == plain
        assert msgspec.msgpack.decode(msgspec.msgpack.encode(view, order=order)) == plain
        assert json.loads(json.dumps(msgspec.to_builtins(view, order=order))) == plain
big = Grid(40, 40).all
assert msgspec.json.decode(msgspec.json.encode(big, order="sorted"), type=CellSet) == big
for broken in "{}", '{"rows": ["x"]}', '{"rows": ["#"], "rows": ["."]}':
    try:
        msgspec.json.decode(broken, type=CellSet)
    except (msgspec.ValidationError, bc.GridError):
        continue
    raise AssertionError(broken)
"""


@pytest.mark.parametrize(
    "code", [pytest.param(MISUSE, marks=pytest.mark.slow), SORTED], ids=["misuse", "sorted"]
)
def test_the_interpreter_survives(code, tmp_path):
    child = subprocess.run(
        [sys.executable, "-X", "dev", "-c", code],
        capture_output=True,
        text=True,
        cwd=tmp_path,  # some of the calls write files
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
        check=False,
    )
    assert child.returncode == 0, (child.stdout[-200:], child.stderr[-2000:])
